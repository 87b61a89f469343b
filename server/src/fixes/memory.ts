import { getMemoryDisabledReason } from '../claude-code/auto-memory.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { parseBooleanVariable } from '../claude-code/variables.ts';
import { formatPath } from '../format/load-result.ts';
import { createDisabledFix, type Fix } from './fix.ts';
import { setJsonValue } from '../syntax/json-edits.ts';
import { createSettingsFix, getSettingsPath } from './settings-file.ts';

/** Sets `autoMemoryEnabled` in local settings, which only managed settings override. */
export function toggleAutoMemory(launch: LaunchConfiguration): Fix {
  const enable = getMemoryDisabledReason(launch) !== undefined;
  const title = `Turn auto memory ${enable ? 'on' : 'off'} for me in this project`;
  const variable = launch.getVariable('CLAUDE_CODE_DISABLE_AUTO_MEMORY');
  if (variable && parseBooleanVariable(variable) !== undefined) {
    const source = variable.settings ? formatPath(launch, variable.settings) : 'the environment';
    return createDisabledFix(
      title,
      `CLAUDE_CODE_DISABLE_AUTO_MEMORY in ${source} overrides autoMemoryEnabled. Unset the variable first.`,
    );
  }
  // If a local or managed file sets the key, the one with the highest precedence must change.
  const effectiveFile = launch.settings.findLast(({ values }) => values.autoMemoryEnabled !== undefined);
  const overridesLocal = effectiveFile?.scope === 'managed' || effectiveFile?.scope === 'local';
  const file =
    effectiveFile && overridesLocal
      ? effectiveFile
      : { path: getSettingsPath(launch, 'local'), scope: 'local' as const };
  const fix = createSettingsFix(launch, file, title, (text) => [setJsonValue(text, ['autoMemoryEnabled'], enable)]);
  return { ...fix, mayUnload: (path) => launch.host.paths.basename(path) === 'MEMORY.md' };
}
