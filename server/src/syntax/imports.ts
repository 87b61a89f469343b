import type { Token } from 'marked';
import { countOccurrences } from '../common/line-index.ts';
import type { Span } from '../common/span.ts';

export interface Import {
  /** The path as Claude Code parses it. */
  target: string;
  /** From the `@` to the end of the path. In a list, one `@` can be read in two ways, and so give two imports. */
  span: Span;
}

export interface Mention {
  at: number;
  container: 'text' | 'code' | 'html' | 'comment' | 'other';
}

/** One top-level token and where it starts in the source. */
export interface Block {
  token: Token;
  start: number;
}

export const COMMENT = /<!--[\s\S]*?-->/g;

export function isComment({ type, raw }: Token): boolean {
  return type === 'html' && raw.trimStart().startsWith('<!--') && raw.includes('-->');
}

/**
 * Finds the imports in marked's tokens. Nested tokens have lost their indentation and have no offsets, but they keep
 * every `@`, so the n-th `@` of a block's tokens is the n-th of its source.
 */
export function findImports(source: string, blocks: readonly Block[]): { imports: Import[]; mentions: Mention[] } {
  const imports: Import[] = [];
  const containers = new Map<number, Mention['container']>();
  for (const block of blocks) {
    const signOffsets: number[] = [];
    for (
      let remaining = countOccurrences(block.token.raw, '@'), offset = block.start - 1;
      remaining > 0;
      remaining -= 1
    ) {
      offset = source.indexOf('@', offset + 1);
      if (offset >= 0) signOffsets.push(offset);
    }
    const visit = (token: Token, firstIndex: number): number => {
      const tokenOffsets = signOffsets.slice(firstIndex, firstIndex + countOccurrences(token.raw, '@'));
      if (tokenOffsets.length === 0) return firstIndex;
      const container = getContainer(token);
      for (const offset of tokenOffsets) containers.set(offset, container);
      if (token.type === 'text') scanText(token.text as string, tokenOffsets, imports);
      else if (isComment(token)) scanAroundComments(token.raw, tokenOffsets, imports);
      const { tokens, items } = token as { tokens?: Token[]; items?: Token[] };
      if (token.type !== 'image') (tokens ?? items)?.reduce((next, child) => visit(child, next), firstIndex);
      return firstIndex + tokenOffsets.length;
    };
    visit(block.token, 0);
  }
  for (const { span } of imports) containers.delete(span.start);
  return { imports, mentions: [...containers].map(([offset, container]) => ({ at: offset, container })) };
}

function getContainer(token: Token): Mention['container'] {
  if (token.type === 'text') return 'text';
  if (token.type === 'code' || token.type === 'codespan') return 'code';
  if (token.type === 'html') return isComment(token) ? 'comment' : 'html';
  return 'other';
}

function scanAroundComments(raw: string, signOffsets: readonly number[], imports: Import[]): void {
  let [next, from] = [0, 0];
  const outside: number[] = [];
  for (const { 0: comment, index } of raw.matchAll(COMMENT)) {
    const before = countOccurrences(raw.slice(from, index), '@');
    outside.push(...signOffsets.slice(next, next + before));
    next += before + countOccurrences(comment, '@');
    from = index + comment.length;
  }
  scanText(raw.replace(COMMENT, ''), outside.concat(signOffsets.slice(next)), imports);
}

/** `signOffsets` contains the source offset of each `@` in `text`. */
function scanText(text: string, signOffsets: readonly number[], imports: Import[]): void {
  let [ordinal, from] = [0, 0];
  for (const { 0: match, index } of text.matchAll(/(?<!\S)@(?:[^\s\\]+|\\ )+/g)) {
    ordinal += countOccurrences(text.slice(from, index), '@');
    from = index;
    const written = trimPunctuation(match.slice(1).split('#', 1)[0] ?? '');
    const start = signOffsets[ordinal];
    if (start === undefined || !/^(?:~\/|\/.|[\w.-])/.test(written) || /\/\.\.?$/.test(written)) continue;
    imports.push({ target: written.replaceAll('\\ ', ' '), span: { start, end: start + 1 + written.length } });
  }
}

function trimPunctuation(path: string): string {
  return /^(.*\.md)[.,:;!?)\]}]+$/i.exec(path)?.[1] ?? path;
}
