import type { Host } from '../vfs/host.ts';

/** A dependency, or another directory of third-party files. */
export interface Package {
  name: string;
  version?: string;
  /** The package manager, such as `npm`; or `submodule`, or `configured` for a `foreign` glob. */
  ecosystem: string;
  /** For a package that is a single file, that file. */
  directory: string;
  /**
   * Machine-independent `claudeMdExcludes` patterns that match the package in any version. Empty for a package that is
   * identified only by its path in this checkout.
   */
  patterns: string[];
}

/** The path of a file, split at the dependency directory (`container`) that holds it. */
export interface DependencyPath {
  container: string;
  /** The path segments between `container` and `file`. */
  directories: string[];
  file: string;
}

/** Returns the package that holds the file at `location`, or undefined if the file is the user's own. */
export type PackageIdentifier = (host: Host, location: DependencyPath) => Package | undefined;

/** Returns the package in the first `depth` directories of `location`, named after them. */
export function createPackage({ paths }: Host, location: DependencyPath, depth: number, ecosystem: string): Package {
  const containerName = paths.basename(location.container);
  const segments = location.directories.slice(0, depth);
  return {
    name: segments.join('/') || containerName,
    ecosystem,
    directory: paths.join(location.container, ...segments),
    patterns: [replaceVersionWithWildcard(createDirectoryPattern(containerName, ...segments))],
  };
}

/** For directory names such as `lodash-4.17.21` and `foo-1.0.dist-info`. */
function replaceVersionWithWildcard(pattern: string): string {
  return pattern.replace(/(?<=\w-v?)\d+\.\d[^/]*/g, '[0-9]*');
}

/** Returns a pattern for every file below any directory whose path ends with `segments`. */
export function createDirectoryPattern(...segments: string[]): string {
  return `**/${escapeGlob(segments.join('/'))}/**`;
}

/** Returns a glob that matches `path`. It uses no backslash escapes, which Claude Code converts to slashes. */
export function escapeGlob(path: string): string {
  const unescapable = '[]\\"^';
  return path.replace(/[(){}*?|+$[\]\\"^]/g, (character) => (unescapable.includes(character) ? '?' : `[${character}]`));
}
