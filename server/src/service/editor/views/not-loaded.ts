// The rows for the files, listings and prompts that are skipped.
import { measureDocument } from '../../../analysis/size.ts';
import type { Context } from '../../../claude-code/context.ts';
import { findGlobError } from '../../../claude-code/glob-errors.ts';
import { formatCount } from '../../../common/strings.ts';
import { PROMPT_LABELS } from '../../../format/context-results.ts';
import {
  compareRanks,
  type Explanation,
  type NotListedEntry,
  type NotLoadedEntry,
  type Rank,
  type SkippedPromptEntry,
} from '../../../format/explanation.ts';
import { getNotLoadedEntries } from '../../../format/linked-agents.ts';
import { formatShortPatterns, formatShortSkipReason } from '../../../format/short-reason.ts';
import { patternMatchesNothing } from '../../../lint/rules/pattern-matches-nothing.ts';
import { lintFile } from '../../../lint/runner.ts';
import type { ItemSkipReason } from '../../../model/context-definition.ts';
import type { SkippedResult } from '../../../model/load-result.ts';
import type { RowAction } from '../../../protocol.ts';
import type { PathScope } from '../../../syntax/path-scope.ts';
import { findFileIndex, type Snapshot } from '../../snapshot.ts';
import { isWarningOrError } from '../diagnostics.ts';
import { getLocation } from '../positions.ts';
import { getProject } from '../projects.ts';
import { getItemIcon, locatePrompt } from './items.ts';
import { createFileNode, MAX_UNGROUPED_ROWS, type RowNode } from './rows.ts';

type RankedNode = RowNode & { rank: Rank };

/** A rule or skill with `paths`. */
interface ScopedItem {
  path: string;
  directory: string;
  scope?: PathScope;
  skipReason: ItemSkipReason;
}

const RANK_STYLES: Record<Rank, Pick<RowNode, 'icon' | 'tone'>> = {
  fault: { icon: 'warning', tone: 'warning' },
  'near-miss': { icon: 'target', tone: undefined },
  'kept-out': { icon: 'circle-slash', tone: undefined },
  elsewhere: { tone: 'muted' },
};

export function createNotLoadedNodes(snapshot: Snapshot, explanation: Explanation): RowNode[] {
  const { context, notListed, skippedPrompts } = explanation;
  const files = getNotLoadedEntries(explanation);
  const entries = [...files, ...notListed, ...skippedPrompts];
  if (entries.length === 0) return [];
  const problemCount = entries.filter(({ rank }) => rank === 'fault').length;
  return [
    {
      label: 'Not loaded',
      ...(problemCount > 0 ? RANK_STYLES.fault : { icon: 'eye-closed' }),
      details: [
        problemCount > 0 && formatCount(problemCount, 'problem'),
        formatCount(entries.length, entries.length === files.length ? 'file' : 'item'),
      ],
      tooltip: ['What Claude Code skips here: problems first, then near misses, then what a setting excludes.'],
      groupedFiles: [...files, ...notListed].map(({ path }) => path),
      children: () =>
        groupUnrelatedNodes([
          ...files.map((entry) => createSkippedFileNode(snapshot, context, entry)),
          ...notListed.map((entry) => createUnlistedNode(snapshot, context, entry)),
          ...skippedPrompts.map((entry) => createSkippedPromptNode(snapshot, entry)),
        ]),
    },
  ];
}

function groupUnrelatedNodes(rankedNodes: RankedNode[]): RowNode[] {
  const applyStyle = ({ rank, ...node }: RankedNode): RowNode => ({ ...node, ...RANK_STYLES[rank] });
  const sorted = rankedNodes.toSorted((a, b) => compareRanks(a.rank, b.rank));
  const related = sorted.filter(({ rank }) => rank !== 'elsewhere').map(applyStyle);
  const unrelated = sorted.filter(({ rank }) => rank === 'elsewhere').map(applyStyle);
  if (unrelated.length <= MAX_UNGROUPED_ROWS || related.length === 0) return [...related, ...unrelated];
  const label = `${unrelated.length} more`;
  const details = ['for other files or uses'];
  return [...related, { key: 'unrelated', label, details, icon: 'ellipsis', tone: 'muted', children: () => unrelated }];
}

function createSkippedFileNode(snapshot: Snapshot, context: Context, entry: NotLoadedEntry): RankedNode {
  const { importSite, document, path, source, directory, skipReason } = entry.result;
  // The row of an unreadable import opens the importer, where it can be fixed.
  const importLocation =
    importSite && !document && getLocation(snapshot, importSite.importer.path, importSite.written.span);
  const item = { path: source ?? path, directory, skipReason, scope: document?.scope };
  const explained = explainSkip(snapshot, context, entry, item);
  return {
    ...createFileNode(context.launch, { ...entry.result, path: item.path }, entry.package),
    ...explained,
    ...(importLocation && { ...importLocation, key: path, showsWarnings: false }),
    tokens: document && measureDocument(document).tokens,
    details: [document?.content.unsaved && 'unsaved', ...explained.details],
    actions: getActions(entry.result),
  };
}

function createUnlistedNode(snapshot: Snapshot, context: Context, entry: NotListedEntry): RankedNode {
  const { name, definition, skipReason } = entry.result;
  const explained = explainSkip(snapshot, context, entry, { ...definition, skipReason });
  return {
    label: name,
    path: entry.path,
    icon: getItemIcon(entry.result),
    showsWarnings: true,
    ...explained,
    details: [...explained.details, definition.kind],
  };
}

function createSkippedPromptNode(snapshot: Snapshot, { result, label, reason, rank }: SkippedPromptEntry): RankedNode {
  return {
    label: result.name,
    ...locatePrompt(snapshot, result),
    icon: getItemIcon(result),
    rank,
    details: [result.skipReason && formatShortSkipReason(result.skipReason), PROMPT_LABELS[result.kind]],
    tooltip: [`${label}: ${reason}.`],
  };
}

/** The row of a missed rule or skill opens its faulty pattern, or else its `paths`. A warning there ranks it first. */
function explainSkip(snapshot: Snapshot, context: Context, entry: NotLoadedEntry | NotListedEntry, item: ScopedItem) {
  const { path, directory, scope, skipReason } = item;
  const explained = { rank: entry.rank, tooltip: [`${entry.label}: ${entry.reason}.`] };
  const isMissed = skipReason.kind === 'pattern-missed' || skipReason.kind === 'awaits-read';
  if (!scope || !isMissed) return { ...explained, details: [formatShortSkipReason(skipReason)] };

  const invalidPattern =
    entry.rank === 'fault' && scope.patterns.find(({ written }) => findGlobError(context.launch, directory, written));
  const warning = findPatternWarning(snapshot, path);
  const faultySpan = invalidPattern ? invalidPattern.span : warning?.span;
  return {
    ...explained,
    ...getLocation(snapshot, path, faultySpan ?? scope.keySpan),
    rank: faultySpan ? 'fault' : entry.rank,
    details: [faultySpan ? 'bad pattern' : formatShortPatterns(context, directory, scope.patterns)],
  };
}

/** Returns undefined before the first scan, since a pattern is checked against all files. */
function findPatternWarning(snapshot: Snapshot, path: string) {
  if (!findFileIndex(snapshot.workspace, path)) return undefined;
  return lintFile(getProject(snapshot, path), path, { codes: [patternMatchesNothing.meta.code] }).find(
    isWarningOrError,
  );
}

function getActions({ skipReason, layer }: SkippedResult): RowAction[] | undefined {
  if (skipReason.kind === 'excluded') return ['include'];
  return layer === 'memory' ? ['memory'] : undefined;
}
