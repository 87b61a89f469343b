import {
  decodeContent,
  type DirectoryEntry,
  type FileContent,
  type FileSystem,
  type ReadFailure,
} from './file-system.ts';
import type { Paths } from './paths.ts';
import { MAX_FILE_BYTES } from '../common/limits.ts';
import { memoizeByString, memoizeOnce } from '../common/memoize.ts';

/** Linux's limit on the symlinks that one path lookup follows. */
const MAX_LINK_HOPS = 40;

/** A file's content and a symlink's target are requested only when they are needed. */
export type MemoryEntry =
  | { kind: 'directory' }
  | { kind: 'file'; read: (maxBytes: number) => FileContent | ReadFailure }
  | { kind: 'link'; getTarget: () => string };

type DirectoryNode = { name: string; kind: 'directory'; children: Map<string, MemoryNode> };
type MemoryNode = DirectoryNode | ({ name: string } & Exclude<MemoryEntry, { kind: 'directory' }>);

interface ResolvedNode {
  node: Exclude<MemoryNode, { kind: 'link' }>;
  realPath: string;
}

/** A file system in memory, with symlinks and the letter case rules of `paths`. Writes create parent directories. */
export class MemoryFileSystem implements FileSystem {
  /** Incremented by every write. */
  version = 0;
  private readonly paths: Paths;
  private readonly roots: DirectoryNode = { name: '', kind: 'directory', children: new Map() };
  /** The results of `lookUp` since the last write. */
  private readonly resolvedNodes = new Map<string, ResolvedNode | undefined>();

  constructor(paths: Paths) {
    this.paths = paths;
  }

  writeFile(path: string, data: string | Buffer): void {
    const bytes = Buffer.from(data);
    const getContent = memoizeOnce(() => decodeContent(bytes));
    const read = (maxBytes: number) => (bytes.length > maxBytes ? ({ problem: 'too-large' } as const) : getContent());
    this.setNode(this.getRealPath(path) ?? path, { kind: 'file', read });
  }

  /** Adds `entries`, whose keys are paths below `directory` with forward slashes. It follows no symlinks in them. */
  addEntries(directory: string, entries: Iterable<[string, MemoryEntry]>): void {
    this.createDirectory(directory);
    const addNode = (subpath: string, entry: MemoryEntry) => {
      const index = subpath.lastIndexOf('/');
      const node = createNode(subpath.slice(index + 1), entry);
      const { children } = getDirectory(subpath.slice(0, Math.max(index, 0)));
      const key = this.paths.getKey(node.name);
      if (!children.has(key)) children.set(key, node);
      return children.get(key)!;
    };
    const getDirectory = memoizeByString((subpath): DirectoryNode => {
      const node = subpath === '' ? this.lookUp(directory)?.node : addNode(subpath, { kind: 'directory' });
      // The entries below a name that a file already has are dropped.
      return node?.kind === 'directory' ? node : { name: '', kind: 'directory', children: new Map() };
    });
    for (const [subpath, entry] of entries) addNode(subpath, entry);
    this.recordWrite();
  }

  createLink(path: string, target: string): void {
    this.setNode(path, { kind: 'link', getTarget: () => target });
  }

  createDirectory(path: string): void {
    if (!this.lookUp(path)) this.setNode(path, { kind: 'directory' });
  }

  delete(path: string): void {
    this.getParent(path)?.children.delete(this.paths.getKey(this.getName(path)));
    this.recordWrite();
  }

  getKind(path: string): 'file' | 'directory' | undefined {
    return this.lookUp(path)?.node.kind;
  }

  isLink(path: string): boolean {
    return this.getParent(path)?.children.get(this.paths.getKey(this.getName(path)))?.kind === 'link';
  }

  getRealPath(path: string): string | undefined {
    return this.lookUp(path)?.realPath;
  }

  readDirectory(path: string): DirectoryEntry[] | undefined {
    const node = this.lookUp(path)?.node;
    return node?.kind === 'directory'
      ? Array.from(node.children.values(), ({ name, kind }) => ({ name, kind }))
      : undefined;
  }

  readFile(path: string, maxBytes = MAX_FILE_BYTES): FileContent | ReadFailure {
    const node = this.lookUp(path)?.node;
    if (!node) return { problem: this.isLink(path) ? 'broken-link' : 'missing' };
    if (node.kind === 'directory') return { problem: 'folder' };
    return node.read(maxBytes);
  }

  private setNode(path: string, entry: MemoryEntry): void {
    if (!this.isRoot(path)) this.createDirectory(this.paths.dirname(path));
    const name = this.getName(path);
    this.getParent(path)?.children.set(this.paths.getKey(name), createNode(name, entry));
    this.recordWrite();
  }

  private recordWrite(): void {
    this.version += 1;
    this.resolvedNodes.clear();
  }

  /** Returns the node at `path` with all symlinks followed, and its real path. */
  private lookUp(path: string, hopCount = 0): ResolvedNode | undefined {
    if (hopCount > 0) return this.resolveNode(path, hopCount);
    if (!this.resolvedNodes.has(path)) this.resolvedNodes.set(path, this.resolveNode(path, 0));
    return this.resolvedNodes.get(path);
  }

  private resolveNode(path: string, hopCount: number): ResolvedNode | undefined {
    const { paths } = this;
    const parent = this.isRoot(path) ? { node: this.roots, realPath: '' } : this.lookUp(paths.dirname(path), hopCount);
    if (parent?.node.kind !== 'directory' || hopCount > MAX_LINK_HOPS) return undefined;
    const node = parent.node.children.get(paths.getKey(this.getName(path)));
    if (node?.kind === 'link') return this.lookUp(paths.resolve(parent.realPath, node.getTarget()), hopCount + 1);
    return node && { node, realPath: parent.realPath ? paths.joinName(parent.realPath, node.name) : node.name };
  }

  private getParent(path: string): DirectoryNode | undefined {
    const node = this.isRoot(path) ? this.roots : this.lookUp(this.paths.dirname(path))?.node;
    return node?.kind === 'directory' ? node : undefined;
  }

  private getName(path: string): string {
    return this.isRoot(path) ? path : this.paths.basename(path);
  }

  private isRoot(path: string): boolean {
    return this.paths.dirname(path) === path;
  }
}

function createNode(name: string, entry: MemoryEntry): MemoryNode {
  return entry.kind === 'directory' ? { name, kind: 'directory', children: new Map() } : { name, ...entry };
}
