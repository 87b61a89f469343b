// File operations as values, and the bytes that they produce. Nothing here changes a file.
import { applyEdits, type TextEdit } from '../common/edits.ts';
import { InputError } from '../common/input-error.ts';
import { MAX_JSON_BYTES } from '../common/limits.ts';
import type { FileContent, ReadFailure } from './file-system.ts';
import type { Host } from './host.ts';

/** In a list of operations, every `path` and span refers to the files as they are before the first operation. */
export type FileOperation =
  | { kind: 'edit'; path: string; edits: TextEdit[] }
  | { kind: 'create'; path: string; text: string }
  | { kind: 'rename'; path: string; to: string }
  /** Replaces the content with `text`, encoded as UTF-8. */
  | { kind: 'recode'; path: string; text: string };

/** The combined effect of all operations on one file. */
export interface FileWrite {
  path: string;
  /** The content that the operations were computed from. Undefined for a new file. */
  oldBytes?: Buffer;
  newBytes: Buffer;
  /** The file is renamed to this path after it is written. */
  newPath?: string;
}

export class WriteError extends InputError {
  readonly path: string;
  /** A clause such as "it is read-only". */
  readonly reason: string;

  constructor(path: string, reason: string) {
    super(`Cannot write ${path}: ${reason}.`);
    this.path = path;
    this.reason = reason;
  }
}

const READ_FAILURE_REASONS: Record<ReadFailure['problem'], string> = {
  missing: 'it does not exist',
  'broken-link': 'it is a broken symlink',
  folder: 'it is a directory',
  special: 'it is not a regular file',
  'too-large': 'it is too large',
  unreadable: 'it is not readable',
};

/**
 * Returns the new content of each file, in its existing encoding.
 * Throws a `WriteError` if an operation would overwrite a file or corrupt text that cannot be decoded.
 */
export function planWrites(host: Host, operations: readonly FileOperation[]): FileWrite[] {
  return Array.from(
    Map.groupBy(operations, ({ path }) => path),
    ([path, fileOperations]) => planWrite(host, path, fileOperations),
  );
}

/** Returns the error that `planWrites` would throw. */
export function findPlanError(host: Host, operations: readonly FileOperation[]): WriteError | undefined {
  try {
    planWrites(host, operations);
    return undefined;
  } catch (error) {
    if (error instanceof WriteError) return error;
    throw error;
  }
}

/** Returns the text that edit spans refer to, as an editor shows it. */
export function readEditableText({ fs }: Host, path: string): string | undefined {
  const content = fs.readFile(path, MAX_JSON_BYTES);
  if (content.problem) return undefined;
  return isUtf16Json(path, content) && !content.unsaved ? content.rawBytes?.toString('utf16le', 2) : content.text;
}

function planWrite(host: Host, path: string, operations: FileOperation[]): FileWrite {
  const creation = operations.find((operation) => operation.kind === 'create');
  if (creation) {
    assertAbsent(host, path);
    return { path, newBytes: Buffer.from(creation.text) };
  }
  const content = host.fs.readFile(path, MAX_JSON_BYTES);
  if (content.problem) throw new WriteError(path, READ_FAILURE_REASONS[content.problem]);
  const newPath = operations.find((operation) => operation.kind === 'rename')?.to;
  if (newPath) assertAbsent(host, newPath);

  const oldBytes = content.rawBytes ?? encodeText(path, content, content.text);
  const recoding = operations.find((operation) => operation.kind === 'recode');
  const edits = operations.flatMap((operation) => (operation.kind === 'edit' ? operation.edits : []));
  if (edits.length === 0)
    return { path, oldBytes, newBytes: recoding ? Buffer.from(recoding.text) : oldBytes, newPath };
  if (content.rawBytes && !content.unsaved && !isUtf16Json(path, content))
    throw new WriteError(path, 'it is not UTF-8 text');
  const newText = applyEdits(readEditableText(host, path) ?? '', edits);
  return { path, oldBytes, newBytes: encodeText(path, content, newText), newPath };
}

function assertAbsent({ fs }: Host, path: string): void {
  if (fs.getKind(path)) throw new WriteError(path, 'it already exists');
  if (fs.isLink(path)) throw new WriteError(path, READ_FAILURE_REASONS['broken-link']);
}

/** Encodes `text` with the encoding and byte order mark of `content`. */
function encodeText(path: string, content: FileContent, text: string): Buffer {
  if (isUtf16Json(path, content)) return Buffer.from(`\uFEFF${text}`, 'utf16le');
  return Buffer.from(content.bom ? `\uFEFF${text}` : text);
}

/** JSON in UTF-16LE is the only encoding other than UTF-8 that can be edited. */
function isUtf16Json(path: string, { rawBytes }: FileContent): boolean {
  return path.endsWith('.json') && rawBytes?.[0] === 0xff && rawBytes[1] === 0xfe;
}
