// A comparison as a pull request comment.
import { formatNumber, truncateText } from '../common/strings.ts';
import type { ComparedFinding, Comparison, LaunchChange } from '../model/comparison.ts';
import {
  formatComparedPath,
  formatComparisonSummary,
  formatDifference,
  formatFindingLocation,
  formatLaunchChange,
  formatRevision,
  listChangeEntries,
  type ChangeEntry,
  type ComparisonStyle,
} from './comparison.ts';
import { escapeMarkdown, formatCodeSpan, joinParagraphs } from './markdown.ts';

/** Six lists of this size stay below GitHub's limit of 65,536 characters for a comment. */
const MAX_LIST_CHARACTERS = 9000;
const MAX_LIST_ITEMS = 25;
const MAX_LAUNCH_ITEMS = 10;
const MAX_CODE_CHARACTERS = 200;
const MAX_PROSE_CHARACTERS = 400;

const STYLE: ComparisonStyle = {
  formatCode: (text) => formatCodeSpan(truncateText(text, MAX_CODE_CHARACTERS)),
  // GitHub links @name and #1, and replaces :name:, even after a backslash. A zero-width space prevents that.
  formatProse: (text) => escapeMarkdown(truncateText(text, MAX_PROSE_CHARACTERS)).replace(/[@#:](?=\w)/g, '$&\u200b'),
};

export function formatComparisonMarkdown(comparison: Comparison): string {
  const { root, base, head, launch, findings, notes } = comparison;
  const { direct, indirect } = listChangeEntries(comparison, STYLE);
  const formatLaunchItem = (item: LaunchChange) =>
    `${formatDifference(item.tokensBefore, item.tokensAfter)} ${STYLE.formatCode(formatComparedPath(root, item.path))}`;
  const formatFinding = (finding: ComparedFinding) =>
    `**${finding.severity}** ${STYLE.formatCode(formatFindingLocation(root, finding))} ${STYLE.formatProse(finding.message)} (${finding.code})`;
  return joinParagraphs(
    '### Context changes',
    `From ${formatRevision(base, STYLE)} to ${formatRevision(head, STYLE)}. ${formatComparisonSummary(comparison)}`,
    `**Every session:** ${formatLaunchChange(launch).replaceAll('~', '\\~')}`,
    formatBoundedList(launch.items.map(formatLaunchItem), MAX_LAUNCH_ITEMS),
    formatSection('Changed files', direct.map(formatEntry)),
    formatSection('Indirect changes', indirect.map(formatEntry)),
    formatSection('Findings added', findings.added.map(formatFinding)),
    formatSection('Findings removed', findings.removed.map(formatFinding)),
    formatSection('Not compared', notes.map(STYLE.formatProse)),
  );
}

function formatEntry({ label, tag, details }: ChangeEntry): string {
  // Two tildes in one line would strike through the text between them.
  const lines = details.map(
    (detail) => `  - ${detail.replace(/(`+).*?\1|\\.|~/g, (text) => (text === '~' ? '\\~' : text))}`,
  );
  return [tag ? `${label} (${tag})` : label, ...lines].join('\n');
}

function formatSection(title: string, items: string[]): string | undefined {
  return items.length > 0 ? `#### ${title}\n\n${formatBoundedList(items, MAX_LIST_ITEMS)}` : undefined;
}

function formatBoundedList(items: string[], maxCount: number): string {
  let length = 0;
  const shown = items.slice(0, maxCount).filter((item) => (length += item.length) <= MAX_LIST_CHARACTERS);
  const omitted = items.length > shown.length ? [`and ${formatNumber(items.length - shown.length)} more`] : [];
  return [...shown, ...omitted].map((item) => `- ${item}`).join('\n');
}
