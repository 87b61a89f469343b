import { measureContext, type ContextSize } from '../analysis/context-size.ts';
import type { Context } from '../claude-code/context.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { containsSecrets, maskKeys } from '../claude-code/secrets.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { ItemSkipReason } from '../model/context-definition.ts';
import { isListed, isUnlisted, type ListedResult, type PromptResult, type UnlistedResult } from '../model/context.ts';
import type { LoadedResult, SkippedResult } from '../model/load-result.ts';
import { loadConfiguration } from '../workspace/configuration.ts';
import { createPackageLookup } from '../workspace/ownership.ts';
import type { Package } from '../workspace/packages.ts';
import { findErrorInAllPatterns, findNearMiss } from './context-near-miss.ts';
import { getContextNotes, type Note } from './context-notes.ts';
import {
  formatDescriptionLoss,
  formatListingResult,
  formatPromptResult,
  formatPromptTruncation,
} from './context-results.ts';
import { getDisplayableText, type SecretPolicy } from './displayable-text.ts';
import { formatLoadReason, formatPath, formatSkippedResult, UNLOADABLE_REASONS } from './load-result.ts';

export type { Note };

/** A context with the labels, reasons and owning packages that every view shows. Skipped entries are sorted by rank. */
export interface Explanation {
  context: Context;
  loaded: LoadedEntry[];
  notLoaded: NotLoadedEntry[];
  listed: ListedEntry[];
  notListed: NotListedEntry[];
  prompts: PromptEntry[];
  skippedPrompts: SkippedPromptEntry[];
  size: ContextSize;
  notes: Note[];
}

export interface Entry<Result> {
  result: Result;
  path: string;
  /** `path` relative to the project root or the home directory, where possible. */
  label: string;
  reason: string;
  package?: Package;
}

export type LoadedEntry = Entry<LoadedResult> & { secret: boolean };
export type NotLoadedEntry = Entry<SkippedResult> & { rank: Rank };
/** `warning` says how the sent text differs from the written text. */
export type ListedEntry = Entry<ListedResult> & { warning?: string };
export type NotListedEntry = Entry<UnlistedResult> & { rank: Rank };
export type PromptEntry = Entry<PromptResult> & { warning?: string };
export type SkippedPromptEntry = Entry<PromptResult> & { rank: Rank };

/** From most to least relevant: a mistake, a pattern that nearly matches, a setting, and an unrelated item. */
const RANKS = ['fault', 'near-miss', 'kept-out', 'elsewhere'] as const;
export type Rank = (typeof RANKS)[number];

const FAULT_KINDS = new Set<ItemSkipReason['kind']>([
  ...UNLOADABLE_REASONS,
  ...(['not-markdown', 'misnamed', 'misplaced', 'size-limit', 'not-found', 'hook-file-unreadable'] as const),
  ...(['invalid-name', 'invalid-front-matter', 'invalid-field', 'missing-field', 'invalid-manifest'] as const),
]);
const UNRELATED_KINDS = new Set<ItemSkipReason['kind']>([
  ...(['awaits-read', 'pattern-missed', 'read-outside', 'empty', 'already-loaded', 'same-text', 'being-read'] as const),
  ...(['same-file', 'not-selected', 'awaits-tool-call', 'tool-unavailable', 'duplicate-hook'] as const),
]);

const getPackageLookup = memoizeWeak(({ host, root }: LaunchConfiguration) =>
  createPackageLookup(host, root, loadConfiguration(host, root)),
);

export function explainContext(context: Context): Explanation {
  const { launch, loaded, notLoaded, listings, prompts } = context;
  const createEntry = <Result>(result: Result, path: string, reason: string, displayedPath = path): Entry<Result> => ({
    result,
    path,
    reason,
    label: formatPath(launch, displayedPath),
    package: getPackageLookup(launch)(path),
  });
  const createPromptEntry = (result: PromptResult) =>
    createEntry(result, result.path, formatPromptResult(launch, result));
  return {
    context,
    loaded: loaded.map((result) => ({
      ...createEntry(result, result.path, formatLoadReason(launch, result)),
      secret: containsSecrets(launch.host, result.path),
    })),
    notLoaded: sortByRank(
      notLoaded.map((result) => {
        const { rank, reason } = explainSkippedResult(context, result);
        return { ...createEntry(result, result.path, reason, result.source), rank };
      }),
    ),
    listed: listings.filter(isListed).map((result) => ({
      ...createEntry(result, result.definition.path, formatListingResult(launch, result)),
      warning: formatDescriptionLoss(result),
    })),
    notListed: sortByRank(
      listings.filter(isUnlisted).map((result) => ({
        ...createEntry(result, result.definition.path, formatListingResult(launch, result)),
        rank: getUnlistedRank(result),
      })),
    ),
    prompts: prompts
      .filter(({ skipReason }) => !skipReason)
      .map((result) => ({ ...createPromptEntry(result), warning: formatPromptTruncation(result) })),
    skippedPrompts: sortByRank(
      prompts.flatMap((result) =>
        result.skipReason ? [{ ...createPromptEntry(result), rank: getRank(result.skipReason) }] : [],
      ),
    ),
    size: measureContext(context),
    notes: getContextNotes(context),
  };
}

export function compareRanks(a: Rank, b: Rank): number {
  return RANKS.indexOf(a) - RANKS.indexOf(b);
}

function sortByRank<Item extends { rank: Rank; label: string }>(entries: Item[]): Item[] {
  return entries.sort((a, b) => compareRanks(a.rank, b.rank) || (a.label < b.label ? -1 : 1));
}

function getRank({ kind }: ItemSkipReason): Rank {
  if (FAULT_KINDS.has(kind)) return 'fault';
  return UNRELATED_KINDS.has(kind) ? 'elsewhere' : 'kept-out';
}

function getUnlistedRank({ skipReason, definition }: UnlistedResult): Rank {
  return definition.isDeliberate ? 'elsewhere' : getRank(skipReason);
}

export function explainSkippedResult(context: Context, result: SkippedResult): { rank: Rank; reason: string } {
  const { launch, file } = context;
  const { skipReason, directory, document } = result;
  const patterns = document?.scope?.patterns ?? [];
  const relativePath = launch.host.paths.getSubpath(directory, file ?? '') ?? '';
  const patternProblem =
    (skipReason.kind === 'awaits-read' && findErrorInAllPatterns(launch, directory, patterns)) ||
    (skipReason.kind === 'pattern-missed' &&
      patterns.map((pattern) => findNearMiss(launch, directory, pattern, relativePath)).find(Boolean));
  return patternProblem || { rank: getRank(skipReason), reason: formatSkippedResult(launch, result) };
}

/** Returns the text of a listing entry or prompt, withheld or masked according to the files that supply it. */
export function getDisplayableItemText(
  { host }: LaunchConfiguration,
  { result, path }: Pick<ListedEntry | PromptEntry, 'result' | 'path'>,
  policy?: SecretPolicy,
): string | undefined {
  const { text } = result;
  if (text === undefined || policy === 'show') return text;
  const isFromSettings = 'kind' in result && (result.kind === 'hook' || result.kind === 'language');
  const sourceFiles = isFromSettings ? (result.sourceFiles ?? []) : [path];
  const displayable = sourceFiles.map((file) => getDisplayableText(host, { path: file, role: 'import', text }, policy));
  const masked = maskKeys(text);
  return displayable.find((candidate) => candidate !== masked) ?? masked;
}
