// Fixes that edit `claudeMdExcludes`.
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { formatPath } from '../format/load-result.ts';
import type { LoadResult } from '../model/load-result.ts';
import { addJsonItems, removeJsonItems } from '../syntax/json-edits.ts';
import { isTrackedByGit } from '../vfs/git-queries.ts';
import type { Package } from '../workspace/packages.ts';
import type { Project } from '../workspace/project.ts';
import {
  addLinkPatterns,
  getDependencyPatterns,
  getPackagePatterns,
  getPathPattern,
  getRootPrefix,
} from './exclude-patterns.ts';
import { createDisabledFix, type Fix } from './fix.ts';
import { createSettingsFix, getSettingsPath, WRITABLE_SCOPES, type WritableScope } from './settings-file.ts';

const AUDIENCES = {
  local: 'for me in this project',
  project: 'for the whole team',
  user: 'in all my projects',
};
const ABSOLUTE_PATTERN = /^(?:\/|(?:[a-z]|\[[a-z]{2}\]):[\\/])/i;

/** Returns the ways to exclude the file or directory at `path`, in each scope. */
export function getExcludeFixes(project: Project, path: string): Fix[] {
  const dependency = findPackage(project, path);
  if (!dependency) return WRITABLE_SCOPES.map((scope) => excludePath(project, path, scope));
  return [
    ...WRITABLE_SCOPES.map((scope) => excludePackage(project, dependency, scope)),
    ...WRITABLE_SCOPES.map((scope) => excludeDependencies(project, scope)),
  ];
}

/** Returns the package of a file, or of the files in a directory. */
export function findPackage({ host, getFile, getPackage }: Project, path: string): Package | undefined {
  const isDirectory = host.fs.getKind(path) === 'directory';
  return getFile(path)?.package ?? getPackage(isDirectory ? host.paths.joinName(path, 'file') : path);
}

export function excludePackage(project: Project, dependency: Package, scope: WritableScope): Fix {
  return excludePatterns(project.launch, getPackagePatterns(project, dependency, scope), scope, dependency.name);
}

export function excludeDependencies(project: Project, scope: WritableScope): Fix {
  return excludePatterns(project.launch, getDependencyPatterns(project, scope), scope, 'all dependency directories');
}

/** Excludes an own file, or a directory of them. */
export function excludePath(project: Project, path: string, scope: WritableScope, result?: LoadResult): Fix {
  const { fs, paths } = project.host;
  const label = formatPath(project.launch, path) + (fs.getKind(path) === 'directory' ? '/' : '');
  const error = getExcludeError(project, path, scope, result);
  if (error) return createDisabledFix(`Exclude ${label} ${AUDIENCES[scope]}`, `Cannot exclude ${label}: ${error}.`);
  const patterns = addLinkPatterns(project, [getPathPattern(project, path, scope)], scope);
  return {
    ...excludePatterns(project.launch, patterns, scope, label),
    mayUnload: (other) => paths.contains(path, other),
  };
}

/** Returns the reason why no pattern in the settings of `scope` can exclude `path`. */
export function getExcludeError(
  project: Project,
  path: string,
  scope: WritableScope,
  result = project.getFile(path)?.result,
): string | undefined {
  const { paths, managedDirectory } = project.host;
  if (result?.layer === 'managed' || paths.contains(managedDirectory, path))
    return 'it is managed by your organisation, and claudeMdExcludes does not apply to managed files';
  if (result?.layer === 'memory')
    return 'claudeMdExcludes does not cover auto memory. Set autoMemoryEnabled to false instead';
  return scope === 'project' && !paths.contains(project.root, path)
    ? 'it is outside the project, and shared settings cannot name a path of this computer. Use local settings'
    : undefined;
}

export function excludePatterns(
  launch: LaunchConfiguration,
  patterns: readonly string[],
  scope: WritableScope,
  label: string,
): Fix {
  const path = getSettingsPath(launch, scope);
  const title = `Exclude ${label} ${AUDIENCES[scope]} (${scope} settings)`;
  const fix = createSettingsFix(launch, { path, scope }, title, (text) =>
    addJsonItems(text, ['claudeMdExcludes'], patterns),
  );
  const notes = getScopeNotes(launch, patterns, scope);
  if (scope === 'local' && fix.changes.length > 0 && isTrackedByGit(launch.host, path)) {
    const tracked = `Git tracks ${formatPath(launch, path)}`;
    if (patterns.some((pattern) => ABSOLUTE_PATTERN.test(pattern)))
      return createDisabledFix(
        title,
        `${tracked}, so it would commit a path of this computer. Use user settings (--scope user).`,
      );
    notes.push(`${tracked}, so a commit applies this to the whole team. User settings apply only to you.`);
  }
  return notes.length > 0 ? { ...fix, note: notes.join(' ') } : fix;
}

export function removeExcludes(launch: LaunchConfiguration, settingsPath: string, patterns: readonly string[]): Fix {
  const scope = launch.settings.find(({ path }) => path === settingsPath)?.scope ?? 'project';
  const title = `Remove ${patterns.join(', ')} from ${formatPath(launch, settingsPath)}`;
  return createSettingsFix(launch, { path: settingsPath, scope }, title, (text) =>
    removeJsonItems(text, ['claudeMdExcludes'], patterns),
  );
}

/** Returns the cases in which `patterns` do less, or more, than the name of `scope` suggests. */
function getScopeNotes(launch: LaunchConfiguration, patterns: readonly string[], scope: WritableScope): string[] {
  const { host, cwd, root } = launch;
  const notes: string[] = [];
  if (scope === 'project') {
    notes.push(
      host.paths.isSame(cwd, root)
        ? 'Project settings do not apply to a session started in a subdirectory; local and user settings do.'
        : `These project settings apply only to a session started in ${formatPath(launch, cwd)}/.`,
    );
  }
  if (scope !== 'local' && patterns.some((pattern) => pattern.startsWith(getRootPrefix(launch))))
    notes.push(`This applies only in a checkout whose directory is named ${host.paths.basename(root)}.`);
  if (scope !== 'user') return notes;
  if (patterns.some((pattern) => ABSOLUTE_PATTERN.test(pattern)))
    notes.push('A pattern with an absolute path applies only at that path, so repeat this in other checkouts.');
  if (patterns.includes('**/vendor/**'))
    notes.push('**/vendor/** also excludes your own instructions below any directory named vendor, in every project.');
  return notes;
}
