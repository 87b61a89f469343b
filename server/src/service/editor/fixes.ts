// Converts a fix to the form in which an editor applies it.
import type { Range } from '../../common/line-index.ts';
import { escapeControlCharacters, formatList } from '../../common/strings.ts';
import { computeFixEffect, type FixEffect } from '../../fixes/effect.ts';
import type { Fix } from '../../fixes/fix.ts';
import { formatPath } from '../../format/load-result.ts';
import type { ResolvedFix } from '../../protocol.ts';
import type { Host } from '../../vfs/host.ts';
import { readEditableText, type FileOperation } from '../../vfs/operations.ts';
import type { Project } from '../../workspace/project.ts';
import { hasText, type OpenDocument } from '../open-documents.ts';
import { findOpenDocument, type Snapshot } from '../snapshot.ts';
import { getLineIndex } from './positions.ts';

const MAX_LISTED_FILES = 8;

export interface EditorFix extends Omit<ResolvedFix, 'edit' | 'baseTexts' | 'recode' | 'input'> {
  operations: EditorOperation[];
  /** A value that the user should confirm. `resolveFixInput` returns the fix for another value. */
  input?: { prompt: string; value: string; placeholder?: string };
}

/** Operations are listed in the order in which they must be applied. */
export type EditorOperation = Exclude<FileOperation, { kind: 'edit' }> | DocumentEdit;

interface DocumentEdit {
  kind: 'edit';
  path: string;
  /** The version of the open document. */
  version?: number;
  /** The text that the ranges refer to. */
  baseText: string;
  edits: { range: Range; newText: string }[];
}

export function createEditorFix(snapshot: Snapshot, project: Project, fix: Fix): EditorFix {
  const { title, changes, input, saveImmediately = false, needsPreview = false } = fix;
  const outdated = changes.find((operation) => isOutdatedEdit(snapshot, project.host, operation));
  const disabledReason =
    fix.disabledReason ??
    (outdated && `${formatPath(project.launch, outdated.path)} has changed on disk. Reload it, and try again.`);
  const effect = saveImmediately ? computeFixEffect(project, fix) : undefined;
  return {
    title: escapeControlCharacters(title),
    disabledReason: disabledReason && escapeControlCharacters(disabledReason),
    operations: createEditorOperations(snapshot, project.host, changes),
    saveImmediately,
    needsPreview,
    effect: escapeControlCharacters(describeEffect(project, fix, effect)),
    needsConsent: (effect?.unintended.length ?? 0) > 0,
    input: input && { prompt: input.prompt, value: input.value, placeholder: input.placeholder },
  };
}

export function createEditorOperations(
  snapshot: Snapshot,
  host: Host,
  operations: readonly FileOperation[],
): EditorOperation[] {
  const editOperations = operations.filter((operation) => operation.kind === 'edit');
  const documentEdits = Array.from(
    Map.groupBy(editOperations, ({ path }) => path),
    ([filePath, fileOperations]): DocumentEdit => {
      const { path = filePath, version } = findEditedDocument(snapshot, host, filePath) ?? {};
      const lineIndex = getLineIndex(snapshot, path, host);
      const edits = fileOperations
        .flatMap((operation) => operation.edits)
        .map(({ span, text }) => ({ range: lineIndex.getRange(span), newText: text }));
      return { kind: 'edit', path, version, baseText: readEditableText(host, path) ?? '', edits };
    },
  );
  // Edits refer to the paths before any rename.
  return [...documentEdits, ...operations.filter((operation) => operation.kind !== 'edit')];
}

function describeEffect({ launch }: Project, fix: Fix, effect: FixEffect | undefined): string {
  const listFiles = (files: { path: string }[]) =>
    formatList(
      files.map(({ path }) => formatPath(launch, path)),
      MAX_LISTED_FILES,
    );
  const sentences = [
    effect?.unintended.length && `This also turns off ${listFiles(effect.unintended)}, which you wrote or import.`,
    // A quick pick truncates long text, so the note precedes the lists.
    fix.saveImmediately && fix.changes.length === 0 ? 'The settings already contain this change.' : fix.note,
    effect?.stops.length && `Stops loading: ${listFiles(effect.stops)}.`,
    effect?.starts.length && `Starts loading: ${listFiles(effect.starts)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

/** Returns the open document that holds the text of `path`. It can be open under the other name of a symlink. */
function findEditedDocument({ workspace }: Snapshot, { fs }: Host, path: string): OpenDocument | undefined {
  const realPath = fs.getRealPath(path);
  return (
    findOpenDocument(workspace, path) ??
    workspace.documents.values().find((document) => realPath && fs.getRealPath(document.path) === realPath)
  );
}

/** Returns whether `operation` edits an open document whose file has changed on disk, so that its ranges are wrong. */
export function isOutdatedEdit(snapshot: Snapshot, host: Host, { kind, path }: FileOperation): boolean {
  const document = kind === 'edit' ? findEditedDocument(snapshot, host, path) : undefined;
  return document !== undefined && !hasText(host, document.path, document.text);
}
