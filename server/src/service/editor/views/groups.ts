// The rows for what is sent: the total, and one group for each load trigger.
import { BUDGET_KEYS, measureHeadroom, type BudgetUsage } from '../../../analysis/budgets.ts';
import { measureContext } from '../../../analysis/context-size.ts';
import { formatTokenNumber } from '../../../format/size.ts';
import { capitalizeText, formatCount } from '../../../common/strings.ts';
import { formatHeadroom } from '../../../format/budget.ts';
import { formatSizeBreakdown, ITEM_KIND_LABELS } from '../../../format/context-size.ts';
import { formatCompactionBehavior } from '../../../format/load-result.ts';
import type { ContextItemKind } from '../../../model/context.ts';
import type { LoadTrigger } from '../../../model/load-result.ts';
import { loadConfiguration } from '../../../workspace/configuration.ts';
import { createItemGroupNodes, foldItemGroups, ITEM_ICONS } from './items.ts';
import { createFileNodes, measureEntries, type Folding, type ViewState } from './loaded.ts';
import { countVisibleRows, type RowNode } from './rows.ts';

/** The launch group is the same for every file, so it folds sooner. Both groups together fit a laptop's screen. */
const GROUPS = {
  launch: { label: 'Every session', icon: 'history', maxRowCount: 7 },
  'on-read': { label: 'When Claude reads this file', icon: 'eye', maxRowCount: 10 },
};

/** From the fewest folded rows to the most. */
const FOLDINGS: (Folding & { items?: boolean })[] = [
  {},
  { imports: true },
  { rules: true },
  { imports: true, rules: true },
  { imports: true, rules: true, items: true },
];

const WARNING_STYLE = { icon: 'warning', tone: 'warning' } as const;

export function createGroupNodes(state: ViewState): RowNode[] {
  const triggers: LoadTrigger[] = state.explanation.context.file === undefined ? ['launch'] : ['launch', 'on-read'];
  return [createTotalNode(state), ...triggers.map((when) => createGroupNode(state, when))];
}

function createTotalNode(state: ViewState): RowNode {
  const { context, loaded, size } = state.explanation;
  const { summary, instructionCount } = measureEntries(state, loaded, size);
  const threshold = loadConfiguration(context.launch.host, context.launch.root).thresholds.instructions;
  const warning =
    instructionCount > threshold &&
    `Over the threshold of ${formatCount(threshold, 'instruction')}. Claude misses more instructions as the count grows.`;
  const kindNodes = Object.entries(size.byKind).map(([kind, { tokens, count }]) => ({
    label: capitalizeText(`${ITEM_KIND_LABELS[kind as ContextItemKind]}s`),
    icon: ITEM_ICONS[kind as ContextItemKind],
    tokens,
    isSum: true,
    details: [String(count)],
  }));
  const unknownNode = { label: 'Size unknown', icon: 'question', details: [formatCount(size.unknownCount, 'item')] };
  return {
    label: 'Total',
    icon: 'layers',
    ...(warning && WARNING_STYLE),
    tokens: size.tokens,
    isSum: true,
    details: [instructionCount > 0 && formatCount(instructionCount, 'instruction')],
    tooltip: [
      summary,
      ...formatSizeBreakdown(size),
      warning,
      "Token counts are estimates, since Claude's tokenizer is not public.",
    ],
    children: [...kindNodes.sort((a, b) => b.tokens - a.tokens), ...(size.unknownCount > 0 ? [unknownNode] : [])],
  };
}

function createGroupNode(state: ViewState, when: LoadTrigger): RowNode {
  const { label, icon } = GROUPS[when];
  const { context, loaded } = state.explanation;
  const { host, root } = context.launch;
  const entries = loaded.filter(({ result }) => result.when === when);
  const children = createFoldedNodes(state, when);
  if (children.length === 0) return { label, icon, details: ['nothing'] };
  const size = measureContext(context, when);
  const usage = measureHeadroom({ root, config: loadConfiguration(host, root) }, context, when);
  return {
    label,
    icon,
    tokens: size.tokens,
    isSum: true,
    tooltip: [
      `${formatCount(entries.length, 'file')}, in load order.`,
      measureEntries(state, entries, size).summary,
      formatCompactionBehavior({ when }),
    ],
    expanded: true,
    children: usage ? [createBudgetNode(usage), ...children] : children,
  };
}

/** Returns the least folded rows that keep the rows below the group in sight. */
function createFoldedNodes(state: ViewState, when: LoadTrigger): RowNode[] {
  const entries = state.explanation.loaded.filter(({ result }) => result.when === when);
  const itemNodes = createItemGroupNodes(state, when);
  let nodes: RowNode[] = [];
  for (const folding of FOLDINGS) {
    nodes = [...createFileNodes(state, entries, folding), ...(folding.items ? foldItemGroups(itemNodes) : itemNodes)];
    if (countVisibleRows(nodes) <= GROUPS[when].maxRowCount) break;
  }
  return nodes;
}

function createBudgetNode(usage: BudgetUsage): RowNode {
  const { budget, headroom, limit } = usage;
  const difference = `${formatTokenNumber(Math.abs(headroom))} ${headroom < 0 ? 'over' : 'left'}`;
  return {
    label: budget === BUDGET_KEYS.launch ? 'Launch budget' : 'Read budget',
    icon: 'dashboard',
    ...(headroom < 0 && WARNING_STYLE),
    details: [difference, `limit ${formatTokenNumber(limit)}`],
    tooltip: [`budgets.${budget}: ${formatHeadroom(usage)}.`, 'Only files in the repository count against a budget.'],
  };
}
