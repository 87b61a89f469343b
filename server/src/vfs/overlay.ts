import { memoizeByString } from '../common/memoize.ts';
import type { DirectoryEntry, FileContent, FileSystem } from './file-system.ts';
import { resolveLinks, type Host } from './host.ts';
import { recordTextEdits } from './text-edits.ts';

/**
 * Returns a host on which the files in `changes` have the given content, or are deleted if it is undefined.
 * It represents unsaved editors and fixes that are not applied yet.
 */
export function createOverlayHost(host: Host, changes: ReadonlyMap<string, FileContent | undefined>): Host {
  const overlayHost = { ...host, fs: changes.size === 0 ? host.fs : createOverlayFileSystem(host, changes) };
  recordTextEdits(overlayHost, host, changes);
  return overlayHost;
}

function createOverlayFileSystem(host: Host, changes: ReadonlyMap<string, FileContent | undefined>): FileSystem {
  const { fs: base, paths } = host;
  const contents = new Map(Array.from(changes, ([path, content]) => [paths.getKey(resolveLinks(host, path)), content]));
  const hasDeletions = contents.values().some((content) => !content);
  const newEntries = collectNewEntries(host, changes);

  // Comparing names first avoids resolving the symlinks of most paths.
  const getNameKey = (path: string) => paths.getKey(paths.basename(path));
  const changedNames = new Set([...changes.keys(), ...contents.keys(), ...newEntries.keys()].map(getNameKey));
  const getKey = (path: string) =>
    changedNames.has(getNameKey(path)) || base.isLink(path) ? paths.getKey(resolveLinks(host, path)) : '';
  const isDeleted = (key: string) => contents.has(key) && !contents.get(key);

  const fs: FileSystem = {
    getKind: (path) => {
      const key = getKey(path);
      if (contents.has(key)) return isDeleted(key) ? undefined : 'file';
      return newEntries.has(key) ? 'directory' : base.getKind(path);
    },
    isLink: (path) => base.isLink(path),
    getRealPath: (path) => (fs.getKind(path) ? resolveLinks(host, path) : undefined),
    readDirectory: memoizeByString((directory) => {
      const isKept = ({ name }: DirectoryEntry) => !isDeleted(getKey(paths.joinName(directory, name)));
      const entries = hasDeletions ? base.readDirectory(directory)?.filter(isKept) : base.readDirectory(directory);
      const added = newEntries.get(getKey(directory));
      return added ? [...(entries ?? []), ...added.values()] : entries;
    }),
    readFile: (path, maxBytes) => {
      const key = getKey(path);
      return contents.has(key) ? (contents.get(key) ?? { problem: 'missing' }) : base.readFile(path, maxBytes);
    },
  };
  return fs;
}

/** Returns the entries for new files and their new parent directories, by directory key and name. */
function collectNewEntries(host: Host, changes: ReadonlyMap<string, FileContent | undefined>) {
  const { fs, paths } = host;
  const entriesByDirectory = new Map<string, Map<string, DirectoryEntry>>();
  const addEntry = (path: string, kind: DirectoryEntry['kind']) => {
    const name = paths.basename(path);
    if (name === '' || fs.getKind(path)) return;
    const key = paths.getKey(paths.dirname(path));
    const entries = entriesByDirectory.get(key) ?? new Map<string, DirectoryEntry>();
    entriesByDirectory.set(key, entries.set(name, { name, kind }));
    addEntry(paths.dirname(path), 'directory');
  };
  for (const [path, content] of changes) if (content) addEntry(resolveLinks(host, path), 'file');
  return entriesByDirectory;
}
