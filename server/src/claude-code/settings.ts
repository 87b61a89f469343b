import { MAX_JSON_BYTES } from '../common/limits.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { decodeJsonText, getValueAt, isObject, parseJsonContent, type JsonObject } from '../syntax/json.ts';
import type { FileContent, ReadFailure } from '../vfs/file-system.ts';
import type { Checkout } from '../vfs/git-checkout.ts';
import type { Host } from '../vfs/host.ts';
import { validateSettings } from './settings-schema.ts';
import type { SettingsTypeError } from './settings-validators.ts';

export type SettingsScope = 'user' | 'project' | 'local' | 'managed';

export interface SettingsFile extends ParsedSettings {
  /** For a registry policy, the key in angle brackets. */
  path: string;
  scope: SettingsScope;
}

export interface ParsedSettings {
  text: string;
  /** Empty if Claude Code ignores the file. */
  values: JsonObject;
  ignored?: { kind: 'syntax' } | { kind: 'types'; faults: SettingsTypeError[] } | { kind: ReadFailure['problem'] };
}

/** Returns the local settings file with the widest scope that a session in `cwd` reads. */
export function getLocalSettingsPath({ fs, paths, home }: Host, cwd: string, checkout: Checkout | undefined): string {
  const usesMainCheckout =
    checkout &&
    paths.platform !== 'win32' &&
    !paths.isSame(checkout.main, home) &&
    // For a worktree of a bare repository or a submodule, `main` is a git directory and has no `.git` entry.
    fs.getKind(paths.join(checkout.main, '.git'));
  return paths.join(usesMainCheckout ? checkout.main : cwd, '.claude', 'settings.local.json');
}

/** Returns undefined if the file at `path` does not exist. */
export function readSettings({ fs }: Host, path: string, scope: SettingsScope): SettingsFile | undefined {
  return parseSettings(fs.readFile(path, MAX_JSON_BYTES), path, scope);
}

export function parseSettings(
  content: FileContent | ReadFailure,
  path: string,
  scope: SettingsScope,
): SettingsFile | undefined {
  if (content.problem === 'missing') return undefined;
  if (content.problem) return { path, scope, text: '', values: {}, ignored: { kind: content.problem } };
  return { path, scope, ...(scope === 'managed' ? parseWithoutValidation(content) : parseWithValidation(content)) };
}

function parseWithoutValidation(content: FileContent): ParsedSettings {
  const text = decodeJsonText(content);
  const values = parseJsonContent(content);
  if (isObject(values)) return { text, values };
  return text.trim() === '' ? { text, values: {} } : { text, values: {}, ignored: { kind: 'syntax' } };
}

const parseWithValidation = memoizeWeak((content: FileContent): ParsedSettings => {
  const values = parseJsonContent(content);
  const errors = values === undefined ? [] : validateSettings(values);
  if (errors.length === 0) return parseWithoutValidation(content);
  return { text: decodeJsonText(content), values: {}, ignored: { kind: 'types', faults: errors } };
});

export function filterByScope(settings: readonly SettingsFile[], ...scopes: SettingsScope[]): SettingsFile[] {
  return settings.filter(({ scope }) => scopes.includes(scope));
}

/** Returns the value at `keys` from the file with the highest precedence that defines it, and that file's path. */
export function getEffectiveSetting(
  settings: readonly SettingsFile[],
  ...keys: string[]
): { value: unknown; settings: string } | undefined {
  const file = settings.findLast(({ values }) => getValueAt(values, ...keys) !== undefined);
  return file && { value: getValueAt(file.values, ...keys), settings: file.path };
}

/** Returns the `claudeMd` text of managed settings, and the path of the file that defines it. */
export function getManagedPolicy(settings: readonly SettingsFile[]): { text: string; source: string } | undefined {
  const setting = getEffectiveSetting(filterByScope(settings, 'managed'), 'claudeMd');
  return typeof setting?.value === 'string' ? { text: setting.value.trim(), source: setting.settings } : undefined;
}

/** Returns the hooks that a file defines for `event`, each with its JSON path. */
export function getHooks({ values }: SettingsFile, event: string): { hook: unknown; keys: (string | number)[] }[] {
  const toArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
  return toArray(getValueAt(values, 'hooks', event)).flatMap((group, groupIndex) =>
    toArray(getValueAt(group, 'hooks')).map((hook, hookIndex) => ({
      hook,
      keys: ['hooks', event, groupIndex, 'hooks', hookIndex],
    })),
  );
}
