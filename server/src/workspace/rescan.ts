import { memoizeByString } from '../common/memoize.ts';
import type { Host } from '../vfs/host.ts';
import { filterFileIndex, type FileIndex } from './file-index.ts';
import { scanSourcesAndNewDependencies, scanWorkspace, type Scan } from './scanner.ts';

/** Returns a copy of `previous` in which each changed path is scanned again, and its parent is listed again. */
export function* rescanPaths(host: Host, previous: FileIndex, changedPaths: readonly string[]): Scan<FileIndex> {
  const { paths } = host;
  const starts = new Set(
    changedPaths
      .filter((path) => paths.getSubpath(previous.scanRoot, path))
      .map((path) => getRescanStart(host, previous, path)),
  );
  if (starts.size === 0) return previous;

  const isStale = (path: string): boolean =>
    path.length > previous.scanRoot.length && (starts.has(path) || isDirectoryStale(paths.dirname(path)));
  const isDirectoryStale = memoizeByString(isStale);
  const fileIndex = filterFileIndex(previous, (path) => !isStale(path));
  for (const parent of new Set(starts.values().map((path) => paths.dirname(path)))) {
    if (!isStale(parent)) yield* scanWorkspace(host, fileIndex, parent, (path) => starts.has(path));
  }
  return fileIndex;
}

/** Returns a copy of `previous` in which the source directories and any new dependency directories are scanned again. */
export function* rescanSources(host: Host, previous: FileIndex): Scan<FileIndex> {
  const { sourceDirectories, dependencyDirectories } = previous;
  const fileIndex = filterFileIndex(
    previous,
    (path) => !sourceDirectories.has(path) && !sourceDirectories.has(host.paths.dirname(path)),
  );
  yield* scanSourcesAndNewDependencies(host, fileIndex, dependencyDirectories);
  return fileIndex;
}

/** A watcher can report a file without its new parent directories, so the scan starts at the first unknown ancestor. */
function getRescanStart({ paths }: Host, fileIndex: FileIndex, path: string): string {
  const { scanRoot, sourceDirectories, dependencyDirectories } = fileIndex;
  const unknownAncestor = paths
    .getAncestors(path)
    .find((ancestor) => paths.getSubpath(scanRoot, ancestor) && !sourceDirectories.has(ancestor));
  return unknownAncestor === undefined || dependencyDirectories.has(unknownAncestor) ? path : unknownAncestor;
}
