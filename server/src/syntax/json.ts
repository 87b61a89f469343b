import { memoizeWeak } from '../common/memoize.ts';
import type { FileContent, FileSystem } from '../vfs/file-system.ts';
import { MAX_JSON_BYTES } from '../common/limits.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns the property at the path `keys` in a value of unknown shape. */
export function getValueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (parent, key) => (isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined),
    value,
  );
}

export function getStringAt(value: unknown, ...keys: string[]): string | undefined {
  const property = getValueAt(value, ...keys);
  return typeof property === 'string' ? property : undefined;
}

export function getStringsAt(value: unknown, ...keys: string[]): string[] {
  const property = getValueAt(value, ...keys);
  return Array.isArray(property) ? property.filter((item) => typeof item === 'string') : [];
}

/** Returns undefined if the file is missing or is not JSON. */
export function readJson(fs: FileSystem, path: string): unknown {
  const content = fs.readFile(path, MAX_JSON_BYTES);
  return content.problem ? undefined : parseJsonContent(content);
}

export const parseJsonContent = memoizeWeak((content: FileContent): unknown => {
  try {
    return JSON.parse(decodeJsonText(content));
  } catch {
    return undefined;
  }
});

/** Claude Code reads settings, unlike instructions, as UTF-16 when they start with its little-endian byte order mark. */
export function isUtf16({ rawBytes }: FileContent): boolean {
  return rawBytes?.[0] === 0xff && rawBytes[1] === 0xfe;
}

export function decodeJsonText(content: FileContent): string {
  return content.rawBytes && isUtf16(content) && !content.unsaved
    ? content.rawBytes.toString('utf16le', 2)
    : content.text;
}
