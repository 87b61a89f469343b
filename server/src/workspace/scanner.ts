import { isInstructionName } from '../claude-code/instruction-paths.ts';
import type { DirectoryEntry } from '../vfs/file-system.ts';
import { isSubmodule } from '../vfs/git-queries.ts';
import type { Host } from '../vfs/host.ts';
import { DEPENDENCY_DIRECTORY_NAMES, DEPENDENCY_ENTRY_NAMES, findDependencyLayout } from './dependency-directories.ts';
import type { FileIndex } from './file-index.ts';

/** A scan yields after each directory, so that its caller can report progress or run other work. */
export type Scan<Result = void> = Generator<string, Result>;

/** The path of a symlink that can stand for a package. */
const PACKAGE_LINK = /[\\/](?:node_modules(?:[\\/]@[^\\/]+)?|vendor[\\/][^\\/]+)[\\/][^\\/.][^\\/]*$/;
/** Symlinks inside a store, such as pnpm's, lead only to other packages of that store. */
const STORE_PATH = /[\\/]node_modules[\\/]\./;

const SKIP_REASONS: Record<string, string> = {
  EACCES: 'no permission to read it',
  EPERM: 'no permission to read it',
  ELOOP: 'its links form a loop',
  ENAMETOOLONG: 'its path is too long',
};

/**
 * Scans `start` recursively and adds the results to `fileIndex`. `shouldEnter` selects among the subdirectories of
 * `start`. A symlink is followed only to a package outside the scanned tree, and only once for each package.
 */
export function* scanWorkspace(
  host: Host,
  fileIndex: FileIndex,
  start = fileIndex.scanRoot,
  shouldEnter: (path: string) => boolean = () => true,
): Scan {
  const { root, isInDependencies } = classifyDirectory(host, fileIndex, start);
  const links: string[] = [];
  const dependencies = isInDependencies
    ? scanDependencyDirectory(host, fileIndex, start, links).filter(shouldEnter)
    : yield* scanSources(host, fileIndex, start, root, shouldEnter);
  yield* scanDependencies(host, fileIndex, dependencies, links);
}

export function scanToCompletion(host: Host, fileIndex: FileIndex): FileIndex {
  for (const scan = scanWorkspace(host, fileIndex); !scan.next().done;);
  return fileIndex;
}

/** Like `scanToCompletion`, without entering dependencies. */
export function scanOwnDirectories(host: Host, fileIndex: FileIndex): FileIndex {
  for (const scan = scanSources(host, fileIndex, fileIndex.scanRoot, fileIndex.root, () => true); !scan.next().done;);
  return fileIndex;
}

/** Scans the user's own directories below `start`, and returns the dependency directories at which it stopped. */
function* scanSources(
  host: Host,
  fileIndex: FileIndex,
  start: string,
  startRoot: string,
  shouldEnter: (path: string) => boolean,
): Scan<string[]> {
  const { paths } = host;
  const dependencies: string[] = [];
  const pending = [{ directory: start, root: startRoot }];
  for (let next; (next = pending.pop());) {
    const { directory } = next;
    let { root } = next;
    const entries = readEntries(host, fileIndex, directory);
    if (!entries) continue;
    if (directory !== root) {
      if (entries.some(({ name }) => DEPENDENCY_ENTRY_NAMES.has(name)) && findDependencyLayout(host, root, directory)) {
        dependencies.push(directory);
        continue;
      }
      if (entries.some(({ name }) => name === '.git')) fileIndex.checkouts.add((root = directory));
    }

    const fileNames: string[] = [];
    for (const { name, kind } of entries) {
      if (isInstructionEntry(name)) fileIndex.instructionPaths.add(paths.joinName(directory, name));
      if (kind !== 'directory') {
        fileNames.push(name);
        continue;
      }
      const child = paths.joinName(directory, name);
      if (name === '.git' || (directory === start && !shouldEnter(child))) continue;
      const isForeign =
        (DEPENDENCY_DIRECTORY_NAMES.has(name) && findDependencyLayout(host, root, child)) ||
        isSubmodule(host, root, child);
      if (isForeign) dependencies.push(child);
      else pending.push({ directory: child, root });
    }
    fileIndex.sourceDirectories.set(directory, fileNames);
    yield directory;
  }
  for (const directory of dependencies) fileIndex.dependencyDirectories.add(directory);
  return dependencies;
}

/** Scans the source directories again, and the dependency directories that `knownDependencies` lacks. */
export function* scanSourcesAndNewDependencies(
  host: Host,
  fileIndex: FileIndex,
  knownDependencies: ReadonlySet<string>,
): Scan {
  const { root, isInDependencies } = classifyDirectory(host, fileIndex, fileIndex.scanRoot);
  if (isInDependencies) return;
  const dependencies = yield* scanSources(host, fileIndex, fileIndex.scanRoot, root, () => true);
  const newDependencies = dependencies.filter((directory) => !knownDependencies.has(directory));
  yield* scanDependencies(host, fileIndex, newDependencies, []);
}

function* scanDependencies(host: Host, fileIndex: FileIndex, pending: string[], links: string[]): Scan {
  const { fs, paths } = host;
  const { scanRoot } = fileIndex;
  const linkTargets = new Set(fileIndex.links.values());
  do {
    for (let directory; (directory = pending.pop()) !== undefined;) {
      for (const child of scanDependencyDirectory(host, fileIndex, directory, links)) pending.push(child);
      yield directory;
    }
    // Sorted, so that the link that stands for a package does not depend on the listing order.
    for (const link of links.splice(0).sort()) {
      if (fs.getKind(link) !== 'directory') continue;
      const target = fs.getRealPath(link) ?? link;
      const isOutside = !paths.contains(scanRoot, target) && !paths.contains(target, scanRoot);
      if (isOutside && !linkTargets.has(target)) pending.push(link);
      linkTargets.add(target);
      fileIndex.links.set(link, target);
    }
  } while (pending.length > 0);
  fileIndex.skipped = new Map([...fileIndex.skipped].sort());
}

/** Lists one directory inside dependencies, adds its package symlinks to `links`, and returns its subdirectories. */
function scanDependencyDirectory(host: Host, fileIndex: FileIndex, directory: string, links: string[]): string[] {
  const { joinName } = host.paths;
  const subdirectories: string[] = [];
  for (const { name, kind } of readEntries(host, fileIndex, directory) ?? []) {
    if (isInstructionEntry(name)) fileIndex.instructionPaths.add(joinName(directory, name));
    if (kind === 'directory' && name !== '.git') subdirectories.push(joinName(directory, name));
    if (kind !== 'link') continue;
    const link = joinName(directory, name);
    if (!STORE_PATH.test(link) && PACKAGE_LINK.test(link)) links.push(link);
  }
  return subdirectories;
}

function readEntries({ fs }: Host, fileIndex: FileIndex, directory: string): readonly DirectoryEntry[] | undefined {
  const entries = fs.scanDirectory ? fs.scanDirectory(directory) : fs.readDirectory(directory);
  if (!entries || !('errorCode' in entries)) return entries;
  const { errorCode } = entries;
  // An install that runs during the scan deletes directories.
  if (errorCode !== 'ENOENT' && errorCode !== 'ENOTDIR')
    fileIndex.skipped.set(directory, SKIP_REASONS[errorCode] ?? errorCode);
  return undefined;
}

function isInstructionEntry(name: string): boolean {
  return name === '.claude' || isInstructionName(name);
}

/** Returns the state in which a scan from the index's root would reach `directory`. */
function classifyDirectory(host: Host, fileIndex: FileIndex, directory: string) {
  let { root } = fileIndex;
  for (const ancestor of host.paths.getAncestors(directory)) {
    if (!host.paths.getSubpath(fileIndex.root, ancestor)) continue;
    if (isSubmodule(host, root, ancestor) || findDependencyLayout(host, root, ancestor))
      return { root, isInDependencies: true };
    if (ancestor !== directory && fileIndex.checkouts.has(ancestor)) root = ancestor;
  }
  return { root, isInDependencies: false };
}
