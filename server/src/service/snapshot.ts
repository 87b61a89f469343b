import type { Host, Machine } from '../vfs/host.ts';
import type { FileIndex } from '../workspace/file-index.ts';
import type { Project } from '../workspace/project.ts';
import type { OpenDocument } from './open-documents.ts';
import type { SessionLoads } from './sessions-types.ts';

/** The inputs of one analysis. Every service function takes a snapshot and reads nothing else. */
export interface Snapshot {
  /** The disk with the unsaved documents on top, for queries about one file. */
  host: Host;
  /** Like `host`, for queries about the whole workspace. Its cache is larger, so it is validated only on first use. */
  getWorkspaceHost(): Host;
  /** The disk without the unsaved documents. */
  getSavedHost(): Host;
  workspace: WorkspaceState;
  hints: Hints;
  /** Long operations stop with the signal's reason once it is aborted. */
  signal?: AbortSignal;
}

/** What an editor has reported through `AnalysisHost.applyChange`. Each change replaces this object. */
export interface WorkspaceState {
  readonly machine: Machine;
  readonly directories: readonly WorkspaceDirectory[];
  /** The directories that Claude Code gets with `--add-dir`. */
  readonly addedDirectories: readonly string[];
  /** By `paths.getKey(path)`. */
  readonly documents: ReadonlyMap<string, OpenDocument>;
  /** One index for each checkout. Undefined until the first scan ends. */
  readonly fileIndexes?: readonly FileIndex[];
}

export interface WorkspaceDirectory {
  /** The real path, which Claude Code uses. */
  path: string;
  /** The path that the editor opened, which may contain symlinks. */
  editorPath: string;
}

/** Results of earlier queries, shared by all snapshots. They let a query about one file avoid slow work. */
export interface Hints {
  /** The projects that were last computed for the workspace. */
  projects: readonly Project[];
  /** By transcript path. Empty until the user opens the Past Sessions view. */
  sessionLoads: Map<string, SessionLoads & { lastActive: string }>;
}

/** Returns the item with the longest directory that contains `path`. */
export function findInnermost<Item>(
  { paths }: Machine,
  items: readonly Item[],
  getDirectory: (item: Item) => string,
  path: string,
): Item | undefined {
  const containing = items.filter((item) => paths.contains(getDirectory(item), path));
  return containing.sort((a, b) => getDirectory(b).length - getDirectory(a).length)[0];
}

export function findWorkspaceDirectory(workspace: WorkspaceState, path: string): WorkspaceDirectory | undefined {
  return findInnermost(workspace.machine, workspace.directories, (directory) => directory.path, path);
}

export function findFileIndex(workspace: WorkspaceState, path: string): FileIndex | undefined {
  return findInnermost(workspace.machine, workspace.fileIndexes ?? [], ({ scanRoot }) => scanRoot, path);
}

export function findOpenDocument({ machine, documents }: WorkspaceState, path: string): OpenDocument | undefined {
  return documents.get(machine.paths.getKey(path));
}
