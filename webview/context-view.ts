// "What fills the context": the budget meters, and a treemap by kind, file and section.
import { formatCount, formatNumber } from '../server/src/common/strings.ts';
import type { MapItem, MapLoad, MapSection } from '../server/src/protocol/context-map.ts';
import { formatDirectory, getHeaviestRead, isOverBudget } from './directories.ts';
import { createButton, createElement, createSpan, createTable, setStyle, type Child } from './dom.ts';
import { formatShort, formatTokens, splitLabel } from './format.ts';
import type { View } from './state.ts';
import { drawTreemap, sortBySize, sumSizes, type Tile, type TreeNode } from './treemap.ts';

interface Entry {
  item: MapItem;
  isOnRead: boolean;
}

/** For a kind, `item` is one of that kind. */
type ContextValue = Entry & { level: 'kind' | 'item' | 'section'; section?: MapSection };
type ContextNode = TreeNode<ContextValue>;

export function createContextView(view: View): HTMLElement {
  const { data, directory, state } = view;
  const read = directory ? getHeaviestRead(directory) : data.read;
  const entries = [...listEntries(view, data.launch, false), ...listEntries(view, read, true)];
  const total = data.launch.tokens + (read?.tokens ?? 0);
  const summary = [
    directory
      ? `After the heaviest read in ${formatDirectory(directory)}`
      : data.fileLabel === undefined
        ? 'At launch'
        : `After reading ${data.fileLabel}`,
    `${((100 * total) / data.contextWindow).toFixed(1)}% of the ${formatShort(data.contextWindow)} window`,
    ...(data.unknownCount > 0 ? [`plus ${formatCount(data.unknownCount, 'item')} of unknown size`] : []),
  ];
  const kinds = createKindNodes(entries);
  const content = () => (state.isTable ? [createContextTable(view, kinds)] : createContextTreemap(view, kinds));
  return createElement(
    'section',
    { id: 'context', 'aria-labelledby': 'context-title' },
    createElement(
      'header',
      {},
      createElement('h2', { id: 'context-title' }, 'What fills the context'),
      createElement('p', {}, createSpan('total', `~${formatTokens(total)}`), summary.join(' · ')),
    ),
    createMeters(view, read),
    entries.length > 0 ? content() : createElement('p', { class: 'message' }, 'No instructions are in this context.'),
  );
}

function listEntries({ data }: View, load: MapLoad | undefined, isOnRead: boolean): Entry[] {
  return (load?.items ?? []).map((index) => ({ item: data.items[index]!, isOnRead }));
}

function createKindNodes(entries: Entry[]): ContextNode[] {
  const kinds = Array.from(
    Map.groupBy(entries, ({ item }) => item.kind),
    ([key, kindEntries]): ContextNode => {
      const children = kindEntries.map(createItemNode);
      const value = { ...kindEntries[0]!, level: 'kind' } as const;
      return { key, label: value.item.kindLabel, size: sumSizes(children), children, value };
    },
  );
  return sortBySize(kinds);
}

function createItemNode(entry: Entry): ContextNode {
  const { id, tokens, sections } = entry.item;
  const { name, directory } = splitLabel(entry.item);
  const children = (sections.length > 1 ? sections : []).map((section, index): ContextNode => ({
    key: `${id}#${index}`,
    label: section.title || '(start of file)',
    size: section.tokens,
    children: [],
    value: { ...entry, level: 'section', section },
  }));
  // Many files have these names.
  const label = directory && /^(CLAUDE|AGENTS)\./.test(name) ? `${directory.split('/').at(-1)}/${name}` : name;
  return { key: id, label, size: tokens, children, value: { ...entry, level: 'item' } };
}

/** The meters have one scale, so that their lengths can be compared. */
function createMeters(view: View, read: MapLoad | undefined): HTMLElement {
  const { launch } = view.data;
  const maxTokens = Math.max(1, ...[launch, read].flatMap((load) => [load?.tokens ?? 0, getBudgetEnd(load) ?? 0]));
  const formatLength = (tokens: number) => `${(100 * tokens) / maxTokens}%`;
  const createMeter = (label: string, load: MapLoad) => {
    const segments = createKindNodes(listEntries(view, load, false)).map(({ key, label, size }) => {
      const segment = createElement('span', { class: `segment kind-${key}`, title: `${label}: ${formatTokens(size)}` });
      return setStyle(segment, { width: formatLength(size) });
    });
    const budgetEnd = getBudgetEnd(load);
    const marker = budgetEnd !== undefined && setStyle(createSpan('limit'), { left: formatLength(budgetEnd) });
    const status = createSpan(`budget ${isOverBudget(load) ? 'over' : ''}`, formatBudget(load));
    return [
      createSpan('meter-label', label),
      createSpan('meter-value', formatNumber(load.tokens)),
      createElement('span', { class: 'bar', 'aria-hidden': true }, segments, marker),
      status,
    ];
  };
  return createElement(
    'div',
    { class: 'meters' },
    createMeter('At launch', launch),
    read && createMeter('On read', read),
  );
}

/** Returns the total at which the budget is used up. Files outside the checkout are in the total, but not in the budget. */
function getBudgetEnd(load: MapLoad | undefined): number | undefined {
  return load?.budget && load.tokens - load.budget.tokens + load.budget.limit;
}

function formatBudget({ tokens, budget }: MapLoad): string {
  if (!budget) return 'no budget set';
  const headroom = budget.limit - budget.tokens;
  const status = headroom < 0 ? `${formatNumber(-headroom)} over` : `${formatNumber(headroom)} left in`;
  const note =
    tokens > budget.tokens ? ` (${formatNumber(tokens - budget.tokens)} from outside the project do not count)` : '';
  return `${status} the budget of ${formatNumber(budget.limit)}${note}`;
}

function createContextTreemap(view: View, kinds: ContextNode[]): HTMLElement[] {
  const breadcrumbs = createElement('nav', { 'aria-label': 'Zoom of the context' });
  const container = createElement('div', { class: 'treemap', role: 'group', 'aria-labelledby': 'context-title' });
  view.onLayout(() =>
    drawTreemap(container, breadcrumbs, {
      id: 'context',
      root: { key: '', label: 'All kinds', size: sumSizes(kinds), children: kinds },
      zoom: view.state.contextZoom ?? [],
      setZoom: (contextZoom) => view.setState({ contextZoom }),
      describeNode: (node) => describeNode(view, node),
    }),
  );
  const hasOnRead = kinds.some(({ children }) => children.some(({ value }) => value?.isOnRead));
  const legend = createElement(
    'p',
    { class: 'legend' },
    kinds.map(({ key, label, size }) =>
      createSpan('', createSpan(`swatch kind-${key}`), `${label} ${formatShort(size)}`),
    ),
    hasOnRead && createSpan('', createSpan('mark', '+'), 'added on read'),
  );
  return [breadcrumbs, container, legend];
}

function describeNode(view: View, node: ContextNode): Tile {
  const { label, size, value, children } = node;
  if (!value) {
    const description = `${formatNumber(children.length)} small items, ${formatTokens(size)}`;
    return { detail: formatShort(size), description, classes: [`kind-${children[0]?.value?.item.kind}`] };
  }
  const { item, isOnRead, level } = value;
  const classes = [`kind-${item.kind}`, `level-${level}`];
  if (level === 'kind') return { detail: formatShort(size), description: `${label}, ${formatTokens(size)}`, classes };
  const name = level === 'section' ? `${label} in ${item.label}` : formatItem(item);
  return {
    detail: `${isOnRead ? '+' : ''}${formatShort(size)}`,
    description: `${name}, ${formatTokens(size)}, ${formatTrigger(value)}`,
    classes,
    isSelected: level === 'item' && isOnRead ? view.state.highlight === item.id : undefined,
    onClick: view.openSource || isOnRead ? () => chooseItem(view, value) : undefined,
  };
}

function chooseItem({ setState, openSource }: View, { item, isOnRead, section }: ContextValue): void {
  if (isOnRead) setState({ highlight: item.id });
  openSource?.(item, section?.line ?? 1);
}

function formatItem({ label, isListing }: MapItem): string {
  return isListing ? `${label} (listing)` : label;
}

function formatTrigger({ isOnRead }: Entry): string {
  return isOnRead ? 'on read' : 'at launch';
}

function createContextTable(view: View, kinds: ContextNode[]): HTMLElement {
  const createRow = ({ key, label, size, value }: ContextNode): Child[] => {
    const { item, level } = value!;
    const name =
      level === 'section'
        ? createSpan('indented', label, createSpan('visually-hidden', ` in ${item.label}`))
        : formatItem(item);
    const link =
      view.openSource && createButton(`context:${key}`, () => chooseItem(view, value!), { class: 'link' }, name);
    return [link ?? name, level === 'section' ? 'Section' : item.kindLabel, formatTrigger(value!), formatNumber(size)];
  };
  const nodes = kinds.flatMap(({ children }) => sortBySize(children)).flatMap((node) => [node, ...node.children]);
  const columns = ['File or section', 'Kind', 'Loads', 'Tokens'];
  return createTable('context:table', 'What fills the context', columns, nodes.map(createRow));
}
