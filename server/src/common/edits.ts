import type { Span } from './span.ts';

export interface TextEdit {
  span: Span;
  text: string;
}

export function insertAt(offset: number, text: string): TextEdit {
  return { span: { start: offset, end: offset }, text };
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let cursor = 0;
  const pieces = edits
    .toSorted((a, b) => a.span.start - b.span.start)
    .map((edit) => {
      const piece = text.slice(cursor, edit.span.start) + edit.text;
      cursor = edit.span.end;
      return piece;
    });
  return pieces.join('') + text.slice(cursor);
}

/** Returns an edit that appends `lines` to `text`, separated by `lineBreakCount` line breaks. */
export function appendLines(text: string, lines: string, lineEnd: string, lineBreakCount = 2): TextEdit {
  const trailingCount = text.slice(text.trimEnd().length).split('\n').length - 1;
  const separator = text.trim() === '' ? '' : lineEnd.repeat(Math.max(0, lineBreakCount - trailingCount));
  return insertAt(text.length, separator + lines.replace(/\r?\n/g, lineEnd) + lineEnd);
}
