// Checks whether the settings already enforce a prohibition.
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { getHooks } from '../claude-code/settings.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Enforcement } from '../directives/enforcement.ts';
import { getStringAt, getStringsAt } from '../syntax/json.ts';
import { readText } from '../vfs/file-system.ts';
import { expandHome } from '../vfs/host.ts';

const SCRIPT_PATH = /(?:~\/)?[\w.][\w./-]{0,200}\.(?:sh|py|[cm]?[jt]s)\b/g;
const MAX_COMMAND_LENGTH = 2000;

const getPreToolUseHooks = ({ settings }: LaunchConfiguration) =>
  settings.flatMap((file) => getHooks(file, 'PreToolUse')).map(({ hook }) => hook);

/** Returns the command patterns of the `Bash` rules in `permissions.deny`, `permissions.ask` and a hook's `if`. */
const getCommandPatterns = memoizeWeak((launch: LaunchConfiguration): string[] => {
  const permissionRules = launch.settings.flatMap(({ values }) =>
    ['deny', 'ask'].flatMap((key) => getStringsAt(values, 'permissions', key)),
  );
  const hookRules = getPreToolUseHooks(launch).flatMap((hook) => getStringAt(hook, 'if') ?? []);
  return [...permissionRules, ...hookRules].flatMap((rule) =>
    rule === 'Bash' ? '*' : (/^Bash\((.+)\)$/s.exec(rule)?.[1]?.replace(/:\*$/, ' *') ?? []),
  );
});

/** Returns the `if` and command of each `PreToolUse` hook, and the text of the scripts that it names. Nothing is run. */
const getHookTexts = memoizeWeak((launch: LaunchConfiguration): string[] => {
  const { host, root } = launch;
  return getPreToolUseHooks(launch).flatMap((hook) => {
    const command = getStringAt(hook, 'command') ?? '';
    const scriptPaths =
      command
        .slice(0, MAX_COMMAND_LENGTH)
        .replace(/\$\{?CLAUDE_PROJECT_DIR\}?"?\//g, '')
        .match(SCRIPT_PATH) ?? [];
    const scripts = scriptPaths.flatMap(
      (path) => readText(host.fs, host.paths.resolve(root, expandHome(host, path))) ?? [],
    );
    return [getStringAt(hook, 'if') ?? '', command, ...scripts];
  });
});

/** `*` matches any text. A final ` *` also matches the end of the command. */
function matchesCommand(pattern: string, command: string): boolean {
  const [prefix = '', ...literals] = pattern.split('*');
  if (literals.length === 0) return prefix === command;
  const text = pattern.endsWith(' *') ? `${command} ` : command;
  let offset = prefix.length;
  const areInOrder = literals.every((literal) => {
    const index = text.indexOf(literal, offset);
    offset = index + literal.length;
    return index >= 0;
  });
  return text.startsWith(prefix) && areInOrder && text.endsWith(literals.at(-1)!);
}

export function isEnforced(launch: LaunchConfiguration, action: Enforcement['action'], target: string): boolean {
  const words = target.split(/[\s*]+/).filter(Boolean);
  if (getHookTexts(launch).some((text) => words.every((word) => text.includes(word)))) return true;
  if (action === 'run') return getCommandPatterns(launch).some((pattern) => matchesCommand(pattern, target));
  const samplePath = (target.endsWith('/') ? `${target}file` : target).replace(/\*+/g, 'file');
  return launch.findDenyRule(launch.host.paths.resolve(launch.cwd, expandHome(launch.host, samplePath))) !== undefined;
}

/** Whether a rule covers a longer form of `command`, as `git push origin main` does for "never `git push` to main". */
export function isPartlyDenied(launch: LaunchConfiguration, command: string): boolean {
  return getCommandPatterns(launch).some((pattern) => pattern.startsWith(`${command} `));
}
