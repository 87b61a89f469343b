// User actions and assertions for the files in suite/.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { DOUBLE_CLICK_MS } from '../../client/src/double-click.ts';
import { click, clickInRow, waitUntil, hover, pressKey, getRows, run, getText, getTexts } from './harness.ts';
import { ACTION, CONTEXT, FILES, HOVER, PICK, getRowSelector, filterByText } from './selectors.ts';

export const ORDERS = 'packages/api/src/orders.ts';
export const executeCommand = vscode.commands.executeCommand;

export const resolvePath = (name: string) => resolve(run.workspace, name);
export const readFile = (name: string) => fs.readFileSync(resolvePath(name), 'utf8');

export function writeFile(name: string, content: string): void {
  fs.mkdirSync(dirname(resolvePath(name)), { recursive: true });
  fs.writeFileSync(resolvePath(name), content);
}

/** Opens a file, waits until its editor has the current text, and puts the cursor in the first `cursorText`. */
export async function openFile(name: string, cursorText = ''): Promise<vscode.TextEditor> {
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(resolvePath(name)), { preview: false });
  const { document } = editor;
  // A cached document is otherwise reloaded only after a file event.
  if (!document.isDirty && document.getText() !== readFile(name)) await executeCommand('workbench.action.files.revert');
  await waitUntil(() => assert.ok(document.isDirty || document.getText() === readFile(name), `${name} is stale.`));
  const position = document.positionAt(document.getText().indexOf(cursorText) + Math.min(cursorText.length, 1));
  editor.selection = new vscode.Selection(position, position);
  return editor;
}

/** Edits the document without saving it. */
export async function replaceText(editor: vscode.TextEditor, before: string, after: string): Promise<void> {
  const { document } = editor;
  const start = document.getText().indexOf(before);
  const range = new vscode.Range(document.positionAt(start), document.positionAt(start + before.length));
  assert.ok(start >= 0 && (await editor.edit((edit) => edit.replace(range, after))));
}

export const waitForText = (selector: string, pattern: RegExp) =>
  waitUntil(async () => assert.match(await getText(selector), pattern));
export const waitForRows = (view: string, pattern: RegExp) =>
  waitUntil(async () => assert.match(await getRows(view), pattern));

/** A row that starts with `row`, somewhere below the top row that starts with `group`. Both are regular expressions. */
export const createChildPattern = (group: string, row: string) => new RegExp(`^${group}.*\\n(?: .*\\n)* +${row}`, 'm');

/** Waits until the server has handled all earlier changes and published their diagnostics. */
export async function waitUntilIdle(): Promise<void> {
  const api = await vscode.extensions.getExtension('effective-context.effective-context').activate();
  await api.waitUntilIdle();
}

/** Makes the server see files that were written without the editor, whether or not their events have arrived. */
export async function rescanWorkspace(): Promise<void> {
  await executeCommand('effectiveContext.refresh');
  await waitUntilIdle();
}

// VS Code redraws a tree after a delay. Before a test uses the pointer, it must wait for the rows that it expects.

/** Expands a row unless it is expanded, and waits until the view's rows match `pattern`. */
export async function expandRow(view: string, label: string, pattern = /^/): Promise<void> {
  const row = getRowSelector(view, label);
  await waitUntilIdle();
  await waitForText(`${row}[aria-expanded]`, /./);
  if ((await getTexts(`${row}[aria-expanded=false]`)).length > 0) await click(`${row} .monaco-tl-twistie`);
  await waitForText(`${row}[aria-expanded=true]`, /./);
  await waitForRows(view, pattern);
}

/** `label` is that of an expanded row. */
export async function collapseRow(view: string, label: string): Promise<void> {
  const row = getRowSelector(view, label);
  await click(`${row}[aria-expanded=true] .monaco-tl-twistie`);
  await waitForText(`${row}[aria-expanded=false]`, /./);
}

let lastButtonClickTime = -Infinity;

/** Clicks one of the inline buttons of a row. */
export async function clickRowButton(view: string, label: string, button: string): Promise<void> {
  await waitUntilIdle();
  await executeCommand('notifications.clearAll');
  // The extension ignores a click on the same row within `DOUBLE_CLICK_MS`.
  await waitUntil(() => assert.ok(performance.now() - lastButtonClickTime > DOUBLE_CLICK_MS));
  await clickInRow(getRowSelector(view, label), button);
  lastButtonClickTime = performance.now();
}

export async function waitForTooltip(view: string, label: string, pattern: RegExp): Promise<void> {
  await waitUntilIdle();
  await hover(`${getRowSelector(view, label)} .monaco-icon-name-container`);
  await waitForText(HOVER, pattern);
}

export const pickItem = (label: string) => click(filterByText(PICK, label));

export async function chooseLaunchDirectory(label: string): Promise<void> {
  await waitUntilIdle();
  await click(getRowSelector(CONTEXT, 'Started in'));
  await pickItem(label);
}

/** Waits until the active tab is a diff, and returns its label and the text of both sides. */
export async function waitForDiff() {
  const { label, input } = await waitUntil(() => {
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    assert.ok(activeTab?.input instanceof vscode.TabInputTextDiff, 'The active tab is not a diff.');
    return activeTab;
  });
  const readText = async (uri: vscode.Uri) => (await vscode.workspace.openTextDocument(uri)).getText();
  return { label, originalText: await readText(input.original), modifiedText: await readText(input.modified) };
}

/** Waits for a finding with this code on the file. */
export function waitForFinding(name: string, code: string, pattern = /./): Promise<vscode.Diagnostic> {
  return waitUntil(() => {
    const finding = getFindings(name, code).find(({ message }) => pattern.test(message));
    assert.ok(finding, `${name} has no ${code} that matches ${pattern}.`);
    return finding;
  });
}

export const waitForNoFinding = (name: string, code: string) =>
  waitUntil(() => assert.deepEqual(getFindings(name, code), []));

function getFindings(name: string, code: string): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(vscode.Uri.file(resolvePath(name))).filter((each) => each.code === code);
}

/** Opens the code action menu at the cursor, and runs the first action whose title contains `title`. */
export async function runCodeAction(title: string, menuCommand = 'editor.action.quickFix'): Promise<void> {
  // New diagnostics would close the menu.
  await waitUntilIdle();
  await executeCommand('workbench.action.focusActiveEditorGroup');
  await executeCommand(menuCommand);
  await waitUntil(async () => assert.ok((await getText(ACTION)).includes(title), `No action ${title}.`));
  // The menu ignores the pointer until it has moved, so the keyboard selects the action.
  const index = (await getTexts(`${ACTION}:not(.option-disabled)`)).findIndex((text) => text.includes(title));
  for (let step = 0; step < index; step += 1) await pressKey('ArrowDown');
  await pressKey('Enter');
}

/** Restores the example's files, and closes all editors, notifications and the pin. */
export async function resetWorkbench(): Promise<void> {
  await pressKey('Escape');
  await executeCommand('effectiveContext.unpin');
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  fs.rmSync(join(run.home, '.claude'), { recursive: true, force: true });
  fs.rmSync(join(run.managed, 'CLAUDE.md'), { force: true });
  restoreDirectory(join(run.root, 'examples', 'shop'), run.workspace);
  await reloadCachedDocuments();
  await executeCommand('workbench.action.closePanel');
  await executeCommand('notifications.clearAll');
  await rescanWorkspace();
  // VS Code redraws a tree some time after it changes, and a row that moves during a click loses the pointer.
  await waitForRows(CONTEXT, /^Started in shop\/\nMain session.*\nTotal.*\nEvery session.*\n {2}CLAUDE\.md/);
  await waitForRows(FILES, /^From dependencies · 1 file can load/);
}

/** Gives the cached documents of closed editors the text of their files, and closes all editors. */
export async function reloadCachedDocuments(): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    const { scheme, fsPath } = document.uri;
    if (scheme === 'file' && fs.existsSync(fsPath) && document.getText() !== readFile(fsPath)) await openFile(fsPath);
  }
  await executeCommand('workbench.action.closeAllEditors');
}

/** Writes only what differs, since the editor stops watching a directory that is replaced. */
function restoreDirectory(original: string, copy: string): void {
  fs.mkdirSync(copy, { recursive: true });
  for (const name of fs.readdirSync(copy)) {
    if (!name.startsWith('.git') && !fs.existsSync(join(original, name)))
      fs.rmSync(join(copy, name), { recursive: true });
  }
  for (const entry of fs.readdirSync(original, { withFileTypes: true })) {
    const [from, to] = [join(original, entry.name), join(copy, entry.name)];
    if (entry.isDirectory()) restoreDirectory(from, to);
    else if (!fs.existsSync(to) || !fs.readFileSync(from).equals(fs.readFileSync(to))) fs.copyFileSync(from, to);
  }
}
