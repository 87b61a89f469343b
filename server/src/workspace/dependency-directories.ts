// Matches directories against the table in dependency-layouts.ts.
import { memoizeByString } from '../common/memoize.ts';
import type { Host } from '../vfs/host.ts';
import { DEPENDENCY_LAYOUTS, type DependencyLayout } from './dependency-layouts.ts';

const getLastSegment = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** A directory with one of these names can be a dependency directory. */
export const DEPENDENCY_DIRECTORY_NAMES: ReadonlySet<string> = new Set(
  DEPENDENCY_LAYOUTS.flatMap(({ paths = [] }) => paths.map(getLastSegment)),
);
/** A directory of any name that contains one of these entries can be a dependency directory. */
export const DEPENDENCY_ENTRY_NAMES: ReadonlySet<string> = new Set(
  DEPENDENCY_LAYOUTS.flatMap(({ entries = [] }) => entries),
);

/** Returns the layout of `directory` if it is a dependency directory. Only its path below `root` counts. */
export function findDependencyLayout(host: Host, root: string, directory: string): DependencyLayout | undefined {
  const { fs, paths } = host;
  const subpath = paths.getSubpath(root, directory) ?? '';
  const hasCandidateName = DEPENDENCY_DIRECTORY_NAMES.has(getLastSegment(subpath));
  const hasMarker = (marker: string) => findPaths(host, directory, marker.split('/')).next().done === false;
  return DEPENDENCY_LAYOUTS.find((layout) => {
    const isCandidate = layout.entries
      ? layout.entries.some((name) => fs.getKind(paths.joinName(directory, name)))
      : hasCandidateName && findMatchingSuffix(layout, subpath) !== undefined;
    return (
      isCandidate &&
      !layout.ownMarkers?.some(hasMarker) &&
      (layout.markers?.some(hasMarker) ?? true) &&
      (layout.isMatch?.(host, root, directory) ?? true)
    );
  });
}

/** Returns the element of `layout.paths` with which `subpath` ends. */
export function findMatchingSuffix(layout: DependencyLayout, subpath: string): string | undefined {
  return layout.paths?.find((suffix) => endsWithGlob(subpath, suffix));
}

/** Yields the existing paths that match the glob `segments`, relative to `directory`. */
export function* findPaths(host: Host, directory: string, [segment, ...rest]: string[]): Generator<string> {
  const { fs, paths } = host;
  if (segment === undefined) {
    yield directory;
    return;
  }
  const names = segment.includes('*')
    ? (fs.readDirectory(directory) ?? []).map(({ name }) => name).filter((name) => endsWithGlob(name, segment))
    : [segment];
  for (const name of names.sort()) {
    const path = paths.join(directory, name);
    if (fs.getKind(path)) yield* findPaths(host, path, rest);
  }
}

/** Whether the last segments of `path` match `glob`, which is one of the table's own. */
export function endsWithGlob(path: string, glob: string): boolean {
  return compileSuffix(glob).test(path);
}

const compileSuffix = memoizeByString(
  (glob) => new RegExp(`(?:^|/)${glob.replaceAll('.', '\\.').replaceAll('*', '[^/]*')}$`),
);
