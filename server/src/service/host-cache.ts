import type { DiskSnapshot } from '../vfs/disk.ts';
import type { FileContent, FileSystem } from '../vfs/file-system.ts';
import type { Host, Machine } from '../vfs/host.ts';
import { createOverlayHost } from '../vfs/overlay.ts';
import { isTextEdit } from '../vfs/text-edits.ts';
import { createDocumentOverlay } from './open-documents.ts';
import type { WorkspaceState } from './snapshot.ts';

const MAX_PATHS_PER_FILE_QUERY = 1000;

export interface HostCacheOptions {
  /** Only a `DiskSnapshot` can be validated, so nothing that was read from another file system is reused. */
  readDisk(): FileSystem | DiskSnapshot;
  /** Validation checks every path that was read, so the cache is cleared once it has grown by this many paths. */
  maxGrowth?: number;
}

interface CacheEntry {
  diskHost: Host;
  machine: Machine;
  /** The Markdown files that have been saved since `diskHost` read them. */
  savedContents: ReadonlyMap<string, FileContent>;
  overlayDocuments: ReturnType<typeof createDocumentOverlay>;
  validatedPathCount: number;
  latest?: { state: WorkspaceState; host: Host };
}

/**
 * Implements the freshness rule: a `Host`, with everything memoized on it, is reused only while the workspace state is
 * the same and every path that it has read is unchanged on disk. File events are never relied on.
 */
export class HostCache {
  private entry?: CacheEntry;
  /** The most paths that were read between two validations. */
  private maxPathsPerQuery = 0;
  private readonly options: HostCacheOptions;

  constructor(options: HostCacheOptions) {
    this.options = options;
  }

  get disk(): DiskSnapshot | undefined {
    const fs = this.entry?.diskHost.fs;
    return fs && 'findChangedPaths' in fs ? (fs as DiskSnapshot) : undefined;
  }

  get savedPaths(): Iterable<string> {
    return this.entry?.savedContents.keys() ?? [];
  }

  /** Does not validate the cache. */
  getHost(state: WorkspaceState): Host {
    if (!this.disk || this.entry?.machine !== state.machine) this.entry = this.createEntry(state.machine);
    const { entry } = this;
    if (entry.latest?.state !== state) entry.latest = { state, host: entry.overlayDocuments(state.documents.values()) };
    return entry.latest.host;
  }

  /** Checks `paths`, or else every path that was read, against the disk. Returns true if one has changed. */
  validate(paths?: Iterable<string>): boolean {
    const { entry, disk } = this;
    if (!entry || !disk) return false;
    const hasChanged = this.applyDiskChanges(entry, disk.findChangedPaths(paths ?? disk.consulted.keys()));
    const pathCount = disk.consulted.size;
    const addedPathCount = Math.min(pathCount - entry.validatedPathCount, MAX_PATHS_PER_FILE_QUERY);
    this.maxPathsPerQuery = Math.max(this.maxPathsPerQuery, addedPathCount);
    entry.validatedPathCount = pathCount;
    // Queries of different kinds about one file read different paths, and must fit together.
    if (pathCount > 2 * this.maxPathsPerQuery + (this.options.maxGrowth ?? Infinity)) this.entry = undefined;
    return hasChanged;
  }

  /** A saved Markdown file becomes a text edit, which keeps the results of other files. Any other change clears all. */
  private applyDiskChanges(entry: CacheEntry, changedPaths: string[]): boolean {
    if (changedPaths.length === 0) return false;
    const { diskHost, savedContents } = entry;
    const currentDisk = this.options.readDisk();
    const contents = new Map(savedContents);
    for (const path of changedPaths) {
      const content = currentDisk.readFile(path);
      const isSameFile = currentDisk.getRealPath(path) === diskHost.fs.getRealPath(path);
      if (content.problem || !isSameFile || !isTextEdit(diskHost, path, content)) {
        this.entry = undefined;
        return true;
      }
      contents.set(path, content);
    }
    if (changedPaths.every((path) => contents.get(path) === savedContents.get(path))) return false;
    const overlayDocuments = createDocumentOverlay(createOverlayHost(diskHost, contents));
    this.entry = { ...entry, savedContents: contents, overlayDocuments, latest: undefined };
    return true;
  }

  private createEntry(machine: Machine): CacheEntry {
    const diskHost = { ...machine, fs: this.options.readDisk() };
    const overlayDocuments = createDocumentOverlay(diskHost);
    return { diskHost, machine, savedContents: new Map(), overlayDocuments, validatedPathCount: 0 };
  }
}
