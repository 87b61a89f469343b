// The variables and settings that turn off whole groups of skills, subagents, hooks or MCP servers.
import type { Origin } from '../model/context-definition.ts';
import type { SkipReason } from '../model/load-result.ts';
import { getStringsAt } from '../syntax/json.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { getEffectiveSetting, type SettingsFile } from './settings.ts';
import { getVariableReason } from './variables.ts';

export function getManagedSettings({ settings }: LaunchConfiguration): SettingsFile[] {
  return settings.filter(({ scope }) => scope === 'managed');
}

/** Returns the setting `name` as a reason if its effective value in `settings` is true. */
export function getSettingReason(settings: readonly SettingsFile[], name: string): SkipReason | undefined {
  const setting = getEffectiveSetting(settings, name);
  return setting?.value === true ? { kind: 'setting', name, value: 'true', settings: setting.settings } : undefined;
}

export function getSimpleModeReason({ getVariable }: LaunchConfiguration): SkipReason | undefined {
  return getVariableReason(getVariable, 'CLAUDE_CODE_SIMPLE');
}

/** Returns why Claude Code loads no skill, subagent, output style or plugin from any layer. */
export function getCustomizationDisabledReason(launch: LaunchConfiguration): SkipReason | undefined {
  return getSimpleModeReason(launch) ?? getVariableReason(launch.getVariable, 'CLAUDE_CODE_SAFE_MODE');
}

/** Returns `strictPluginOnlyCustomization` as a reason if it forbids `feature` from `origin`. */
export function getPluginOnlyReason(
  launch: LaunchConfiguration,
  feature: 'skills' | 'agents' | 'hooks' | 'mcp',
  { layer }: Origin,
): SkipReason | undefined {
  if (layer === 'managed' || layer === 'plugin') return undefined;
  const name = 'strictPluginOnlyCustomization';
  const setting = getEffectiveSetting(getManagedSettings(launch), name);
  if (!setting || (setting.value !== true && !getStringsAt(setting, 'value').includes(feature))) return undefined;
  return { kind: 'setting', name, value: JSON.stringify(setting.value), settings: setting.settings };
}

/** Returns the first entry of `permissions.deny` that equals one of `rules`. */
export function findToolDenyReason({ settings }: LaunchConfiguration, rules: string[]): SkipReason | undefined {
  for (const { path, values } of settings) {
    const rule = getStringsAt(values, 'permissions', 'deny').find((entry) => rules.includes(entry));
    if (rule) return { kind: 'denied', rule, settings: path };
  }
  return undefined;
}
