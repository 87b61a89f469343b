import { formatCount, formatNumber } from '../server/src/common/strings.ts';
import type { MapItem } from '../server/src/protocol/context-map.ts';

/** "640", "2.2k", "5k", "120k", "1M". */
export function formatShort(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  const [value, unit] = tokens < 999_500 ? [tokens / 1000, 'k'] : [tokens / 1_000_000, 'M'];
  return `${Number(value.toFixed(value < 100 ? 1 : 0))}${unit}`;
}

/** "2,048 tokens". */
export function formatTokens(tokens: number): string {
  return formatCount(tokens, 'token');
}

/** "40 files", or "12 of 40 files". */
export function formatFileShare(count: number, total: number): string {
  return `${count === total ? '' : `${formatNumber(count)} of `}${formatCount(total, 'file')}`;
}

/** Splits an item's label into its file name and its directory, which omits `.claude/rules` before a subdirectory. */
export function splitLabel({ label }: MapItem): { name: string; directory: string } {
  const index = label.lastIndexOf('/');
  const directory = label.slice(0, Math.max(index, 0)).replace(/(^|\/)\.claude\/rules\//, '$1');
  return { name: label.slice(index + 1), directory };
}
