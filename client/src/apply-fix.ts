// Applies one fix: asks for its input and for consent, verifies the files, edits them and saves them.
import * as vscode from 'vscode';
import { resolveFixRequest, type FixInput, type ResolvedFix } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import { escapeMarkup } from './escape-markup.ts';

/** Returns whether the files were changed. */
export async function applyFix(server: Connection, proposedFix: ResolvedFix): Promise<boolean> {
  const fix = proposedFix.input ? await promptForInput(server, proposedFix.title, proposedFix.input) : proposedFix;
  if (!fix) return false;
  if (fix.disabledReason) return showRefusal(fix.disabledReason);
  if (fix.needsConsent && !(await askConfirmation(`${fix.title}?`, fix.effect, 'Apply'))) return false;
  if (!(await verifyDocuments(fix))) return false;
  const edit = await server.request((client) => client.protocol2CodeConverter.asWorkspaceEdit(fix.edit));
  if (!edit) return false;
  for (const [uri, text] of Object.entries(fix.recode))
    edit.createFile(vscode.Uri.parse(uri), { overwrite: true, contents: Buffer.from(text) });
  if (fix.needsPreview) forcePreview(edit, fix);
  if (fix.effect && !fix.saveImmediately) void vscode.window.showInformationMessage(escapeMarkup(fix.effect));
  if (!(await vscode.workspace.applyEdit(edit, { isRefactoring: fix.needsPreview }))) return false;
  return fix.saveImmediately ? saveEditedFiles(fix) : true;
}

/** Returns the fix for the value that the user enters, or undefined if they cancel. */
async function promptForInput(server: Connection, title: string, input: FixInput): Promise<ResolvedFix | undefined> {
  const resolveFix = (value: string) =>
    server.request((client) => client.sendRequest(resolveFixRequest, { fixId: input.fixId, value }));
  const value = await vscode.window.showInputBox({
    // The parenthesised saving is computed for the proposed value.
    title: escapeMarkup(title.replace(/ \([^()]*\)$/, '')),
    prompt: escapeMarkup(input.prompt),
    value: input.value,
    placeHolder: input.placeholder,
    ignoreFocusOut: true,
    async validateInput(text) {
      const fix = await resolveFix(text);
      const error = fix ? fix.disabledReason : 'The language server did not respond.';
      return error && escapeMarkup(error);
    },
  });
  return value === undefined ? undefined : resolveFix(value);
}

/** Checks that each file still has the text that the edits were computed from, and asks before saving unsaved changes. */
async function verifyDocuments({ baseTexts, saveImmediately }: ResolvedFix): Promise<boolean> {
  const normalizeLineEndings = (text: string) => text.replace(/\r\n?/g, '\n');
  for (const [uri, expectedText] of Object.entries(baseTexts)) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    const name = vscode.workspace.asRelativePath(document.uri);
    if (saveImmediately && document.isDirty) {
      const detail = 'Claude Code reads the file on disk, so this fix saves it, including your changes.';
      if (!(await askConfirmation(`${name} has unsaved changes.`, detail, 'Apply and Save'))) return false;
    }
    if (normalizeLineEndings(document.getText()) !== normalizeLineEndings(expectedText))
      return showRefusal(`Cannot apply the fix: ${name} changed after it was offered. Try again.`);
  }
  return true;
}

/**
 * VS Code opens the preview only for an entry with `needsConfirmation`, and shows that entry unchecked. The entry added
 * here creates an existing file, which has no effect and is not shown.
 */
function forcePreview(edit: vscode.WorkspaceEdit, { baseTexts, title }: ResolvedFix): void {
  const [existingUri] = Object.keys(baseTexts);
  if (!existingUri) return;
  edit.createFile(vscode.Uri.parse(existingUri), { ignoreIfExists: true }, { label: title, needsConfirmation: true });
}

async function saveEditedFiles(fix: ResolvedFix): Promise<boolean> {
  for (const uri of getEditedFiles(fix)) {
    const document = await vscode.workspace.openTextDocument(uri);
    const name = vscode.workspace.asRelativePath(uri);
    if (document.isDirty && !(await document.save()))
      return showRefusal(`Cannot save ${name}, so Claude Code does not see the change yet.`);
  }
  void showSavedMessage(fix);
  return true;
}

/** Names the saved file and offers to open it, since Undo needs its editor. */
async function showSavedMessage(fix: ResolvedFix): Promise<void> {
  const uri = getMainFile(fix);
  const savedSentence = uri && `Saved ${vscode.workspace.asRelativePath(uri)}.`;
  const message = escapeMarkup([savedSentence, fix.effect].filter(Boolean).join(' '));
  const choice = message && (await vscode.window.showInformationMessage(message, ...(uri ? ['Open File'] : [])));
  if (uri && choice) await vscode.window.showTextDocument(uri);
}

export function showRefusal(message: string): false {
  void vscode.window.showWarningMessage(escapeMarkup(message));
  return false;
}

async function askConfirmation(message: string, detail: string, button: string): Promise<boolean> {
  const options = { modal: true, detail: escapeMarkup(detail) };
  return (await vscode.window.showWarningMessage(escapeMarkup(message), options, button)) === button;
}

/** Returns the first edited file that is not a git ignore file. */
export function getMainFile(fix: ResolvedFix): vscode.Uri | undefined {
  return getEditedFiles(fix).find(({ path }) => !/\/(\.gitignore|info\/exclude)$/.test(path));
}

function getEditedFiles({ edit }: ResolvedFix): vscode.Uri[] {
  return (edit.documentChanges ?? []).flatMap((change) =>
    'textDocument' in change ? [vscode.Uri.parse(change.textDocument.uri)] : [],
  );
}
