import { formatNumber } from '../common/strings.ts';
import { formatComparisonMarkdown } from '../format/comparison-markdown.ts';
import {
  formatComparedPath,
  formatComparisonSummary,
  formatDifference,
  formatFindingLocation,
  formatLaunchChange,
  formatRevision,
  listChangeEntries,
  PLAIN_STYLE,
  type ChangeEntry,
} from '../format/comparison.ts';
import type { ComparedFinding, Comparison } from '../model/comparison.ts';
import { FLAG, parseArguments, parseChoice } from './arguments.ts';
import { SEVERITY_STYLES } from './check-text.ts';
import { formatText, printJson, printLines } from './output.ts';

export const HELP = `diff [BASE] [HEAD]
  Shows how a change affects context. Exits 1 if it adds a warning or an error.
  BASE defaults to HEAD, and HEAD to the working tree. "main..." is the merge base with main.
  --format FORMAT  text (default), markdown or json
  --json           Short for --format json`;

const OPTIONS = { format: { type: 'string', default: 'text' }, json: FLAG } as const;

const MAX_LAUNCH_ITEMS = 10;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, OPTIONS, 2);
  const format = values.json ? 'json' : parseChoice('format', values.format, ['text', 'markdown', 'json']);
  const result = await analysisHost.getSnapshot().diffContexts({ base: positionals[0], head: positionals[1] });
  if (format === 'json') printJson(result);
  else printLines(format === 'markdown' ? [formatComparisonMarkdown(result)] : formatComparison(result));
  return result.display.hasFailures ? 1 : 0;
}

function formatComparison(comparison: Comparison): string[] {
  const { root, base, head, findings, notes } = comparison;
  const { direct, indirect } = listChangeEntries(comparison, PLAIN_STYLE);
  const formatFinding = (finding: ComparedFinding) => [
    `  ${formatText(formatFindingLocation(root, finding))} ${formatText(finding.severity, SEVERITY_STYLES[finding.severity])} ${formatText(finding.code, 'dim')}`,
    `    ${formatText(finding.message)}`,
  ];
  return [
    formatText(`From ${formatRevision(base)} to ${formatRevision(head)}`),
    '',
    ...formatLaunch(comparison),
    '',
    ...formatSection('Changed files', direct.flatMap(formatEntry)),
    ...formatSection('Indirect changes', indirect.flatMap(formatEntry)),
    ...formatSection('Findings added', findings.added.flatMap(formatFinding)),
    ...formatSection('Findings removed', findings.removed.flatMap(formatFinding)),
    ...notes.map((note) => formatText(note, 'yellow')),
    formatComparisonSummary(comparison),
  ];
}

function formatLaunch({ root, launch }: Comparison): string[] {
  const rows = launch.items.slice(0, MAX_LAUNCH_ITEMS).map(({ path, tokensBefore, tokensAfter }) => ({
    difference: formatDifference(tokensBefore, tokensAfter),
    label: formatComparedPath(root, path),
  }));
  const rest = launch.items.slice(MAX_LAUNCH_ITEMS);
  if (rest.length > 0) {
    const total = rest.reduce((sum, { tokensBefore, tokensAfter }) => sum + tokensAfter - tokensBefore, 0);
    rows.push({ difference: formatDifference(0, total), label: `${formatNumber(rest.length)} more` });
  }
  const width = Math.max(...rows.map(({ difference }) => difference.length));
  return [
    `${formatText('Every session', 'bold')}: ${formatLaunchChange(launch)}`,
    ...rows.map(({ difference, label }) => `  ${difference.padStart(width)}  ${formatText(label)}`),
  ];
}

function formatEntry({ label, tag, details }: ChangeEntry): string[] {
  return [
    `  ${formatText(label)}${tag && `  ${formatText(tag, 'dim')}`}`,
    ...details.map((detail) => `    ${formatText(detail)}`),
  ];
}

function formatSection(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [formatText(title, 'bold'), ...lines, ''] : [];
}
