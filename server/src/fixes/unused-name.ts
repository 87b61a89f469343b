import type { FileSystem } from '../vfs/file-system.ts';

/** Windows reserves these names for devices, with any extension. */
const RESERVED_NAME = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;
const MAX_NAME_LENGTH = 50;

/** Returns a file name based on `slug`, or on `fallback` if the slug is unusable, for which no path of `getPaths` exists. */
export function findUnusedName(
  fs: FileSystem,
  slug: string,
  fallback: string,
  getPaths: (name: string) => string[],
): string {
  const shortSlug = [...slug.replace(/[-_]+/g, '-')].slice(0, MAX_NAME_LENGTH).join('').replace(/^-|-$/g, '');
  const baseName = shortSlug === '' || RESERVED_NAME.test(shortSlug) ? fallback : shortSlug;
  for (let suffix = 1; ; suffix += 1) {
    const name = suffix === 1 ? baseName : `${baseName}-${suffix}`;
    if (getPaths(name).every((path) => !fs.getKind(path) && !fs.isLink(path))) return name;
  }
}
