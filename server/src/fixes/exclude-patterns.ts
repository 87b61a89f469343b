// The `claudeMdExcludes` patterns that fixes write. Claude Code matches them against absolute paths, so each pattern
// is tested against the user's own files and against the project's location.
import { getForeignPackages } from '../analysis/foreign-files.ts';
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import { getImportRoot } from '../model/load-result.ts';
import { createGlobMatcher } from '../syntax/glob-matcher.ts';
import type { Paths } from '../vfs/paths.ts';
import { findDependencyLayout, findMatchingSuffix } from '../workspace/dependency-directories.ts';
import { DEPENDENCY_LAYOUTS } from '../workspace/dependency-layouts.ts';
import { createDirectoryPattern, escapeGlob, type Package } from '../workspace/packages.ts';
import type { Project } from '../workspace/project.ts';
import { WRITABLE_SCOPES, type WritableScope } from './settings-file.ts';

/** Only package managers create directories of these names, so the patterns are safe in every project. */
const GLOBAL_PATTERNS = ['**/node_modules/**', '**/site-packages/**'];
/** Written for a project even before it has such a directory. Users also give these names to their own directories. */
const DEFAULT_PATTERNS = ['**/node_modules/**', '**/vendor/**', '**/site-packages/**', '**/Pods/**'];

/** Paths that can exist in any directory, including the home directory. */
const COMMON_PATH = /^(?:\.claude(?:\/rules)?|(?:\.claude\/)?(?:CLAUDE|CLAUDE\.local|AGENTS)\.md)$/;
/** The end of a package symlink's path, from its dependency directory. */
const LINK_SUFFIX = /(?<=\/)(?:node_modules\/(?:@[^/]+\/)?|vendor\/[^/]+\/)[^/]+$/;

/** Returns the patterns for `dependency` under its own name, and under every other name that links to it. */
export function getPackagePatterns(project: Project, dependency: Package, scope: WritableScope): string[] {
  const matchesDirectory = (pattern: string) => createPathMatcher(project, [pattern])(dependency.directory);
  const pathPattern = () => getPathPattern(project, dependency.directory, scope);
  const patterns = dependency.patterns.map((pattern) => {
    const narrowed = narrowToDependencies(project, pattern, scope);
    return narrowed && (matchesDirectory(narrowed) || !matchesDirectory(pattern)) ? narrowed : pathPattern();
  });
  return addLinkPatterns(project, patterns.length > 0 ? patterns : [pathPattern()], scope);
}

/**
 * Returns the patterns for all dependency directories. User settings apply to other projects too, so they get only
 * unambiguous names, and absolute paths for the rest.
 */
export function getDependencyPatterns(project: Project, scope: WritableScope): string[] {
  const { host, fileIndex } = project;
  const defaults = (scope === 'user' ? GLOBAL_PATTERNS : DEFAULT_PATTERNS).flatMap(
    (pattern) => narrowToDependencies(project, pattern, scope) ?? [],
  );
  const matchesDefaults = createPathMatcher(project, defaults);
  const directoryPatterns = [...fileIndex.dependencyDirectories]
    .filter((directory) => !matchesDefaults(host.paths.join(directory, 'package', 'file')))
    .sort()
    .flatMap((directory) => getDependencyDirectoryPattern(project, directory, scope) ?? []);
  const isMatched = createPathMatcher(project, [...new Set([...defaults, ...directoryPatterns])]);
  const packagePatterns = getForeignPackages(project)
    .filter(({ files }) => files.some(({ projectFile }) => !isMatched(projectFile.path)))
    .flatMap((foreign) => getPackagePatterns(project, foreign.package, scope))
    .map((pattern) => (scope === 'user' ? anchorToRoot(project, pattern) : pattern));
  return [...new Set([...defaults, ...directoryPatterns, ...packagePatterns])];
}

/** Returns undefined if `directory` is not a container of packages, or if it holds own instructions too. */
export function getDependencyDirectoryPattern(
  project: Project,
  directory: string,
  scope: WritableScope,
): string | undefined {
  const { host, root } = project;
  const subpath = host.paths.getSubpath(root, directory);
  const layout = findDependencyLayout(host, root, directory);
  if (!subpath || !layout || layout.isPackage) return undefined;
  const uniqueName = layout.hasCommonName ? undefined : findMatchingSuffix(layout, subpath);
  if (uniqueName) return narrowToDependencies(project, `**/${uniqueName}/**`, scope);
  if (scope !== 'user') return narrowToDependencies(project, createDirectoryPattern(subpath), scope);
  const pattern = getPathPattern(project, directory, scope);
  return findOwnMatches(project)(pattern).length === 0 ? pattern : undefined;
}

/** Returns every pattern that excluding all dependency directories can have written, in any scope. */
export function getRevocableDependencyPatterns(project: Project): string[] {
  const uniqueNames = DEPENDENCY_LAYOUTS.flatMap(({ paths = [], hasCommonName }) => (hasCommonName ? [] : paths));
  return [
    ...[...DEFAULT_PATTERNS, ...uniqueNames.map((name) => `**/${name}/**`)].flatMap((pattern) =>
      listAllForms(project, pattern),
    ),
    ...WRITABLE_SCOPES.flatMap((scope) => getDependencyPatterns(project, scope)),
  ];
}

/** Whether the `claudeMdExcludes` entries of one file come from excluding all dependency directories. */
export function isDependencyExclusion(project: Project, entries: readonly string[]): boolean {
  const isPresent = (pattern: string) => listAllForms(project, pattern).some((form) => entries.includes(form));
  return GLOBAL_PATTERNS.every(isPresent) || DEFAULT_PATTERNS.filter(isPresent).length > GLOBAL_PATTERNS.length;
}

/**
 * Adds patterns for the package symlinks that lead to what `patterns` match. Claude Code matches a file by the path
 * through which it is read, so a workspace package would otherwise still load through its link in `node_modules`.
 */
export function addLinkPatterns(project: Project, patterns: readonly string[], scope: WritableScope): string[] {
  const { paths } = project.host;
  const matches = createPathMatcher(project, patterns);
  const linkPatterns = getPackageLinks(project).flatMap(({ link, target, suffix, subpaths }) => {
    const matchesIn = (directory: string, subpath: string) => matches(paths.join(directory, subpath));
    const isWhole = matchesIn(target, 'file') && matchesIn(target, 'directory/file');
    const unmatched = (isWhole ? ['**'] : subpaths).filter(
      (subpath) => matchesIn(target, subpath) && !matchesIn(link, subpath),
    );
    return unmatched.map((subpath) => {
      const pattern = `**/${escapeGlob(suffix)}/${isWhole ? '**' : escapeGlob(subpath)}`;
      // In another project, an unrelated package can have a workspace package's name.
      const isOwn = !project.getPackage(paths.join(target, 'file'));
      const narrowed = narrowToDependencies(project, pattern, scope) ?? pattern;
      return scope === 'user' && isOwn ? anchorToRoot(project, narrowed) : narrowed;
    });
  });
  return [...new Set([...patterns, ...linkPatterns])];
}

/** Returns each package symlink, with the subpaths of the project's files below its target. */
const getPackageLinks = memoizeWeak(({ host: { paths }, fileIndex, files }: Project) => {
  const subpathsByTarget = new Map(fileIndex.links.values().map((target) => [target, [] as string[]]));
  for (const { path } of files) {
    for (const ancestor of paths.getAncestors(paths.dirname(path)))
      subpathsByTarget.get(ancestor)?.push(paths.getSubpath(ancestor, path)!);
  }
  return [...fileIndex.links].flatMap(([link, target]) => {
    const suffix = LINK_SUFFIX.exec(paths.toForwardSlashes(link))?.[0];
    return suffix ? [{ link, target, suffix, subpaths: subpathsByTarget.get(target)! }] : [];
  });
});

/** Returns the pattern for one file or directory. Settings that are not shared get its absolute path. */
export function getPathPattern(project: Project, path: string, scope: WritableScope): string {
  const { fs, paths } = project.host;
  const suffix = fs.getKind(path) === 'directory' ? '/**' : '';
  if (scope !== 'project') return toAbsolutePattern(paths, path) + suffix;
  const subpath = paths.getSubpath(project.root, path);
  if (subpath === undefined) return `${getRootPrefix(project)}**`;
  const unanchored = `**/${escapeGlob(subpath)}${suffix}`;
  const isUnique =
    !COMMON_PATH.test(subpath) && findOwnMatches(project)(unanchored).every((match) => paths.contains(path, match));
  return isUnique ? unanchored : getRootPrefix(project) + escapeGlob(subpath) + suffix;
}

export function toAbsolutePattern(paths: Paths, path: string): string {
  return coverDriveLetterCases(escapeGlob(paths.toForwardSlashes(path)));
}

/** On Windows, paths start with `c:/` in a session that VS Code starts, and with `C:/` in others. */
export function coverDriveLetterCases(pattern: string): string {
  return pattern.replace(/^[a-z](?=:[\\/])/i, (letter) => `[${letter.toUpperCase()}${letter.toLowerCase()}]`);
}

/** Returns the prefix that restricts a pattern to checkouts whose directory has this project's name. */
export function getRootPrefix({ host, root }: Pick<Project, 'host' | 'root'>): string {
  return `**/${escapeGlob(host.paths.basename(root))}/`;
}

/** Returns the widest form of `pattern`, which starts with `**`, that matches none of the user's own files. */
export function narrowToDependencies(project: Project, pattern: string, scope: WritableScope): string | undefined {
  return listForms(project, pattern, scope).find((form) => findOwnMatches(project)(form).length === 0);
}

/** From the widest to the narrowest: anywhere, anywhere in this checkout, and directly in its root. */
function listForms(project: Project, pattern: string, scope: WritableScope): string[] {
  const prefix = scope === 'user' ? `${toAbsolutePattern(project.host.paths, project.root)}/` : getRootPrefix(project);
  return [pattern, prefix + pattern, prefix + pattern.slice('**/'.length)];
}

function listAllForms(project: Project, pattern: string): string[] {
  return WRITABLE_SCOPES.flatMap((scope) => listForms(project, pattern, scope));
}

function anchorToRoot({ host, root }: Project, pattern: string): string {
  return pattern.startsWith('**/') ? `${toAbsolutePattern(host.paths, root)}/${pattern}` : pattern;
}

function createPathMatcher({ host }: Project, patterns: readonly string[]): (path: string) => boolean {
  const matchers = patterns.map((pattern) => createGlobMatcher(pattern.replaceAll('\\', '/')));
  return (path) => matchers.some((matches) => matches(host.paths.toForwardSlashes(path)));
}

/** Own files include those that only other launch directories load, and a CLAUDE.md that the root may get later. */
const findOwnMatches = memoizeWeak((project: Project) => {
  const { host, root, files, instructionPaths, getPackage } = project;
  const { paths } = host;
  const scanned = instructionPaths.map((path) =>
    paths.basename(path) === '.claude' ? paths.joinName(path, 'CLAUDE.md') : path,
  );
  const resolved = files.filter(({ result }) => !getPackage(getImportRoot(result).path)).map(({ path }) => path);
  const ownPaths = [...new Set([paths.joinName(root, 'CLAUDE.md'), ...scanned, ...resolved])].filter(
    (path) => !getPackage(path),
  );
  return memoizeByString((pattern) => ownPaths.filter(createPathMatcher(project, [pattern])));
});
