// The descriptions that the skill listing's budget shortens or drops.
import { resolveAllListings, type Listings } from '../claude-code/listings.ts';
import { resolveModel } from '../claude-code/models.ts';
import { resolveReader } from '../claude-code/reader.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { isListed, type DescriptionTruncation, type ListingBudget, type Model } from '../model/context.ts';
import type { Project } from '../workspace/project.ts';
import { findOwnDefinition, getProjectListings } from './definitions.ts';

/** The latest model with a 200K window. Every recorded model with that window has the same budget. */
const SMALL_WINDOW_MODEL = 'claude-sonnet-4-6';

export interface BudgetOverrun {
  model: Model;
  /** False if the listing fits the budget of the model that the settings select. */
  isSelected: boolean;
  budget: ListingBudget;
  /** The entries that are shortened or dropped, largest first. */
  entries: (DescriptionTruncation & { name: string; path: string })[];
  /** The file of the largest own entry, preferably one in the project. */
  reportedPath: string;
}

export const findBudgetOverrun = memoizeWeak((project: Project): BudgetOverrun | undefined => {
  const { launch } = project;
  const { model, skillToolReason } = resolveReader(launch);
  if (skillToolReason) return undefined;
  const selected = findOverrun(project, model, getProjectListings(project));
  if (selected) return { ...selected, isSelected: true };
  const smallModel = resolveModel(launch, SMALL_WINDOW_MODEL);
  const other = findOverrun(project, smallModel, resolveAllListings(launch, [], SMALL_WINDOW_MODEL));
  return other && { ...other, isSelected: false };
});

function findOverrun(project: Project, model: Model, { listings, budget }: Listings) {
  const entries = listings
    .filter(isListed)
    .flatMap(({ name, when, definition: { path }, truncation }) =>
      when === 'launch' && truncation?.cause === 'budget' ? [{ ...truncation, name, path }] : [],
    )
    .sort((a, b) => b.fullLength - a.fullLength);
  const ownPaths = entries.flatMap(({ path }) => findOwnDefinition(project, path)?.definition.path ?? []);
  const isLinted = (path: string) => {
    const subpath = project.host.paths.getSubpath(project.root, path);
    return subpath !== undefined && !project.config.ignore(subpath);
  };
  const reportedPath = ownPaths.find(isLinted) ?? ownPaths[0];
  return reportedPath === undefined ? undefined : { model, budget, entries, reportedPath };
}
