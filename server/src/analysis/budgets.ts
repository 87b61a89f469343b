// Measures a project against the `budgets` of its configuration.
import { resolveContext, type Context } from '../claude-code/context.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { isListed, type ContextItemKind } from '../model/context.ts';
import type { LoadTrigger } from '../model/load-result.ts';
import type { Project } from '../workspace/project.ts';
import { ITEM_KIND_BY_PROMPT, ITEM_KIND_BY_ROLE } from './context-items.ts';
import { getScopeGroups } from './scope-groups.ts';
import { measureResult, measureText } from './size.ts';

export const BUDGET_KEYS = { launch: 'launchTokens', 'on-read': 'readTokens' } as const;

export interface BudgetItem {
  kind: ContextItemKind;
  path: string;
  /** True for the listing entry of a skill, command or subagent. */
  isListing?: boolean;
  tokens: number;
}

export interface BudgetUsage {
  budget: (typeof BUDGET_KEYS)[LoadTrigger];
  limit: number;
  tokens: number;
  /** `limit - tokens`. Negative if the budget is exceeded. */
  headroom: number;
  /** The most tokens first. */
  items: BudgetItem[];
}

export interface ReadUsage extends BudgetUsage {
  /** The source files for which a read adds exactly `items`. */
  files: string[];
}

/**
 * Measures what `context` sends at `when` against its budget. Returns undefined if that budget is not set.
 * A budget is shared by a team, so files outside the checkout, such as the user's own, do not count.
 */
export function measureHeadroom(
  { config, root }: Pick<Project, 'config' | 'root'>,
  context: Context,
  when: LoadTrigger,
): BudgetUsage | undefined {
  const budget = BUDGET_KEYS[when];
  const limit = config.budgets[budget];
  if (limit === undefined) return undefined;
  const items = listBudgetItems(root, context, when).sort((a, b) => b.tokens - a.tokens || (a.path < b.path ? -1 : 1));
  const tokens = items.reduce((sum, item) => sum + item.tokens, 0);
  return { budget, limit, tokens, headroom: limit - tokens, items };
}

/** Returns undefined if `budgets.launchTokens` is not set. */
export const getLaunchUsage = memoizeWeak((project: Project): BudgetUsage | undefined =>
  project.config.budgets.launchTokens === undefined
    ? undefined
    : measureHeadroom(project, resolveContext(project.launch), 'launch'),
);

/** Returns the usage of each scope group, the most tokens first. Empty if `budgets.readTokens` is not set. */
export const getReadUsages = memoizeWeak((project: Project): ReadUsage[] => {
  if (project.config.budgets.readTokens === undefined) return [];
  return getScopeGroups(project)
    .map((group) => ({ ...measureHeadroom(project, group.getContext(), 'on-read')!, files: group.files }))
    .sort((a, b) => b.tokens - a.tokens || b.files.length - a.files.length);
});

function listBudgetItems(
  root: string,
  { launch, loaded, listings, prompts }: Context,
  when: LoadTrigger,
): BudgetItem[] {
  const isCounted = (result: { when: LoadTrigger }, path: string) =>
    result.when === when && launch.host.paths.contains(root, path);
  return [
    ...loaded
      .filter((result) => isCounted(result, result.source ?? result.path))
      .map((result) => ({
        kind: ITEM_KIND_BY_ROLE[result.role],
        path: result.path,
        tokens: measureResult(result).tokens,
      })),
    ...listings
      .filter(isListed)
      .filter((result) => isCounted(result, result.definition.path))
      .map(({ definition: { kind, path }, text }) => ({
        kind,
        path,
        isListing: true,
        tokens: measureText(text).tokens,
      })),
    ...prompts
      .filter((prompt) => !prompt.skipReason && prompt.text !== undefined && isCounted(prompt, prompt.path))
      .map(({ kind, path, text = '' }) => ({
        kind: ITEM_KIND_BY_PROMPT[kind],
        path,
        tokens: measureText(text).tokens,
      })),
  ];
}
