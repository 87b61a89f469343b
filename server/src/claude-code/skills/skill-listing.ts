// Builds the entries of the skill listing.
import type { SkillDefinition } from '../../model/context-definition.ts';
import type { DescriptionTruncation, ListingBudget, ListingResult, Model } from '../../model/context.ts';
import type { LoadTrigger } from '../../model/load-result.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { createPlaceholderDescription, listBundledSkills } from './bundled-skills.ts';
import {
  createUsageScorer,
  fitEntries,
  formatEntry,
  getBudgetLimit,
  getMaxDescriptionLength,
  measureListing,
  type BudgetEntry,
} from './listing-budget.ts';
import { findSkillOverride, type NamedSkill } from './skill-names.ts';

export interface SkillListing {
  results: ListingResult<SkillDefinition>[];
  budget: ListingBudget;
}

/** Each listing has the whole budget. Only the one at launch contains the bundled skills. */
export function createSkillListing(
  launch: LaunchConfiguration,
  skills: NamedSkill[],
  model: Model,
  when: LoadTrigger,
): SkillListing {
  const maxDescriptionLength = getMaxDescriptionLength(launch);
  const limit = getBudgetLimit(launch, model);
  const listed = skills.filter(({ skipReason }) => !skipReason);
  const createEntry = (skill: Pick<NamedSkill, 'name' | 'alias'>, description: string): BudgetEntry => {
    const { name, alias } = skill;
    if (findSkillOverride(launch, skill)?.value === 'name-only') return { name, label: `- ${name}`, description: '' };
    const label = alias ? `- ${name} (${alias})` : `- ${name}`;
    return { name, label, description: limitLength(description, maxDescriptionLength) };
  };
  const ownEntries = listed.map((skill) => createEntry(skill, getFullDescription(skill)));
  const bundledEntries = (when === 'launch' ? listVisibleBundledSkills(launch, listed) : []).map((skill) => ({
    ...createEntry(skill, createPlaceholderDescription(skill)),
    isExemptFromBudget: skill.isExemptFromBudget,
  }));
  const entries = [...ownEntries, ...bundledEntries];
  const fitted = fitEntries(entries, limit, createUsageScorer(launch));

  let index = -1;
  const results = skills.map((skill): ListingResult<SkillDefinition> => {
    const { definition, name, skipReason, pattern } = skill;
    if (skipReason) return { definition, name, skipReason };
    index += 1;
    const [unfitted, entry] = [entries[index]!, fitted[index]!];
    const truncation = getTruncation(getFullDescription(skill), unfitted, entry);
    return { definition, name, when, text: formatEntry(entry), truncation, pattern };
  });
  const budget = { limit, required: measureListing(entries), bundled: measureListing(bundledEntries) };
  return { results, budget: { ...budget, maxDescriptionLength } };
}

function getFullDescription({ definition: { description, whenToUse }, directoryNote }: NamedSkill): string {
  const withNote = directoryNote ? `${description} ${directoryNote}` : description;
  return whenToUse ? `${withNote} - ${whenToUse}` : withNote;
}

function limitLength(description: string, maxLength: number): string {
  return description.length > maxLength ? `${description.slice(0, maxLength - 1).toWellFormed()}…` : description;
}

function listVisibleBundledSkills(launch: LaunchConfiguration, listed: NamedSkill[]) {
  const ownNames = new Set(listed.map(({ name }) => name));
  return listBundledSkills(launch).filter((skill) => {
    const override = findSkillOverride(launch, skill)?.value ?? 'on';
    return !ownNames.has(skill.name) && (override === 'on' || override === 'name-only');
  });
}

function getTruncation(full: string, unfitted: BudgetEntry, fitted: BudgetEntry): DescriptionTruncation | undefined {
  if (fitted.description === full) return undefined;
  const lengths = { fullLength: full.length, listedLength: fitted.description.length };
  if (fitted !== unfitted) return { cause: 'budget', ...lengths };
  return { cause: fitted.description ? 'length-limit' : 'name-only', ...lengths };
}
