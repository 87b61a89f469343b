import { formatCount } from '../common/strings.ts';
import { formatSizeBreakdown, ITEM_KIND_LABELS } from '../format/context-size.ts';
import type { LoadTrigger } from '../model/load-result.ts';
import type {
  ContextReport,
  ItemReport,
  ListingReport,
  LoadedFileReport,
  PromptReport,
  SkippedReport,
} from '../service/context-report.ts';
import type { SectionReport } from '../service/section-report.ts';
import { formatRuleCoverage } from './coverage-text.ts';
import { formatText } from './output.ts';
import { formatSizeTable, type SizeRow } from './size-table.ts';

/** Without `--all`, more rows of one kind than these limits are summarised in one line. */
const MAX_UNRELATED_ROWS = 5;
const MAX_LISTING_ROWS = 10;
const MAX_SECTION_ROWS = 25;

type RowSize = Pick<SizeRow, 'tokens' | 'lines'>;

const ACCESS_PHRASES = { read: 'reads', write: 'writes', shell: 'runs a shell command that reads' };

export function formatContextReport(report: ContextReport, showAll: boolean): string[] {
  const { cwd, notes, totals, sections, coverage } = report;
  const breakdown = formatSizeBreakdown(totals);
  return [
    `Claude Code started in ${formatText(cwd)}`,
    ...notes.map(({ message }) => formatText(`! ${message}`, 'yellow')),
    ...(sections ? formatSections(report, sections, showAll) : formatItems(report, showAll)),
    '',
    `${formatText('Total', 'bold')}  ${formatTotal(totals)} (tokens are estimates)`,
    ...(breakdown.length > 1 ? [formatText(`  ${breakdown.join(' · ')}`, 'dim')] : []),
    ...(coverage ? formatRuleCoverage(coverage, showAll) : []),
  ];
}

function formatItems(report: ContextReport, showAll: boolean): string[] {
  const { reader, display } = report;
  const launchTitle = reader.subagent ? `Every run of ${reader.subagent}` : 'Every session';
  const readTitle = `When ${reader.subagent ?? 'Claude'} ${ACCESS_PHRASES[reader.via]} ${display.fileLabel}`;
  const skippedFiles = report.notLoaded.filter((file) => !file.display.loadsAsAlias);
  return [
    ...formatGroup(report, 'launch', launchTitle, showAll),
    ...(display.fileLabel ? formatGroup(report, 'on-read', readTitle, showAll) : []),
    ...formatSkippedItems('Not loaded', [...skippedFiles, ...report.notSent], showAll),
    ...formatSkippedItems('Not listed', report.notListed, showAll),
  ];
}

function formatSections(
  { totals, listed, prompts }: ContextReport,
  sections: SectionReport[],
  showAll: boolean,
): string[] {
  const visibleCount = showAll ? Infinity : MAX_SECTION_ROWS;
  const rows = sections.slice(0, visibleCount).map(({ title, line, when, tokens, lines, display }): SizeRow => ({
    tokens,
    lines,
    name: title || '(no heading)',
    details: `${display.label}:${line}${when === 'on-read' ? ' · on read' : ''}`,
  }));
  const otherItems = [...listed, ...prompts];
  return [
    '',
    `${formatText('Sections by size', 'bold')}  ${formatText(formatCount(sections.length, 'section'), 'dim')}`,
    ...formatSizeTable(
      [
        ...rows,
        ...createFoldedRow(sections.slice(visibleCount), 'section', ''),
        ...(otherItems.length > 0 ? [{ ...sumRows(otherItems), name: 'Listings and prompts' }] : []),
      ],
      totals,
    ),
  ];
}

function formatTotal({ lines, tokens }: ContextReport['totals']): string {
  return `${formatCount(lines, 'line')} · ~${formatCount(tokens, 'token')}`;
}

function formatGroup(report: ContextReport, when: LoadTrigger, title: string, showAll: boolean): string[] {
  const isInGroup = (item: { when: LoadTrigger }) => item.when === when;
  const files = report.loaded.filter(isInGroup);
  const prompts = report.prompts.filter(isInGroup);
  const listed = report.listed.filter(isInGroup);
  const otherCount = prompts.length + listed.length;
  const details = [
    files.length > 0 && formatCount(files.length, 'file'),
    otherCount > 0 && formatCount(otherCount, files.length > 0 ? 'other item' : 'item'),
    formatTotal(report.display.sizes[when]),
    files.length > 0 &&
      `${otherCount > 0 ? 'each file ' : ''}${when === 'launch' ? 'survives' : 'dropped at'} compaction`,
  ];
  const summary = files.length + otherCount === 0 ? 'nothing' : details.filter(Boolean).join(' · ');
  const listings = [...Map.groupBy(listed, ({ kind }) => kind)];
  const rows = [
    ...files.map(createFileRow),
    ...prompts.map(createPromptRow),
    ...listings.flatMap(([kind, entries]) => createListingRows(ITEM_KIND_LABELS[kind], entries, showAll)),
  ];
  return ['', `${formatText(title, 'bold')}  ${formatText(summary, 'dim')}`, ...formatSizeTable(rows, report.totals)];
}

function createRow(item: ItemReport & RowSize, name: string, details: string, ...flags: (string | false)[]): SizeRow {
  const { tokens, lines, display } = item;
  const warnings = [display.packageLabel && `foreign: ${display.packageLabel}`, display.warning, ...flags];
  return { tokens, lines, name, details, warning: warnings.filter(Boolean).join(' · ') };
}

function createFileRow(file: LoadedFileReport): SizeRow {
  const { label, importDepth } = file.display;
  const indent = importDepth > 0 ? `${'  '.repeat(importDepth - 1)}└ ` : '';
  return createRow(file, indent + label, file.reason, file.truncated && 'truncated', file.secret && 'secret');
}

function createPromptRow(prompt: PromptReport): SizeRow {
  const { name, tokens, reason, display } = prompt;
  return createRow(prompt, `${display.label}: ${name}`, tokens === null ? `size unknown · ${reason}` : reason);
}

/** A long listing shows its foreign entries and damaged descriptions first, then its largest entries. */
function createListingRows(noun: string, entries: ListingReport[], showAll: boolean): SizeRow[] {
  const isNotable = ({ display, truncation }: ListingReport) =>
    Number(Boolean(display.packageLabel ?? display.warning) && truncation?.cause !== 'budget');
  const visible =
    showAll || entries.length <= MAX_LISTING_ROWS
      ? entries
      : entries.toSorted((a, b) => isNotable(b) - isNotable(a) || b.tokens - a.tokens).slice(0, MAX_LISTING_ROWS / 2);
  const hidden = entries.filter((entry) => visible !== entries && !visible.includes(entry));
  return [
    { ...sumRows(entries), name: `${formatCount(entries.length, noun)} listed` },
    ...visible.map((entry) =>
      createRow(
        entry,
        `  ${entry.name}`,
        `~${formatCount(entry.body.tokens, 'token')} on invocation · ${entry.reason}`,
      ),
    ),
    ...createFoldedRow(hidden, noun, '  '),
  ];
}

function createFoldedRow(hidden: RowSize[], noun: string, indent: string): SizeRow[] {
  if (hidden.length === 0) return [];
  return [
    { ...sumRows(hidden), name: indent + formatCount(hidden.length, `more ${noun}`), details: '(--all lists them)' },
  ];
}

function sumRows(rows: RowSize[]): RowSize {
  const sumColumn = (key: keyof RowSize) => rows.reduce((sum, row) => sum + (row[key] ?? 0), 0);
  return { tokens: sumColumn('tokens'), lines: sumColumn('lines') };
}

function formatSkippedItems(title: string, items: SkippedReport[], showAll: boolean): string[] {
  if (items.length === 0) return [];
  const isUnrelated = (item: SkippedReport) => item.display.rank === 'elsewhere';
  const unrelated = items.filter(isUnrelated);
  const isFolded = !showAll && unrelated.length > MAX_UNRELATED_ROWS;
  const scope = unrelated.some(({ kind }) => kind) ? 'other paths or readers' : 'other paths';
  const summary = `  - ${formatCount(unrelated.length, 'more file')} for ${scope} (--all lists them)`;
  return [
    '',
    formatText(title, 'bold'),
    ...items.filter((item) => !isFolded || !isUnrelated(item)).map(formatSkippedItem),
    ...(isFolded ? [formatText(summary, 'dim')] : []),
  ];
}

function formatSkippedItem({ kind, name, reason, display: { label, rank } }: SkippedReport): string {
  const [marker, style] = rank === 'fault' ? (['!', 'yellow'] as const) : (['-', 'dim'] as const);
  const isWholeFile = !kind || kind === 'skill' || kind === 'command' || kind === 'subagent';
  return `  ${formatText(marker, style)} ${formatText(isWholeFile ? label : `${label}: ${name}`)}  ${formatText(reason, style)}`;
}
