// The sentences of a comparison, shared by the terminal, Markdown and the editor's tree.
import { capitalizeText, formatAlternatives, formatCount, formatList, formatNumber } from '../common/strings.ts';
import type {
  ComparedFinding,
  Comparison,
  DirectoryCount,
  ItemChange,
  ItemState,
  Revision,
} from '../model/comparison.ts';
import { ITEM_KIND_LABELS } from './context-size.ts';

/** How an output format writes text that comes from the repository. */
export interface ComparisonStyle {
  /** For a path, a pattern or a name. */
  formatCode: (text: string) => string;
  /** For a phrase that can contain those. */
  formatProse: (text: string) => string;
}

export interface ChangeEntry {
  label: string;
  /** The kind of item, and whether its file is new or deleted. */
  tag: string;
  details: string[];
}

export const PLAIN_STYLE: ComparisonStyle = { formatCode: (text) => text, formatProse: (text) => text };

/** This many indirect changes with one explanation are shown as one entry. */
const MIN_MERGED_CHANGES = 4;
const MAX_MERGED_LABELS = 8;
const MAX_PATTERNS = 5;

/** Returns `path` from `root`, with forward slashes. */
export function formatComparedPath(root: string, path: string): string {
  if (!path.startsWith(root)) return path;
  const subpath = path.slice(root.length).replace(/^[\\/]/, '');
  return root.startsWith('/') ? subpath : subpath.replaceAll('\\', '/');
}

export function formatRevision({ name, commit }: Revision, { formatCode } = PLAIN_STYLE): string {
  if (!commit) return `the ${name}`;
  const shortId = commit.slice(0, 7);
  if (commit.startsWith(name)) return formatCode(shortId);
  const label = name.endsWith('...') ? `the merge base with ${formatCode(name.slice(0, -3))}` : formatCode(name);
  return `${label} (${shortId})`;
}

/** "+1,200", "-40" or "0". */
export function formatDifference(before: number, after: number): string {
  return `${after === before ? '' : after > before ? '+' : '-'}${formatNumber(Math.abs(after - before))}`;
}

/** "~3,210 → ~4,050 tokens (+840)". */
export function formatTokenChange(before: number, after: number): string {
  if (before === after) return `~${formatCount(after, 'token')}`;
  return `~${formatNumber(before)} → ~${formatCount(after, 'token')} (${formatDifference(before, after)})`;
}

export function formatLaunchChange({ tokensBefore, tokensAfter }: Comparison['launch']): string {
  return formatTokenChange(tokensBefore, tokensAfter) + (tokensBefore === tokensAfter ? ', unchanged' : '');
}

export function isIndirect({ status }: ItemChange): boolean {
  return status === 'unchanged';
}

/** Returns the entries for the edited files, and for the items that change although their files do not. */
export function listChangeEntries({ root, changes }: Comparison, style: ComparisonStyle) {
  const createEntry = (change: ItemChange): ChangeEntry => ({
    label: style.formatCode(formatComparedPath(root, change.path)),
    tag: style.formatProse(formatChangeTag(change)),
    details: [...explainChange(change, style), ...formatCoverageChanges(root, change, style)],
  });
  const indirectGroups = Map.groupBy(changes.filter(isIndirect), (change) => explainChange(change, style).join(' '));
  const indirect = [...indirectGroups].flatMap(([explanation, group]) => {
    if (group.length < MIN_MERGED_CHANGES || explanation === '') return group.map(createEntry);
    const labels = group.map((change) => style.formatCode(formatComparedPath(root, change.path)));
    const details = [explanation, formatList(labels, MAX_MERGED_LABELS)];
    return { label: formatCount(group.length, 'file'), tag: '', details };
  });
  return { direct: changes.filter((change) => !isIndirect(change)).map(createEntry), indirect };
}

export function formatChangeTag({ kind, name, status, path }: ItemChange): string {
  const noun = kind === 'settings' ? kind : ITEM_KIND_LABELS[kind];
  const isNameRedundant = name === undefined || path.endsWith('.md') || path.endsWith(name);
  const subject = isNameRedundant ? noun : `${noun}: ${name}`;
  return status === 'added' ? `new ${subject}` : status === 'removed' ? `deleted ${subject}` : subject;
}

/** Returns one sentence for each aspect that has changed, apart from the covered files. */
export function explainChange(change: ItemChange, style: ComparisonStyle): string[] {
  const { kind, before, after, changed } = change;
  if (kind === 'settings')
    return [after?.trigger === 'never' ? `Ignored: ${style.formatProse(after.reason)}.` : 'No longer ignored.'];
  const formatState = (state: ItemState) => formatTrigger(change, state, style);
  if (!before || !after) {
    const state = (before ?? after)!;
    const sentence = endSentence(formatState(state) + formatStateSize(state));
    return [after ? capitalizeText(sentence) : `Was ${sentence}`];
  }
  const havePatternsChanged = changed.includes('scope') && before.patterns.join() !== after.patterns.join();
  const sentences = changed.includes('trigger')
    ? [`Now ${formatState(after)}`.replace(/^Now not/, 'No longer'), `Was ${formatState(before)}`].map(endSentence)
    : havePatternsChanged
      ? formatListChanges('Paths', before.patterns, after.patterns, style)
      : [];
  if (changed.includes('listing')) sentences.push(formatListingChange(before, after));
  if (changed.includes('options'))
    sentences.push(...formatListChanges('Options', before.options ?? [], after.options ?? [], style));
  if (changed.includes('text')) sentences.push(formatTextChange(before, after));
  if (after.trigger === 'never' && before.trigger === 'never')
    sentences.push(endSentence(`Still ${formatState(after)}`));
  return sentences;
}

/** A reason can end with a question. */
function endSentence(text: string): string {
  return text.endsWith('?') ? text : `${text}.`;
}

function formatTrigger({ kind }: ItemChange, state: ItemState, { formatCode, formatProse }: ComparisonStyle): string {
  const verb = state.bodyTokens === undefined ? 'loaded' : 'listed';
  const importer = kind === 'import' && state.reason.startsWith('imported') ? `, ${formatProse(state.reason)}` : '';
  switch (state.trigger) {
    case 'launch':
      return `${verb} in every session${importer}`;
    case 'read':
      return state.patterns.length > 0
        ? `${verb} on a read that matches ${formatAlternatives(state.patterns.map(formatCode), MAX_PATTERNS)}`
        : `${verb} on read: ${formatProse(state.reason)}`;
    case 'invocation':
      return 'invoked only by the user';
    case 'never':
      return `not ${verb}: ${formatProse(state.reason)}`;
  }
}

function formatStateSize({ trigger, tokens, bodyTokens }: ItemState): string {
  if (trigger === 'never' || trigger === 'invocation') return '';
  if (bodyTokens !== undefined) return ` (~${formatCount(tokens, 'token')}; ~${formatNumber(bodyTokens)} when invoked)`;
  return tokens > 0 ? ` (~${formatCount(tokens, 'token')})` : '';
}

function formatListChanges(
  label: string,
  before: string[],
  after: string[],
  { formatCode }: ComparisonStyle,
): string[] {
  const formatExtra = (verb: string, values: string[], others: string[]) => {
    const extra = [...new Set(values).difference(new Set(others))];
    return extra.length > 0 ? [`${label} ${verb}: ${formatList(extra.map(formatCode), MAX_PATTERNS)}`] : [];
  };
  return [...formatExtra('removed', before, after), ...formatExtra('added', after, before)];
}

function formatTextChange(before: ItemState, after: ItemState): string {
  return after.bodyTokens === undefined
    ? `Text changed: ${formatTokenChange(before.tokens, after.tokens)}.`
    : `Body changed: ${formatTokenChange(before.bodyTokens ?? 0, after.bodyTokens)} when invoked.`;
}

function formatListingChange(before: ItemState, after: ItemState): string {
  if (before.descriptionLoss === after.descriptionLoss)
    return `Listing entry changed: ${formatTokenChange(before.tokens, after.tokens)}.`;
  return after.descriptionLoss
    ? `${capitalizeText(after.descriptionLoss)}.`
    : `Description listed in full again; before, ${before.descriptionLoss}.`;
}

/** Returns a sentence each for the files that lose and gain the item. Every file has the items of every session. */
function formatCoverageChanges(root: string, change: ItemChange, style: ComparisonStyle): string[] {
  const { before, after, filesGained, filesLost } = change;
  if (before?.trigger !== 'read' && after?.trigger !== 'read') return [];
  const formatDirectories = (counts: DirectoryCount[], total: number) => formatDistribution(root, counts, total, style);
  const sentences = [
    filesLost > 0 && formatFileCount(filesLost, 'lose') + formatDirectories(change.lostByDirectory, filesLost),
    filesGained > 0 && formatFileCount(filesGained, 'gain') + formatDirectories(change.gainedByDirectory, filesGained),
  ].filter((sentence) => sentence !== false);
  const coverage = formatCoverage(change);
  return coverage ? [coverage, ...sentences] : sentences;
}

/** Returns ", in src/ (2 in web/, 1 in lib/)". The directory that all of `counts` share is named once. */
function formatDistribution(root: string, counts: DirectoryCount[], total: number, { formatCode }: ComparisonStyle) {
  const labels = counts.map(({ path }) => formatDirectoryLabel(root, path));
  let parent = labels[0]!;
  while (!labels.every((label) => label.startsWith(parent))) parent = parent.replace(/[^/]*\/$/, '');
  const location = parent === '' ? '' : `, in ${formatCode(parent)}`;
  if (counts.length === 1) return parent === './' ? '' : location;
  const subdirectories = counts
    .map(({ fileCount }, index) => ({ fileCount, label: labels[index]!.slice(parent.length) }))
    .filter(({ label }) => label !== '' && label !== './');
  const otherCount = subdirectories.reduce((rest, { fileCount }) => rest - fileCount, total);
  const parts = subdirectories.map(({ fileCount, label }) => `${formatNumber(fileCount)} in ${formatCode(label)}`);
  return `${location} (${[...parts, ...(otherCount > 0 ? [formatCount(otherCount, 'other')] : [])].join(', ')})`;
}

/** Returns how many files have the item, unless the numbers of gained and lost files already say so. */
export function formatCoverage({ before, after, filesGained, filesLost }: ItemChange): string | undefined {
  if (!after || after.trigger === 'never' || after.trigger === 'invocation') return undefined;
  if (filesGained + filesLost === 0) return `Covers ${formatCount(after.fileCount, 'file')}.`;
  if (!before?.fileCount) return undefined;
  return `Covers ${formatNumber(before.fileCount)} → ${formatCount(after.fileCount, 'file')}.`;
}

/** "1 file gains it", "2 files lose it". */
export function formatFileCount(count: number, verb: 'gain' | 'lose'): string {
  return `${formatCount(count, `file ${verb}s`, `files ${verb}`)} it`;
}

export function formatDirectoryLabel(root: string, path: string): string {
  return `${formatComparedPath(root, path) || '.'}/`;
}

export function formatFindingLocation(root: string, { path, line }: ComparedFinding): string {
  return `${formatComparedPath(root, path)}:${line}`;
}

/** "3 changes, 1 of them indirect. 2 findings added (1 warning), 1 removed." */
export function formatComparisonSummary({ changes, findings: { added, removed } }: Comparison): string {
  if (changes.length + added.length + removed.length === 0) return 'No context changes.';
  const indirectCount = changes.filter(isIndirect).length;
  const indirectNote = indirectCount > 0 ? ` (${formatNumber(indirectCount)} indirect)` : '';
  const failures = (['error', 'warning'] as const).flatMap((severity) => {
    const count = added.filter((finding) => finding.severity === severity).length;
    return count > 0 ? formatCount(count, severity) : [];
  });
  const failureNote = added.length > 0 ? ` (${failures.join(', ') || 'no warnings'})` : '';
  const findingCounts =
    added.length + removed.length === 0
      ? 'No findings added or removed'
      : `${added.length > 0 ? formatCount(added.length, 'finding') : 'No findings'} added${failureNote}, ${formatNumber(removed.length)} removed`;
  const changeCount = changes.length > 0 ? formatCount(changes.length, 'change') : 'No context changes';
  return `${changeCount}${indirectNote}. ${findingCounts}.`;
}
