// A streaming JSON filter that keeps only the named fields. Other values are never copied or decoded, so memory does
// not depend on the line's length and private text never becomes a string.

export interface FieldPicker {
  write: (bytes: Buffer) => void;
  /** The text so far, with null for each string or container that was not picked. Throws when it is not JSON. */
  end: () => unknown;
}

/** `paths` are dotted keys, which pass through arrays. A text whose picked parts exceed `limit` bytes throws. */
export function pickFields(paths: readonly string[], limit: number): FieldPicker {
  const root = buildFieldTree(paths);
  // The operating system commits only the pages that are written.
  const picked = Buffer.allocUnsafeSlow(limit);
  let length = 0;
  let openContainers: { field: Field; isObject: boolean }[] = [];
  /** The field that the next value belongs to, or undefined if it is skipped. */
  let field: Field | undefined = root;
  let expectsKey = false;
  let keyStart = 0;
  let stringKind: 'key' | 'picked' | 'skipped' | undefined;
  let isEscaped = false;
  let skippedDepth = 0;

  function write(bytes: Buffer): void {
    for (let offset = 0; offset < bytes.length && length <= limit;) {
      if (stringKind) offset = readString(bytes, offset);
      else if (skippedDepth > 0) skipByte(bytes[offset++]);
      else readStructure(bytes[offset++] ?? 0);
    }
  }

  function readString(bytes: Buffer, from: number): number {
    let offset = isEscaped ? from + 1 : from;
    while (offset < bytes.length && bytes[offset] !== QUOTE) offset += bytes[offset] === BACKSLASH ? 2 : 1;
    isEscaped = offset > bytes.length;
    const end = Math.min(offset + 1, bytes.length);
    if (stringKind !== 'skipped') for (let index = from; index < end; index++) picked[length++] = bytes[index] ?? 0;
    if (offset >= bytes.length) return end;
    if (stringKind === 'key') field = openContainers.at(-1)?.field.children.find(hasLastKey);
    stringKind = undefined;
    return end;
  }

  function hasLastKey({ key }: Field): boolean {
    return key.length === length - 1 - keyStart && key.every((byte, index) => byte === picked[keyStart + index]);
  }

  function skipByte(byte: number | undefined): void {
    if (byte === QUOTE) stringKind = 'skipped';
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) skippedDepth += 1;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) skippedDepth -= 1;
  }

  function readStructure(byte: number): void {
    // White space, a byte order mark, or the zeros that a crash leaves in a file.
    if (byte <= 0x20 || byte >= 0x80) return;
    if (byte === QUOTE) {
      stringKind = expectsKey ? 'key' : field?.picked ? 'picked' : 'skipped';
      keyStart = length + 1;
      expectsKey = false;
      if (stringKind === 'skipped') return writeNull();
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (!field || openContainers.length === MAX_DEPTH) {
        skippedDepth = 1;
        return writeNull();
      }
      expectsKey = byte === OPEN_OBJECT;
      openContainers.push({ field, isObject: expectsKey });
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      openContainers.pop();
    } else if (byte === COMMA) {
      field = openContainers.at(-1)?.field;
      expectsKey = openContainers.at(-1)?.isObject ?? false;
    }
    picked[length++] = byte;
  }

  function writeNull(): void {
    for (const byte of NULL) picked[length++] = byte;
  }

  function end(): unknown {
    const size = length;
    const isComplete = !stringKind && skippedDepth === 0;
    [length, openContainers, field, expectsKey, stringKind, isEscaped, skippedDepth] = [
      0,
      [],
      root,
      false,
      undefined,
      false,
      0,
    ];
    if (size > limit || !isComplete) throw new SyntaxError('The JSON text is too long or unfinished.');
    return size === 0 ? undefined : JSON.parse(picked.toString('utf8', 0, size));
  }

  return { write, end };
}

interface Field {
  key: number[];
  picked: boolean;
  children: Field[];
}

function buildFieldTree(paths: readonly string[], key = ''): Field {
  const keys = new Set(paths.map((path) => path.replace(/\..*/, '')).filter(Boolean));
  const getChildPaths = (name: string) =>
    paths.filter((path) => `${path}.`.startsWith(`${name}.`)).map((path) => path.slice(name.length + 1));
  return {
    key: [...Buffer.from(key)],
    picked: paths.includes(''),
    children: [...keys].map((name) => buildFieldTree(getChildPaths(name), name)),
  };
}

const MAX_DEPTH = 16;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const NULL = [0x6e, 0x75, 0x6c, 0x6c];
