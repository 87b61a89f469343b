// The Context Map's page. The editor sends its data in messages; an exported page contains it.
import type { MapData, MapMessage, MapUpdate } from '../server/src/protocol/context-map.ts';
import { createContextView } from './context-view.ts';
import { createDirectoryTree, findDirectoryChain, type Directory } from './directories.ts';
import { createButton, createElement, replaceContent } from './dom.ts';
import { createReadView } from './read-view.ts';
import type { State, View } from './state.ts';

declare const acquireVsCodeApi:
  | undefined
  | (() => { postMessage(message: MapMessage): void; getState(): State | undefined; setState(state: State): void });

const KEYBOARD_HELP =
  'Token counts are estimates. Arrow keys move, Enter chooses, + or a second click zooms in, Backspace zooms out, and Escape clears the selection.';

const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;
const main = document.querySelector('main')!;
let state: State = editor?.getState() ?? {};
let model: { data: MapData; json: string; root: Directory } | undefined;

function setData(data: MapData | undefined): void {
  const json = JSON.stringify(data);
  if (model && json === model.json) return;
  model = data && { data, json, root: createDirectoryTree(data) };
  if (model) renderPage();
  else
    main.replaceChildren(
      createElement(
        'p',
        { class: 'message' },
        'The language server did not respond. Run “Effective Context: Show Log” for the cause.',
      ),
    );
}

function setState(change: State): void {
  state = { ...state, ...change };
  editor?.setState(state);
  renderPage();
  const texts = ['#list-title', '#reads header p'].map((selector) => main.querySelector(selector)?.textContent);
  document.querySelector('#announcement')!.textContent = texts.join('. ');
}

function renderPage(): void {
  if (!model) return;
  const { data, root } = model;
  const layoutSteps: (() => void)[] = [];
  const view: View = {
    data,
    state,
    root,
    directory: state.directory === undefined ? undefined : findDirectoryChain(root, state.directory).at(-1),
    setState,
    openSource: editor && (({ id }, line) => editor.postMessage({ type: 'open', id, line })),
    onLayout: (draw) => layoutSteps.push(draw),
  };
  document.title = `Context Map: ${data.title}`;
  replaceContent(main, () => {
    const footer = createElement('footer', {}, KEYBOARD_HELP);
    main.replaceChildren(createHeader(data), createContextView(view), createReadView(view), footer);
    for (const draw of layoutSteps) draw();
  });
}

function createHeader({ title, reader }: MapData): HTMLElement {
  const createToggle = (label: string, isTable: boolean) =>
    createButton(label, () => setState({ isTable }), { 'aria-pressed': isTable === Boolean(state.isTable) }, label);
  const toggles = [createToggle('Map', false), createToggle('Table', true)];
  return createElement(
    'header',
    {},
    createElement('h1', {}, title),
    createElement('p', {}, reader),
    createElement('div', { class: 'toggle', role: 'group', 'aria-label': 'View' }, toggles),
  );
}

window.addEventListener('resize', renderPage);
window.addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') setState({ directory: undefined, highlight: undefined });
});

if (editor) {
  window.addEventListener('message', ({ data }: MessageEvent<MapUpdate | undefined>) => {
    if (data?.type === 'update') setData(data.data);
  });
  editor.postMessage({ type: 'ready' });
} else {
  setData(JSON.parse(document.querySelector('#context-map-data')!.textContent) as MapData);
}
