import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { click, waitUntil, getRows, run } from '../harness.ts';
import {
  CONTEXT,
  DIALOG,
  FILES,
  NOTIFICATION,
  getRowSelector,
  STATUS,
  getViewSelector,
  filterByText,
} from '../selectors.ts';
import {
  resolvePath,
  chooseLaunchDirectory,
  executeCommand,
  expandRow,
  openFile,
  ORDERS,
  pickItem,
  readFile,
  rescanWorkspace,
  replaceText,
  waitForText,
  waitForRows,
  waitForTooltip,
  createChildPattern,
  writeFile,
} from '../actions.ts';

const ON_READ = 'When Claude reads this file';
const BADGED = '[class*=monaco-decoration-itemBadge]';
const HEADER = `${getViewSelector(CONTEXT)} .pane-header`;

describe('The Effective Context view', () => {
  it('lists what loads in order, with imports below their importer', async () => {
    await openFile(ORDERS);
    await waitForRows(
      CONTEXT,
      /^Every session · \d+ tokens\n {2}CLAUDE\.md · \d+ · project\n {4}architecture\.md · \d+ · imported/m,
    );
    await waitForRows(CONTEXT, /^When Claude.*\n {2}…\/api\/CLAUDE\.md.*\n {2}api\.md · \d+ · .*\*/m);
    await waitForText(STATUS, /6 files · ~\d+ tokens · 1 conflict/);
    await waitForTooltip(CONTEXT, 'architecture.md', /imported by CLAUDE\.md/);
  });

  it('follows the active editor', async () => {
    await openFile('packages/api/src/orders.test.ts');
    await waitForRows(CONTEXT, createChildPattern(ON_READ, 'testing.md'));
    await openFile('packages/web/src/Price.tsx');
    await waitForRows(CONTEXT, /^When Claude reads this file · nothing$/m);
    await waitForText(HEADER, /Price\.tsx/);
  });

  it('follows an unsaved edit of a rule while pinned, and says that it is unsaved', async () => {
    await openFile(ORDERS);
    await executeCommand('effectiveContext.pin');
    await waitForText(`${getRowSelector(CONTEXT, 'orders.ts')}:has(.codicon-pinned)`, /orders/);
    await waitForRows(CONTEXT, /^Conflict/m);
    await expandRow(CONTEXT, 'Not loaded', createChildPattern('Not loaded', 'payments.md · .* bad pattern'));
    await click(getRowSelector(CONTEXT, 'payments.md'));
    const editor = await waitUntil(() => {
      assert.equal(vscode.window.activeTextEditor?.document.fileName, resolvePath('.claude/rules/payments.md'));
      return vscode.window.activeTextEditor;
    });
    await waitUntil(() => assert.match(editor.document.getText(editor.selection), /^\.\/packages/));
    await replaceText(editor, './packages', 'packages');
    await waitForRows(CONTEXT, createChildPattern(ON_READ, 'payments.md · .* unsaved'));
    await waitForText(HEADER, /pinned: orders\.ts/);
    assert.match(readFile('.claude/rules/payments.md'), /\.\/packages/);

    await executeCommand('workbench.action.files.revert');
    await waitForRows(CONTEXT, createChildPattern('Not loaded', 'payments.md'));
    await executeCommand('effectiveContext.unpin');
    await waitForText(HEADER, /payments\.md/);
  });

  it('follows a file that appears outside the workspace', async () => {
    await openFile(ORDERS);
    await waitForText(STATUS, /6 files/);
    writeFile(join(run.home, '.claude', 'CLAUDE.md'), 'Answer briefly.\n');
    await waitForRows(CONTEXT, createChildPattern('Every session', '~/.claude/CLAUDE.md'));
  });

  it('shows what every session has for an untitled file', async () => {
    await executeCommand('workbench.action.files.newUntitledFile');
    await waitForText(HEADER, /not a file on disk/);
    await waitForRows(CONTEXT, /^Started in.*\nMain session[^]*\nTotal · \d+ tokens/);
    assert.doesNotMatch(await getRows(CONTEXT), /When Claude reads this file/);
  });

  it("lets the launch directory follow the file's package", async () => {
    await openFile(ORDERS);
    await waitForRows(CONTEXT, createChildPattern(ON_READ, '…/api/CLAUDE.md'));
    await chooseLaunchDirectory("The open file's package");
    try {
      await waitForRows(CONTEXT, /^Started in packages\/api\//m);
      await waitForRows(CONTEXT, createChildPattern('Every session', '…/api/CLAUDE.md'));
    } finally {
      await chooseLaunchDirectory('The workspace folder');
    }
    await waitForRows(CONTEXT, /^Started in shop\//m);
  });

  it('marks a file that has a warning, and says which in its tooltip', async () => {
    await openFile(ORDERS);
    await waitForRows(CONTEXT, createChildPattern(ON_READ, 'api.md'));
    await waitForText(`${getRowSelector(CONTEXT, 'components.md')} ${BADGED}`, /components/);
    await waitForTooltip(CONTEXT, 'components.md', /1 warning:[^]*globs/);
  });

  it('folds long lists of rules, and counts the warnings in them', async () => {
    for (let i = 0; i < 151; i += 1) {
      const scope = i < 20 ? '' : `---\npaths: "**/*.{tsx,e${i}}"\n---\n`;
      writeFile(`.claude/rules/r${i}.md`, `${scope}Topic ${i}.\n`);
    }
    await openFile(ORDERS);
    await rescanWorkspace();
    await waitForRows(CONTEXT, /^orders\.ts[^]*^ {2}22 project rules[^]*^Not loaded · .*134 files/m);
    await expandRow(CONTEXT, 'Not loaded');
    await waitForRows(CONTEXT, /^Not loaded · .*134 files.*\n {2}payments\.md.*\n {2}AGENTS\.md.*\n {2}132 more/m);
    await waitForText(`${getRowSelector(CONTEXT, '22 project rules')} ${BADGED}`, /22 project rules/);
  });

  it('follows the setting for the config directory', async () => {
    const settings = vscode.workspace.getConfiguration('effectiveContext');
    writeFile('config/CLAUDE.md', 'Answer briefly.\n');
    await settings.update('configFolder', resolvePath('config'), vscode.ConfigurationTarget.Workspace);
    try {
      await waitForRows(CONTEXT, createChildPattern('Every session', 'config/CLAUDE.md · .* user'));
    } finally {
      await settings.update('configFolder', undefined, vscode.ConfigurationTarget.Workspace);
    }
  });

  it("follows the Claude Code extension's environment variables", async () => {
    await waitForRows(CONTEXT, /^Every session/m);
    writeFile('config/CLAUDE.md', 'Answer briefly.\n');
    const settings = vscode.workspace.getConfiguration('claudeCode');
    const variables = [{ name: 'CLAUDE_CONFIG_DIR', value: resolvePath('config') }, 'invalid'];
    await settings.update('environmentVariables', variables, vscode.ConfigurationTarget.Workspace);
    try {
      await waitForRows(CONTEXT, createChildPattern('Every session', 'config/CLAUDE.md · .* user'));
    } finally {
      await settings.update('environmentVariables', undefined, vscode.ConfigurationTarget.Workspace);
    }
    await waitUntil(async () => assert.doesNotMatch(await getRows(CONTEXT), /config\/CLAUDE\.md/));
  });

  it('creates no second project file beside .claude/CLAUDE.md', async () => {
    fs.renameSync(resolvePath('CLAUDE.md'), resolvePath('.claude/CLAUDE.md'));
    await rescanWorkspace();
    await executeCommand('effectiveContext.createProjectFile');
    await waitForText(NOTIFICATION, /\.claude\/CLAUDE\.md/);
    assert.ok(!fs.existsSync(resolvePath('CLAUDE.md')));
  });

  it('answers why a file is not loaded', async () => {
    await openFile(ORDERS);
    void executeCommand('effectiveContext.why');
    await pickItem('testing.md');
    await waitForText(DIALOG, /testing\.md is not loaded when Claude reads packages\/api\/src\/orders\.ts[^]*Only for/);
    await click(filterByText(`${DIALOG} .monaco-button`, 'Close'));
  });

  it('shows the assembled text, and keeps it up to date', async () => {
    const findAssembledDocument = () =>
      vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'effective-context');
    await openFile(ORDERS);
    await executeCommand('effectiveContext.showAssembled');
    await waitUntil(() =>
      assert.match(findAssembledDocument().getText(), /= \.claude\/rules\/api\.md .*\n\n# API handlers/),
    );
    writeFile('docs/architecture.md', 'Orders are events.\n');
    await waitUntil(() =>
      assert.match(findAssembledDocument().getText(), /= docs\/architecture\.md .*\n\nOrders are events/),
    );
    await waitForText(HEADER, /orders\.ts/);
    assert.equal(findAssembledDocument().languageId, 'assembled-context');
    const sources = await executeCommand('vscode.executeDocumentSymbolProvider', findAssembledDocument().uri);
    assert.deepEqual(sources.map(({ name }) => name).slice(0, 2), ['CLAUDE.md', 'docs/architecture.md']);
  });

  it('offers to create a file where there is none', async () => {
    for (const name of [
      'CLAUDE.md',
      'AGENTS.md',
      ...fs.readdirSync(resolvePath('.claude/rules')).map((rule) => `.claude/rules/${rule}`),
      'packages/api/CLAUDE.md',
    ])
      fs.rmSync(resolvePath(name));
    await waitForText(STATUS, /No instructions/);
    await waitForText(getViewSelector(FILES), /come from dependencies/);
    await click(filterByText(`${getViewSelector(CONTEXT)} .monaco-button`, 'Everyone on This Project'));
    await waitForRows(CONTEXT, createChildPattern('Every session', 'CLAUDE.md'));
    assert.match(readFile('CLAUDE.md'), /^# Project instructions\s+$/);
  });
});
