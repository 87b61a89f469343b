// Splits a searched file into the units that a match quotes, and classifies the part of the file that each is in.
import { findField } from '../../claude-code/definitions/definition-document.ts';
import { getLineSpan, spansOverlap, type Span } from '../../common/span.ts';
import { parseSentences, splitSentences, type Sentence } from '../../directives/sentences.ts';
import type { ListingResult } from '../../model/context.ts';
import type { LoadResult } from '../../model/load-result.ts';
import { parseFrontMatter } from '../../syntax/front-matter.ts';
import { getBlocksInSpan } from '../../syntax/outline.ts';
import { getTruncationOffset } from '../file-directives.ts';
import { containsEnding, getSourceOutline, type SearchSource } from './sources.ts';

export interface Passage {
  source: SearchSource;
  span: Span;
  /** On one line, with its Markdown. */
  text: string;
}

/** `description` is the part of a skill's or subagent's front matter that is listed. */
export type FilePart = 'body' | 'description' | 'front-matter' | 'comment' | 'truncated';

/** A block on one line is quoted whole up to this length, since its sentences usually form one instruction. */
const MAX_WHOLE_LINE_LENGTH = 240;
/** Longer than any paragraph of prose. Only the start of a longer line is searched. */
const MAX_BLOCK_LENGTH = 20_000;

/** Returns the passages that overlap the line at `offset`. */
export function getPassages(source: SearchSource, offset: number): Passage[] {
  const { text } = source.content;
  const line = getLineSpan(text, offset);
  const searchSpan = { start: line.end - MAX_BLOCK_LENGTH, end: line.end };
  const block = getBlocksInSpan(getSourceOutline(source), searchSpan).at(-1);
  const isProse = block && block.kind !== 'code' && spansOverlap(block.content, line);
  const { start, end } = isProse ? block.content : trimSpan(text, line);
  const content = text.slice(start, Math.min(end, start + MAX_BLOCK_LENGTH));
  const isWhole = content.length <= MAX_WHOLE_LINE_LENGTH && !content.includes('\n');
  return (isWhole ? [{ start: 0, end: content.length }] : splitSentences(content))
    .map((span) => trimSpan(text, { start: start + span.start, end: start + span.end }))
    .filter((span) => spansOverlap(span, line))
    .map((span) => ({ source, span, text: text.slice(span.start, span.end).replace(/\s+(?:> )?/g, ' ') }));
}

export function getPassageSentences({ source, span }: Passage): Sentence[] {
  return parseSentences(getSourceOutline(source)).filter((sentence) => spansOverlap(sentence.span, span));
}

function trimSpan(text: string, { start, end }: Span): Span {
  const content = text.slice(start, end);
  return { start: end - content.trimStart().length, end: start + content.trimEnd().length };
}

export function classifyPart(passage: Passage): FilePart {
  const { source, span, text } = passage;
  const { status, content } = source;
  if (status.kind === 'listing' || status.kind === 'project-listing')
    return classifyDefinitionPart(passage, status.result);
  if (status.kind === 'file' || status.kind === 'project-file') return classifyFilePart(span, status.result);
  if (status.kind !== 'prompt') return 'body';
  const { kind, truncation, text: sentText = '' } = status.result;
  const stripsFrontMatter = kind !== 'hook' && kind !== 'agent-memory';
  if (stripsFrontMatter && span.start < (parseFrontMatter(content.text)?.span.end ?? 0)) return 'front-matter';
  return truncation && !containsEnding(sentText, text) ? 'truncated' : 'body';
}

function classifyFilePart(span: Span, result: LoadResult): FilePart {
  const { document } = result;
  if (!document) return 'body';
  if (span.start < (document.frontMatter?.span.end ?? 0)) return 'front-matter';
  if (document.comments.some(({ start, end }) => start <= span.start && span.end <= end)) return 'comment';
  const isTruncated = !result.skipReason && result.truncated && span.end > getTruncationOffset(document, result.text);
  return isTruncated ? 'truncated' : 'body';
}

function classifyDefinitionPart({ span, text }: Passage, result: ListingResult): FilePart {
  const { document } = result.definition;
  if (span.start >= (document?.frontMatter?.span.end ?? 0)) return 'body';
  const listedFields = ['description', 'when_to_use'].flatMap((key) => findField(document, key)?.valueSpan ?? []);
  if (!listedFields.some((valueSpan) => spansOverlap(valueSpan, span))) return 'front-matter';
  return !result.skipReason && result.truncation && !containsEnding(result.text, text) ? 'truncated' : 'description';
}

/** Whether the passage is in the context for which its source was collected. */
export function isSent(passage: Passage): boolean {
  const { status } = passage.source;
  if (status.kind !== 'file' && status.kind !== 'prompt' && status.kind !== 'listing') return false;
  return !status.result.skipReason && classifyPart(passage) === (status.kind === 'listing' ? 'description' : 'body');
}
