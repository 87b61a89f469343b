import { createGitignoreMatcher } from '../syntax/glob-matcher.ts';
import { getStringsAt } from '../syntax/json.ts';
import type { Host } from '../vfs/host.ts';
import { filterByScope, getEffectiveSetting, type SettingsFile } from './settings.ts';

export interface DenyRule {
  rule: string;
  /** The path of the settings file that contains `rule`. */
  settings: string;
}

/** The base of a pattern that starts with `//`. */
const FILE_SYSTEM_ROOT = '';

/** Creates a function that finds the `Read(…)` rule in `permissions.deny` that matches a path. */
export function createDenyRuleMatcher(
  host: Host,
  settings: readonly SettingsFile[],
  cwd: string,
  addedDirectories: readonly string[],
): (path: string) => DenyRule | undefined {
  const managedFiles = filterByScope(settings, 'managed');
  const restriction = getEffectiveSetting(managedFiles, 'allowManagedPermissionRulesOnly')?.value ?? false;
  // A value of the wrong type turns the restriction on.
  const isManagedOnly = restriction !== false && restriction !== 'false';
  const rules = (isManagedOnly ? managedFiles : settings).flatMap((file) =>
    getStringsAt(file.values, 'permissions', 'deny').flatMap((rule) => {
      const specifier = deniesEveryRead(rule) ? '//**' : /^Read\((.+)\)$/s.exec(rule)?.[1];
      if (specifier === undefined) return [];
      const [base, anchoredPattern] = splitSpecifier(host, specifier, file, cwd);
      const pattern = anchoredPattern.replace(/(?<=.)\/\*\*$/, '');
      const matches = createGitignoreMatcher([pattern]);
      const isAnchored = /^[/~]/.test(specifier);
      const bases = isAnchored ? [base] : [base, ...addedDirectories];
      return bases.map((directory) => ({ rule, settings: file.path, base: directory, isAnchored, pattern, matches }));
    }),
  );
  // Rules with the same base form one .gitignore list, in which a negated pattern can override an earlier one.
  // A negated pattern is relative, and does not override an anchored rule.
  const groups = Array.from(
    Map.groupBy(rules, ({ base, isAnchored }) => `${isAnchored} ${base}`).values(),
    (members) => ({
      base: members[0]!.base,
      members,
      matches: createGitignoreMatcher(members.map(({ pattern }) => pattern)),
    }),
  );
  return (path) => {
    for (const { base, members, matches } of groups) {
      const relativePath = base === FILE_SYSTEM_ROOT ? toRootRelative(host, path) : host.paths.getSubpath(base, path);
      const match = relativePath && matches(relativePath) && members.find((member) => member.matches(relativePath));
      if (match) return { rule: match.rule, settings: match.settings };
    }
    return undefined;
  };
}

/** Returns true for `Read`, `Read(*)`, and a tool name with wildcards that matches `Read`. */
function deniesEveryRead(rule: string): boolean {
  if (rule === 'Read(*)') return true;
  return /^[Read*]{1,9}$/.test(rule) && new RegExp(`^${rule.replaceAll('*', '.*')}$`).test('Read');
}

function splitSpecifier(
  { home, paths }: Host,
  specifier: string,
  file: SettingsFile,
  cwd: string,
): [base: string, pattern: string] {
  if (specifier.startsWith('//')) return [FILE_SYSTEM_ROOT, specifier.slice(1)];
  if (specifier.startsWith('~/')) return [home, specifier.slice(1)];
  if (specifier.startsWith('/')) return [file.scope === 'user' ? paths.dirname(file.path) : cwd, specifier];
  return [cwd, specifier.replace(/^\.\//, '')];
}

/** Permission rules write `C:\Users` as `//c/Users`. */
function toRootRelative({ paths }: Host, path: string): string {
  return paths
    .toForwardSlashes(path)
    .replace(/^([a-z]):/i, '$1')
    .replace(/^\/+/, '');
}
