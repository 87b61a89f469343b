// Converts the arguments of `exclude` to patterns that Claude Code can match.
import { getForeignPackages } from '../analysis/foreign-files.ts';
import { findExcludeError } from '../fixes/exclude-errors.ts';
import {
  addLinkPatterns,
  coverDriveLetterCases,
  getDependencyDirectoryPattern,
  getPackagePatterns,
  getPathPattern,
  narrowToDependencies,
} from '../fixes/exclude-patterns.ts';
import { findPackage, getExcludeError } from '../fixes/exclude.ts';
import type { WritableScope } from '../fixes/settings-file.ts';
import { formatPackage } from '../format/load-result.ts';
import { expandHome } from '../vfs/host.ts';
import { DEPENDENCY_DIRECTORY_NAMES, findDependencyLayout } from '../workspace/dependency-directories.ts';
import { createDirectoryPattern, escapeGlob } from '../workspace/packages.ts';
import type { Project } from '../workspace/project.ts';

export interface ResolvedArgument {
  /** Empty if no pattern can have the requested effect. */
  patterns: string[];
  /** The reason why `patterns` is not the argument itself. */
  reason?: string;
}

/** Returns the patterns of the installed packages named `name` or `name@version`. */
export function getPatternsByPackageName(project: Project, name: string, scope: WritableScope): string[] {
  const packages = getForeignPackages(project)
    .map((foreign) => foreign.package)
    .filter((dependency) => dependency.name === name || formatPackage(dependency) === name);
  return [...new Set(packages.flatMap((dependency) => getPackagePatterns(project, dependency, scope)))];
}

/** Returns those of `entries` that name the package `name`, if it is no longer installed. */
export function findUninstalledPackageEntries(project: Project, entries: string[], name: string): string[] {
  if (getPatternsByPackageName(project, name, 'local').length > 0) return [];
  // Directories of these names hold the user's own code far more often than packages.
  const containers = [...DEPENDENCY_DIRECTORY_NAMES].filter(
    (container) => !['src', 'lib', 'packages'].includes(container),
  );
  const suffixes = [
    ...containers.flatMap((container) =>
      ['', '-src', '@*', '-[0-9]*'].map((version) => `/${container}/${escapeGlob(name)}${version}/**`),
    ),
    `/site-packages/${escapeGlob(name.toLowerCase().replaceAll('-', '_'))}/**`,
  ];
  return entries.filter((entry) => suffixes.some((suffix) => entry.endsWith(suffix)));
}

/** `argument` is a pattern, the path of a file or directory, or the name of a package. */
export function resolveArgument(project: Project, argument: string, scope: WritableScope): ResolvedArgument {
  const { patterns, reason } = resolveWithoutLinks(project, argument, scope);
  const withLinks = argument.startsWith('!') ? patterns : addLinkPatterns(project, patterns, scope);
  const hasLinks = withLinks.length > patterns.length;
  return {
    patterns: withLinks,
    reason: reason ?? (hasLinks ? 'a package symlink leads to the same files' : undefined),
  };
}

function resolveWithoutLinks(project: Project, argument: string, scope: WritableScope): ResolvedArgument {
  const { host, launch, root } = project;
  const { fs, paths } = host;
  if (argument.trim() === '') return { patterns: [], reason: 'it is empty' };
  const path = paths.resolve(launch.cwd, expandHome(host, argument));
  if (fs.getKind(path)) return resolvePath(project, argument, path, scope);
  const packagePatterns = getPatternsByPackageName(project, argument, scope);
  if (packagePatterns.length > 0) return { patterns: packagePatterns, reason: 'it names a package' };

  if (scope === 'project' && paths.isAbsolute(argument)) {
    const subpath = paths.getSubpath(root, argument);
    const reason = 'it is a path of this computer, and project settings are shared';
    return { patterns: subpath ? [findExcludeError(project, subpath, true)?.correction ?? subpath] : [], reason };
  }
  const error = findExcludeError(project, argument, scope === 'project');
  if (error)
    return { patterns: error.correction ? [coverDriveLetterCases(error.correction)] : [], reason: error.reason };
  const pattern = coverDriveLetterCases(argument);
  return {
    patterns: [pattern],
    reason: pattern === argument ? undefined : "the drive letter's case differs between sessions",
  };
}

function resolvePath(project: Project, argument: string, path: string, scope: WritableScope): ResolvedArgument {
  const error = getExcludeError(project, path, scope);
  if (error) return { patterns: [], reason: error };
  const isExact = scope !== 'project' && project.host.paths.isAbsolute(argument);
  const pattern =
    (isExact ? undefined : getDependencyPathPattern(project, path, scope)) ?? getPathPattern(project, path, scope);
  if (pattern === argument) return { patterns: [pattern] };
  const reason =
    scope === 'project'
      ? 'shared settings need a glob that matches in any checkout'
      : 'Claude Code matches globs against the absolute paths of files';
  return { patterns: [pattern], reason };
}

/** A path such as `node_modules/x` stands for that package wherever it is installed, including pnpm's store. */
function getDependencyPathPattern(project: Project, path: string, scope: WritableScope): string | undefined {
  const { host, root } = project;
  const subpath = host.paths.getSubpath(root, path);
  if (!subpath) return undefined;
  if (findDependencyLayout(host, root, path) && !project.getPackage(path))
    return getDependencyDirectoryPattern(project, path, scope);
  if (!findPackage(project, path)?.patterns.length) return undefined;
  const isDirectory = host.fs.getKind(path) === 'directory';
  return narrowToDependencies(
    project,
    isDirectory ? createDirectoryPattern(subpath) : `**/${escapeGlob(subpath)}`,
    scope,
  );
}
