import { isUtf8 } from 'node:buffer';

/** The file system as the model sees it. No call throws, and none blocks on a pipe or a device. */
export interface FileSystem {
  /** Follows symlinks. */
  getKind(path: string): FileKind | undefined;
  isLink(path: string): boolean;
  /** Returns undefined for a missing file or a broken symlink. */
  getRealPath(path: string): string | undefined;
  /** Returns the entries in the file system's order, or undefined if `directory` cannot be listed. */
  readDirectory(directory: string): readonly DirectoryEntry[] | undefined;
  /**
   * Lists a directory for a workspace scan: uncached, in any order, and with the cause of a failure. The scanner falls
   * back to `readDirectory` on a file system that has no cache to bypass.
   */
  scanDirectory?: (directory: string) => readonly DirectoryEntry[] | ScanFailure;
  /** Returns the same object while the file is unchanged, so that derived values can be cached by identity. */
  readFile(path: string, maxBytes?: number): FileContent | ReadFailure;
}

export type FileKind = 'file' | 'directory' | 'special';

export interface DirectoryEntry {
  name: string;
  kind: FileKind | 'link';
}

export interface FileContent {
  problem?: undefined;
  /** Decoded as UTF-8, without the byte order mark. */
  text: string;
  bom: boolean;
  /** The bytes of a file that is not UTF-8 text. */
  rawBytes?: Buffer;
  unsaved?: boolean;
  hasHardLinks?: boolean;
}

export interface ReadFailure {
  problem: 'missing' | 'broken-link' | 'folder' | 'special' | 'too-large' | 'unreadable';
}

export interface ScanFailure {
  /** A system error code, such as `EACCES`. */
  errorCode: string;
}

export function decodeContent(bytes: Buffer): FileContent {
  const text = bytes.toString();
  const bom = text.startsWith('\uFEFF');
  return { text: bom ? text.slice(1) : text, bom, ...((!isUtf8(bytes) || text.includes('\0')) && { rawBytes: bytes }) };
}

export function readText(fs: FileSystem, path: string, maxBytes?: number): string | undefined {
  const content = fs.readFile(path, maxBytes);
  return content.problem ? undefined : content.text;
}
