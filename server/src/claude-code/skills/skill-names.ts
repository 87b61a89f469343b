// Decides which skills are listed and under which names, at launch and after a file access.
import type { ItemSkipReason, SkillDefinition } from '../../model/context-definition.ts';
import type { SkipReason } from '../../model/load-result.ts';
import { findMatchingPattern, type PathPattern } from '../../syntax/path-scope.ts';
import { getFieldText, isFieldEnabled } from '../definitions/definition-document.ts';
import { memoizeAcrossEdits } from '../edit-cache.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { getEffectiveSetting } from '../settings.ts';
import { listBuiltInNames } from './bundled-skills.ts';
import { getNestedSkillCatalog, getSkillCatalog, type CatalogEntry } from './skill-catalog.ts';
import { compareNames } from './skill-files.ts';

export interface NamedSkill extends CatalogEntry {
  name: string;
  alias?: string;
  /** A plugin skill's `name` field, which is a further alias that the listing does not show. */
  unprefixedAlias?: string;
  /** The sentence about the skill's directory that Claude Code appends to its description. */
  directoryNote?: string;
  pattern?: PathPattern;
}

/** The names in use, each with the path of its skill; undefined for a built-in name. */
type NameTable = Map<string, string | undefined>;

/** Returns the catalog's skills, except the registered ones with `paths`. */
export const nameLaunchSkills = memoizeAcrossEdits((launch): NamedSkill[] => {
  const skillNames = new Set<string>();
  const skills = getSkillCatalog(launch)
    .filter(({ definition, skipReason }) => skipReason ?? !definition.scope)
    .map((entry): NamedSkill => {
      const { kind, name, origin } = entry.definition;
      if (entry.skipReason || kind !== 'skill') return { ...entry, name };
      const hasConflict = origin.layer === 'added' && skillNames.has(name);
      skillNames.add(name);
      return hasConflict ? qualifySkill(launch, entry, 'overrides-unscoped') : { ...entry, name };
    });
  const qualifiedLast = skills.toSorted((a, b) => Number(isQualified(a)) - Number(isQualified(b)));
  const named = assignAliases(qualifiedLast, new Set(listBuiltInNames(launch)));
  return skipDuplicateNames(
    named.map((skill) => skipIfHidden(launch, skill)),
    new Map(),
  );
});

/** Returns the registered skills with `paths`. Of several with one name, the last is used. */
export const getScopedSkills = memoizeAcrossEdits((launch): CatalogEntry[] => {
  const entries = getSkillCatalog(launch).filter(({ definition, skipReason }) => !skipReason && definition.scope);
  const pathsByName = new Map(entries.map(({ definition: { name, path } }) => [name, path]));
  return entries.map(({ definition }) => {
    const by = pathsByName.get(definition.name) ?? definition.path;
    return by === definition.path ? { definition } : { definition, skipReason: { kind: 'name-taken', by } };
  });
});

/** Returns the skills with `paths` and those of the directories between the launch directory and `file`. */
export function nameOnReadSkills(launch: LaunchConfiguration, file: string | undefined): NamedSkill[] {
  const { cwd, host } = launch;
  const { paths } = host;
  const relativePath = file && paths.getSubpath(cwd, file);
  const scoped = getScopedSkills(launch).map((entry) => {
    const { scope } = entry.definition;
    const pattern = scope && relativePath ? findMatchingPattern(scope, relativePath) : undefined;
    if (entry.skipReason || pattern) return { ...entry, pattern };
    return { ...entry, skipReason: getUnmatchedReason(file, relativePath) };
  });
  const directories = relativePath ? paths.getAncestors(paths.dirname(file)) : [];
  const nested = directories
    .filter((directory) => paths.getSubpath(cwd, directory))
    .flatMap((directory) => getNestedSkillCatalog(launch, directory));
  const entries = [...scoped, ...nested].sort((a, b) => compareNames(a.definition, b.definition));
  return nameDiscoveredSkills(launch, entries);
}

function getUnmatchedReason(file: string | undefined, relativePath: string | undefined): SkipReason {
  if (file === undefined) return { kind: 'awaits-read' };
  return relativePath ? { kind: 'pattern-missed' } : { kind: 'read-outside', throughLink: false };
}

/** Names `entries`, which Claude Code adds to the launch skills. */
export function nameDiscoveredSkills(launch: LaunchConfiguration, entries: Omit<NamedSkill, 'name'>[]): NamedSkill[] {
  if (entries.length === 0) return [];
  const { names, aliases } = getLaunchNames(launch);
  const registered = entries.filter(({ skipReason }) => !skipReason).map(({ definition }) => definition);
  const definitionsByName = Map.groupBy(registered, ({ name }) => name);
  const skills = entries.map((entry): NamedSkill => {
    const { name, directory } = entry.definition;
    if (entry.skipReason || !isDirectoryScoped(entry.definition)) return { ...entry, name };
    const sameName = definitionsByName.get(name) ?? [];
    if (names.has(name) || !sameName.every(isDirectoryScoped)) return qualifySkill(launch, entry, 'overrides-unscoped');
    if (sameName.length > 1) return qualifySkill(launch, entry, 'has-siblings');
    return { ...entry, name, directoryNote: formatSourceNote(getDirectoryLabel(launch, directory)) };
  });
  const named = assignAliases(skipDuplicateNames(skills, new Map(names)), new Set([...names.keys(), ...aliases]));
  return named.map((skill) => skipIfHidden(launch, skill));
}

const getLaunchNames = memoizeAcrossEdits((launch) => {
  const registered = getSkillCatalog(launch).filter(({ definition, skipReason }) => !skipReason && !definition.scope);
  const names: NameTable = new Map(listBuiltInNames(launch).map((name) => [name, undefined]));
  for (const { definition } of registered.toReversed()) names.set(definition.name, definition.path);
  return {
    names,
    aliases: nameLaunchSkills(launch).flatMap(({ alias, unprefixedAlias }) =>
      [alias ?? [], unprefixedAlias ?? []].flat(),
    ),
  };
});

function isQualified({ name, definition }: NamedSkill): boolean {
  return name !== definition.name;
}

function isDirectoryScoped({ origin }: SkillDefinition): boolean {
  return origin.layer === 'nested' || origin.layer === 'added';
}

function getDirectoryLabel({ host: { paths }, cwd }: LaunchConfiguration, directory: string): string {
  return paths.toForwardSlashes(paths.relative(cwd, directory)).replace(/^(?:\.\.\/)+/, '');
}

function formatSourceNote(label: string): string {
  return `(from ${label}/.claude/skills — applies when working on files under ${label}/)`;
}

function qualifySkill(
  launch: LaunchConfiguration,
  entry: CatalogEntry,
  conflict: 'overrides-unscoped' | 'has-siblings',
): NamedSkill {
  const { name, directory } = entry.definition;
  const label = getDirectoryLabel(launch, directory);
  const directoryNote =
    conflict === 'has-siblings'
      ? formatSourceNote(label)
      : `(scoped to ${label}/ — use this instead of the unscoped "${name}" skill when the files being changed are under ${label}/)`;
  return { ...entry, name: `${label}:${name}`, directoryNote };
}

/** Gives each alias to the first skill that declares it, unless it is reserved or is another skill's name. */
function assignAliases(skills: NamedSkill[], reservedNames: Set<string>): NamedSkill[] {
  for (const { name, skipReason } of skills) if (!skipReason) reservedNames.add(name);
  const reserveName = (name: string | undefined) => {
    if (!name || reservedNames.has(name)) return undefined;
    reservedNames.add(name);
    return name;
  };
  return skills.map((skill) => {
    if (skill.skipReason || isQualified(skill)) return skill;
    const { alias, origin, document } = skill.definition;
    const declared = origin.plugin && getFieldText(document, 'name');
    return { ...skill, alias: reserveName(alias), unprefixedAlias: reserveName(declared) };
  });
}

function skipDuplicateNames(skills: NamedSkill[], names: NameTable): NamedSkill[] {
  return skills.map((skill) => {
    if (skill.skipReason) return skill;
    const by = names.get(skill.name);
    if (names.has(skill.name))
      return { ...skill, skipReason: by ? { kind: 'name-taken', by } : { kind: 'built-in-name' } };
    names.set(skill.name, skill.definition.path);
    return skill;
  });
}

function skipIfHidden(launch: LaunchConfiguration, skill: NamedSkill): NamedSkill {
  return skill.skipReason ? skill : { ...skill, skipReason: getHiddenReason(launch, skill) };
}

function getHiddenReason(launch: LaunchConfiguration, skill: NamedSkill): ItemSkipReason | undefined {
  if (isFieldEnabled(skill.definition.document, 'disable-model-invocation'))
    return { kind: 'model-invocation-disabled' };
  const override = findSkillOverride(launch, skill);
  return override?.value === 'off' || override?.value === 'user-invocable-only' ? override : undefined;
}

/** Returns the entry of `skillOverrides` for the skill's listed or unqualified name. It does not apply to plugins. */
export function findSkillOverride(
  { settings }: LaunchConfiguration,
  { name, definition }: { name: string; definition?: SkillDefinition },
): Extract<SkipReason, { kind: 'setting' }> | undefined {
  if (definition?.origin.plugin) return undefined;
  for (const key of [name, definition?.name ?? name]) {
    const setting = getEffectiveSetting(settings, 'skillOverrides', key);
    if (typeof setting?.value !== 'string') continue;
    return { kind: 'setting', name: `skillOverrides.${key}`, value: setting.value, settings: setting.settings };
  }
  return undefined;
}
