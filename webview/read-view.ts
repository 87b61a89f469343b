// "What a read costs": the directories, sized by their files and coloured by the tokens that a read adds.
import { formatCount, formatNumber } from '../server/src/common/strings.ts';
import type { MapLoad } from '../server/src/protocol/context-map.ts';
import {
  countFiles,
  formatDirectory,
  getHeaviestRead,
  isOverBudget,
  isUncovered,
  mergeDirectories,
  type Directory,
} from './directories.ts';
import { createButton, createElement, createSpan, createTable, setStyle, type Child } from './dom.ts';
import { formatFileShare, formatShort, formatTokens } from './format.ts';
import { formatStripes, getStepColor, getThresholds } from './heat.ts';
import { createInstructionList } from './instruction-list.ts';
import { UNCOVERED, type View } from './state.ts';
import { drawBreadcrumbs, drawTreemap, resolveZoom, sortBySize, type Tile, type TreeNode } from './treemap.ts';

type DirectoryNode = TreeNode<Directory>;

interface Highlight {
  label: string;
  matches(this: void, read: MapLoad): boolean;
}

export function createReadView(view: View): HTMLElement {
  const { root } = view;
  const highlight = resolveHighlight(view);
  const { label, matches } = highlight ?? { label: 'Without a scoped instruction', matches: isUncovered };
  const summary = `${label}: ${formatNumber(countFiles(root, matches))} of ${formatCount(root.fileCount, 'file')}`;
  return createElement(
    'section',
    { id: 'reads', 'aria-labelledby': 'reads-title' },
    createElement(
      'header',
      {},
      createElement('h2', { id: 'reads-title' }, 'What a read costs'),
      createElement('p', {}, summary),
    ),
    root.fileCount === 0
      ? createElement('p', { class: 'message' }, 'The launch directory has no source files.')
      : createElement('div', { class: 'columns' }, createDirectories(view, highlight), createInstructionList(view)),
  );
}

function resolveHighlight({ data, state }: View): Highlight | undefined {
  if (state.highlight === UNCOVERED) return { label: 'Without a scoped instruction', matches: isUncovered };
  const index = data.items.findIndex(({ id }) => id === state.highlight);
  const item = data.items[index];
  return item && { label: `Covered by ${item.label}`, matches: ({ items }) => items.includes(index) };
}

function createNode(directory: Directory): DirectoryNode {
  const { key, name, fileCount, children } = directory;
  return { key, label: name, size: fileCount, children: children.map(createNode), value: directory };
}

function createDirectories(view: View, highlight: Highlight | undefined): HTMLElement {
  const breadcrumbs = createElement('nav', { 'aria-label': 'Zoom of the directories' });
  const options = {
    id: 'reads',
    root: createNode(view.root),
    zoom: view.state.directoryZoom ?? [],
    setZoom: (directoryZoom: string[]) => view.setState({ directoryZoom }),
  };
  if (view.state.isTable) {
    const chain = resolveZoom(options);
    drawBreadcrumbs(breadcrumbs, chain, options);
    return createElement('div', { class: 'directories' }, breadcrumbs, createDirectoryTable(view, chain, highlight));
  }
  const thresholds = getThresholds(view.root);
  const container = createElement('div', { class: 'treemap', role: 'group', 'aria-labelledby': 'reads-title' });
  const describeNode = (node: DirectoryNode) => describeDirectory(view, node, thresholds, highlight);
  view.onLayout(() => drawTreemap(container, breadcrumbs, { ...options, describeNode }));
  return createElement('div', { class: 'directories' }, breadcrumbs, container, createLegend(view, thresholds));
}

function createLegend({ data }: View, thresholds: number[]): HTMLElement {
  const steps = [0, ...thresholds].map((threshold, index) => {
    const label = index === 0 ? `<${formatShort(thresholds[0]!)}` : `${formatShort(threshold)}+`;
    return createSpan('', setStyle(createSpan('swatch'), { background: getStepColor(index) }), label);
  });
  return createElement(
    'p',
    { class: 'legend' },
    createSpan('steps', 'Tokens per read', ...steps),
    createSpan('', createSpan('swatch hatched'), 'no scoped instruction'),
    data.reads.some(isOverBudget) && createSpan('', createSpan('mark', '▲'), 'over the budget'),
    createSpan('', 'Area: number of files'),
  );
}

function describeDirectory(view: View, node: DirectoryNode, thresholds: number[], highlight?: Highlight): Tile {
  const directory = node.value ?? mergeDirectories(node.children.map(({ value }) => value!));
  const { key, fileCount } = directory;
  const { tokens } = getHeaviestRead(directory);
  const uncoveredCount = countFiles(directory, isUncovered);
  const isOver = countFiles(directory, isOverBudget) > 0;
  const matchCount = highlight ? countFiles(directory, highlight.matches) : 0;
  const description = [
    node.value ? formatDirectory(directory) : `${formatNumber(node.children.length)} small directories`,
    formatCount(fileCount, 'file'),
    tokens === 0 ? 'a read adds nothing' : `a read adds up to ${formatTokens(tokens)}`,
    isOver && 'over the budget',
    uncoveredCount > 0 && `${formatNumber(uncoveredCount)} without a scoped instruction`,
    highlight && `${formatNumber(matchCount)} highlighted`,
  ];
  const isUniform = countFiles(directory, (read) => read.tokens === tokens) === fileCount;
  const cost = tokens === 0 ? '' : `${isOver ? '▲ ' : ''}${isUniform ? '+' : '≤ '}${formatShort(tokens)}`;
  return {
    detail: matchCount > 0 ? formatFileShare(matchCount, fileCount) : cost,
    description: description.filter(Boolean).join(', '),
    classes: [uncoveredCount > 0 && 'uncovered', highlight && (matchCount > 0 ? 'highlighted' : 'dimmed')],
    style: { '--stripes': formatStripes(directory, thresholds, highlight?.matches) },
    isSelected: node.value && view.directory?.key === key,
    onClick: node.value && (() => view.setState({ directory: key })),
  };
}

function createDirectoryTable(view: View, chain: DirectoryNode[], highlight: Highlight | undefined): HTMLElement {
  const zoom = chain.slice(1).map(({ key }) => key);
  const createRow = ({ key, label, size, children, value }: DirectoryNode): Child[] => {
    const directory = value!;
    const chooseDirectory = () =>
      view.setState({ directory: key, directoryZoom: children.length > 0 ? [...zoom, key] : zoom });
    const attributes = { class: 'link', 'aria-pressed': view.directory?.key === key };
    const overNote = countFiles(directory, isOverBudget) > 0 ? ' (over the budget)' : '';
    return [
      createButton(`reads:${key}`, chooseDirectory, attributes, children.length > 0 ? `${label}/` : label),
      formatNumber(size),
      formatNumber(countFiles(directory, isUncovered)),
      ...(highlight ? [formatNumber(countFiles(directory, highlight.matches))] : []),
      formatNumber(getHeaviestRead(directory).tokens) + overNote,
    ];
  };
  const columns = ['Directory', 'Files', 'Uncovered', ...(highlight ? ['Highlighted'] : []), 'Heaviest read'];
  return createTable('reads:table', 'What a read costs', columns, sortBySize(chain.at(-1)!.children).map(createRow));
}
