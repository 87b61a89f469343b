import { formatCount, formatNumber } from '../common/strings.ts';
import type { RuleCoverage } from '../service/rule-coverage.ts';
import { formatText } from './output.ts';

/** Without `--all`, more files than this are summarised by directory. */
const MAX_LISTED_FILES = 20;

export function formatRuleCoverage(coverage: RuleCoverage, showAll: boolean): string[] {
  const { when, reason, fileCount, sourceFileCount, patterns } = coverage;
  const title = formatText('This rule covers', 'bold');
  if (when === 'launch') return ['', `${title} every file: it loads in every session`];
  const total = formatCount(sourceFileCount, 'source file');
  const summary = reason ? `no file: ${formatText(reason, 'yellow')}` : `${formatNumber(fileCount)} of ${total}`;
  return [
    '',
    `${title} ${summary}`,
    ...formatCounts(
      patterns.map(({ pattern, fileCount, reason }) => [
        fileCount,
        `${fileCount === 1 ? 'matches' : 'match'} ${pattern}${reason ? `: it ${reason}` : ''}`,
      ]),
    ),
    ...(showAll || fileCount <= MAX_LISTED_FILES ? formatFiles(coverage) : formatDirectories(coverage)),
  ];
}

function formatFiles({ display: { fileLabels } }: RuleCoverage): string[] {
  return fileLabels.length > 0 ? ['', ...fileLabels.map((label) => `  ${formatText(label)}`)] : [];
}

function formatDirectories({ directories, fileCount }: RuleCoverage): string[] {
  const rows = directories.map(({ fileCount, display }): [number, string] => [fileCount, `in ${display.label}`]);
  const restCount = rows.reduce((rest, [count]) => rest - count, fileCount);
  if (restCount > 0) rows.push([restCount, 'in other directories']);
  return ['', ...formatCounts(rows), formatText('  (--all lists the files)', 'dim')];
}

function formatCounts(rows: [count: number, label: string][]): string[] {
  const width = rows.reduce((max, [count]) => Math.max(max, formatNumber(count).length), 0);
  return rows.map(([count, label]) => `  ${formatNumber(count).padStart(width)} ${formatText(label)}`);
}
