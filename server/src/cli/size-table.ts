// Rows that start with right-aligned sizes. The numbers come first, so that no name can move them.
import { measureDisplayWidth } from '../common/display-width.ts';
import { escapeControlCharacters, formatNumber } from '../common/strings.ts';
import { formatText } from './output.ts';

/** A longer name is not padded, so that it does not push the details of the other rows off the screen. */
const MAX_PADDED_NAME_WIDTH = 60;
const HEADINGS = ['tokens', 'share', 'lines'];

export interface SizeRow {
  /** Null if the size is unknown. */
  tokens: number | null;
  lines: number | null;
  name: string;
  details?: string;
  warning?: string;
}

/** Returns a heading and a line for each of `rows`. `total` is the size that the shares and column widths refer to. */
export function formatSizeTable(rows: readonly SizeRow[], total: { tokens: number; lines: number }): string[] {
  if (rows.length === 0) return [];
  const formatCells = ({ tokens, lines }: Pick<SizeRow, 'tokens' | 'lines'>) =>
    tokens === null || lines === null
      ? ['?', '', '']
      : [formatNumber(tokens), formatShare(tokens, total.tokens), formatNumber(lines)];
  const widths = formatCells(total).map((cell, index) => Math.max(cell.length, HEADINGS[index]!.length));
  const alignCells = (cells: string[]) => cells.map((cell, index) => `  ${cell.padStart(widths[index]!)}`).join('');
  const measureName = ({ name }: SizeRow) => measureDisplayWidth(escapeControlCharacters(name));
  const nameWidth = rows
    .map(measureName)
    .reduce((max, width) => (width > MAX_PADDED_NAME_WIDTH ? max : Math.max(max, width)), 0);
  return [
    formatText(alignCells(HEADINGS), 'dim'),
    ...rows.map((row) => {
      const { name, details, warning } = row;
      const columns = [
        alignCells(formatCells(row)),
        formatText(name) + ' '.repeat(Math.max(0, nameWidth - measureName(row))),
        details && formatText(details, 'dim'),
        warning && formatText(warning, 'yellow'),
      ];
      return columns.filter(Boolean).join('  ').trimEnd();
    }),
  ];
}

function formatShare(tokens: number, totalTokens: number): string {
  if (tokens === 0) return '0%';
  const percentage = (100 * tokens) / totalTokens;
  return percentage < 1 ? '<1%' : `${Math.round(percentage)}%`;
}
