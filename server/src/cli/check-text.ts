import { formatCount, formatNumber } from '../common/strings.ts';
import { formatHeadroom } from '../format/budget.ts';
import type { BudgetReport } from '../service/check-budgets.ts';
import type { CheckResult } from '../service/check.ts';
import type { LocatedFinding } from '../service/locate-findings.ts';
import { formatRelativePath, formatText } from './output.ts';

/** In the order of the output. */
export const SEVERITY_STYLES = { error: 'red', warning: 'yellow', info: 'blue', hint: 'dim' } as const;

/** Info and hint findings are counted by code, unless `listsAdvice` is true. */
export function formatCheckResult(result: CheckResult, listsAdvice: boolean): string[] {
  const { findings, fixed, notFixed, skipped, budgets, root, display } = result;
  const { error = [], warning = [], info = [], hint = [] } = Object.groupBy(findings, ({ severity }) => severity);
  const advice = [...info, ...hint];
  const sections = [
    fixed.map(
      ({ title, path }) => `${formatText('fixed', 'green')} ${formatText(`${formatRelativePath(path)}: ${title}`)}`,
    ),
    [...error, ...warning].flatMap(formatFinding),
    listsAdvice ? advice.flatMap(formatFinding) : formatAdviceCounts(advice),
    [
      ...notFixed.map(({ path, reason }) => `Could not fix ${formatRelativePath(path)}: ${reason}.`),
      ...skipped.map(({ path, reason }) => `Skipped ${formatRelativePath(path)}: ${reason}.`),
    ].map((line) => formatText(line, 'yellow')),
    [...budgets.map((budget) => formatBudget(budget, root)), ...formatBaseline(result)],
  ];
  return [
    ...sections.flatMap((lines) => (lines.length > 0 ? [...lines, ''] : [])),
    formatSummary(result) + (display.hasSafeFixes ? ' Some can be fixed with --fix.' : ''),
  ];
}

function formatFinding({ path, line, column, severity, code, message, related }: LocatedFinding): string[] {
  const location = formatText(`${formatRelativePath(path)}:${line}:${column}`, 'bold');
  return [
    `${location} ${formatText(severity, SEVERITY_STYLES[severity])} ${formatText(code, 'dim')}`,
    `  ${formatText(message)}`,
    ...related.map((other) => formatText(`  see ${formatRelativePath(other.path)}:${other.line}`, 'dim')),
  ];
}

function formatAdviceCounts(advice: LocatedFinding[]): string[] {
  if (advice.length === 0) return [];
  const groups = [...Map.groupBy(advice, ({ code }) => code)].sort(([, a], [, b]) => b.length - a.length);
  const countWidth = formatNumber(groups[0]![1].length).length;
  const codeWidth = Math.max(...groups.map(([code]) => code.length));
  return [
    `${formatText('Advice', 'bold')}  ${formatText('--all lists it, and --code CODE lists one code', 'dim')}`,
    ...groups.map(([code, findings]) => {
      const paths = [...new Set(findings.map(({ path }) => path))];
      const location = paths.length === 1 ? formatRelativePath(paths[0]!) : formatCount(paths.length, 'file');
      const count = formatNumber(findings.length).padStart(countWidth);
      return `  ${count}  ${code.padEnd(codeWidth)}  ${formatText(`in ${location}`, 'dim')}`;
    }),
  ];
}

function formatBudget(report: BudgetReport, root: string): string {
  const { budget, cwd, file, headroom } = report;
  const title = budget === 'launchTokens' ? 'Launch budget' : 'Read budget';
  const directory = cwd === root ? '' : ` in ${formatRelativePath(cwd)}`;
  const heaviest = file === undefined ? '' : ` (heaviest read: ${formatRelativePath(file)})`;
  return `${formatText(title + directory)}: ${formatText(formatHeadroom(report), headroom < 0 ? 'red' : undefined)}${formatText(heaviest)}`;
}

function formatBaseline({ baseline: { staleCount, updates } }: CheckResult): string[] {
  const lines = updates.map(({ path, entryCount, addedCount, removedCount }) => {
    const changes = `${formatNumber(addedCount)} added, ${formatNumber(removedCount)} removed`;
    return formatText(
      `Wrote ${formatRelativePath(path)}: ${formatCount(entryCount, 'entry', 'entries')} (${changes}).`,
    );
  });
  if (staleCount === 0) return lines;
  const subject = formatCount(staleCount, 'baseline entry matches', 'baseline entries match');
  return [...lines, `${subject} no finding; --update-baseline removes ${staleCount === 1 ? 'it' : 'them'}.`];
}

function formatSummary({ findings, baseline: { acceptedCount } }: CheckResult): string {
  const counts = Object.keys(SEVERITY_STYLES).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [formatCount(count, severity, severity === 'info' ? 'info' : undefined)];
  });
  const summary = counts.join(', ') || (acceptedCount > 0 ? 'No new findings' : 'No findings');
  return acceptedCount > 0
    ? `${summary}. The baseline accepts ${formatCount(acceptedCount, 'finding')}.`
    : `${summary}.`;
}
