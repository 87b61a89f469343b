import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  decodeContent,
  type FileContent,
  type DirectoryEntry,
  type FileKind,
  type FileSystem,
  type ReadFailure,
  type ScanFailure,
} from './file-system.ts';
import { MAX_FILE_BYTES } from '../common/limits.ts';
import { memoizeByString } from '../common/memoize.ts';

/** A file that changed this recently can change again without a new timestamp, so its bytes are compared too. */
const TIMESTAMP_RESOLUTION_MS = 50;
const COARSE_TIMESTAMP_RESOLUTION_MS = 2000;
const MAX_CACHED_BYTES = 64 * 1024 * 1024;

interface CacheEntry {
  stats: fs.Stats;
  content: FileContent;
  recentBytes?: Buffer;
}

/** The real disk. It caches file contents, and each snapshot validates an entry against the file's status. */
export class Disk {
  private readonly cache = new Map<string, CacheEntry>();
  private cachedBytes = 0;

  /** Returns a consistent view, which reads the status of each path once. */
  snapshot(): DiskSnapshot {
    const consulted = new Map<string, PathStatus>();
    const getStatus = (path: string) => consulted.get(path) ?? consulted.set(path, readStatus(path)).get(path)!;
    const getStats = (path: string) => getStatus(path).stats;
    const contents = new Map<string, FileContent | ReadFailure>();
    const listed = new Set<string>();
    const getRealPath = memoizeByString((path): string | undefined => {
      const { stats, isLink } = getStatus(path);
      if ('problem' in stats) return undefined;
      // On a case-sensitive file system, the real path of a non-symlink follows from that of its parent.
      const parent = dirname(path);
      const realParent = isLink || parent === path || process.platform !== 'linux' ? undefined : getRealPath(parent);
      if (realParent) return realParent === parent ? path : join(realParent, basename(path));
      const real = tryCall(() => fs.realpathSync.native(path));
      if (real) getStatus(real);
      return real;
    });
    return {
      consulted,
      listed,
      findChangedPaths: (paths, getCurrentStatus = readStatus) =>
        [...paths].filter((path) => {
          const before = consulted.get(path);
          return before && !isUnchanged(before, getCurrentStatus(path), listed.has(path));
        }),
      getKind: (path) => {
        const stats = getStats(path);
        return 'problem' in stats ? undefined : getEntryKind(stats);
      },
      isLink: (path) => getStatus(path).isLink,
      getRealPath,
      readDirectory: memoizeByString((directory) =>
        'problem' in getStats(directory) ? undefined : (listed.add(directory), listInDiskOrder(directory)),
      ),
      scanDirectory,
      readFile: (path, maxBytes = MAX_FILE_BYTES) => {
        const stats = getStats(path);
        if ('problem' in stats) return stats;
        if (!stats.isFile()) return { problem: stats.isDirectory() ? 'folder' : 'special' };
        if (stats.size > maxBytes) return { problem: 'too-large' };
        const content = contents.get(path) ?? this.read(path, stats);
        contents.set(path, content);
        return content;
      },
    };
  }

  private read(path: string, stats: fs.Stats): FileContent | ReadFailure {
    const cached = this.cache.get(path);
    if (cached && !cached.recentBytes && isSameFile(cached.stats, stats)) return cached.content;
    // Files under /proc claim to be empty, and some then never end.
    const bytes = stats.size === 0 ? Buffer.alloc(0) : tryCall(() => fs.readFileSync(path));
    if (!bytes) return { problem: 'unreadable' };
    const content = cached?.recentBytes?.equals(bytes) ? cached.content : decodeContent(bytes);
    if (stats.nlink > 1) content.hasHardLinks = true;
    this.cachedBytes += stats.size - (cached?.stats.size ?? 0);
    if (this.cachedBytes > MAX_CACHED_BYTES) {
      this.cache.clear();
      this.cachedBytes = stats.size;
    }
    this.cache.set(path, { stats, content, recentBytes: isRecentlyChanged(stats) ? bytes : undefined });
    return content;
  }
}

export interface DiskSnapshot extends FileSystem {
  /** The paths that were accessed, and the directories that were listed. Only a change to these affects a result. */
  consulted: ReadonlyMap<string, PathStatus>;
  listed: ReadonlySet<string>;
  /** Returns those of `paths` that were accessed and have changed since. It reads their status again by default. */
  findChangedPaths(paths: Iterable<string>, getCurrentStatus?: (path: string) => PathStatus): string[];
}

interface PathStatus {
  stats: fs.Stats | ReadFailure;
  isLink: boolean;
  isRecent?: boolean;
}

const MISSING: PathStatus = { stats: { problem: 'missing' }, isLink: false };

function readStatus(path: string): PathStatus {
  // A path below a directory without search permission counts as missing, as it does for Claude Code.
  const stats = tryCall(() => fs.lstatSync(path, { throwIfNoEntry: false }));
  if (!stats?.isSymbolicLink()) return stats ? { stats, isLink: false, isRecent: isRecentlyChanged(stats) } : MISSING;
  const target = tryCall(() => fs.statSync(path));
  return {
    stats: target ?? { problem: 'broken-link' },
    isLink: true,
    isRecent: isRecentlyChanged(stats) || (target && isRecentlyChanged(target)),
  };
}

function isRecentlyChanged({ ctimeMs }: fs.Stats): boolean {
  return (
    Math.abs(Date.now() - ctimeMs) < (ctimeMs % 1000 === 0 ? COARSE_TIMESTAMP_RESOLUTION_MS : TIMESTAMP_RESOLUTION_MS)
  );
}

function isUnchanged({ stats: before, isLink, isRecent }: PathStatus, now: PathStatus, wasListed: boolean): boolean {
  if ('problem' in before || 'problem' in now.stats)
    return 'problem' in before && 'problem' in now.stats && isLink === now.isLink;
  if (isLink !== now.isLink) return false;
  // A change to a directory's entries matters only if the directory was listed.
  if (before.isDirectory() && !wasListed) return now.stats.isDirectory() && before.ino === now.stats.ino;
  return !isRecent && isSameFile(before, now.stats);
}

/** Claude Code loads rules in the order of the disk. `readdir` would sort them. */
function listInDiskOrder(directory: string): DirectoryEntry[] | undefined {
  return tryCall(() => {
    const dir = fs.opendirSync(directory, { bufferSize: 256 });
    try {
      const entries: DirectoryEntry[] = [];
      for (let entry; (entry = dir.readSync());) entries.push(toDirectoryEntry(entry));
      return entries;
    } finally {
      dir.closeSync();
    }
  });
}

function scanDirectory(directory: string): DirectoryEntry[] | ScanFailure {
  try {
    return fs.readdirSync(directory, { withFileTypes: true }).map(toDirectoryEntry);
  } catch (error) {
    return { errorCode: (error as NodeJS.ErrnoException).code ?? 'unknown error' };
  }
}

function toDirectoryEntry(entry: fs.Dirent): DirectoryEntry {
  return { name: entry.name, kind: entry.isSymbolicLink() ? 'link' : getEntryKind(entry) };
}

function getEntryKind(entry: fs.Stats | fs.Dirent): FileKind {
  if (entry.isFile()) return 'file';
  return entry.isDirectory() ? 'directory' : 'special';
}

function isSameFile(a: fs.Stats, b: fs.Stats): boolean {
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}

function tryCall<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}
