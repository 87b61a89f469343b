import { posix, win32 } from 'node:path';

/** A platform's path rules. Every path in the model is absolute and normalised. */
export interface Paths extends Pick<
  typeof posix,
  'sep' | 'join' | 'resolve' | 'relative' | 'dirname' | 'basename' | 'extname' | 'isAbsolute'
> {
  platform: string;
  ignoresCase: boolean;
  /** Returns the same string for all spellings of one path. */
  getKey(this: void, path: string): string;
  isSame(a: string, b: string): boolean;
  /** `join` for one plain name, without the cost of normalising. */
  joinName(this: void, directory: string, name: string): string;
  /** Also true if `path` is `directory` itself. */
  contains(directory: string, path: string): boolean;
  /** Returns `path` relative to `directory` with forward slashes, or undefined if it is not below it. */
  getSubpath(directory: string, path: string): string | undefined;
  toForwardSlashes(this: void, path: string): string;
  /** Returns the directories from the root of the file system to `directory`, inclusive. */
  getAncestors(directory: string): string[];
}

export function createPaths(platform: string): Paths {
  const native = platform === 'win32' ? win32 : posix;
  const { sep } = native;
  const ignoresCase = platform === 'win32' || platform === 'darwin';
  const getKey = ignoresCase ? (path: string) => path.toLowerCase() : (path: string) => path;
  const joinName = (directory: string, name: string) =>
    directory.endsWith(sep) ? directory + name : directory + sep + name;
  const toForwardSlashes = (path: string) => (sep === '/' ? path : path.replaceAll(sep, '/'));
  const isSame = (a: string, b: string) => getKey(a) === getKey(b);
  const isBelow = (directory: string, path: string) => {
    const prefixLength = directory.length + Number(!directory.endsWith(sep));
    if (path.length <= prefixLength || path[prefixLength - 1] !== sep) return false;
    return path.startsWith(directory) || (ignoresCase && isSame(path.slice(0, directory.length), directory));
  };
  const getSubpath = (directory: string, path: string) =>
    isBelow(directory, path) ? toForwardSlashes(path.slice(joinName(directory, '').length)) : undefined;
  const contains = (directory: string, path: string) => isBelow(directory, path) || isSame(directory, path);
  const getAncestors = (directory: string) => {
    const ancestors = [directory];
    for (let path = directory; native.dirname(path) !== path; path = native.dirname(path))
      ancestors.push(native.dirname(path));
    return ancestors.reverse();
  };
  return {
    ...native,
    platform,
    ignoresCase,
    getKey,
    isSame,
    joinName,
    contains,
    getSubpath,
    toForwardSlashes,
    getAncestors,
  };
}
