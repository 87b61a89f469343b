// Selects the project that answers an editor query.
import { memoizeWeak } from '../../common/memoize.ts';
import { getImportRoot } from '../../model/load-result.ts';
import type { Host } from '../../vfs/host.ts';
import { getTextEdits } from '../../vfs/text-edits.ts';
import { CONFIG_NAME } from '../../workspace/configuration.ts';
import { createFileIndex, getInstructionPaths, type FileIndex } from '../../workspace/file-index.ts';
import { openProject, type Project } from '../../workspace/project.ts';
import { findProjectRoot } from '../directories.ts';
import { findFileIndex, findOpenDocument, findWorkspaceDirectory, type Snapshot } from '../snapshot.ts';

/** A host belongs to one workspace state, so the host alone identifies the projects that are opened on it. */
const getProjectCache = memoizeWeak<Host, Map<string, Project>>(() => new Map());

const getPathsWithPartialProject = memoizeWeak<Host, Set<string>>(() => new Set());

function openCachedProject(host: Host, key: string, open: () => Project): Project {
  const cache = getProjectCache(host);
  const project = cache.get(key) ?? open();
  cache.set(key, project);
  return project;
}

/** Returns the directory in which Claude Code starts by default to work on `path`. */
export function getRootDirectory({ host, workspace }: Snapshot, path: string): string {
  const directory = findWorkspaceDirectory(workspace, path) ?? workspace.directories[0];
  return directory?.path ?? findProjectRoot(host, host.paths.dirname(path));
}

/** Returns the index that contains `directory`, or an empty one if no scan has covered it. */
export function getFileIndex({ host, workspace }: Snapshot, directory: string): FileIndex {
  return findFileIndex(workspace, directory) ?? createFileIndex(host, directory);
}

/** Returns one project for each checkout in the workspace. Empty until the first scan ends. */
export function getWorkspaceProjects(snapshot: Snapshot): Project[] {
  const { workspace, hints } = snapshot;
  const host = snapshot.getWorkspaceHost();
  const projects = (workspace.fileIndexes ?? []).map((fileIndex) =>
    openCachedProject(host, fileIndex.scanRoot, () => {
      // A document can be open before its file exists or is indexed.
      const openPaths = getOpenPaths(snapshot).filter((path) => findFileIndex(workspace, path) === fileIndex);
      const instructionPaths = [...fileIndex.instructionPaths, ...getInstructionPaths(host.paths, openPaths)];
      return openProject(host, fileIndex, { addDirs: workspace.addedDirectories, instructionPaths });
    }),
  );
  hints.projects = projects;
  return projects;
}

/** Returns the whole project of `path`. Before the first scan and outside the workspace, returns `getPartialProject`. */
export function getProject(snapshot: Snapshot, path: string): Project {
  // A provisional snapshot checks the workspace's cache only for the paths that queries about one file have read.
  const readPaths = getPathsWithPartialProject(getTextEdits(snapshot.host).baseHost);
  if (findOpenDocument(snapshot.workspace, path) && !readPaths.has(path)) {
    getPartialProject(snapshot, path);
    readPaths.add(path);
  }
  return selectProject(snapshot, getWorkspaceProjects(snapshot), path) ?? getPartialProject(snapshot, path);
}

/** Returns the project of `path` with only the directories that affect that file. Its cost is independent of the index. */
export function getPartialProject(snapshot: Snapshot, path: string): Project {
  const { host, workspace, hints } = snapshot;
  const importResults = selectProject(snapshot, hints.projects, path)?.getFile(path)?.importedAs ?? [];
  const importers = importResults.map((result) => getImportRoot(result).path);
  const root = findFileIndex(workspace, path)?.scanRoot ?? getRootDirectory(snapshot, path);
  // The root's `.claude` directory is always read. Omitting it lets all of its rules share one project.
  const instructionPaths = getInstructionPaths(host.paths, [path, ...importers]).filter(
    (entry) => entry !== host.paths.join(root, '.claude'),
  );
  return openCachedProject(host, [root, ...instructionPaths].join('\0'), () =>
    openProject(host, getFileIndex(snapshot, root), { addDirs: workspace.addedDirectories, instructionPaths }),
  );
}

export function getOpenPaths({ workspace }: Snapshot): string[] {
  return Array.from(workspace.documents.values(), ({ path }) => path);
}

/** Returns the innermost project that contains `path`, or else the first that reads it. */
function selectProject({ host, workspace }: Snapshot, projects: readonly Project[], path: string): Project | undefined {
  const scanRoot = findFileIndex(workspace, path)?.scanRoot;
  const readsPath = ({ launch, getFile, root }: Project) =>
    getFile(path) ??
    (launch.settings.some((file) => file.path === path) || path === host.paths.join(root, CONFIG_NAME));
  return projects.find(({ fileIndex }) => fileIndex.scanRoot === scanRoot) ?? projects.find(readsPath);
}
