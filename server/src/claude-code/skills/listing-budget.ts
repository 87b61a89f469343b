// Fits the entries of one skill listing into its budget. Sizes are display columns, as in Claude Code.
import { measureDisplayWidth, sliceToDisplayWidth } from '../../common/display-width.ts';
import type { Model } from '../../model/context.ts';
import { getValueAt, readJson } from '../../syntax/json.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import releaseData from '../release-data.json' with { type: 'json' };
import { getEffectiveSetting } from '../settings.ts';

const SEPARATOR_WIDTH = ': '.length;
const USAGE_HALF_LIFE_MS = 7 * 24 * 60 * 60 * 1000;
const MIN_USAGE_WEIGHT = 0.1;

export interface BudgetEntry {
  name: string;
  /** The entry up to the colon, such as `- ship (release)`. */
  label: string;
  /** Empty for an entry that consists of its label. */
  description: string;
  isExemptFromBudget?: boolean;
}

export function getBudgetLimit({ settings, getVariable }: LaunchConfiguration, model: Model): number {
  const explicitLimit = Number(getVariable('SLASH_COMMAND_TOOL_CHAR_BUDGET')?.value);
  if (explicitLimit > 0) return explicitLimit;
  const setting = getEffectiveSetting(settings, 'skillListingBudgetFraction')?.value;
  const fraction = typeof setting === 'number' ? setting : releaseData.skillListing.budgetFraction;
  return Math.floor(model.contextWindow * model.charactersPerToken * fraction);
}

export function getMaxDescriptionLength({ settings }: LaunchConfiguration): number {
  const setting = getEffectiveSetting(settings, 'skillListingMaxDescChars')?.value;
  return typeof setting === 'number' && setting >= 1 ? setting : releaseData.skillListing.maxDescriptionLength;
}

export function formatEntry({ label, description }: BudgetEntry): string {
  return description ? `${label}: ${description}` : label;
}

/** Returns the width of `entries` with a line break between them. */
export function measureListing(entries: readonly BudgetEntry[]): number {
  return Math.max(
    0,
    entries.reduce((sum, entry) => sum + measureDisplayWidth(formatEntry(entry)) + 1, -1),
  );
}

/**
 * Returns `entries` with descriptions shortened so that the listing fits `limit`. Exempt entries stay complete, and so
 * do used skills while they fit, by descending usage score. The others are cut to one common width. If that is too
 * small, they are kept complete while they fit, in listing order, and the rest lose their description.
 */
export function fitEntries(entries: BudgetEntry[], limit: number, getScore: (name: string) => number): BudgetEntry[] {
  let available = limit - measureListing(entries);
  if (available >= 0) return entries;
  const costs = new Map<BudgetEntry, number>();
  for (const entry of entries.filter(({ isExemptFromBudget, description }) => description && !isExemptFromBudget)) {
    const cost = SEPARATOR_WIDTH + measureDisplayWidth(entry.description);
    costs.set(entry, cost);
    available += cost;
  }
  const keepWhileFitting = (candidates: [BudgetEntry, number][]) => {
    for (const [entry, cost] of candidates) {
      if (cost > available) continue;
      available -= cost;
      costs.delete(entry);
    }
  };
  const usedEntries = [...costs].filter(([{ name }]) => getScore(name) > 0);
  keepWhileFitting(usedEntries.sort(([a], [b]) => getScore(b.name) - getScore(a.name)));

  const maxWidth = findCommonLimit([...costs.values()], available) - SEPARATOR_WIDTH;
  if (maxWidth < releaseData.skillListing.minDescriptionLength) {
    keepWhileFitting([...costs]);
    return entries.map((entry) => (costs.has(entry) ? { ...entry, description: '' } : entry));
  }
  const isTooWide = (entry: BudgetEntry) => (costs.get(entry) ?? 0) > maxWidth + SEPARATOR_WIDTH;
  return entries.map((entry) => (isTooWide(entry) ? shortenEntry(entry, maxWidth) : entry));
}

/** Returns the largest limit for which the sum of `costs`, each capped at that limit, is at most `total`. */
function findCommonLimit(costs: number[], total: number): number {
  let remaining = total;
  for (const [index, cost] of costs.sort((a, b) => a - b).entries()) {
    const share = Math.floor(remaining / (costs.length - index));
    if (cost > share) return share;
    remaining -= cost;
  }
  return Infinity;
}

/** An ellipsis replaces the last character that fits, and the rest of its word if that keeps over half of the text. */
function shortenEntry(entry: BudgetEntry, maxWidth: number): BudgetEntry {
  const prefix = sliceToDisplayWidth(entry.description, maxWidth);
  const kept = prefix.replace(/.$/su, '');
  const lastSpace = kept.lastIndexOf(' ');
  return { ...entry, description: `${(lastSpace > prefix.length / 2 ? kept.slice(0, lastSpace) : kept).trimEnd()}…` };
}

/** Returns a function that weights a skill's usage count by the time since its last use. */
export function createUsageScorer({ host, stateFile }: LaunchConfiguration): (name: string) => number {
  const now = Date.now();
  return (name) => {
    const usage = getValueAt(readJson(host.fs, stateFile), 'skillUsage', name);
    const [usageCount, lastUsedAt] = [getValueAt(usage, 'usageCount'), getValueAt(usage, 'lastUsedAt')];
    if (typeof usageCount !== 'number' || typeof lastUsedAt !== 'number') return 0;
    return usageCount * Math.max(0.5 ** ((now - lastUsedAt) / USAGE_HALF_LIFE_MS), MIN_USAGE_WEIGHT);
  };
}
