// The project's skills, commands, subagents and prompts, with their results over every read that a session could make.
import { resolvePrompts } from '../claude-code/prompts/prompts.ts';
import { resolvePreloadedSkills } from '../claude-code/prompts/subagent-prompts.ts';
import { resolveReader } from '../claude-code/reader.ts';
import { resolveSubagents } from '../claude-code/subagents.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Origin } from '../model/context-definition.ts';
import { isListed, type Declaration, type ListingResult, type PromptResult } from '../model/context.ts';
import type { Project } from '../workspace/project.ts';
import { resolveProjectListings } from './context-listings.ts';

export type DeclaredPrompt = PromptResult & { declaration: Declaration };

export const getProjectListings = memoizeWeak((project: Project) => resolveProjectListings(project));

/** Returns one result for each definition file that the user maintains. */
export function getOwnDefinitions(project: Project): ListingResult[] {
  return [...getDefinitionsByFile(project).values()];
}

/** Returns the result of the own definition at `path`, or of the one that is a symlink to it. */
export function findOwnDefinition(project: Project, path: string): ListingResult | undefined {
  return getDefinitionsByFile(project).get(getFileKey(project, path));
}

/** A file with several names has the result of the name under which Claude Code accepts it. */
const getDefinitionsByFile = memoizeWeak((project: Project): Map<string, ListingResult> => {
  const results = getProjectListings(project).listings.filter(({ definition }) => isOwnFile(project, definition));
  const isAccepted = ({ definition, skipReason }: ListingResult) =>
    !definition.defect && skipReason?.kind !== 'same-file';
  const groups = Map.groupBy(results, ({ definition }) => getFileKey(project, definition.path));
  return new Map(
    Array.from(groups, ([key, group]) => [key, group.find(isListed) ?? group.find(isAccepted) ?? group[0]!]),
  );
});

/** Returns the main agent's prompts and every subagent's preloaded skills, if an own file declares them. */
export const getDeclaredPrompts = memoizeWeak((project: Project): DeclaredPrompt[] => {
  const { launch } = project;
  const subagents = resolveSubagents(launch).filter(isListed);
  const preloadedSkills = subagents
    .filter(({ definition }) => isOwnFile(project, definition))
    .flatMap(({ definition }) => resolvePreloadedSkills(launch, definition));
  const mainPrompts = resolvePrompts(launch, resolveReader(launch)).filter(
    ({ declaration, origin }) => declaration && isOwnFile(project, { path: declaration.path, origin }),
  );
  return [...mainPrompts, ...preloadedSkills] as DeclaredPrompt[];
});

export function findDeclaredPrompts(project: Project, path: string): DeclaredPrompt[] {
  return getPromptsByFile(project).get(getFileKey(project, path)) ?? [];
}

const getPromptsByFile = memoizeWeak((project: Project) =>
  Map.groupBy(getDeclaredPrompts(project), ({ declaration }) => getFileKey(project, declaration.path)),
);

/** A plugin is a dependency unless its source is in the project. So is a file that links into a package. */
function isOwnFile({ host, root, getPackage }: Project, { path, origin }: { path: string; origin: Origin }): boolean {
  const realPath = host.fs.getRealPath(path) ?? path;
  return !getPackage(path) && !getPackage(realPath) && (!origin.plugin || host.paths.contains(root, realPath));
}

function getFileKey({ host }: Project, path: string): string {
  return host.paths.getKey(host.fs.getRealPath(path) ?? path);
}
