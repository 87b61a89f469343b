import { readCheckout, findCheckout } from '../vfs/git-checkout.ts';
import type { Host } from '../vfs/host.ts';
import { classifyInstructionPath } from '../claude-code/instruction-paths.ts';
import type { Paths } from '../vfs/paths.ts';

/** The result of scanning one directory. It holds only paths; the engine reads the files. */
export interface FileIndex {
  /** The scanned directory. */
  scanRoot: string;
  /** The root of the checkout that contains `scanRoot`, or `scanRoot` itself outside git. */
  root: string;
  /** The checkouts below `scanRoot`, except submodules and those in dependencies. */
  checkouts: Set<string>;
  /** Every `.claude` directory and every file with an instruction file's name, in dependencies too. */
  instructionPaths: Set<string>;
  /** The file names in each directory outside dependencies. */
  sourceDirectories: Map<string, string[]>;
  /** The outermost dependency directories. */
  dependencyDirectories: Set<string>;
  /** The symlinks to packages, and their real paths. */
  links: Map<string, string>;
  /** The directories that could not be read, and the reasons. */
  skipped: Map<string, string>;
}

export function createFileIndex(host: Host, directory: string): FileIndex {
  const scanRoot = host.fs.getRealPath(directory) ?? directory;
  const root = findCheckout(host, scanRoot)?.root ?? scanRoot;
  return {
    scanRoot,
    root,
    checkouts: new Set(),
    instructionPaths: new Set(),
    sourceDirectories: new Map(),
    dependencyDirectories: new Set(),
    links: new Map(),
    skipped: new Map(),
  };
}

/** Returns the entries that a scan would add to `instructionPaths` for `files`. */
export function getInstructionPaths(paths: Paths, files: readonly string[]): string[] {
  return files.flatMap((path) => {
    const classification = classifyInstructionPath(paths, path);
    return classification
      ? [classification.role === 'rule' ? paths.joinName(classification.directory, '.claude') : path]
      : [];
  });
}

/** Returns a copy with only the paths that satisfy `predicate`. */
export function filterFileIndex(fileIndex: FileIndex, predicate: (path: string) => boolean): FileIndex {
  const filterSet = (paths: Set<string>) => new Set([...paths].filter(predicate));
  const filterMap = <Value>(entries: Map<string, Value>) => new Map([...entries].filter(([path]) => predicate(path)));
  const { scanRoot, root, checkouts, instructionPaths, sourceDirectories, dependencyDirectories, links, skipped } =
    fileIndex;
  return {
    scanRoot,
    root,
    checkouts: filterSet(checkouts),
    instructionPaths: filterSet(instructionPaths),
    sourceDirectories: filterMap(sourceDirectories),
    dependencyDirectories: filterSet(dependencyDirectories),
    links: filterMap(links),
    skipped: filterMap(skipped),
  };
}

/** Returns the checkouts to lint. A worktree inside its main checkout is omitted, as it would repeat the findings. */
export function getLintedCheckouts(host: Host, fileIndex: FileIndex): FileIndex[] {
  const isNestedWorktree = ({ root }: FileIndex) =>
    host.paths.getSubpath(readCheckout(host, root)?.main ?? root, root) !== undefined;
  return splitByCheckout(host.paths, fileIndex).filter((checkout, index) => index === 0 || !isNestedWorktree(checkout));
}

/** Returns one file index for each checkout, the outermost first. */
export function splitByCheckout(paths: Paths, fileIndex: FileIndex): FileIndex[] {
  if (fileIndex.checkouts.size === 0) return [fileIndex];
  const outermost = filterFileIndex(fileIndex, () => false);
  const parts = new Map(
    [...fileIndex.checkouts]
      .sort()
      .map((root) => [root, { ...filterFileIndex(outermost, () => false), scanRoot: root, root }]),
  );
  const findPart = (path: string): FileIndex =>
    parts.get(path) ?? (path.length > fileIndex.scanRoot.length ? findPart(paths.dirname(path)) : outermost);
  for (const path of fileIndex.instructionPaths) findPart(path).instructionPaths.add(path);
  for (const [path, names] of fileIndex.sourceDirectories) findPart(path).sourceDirectories.set(path, names);
  for (const path of fileIndex.dependencyDirectories) findPart(path).dependencyDirectories.add(path);
  for (const [path, target] of fileIndex.links) findPart(path).links.set(path, target);
  for (const [path, reason] of fileIndex.skipped) findPart(path).skipped.set(path, reason);
  return [outermost, ...parts.values()];
}
