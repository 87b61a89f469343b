// A commit, or the part of the working tree that git would commit, as a file system at the checkout's own path.
import { InputError } from '../common/input-error.ts';
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import { decodeContent, readText, type FileContent, type ReadFailure } from './file-system.ts';
import { readCheckout, type Checkout } from './git-checkout.ts';
import type { GitRunner } from './git-command.ts';
import { createBlobReader, type BlobCache } from './git-objects.ts';
import {
  findCommit,
  listCommitEntries,
  listWorkingTreeEntries,
  type Repository,
  type TreeEntry,
} from './git-repository.ts';
import type { Host } from './host.ts';
import { MemoryFileSystem, type MemoryEntry } from './memory.ts';

export interface RevisionFiles {
  /** By path from the checkout's root. */
  entries: Map<string, MemoryEntry>;
  untrackedPaths: Set<string>;
  /** The commit of each submodule that is not cloned or lacks that commit, by path. */
  unavailableSubmodules: Map<string, string>;
}

/** Lists the files of revisions of one checkout. An unchanged file is one object in all of them, and is parsed once. */
export class RevisionReader {
  private readonly host: Host;
  private readonly checkout: Checkout;
  private readonly runGit: GitRunner;
  private readonly blobs: BlobCache = new Map();
  private readonly contents = new Map<string, FileContent>();
  private readonly diskContents = new Map<FileContent, FileContent>();

  constructor(host: Host, checkout: Checkout, runGit: GitRunner) {
    this.host = host;
    this.checkout = checkout;
    this.runGit = runGit;
  }

  /** Lists the files of `commit`, or of the working tree if it is undefined, including those of submodules. */
  listFiles(commit: string | undefined): RevisionFiles {
    const files: RevisionFiles = { entries: new Map(), untrackedPaths: new Set(), unavailableSubmodules: new Map() };
    const repository = { directory: this.checkout.root, runGit: this.runGit };
    if (commit === undefined) this.addWorkingTree(files, repository, '');
    else this.addCommit(files, repository, '', commit);
    return files;
  }

  /** Returns a host on which the checkout has exactly `files`, in sorted order, and nothing exists outside it. */
  createHost({ entries, untrackedPaths }: RevisionFiles): Host {
    const { paths } = this.host;
    const { root, commonDir } = this.checkout;
    const fs = new MemoryFileSystem(paths);
    const excludes = readText(this.host.fs, paths.join(commonDir, 'info', 'exclude')) ?? '';
    fs.writeFile(paths.join(root, '.git', 'info', 'exclude'), excludes);
    fs.addEntries(
      root,
      [...entries].sort(([a], [b]) => (a < b ? -1 : 1)),
    );
    const isTracked = (path: string) => {
      const subpath = paths.getSubpath(root, path) ?? '';
      return entries.has(subpath) && !untrackedPaths.has(subpath);
    };
    return { ...this.host, fs, isTracked };
  }

  private addCommit(files: RevisionFiles, repository: Repository, prefix: string, commit: string): void {
    const treeEntries = listCommitEntries(repository, commit);
    const addEntry = this.createEntryAdder(files, repository, prefix, treeEntries);
    for (const entry of treeEntries) addEntry(entry);
  }

  /** The index supplies the files that a sparse checkout omits, and the symlinks that git has written as plain files. */
  private addWorkingTree(files: RevisionFiles, repository: Repository, prefix: string): void {
    const { fs, paths } = this.host;
    const listed = listWorkingTreeEntries(repository);
    const stagedEntries = listed.flatMap(({ staged }) => staged ?? []);
    const addStagedEntry = this.createEntryAdder(files, repository, prefix, stagedEntries);
    const getDiskKind = createKindLookup(this.host, repository.directory);
    for (const { path, staged, isSparse } of listed) {
      const kind = getDiskKind(path);
      const getDiskPath = () => paths.join(repository.directory, path);
      if (!staged) files.untrackedPaths.add(prefix + path);
      if (staged?.kind === 'submodule' && readCheckout(this.host, getDiskPath())) {
        files.entries.set(prefix + path, { kind: 'directory' });
        this.addWorkingTree(files, { ...repository, directory: getDiskPath() }, `${prefix}${path}/`);
      } else if (staged && (staged.kind === 'submodule' || (isSparse && !kind))) {
        addStagedEntry(staged);
      } else if (kind === 'link') {
        files.entries.set(prefix + path, { kind, getTarget: () => fs.getRealPath(getDiskPath()) ?? getDiskPath() });
      } else if (kind === 'file' && staged?.kind === 'link' && isLinkPlaceholder(this.host, getDiskPath())) {
        addStagedEntry(staged);
      } else if (kind === 'file') {
        files.entries.set(prefix + path, { kind, read: (maxBytes) => this.readDiskFile(prefix + path, maxBytes) });
      }
    }
  }

  private createEntryAdder(files: RevisionFiles, repository: Repository, prefix: string, all: readonly TreeEntry[]) {
    const readBlob = createBlobReader(repository, all, this.blobs);
    const getContent = memoizeWeak((entry: TreeEntry) =>
      this.internContent(prefix + entry.path, decodeContent(readBlob(entry, Infinity) as Buffer)),
    );
    const readEntry = (entry: TreeEntry, maxBytes?: number): FileContent | ReadFailure => {
      const bytes = readBlob(entry, maxBytes);
      if (!bytes) throw new InputError(formatMissingBlob(prefix + entry.path));
      return bytes === 'too-large' ? { problem: bytes } : getContent(entry);
    };
    return (entry: TreeEntry): void => {
      const { kind, objectId } = entry;
      const path = prefix + entry.path;
      if (kind === 'file') files.entries.set(path, { kind, read: (maxBytes) => readEntry(entry, maxBytes) });
      else if (kind === 'submodule') this.addSubmodule(files, path, objectId);
      else files.entries.set(path, { kind, getTarget: () => (readEntry(entry) as Partial<FileContent>).text ?? '' });
    };
  }

  private addSubmodule(files: RevisionFiles, path: string, commit: string): void {
    const directory = this.host.paths.join(this.checkout.root, path);
    const repository = { directory, runGit: this.runGit };
    files.entries.set(path, { kind: 'directory' });
    if (readCheckout(this.host, directory) && findCommit(repository, commit))
      this.addCommit(files, repository, `${path}/`, commit);
    else files.unavailableSubmodules.set(path, commit);
  }

  private readDiskFile(path: string, maxBytes: number): FileContent | ReadFailure {
    const content = this.host.fs.readFile(this.host.paths.join(this.checkout.root, path), maxBytes);
    if (content.problem) return content;
    if (!this.diskContents.has(content)) this.diskContents.set(content, this.internContent(path, content));
    return this.diskContents.get(content)!;
  }

  /** Line endings depend on the checkout's configuration, so CRLF is read as LF. */
  private internContent(path: string, { text: rawText, bom, rawBytes }: FileContent): FileContent {
    const text = rawBytes ? rawText : rawText.replaceAll('\r\n', '\n');
    const key = `${path}\0${Number(bom)}${text}`;
    if (!this.contents.has(key)) this.contents.set(key, { text, bom, rawBytes });
    return this.contents.get(key)!;
  }
}

/** Returns a function that gives the kind of a path below `root` on disk. It lists each directory once. */
function createKindLookup({ fs, paths }: Host, root: string) {
  // Git composes the accents that macOS may store decomposed.
  const getKey = paths.platform === 'darwin' ? (name: string) => paths.getKey(name).normalize() : paths.getKey;
  const getKinds = memoizeByString((subpath) => {
    const directory = paths.join(root, subpath);
    const isDirectory = subpath === '' || getKind(subpath) === 'directory';
    const entries = isDirectory ? (fs.scanDirectory?.(directory) ?? fs.readDirectory(directory)) : undefined;
    return new Map(entries && !('errorCode' in entries) ? entries.map(({ name, kind }) => [getKey(name), kind]) : []);
  });
  function getKind(subpath: string): string | undefined {
    const index = subpath.lastIndexOf('/');
    return getKinds(subpath.slice(0, Math.max(index, 0))).get(getKey(subpath.slice(index + 1)));
  }
  return getKind;
}

/** Where `core.symlinks` is off, git writes a symlink as a file that contains the target's path. */
function isLinkPlaceholder({ fs, paths }: Host, path: string): boolean {
  const target = readText(fs, path) ?? '';
  return /^[^\n\0]+$/.test(target) && fs.getKind(paths.resolve(paths.dirname(path), target)) !== undefined;
}

function formatMissingBlob(path: string): string {
  return `This partial clone lacks the content of ${path}. Fetch it with: git fetch --refetch --no-filter`;
}
