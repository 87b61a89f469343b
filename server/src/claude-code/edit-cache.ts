// Keeps a result from one keystroke or fix preview to the next, unless its computation read the edited file.
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import type { FileSystem } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';
import { getEditedPaths, getTextEdits, type TextEdits } from '../vfs/text-edits.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';

interface Entry<Value> {
  value: Value;
  /** The latest edits for which `value` is known to be correct. */
  edits: TextEdits;
  readPaths: readonly string[];
}

/** The real paths that the innermost running computation has read. */
let currentReadPaths: string[] | undefined;

/** Reads a Markdown file, and records it as a dependency of the running computation. */
export function readTrackedFile(fs: FileSystem, path: string): ReturnType<FileSystem['readFile']> {
  const content = fs.readFile(path);
  if (!content.problem) currentReadPaths?.push(fs.getRealPath(path) ?? path);
  return content;
}

/**
 * Returns a function that gets the value for `key`, and calls `compute` only if a file that it read has been edited.
 * Launch configurations share values if they have equal options and the same base host.
 *
 * `compute` must read Markdown only through `readTrackedFile` or another edit cache, and its value must not refer to a
 * host. `isCurrent` checks any other dependency on Markdown text.
 */
export function createEditCache<Value>(isCurrent?: (value: Value, launch: LaunchConfiguration) => boolean) {
  type Entries = Map<string, Entry<Value>>;
  const getEntries = memoizeWeak<Host, (optionsKey: string) => Entries>(() =>
    memoizeByString((): Entries => new Map()),
  );
  const getLaunchState = memoizeWeak((launch: LaunchConfiguration) => {
    const edits = getTextEdits(launch.host);
    return { edits, entries: getEntries(edits.baseHost)(getOptionsKey(launch)) };
  });

  return (launch: LaunchConfiguration, key: string, compute: () => Value): Value => {
    const { edits, entries } = getLaunchState(launch);
    let entry = entries.get(key);
    if (
      entry &&
      entry.edits !== edits &&
      !hasEditedDependency(entry, edits) &&
      (isCurrent?.(entry.value, launch) ?? true)
    )
      entry.edits = edits;
    if (entry?.edits !== edits) entries.set(key, (entry = computeEntry(compute, edits)));
    if (currentReadPaths) for (const path of entry.readPaths) currentReadPaths.push(path);
    return entry.value;
  };
}

/** Memoizes a function of the launch configuration in an edit cache. */
export function memoizeAcrossEdits<Value>(
  compute: (launch: LaunchConfiguration) => Value,
): (launch: LaunchConfiguration) => Value {
  const getCached = createEditCache<Value>();
  return (launch) => getCached(launch, '', () => compute(launch));
}

function computeEntry<Value>(compute: () => Value, edits: TextEdits): Entry<Value> {
  const outerReadPaths = currentReadPaths;
  const readPaths: string[] = (currentReadPaths = []);
  try {
    return { value: compute(), edits, readPaths };
  } finally {
    currentReadPaths = outerReadPaths;
  }
}

function hasEditedDependency(entry: Entry<unknown>, edits: TextEdits): boolean {
  return (
    entry.readPaths.length > 0 && getEditedPaths(entry.edits, edits).some((path) => entry.readPaths.includes(path))
  );
}

function getOptionsKey({ cwd, ancestorDirectories, addDirs, model, assumeTrust }: LaunchConfiguration): string {
  return JSON.stringify([cwd, ancestorDirectories[0], addDirs, model, assumeTrust]);
}
