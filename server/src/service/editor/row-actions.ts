// The fixes behind the actions of tree rows and the Explorer.
import { getForeignPackages, needsReview } from '../../analysis/foreign-files.ts';
import { createInstructionFile } from '../../fixes/create-instructions.ts';
import { excludeDependencies, getExcludeFixes } from '../../fixes/exclude.ts';
import { filterValidFixes, type Fix } from '../../fixes/fix.ts';
import { getIncludeFixes } from '../../fixes/include.ts';
import { getKeepableFile, keepForeignFiles } from '../../fixes/keep.ts';
import { toggleAutoMemory } from '../../fixes/memory.ts';
import { unkeepForeignFiles } from '../../fixes/unkeep.ts';
import type { RowAction } from '../../protocol.ts';
import { getInstructionPaths } from '../../workspace/file-index.ts';
import { openProject, type Project } from '../../workspace/project.ts';
import { findWorkspaceDirectory, type Snapshot } from '../snapshot.ts';
import { getLaunchChoice, resolveEditorContext, type EditorContextParams } from './context.ts';
import { createEditorFix, type EditorFix } from './fixes.ts';
import { getFileIndex } from './projects.ts';

export interface RowActionParams extends EditorContextParams {
  action: RowAction;
  targetPath?: string;
}

/** The effects of the fixes are complete only if the index is. */
export function getRowActionFixes(snapshot: Snapshot, params: RowActionParams): EditorFix[] {
  const project = openTargetProject(snapshot, params);
  const fixes = createFixes(project, params, getLaunchChoice(snapshot, params).directory);
  return filterValidFixes(project, fixes).map((fix) => createEditorFix(snapshot, project, fix));
}

/** Opens the project of the active file, or that of the target if it is in another workspace directory. */
function openTargetProject(snapshot: Snapshot, params: RowActionParams): Project {
  const { host, workspace } = snapshot;
  const { targetPath } = params;
  let { launch } = resolveEditorContext(snapshot, params);
  if (targetPath && findWorkspaceDirectory(workspace, targetPath) && !host.paths.contains(launch.root, targetPath))
    ({ launch } = resolveEditorContext(snapshot, { ...params, filePath: targetPath }));
  const fileIndex = getFileIndex(snapshot, launch.cwd);
  const targetPaths = getInstructionPaths(host.paths, targetPath ? [targetPath] : []);
  return openProject(snapshot.getWorkspaceHost(), fileIndex, {
    cwd: launch.cwd,
    addDirs: launch.addDirs,
    instructionPaths: [...fileIndex.instructionPaths, ...targetPaths],
  });
}

function createFixes(project: Project, { action, targetPath }: RowActionParams, workspaceDirectory?: string): Fix[] {
  const { launch } = project;
  switch (action) {
    case 'create-project':
      return [createInstructionFile(launch, 'project', workspaceDirectory)];
    case 'create-local':
      return [createInstructionFile(launch, 'local', workspaceDirectory)];
    case 'create-user':
      return [createInstructionFile(launch, 'user')];
    case 'memory':
      return [toggleAutoMemory(launch)];
    case 'exclude-everywhere':
      return [excludeDependencies(project, 'user')];
    case 'exclude':
      return targetPath ? getExcludeFixes(project, targetPath) : [];
    case 'include':
      return targetPath ? getIncludeFixes(project, targetPath) : [];
    case 'keep':
      return targetPath ? getKeepFixes(project, targetPath) : [];
    case 'unkeep':
      return targetPath ? getUnkeepFixes(project, targetPath) : [];
  }
}

function getKeepFixes(project: Project, targetPath: string): Fix[] {
  const entries = listForeignEntries(project, targetPath).filter(needsReview);
  return entries.length > 0 ? [keepForeignFiles(project, entries)] : [];
}

function getUnkeepFixes(project: Project, targetPath: string): Fix[] {
  const entries = listForeignEntries(project, targetPath).filter(({ status }) => status === 'kept');
  return entries.length > 0 ? [unkeepForeignFiles(project, entries)] : [];
}

/** Returns the dependencies' files and skills at or below `targetPath`. */
function listForeignEntries(project: Project, targetPath: string) {
  return getForeignPackages(project)
    .flatMap(({ files, skills }) => [...files, ...skills])
    .filter((entry) => project.host.paths.contains(targetPath, getKeepableFile(entry).path));
}
