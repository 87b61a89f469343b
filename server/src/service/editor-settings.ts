import { getStringAt, getStringsAt, getValueAt, isObject } from '../syntax/json.ts';
import { expandHome, type Machine } from '../vfs/host.ts';
import type { WorkspaceState } from './snapshot.ts';

/**
 * Applies the protocol's `Settings` to `machine`. The user edits `settings`, so values of the wrong type are ignored.
 * Relative paths are resolved from `baseDirectory`.
 */
export function resolveEditorSettings(
  machine: Machine,
  settings: unknown,
  baseDirectory = '',
): Pick<WorkspaceState, 'machine' | 'addedDirectories'> {
  const resolvePath = (path: string) => machine.paths.resolve(baseDirectory, expandHome(machine, path));
  const configDirectory = getStringAt(settings, 'configFolder');
  const managedDirectory = getStringAt(settings, 'managedFolder');
  const env = { ...machine.env, ...Object.fromEntries(getVariables(settings)) };
  if (configDirectory) env.CLAUDE_CONFIG_DIR = resolvePath(configDirectory);
  const managed = managedDirectory && { managedDirectory: resolvePath(managedDirectory), systemPolicy: undefined };
  return {
    machine: { ...machine, env, ...managed },
    addedDirectories: getStringsAt(settings, 'addedFolders').map(resolvePath),
  };
}

/** Returns the variables of the Claude Code extension, followed by those that override them. */
function getVariables(settings: unknown): [string, string][] {
  const inherited = getValueAt(settings, 'claudeCodeEnvironment');
  const overrides = getValueAt(settings, 'environment');
  const entries = [
    ...(Array.isArray(inherited) ? inherited : []).map((item) => [getValueAt(item, 'name'), getValueAt(item, 'value')]),
    ...Object.entries(isObject(overrides) ? overrides : {}),
  ];
  return entries.flatMap(([name, value]) =>
    typeof name === 'string' && value !== undefined ? [[name, `${value as string}`]] : [],
  );
}
