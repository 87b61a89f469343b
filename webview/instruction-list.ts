// The list beside the directories: what a read can load in the chosen directory, or anywhere.
import { countFiles, countFilesByItem, findDirectoryChain, formatDirectory, isUncovered } from './directories.ts';
import { createButton, createElement, createSpan } from './dom.ts';
import { formatFileShare, formatShort, splitLabel } from './format.ts';
import { enableArrowKeys } from './keyboard.ts';
import { UNCOVERED, type View } from './state.ts';

interface Row {
  id: string;
  swatch: string;
  name: string;
  cost?: string;
  directory?: string;
  tooltip?: string;
  fileCount: number;
}

export function createInstructionList(view: View): HTMLElement {
  const { state, directory, setState } = view;
  const createRow = (row: Row) => {
    const isSelected = state.highlight === row.id;
    const toggleHighlight = ({ detail }: MouseEvent) =>
      detail < 2 && setState({ highlight: isSelected ? undefined : row.id });
    const button = createButton(
      `list:${row.id}`,
      toggleHighlight,
      { 'aria-pressed': isSelected, title: row.tooltip },
      createSpan(`swatch ${row.swatch}`),
      createSpan('name', row.name),
      createSpan('cost', row.cost),
      createSpan('directory', createElement('bdi', {}, row.directory)),
      createSpan('share', formatFileShare(row.fileCount, directory?.fileCount ?? row.fileCount)),
    );
    return createElement('li', {}, button);
  };
  const list = createElement('ul', { 'data-key': `list:${directory?.key}` }, listRows(view).map(createRow));
  enableArrowKeys(list);
  const title = directory ? `What loads in ${formatDirectory(directory)}` : 'What a read can load';
  const heading = createElement('h3', { id: 'list-title' }, title);
  return createElement('aside', { 'aria-labelledby': 'list-title' }, heading, createActions(view), list);
}

function listRows({ data, root, directory = root }: View): Row[] {
  const rows = [...countFilesByItem(directory)]
    .map(([index, fileCount]) => ({ item: data.items[index]!, fileCount }))
    .sort((a, b) => b.item.tokens - a.item.tokens)
    .map(({ item, fileCount }): Row => {
      const { id, kind, label, tokens } = item;
      const location = item.isListing ? { name: label, directory: `${kind} listing` } : splitLabel(item);
      return { id, swatch: `kind-${kind}`, ...location, cost: `+${formatShort(tokens)}`, tooltip: label, fileCount };
    });
  const fileCount = countFiles(directory, isUncovered);
  return fileCount === 0
    ? rows
    : [{ id: UNCOVERED, swatch: 'hatched', name: 'No scoped instruction', directory: 'uncovered', fileCount }, ...rows];
}

function createActions({ data, state, root, directory, setState, openSource }: View): HTMLElement {
  const item = data.items.find(({ id }) => id === state.highlight);
  const createAction = (label: string, onClick: () => void) =>
    createButton(`action:${label}`, onClick, { class: 'link' }, label);
  const zoomIn = (key: string) => setState({ directoryZoom: findDirectoryChain(root, key).map((node) => node.key) });
  const canZoom = directory && directory.children.length > 0 && state.directoryZoom?.at(-1) !== directory.key;
  const actions = [
    canZoom && createAction('Zoom in', () => zoomIn(directory.key)),
    item && openSource && createAction('Open file', () => openSource(item, 1)),
    (directory ?? state.highlight) !== undefined &&
      createAction('Clear selection', () => setState({ directory: undefined, highlight: undefined })),
  ];
  const hint = 'Choose one to see what it covers.';
  return createElement('p', { class: 'actions' }, actions.some(Boolean) ? actions : hint);
}
