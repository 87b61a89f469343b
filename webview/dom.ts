export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

/** Strings in `children` become text nodes. The page never parses HTML. */
export function createElement(tag: string, attributes: Attributes = {}, ...children: (Child | Child[])[]): HTMLElement {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export function createSpan(className: string, ...children: Child[]): HTMLElement {
  return createElement('span', { class: className }, children);
}

/** `key` identifies the button across renders, so that it keeps the focus. */
export function createButton(
  key: string,
  onClick: (event: MouseEvent) => void,
  attributes: Attributes,
  ...children: Child[]
): HTMLElement {
  const button = createElement('button', { type: 'button', 'data-key': key, ...attributes }, children);
  button.addEventListener('click', onClick);
  return button;
}

/** The content security policy forbids `style` attributes, but allows the CSS object model. */
export function setStyle(element: HTMLElement, properties: Record<string, string>): HTMLElement {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
  return element;
}

/** Each row's first cell is its header. */
export function createTable(key: string, caption: string, columns: string[], rows: Child[][]): HTMLElement {
  const createRow = ([header, ...cells]: Child[]) =>
    createElement(
      'tr',
      {},
      createElement('th', { scope: 'row' }, header),
      cells.map((cell) => createElement('td', {}, cell)),
    );
  const headers = columns.map((column) => createElement('th', { scope: 'col' }, column));
  const table = createElement(
    'table',
    {},
    createElement('caption', { class: 'visually-hidden' }, caption),
    createElement('thead', {}, createElement('tr', {}, headers)),
    createElement('tbody', {}, rows.map(createRow)),
  );
  return createElement(
    'div',
    { class: 'table', 'data-key': key, role: 'group', 'aria-label': caption, tabindex: 0 },
    table,
  );
}

/** Replaces the content of `container`, and restores the focus and the scroll positions by `data-key`. */
export function replaceContent(container: HTMLElement, fillContainer: () => void): void {
  const listKeyed = () => [...container.querySelectorAll<HTMLElement>('[data-key]')];
  const focused = document.hasFocus() ? document.activeElement?.closest<HTMLElement>('[data-key]') : undefined;
  const sectionId = focused?.closest('section')?.id;
  const scrollTops = new Map(listKeyed().map(({ dataset, scrollTop }) => [dataset.key, scrollTop]));
  const focusedTop = focused?.getBoundingClientRect().top ?? 0;
  const { scrollY } = window;
  fillContainer();
  for (const element of listKeyed()) {
    const scrollTop = scrollTops.get(element.dataset.key);
    if (scrollTop) element.scrollTop = scrollTop;
  }
  window.scrollTo(0, scrollY);
  if (!focused) return;
  const counterpart = listKeyed().find(({ dataset }) => dataset.key === focused.dataset.key);
  // The content above can change its height, and the element must stay under the pointer.
  if (counterpart) window.scrollBy(0, counterpart.getBoundingClientRect().top - focusedTop);
  (counterpart ?? container.querySelector<HTMLElement>(`#${sectionId} [tabindex="0"]`))?.focus({ preventScroll: true });
}
