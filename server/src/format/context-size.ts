import type { ContextSize } from '../analysis/context-size.ts';
import { formatTokens } from './size.ts';
import { formatCount, formatNumber } from '../common/strings.ts';
import type { ContextItemKind, ListingBudget, Model } from '../model/context.ts';

export const ITEM_KIND_LABELS: Record<ContextItemKind, string> = {
  instructions: 'instruction file',
  rule: 'rule',
  import: 'import',
  memory: 'memory file',
  skill: 'skill',
  command: 'command',
  subagent: 'subagent',
  'output-style': 'output style',
  setting: 'setting',
  hook: 'hook',
  'mcp-server': 'MCP server',
  plugin: 'plugin',
};

/** Returns one phrase for each kind, such as "12 skills: ~340 tokens", and one for the items of unknown size. */
export function formatSizeBreakdown({ byKind, unknownCount }: ContextSize): string[] {
  const phrases = Object.entries(ITEM_KIND_LABELS).flatMap(([kind, label]) => {
    const size = byKind[kind as ContextItemKind];
    return size ? [`${formatCount(size.count, label)}: ${formatTokens(size.tokens)}`] : [];
  });
  return unknownCount === 0 ? phrases : [...phrases, `${formatCount(unknownCount, 'item')} of unknown size`];
}

export function formatBudgetExcess({ required, bundled, limit }: ListingBudget, { id }: Model): string {
  const [size, bundledSize, budget] = [required, bundled, limit].map(formatNumber);
  return `The skill listing needs ${size} characters (${bundledSize} for bundled skills), and its budget on ${id} is ${budget}, so Claude Code shortens or drops descriptions`;
}
