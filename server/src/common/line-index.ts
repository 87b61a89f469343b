import type { Span } from './span.ts';

/** Counted from 0, in UTF-16 units, as editors do. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export const START_RANGE: Range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

/** The line endings that editors recognize. */
export const LINE_ENDING = /\r\n?|\n/g;

/** Converts between offsets and positions in one text. */
export class LineIndex {
  private readonly lineStarts: number[];

  private readonly text: string;

  /** `prefixLength` is the number of characters, such as a byte order mark, that positions count before `text`. */
  constructor(text: string, prefixLength = 0) {
    this.text = text;

    this.lineStarts = [0 - prefixLength];
    const lineEnd = new RegExp(LINE_ENDING);
    while (lineEnd.test(text)) this.lineStarts.push(lineEnd.lastIndex);
  }

  getPosition(offset: number): Position {
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.getLineStart(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - this.getLineStart(low) };
  }

  getOffset({ line, character }: Position): number {
    return Math.max(0, Math.min(this.getLineStart(line) + character, this.getLineStart(line + 1)));
  }

  getRange({ start, end }: Span): Range {
    return { start: this.getPosition(start), end: this.getPosition(end) };
  }

  getLineStart(line: number): number {
    return this.lineStarts[line] ?? this.text.length;
  }
}

export function splitLines(text: string): string[] {
  return text.split(LINE_ENDING);
}

export function countLines(text: string): number {
  return text === '' ? 0 : countOccurrences(text, '\n') + 1;
}

export function countOccurrences(text: string, character: string): number {
  let count = 0;
  for (let index = text.indexOf(character); index >= 0; index = text.indexOf(character, index + 1)) count += 1;
  return count;
}

export function detectLineEnding(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
