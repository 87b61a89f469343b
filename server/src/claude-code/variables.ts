import type { SkipReason } from '../model/load-result.ts';
import { getValueAt, readJson } from '../syntax/json.ts';
import type { Host } from '../vfs/host.ts';
import { filterByScope, getEffectiveSetting, type SettingsFile } from './settings.ts';

export interface Variable {
  value: string;
  /** The path of the file that sets the variable. Undefined if it comes from the process environment. */
  settings?: string;
}

export type VariableLookup = (name: string) => Variable | undefined;

/** Project and local settings cannot set these variables. */
const RESTRICTED_VARIABLES = [
  'CLAUDE_CONFIG_DIR',
  'CLAUDE_CODE_SIMPLE',
  'CLAUDE_CODE_SAFE_MODE',
  'CLAUDE_CODE_DISABLE_ATTACHMENTS',
];

/** `env` in `settings` overrides `env` in `stateFile`, which overrides the process environment. */
export function createVariableLookup(host: Host, settings: readonly SettingsFile[], stateFile: string): VariableLookup {
  const state = readJson(host.fs, stateFile);
  return (name) => {
    const sources = RESTRICTED_VARIABLES.includes(name) ? filterByScope(settings, 'user', 'managed') : settings;
    const setting = getEffectiveSetting(sources, 'env', name) ?? {
      value: getValueAt(state, 'env', name),
      settings: stateFile,
    };
    // Claude Code converts any JSON value to a string, so 1 and true are valid.
    if (setting.value !== undefined) return { ...setting, value: [setting.value].flat().filter(isPrimitive).join() };
    const value = host.env[name];
    return value === undefined ? undefined : { value };
  };
}

const isPrimitive = (value: unknown): value is string | number | boolean => typeof value !== 'object';

/** Returns undefined if `variable` is unset or is not a recognized boolean. */
export function parseBooleanVariable(variable: Variable | undefined): boolean | undefined {
  const value = variable?.value.trim().toLowerCase() ?? '';
  if (['1', 'true', 'yes', 'on'].includes(value)) return true;
  return ['0', 'false', 'no', 'off'].includes(value) ? false : undefined;
}

/** Returns a skip reason that names the variable, if its value is true. */
export function getVariableReason(getVariable: VariableLookup, name: string): SkipReason | undefined {
  const variable = getVariable(name);
  return parseBooleanVariable(variable) ? { kind: 'variable', name, settings: variable?.settings } : undefined;
}
