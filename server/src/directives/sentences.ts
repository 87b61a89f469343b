// Splits an outline into sentences, and selects those that instruct the agent.
import { memoizeWeak } from '../common/memoize.ts';
import { getBlockText, type Block, type Outline } from '../syntax/outline.ts';
import type { Span } from '../common/span.ts';
import { detectFileLanguage, normalizeIdioms, normalizeText } from './language.ts';
import { ENGLISH, hasCue, isVerb } from './vocabulary.ts';

/** A sentence, a short list item or a table row. */
export interface Sentence {
  span: Span;
  /** On one line, with its Markdown. */
  text: string;
  /** The nearest lead-in line or heading. */
  frame: Frame | undefined;
  block: Block;
  outline: Outline;
}

/** A sentence that instructs the agent. */
export type Directive = Sentence;

/** A heading, or a line that introduces a list. It can restrict or negate the text below it. */
export interface Frame {
  kind: 'title' | 'heading' | 'lead-in';
  text: string;
  parent: Frame | undefined;
  isExample: boolean;
  isPlanOrHistory: boolean;
  /** The text below may list mistakes or forbidden actions. */
  isNegative: boolean;
  /** Each item below is a directive, even without a verb. */
  isRuleList: boolean;
}

/** Only this many characters of a sentence are analyzed. */
export const MAX_SENTENCE_LENGTH = 600;
const MAX_SENTENCES_PER_FILE = 10_000;
const MAX_LEAD_IN_DEPTH = 8;
const MAX_SHORT_ITEM_LENGTH = 30;

/** A block quote with this opening is the author's own warning, not a quotation. */
const CALLOUT = /^\s{0,3}(?:\[![A-Z]+\]|\*\*|⚠|[A-Z]{4,12}:)/;
const BOUNDARY = /`[^`\n]{0,300}`|"[^"\n]{0,200}"|“[^”\n]{0,200}”|[.!?][*_)]{0,3}(?=\s)|[。！？]|\n/g;
const ABBREVIATION = /(?:\b(?:e\.g|i\.e|etc|vs|ex|bijv|bv|i\.p\.v|max|min|incl)|\.)$/i;
/** A line with this opening starts a sentence, even if the previous line has no full stop. */
const SENTENCE_OPENING = /^[\s>]{0,20}(?:[*_]{0,2}[^\s:：`][^:：\n`]{0,30}[:：](?!\/)|[✅❌]|[A-Z][a-z']+ [a-z`])/;
const WRAPPED_LINE_END = /(?:,|\b(?:the|a|of|in|use|with|and|or|to|for|not))\s*$/i;

/** Captures the first word, and the first word after a label or an introductory phrase. */
const ENGLISH_OPENING =
  /^[^\w`\u00c0-\u1fff\u3040-\ud7ff]*(?:(?:Please|First|Then) )?(\w*)(?:[^,:;|]*[,:;|][^\w`\u00c0-\u1fff\u3040-\ud7ff]*(\w+))?/;

export const endsWithColon = (text: string): boolean => /[:：][*_]{0,3}$/.test(text.slice(-4));
const isLeadIn = (text: string) => endsWithColon(text) || /^\*\*[^*]{1,60}\*\*$/.test(text);

export function removeCodeSpans(text: string): string {
  return text.replace(/`[^`]*`/g, ' ');
}

export function splitTableRow(row: string): string[] {
  const cells = row.slice(0, MAX_SENTENCE_LENGTH).replace(/^\||\|$/g, '');
  return cells.split(/(?<!\\)\|/).map((cell) => cell.trim());
}

/** Returns the spans of the sentences in a block's content. */
export function splitSentences(content: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  const closeSentence = (end: number) => {
    const text = content.slice(start, end);
    const indent = /^[\s>]*/.exec(text)![0].length;
    const length = text.trimEnd().length;
    if (indent < length) spans.push({ start: start + indent, end: start + length });
    start = end;
  };
  BOUNDARY.lastIndex = 0;
  for (let match; (match = BOUNDARY.exec(content));) {
    const { 0: boundary, index } = match;
    const end = index + boundary.length;
    if (boundary === '\n') {
      const isWrapped = WRAPPED_LINE_END.test(content.slice(Math.max(start, end - 12), end));
      if (!isWrapped && SENTENCE_OPENING.test(content.slice(end, end + 60))) closeSentence(end);
    } else if (!'`"“'.includes(boundary[0]!) && !ABBREVIATION.test(content.slice(Math.max(0, index - 7), index))) {
      closeSentence(end);
    }
  }
  closeSentence(content.length);
  return spans;
}

function createFrame(kind: Frame['kind'], content: string, parent: Frame | undefined): Frame {
  const text = content.slice(0, MAX_SENTENCE_LENGTH).replace(/\s+/g, ' ');
  const prose = kind === 'title' ? '' : removeCodeSpans(text);
  const isRuleList = hasCue(text, 'rules');
  const inheritsNegation = parent?.isNegative === true && (kind === 'lead-in' || hasCue(parent.text, 'mistakes'));
  return {
    kind,
    text,
    parent,
    isExample: parent?.isExample === true || hasCue(prose, 'example'),
    isPlanOrHistory: parent?.isPlanOrHistory === true || (!isRuleList && hasCue(prose, 'planOrHistory')),
    isNegative: inheritsNegation || hasCue(prose, 'negation') || hasCue(text, 'mistakes'),
    isRuleList,
  };
}

/** Returns the nearest frame above each block, by block index. */
export const getBlockFrames = memoizeWeak((outline: Outline): (Frame | undefined)[] => {
  const headings: { level: number; frame: Frame }[] = [];
  let leadIns: { indent: number; frame: Frame; isUsed: boolean }[] = [];
  const hasTitle = outline.sections.filter((section) => section.level === 1).length === 1;

  return outline.blocks.map((block, index) => {
    const content = block.kind === 'code' ? '' : getBlockText(outline, block);
    if (block.kind === 'heading') {
      while ((headings.at(-1)?.level ?? 0) >= block.level) headings.pop();
      const kind = hasTitle && block.level === 1 ? 'title' : 'heading';
      headings.push({ level: block.level, frame: createFrame(kind, content, headings.at(-1)?.frame) });
      leadIns = [];
    }
    while ((leadIns.at(-1)?.indent ?? -1) >= block.indent) leadIns.pop();
    // A lead-in paragraph applies to one list, or to the next paragraph.
    if (block.kind === 'paragraph' && block.indent === 0 && (leadIns[0]?.isUsed || isLeadIn(content))) leadIns = [];
    if (leadIns[0]) leadIns[0].isUsed = true;
    const frame = leadIns.at(-1)?.frame ?? headings.at(-1)?.frame;

    const isItem = block.kind === 'item';
    const hasScope = isItem ? (outline.blocks[index + 1]?.indent ?? 0) > block.indent : block.kind !== 'heading';
    if (!hasScope || leadIns.length >= MAX_LEAD_IN_DEPTH) return frame;
    const introduces = (isItem && content.length < MAX_SHORT_ITEM_LENGTH) || isLeadIn(content);
    // In a list of forbidden actions, nested items give the alternative, so an empty frame separates them.
    if (introduces || (isItem && frame?.isNegative)) {
      const text = introduces ? content.slice(splitSentences(content).at(-1)?.start) : '';
      const indent = isItem ? block.indent : block.indent - 1.5;
      leadIns.push({ indent, frame: createFrame('lead-in', text, frame), isUsed: false });
    }
    return frame;
  });
});

/** Whether `text` is a quotation, a question, a labelled example or a bare link. */
function isIllustration(text: string): boolean {
  if (/^[*_]{0,2}["“「][^"”」]*["”」][.*_]{0,3}$/.test(text) || /[?？][*_]{0,3}$/.test(text.slice(-4))) return true;
  if (/^(?:\W{0,4}\[[^\]]{1,60}\]\(|[^:：]{1,40}[:：][*\s<]{0,4})http\S{1,300}$/.test(text)) return true;
  return hasCue(/^[^:：,]{0,24}(?=[:：,])/.exec(text)?.[0] ?? '', 'example');
}

/** Returns the sentences outside headings, code, quotations and examples. */
export const parseSentences = memoizeWeak((outline: Outline): Sentence[] => {
  const sentences: Sentence[] = [];
  const frames = getBlockFrames(outline);
  for (const [index, block] of outline.blocks.entries()) {
    const frame = frames[index];
    if (block.kind === 'heading' || block.kind === 'code' || block.header || frame?.isExample) continue;
    const content = getBlockText(outline, block);
    if (block.kind === 'quote' && !CALLOUT.test(content)) continue;
    for (const { start, end } of block.kind === 'row' ? [{ start: 0, end: content.length }] : splitSentences(content)) {
      const source = content.slice(start, end);
      const text = source.includes('\n') ? source.replace(/\s+(?:>\s*)?/g, ' ') : source;
      if (isIllustration(text)) continue;
      const span = { start: block.content.start + start, end: block.content.start + end };
      if (sentences.push({ span, text, frame, block, outline }) >= MAX_SENTENCES_PER_FILE) return sentences;
    }
  }
  return sentences;
});

export const normalizeSentence = memoizeWeak(({ text, outline }: Sentence) =>
  normalizeText(text.slice(0, MAX_SENTENCE_LENGTH), outline),
);

export const getIdiomaticText = memoizeWeak((sentence: Sentence) => normalizeIdioms(normalizeSentence(sentence)));

/** Whether normalized text has a verb at its start, or after a label or an introductory phrase. */
export function startsWithVerb(normalizedText: string): boolean {
  const [, first, afterPunctuation] =
    /^ (?:(?:[:;,]|\d+|please|first|then|only) )*(\S+)(?:[^,:;]*[,:;] (\S+))?/.exec(normalizedText) ?? [];
  return isVerb(first) || isVerb(afterPunctuation) || first === 'no';
}

export const isDirective = memoizeWeak((sentence: Sentence): boolean => {
  const { text, block, frame, span } = sentence;
  // A short line such as "Never do these:" only introduces directives.
  if (text.length < 22 && endsWithColon(text)) return false;
  if (block.kind === 'item' && span.start === block.content.start && frame?.isRuleList) return true;
  const opening = text.slice(0, MAX_SENTENCE_LENGTH);
  if (detectFileLanguage(sentence.outline) !== ENGLISH)
    return hasCue(opening, 'modal') || startsWithVerb(normalizeSentence(sentence));
  const [, first, afterPunctuation] = ENGLISH_OPENING.exec(opening) ?? [];
  return (
    first === 'No' ||
    isVerb(first?.toLowerCase()) ||
    isVerb(afterPunctuation?.toLowerCase()) ||
    hasCue(opening, 'modal')
  );
});

export const parseDirectives = memoizeWeak((outline: Outline): Directive[] =>
  parseSentences(outline).filter(isDirective),
);
