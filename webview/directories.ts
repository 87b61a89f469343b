// The directory tree, with the reads of all files below each directory.
import type { MapData, MapLoad } from '../server/src/protocol/context-map.ts';

export interface Directory {
  /** The path from the launch directory, with a leading slash. It ends with `/*` for a directory's own files. */
  key: string;
  name: string;
  /** If there are subdirectories, the directory's own files are one more child. */
  children: Directory[];
  fileCount: number;
  fileCounts: Map<MapLoad, number>;
}

export function createDirectoryTree({ title, directories, reads }: MapData): Directory {
  const root = createDirectory('', title);
  const directoriesByKey = new Map<string, Directory>();
  const getChild = (parent: Directory, name: string) => {
    const key = `${parent.key}/${name}`;
    if (!directoriesByKey.has(key)) {
      const child = createDirectory(key, name);
      directoriesByKey.set(key, child);
      parent.children.push(child);
    }
    return directoriesByKey.get(key)!;
  };
  for (const { segments, files } of directories) {
    const ancestors = [root];
    for (const name of [...segments, '*']) ancestors.push(getChild(ancestors.at(-1)!, name));
    for (const directory of ancestors) for (const { read, count } of files) addFiles(directory, reads[read]!, count);
  }
  return { ...root, children: root.children.map(simplifyDirectory) };
}

function createDirectory(key: string, name: string): Directory {
  return { key, name, children: [], fileCount: 0, fileCounts: new Map() };
}

function addFiles(directory: Directory, read: MapLoad, count: number): void {
  directory.fileCount += count;
  directory.fileCounts.set(read, (directory.fileCounts.get(read) ?? 0) + count);
}

/** Joins a chain of single subdirectories into one node, such as `src/main/java`. */
function simplifyDirectory(directory: Directory): Directory {
  const [child, ...siblings] = directory.children;
  if (!child) return { ...directory, name: '(files)' };
  if (siblings.length > 0) return { ...directory, children: directory.children.map(simplifyDirectory) };
  if (child.children.length === 0) return { ...directory, children: [] };
  return simplifyDirectory({ ...child, name: `${directory.name}/${child.name}` });
}

export function mergeDirectories(directories: Directory[]): Directory {
  const merged = createDirectory('', '');
  for (const { fileCounts } of directories) for (const [read, count] of fileCounts) addFiles(merged, read, count);
  return merged;
}

/** Returns the directories from a child of `parent` down to the one with `key`, or none if it does not exist. */
export function findDirectoryChain(parent: Directory, key: string): Directory[] {
  const exact = parent.children.find((child) => child.key === key);
  if (exact) return [exact];
  const ancestor = parent.children.find((child) => key.startsWith(`${child.key}/`));
  const chain = ancestor ? findDirectoryChain(ancestor, key) : [];
  return ancestor && chain.length > 0 ? [ancestor, ...chain] : [];
}

export function formatDirectory({ key, name }: Directory): string {
  return key.slice(1) || name;
}

export function countFiles({ fileCounts }: Directory, predicate: (read: MapLoad) => boolean): number {
  return fileCounts.entries().reduce((sum, [read, count]) => sum + (predicate(read) ? count : 0), 0);
}

/** `directory` has at least one file. */
export function getHeaviestRead({ fileCounts }: Directory): MapLoad {
  return fileCounts.keys().reduce((heaviest, read) => (read.tokens > heaviest.tokens ? read : heaviest));
}

/** Returns the number of files whose read loads each item, by the item's index. */
export function countFilesByItem({ fileCounts }: Directory): Map<number, number> {
  const counts = new Map<number, number>();
  for (const [read, count] of fileCounts)
    for (const index of new Set(read.items)) counts.set(index, (counts.get(index) ?? 0) + count);
  return counts;
}

export const isUncovered = (read: MapLoad) => !read.isCovered;
export const isOverBudget = ({ budget }: MapLoad) => budget !== undefined && budget.tokens > budget.limit;
