import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { executeCommand, openFile, ORDERS, pickItem, replaceText, waitForText } from '../actions.ts';
import { click, getStyle, pressKey, waitUntil } from '../harness.ts';

const CONTEXT_VIEW = 'webview #context';
const READ_VIEW = 'webview #reads';

async function showMap(): Promise<void> {
  await openFile(ORDERS);
  await executeCommand('effectiveContext.showMap');
  await waitForText(CONTEXT_VIEW, /After reading packages\/api\/src\/orders\.ts/);
}

describe('The Context Map', () => {
  it('opens a section on a click, and keeps its subject there', async () => {
    await showMap();
    await click(`${CONTEXT_VIEW} button[aria-label^="Conventions in CLAUDE.md"]`);
    const editor = await waitUntil(() => {
      const activeEditor = vscode.window.activeTextEditor;
      assert.equal(activeEditor.document.lineAt(activeEditor.selection.active).text, '## Conventions');
      return activeEditor;
    });

    await replaceText(editor, '## Conventions', '## House style');
    await waitForText(CONTEXT_VIEW, /After reading packages\/api\/src\/orders\.ts[^]*House style/);
  });

  it('follows the active file and the reader', async () => {
    await showMap();
    await executeCommand('workbench.action.focusFirstEditorGroup');
    await openFile('packages/web/src/Price.tsx');
    await waitForText(CONTEXT_VIEW, /After reading packages\/web\/src\/Price\.tsx/);
    try {
      void executeCommand('effectiveContext.chooseReader');
      await pickItem('Explore');
      await waitForText('webview main > header', /Subagent Explore/);
      await waitForText(CONTEXT_VIEW, /At launch\s+0\s/);
    } finally {
      void executeCommand('effectiveContext.chooseReader');
      await pickItem('Main session');
    }
  });

  it('links rules and directories, and keeps the selection while it is hidden', async () => {
    await showMap();
    await click(`${READ_VIEW} aside button:has-text("testing.md")`);
    await waitForText(`${READ_VIEW} header`, /Covered by \.claude\/rules\/testing\.md: 1 of/);
    await click(`${READ_VIEW} button[aria-label^="packages/api,"]`);
    await waitForText(`${READ_VIEW} aside`, /What loads in packages\/api[^]*api\.md/);

    await executeCommand('workbench.action.focusSecondEditorGroup');
    await openFile('package.json');
    await executeCommand('effectiveContext.showMap');
    await waitForText(`${READ_VIEW} aside`, /What loads in packages\/api/);
    await click('webview h1');
    await pressKey('Escape');
    await waitForText(`${READ_VIEW} aside`, /What a read can load/);
  });

  it("uses the theme's colours", async () => {
    await showMap();
    const editorBackground = await getStyle('.monaco-editor-background', 'background-color');
    assert.equal(await getStyle('webview body', 'background-color'), editorBackground);
  });
});
