import fs from 'node:fs';
import { pickFields } from './json-fields.ts';

/** An unvalidated JSON object. Check the type of each value before use. */
export type Fields = Partial<Record<string, unknown>>;

export interface LineOptions {
  fields: readonly string[];
  /** The maximum size of one line's picked fields, in bytes. */
  limit: number;
  /** Reads only this many bytes at the end of the file. The first line is then usually damaged. */
  tailBytes?: number;
}

/** Small, because the event loop waits while a chunk is scanned. */
const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** Yields each line's picked fields, or undefined for a damaged or overlong line. Skips an incomplete last line. */
export async function* readLines(file: string, options: LineOptions): AsyncGenerator<Fields | undefined> {
  // Without O_NONBLOCK, opening a FIFO waits for a writer.
  const handle = await fs.promises.open(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw new Error(`${file} is not a regular file.`);
    const picker = pickFields(options.fields, options.limit);
    const endLine = (): (Fields | undefined)[] => {
      try {
        const value = picker.end();
        return value === undefined ? [] : [toFields(value)];
      } catch {
        return [undefined];
      }
    };

    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const startPosition = Math.max(0, stats.size - (options.tailBytes ?? Infinity));
    // A running session keeps appending, so stop at the initial size.
    for (let position = startPosition; position < stats.size;) {
      const { bytesRead } = await handle.read(buffer, 0, CHUNK_BYTES, position);
      if (bytesRead === 0) break;
      position += bytesRead;
      const chunk = buffer.subarray(0, bytesRead);
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start)) !== -1; start = end + 1) {
        picker.write(chunk.subarray(start, end));
        for (const line of endLine()) yield line;
      }
      picker.write(chunk.subarray(start));
    }
    yield* endLine().filter(Boolean);
  } finally {
    await handle.close();
  }
}

export function toFields(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? value : {};
}

export function toList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function toText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function toTextList(value: unknown): string[] {
  return toList(value).filter((item) => typeof item === 'string');
}

export function toTimestamp(value: unknown): string | undefined {
  const time = Date.parse(toText(value) ?? '');
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}
