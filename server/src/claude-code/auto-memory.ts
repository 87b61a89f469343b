import { MEMORY_CHARACTERS, MEMORY_LINES } from '../common/limits.ts';
import { markSkipped, type FileCandidate, type LoadResult, type SkipReason } from '../model/load-result.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import { expandHome } from '../vfs/host.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { getProjectDirectoryName, getProjectDirectoryOverride } from './project-directory.ts';
import { getEffectiveSetting } from './settings.ts';
import { escapeReservedTags, removeInvisibleCharacters } from './text-escaping.ts';
import { truncateAtLine } from './truncation.ts';
import { parseBooleanVariable } from './variables.ts';

/** Loads MEMORY.md, whose imports are not followed. */
export function loadAutoMemory(launch: LaunchConfiguration): LoadResult[] {
  const { fs, paths } = launch.host;
  const directory = getMemoryDirectory(launch);
  const path = paths.join(directory, 'MEMORY.md');
  const candidate: FileCandidate = { path, layer: 'memory', role: 'memory', directory };
  const content = fs.readFile(path);
  if (content.problem) return content.problem === 'missing' ? [] : [markSkipped(candidate, { kind: content.problem })];

  const document = parseInstructions(content);
  const fullText = document.text.trim().replaceAll('\r\n', '\n');
  const keptText = truncateAtLine(fullText.split('\n', MEMORY_LINES).join('\n'), MEMORY_CHARACTERS).trim();
  const text = escapeReservedTags(removeInvisibleCharacters(keptText)).trim();
  const skipReason = getMemoryDisabledReason(launch) ?? (text === '' ? { kind: 'empty' as const } : undefined);
  if (skipReason) return [markSkipped({ ...candidate, document }, skipReason)];
  return [{ ...candidate, when: 'launch', document, text, truncated: keptText.length < fullText.length }];
}

export function getMemoryDirectory({ host, settings, configDirectory, checkout, cwd }: LaunchConfiguration): string {
  const { paths, env, home } = host;
  const setting = getEffectiveSetting(settings, 'autoMemoryDirectory')?.value;
  const directory = typeof setting === 'string' ? expandHome(host, setting) : '';
  if (paths.isAbsolute(directory) && !paths.contains(paths.resolve(directory), home)) return paths.resolve(directory);
  const name = getProjectDirectoryOverride(env) ?? getProjectDirectoryName(checkout?.main ?? cwd, paths.platform);
  return paths.join(configDirectory, 'projects', name, 'memory');
}

/** A true or false CLAUDE_CODE_DISABLE_AUTO_MEMORY overrides the `autoMemoryEnabled` setting. */
export function getMemoryDisabledReason({ getVariable, settings }: LaunchConfiguration): SkipReason | undefined {
  const name = 'CLAUDE_CODE_DISABLE_AUTO_MEMORY';
  const variable = getVariable(name);
  const isDisabled = parseBooleanVariable(variable);
  if (isDisabled !== undefined)
    return isDisabled ? { kind: 'variable', name, settings: variable?.settings } : undefined;
  const setting = getEffectiveSetting(settings, 'autoMemoryEnabled');
  if (setting?.value !== false) return undefined;
  return { kind: 'setting', name: 'autoMemoryEnabled', value: 'false', settings: setting.settings };
}
