// Converts fixes to LSP edits, within the client's capabilities.
import { CreateFile, RenameFile, type TextDocumentEdit, type WorkspaceEdit } from 'vscode-languageserver';
import { START_RANGE } from '../common/line-index.ts';
import type { FixId, ResolvedFix } from '../protocol.ts';
import type { EditorFix, EditorOperation } from '../service/editor/fixes.ts';
import type { Server } from './server.ts';

type DocumentChanges = NonNullable<WorkspaceEdit['documentChanges']>;

/** `location` is where the fix was offered. A fix without it cannot prompt for input. */
export function toResolvedFix(server: Server, fix: EditorFix, location?: Omit<FixId, 'title'>): ResolvedFix {
  const { operations, input, ...rest } = fix;
  const baseTexts: ResolvedFix['baseTexts'] = {};
  const recode: ResolvedFix['recode'] = {};
  for (const operation of operations) {
    if (operation.kind === 'edit') baseTexts[server.uris.toUri(operation.path)] = operation.baseText;
    if (operation.kind === 'recode') recode[server.uris.toUri(operation.path)] = operation.text;
  }
  return {
    ...rest,
    disabledReason: fix.disabledReason ?? describeUnsupportedOperation(server, operations),
    edit: toWorkspaceEdit(server, operations),
    baseTexts,
    recode,
    input: input && location && { ...input, fixId: { ...location, title: fix.title } },
  };
}

/** Omits a change of encoding, which only the extension can apply. */
export function toWorkspaceEdit({ capabilities, uris }: Server, operations: EditorOperation[]): WorkspaceEdit {
  if (!capabilities.workspace?.workspaceEdit?.documentChanges) {
    const edits = operations.filter((operation) => operation.kind === 'edit');
    return { changes: Object.fromEntries(edits.map((edit) => [uris.toUri(edit.path), edit.edits])) };
  }
  const documentChanges = operations.flatMap((operation): DocumentChanges => {
    const uri = uris.toUri(operation.path);
    const createEdit = (edits: TextDocumentEdit['edits'], version: number | null = null) => ({
      textDocument: { uri, version },
      edits,
    });
    switch (operation.kind) {
      case 'edit':
        return [createEdit(operation.edits, operation.version)];
      case 'create':
        return [{ kind: 'create', uri }, createEdit([{ range: START_RANGE, newText: operation.text }])];
      case 'rename':
        return [{ kind: 'rename', oldUri: uri, newUri: uris.toUri(operation.to) }];
      case 'recode':
        return [];
    }
  });
  return { documentChanges: moveCreationsFirst(documentChanges) };
}

/**
 * VS Code undoes consecutive text edits as one step, and reopens their documents for it. A text edit that a file
 * operation separates from the others cannot be undone once its document is closed.
 */
function moveCreationsFirst(changes: DocumentChanges): DocumentChanges {
  const renamedUris = new Set(changes.filter((change) => RenameFile.is(change)).map(({ oldUri }) => oldUri));
  const creations = changes.filter((change) => CreateFile.is(change) && !renamedUris.has(change.uri));
  return [...new Set([...creations, ...changes])];
}

function describeUnsupportedOperation({ capabilities, hasCommands }: Server, operations: EditorOperation[]) {
  const { documentChanges, resourceOperations } = capabilities.workspace?.workspaceEdit ?? {};
  for (const { kind } of operations) {
    if (kind === 'recode' && !hasCommands) return 'LSP has no edit that changes an encoding. Save the file as UTF-8.';
    if ((kind === 'create' || kind === 'rename') && !(documentChanges && resourceOperations?.includes(kind)))
      return `This editor cannot ${kind} files through LSP.`;
  }
  return undefined;
}
