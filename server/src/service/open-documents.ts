import { MAX_FILE_BYTES } from '../common/limits.ts';
import type { FileContent } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';
import { readEditableText } from '../vfs/operations.ts';
import { createOverlayHost } from '../vfs/overlay.ts';
import { isTextEdit } from '../vfs/text-edits.ts';

export interface DocumentChange {
  /** `clean` means that the document has no unsaved changes, even if `text` differs from its file. */
  kind: 'open' | 'edit' | 'save' | 'clean';
  path: string;
  text: string;
  version: number;
}

export interface OpenDocument {
  path: string;
  version: number;
  /** Without a byte order mark. */
  text: string;
  /** The editor sent a byte order mark, so it counts one more character on the first line. */
  hasBom: boolean;
  unsavedContent?: FileContent;
}

/** LSP does not report whether a document is saved, so its text is compared with the file in `diskHost`. */
export function createOpenDocument(diskHost: Host, change: DocumentChange): OpenDocument {
  const { kind, path, version } = change;
  const text = change.text.replace(/^\uFEFF/, '');
  const document = { path, version, text, hasBom: text !== change.text };
  if (kind === 'save' || kind === 'clean') return document;
  const content = diskHost.fs.readFile(path);
  if (text.length > MAX_FILE_BYTES || (content.problem && content.problem !== 'missing')) return document;
  const saved = content.problem ? undefined : content;
  // The editor decodes encodings that Claude Code does not, so such a file differs from the disk without an edit.
  const isSaved = (kind === 'open' && saved?.rawBytes) || hasText(diskHost, path, text);
  return isSaved ? document : { ...document, unsavedContent: { text, bom: saved?.bom ?? false, unsaved: true } };
}

/**
 * Returns a function that puts the unsaved documents on top of `diskHost`. Text edits form the upper layer. The lower
 * one is reused while the other documents are unchanged, so that typing in Markdown keeps the same base host.
 */
export function createDocumentOverlay(diskHost: Host): (documents: Iterable<OpenDocument>) => Host {
  let lower = { host: diskHost, documents: new Set<OpenDocument>() };
  return (documents) => {
    const unsaved = [...documents].filter(
      ({ path, text, unsavedContent }) => unsavedContent && !hasText(diskHost, path, text),
    );
    const edited = unsaved.filter(({ path, unsavedContent }) => isTextEdit(diskHost, path, unsavedContent));
    const others = new Set(unsaved).difference(new Set(edited));
    if (others.symmetricDifference(lower.documents).size > 0)
      lower = { host: overlayDocuments(diskHost, [...others]), documents: others };
    // Results are memoized on a host for one workspace state, so it is a new object even without edits.
    return overlayDocuments(lower.host, edited);
  };
}

function overlayDocuments(host: Host, documents: OpenDocument[]): Host {
  return createOverlayHost(host, new Map(documents.map(({ path, unsavedContent }) => [path, unsavedContent])));
}

/** Returns whether the file at `path` contains `text`. Line endings are ignored, since editors normalise mixed ones. */
export function hasText(host: Host, path: string, text: string): boolean {
  const fileText = readEditableText(host, path);
  return fileText === text || fileText?.replace(/\r\n?/g, '\n') === text.replace(/\r\n?/g, '\n');
}
