// The skills and commands that Claude Code knows at launch, and those that it discovers in a nested directory.
import type { ItemSkipReason, SkillDefinition } from '../../model/context-definition.ts';
import { getCustomizationDisabledReason, getPluginOnlyReason } from '../customization-policy.ts';
import {
  getDefinitionDirectory,
  listLaunchDirectories,
  readWithMisspellings,
  type DefinitionDirectory,
} from '../definitions/definition-directories.ts';
import { createEditCache, memoizeAcrossEdits } from '../edit-cache.ts';
import { isIgnoredByGit } from '../git-ignore.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { readPluginSkills } from '../plugins/plugin-skills.ts';
import { resolvePlugins } from '../plugins/plugins.ts';
import { getVariableReason } from '../variables.ts';
import { compareNames, readCommandDirectory, readSkillDirectory } from './skill-files.ts';

export interface CatalogEntry {
  definition: SkillDefinition;
  /** Why Claude Code does not register the skill. An unregistered skill does not occupy its name. */
  skipReason?: ItemSkipReason;
}

/** Returns every skill and command that is found at launch, in listing order. Of several with one name, the
 * first has precedence. */
export const getSkillCatalog = memoizeAcrossEdits((launch): CatalogEntry[] => {
  const { fs } = launch.host;
  const pluginSkills = resolvePlugins(launch).enabled.flatMap((plugin) => readPluginSkills(launch.host, plugin));
  const pluginPathsByName = new Map(
    pluginSkills.flatMap(({ name, alias = name, path }) => [name, alias].map((key) => [key, path] as const)),
  );
  const definitions = [
    ...listLaunchDirectories(launch, 'skills').flatMap((source) => readSkills(launch, source)),
    ...listLaunchDirectories(launch, 'commands')
      .flatMap((source) => readCommands(launch, source))
      .sort(compareNames),
    ...pluginSkills,
  ];
  const pathsByRealPath = new Map<string, string>();
  return definitions.map((definition) => {
    const skipReason = definition.defect ?? getPolicyReason(launch, definition);
    if (skipReason || definition.origin.plugin) return { definition, skipReason };
    // Unlike the other layers, an added directory cannot take a plugin's name.
    const pluginPath = definition.origin.layer === 'added' && pluginPathsByName.get(definition.name);
    if (pluginPath) return { definition, skipReason: { kind: 'name-taken', by: pluginPath } };
    const realPath = fs.getRealPath(definition.path) ?? definition.path;
    const earlierPath = pathsByRealPath.get(realPath);
    if (earlierPath) return { definition, skipReason: { kind: 'same-file', by: earlierPath } };
    pathsByRealPath.set(realPath, definition.path);
    return { definition };
  });
});

const getCachedCatalog = createEditCache<CatalogEntry[]>();

/** Returns the skills that Claude Code discovers when it accesses a file in or below `directory`. */
export function getNestedSkillCatalog(launch: LaunchConfiguration, directory: string): CatalogEntry[] {
  return getCachedCatalog(launch, directory, () => readNestedSkills(launch, directory));
}

function readNestedSkills(launch: LaunchConfiguration, directory: string): CatalogEntry[] {
  const { host, addDirs } = launch;
  if (addDirs.some((added) => host.paths.isSame(added, directory))) return [];
  const definitions = readSkills(launch, getDefinitionDirectory(host, directory, 'skills', 'nested'));
  const isIgnored = definitions.length > 0 && isIgnoredByGit(host, directory, 'directory');
  return definitions.map((definition) => ({
    definition,
    skipReason: isIgnored ? { kind: 'git-ignored' } : (definition.defect ?? getPolicyReason(launch, definition)),
  }));
}

function readSkills({ host }: LaunchConfiguration, source: DefinitionDirectory): SkillDefinition[] {
  return readWithMisspellings(host, source, 'skills', (each) => readSkillDirectory(host, each));
}

export function readCommands({ host }: LaunchConfiguration, source: DefinitionDirectory): SkillDefinition[] {
  return readWithMisspellings(host, source, 'commands', (each) => readCommandDirectory(host, each));
}

function getPolicyReason(launch: LaunchConfiguration, definition: SkillDefinition): ItemSkipReason | undefined {
  const { kind, origin, path } = definition;
  const { layer } = origin;
  // That setting turns off the managed commands too, but not the managed skills.
  const pluginOnlyOrigin = layer === 'managed' && kind === 'command' ? { layer: 'project' as const } : origin;
  const getManagedSkillReason = () =>
    layer === 'managed' && kind === 'skill'
      ? getVariableReason(launch.getVariable, 'CLAUDE_CODE_DISABLE_POLICY_SKILLS')
      : undefined;
  return (
    getCustomizationDisabledReason(launch) ??
    getPluginOnlyReason(launch, 'skills', pluginOnlyOrigin) ??
    getManagedSkillReason() ??
    resolvePlugins(launch).disabledSkillDirectories.get(launch.host.paths.dirname(path))
  );
}
