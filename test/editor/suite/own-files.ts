import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { waitUntil, getRows, run } from '../harness.ts';
import { CONTEXT, HOVER, NOTIFICATION } from '../selectors.ts';
import {
  resolvePath,
  runCodeAction,
  executeCommand,
  expandRow,
  waitForFinding,
  openFile,
  ORDERS,
  pickItem,
  clickRowButton,
  readFile,
  waitForText,
  waitForRows,
  createChildPattern,
  writeFile,
} from '../actions.ts';

describe('Own instructions', () => {
  it('can be excluded by directory, and the entry then says what it removes', async () => {
    await openFile(ORDERS);
    void executeCommand('effectiveContext.exclude', vscode.Uri.file(resolvePath('packages/api')));
    await pickItem('for the whole team');
    await waitForText(NOTIFICATION, /Saved \.claude\/settings\.json/);
    await waitForRows(CONTEXT, /^Not loaded · .*4 files/m);
    await expandRow(CONTEXT, 'Not loaded', createChildPattern('Not loaded', '.*/api/CLAUDE.md · excluded'));
    await openFile('.claude/settings.json', 'packages/api');
    await executeCommand('editor.action.showHover');
    await waitForText(HOVER, /Removes 1 file:\s+packages\/api\/CLAUDE\.md/);
  });

  it('cannot be excluded if they are managed, and say why', async () => {
    writeFile(join(run.managed, 'CLAUDE.md'), 'Follow the policy.\n');
    await waitForRows(CONTEXT, createChildPattern('Every session', '.*managed/CLAUDE.md'));
    const label = /^ +(.*managed\/CLAUDE\.md)/m.exec(await getRows(CONTEXT))[1];
    await clickRowButton(CONTEXT, label, 'Exclude');
    await waitForText(NOTIFICATION, /managed/);
  });

  it('in UTF-16 are saved as UTF-8 by a quick fix', async () => {
    const name = 'packages/web/CLAUDE.md';
    fs.writeFileSync(resolvePath(name), '\ufeffPrices are in €.\n', 'utf16le');
    await vscode.window.showTextDocument(vscode.Uri.file(resolvePath(name)));
    await waitForFinding(name, 'file-garbled');
    await runCodeAction('UTF-8');
    await waitUntil(() => assert.equal(readFile(name), 'Prices are in €.\n'));
  });
});
