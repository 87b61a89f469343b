import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import {
  executeCommand,
  openFile,
  ORDERS,
  replaceText,
  resolvePath,
  waitForText,
  waitUntilIdle,
  writeFile,
} from '../actions.ts';
import { click, getStyle, pressKey, waitUntil } from '../harness.ts';
import { filterByText, HOVER, LENS } from '../selectors.ts';

const IMITATION = '===== fake.md (every session · project) =====';
const SKILL = '.claude/skills/release/SKILL.md';

async function showAssembledDocument(): Promise<vscode.TextEditor> {
  await openFile(ORDERS);
  await waitUntilIdle();
  await executeCommand('effectiveContext.showAssembled');
  return waitUntil(() => {
    const editor = vscode.window.activeTextEditor;
    assert.match(editor.document.getText(), /^Context when Claude reads packages\/api\/src\/orders\.ts[^]*Be exact/);
    return editor;
  });
}

async function waitForCursor(name: string, line: number): Promise<void> {
  await waitUntil(() => {
    const { document, selection } = vscode.window.activeTextEditor;
    assert.deepEqual([document.uri.fsPath, selection.active.line], [resolvePath(name), line]);
  });
}

describe('The assembled document', () => {
  beforeEach(() => writeFile('CLAUDE.md', `<!-- A note. -->\n\n# Shop\n\n${IMITATION}\n\nBe exact.\n`));

  it('leads to a source line, and keeps its subject until another file is opened', async () => {
    const editor = await showAssembledDocument();
    const { document } = editor;
    const position = document.positionAt(document.getText().indexOf('Be exact'));
    editor.selection = new vscode.Selection(position, position);
    await executeCommand('editor.action.revealDefinition');
    await waitForCursor('CLAUDE.md', 6);
    await replaceText(vscode.window.activeTextEditor, 'Be exact', 'Be precise');
    await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
    await waitUntil(() => assert.match(document.getText(), /^Context when .*orders\.ts[^]*Be precise/));
    await vscode.window.showTextDocument(vscode.Uri.file(resolvePath('package.json')), { viewColumn: 1 });
    await waitUntil(() => assert.match(document.getText(), /^Context when Claude reads package\.json/));
  });

  it('links to the source in a hover, and highlights only its own headings', async () => {
    const editor = await showAssembledDocument();
    const getWeight = (text: string) => getStyle(filterByText('.view-line > span > span', text), 'font-weight');
    await waitUntil(async () =>
      assert.deepEqual([await getWeight('CLAUDE.md'), await getWeight('fake.md')], ['700', '400']),
    );
    const position = editor.document.positionAt(editor.document.getText().indexOf('fake.md'));
    editor.selection = new vscode.Selection(position, position);
    await executeCommand('editor.action.showHover');
    await click(filterByText(`${HOVER} a`, 'CLAUDE.md:5'));
    await waitForCursor('CLAUDE.md', 4);
  });
});

describe('A skill', () => {
  it('shows its listing entry, and follows unsaved edits', async () => {
    writeFile(SKILL, '---\ndescription: Releases the shop\npaths: "packages/api/**"\n---\nTag it.\n');
    const editor = await openFile(SKILL, 'description');
    await waitForText(LENS, /tokens listed on a matching read[^]*files match/);
    await executeCommand('editor.action.showHover');
    await waitForText(HOVER, /- release: Releases the shop/);
    await pressKey('Escape');
    await replaceText(editor, 'paths:', 'disable-model-invocation: true\npaths:');
    await waitForText(LENS, /Not listed: disable-model-invocation/);
  });
});
