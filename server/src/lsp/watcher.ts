import fs from 'node:fs';
import { basename, dirname, sep } from 'node:path';
import { memoizeByString } from '../common/memoize.ts';
import type { Server } from './server.ts';

const MAX_WATCHED_DIRECTORIES = 200;
/** Longer than the interval between keystrokes, because an update ends with a validation of the whole workspace. */
const UPDATE_DELAY_MS = 500;
const VALIDATION_DELAY_MS = 60;
const ANY_NAME = '';

/**
 * Watches the paths that cached results depend on. An editor's file events cover only the workspace, and miss
 * symlinked directories and some new ones.
 */
export class Watcher {
  private watchers: fs.FSWatcher[] = [];
  private updateTimer?: NodeJS.Timeout;
  private validationTimer?: NodeJS.Timeout;
  private isValidating = false;
  private readonly server: Server;
  private readonly hasFileEvents: boolean;

  constructor(server: Server, hasFileEvents: boolean) {
    this.server = server;
    this.hasFileEvents = hasFileEvents;
  }

  scheduleUpdate(): void {
    clearTimeout(this.updateTimer);
    this.updateTimer = setTimeout(() => this.replaceWatchers(), UPDATE_DELAY_MS);
  }

  /** A directory that is replaced keeps its name but loses its watcher, so no watcher is reused. */
  private replaceWatchers(): void {
    for (const watcher of this.watchers) watcher.close();
    const paths = this.server.analysisHost.getWatchedPaths(this.hasFileEvents);
    this.watchers = watchPaths(paths, () => this.scheduleValidation());
    // A file can change between a query and the start of its watcher.
    this.scheduleValidation();
  }

  private scheduleValidation(): void {
    clearTimeout(this.validationTimer);
    this.validationTimer = setTimeout(() => void this.validate(), VALIDATION_DELAY_MS);
  }

  private async validate(): Promise<void> {
    if (this.isValidating) return this.scheduleValidation();
    this.isValidating = true;
    const hasChanged = await this.server.analysisHost.validateCaches();
    this.isValidating = false;
    if (hasChanged) this.server.onStale?.();
  }
}

/** Calls `onChange` when one of `paths` changes. A path that ends with a separator stands for every entry in it. */
export function watchPaths(paths: string[], onChange: () => void): fs.FSWatcher[] {
  return [...groupByExistingDirectory(paths)]
    .slice(0, MAX_WATCHED_DIRECTORIES)
    .flatMap(([directory, names]) => watchDirectory(directory, names, onChange) ?? []);
}

function watchDirectory(directory: string, names: Set<string>, onChange: () => void): fs.FSWatcher | undefined {
  try {
    const watcher = fs.watch(directory, { persistent: false }, (_, name) => {
      if (name === null || names.has(name) || names.has(ANY_NAME)) onChange();
    });
    return watcher.on('error', () => watcher.close());
  } catch {
    // The directory is gone, or the system limit is reached. Each query still reads the current state.
    return undefined;
  }
}

/** For a path in a missing directory, the outermost missing directory is watched for instead. */
function groupByExistingDirectory(paths: string[]): Map<string, Set<string>> {
  const exists = memoizeByString(fs.existsSync);
  const namesByDirectory = new Map<string, Set<string>>();
  for (const path of paths) {
    let [directory, name] = path.endsWith(sep) ? [path.slice(0, -1), ANY_NAME] : [dirname(path), basename(path)];
    while (!exists(directory) && dirname(directory) !== directory)
      [directory, name] = [dirname(directory), basename(directory)];
    namesByDirectory.set(directory, (namesByDirectory.get(directory) ?? new Set<string>()).add(name));
  }
  return namesByDirectory;
}
