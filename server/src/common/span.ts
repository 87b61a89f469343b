/** A range of a file's text, in UTF-16 offsets. A byte order mark is not part of the text. */
export interface Span {
  start: number;
  end: number;
}

export function containsOffset(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

export function spansOverlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Returns the line that contains `offset`, without its line ending. */
export function getLineSpan(text: string, offset: number): Span {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const newline = text.indexOf('\n', offset);
  if (newline < 0) return { start, end: text.length };
  return { start, end: newline > start && text[newline - 1] === '\r' ? newline - 1 : newline };
}

/** Returns the spans of all matches of `pattern`, which must have the `g` flag. */
export function getMatchSpans(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), (match) => ({ start: match.index, end: match.index + match[0].length }));
}

/** Returns the spans in order, with those that overlap or touch joined. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const previous = merged.at(-1);
    if (previous && start <= previous.end) previous.end = Math.max(previous.end, end);
    else merged.push({ start, end });
  }
  return merged;
}
