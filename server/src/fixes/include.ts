// Undoes the exclusion of a file or directory.
import { isExcludedBy, type ExcludeEntry } from '../claude-code/excludes.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { formatPath } from '../format/load-result.ts';
import type { Project } from '../workspace/project.ts';
import {
  addLinkPatterns,
  coverDriveLetterCases,
  getPackagePatterns,
  getRevocableDependencyPatterns,
  isDependencyExclusion,
} from './exclude-patterns.ts';
import { findPackage, removeExcludes } from './exclude.ts';
import type { Fix } from './fix.ts';
import { WRITABLE_SCOPES } from './settings-file.ts';

/**
 * Returns one fix for each settings file that excludes the file or directory at `path`. A fix removes all the patterns
 * of the action that excluded it, and its note names the settings that still exclude it.
 */
export function getIncludeFixes(project: Project, path: string): Fix[] {
  const { host, launch, files } = project;
  const results = files
    .filter((file) => file === project.getFile(path) || host.paths.contains(path, file.path))
    .map(({ result }) => result);
  const matching = launch.excludes.filter(
    (entry) => entry.matches(path) || results.some((result) => isExcludedBy(entry, result)),
  );
  return Array.from(
    Map.groupBy(matching, ({ settings }) => settings),
    ([settingsPath, entries]) => {
      const patterns = getActionPatterns(
        project,
        path,
        settingsPath,
        entries.map(({ pattern }) => pattern),
      );
      const fix = removeExcludes(launch, settingsPath, findSettingsEntries(launch, settingsPath, patterns));
      const remaining = matching.filter(({ settings }) => settings !== settingsPath);
      return remaining.length > 0 ? { ...fix, note: formatRemainingExcludes(launch, remaining).join(' ') } : fix;
    },
  );
}

/** Returns `matchingPatterns` and the patterns that were written together with them. */
function getActionPatterns(project: Project, path: string, settingsPath: string, matchingPatterns: string[]): string[] {
  const dependency = findPackage(project, path);
  const entries = project.launch.excludes
    .filter(({ settings }) => settings === settingsPath)
    .map(({ pattern }) => coverDriveLetterCases(pattern));
  const groups = [
    ...(dependency ? WRITABLE_SCOPES.map((scope) => getPackagePatterns(project, dependency, scope)) : []),
    isDependencyExclusion(project, entries) ? getRevocableDependencyPatterns(project) : [],
  ];
  return [
    ...WRITABLE_SCOPES.flatMap((scope) => addLinkPatterns(project, matchingPatterns, scope)),
    ...groups
      .filter((group) => matchingPatterns.some((pattern) => group.includes(coverDriveLetterCases(pattern))))
      .flat(),
  ];
}

/** Returns the entries of a settings file that equal one of `patterns`, apart from the case of a drive letter. */
export function findSettingsEntries(
  launch: LaunchConfiguration,
  settingsPath: string,
  patterns: readonly string[],
): string[] {
  const normalized = new Set(patterns.map(coverDriveLetterCases));
  const entries = launch.excludes.filter(
    ({ settings, pattern }) => settings === settingsPath && normalized.has(coverDriveLetterCases(pattern)),
  );
  return [...new Set(entries.map(({ pattern }) => pattern))];
}

/** Returns one sentence for each settings file among `entries`. */
export function formatRemainingExcludes(launch: LaunchConfiguration, entries: readonly ExcludeEntry[]): string[] {
  return Array.from(
    Map.groupBy(entries, ({ settings }) => settings),
    ([settingsPath, group]) => {
      const scope = launch.settings.find(({ path }) => path === settingsPath)?.scope;
      const patterns = group.map(({ pattern }) => pattern).join(', ');
      const owner = scope === 'managed' ? 'which only your organisation can change' : `which has the scope ${scope}`;
      return `Still excluded by ${patterns} in ${formatPath(launch, settingsPath)}, ${owner}.`;
    },
  );
}
