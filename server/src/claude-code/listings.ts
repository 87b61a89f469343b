// The skills, commands and subagents that are listed to a reader.
import { memoizeByString } from '../common/memoize.ts';
import type { ItemSkipReason } from '../model/context-definition.ts';
import {
  markResultsUnlisted,
  type AccessMethod,
  type ListingBudget,
  type ListingResult,
  type Model,
  type Reader,
} from '../model/context.ts';
import { getDefinitionDirectory } from './definitions/definition-directories.ts';
import { createEditCache } from './edit-cache.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { getAllowedSubagents, resolveReader } from './reader.ts';
import { getNestedSkillCatalog, readCommands } from './skills/skill-catalog.ts';
import { createSkillListing, type SkillListing } from './skills/skill-listing.ts';
import { getScopedSkills, nameDiscoveredSkills, nameLaunchSkills, nameOnReadSkills } from './skills/skill-names.ts';
import { readSubagentDirectory, resolveSubagents } from './subagents.ts';

export interface Listings {
  /** One result for each skill, command and subagent file that was considered. */
  listings: ListingResult[];
  budget: ListingBudget;
}

export function resolveListings(
  launch: LaunchConfiguration,
  reader: Reader,
  file: string | undefined,
  via: AccessMethod,
): Listings {
  const atLaunch = getLaunchListing(launch, reader.model);
  const onRead = createSkillListing(launch, nameOnReadSkills(launch, file), reader.model, 'on-read');
  const skills = [
    ...atLaunch.results,
    ...markResultsUnlisted(onRead.results, via === 'shell' ? { kind: 'access-method', via } : undefined),
  ];
  const subagents = resolveSubagentListing(launch, reader, file !== undefined);
  return { listings: [...markResultsUnlisted(skills, reader.skillToolReason), ...subagents], budget: atLaunch.budget };
}

const getCachedListing = createEditCache<SkillListing>();
const getCachedDirectoryListing = memoizeByString(() => createEditCache<ListingResult[]>());

function getLaunchListing(launch: LaunchConfiguration, model: Model): SkillListing {
  return getCachedListing(launch, JSON.stringify(model), () =>
    createSkillListing(launch, nameLaunchSkills(launch), model, 'launch'),
  );
}

/** A subagent gets the subagent listing only after its first tool call. */
function resolveSubagentListing(launch: LaunchConfiguration, reader: Reader, hasToolCall: boolean): ListingResult[] {
  const allowedNames = getAllowedSubagents(reader);
  return markResultsUnlisted(resolveSubagents(launch), reader.agentToolReason).map((result) => {
    if (result.skipReason) return result;
    const { definition, name } = result;
    if (allowedNames && !allowedNames.includes(name)) {
      const subagent = reader.definition?.name ?? '';
      return { definition, name, skipReason: { kind: 'tool-unavailable', tool: `Agent(${name})`, subagent } };
    }
    if (!reader.subagent) return result;
    return hasToolCall
      ? { ...result, when: 'on-read' }
      : { definition, name, skipReason: { kind: 'awaits-tool-call' } };
  });
}

/**
 * Returns a result for every skill, command and subagent of the launch layers and of `nestedDirectories`, regardless of
 * the reader's tools. A skill that some file access lists has `when: 'on-read'`.
 */
export function resolveAllListings(
  launch: LaunchConfiguration,
  nestedDirectories: Iterable<string>,
  modelName?: string,
): Listings {
  const { model } = resolveReader(launch, { model: modelName });
  const atLaunch = getLaunchListing(launch, model);
  const scoped = getScopedSkills(launch).flatMap(
    (entry) => createSkillListing(launch, nameDiscoveredSkills(launch, [entry]), model, 'on-read').results,
  );
  const nested = [...nestedDirectories].flatMap(createDirectoryLister(launch, model));
  return {
    listings: [...atLaunch.results, ...scoped, ...resolveSubagents(launch), ...nested],
    budget: atLaunch.budget,
  };
}

/** Returns a function that lists the definitions of a directory below the launch directory. */
export function createDirectoryLister(launch: LaunchConfiguration, model = resolveReader(launch).model) {
  const getCached = getCachedDirectoryListing(JSON.stringify(model));
  return (directory: string): ListingResult[] =>
    getCached(launch, directory, () => [
      ...resolveNestedSkills(launch, directory, model),
      ...findUnreachableDefinitions(launch, directory),
    ]);
}

/** Returns the results for the skills of `directory`, which is below the launch directory, after a read in it. */
export function resolveNestedSkills(
  launch: LaunchConfiguration,
  directory: string,
  model = resolveReader(launch).model,
) {
  const skills = nameDiscoveredSkills(launch, getNestedSkillCatalog(launch, directory));
  return createSkillListing(launch, skills, model, 'on-read').results;
}

/** A nested directory's commands and subagents load only in a session that starts in or below it. */
function findUnreachableDefinitions(launch: LaunchConfiguration, directory: string): ListingResult[] {
  const { host, addDirs } = launch;
  if (addDirs.some((added) => host.paths.isSame(added, directory))) return [];
  const definitions = [
    ...readCommands(launch, getDefinitionDirectory(host, directory, 'commands', 'nested')),
    ...readSubagentDirectory(launch, getDefinitionDirectory(host, directory, 'agents', 'nested')),
  ];
  const unreachable: ItemSkipReason = { kind: 'launch-directory-only' };
  return definitions.map((definition) => ({
    definition,
    name: definition.name,
    skipReason: definition.defect ?? unreachable,
  }));
}
