import { warmCaches } from '../../analysis/conflicts.ts';
import { getScopeGroups } from '../../analysis/scope-groups.ts';
import { createDirectoryLister } from '../../claude-code/listings.ts';
import { resolveDirectoryFiles } from '../../claude-code/on-read-files.ts';
import type { Range } from '../../common/line-index.ts';
import { escapeControlCharacters } from '../../common/strings.ts';
import type { Finding, Severity } from '../../lint/rule.ts';
import { RULES } from '../../lint/rules/index.ts';
import { getLintedPaths, lintFile } from '../../lint/runner.ts';
import { canLoad, getLaunchConfiguration, getNestedDirectories, getPackageLookup } from '../../workspace/project.ts';
import { createCheckpoint } from '../scheduling.ts';
import { findOpenDocument, findWorkspaceDirectory, type Snapshot } from '../snapshot.ts';
import { getLocation, type FileParams, type Location } from './positions.ts';
import { getOpenPaths, getProject, getWorkspaceProjects } from './projects.ts';

export interface EditorDiagnostic {
  range: Range;
  severity: Severity;
  code: string;
  message: string;
  related?: (Location & { message: string })[];
}

const CLOSED_FILE_CODES = new Set(RULES.filter(({ meta }) => meta.showsWhenClosed).map(({ meta }) => meta.code));

export function isWarningOrError({ severity }: Finding): boolean {
  return severity === 'warning' || severity === 'error';
}

/** Returns the findings of `path`. For a closed file, most info and hint findings are omitted. */
export function getDiagnostics(snapshot: Snapshot, { path }: FileParams): EditorDiagnostic[] {
  const isOpen = findOpenDocument(snapshot.workspace, path) !== undefined;
  return lintFile(getProject(snapshot, path), path)
    .filter((finding) => isOpen || isWarningOrError(finding) || CLOSED_FILE_CODES.has(finding.code))
    .map((finding) => createDiagnostic(snapshot, finding));
}

export function createDiagnostic(snapshot: Snapshot, finding: Finding): EditorDiagnostic {
  const { project, path, span, severity, code, message, related } = finding;
  return {
    range: getLocation(snapshot, path, span, project.host).range,
    severity,
    code,
    message: escapeControlCharacters(message),
    related: related?.map((other) => ({
      ...getLocation(snapshot, other.path, other.span, project.host),
      message: escapeControlCharacters(other.message),
    })),
  };
}

/** Returns every path that can have diagnostics. Parses the files in time slices first, so that no later call is slow. */
export async function getDiagnosticPaths(snapshot: Snapshot): Promise<string[]> {
  const { workspace } = snapshot;
  const host = snapshot.getWorkspaceHost();
  const checkpoint = createCheckpoint(snapshot.signal);
  for (const fileIndex of workspace.fileIndexes ?? []) {
    const launch = getLaunchConfiguration(host, { cwd: fileIndex.root, addDirs: workspace.addedDirectories });
    const getPackage = getPackageLookup({ host, fileIndex });
    const listDefinitions = createDirectoryLister(launch);
    for (const directory of getNestedDirectories(launch, fileIndex.instructionPaths)) {
      await checkpoint();
      for (const { path } of resolveDirectoryFiles(launch, directory)) getPackage(path);
      listDefinitions(directory);
    }
  }
  const lintedPaths: string[][] = [];
  for (const project of getWorkspaceProjects(snapshot)) {
    for (const { result } of project.files.filter(canLoad)) await warmCaches(project.launch, result, checkpoint);
    for (const group of project.config.budgets.readTokens === undefined ? [] : getScopeGroups(project)) {
      await checkpoint();
      group.getContext();
    }
    // The workspace can be a subdirectory of the checkout. User and managed files are outside both.
    const isShown = (path: string) =>
      findWorkspaceDirectory(workspace, path) ?? !host.paths.contains(project.root, path);
    lintedPaths.push(getLintedPaths(project).filter(isShown));
  }
  return [...new Set([...getOpenPaths(snapshot), ...lintedPaths.flat()])];
}
