import type { Span } from '../common/span.ts';

export interface Outline {
  blocks: Block[];
  sections: Section[];
  /** The text with the skipped spans blanked, so offsets are unchanged. It ends where the outline does. */
  maskedText: string;
}

export interface Block {
  kind: 'heading' | 'paragraph' | 'item' | 'code' | 'quote' | 'row';
  /** Whole lines, without the last line end. A list item does not include the items nested in it. */
  span: Span;
  /** Without indentation, list marker, heading marks or fences. */
  content: Span;
  /** Columns before the first mark. */
  indent: number;
  /** A heading's level; 0 for other blocks. */
  level: number;
  /** A numbered list item. */
  ordered: boolean;
  /** The row that names a table's columns. */
  header: boolean;
}

export interface Section {
  title: string;
  level: number;
  heading: Span;
  /** From the heading to the next heading of the same or a higher level. */
  span: Span;
}

const HEADING = /(#{1,6})(?:[ \t\u00a0\u3000]+|$)/y;
const MARKER = /(?:[-*+•]|(\d{1,9})[.)])(?:[ \t\u00a0\u3000]+(?:\[[ xX]\][ \t]+)?|$)|(\d{1,3})、/y;
const FENCE = /^(?:`{3,}(?=[^`]{0,200}$)|~{3,})/;

/** Several times the length of the longest real instruction file. Text after it is not parsed. */
export const MAX_OUTLINE_CHARACTERS = 500_000;

/** Parses Markdown's block structure line by line. `skip` is text that never reaches the model. */
export function parseOutline(text: string, skip: readonly Span[]): Outline {
  const maskedText = blankSpans(text.slice(0, MAX_OUTLINE_CHARACTERS), skip);
  const blocks = parseBlocks(maskedText);
  return { blocks, sections: buildSections(maskedText, blocks), maskedText };
}

/** Returns the blocks that start inside `span`. */
export function getBlocksInSpan(outline: Outline, span: Span): Block[] {
  return outline.blocks.slice(findFirstBlockIndex(outline, span.start), findFirstBlockIndex(outline, span.end));
}

/** Whether the next block is indented below this one. */
export function hasChildren(outline: Outline, block: Block): boolean {
  return (outline.blocks[findFirstBlockIndex(outline, block.span.end)]?.indent ?? 0) > block.indent;
}

function findFirstBlockIndex({ blocks }: Outline, offset: number): number {
  let low = 0;
  let high = blocks.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (blocks[middle]!.span.start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function getBlockText(outline: Outline, block: Block): string {
  return outline.maskedText.slice(block.content.start, block.content.end);
}

/** Replaces the spans in `skip` with spaces, and keeps line endings. */
export function blankSpans(text: string, skip: readonly Span[]): string {
  let result = '';
  let cursor = 0;
  for (const span of skip.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(span.start, cursor);
    if (span.end <= start || start >= text.length) continue;
    result +=
      text.slice(cursor, start) + text.slice(start, span.end).replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length));
    cursor = span.end;
  }
  return result + text.slice(cursor);
}

function parseBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let current: Block | undefined;
  let fence = '';
  let isInList = false;

  for (let start = 0, next; start < text.length; start = next) {
    const newline = text.indexOf('\n', start);
    next = newline < 0 ? text.length : newline + 1;
    const raw = text.slice(start, newline < 0 ? next : newline);
    const line = raw.trim();
    if (!line) {
      if (!fence) current = undefined;
      continue;
    }
    const from = start + raw.length - raw.trimStart().length;
    const to = from + line.length;
    const end = start + raw.length - (raw.endsWith('\r') ? 1 : 0);
    let indent = 0;
    for (let offset = start; offset < from; offset++)
      indent += text[offset] === '\t' ? 4 : text[offset] === '\ufeff' ? 0 : 1;

    const addBlock = (kind: Block['kind'], markerLength = 0): Block => {
      const content = { start: from + markerLength, end: to };
      const block = { kind, span: { start, end }, content, indent, level: 0, ordered: false, header: false };
      blocks.push(block);
      if (kind === 'item') isInList = true;
      else if (indent === 0) isInList = false;
      return block;
    };
    const extendBlock = (block: Block) => {
      block.span.end = end;
      if (block.content.start === block.content.end) block.content.start = block.kind === 'code' ? start : from;
      block.content.end = to;
    };

    HEADING.lastIndex = MARKER.lastIndex = 0;
    let match: RegExpExecArray | null;
    if (fence && current) {
      if (line.startsWith(fence) && /^(?:`+|~+)$/.test(line)) {
        current.span.end = end;
        fence = '';
        current = undefined;
      } else extendBlock(current);
    } else if ((match = FENCE.exec(line))) {
      fence = match[0];
      current = addBlock('code', line.length);
    } else if (indent >= 4 && !isInList && (current ? current.kind === 'code' : !MARKER.test(line))) {
      if (current) extendBlock(current);
      else current = addBlock('code');
    } else if ((match = HEADING.exec(line))) {
      const heading = addBlock('heading', match[0].length);
      heading.level = match[1]!.length;
      heading.content.end = heading.content.start + trimClosingHashes(line.slice(match[0].length)).length;
      current = undefined;
    } else if (current?.kind === 'paragraph' && /^(?:={2,}|-{2,})$/.test(line)) {
      Object.assign(current, { kind: 'heading', level: line[0] === '=' ? 1 : 2 });
      current.span.end = end;
      current = undefined;
    } else if (line.length >= 3 && !/[^-*_ ]/.test(line)) {
      current = undefined;
    } else if (current && line.includes('|') && line.includes('-') && !/[^-|: \t]/.test(line)) {
      if (current.kind === 'row' || current.kind === 'paragraph') Object.assign(current, { kind: 'row', header: true });
    } else if (line[0] === '>') {
      if (current?.kind === 'quote') extendBlock(current);
      else current = addBlock('quote', 1);
    } else if (((MARKER.lastIndex = 0), (match = MARKER.exec(line)))) {
      current = addBlock('item', match[0].length);
      current.ordered = (match[1] ?? match[2]) !== undefined;
      fence = FENCE.exec(line.slice(match[0].length))?.[0] ?? '';
      if (fence) Object.assign(current, { kind: 'code', content: { start: to, end: to } });
    } else if (line[0] === '|' || (current?.kind === 'row' && line.includes('|'))) {
      current = addBlock('row');
    } else if (current?.kind === 'paragraph' || current?.kind === 'item') {
      extendBlock(current);
    } else {
      current = addBlock('paragraph');
    }
  }
  return blocks;
}

function trimClosingHashes(title: string): string {
  let end = title.length;
  while (title[end - 1] === '#') end--;
  return title[end - 1] === ' ' ? title.slice(0, end).trimEnd() : title;
}

function buildSections(text: string, blocks: readonly Block[]): Section[] {
  const sections: Section[] = [];
  const openSections: Section[] = [];
  for (const { kind, level, span, content } of blocks) {
    if (kind !== 'heading') continue;
    while ((openSections.at(-1)?.level ?? 0) >= level) openSections.pop()!.span.end = span.start;
    const title = text.slice(content.start, content.end).replace(/\s+/g, ' ');
    const section = { title, level, heading: span, span: { start: span.start, end: text.length } };
    sections.push(section);
    openSections.push(section);
  }
  return sections;
}
