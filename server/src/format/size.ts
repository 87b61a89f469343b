import type { Size } from '../analysis/size.ts';
import { formatCount, formatNumber } from '../common/strings.ts';

export function formatSize({ lines, tokens }: Size, separator = ' · '): string {
  return `${formatCount(lines, 'line')}${separator}${formatTokens(tokens)}`;
}

export function formatTokens(tokens: number): string {
  return `~${formatTokenNumber(tokens)} ${tokens === 1 ? 'token' : 'tokens'}`;
}

/** "340", "2.2k" or "120k". */
export function formatTokenNumber(tokens: number): string {
  if (tokens < 1000) return String(tokens);
  return `${tokens < 100_000 ? (tokens / 1000).toFixed(1) : formatNumber(Math.round(tokens / 1000))}k`;
}
