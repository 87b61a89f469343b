import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { getLocalSettingsPath, readSettings, type SettingsScope } from '../claude-code/settings.ts';
import { formatPath } from '../format/load-result.ts';
import { applyEdits, type TextEdit } from '../common/edits.ts';
import { appendToFile, editFile, createDisabledFix, type FileOperation, type Fix } from './fix.ts';
import { formatJsonProblem, getSettingsProblems } from '../claude-code/settings-problems.ts';

export const WRITABLE_SCOPES = ['local', 'project', 'user'] as const;
export type WritableScope = (typeof WRITABLE_SCOPES)[number];

/** Returns the settings file of `scope` that `launch` reads. */
export function getSettingsPath(
  { host, cwd, configDirectory, checkout }: LaunchConfiguration,
  scope: WritableScope,
): string {
  if (scope === 'local') return getLocalSettingsPath(host, cwd, checkout);
  return scope === 'user'
    ? host.paths.joinName(configDirectory, 'settings.json')
    : host.paths.join(cwd, '.claude', 'settings.json');
}

/** Returns a fix that edits or creates one settings file. It is disabled for a file that Claude Code ignores. */
export function createSettingsFix(
  launch: LaunchConfiguration,
  { path, scope }: { path: string; scope: SettingsScope },
  title: string,
  createEdits: (text: string) => TextEdit[],
): Fix {
  const label = formatPath(launch, path);
  if (scope === 'managed')
    return createDisabledFix(title, `Cannot update ${label}: it is managed by your organisation.`);
  const file = readSettings(launch.host, path, scope);
  if (file?.ignored) {
    const [problem] = getSettingsProblems(file);
    const reason = problem ? formatJsonProblem(file.text, problem) : 'it is not a regular, readable file';
    return createDisabledFix(
      title,
      `Cannot update ${label}: ${reason}, so Claude Code ignores the whole file. Correct that first.`,
    );
  }
  const edits = createEdits(file?.text ?? '');
  if (edits.length === 0) return { title, changes: [] };
  if (file) return { title, changes: editFile(path, ...edits), saveImmediately: true };
  const create: FileOperation = { kind: 'create', path, text: applyEdits('', edits) };
  return {
    title,
    changes: [...(scope === 'local' ? addToGitExclude(launch, path, '**/.claude/settings.local.json') : []), create],
    saveImmediately: true,
  };
}

/** Adds `pattern` to git's `info/exclude`, which is not committed, unless git already ignores `path`. */
export function addToGitExclude(
  { host, checkout }: LaunchConfiguration,
  path: string,
  pattern: string,
): FileOperation[] {
  if (!checkout || host.fs.getKind(checkout.commonDir) !== 'directory' || isIgnoredByGit(host, path)) return [];
  return appendToFile(host, host.paths.join(checkout.commonDir, 'info', 'exclude'), pattern, 1);
}
