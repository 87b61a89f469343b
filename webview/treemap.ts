// A treemap that nests as deep as its labels fit, and groups what is too small, so that the number of tiles is bounded.
import { hierarchy, treemap, treemapSquarify } from 'd3-hierarchy';
import { formatNumber } from '../server/src/common/strings.ts';
import { createButton, createElement, createSpan, setStyle } from './dom.ts';
import { enableArrowKeys } from './keyboard.ts';

export interface TreeNode<Value> {
  key: string;
  label: string;
  size: number;
  children: TreeNode<Value>[];
  /** Undefined for a group of small nodes. */
  value?: Value;
}

export interface Tile {
  /** The short text after the label. */
  detail: string;
  /** The tooltip and accessible name. */
  description: string;
  classes: (string | false | undefined)[];
  /** CSS custom properties. */
  style?: Record<string, string>;
  isSelected?: boolean;
  /** Without it, or on a second click, a click zooms into a node that has children. */
  onClick?: () => void;
}

export interface TreemapOptions<Value> {
  id: string;
  root: TreeNode<Value>;
  zoom: string[];
  setZoom(this: void, zoom: string[]): void;
  describeNode(this: void, node: TreeNode<Value>): Tile;
}

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const HEADER_HEIGHT = 22;
const PADDING = 3;
const GAP = 2;
const MIN_TILE_AREA = 2600;
const MIN_CONTENT_SIZE = { width: 130, height: 40 };
/** The share of a node that its readable children must have for the others to form a single group. */
const MIN_LARGE_SHARE = 0.4;
const MAX_DEPTH = 3;
const MAX_GROUP_COUNT = 12;
const MIN_GROUP_AREA = 8000;
/** Tiles that are wider than tall have more room for a label. */
const TILE_ASPECT_RATIO = 1.8;

let lastClickedKey: string | undefined;

export function drawTreemap<Value>(container: HTMLElement, breadcrumbs: HTMLElement, options: TreemapOptions<Value>) {
  const box = { x: 0, y: 0, width: container.clientWidth, height: container.clientHeight };
  const chain = resolveZoom(options);
  const zoom = chain.slice(1).map(({ key }) => key);
  drawBreadcrumbs(breadcrumbs, chain, options);

  const drawNodes = (nodes: TreeNode<Value>[], parentBox: Box, parentZoom: string[]) => {
    for (const [node, nodeBox] of layOutNodes(nodes, parentBox)) {
      const nodeZoom = [...parentZoom, node.key];
      const contentBox = getContentBox(nodeBox);
      const children = nodeZoom.length - zoom.length < MAX_DEPTH ? selectNestedChildren(node, contentBox) : [];
      const tile = options.describeNode(node);
      const button = createTile(options, node, tile, nodeZoom);
      const className = [children.length > 0 ? 'branch' : 'leaf', !node.value && 'group', ...tile.classes]
        .filter(Boolean)
        .join(' ');
      const frame = createElement('div', { class: `tile ${className}` }, button);
      container.append(setStyle(frame, { ...tile.style, ...formatBox(nodeBox) }));
      drawNodes(children, contentBox, nodeZoom);
    }
  };
  drawNodes(groupSmallNodes(chain.at(-1)!, box), box, zoom);
  enableArrowKeys(container);
  container.addEventListener('keydown', ({ key }) => key === 'Backspace' && options.setZoom(zoom.slice(0, -1)));
}

/** Returns the root and the nodes that `zoom` names, as far as they still exist. */
export function resolveZoom<Value>({ root, zoom }: Pick<TreemapOptions<Value>, 'root' | 'zoom'>): TreeNode<Value>[] {
  const chain = [root];
  for (const key of zoom) {
    const parent = chain.at(-1)!;
    const node = parent.children.find((child) => child.key === key) ?? restoreGroup(parent, key);
    if (!node?.children.length) break;
    chain.push(node);
  }
  return chain;
}

export function drawBreadcrumbs<Value>(
  container: HTMLElement,
  chain: TreeNode<Value>[],
  { id, setZoom }: Pick<TreemapOptions<Value>, 'id' | 'setZoom'>,
): void {
  const keys = chain.slice(1).map(({ key }) => key);
  const crumbs = chain.map(({ label }, index) =>
    index === keys.length
      ? createElement('span', { 'aria-current': 'location' }, label)
      : createButton(`${id}:crumb:${index}`, () => setZoom(keys.slice(0, index)), { class: 'link' }, label),
  );
  container.append(...crumbs.map((crumb) => createSpan('crumb', crumb)));
}

function createTile<Value>({ id, setZoom }: TreemapOptions<Value>, node: TreeNode<Value>, tile: Tile, zoom: string[]) {
  const key = `${id}:${node.key}`;
  const canZoom = node.children.length > 0;
  const handleClick = ({ detail: clickCount }: MouseEvent) => {
    const isRepeated = clickCount > 1;
    // The second click of a double click can land on a tile that the first one revealed.
    if (isRepeated && lastClickedKey !== key) return;
    lastClickedKey = key;
    if (canZoom && (isRepeated || tile.isSelected || !tile.onClick)) setZoom(zoom);
    else if (!isRepeated) tile.onClick?.();
  };
  const attributes = { title: tile.description, 'aria-label': tile.description, 'aria-pressed': tile.isSelected };
  const label = createSpan('label', createSpan('name', node.label), createSpan('detail', tile.detail));
  const button = createButton(key, handleClick, attributes, label);
  button.addEventListener('keydown', (event) => event.key === '+' && canZoom && setZoom(zoom));
  return button;
}

function layOutNodes<Value>(nodes: TreeNode<Value>[], box: Box): [TreeNode<Value>, Box][] {
  type Datum = { nodes?: Datum[]; node?: TreeNode<Value> };
  const root = hierarchy<Datum>({ nodes: nodes.map((node) => ({ node })) }, (datum) => datum.nodes);
  const layOut = treemap<Datum>()
    .tile(treemapSquarify.ratio(1))
    .size([(box.width + GAP) / TILE_ASPECT_RATIO, box.height + GAP]);
  return (layOut(root.sum(({ node }) => node?.size ?? 0)).children ?? []).map(({ data, x0, y0, x1, y1 }) => {
    const [left, right] = [Math.round(x0 * TILE_ASPECT_RATIO), Math.round(x1 * TILE_ASPECT_RATIO)];
    const [top, bottom] = [Math.round(y0), Math.round(y1)];
    const size = { width: Math.max(right - left - GAP, 1), height: Math.max(bottom - top - GAP, 1) };
    return [data.node!, { x: box.x + left, y: box.y + top, ...size }];
  });
}

function getContentBox({ x, y, width, height }: Box): Box {
  return { x: x + PADDING, y: y + HEADER_HEIGHT, width: width - 2 * PADDING, height: height - HEADER_HEIGHT - PADDING };
}

function formatBox({ x, y, width, height }: Box): Record<string, string> {
  return { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
}

/** Returns the nodes to draw inside the tile of `node`, or none if they would not be readable. */
function selectNestedChildren<Value>(node: TreeNode<Value>, box: Box): TreeNode<Value>[] {
  if (!node.value || box.width < MIN_CONTENT_SIZE.width || box.height < MIN_CONTENT_SIZE.height) return [];
  const isSpacious = box.width * box.height >= MAX_GROUP_COUNT * MIN_GROUP_AREA;
  return isSpacious || hasLargeChildren(node, box) ? groupSmallNodes(node, box) : [];
}

function groupSmallNodes<Value>(node: TreeNode<Value>, box: Box): TreeNode<Value>[] {
  const { large, small } = partitionChildren(node, box);
  // One group of nearly everything would show nothing, and zooming into it would make no progress.
  return [...large, ...createGroups(node, small, hasLargeChildren(node, box) ? 1 : MAX_GROUP_COUNT)];
}

function hasLargeChildren<Value>(node: TreeNode<Value>, box: Box): boolean {
  return sumSizes(partitionChildren(node, box).large) > MIN_LARGE_SHARE * node.size;
}

/** Both lists are sorted by size, the largest first, and then by label. */
function partitionChildren<Value>({ children }: TreeNode<Value>, { width, height }: Box) {
  const minSize = (sumSizes(children) * MIN_TILE_AREA) / (width * height);
  const sorted = sortBySize(children);
  return { large: sorted.filter(({ size }) => size >= minSize), small: sorted.filter(({ size }) => size < minSize) };
}

/** `small` is the end of the sorted children of `parent`. */
function createGroups<Value>(parent: TreeNode<Value>, small: TreeNode<Value>[], count: number): TreeNode<Value>[] {
  if (small.length === 0) return [];
  const offset = parent.children.length - small.length;
  const length = Math.ceil(small.length / count);
  return Array.from({ length: Math.ceil(small.length / length) }, (_, index) => {
    const members = small.slice(index * length, (index + 1) * length);
    if (members.length === 1) return members[0]!;
    const group = createGroup(parent, members, offset + index * length);
    return count === 1
      ? group
      : { ...group, label: `${members[0]?.label} and ${formatNumber(members.length - 1)} more` };
  });
}

function createGroup<Value>(parent: TreeNode<Value>, children: TreeNode<Value>[], start: number): TreeNode<Value> {
  const label = `${formatNumber(children.length)} more`;
  return { key: `${parent.key}\n${start}-${start + children.length}`, label, size: sumSizes(children), children };
}

/** A group's key holds its range in the sorted children, so a zoom into it does not depend on the size of the page. */
function restoreGroup<Value>(parent: TreeNode<Value>, key: string): TreeNode<Value> | undefined {
  const [, start, end] = /\n(\d+)-(\d+)$/.exec(key)?.map(Number) ?? [];
  return start === undefined ? undefined : createGroup(parent, sortBySize(parent.children).slice(start, end), start);
}

export function sortBySize<Value>(nodes: TreeNode<Value>[]): TreeNode<Value>[] {
  return nodes.toSorted((a, b) => b.size - a.size || (a.label < b.label ? -1 : 1));
}

export function sumSizes<Value>(nodes: TreeNode<Value>[]): number {
  return nodes.reduce((sum, { size }) => sum + size, 0);
}
