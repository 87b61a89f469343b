import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import {
  createChildPattern,
  executeCommand,
  openFile,
  ORDERS,
  readFile,
  rescanWorkspace,
  resolvePath,
  runCodeAction,
  waitForFinding,
  waitForRows,
  waitForText,
  writeFile,
} from '../actions.ts';
import { click, fillInput, getInputValue, pressKey, waitUntil } from '../harness.ts';
import { CONTEXT, DIALOG, filterByText, INPUT_MESSAGE, NOTIFICATION } from '../selectors.ts';

const TEXT = '# Shop\n\nBe brief.\n\n## Handlers\n\n- Handlers in `packages/api/src/` return JSON.\n';
const EXPLORER_ROW = '.explorer-folders-view .monaco-list-row';
const RULE = '.claude/rules/handlers.md';

const runRefactoring = (title: string) => runCodeAction(title, 'editor.action.refactor');
const clickPreviewButton = (label: string) => click(filterByText('.panel .monaco-button', label));

async function submitInput(value: string): Promise<void> {
  await fillInput(value);
  await pressKey('Enter');
}

describe('A section', () => {
  it('with an import explains its conversion, and stays if the preview is discarded', async () => {
    const originalText = readFile('CLAUDE.md');
    const { document } = await openFile('CLAUDE.md', '## Conventions');
    await runRefactoring('Move to a skill');
    await submitInput('Use for conventions.');
    await waitForText(NOTIFICATION, /import/);
    await executeCommand('notifications.clearAll');
    await clickPreviewButton('Discard');
    await waitForText(filterByText('.panel .monaco-button', 'Discard'), /^$/);
    assert.deepEqual([document.getText(), fs.existsSync(resolvePath('.claude/skills'))], [originalText, false]);
  });

  it('moves to a skill with the description that the user enters', async () => {
    writeFile('CLAUDE.md', TEXT);
    await openFile('CLAUDE.md', '## Handlers');
    await runRefactoring('Move to a skill');
    await waitForText(INPUT_MESSAGE, /no longer load/);
    await submitInput('Use when adding an endpoint.');
    await clickPreviewButton('Apply');
    await waitUntil(() => assert.match(readFile('.claude/skills/handlers/SKILL.md'), /description: Use when adding/));
  });

  it('moves to a rule with edited patterns after a preview, and back with Undo', async () => {
    writeFile('CLAUDE.md', TEXT);
    const { document } = await openFile('CLAUDE.md', '## Handlers');
    await runRefactoring('Move to a rule');
    assert.equal(await getInputValue(), 'packages/api/src/**');
    await submitInput('packages/api/**');
    await waitForText('.panel', /handlers\.md[^]*creating/);
    assert.deepEqual([document.getText(), fs.existsSync(resolvePath(RULE))], [TEXT, false]);

    await clickPreviewButton('Apply');
    await waitUntil(() => assert.match(readFile(RULE), /^---\npaths:\n {2}- "packages\/api\/\*\*"[^]*return JSON/));
    await waitUntil(() => assert.doesNotMatch(readFile('CLAUDE.md'), /Handlers/));
    await openFile(ORDERS);
    await waitForRows(CONTEXT, createChildPattern('When Claude reads', 'handlers.md'));

    await openFile('CLAUDE.md');
    await executeCommand('workbench.action.focusActiveEditorGroup');
    await executeCommand('undo');
    await waitUntil(() => assert.deepEqual([document.getText(), fs.existsSync(resolvePath(RULE))], [TEXT, false]));
  });

  it('that only cites a path gets no proposed pattern, and stays if the prompt is cancelled', async () => {
    const text = '# Shop\n\n## Git\n\nRebase. See `docs/architecture.md`.\n';
    writeFile('CLAUDE.md', text);
    const { document } = await openFile('CLAUDE.md', '## Git');
    await runRefactoring('Move to a rule');
    assert.equal(await getInputValue(), '');
    await submitInput('**');
    await waitForText(INPUT_MESSAGE, /every session/);
    await pressKey('Escape');
    await waitForText(INPUT_MESSAGE, /^$/);
    assert.equal(document.getText(), text);
  });
});

describe('An import', () => {
  it("follows a rename of its target's directory in the Explorer", async () => {
    await executeCommand('revealInExplorer', vscode.Uri.file(resolvePath('docs')));
    try {
      await waitForText(`${EXPLORER_ROW}.focused`, /^docs/);
      // File events refresh the Explorer after a delay, which cancels a rename. This event follows all earlier ones.
      writeFile('marker.txt', '');
      await waitForText(EXPLORER_ROW, /marker\.txt/);
      await executeCommand('renameFile');
      await click('.explorer-item input');
      await pressKey('ControlOrMeta+A');
      await pressKey('x');
      await pressKey('Enter');
      await waitForText(DIALOG, /Effective Context/);
      await click(filterByText(`${DIALOG} .monaco-button`, 'OK'));
      await waitUntil(() => assert.match(readFile('CLAUDE.md'), /@x\/architecture\.md/));
    } finally {
      await executeCommand('effectiveContext.context.focus');
    }
    await openFile('x/architecture.md');
    await waitForRows(CONTEXT, /^architecture\.md · x\n[^]*^ {4}architecture\.md · \d+ · imported/m);
  });

  it('is rebased and saved when its importer moves', async () => {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(vscode.Uri.file(resolvePath('CLAUDE.md')), vscode.Uri.file(resolvePath('.claude/CLAUDE.md')));
    const applied = vscode.workspace.applyEdit(edit);
    await click(filterByText(`${DIALOG} .monaco-button`, 'OK'));
    assert.ok(await applied);
    await waitUntil(() => assert.match(readFile('.claude/CLAUDE.md'), /@\.\.\/docs\/architecture\.md/));
  });

  it('gets a finding when its target without an extension is deleted', async () => {
    writeFile('CLAUDE.md', 'See @README for an overview.\n');
    fs.rmSync(resolvePath('README.md'), { force: true });
    await rescanWorkspace();
    await waitForFinding('CLAUDE.md', 'import-not-found');
  });
});
