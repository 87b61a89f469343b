import type { Host } from '../vfs/host.ts';
import { DEPENDENCY_ENTRY_NAMES } from '../workspace/dependency-directories.ts';
import { createFileIndex, getInstructionPaths, getLintedCheckouts, type FileIndex } from '../workspace/file-index.ts';
import { rescanPaths, rescanSources } from '../workspace/rescan.ts';
import { scanWorkspace, type Scan } from '../workspace/scanner.ts';
import { createCheckpoint } from './scheduling.ts';

/** With more pending paths than this, as during an install, the whole workspace is scanned. */
const MAX_PENDING_PATHS = 200;
const FULL_SCAN_NAMES = /^(?:.*lock\.(?:json|yaml)|.*\.lockb?|go\.sum|\.git|\.gitmodules)$/;

export interface FileEvent {
  kind: 'create' | 'modify' | 'delete';
  path: string;
}

/** `sources` skips the dependency directories that are already indexed. */
export type ScanScope = 'all' | 'sources';

export interface ScanProgress {
  report(directoryCount: number): void;
  end(): void;
}

/** Keeps the file indexes of the workspace directories up to date with file events. */
export class Indexer {
  private fileIndexes: FileIndex[] = [];
  private pendingPaths = new Set<string>();
  private pendingScopes = new Set<ScanScope>();

  get hasPendingScan(): boolean {
    return this.pendingScopes.size + this.pendingPaths.size > 0;
  }

  get isOverloaded(): boolean {
    return this.pendingPaths.size >= MAX_PENDING_PATHS;
  }

  requestScan(scope: ScanScope): void {
    this.pendingScopes.add(scope);
  }

  /** Queues the scan that `event` requires. Returns false if it cannot have changed the indexes. */
  addFileEvent({ fs, paths }: Host, { kind, path }: FileEvent): boolean {
    const name = paths.basename(path);
    const isGitInternal = name === '.git' ? kind === 'modify' : path.includes(`${paths.sep}.git${paths.sep}`);
    if (isGitInternal) return false;
    if (this.isOverloaded || FULL_SCAN_NAMES.test(name) || DEPENDENCY_ENTRY_NAMES.has(name)) {
      this.requestScan('all');
      return true;
    }
    // Editors merge a deletion and a creation in quick succession into one modification.
    const isIndexed = (entry: string) => this.fileIndexes.some((index) => index.instructionPaths.has(entry));
    const isKnownFile =
      kind === 'modify' && getInstructionPaths(paths, [path]).every(isIndexed) && fs.getKind(path) !== 'directory';
    if (!isKnownFile) this.pendingPaths.add(path);
    return !isKnownFile;
  }

  /** Runs the pending scans, and returns one index for each checkout. Calls must not overlap. */
  async scan(host: Host, directories: string[], startProgress?: () => ScanProgress): Promise<FileIndex[]> {
    const { pendingPaths, pendingScopes } = this;
    this.pendingPaths = new Set();
    this.pendingScopes = new Set();
    this.fileIndexes = pendingScopes.has('all')
      ? await runScan(scanDirectories(host, directories), startProgress?.())
      : await runScan(rescanIndexes(host, this.fileIndexes, [...pendingPaths], pendingScopes.has('sources')));
    return this.fileIndexes.flatMap((fileIndex) => getLintedCheckouts(host, fileIndex));
  }
}

function* scanDirectories(host: Host, directories: string[]): Scan<FileIndex[]> {
  const outermost = directories.filter((path) => !directories.some((other) => host.paths.getSubpath(other, path)));
  const fileIndexes = [...new Set(outermost)].map((directory) => createFileIndex(host, directory));
  for (const fileIndex of fileIndexes) yield* scanWorkspace(host, fileIndex);
  return fileIndexes;
}

function* rescanIndexes(host: Host, previous: FileIndex[], paths: string[], withSources: boolean): Scan<FileIndex[]> {
  const fileIndexes: FileIndex[] = [];
  for (const fileIndex of previous)
    fileIndexes.push(yield* rescanPaths(host, withSources ? yield* rescanSources(host, fileIndex) : fileIndex, paths));
  return fileIndexes;
}

async function runScan<Result>(scan: Scan<Result>, progress?: ScanProgress): Promise<Result> {
  const checkpoint = createCheckpoint();
  try {
    for (let directoryCount = 1; ; directoryCount += 1) {
      await checkpoint();
      const step = scan.next();
      if (step.done) return step.value;
      progress?.report(directoryCount);
    }
  } finally {
    progress?.end();
  }
}
