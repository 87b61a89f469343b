import { memoizeOnce } from '../common/memoize.ts';
import { Disk } from '../vfs/disk.ts';
import type { FileSystem } from '../vfs/file-system.ts';
import type { Host, Machine } from '../vfs/host.ts';
import { getCurrentMachine, type MachineOptions } from '../vfs/machine.ts';
import { Analysis } from './analysis.ts';
import { resolveEditorSettings } from './editor-settings.ts';
import { HostCache } from './host-cache.ts';
import { Indexer, type FileEvent, type ScanProgress, type ScanScope } from './indexer.ts';
import { createOpenDocument, type DocumentChange } from './open-documents.ts';
import { createCheckpoint } from './scheduling.ts';
import type { Hints, Snapshot, WorkspaceState } from './snapshot.ts';

/** Bounds the time that a query about one file spends on validating paths that other queries have read. */
const MAX_FILE_CACHE_GROWTH = 250;
const MAX_PATHS_VALIDATED_PER_REQUEST = 500;
const PATHS_PER_CHECKPOINT = 100;

export interface AnalysisHostOptions extends MachineOptions {
  /** Overrides the platform, home directory, managed directory or environment of this process. */
  machine?: Partial<Machine>;
  /** Replaces the disk. */
  fs?: FileSystem;
  /** Called when a query finds that a path that an earlier query read has changed. */
  onStale?: () => void;
  /** Called when a scan of the whole workspace starts. */
  onScan?: () => ScanProgress;
}

export type WorkspaceChange =
  | DocumentChange
  | FileEvent
  | { kind: 'close'; path: string }
  | { kind: 'rescan'; scope: ScanScope }
  | { kind: 'directories'; editorPaths: string[] }
  | { kind: 'settings'; settings: unknown };

/** Holds the mutable state, and hands out immutable snapshots of it. */
export class AnalysisHost {
  private readonly options: AnalysisHostOptions;
  private readonly baseMachine: Machine;
  private readonly disk = new Disk();
  private readonly indexer = new Indexer();
  private readonly hints: Hints = { projects: [], sessionLoads: new Map() };
  private readonly fileCache: HostCache;
  private readonly workspaceCache: HostCache;
  private state: WorkspaceState;
  private settings: unknown;
  private lastScan: Promise<unknown> = Promise.resolve();
  private isScanning = false;

  constructor(options: AnalysisHostOptions = {}) {
    this.options = options;
    this.baseMachine = { ...getCurrentMachine(options), ...options.machine };
    this.state = { machine: this.baseMachine, directories: [], addedDirectories: [], documents: new Map() };
    const readDisk = () => this.readDisk();
    this.fileCache = new HostCache({ readDisk, maxGrowth: MAX_FILE_CACHE_GROWTH });
    this.workspaceCache = new HostCache({ readDisk });
  }

  get workspace(): WorkspaceState {
    return this.state;
  }

  /** A scan is pending or running. */
  get isIndexing(): boolean {
    return this.isScanning || this.indexer.hasPendingScan;
  }

  /** So many file events are pending that an install is probably running. */
  get isOverloaded(): boolean {
    return this.indexer.isOverloaded;
  }

  /** Returns false if `change` cannot affect any result. A scan that it requires waits for `updateIndex`. */
  applyChange(change: WorkspaceChange): boolean {
    switch (change.kind) {
      case 'create':
      case 'modify':
      case 'delete':
        return this.applyFileEvent(change);
      case 'rescan':
        this.indexer.requestScan(change.scope);
        break;
      case 'directories':
        this.setDirectories(change.editorPaths);
        break;
      case 'settings':
        this.setSettings(change.settings);
        break;
      default:
        this.updateDocument(change);
    }
    return true;
  }

  /** Runs the pending scans in time slices. Snapshots that are taken afterwards have the new index. */
  updateIndex(): Promise<void> {
    const scan = this.lastScan.then(() => this.runPendingScan());
    this.lastScan = Promise.allSettled([scan]);
    return scan;
  }

  getSnapshot(signal?: AbortSignal): Analysis {
    return new Analysis(this.createSnapshot(signal));
  }

  /**
   * Returns a snapshot that never waits for the validation of a large workspace. There, only the paths that queries
   * about one file have read are checked for changes, so the caller must call `validateCaches` soon afterwards.
   */
  getProvisionalSnapshot(signal?: AbortSignal): Analysis {
    return new Analysis(this.createSnapshot(signal, MAX_PATHS_VALIDATED_PER_REQUEST));
  }

  /** For service functions that write files, and so need a new snapshot after each write. */
  createSnapshot(signal?: AbortSignal, maxValidatedPaths = Infinity): Snapshot {
    const { state, hints, fileCache, workspaceCache } = this;
    if (fileCache.validate()) this.options.onStale?.();
    const getWorkspaceHost = memoizeOnce(() => {
      const isLarge = (workspaceCache.disk?.consulted.size ?? 0) > maxValidatedPaths;
      if (workspaceCache.validate(isLarge ? this.findSuspectPaths(state) : undefined)) this.options.onStale?.();
      return workspaceCache.getHost(state);
    });
    const getSavedHost = memoizeOnce(() => this.createDiskHost());
    return { host: fileCache.getHost(state), getWorkspaceHost, getSavedHost, workspace: state, hints, signal };
  }

  /** Checks the cached reads against the disk in time slices, without calling `onStale`. Returns true on a change. */
  async validateCaches(signal?: AbortSignal): Promise<boolean> {
    const checkpoint = createCheckpoint(signal);
    let hasChanged = false;
    for (const cache of [this.fileCache, this.workspaceCache]) {
      const { disk } = cache;
      const paths = [...(disk?.consulted.keys() ?? [])];
      const changedPaths: string[] = [];
      for (let start = 0; disk && start < paths.length; start += PATHS_PER_CHECKPOINT) {
        await checkpoint();
        changedPaths.push(...disk.findChangedPaths(paths.slice(start, start + PATHS_PER_CHECKPOINT)));
      }
      if (cache.validate(changedPaths)) hasChanged = true;
    }
    return hasChanged;
  }

  /**
   * Returns the paths that cached results depend on. For a listed directory, the path ends with a separator.
   * `hasFileEvents` omits most paths inside the workspace, for an editor that reports changes there.
   */
  getWatchedPaths(hasFileEvents: boolean): string[] {
    const { machine, directories } = this.state;
    const listPaths = ({ disk }: HostCache) =>
      disk ? [...disk.consulted.keys(), ...[...disk.listed].map((directory) => directory + machine.paths.sep)] : [];
    const isUnreported = (path: string) =>
      !hasFileEvents || !directories.some((directory) => machine.paths.contains(directory.path, path));
    return [...listPaths(this.fileCache), ...listPaths(this.workspaceCache).filter(isUnreported)];
  }

  /** Returns the open documents, and the paths whose status differs between the caches. It does not read the disk. */
  private findSuspectPaths({ documents }: WorkspaceState): string[] {
    const { disk, savedPaths } = this.fileCache;
    const differingPaths =
      disk && this.workspaceCache.disk?.findChangedPaths(disk.consulted.keys(), (path) => disk.consulted.get(path)!);
    return [...documents.values().map(({ path }) => path), ...savedPaths, ...(differingPaths ?? [])];
  }

  private applyFileEvent(event: FileEvent): boolean {
    const wasRead = this.workspaceCache.disk?.consulted.has(event.path) ?? false;
    return this.indexer.addFileEvent(this.createDiskHost(), event) || wasRead;
  }

  private setDirectories(editorPaths: string[]): void {
    const disk = this.readDisk();
    const directories = editorPaths.map((path) => ({ path: disk.getRealPath(path) ?? path, editorPath: path }));
    this.state = { ...this.state, directories };
    this.setSettings(this.settings);
    this.indexer.requestScan('all');
  }

  private setSettings(settings: unknown): void {
    this.settings = settings;
    const baseDirectory = this.state.directories[0]?.path;
    this.state = { ...this.state, ...resolveEditorSettings(this.baseMachine, settings, baseDirectory) };
  }

  private updateDocument(change: DocumentChange | { kind: 'close'; path: string }): void {
    const documents = new Map(this.state.documents);
    const key = this.state.machine.paths.getKey(change.path);
    if (change.kind === 'close') documents.delete(key);
    else documents.set(key, createOpenDocument(this.createDiskHost(), change));
    this.state = { ...this.state, documents };
  }

  private async runPendingScan(): Promise<void> {
    if (!this.indexer.hasPendingScan) return;
    this.isScanning = true;
    try {
      const directories = this.state.directories.map(({ path }) => path);
      const fileIndexes = await this.indexer.scan(this.createDiskHost(), directories, this.options.onScan);
      this.state = { ...this.state, fileIndexes };
    } finally {
      this.isScanning = false;
    }
  }

  private createDiskHost(): Host {
    return { ...this.state.machine, fs: this.readDisk() };
  }

  private readDisk(): FileSystem {
    return this.options.fs ?? this.disk.snapshot();
  }
}
