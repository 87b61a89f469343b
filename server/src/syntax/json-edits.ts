// Minimal edits to JSON text. jsonc-parser only locates the nodes, because its own edits reformat their lines.
import { parseTree, type Node, type ParseError } from 'jsonc-parser';
import { insertAt, type TextEdit } from '../common/edits.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import { parseWithTimeout } from '../common/timeout.ts';

export type JsonPath = readonly (string | number)[];

export function parseJsonTree(text: string, errors: ParseError[] = []): Node | undefined {
  return parseWithTimeout(text, () => parseTree(text, errors, { disallowComments: true }));
}

/** Returns the nodes along `path` that exist, from the root. The last of a repeated key counts, as in `JSON.parse`. */
function getNodesOnPath(tree: Node | undefined, path: JsonPath): Node[] {
  if (!tree) return [];
  const [step, ...rest] = path;
  if (step === undefined) return [tree];
  const findProperty = () => tree.children?.findLast((child) => child.children?.[0]?.value === step)?.children?.[1];
  const next = tree.type === 'object' ? findProperty() : typeof step === 'number' ? tree.children?.[step] : undefined;
  return [tree, ...getNodesOnPath(next, rest)];
}

export function findJsonNode(text: string, path: JsonPath): Node | undefined {
  return getNodesOnPath(parseJsonTree(text), path)[path.length];
}

export function getNodeSpan({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

/** Returns the first line of the value at `path`, or of its nearest existing ancestor. */
export function getJsonSpan(text: string, path: JsonPath): Span {
  const node = getNodesOnPath(parseJsonTree(text), path).at(-1);
  const span = node ? getNodeSpan(node) : { start: 0, end: text.length };
  return { start: span.start, end: Math.min(span.end, getLineSpan(text, span.start).end) };
}

/** `text` is a JSON object, or blank. */
export function setJsonValue(text: string, path: readonly string[], value: unknown): TextEdit {
  const nodes = getNodesOnPath(parseJsonTree(text), path);
  const last = nodes.at(-1);
  const nestValue = (keys: readonly string[]) => keys.reduceRight((inner, key) => ({ [key]: inner }), value);
  if (!last)
    return {
      span: { start: 0, end: text.length },
      text: formatValue(text, nestValue(path), '') + detectLineEnding(text),
    };
  if (nodes.length > path.length || last.type !== 'object') {
    return {
      span: getNodeSpan(last),
      text: formatValue(text, nestValue(path.slice(nodes.length - 1)), getLineIndent(text, last.offset)),
    };
  }
  const [key, ...rest] = path.slice(nodes.length - 1);
  return addChildren(text, last, [(indent) => `${JSON.stringify(key)}: ${formatValue(text, nestValue(rest), indent)}`]);
}

/** Adds those of `items` that are not yet in the array at `path`. */
export function addJsonItems(text: string, path: readonly string[], items: readonly string[]): TextEdit[] {
  const list = findJsonNode(text, path);
  const missing = [...new Set(items)].filter((item) => !list?.children?.some((child) => child.value === item));
  if (missing.length === 0) return [];
  if (list?.type !== 'array') return [setJsonValue(text, path, missing)];
  return [
    addChildren(
      text,
      list,
      missing.map((item) => () => JSON.stringify(item)),
    ),
  ];
}

export function removeJsonItems(text: string, path: readonly string[], items: readonly string[]): TextEdit[] {
  const list = findJsonNode(text, path);
  return list?.type === 'array' ? removeChildren(list, (child) => items.includes(child.value as string)) : [];
}

export function removeJsonProperties(text: string, path: readonly string[], keys: readonly string[]): TextEdit[] {
  const object = findJsonNode(text, path);
  const isRemoved = (property: Node) => keys.includes(property.children?.[0]?.value as string);
  return object?.type === 'object' ? removeChildren(object, isRemoved) : [];
}

function removeChildren(container: Node, isRemoved: (child: Node) => boolean): TextEdit[] {
  const children = container.children ?? [];
  if (!children.some(isRemoved)) return [];
  const firstKeptIndex = children.findIndex((child) => !isRemoved(child));
  if (firstKeptIndex < 0) return [{ span: getNodeSpan(container), text: container.type === 'array' ? '[]' : '{}' }];
  // Remove the comma after an item if no earlier item is kept, and otherwise the comma before it.
  return children.flatMap((child, index) => {
    if (!isRemoved(child)) return [];
    const start = index < firstKeptIndex ? child.offset : getNodeSpan(children[index - 1]!).end;
    return [
      { span: { start, end: index < firstKeptIndex ? children[index + 1]!.offset : getNodeSpan(child).end }, text: '' },
    ];
  });
}

/** Each of `children` is called with its indentation, or with undefined if `container` is on one line. */
function addChildren(text: string, container: Node, children: ((indent: string | undefined) => string)[]): TextEdit {
  const lineEnd = detectLineEnding(text);
  const last = container.children?.at(-1);
  if (last) {
    const indent = text.slice(container.offset, last.offset).includes('\n')
      ? getLineIndent(text, last.offset)
      : undefined;
    const separator = indent === undefined ? ', ' : `,${lineEnd}${indent}`;
    return insertAt(getNodeSpan(last).end, children.map((child) => separator + child(indent)).join(''));
  }
  const inside = { start: container.offset + 1, end: getNodeSpan(container).end - 1 };
  if (container.parent && !text.trim().includes('\n'))
    return { span: inside, text: children.map((child) => child(undefined)).join(', ') };
  const outerIndent = getLineIndent(text, container.offset);
  const indent = outerIndent + detectIndentUnit(text);
  return {
    span: inside,
    text: `${children.map((child) => lineEnd + indent + child(indent)).join(',')}${lineEnd}${outerIndent}`,
  };
}

function formatValue(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, undefined, detectIndentUnit(text)).replaceAll('\n', detectLineEnding(text) + indent);
}

function detectIndentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
}

function getLineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(getLineSpan(text, offset).start, offset))?.[0] ?? '';
}
