import * as yaml from 'yaml';
import type { Document, Pair } from 'yaml';
import { LineIndex } from '../common/line-index.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import { parseWithTimeout } from '../common/timeout.ts';
import { MAX_NESTING } from '../common/limits.ts';

export interface YamlField {
  key: string;
  keySpan: Span;
  /** A scalar, an array or an object. A node that aliases repeat is null after its first occurrence. */
  value: unknown;
  /** From the first character after the colon and its spaces to the end of the value's last line. */
  valueSpan: Span;
  /** The value if it is a string, or the strings in it if it is a list. */
  strings: YamlString[];
}

export interface YamlString {
  value: string;
  /** The offset of the line that contains the value. */
  lineStart: number;
}

export interface YamlFields {
  fields: YamlField[];
  broken?: { message: string; offset: number };
}

interface YamlError {
  message: string;
  errorOffset: number;
}

/** Parses the top-level fields of front matter that starts at `offset` in its file. Returns undefined above a limit. */
export function parseYamlFields(source: string, offset: number): YamlFields | undefined {
  return parseWithTimeout(source, () => parseFields(source, offset));
}

function parseFields(source: string, offset: number): YamlFields {
  const lines = new LineIndex(source);
  let parsed = parseYaml(source);
  if (parsed.error) parsed = parseYaml(repairYaml(source));
  // The repair preserves line numbers, but not columns.
  const parsedLines = parsed.source === source ? lines : new LineIndex(parsed.source);
  const getLineStart = (index: number) => lines.getLineStart(parsedLines.getPosition(index).line);
  if (parsed.error) {
    return {
      fields: [],
      broken: { message: parsed.error.message, offset: offset + getLineStart(parsed.error.errorOffset) },
    };
  }

  const { isAlias, isMap, isScalar, isSeq } = yaml;
  const { document } = parsed;
  const visited = new Set<unknown>();
  // Each node is visited once, which stops alias cycles and exponential expansion. A repeated pattern has no effect.
  const visitOnce = (written: unknown) => {
    const node = isAlias(written) ? written.resolve(document) : written;
    return visited.size < visited.add(node).size ? node : undefined;
  };
  const collectStrings = (written: unknown): YamlString[] => {
    const node = visitOnce(written);
    if (isSeq(node)) return node.items.flatMap(collectStrings);
    if (!isScalar(node) || typeof node.value !== 'string') return [];
    return [{ value: node.value, lineStart: offset + getLineStart(node.range?.[0] ?? 0) }];
  };
  // The last occurrence of a key wins, so the pairs that `<<` merges come first.
  const collectPairs = (written: unknown): Pair[] => {
    const node = visitOnce(written);
    if (isSeq(node)) return node.items.toReversed().flatMap(collectPairs);
    const pairs = isMap(node) ? node.items : [];
    const isMerge = ({ key }: Pair) => isScalar(key) && key.value === '<<';
    return [
      ...pairs.filter(isMerge).flatMap(({ value }) => collectPairs(value)),
      ...pairs.filter((pair) => !isMerge(pair)),
    ];
  };
  const convertNode = (written: unknown): unknown => {
    const node = visitOnce(written);
    if (isSeq(node)) return node.items.map(convertNode);
    if (isMap(node)) return Object.fromEntries(node.items.map((pair) => [String(pair.key), convertNode(pair.value)]));
    return isScalar(node) ? node.value : null;
  };
  const getValueSpan = (keyEnd: number, node: unknown): Span => {
    const lastOffset = yaml.isNode(node) && node.range ? node.range[1] - 1 : 0;
    const { end } = getLineSpan(source, Math.max(keyEnd, getLineStart(lastOffset)));
    const start = end - source.slice(keyEnd, end).replace(/^["']?\s*:\s*/, '').length;
    return { start: offset + start, end: offset + end };
  };
  const fields = collectPairs(isMap(document.contents) && document.contents).flatMap(({ key, value }) => {
    if (!isScalar(key) || typeof key.value !== 'string') return [];
    const line = getLineSpan(source, getLineStart(key.range?.[0] ?? 0));
    const start = offset + line.start + Math.max(0, source.slice(line.start, line.end).indexOf(key.value));
    visited.clear();
    const strings = collectStrings(value);
    visited.clear();
    const keySpan = { start, end: start + key.value.length };
    const valueSpan = getValueSpan(keySpan.end - offset, value);
    return [{ key: key.value, keySpan, value: convertNode(value), valueSpan, strings }];
  });
  return { fields };
}

/** Claude Code's YAML parser differs from `yaml` on tags, on a tab after a dash, and in resolving aliases eagerly. */
function parseYaml(written: string): { source: string; document: Document; error?: YamlError } {
  const source = written
    .replace(/^( *-)\t(?=[&!])/gm, '$1 ')
    .replace(
      /^( *- +)![a-z0-9][^\s{[,]*,([^#\r\n]*)/gim,
      (_, dash: string, rest: string) => `${dash}${JSON.stringify(rest)} `,
    )
    .replace(/^( *- +![^\s{[]+)(?=[{[])/gm, '$1 ');
  assertNestingLimit(source);
  const document = yaml.parseDocument(source, { uniqueKeys: false, prettyErrors: false });
  const [first] = document.errors;
  if (first) return { source, document, error: { message: first.message, errorOffset: first.pos[0] } };
  return { source, document, error: /[*!]/.test(source) ? findAliasOrTagError(document) : undefined };
}

function findAliasOrTagError(document: Document): YamlError | undefined {
  let error: YamlError | undefined;
  yaml.visit(document, {
    Node(_, node) {
      const errorOffset = node.range?.[0] ?? 0;
      if (yaml.isAlias(node) && !node.resolve(document))
        error ??= { message: 'An unquoted * starts an alias', errorOffset };
      else if (/^![^a-z0-9!-]/i.test(node.tag ?? '')) error ??= { message: 'An unquoted ! starts a tag', errorOffset };
    },
  });
  return error;
}

/** Each collection starts with one of these. The parser's stack also holds the document and a scalar. */
const COLLECTION_INDICATOR = /[[{:?]|-(?!\w)/g;

/** `yaml` builds a document recursively, and a stack overflow there can crash V8. Its token parser is iterative. */
function assertNestingLimit(source: string): void {
  if ((source.match(COLLECTION_INDICATOR)?.length ?? 0) + 2 <= MAX_NESTING) return;
  const parser = new yaml.Parser();
  for (const token of new yaml.Lexer().lex(source)) {
    Array.from(parser.next(token));
    if (parser.stack.length > MAX_NESTING) throw new RangeError('The YAML is nested too deeply.');
  }
}

const FIELD = /^([a-zA-Z_-]+):[ \t]+(\S.*)(\r?)$/gm;
const SPECIAL = /[{}[\]*&#!|>%@`]|: /;
/** Values that quotes could give another meaning: aliases, anchors, tags, blocks, comments and unclosed collections. */
const AMBIGUOUS = /^(?:\*[\w-]+(?:[\s,]|$)|[&!|>#"']|\[(?!.*\]$)|\{(?!.*\}.))| #/;

/**
 * Claude Code's one retry: leading tabs become spaces, and top-level values with special characters get quotes.
 * With CRLF line ends it quotes nothing if any of those values is ambiguous.
 */
function repairYaml(source: string): string {
  const spaced = source.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  let isAmbiguous = false;
  const quoted = spaced.replace(FIELD, (line, key: string, value: string, carriageReturn: string) => {
    const isQuoted = /^["']/.test(value) && value.endsWith(value.charAt(0));
    if (isQuoted || !SPECIAL.test(value) || (/^["'[]/.test(value) && !parseYaml(`key: ${value}`).error)) return line;
    isAmbiguous ||= carriageReturn !== '' && AMBIGUOUS.test(value.trimEnd());
    return `${key}: ${JSON.stringify(value)}${carriageReturn}`;
  });
  return isAmbiguous ? spaced : quoted;
}
