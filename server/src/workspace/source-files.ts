import { LRUCache } from 'lru-cache';
import { memoizeByString, memoizeOnce, memoizeWeak } from '../common/memoize.ts';
import { createPathPrefilter, type Matcher } from '../syntax/glob-matcher.ts';
import type { Host } from '../vfs/host.ts';
import type { Paths } from '../vfs/paths.ts';
import type { FileIndex } from './file-index.ts';

/** Cached searches over the files outside dependencies. */
export interface SourceFiles {
  /** Returns the files' paths relative to `directory` with forward slashes, or undefined if it was not scanned. */
  listFiles(directory: string): string[] | undefined;
  /** Returns the first `maxCount` of those files that `matches` accepts. `globs` are its patterns. */
  findMatches(directory: string, globs: readonly string[], matches: Matcher, maxCount?: number): string[] | undefined;
  /** Returns the files and directories named `name`, in any letter case. */
  findByName(name: string): string[];
}

/** Each keystroke in a pattern causes a new search. */
const MAX_CACHED_SEARCHES = 2000;

const getCache = memoizeWeak((fileIndex: FileIndex) =>
  memoizeWeak((paths: Paths) => createSourceFiles(paths, fileIndex)),
);

export function getSourceFiles({ host, fileIndex }: { host: { paths: Paths }; fileIndex: FileIndex }): SourceFiles {
  return getCache(fileIndex)(host.paths);
}

/** Whether `path` has a hard link, or another tool's instruction file or rules directory is a symlink to it or to a parent. */
export function isLinkTarget(project: { host: Host; fileIndex: FileIndex }, path: string): boolean {
  const { fs, paths } = project.host;
  const content = fs.readFile(path);
  if (!content.problem && content.hasHardLinks) return true;
  return paths.getAncestors(path).some((ancestor) => getLinkTargets(project).has(paths.getKey(ancestor)));
}

const getLinkTargets = memoizeWeak(({ host: { fs, paths }, fileIndex }: { host: Host; fileIndex: FileIndex }) => {
  const candidates = [...fileIndex.sourceDirectories].flatMap(([directory, names]) =>
    names
      .filter((name) => /\.mdc?$|(?:rules|instructions)$/i.test(name))
      .map((name) => paths.joinName(directory, name)),
  );
  const targets = candidates.filter((path) => fs.isLink(path)).flatMap((path) => fs.getRealPath(path) ?? []);
  return new Set(targets.map(paths.getKey));
});

function createSourceFiles(paths: Paths, { sourceDirectories, scanRoot }: FileIndex): SourceFiles {
  const getSubdirectories = memoizeOnce(() => Map.groupBy(sourceDirectories.keys(), (path) => paths.dirname(path)));
  const listFiles = memoizeByString((base) => {
    if (!sourceDirectories.has(base) || !paths.contains(scanRoot, base)) return undefined;
    const directories = new Set([base]);
    for (const directory of directories)
      for (const child of getSubdirectories().get(directory) ?? []) directories.add(child);
    return [...directories].sort().flatMap((directory) => {
      const prefix = directory === base ? '' : `${paths.getSubpath(base, directory)}/`;
      return sourceDirectories
        .get(directory)!
        .toSorted()
        .map((name) => prefix + name);
    });
  });

  const getLowerCasePaths = memoizeWeak((files: string[]) => files.map((file) => file.toLowerCase()));
  const searches = new LRUCache<string, string[]>({ max: MAX_CACHED_SEARCHES });
  const findMatches: SourceFiles['findMatches'] = (directory, globs, matches, maxCount = Infinity) => {
    const files = listFiles(directory);
    if (!files) return undefined;
    const key = JSON.stringify([directory, globs, maxCount]);
    if (searches.has(key)) return searches.get(key);
    const couldMatch = createPathPrefilter(globs.filter((glob) => !glob.startsWith('!')));
    const lowerCasePaths = getLowerCasePaths(files);
    const results: string[] = [];
    for (let index = 0; index < files.length && results.length < maxCount; index += 1) {
      if (couldMatch(lowerCasePaths[index]!) && matches(files[index]!)) results.push(files[index]!);
    }
    searches.set(key, results);
    return results;
  };

  const getPathsByName = memoizeOnce(() => {
    const pathsByName = new Map<string, string[]>();
    const addPath = (name: string, path: string) => {
      const key = name.toLowerCase();
      if (!pathsByName.get(key)?.push(path)) pathsByName.set(key, [path]);
    };
    for (const [directory, names] of sourceDirectories) {
      addPath(paths.basename(directory), directory);
      for (const name of names) addPath(name, paths.joinName(directory, name));
    }
    return pathsByName;
  });
  return { listFiles, findMatches, findByName: (name) => getPathsByName().get(name.toLowerCase())?.toSorted() ?? [] };
}
