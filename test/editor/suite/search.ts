import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { executeCommand, openFile, ORDERS, pickItem, rescanWorkspace, waitForText, writeFile } from '../actions.ts';
import { fillInput, run, waitUntil } from '../harness.ts';
import { PICK } from '../selectors.ts';

const PEEK = '.peekview-widget';

async function startSearch(text: string): Promise<void> {
  await executeCommand('effectiveContext.whyIgnored');
  await waitForText('.quick-input-title', /Why Was This Ignored/);
  await fillInput(text);
}

describe('Why Was This Ignored?', () => {
  beforeEach(async () => {
    writeFile('CLAUDE.md', '# Shop\n\n- Explain your reasoning in detail.\n');
    writeFile('tools/claude.md', 'Quote every identifier.\n');
    writeFile(join(run.home, '.claude', 'CLAUDE.md'), 'Keep answers short.\n');
    await rescanWorkspace();
  });

  it('lists matches as the user types, and diagnoses one with its fix', async () => {
    await openFile(ORDERS);
    await startSearch('short answer');
    await waitForText(PICK, /^Keep answers short\.\n.*CLAUDE\.md:1 · loaded$/);
    await fillInput('identifer quoting');
    await pickItem('Quote every identifier.');
    await waitForText(PICK, /Not loaded when Claude reads [^]*looks only for tools\/CLAUDE\.md[^]*would compete with/);
    await pickItem('Rename');
    await waitUntil(() => vscode.workspace.fs.stat(vscode.Uri.file(join(run.workspace, 'tools', 'CLAUDE.md'))));
  });

  it('diagnoses a selection at once, and shows the related instructions side by side', async () => {
    const editor = await openFile('CLAUDE.md');
    editor.selection = new vscode.Selection(2, 2, 2, 35);
    await executeCommand('effectiveContext.whyIgnored');
    await waitForText(PICK, /Loaded at launch[^]*Survives compaction[^]*Keep answers short/);
    await pickItem('Show side by side');
    await waitForText(PEEK, /Keep answers short/);
  });

  it('offers to add an instruction that is written nowhere', async () => {
    await openFile(ORDERS);
    await startSearch('Water the ferns');
    await waitForText(PICK, /^No instruction matches/);
    await pickItem('Add it to CLAUDE.md');
    await waitUntil(() =>
      assert.match(vscode.window.activeTextEditor.document.getText(), /detail\.\n+- Water the ferns\n$/),
    );
  });

  it('has Find Related Instructions, which opens a peek view', async () => {
    await openFile('CLAUDE.md', 'Explain');
    await executeCommand('effectiveContext.findRelated');
    await waitForText(PEEK, /Keep answers short/);
  });
});
