import type { BudgetUsage } from '../analysis/budgets.ts';
import { formatNumber } from '../common/strings.ts';

/** "~4,200 of 5,000 tokens, 800 left", or "~5,300 of 5,000 tokens, 300 over". */
export function formatHeadroom({
  tokens,
  limit,
  headroom,
}: Pick<BudgetUsage, 'tokens' | 'limit' | 'headroom'>): string {
  const difference = `${formatNumber(Math.abs(headroom))} ${headroom < 0 ? 'over' : 'left'}`;
  return `~${formatNumber(tokens)} of ${formatNumber(limit)} tokens, ${difference}`;
}
