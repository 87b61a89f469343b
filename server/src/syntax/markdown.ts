import { Lexer, type Token } from 'marked';
import type { Span } from '../common/span.ts';
import { parseWithTimeout } from '../common/timeout.ts';
import { MAX_IMPORTS, MAX_NESTING } from '../common/limits.ts';
import { COMMENT, findImports, isComment, type Block, type Import, type Mention } from './imports.ts';

/** The text below the front matter, as Claude Code parses it. */
export interface MarkdownBody {
  /** Without top-level HTML comments. */
  text: string;
  comments: Span[];
  /** The comments, with the whitespace that is removed with them. */
  removed: Span[];
  imports: Import[];
  /** Every `@` that is not an import, with the kind of token that contains it. */
  mentions: Mention[];
  tooComplex?: boolean;
}

/** Parses `source` from the offset `start`. Spans are relative to the start of `source`. */
export function parseBody(source: string, start: number, bom: boolean): MarkdownBody {
  const text = source.slice(start);
  const unparsedBody = { text, comments: [], removed: [], imports: [], mentions: [] };
  if (!text.includes('@') && !text.includes('<!--')) return unparsedBody;
  // Claude Code leaves the byte order mark in front of the first line, which is then never a comment or a fence.
  const body = parseWithTimeout(text, () => parseTokens(source, start, bom && start === 0 ? '\uFEFF' : ''));
  return body ?? { ...unparsedBody, tooComplex: true };
}

function parseTokens(source: string, start: number, prefix: string): MarkdownBody {
  const text = prefix + source.slice(start);
  const normalised = text.replace(/\r\n?/g, '\n');
  const toSourceOffset = createOffsetMapper(text, start - prefix.length);
  const blocks: Block[] = [];
  const comments: Span[] = [];
  const removed: Span[] = [];
  const keptParts: string[] = [];
  let [cursor, keptEnd] = [0, 0];
  for (const token of new BoundedLexer({ gfm: false }).lex(normalised.slice(0, findLexedLength(normalised)))) {
    // marked gives no offsets. It drops a repeated link definition, and can add a line end where it joins two tokens.
    const tokenStart = findTokenStart(token.raw, normalised, cursor);
    cursor = tokenStart + (normalised.startsWith(token.raw.trimEnd(), tokenStart) ? token.raw.length : 0);
    blocks.push({ token, start: Math.max(0, toSourceOffset(tokenStart)) });
    if (!isComment(token)) continue;
    const [firstCommentIndex, blockStart] = [comments.length, toSourceOffset(tokenStart)];
    const rest = token.raw.replace(COMMENT, (comment, offset: number) => {
      comments.push({
        start: toSourceOffset(tokenStart + offset),
        end: toSourceOffset(tokenStart + offset + comment.length),
      });
      return '';
    });
    keptParts.push(normalised.slice(keptEnd, tokenStart), rest.trim() === '' ? '' : rest);
    keptEnd = cursor;
    if (rest.trim() === '') removed.push({ start: blockStart, end: toSourceOffset(cursor) });
    else for (const comment of comments.slice(firstCommentIndex)) removed.push(comment);
  }
  const stripped = comments.length > 0 ? keptParts.join('') + normalised.slice(keptEnd) : text;
  const { imports, mentions } = findImports(source, blocks);
  return {
    text: stripped,
    comments,
    removed,
    imports: imports.slice(0, MAX_IMPORTS),
    mentions: mentions.slice(0, MAX_IMPORTS),
    tooComplex: imports.length > MAX_IMPORTS,
  };
}

/**
 * The text after the last `@` and comment need not be lexed, from a heading on, since a heading ends any block that
 * could be continued. A link definition is the exception: it changes the tokens before it.
 */
function findLexedLength(text: string): number {
  const lastOffset = Math.max(...['@', '<!--', '-->'].map((marker) => text.lastIndexOf(marker)));
  const end = text.indexOf('\n\n## ', lastOffset);
  return end < 0 || text.includes(']:') ? text.length : end + '\n\n'.length;
}

function findTokenStart(raw: string, text: string, cursor: number): number {
  if (text.startsWith(raw, cursor)) return cursor;
  return Math.max(cursor, text.indexOf(raw.split('\n', 1)[0] ?? '', cursor));
}

/** Maps an offset in `text` with LF line endings back to `text`, plus `shift`. Offsets must be passed in ascending order. */
function createOffsetMapper(text: string, shift: number): (offset: number) => number {
  let removedCount = 0;
  let next = text.indexOf('\r\n');
  return (offset) => {
    for (; next >= 0 && next - removedCount < offset; next = text.indexOf('\r\n', next + 2)) removedCount += 1;
    return offset + removedCount + shift;
  };
}

class BoundedLexer extends Lexer {
  private depth = 0;

  override blockTokens<Tokens extends Token[]>(source: string, tokens?: Tokens, isClipped?: boolean): Tokens {
    return this.limitDepth(() => super.blockTokens(source, tokens, isClipped) as Tokens);
  }

  /** Only text with an `@` needs inline tokens, and marked's inline rules are the ones that backtrack. */
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    return source.includes('@') ? this.limitDepth(() => super.inlineTokens(source, tokens)) : tokens;
  }

  /** marked copies the text tokenStart each level, so it can exhaust the memory before the timeout. */
  private limitDepth<Result>(tokenize: () => Result): Result {
    if ((this.depth += 1) > MAX_NESTING) throw new RangeError('The Markdown is nested too deeply.');
    const result = tokenize();
    this.depth -= 1;
    return result;
  }
}
