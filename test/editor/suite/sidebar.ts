import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { click, doubleClickButton, getRows, getSidebarWidth, getVisibleRowTexts, waitUntil } from '../harness.ts';
import { CONTEXT, FILES, NOTIFICATION, STATUS, getRowSelector, getViewSelector } from '../selectors.ts';
import {
  collapseRow,
  createChildPattern,
  executeCommand,
  expandRow,
  openFile,
  ORDERS,
  pickItem,
  readFile,
  replaceText,
  rescanWorkspace,
  resolvePath,
  waitForFinding,
  waitForRows,
  waitForText,
  waitUntilIdle,
  writeFile,
} from '../actions.ts';

const COST = String.raw`\d+(?:\.\d)?k?`;
const PACKAGE = 'packages/@acme/ai-workflow-builder.ee/src/modules/workflow-document-store';
const RULE_NAMES = [
  'types.md',
  'cross-session-messaging.md',
  'agent-common-protocol-reference.md',
  'WORKFLOW_MIGRATION_NOTES.md',
  'データベース移行の規約.md',
  'frontend/state-management/context-window-management-and-compaction.md',
];

/** Asserts that `rowCount` rows of `view` have a cost, and that it is drawn in full. */
async function assertVisibleCosts(view: string, rowCount: number): Promise<void> {
  const costPattern = new RegExp(`(?:^|· )${COST}(?= |$)`);
  await waitUntil(async () => {
    const rows = (await getVisibleRowTexts(view)).filter(({ text }) => !/^(Not loaded|From dep)/.test(text));
    const costRows = rows.filter(({ text }) => costPattern.test(text));
    assert.equal(costRows.length, rowCount, rows.map(({ text }) => text).join('\n'));
    for (const { text, visibleText } of costRows) {
      const { index, 0: cost } = costPattern.exec(text);
      assert.ok(visibleText.length >= index + cost.length, `Only "${visibleText}" of "${text}" is visible.`);
    }
  });
}

describe('At the default width, the sidebar', () => {
  it("shows each row's cost, the total and Not loaded", async () => {
    const body = 'The service stores each workflow as a document.\n'.repeat(150);
    for (const name of RULE_NAMES) writeFile(`.claude/rules/${name}`, `---\npaths: "${PACKAGE}/**"\n---\n${body}`);
    const imports = Array.from({ length: 30 }, (_, index) => `docs/architecture-decision-record-${index}.md`);
    for (const path of imports) writeFile(path, body);
    writeFile('CLAUDE.md', imports.map((path) => `@${path}\n`).join(''));
    writeFile(`${PACKAGE}/CLAUDE.md`, body);
    writeFile(`${PACKAGE}/index.ts`, '');
    await rescanWorkspace();
    await openFile(`${PACKAGE}/index.ts`);
    await waitForRows(CONTEXT, /^index\.ts[^]*^Total[^]*^ {2}CLAUDE\.md · \S+ · with 30 imports[^]*^Not loaded/m);
    assert.equal(await getSidebarWidth(), 300);
    await waitUntilIdle();
    // The total, two groups, three files at launch, and the nested file.
    await assertVisibleCosts(CONTEXT, RULE_NAMES.length + 7);
    const rows = await getRows(CONTEXT);
    for (const name of RULE_NAMES)
      assert.ok(rows.includes(name.split('/').at(-1)), `No row has the whole file name of ${name}:\n${rows}`);

    await collapseRow(FILES, 'From dependencies');
    await expandRow(FILES, 'Path rules', /agent-common-protocol-reference\.md/);
    try {
      await waitUntil(async () => {
        const ruleRows = (await getVisibleRowTexts(FILES)).filter(({ text }) => text.includes('.md'));
        assert.ok(ruleRows.length >= 3);
        for (const { visibleText } of ruleRows) assert.match(visibleText, new RegExp(`(^|· )${COST}( |$)`));
      });
    } finally {
      await collapseRow(FILES, 'Path rules');
      await expandRow(FILES, 'From dependencies');
    }
  });
});

describe('In the sidebar, a pin', () => {
  it('follows the rename of its file and directory, and says when the file is gone', async () => {
    const renameFile = (oldName: string, newName: string) => {
      const edit = new vscode.WorkspaceEdit();
      edit.renameFile(vscode.Uri.file(resolvePath(oldName)), vscode.Uri.file(resolvePath(newName)));
      return vscode.workspace.applyEdit(edit);
    };
    writeFile('packages/api/src/old/draft.ts', '');
    await openFile('packages/api/src/old/draft.ts');
    await waitForRows(CONTEXT, /^draft\.ts/);
    await executeCommand('effectiveContext.pin');
    await openFile('packages/web/src/Price.tsx');
    await waitForText(`${STATUS}:has(.codicon-pinned)`, /draft\.ts/);

    await renameFile('packages/api/src/old/draft.ts', 'packages/api/src/old/cart.ts');
    await waitForRows(CONTEXT, /^cart\.ts · .*old$/m);
    await renameFile('packages/api/src/old', 'packages/api/src/new');
    await waitForRows(CONTEXT, /^cart\.ts · .*new$[^]*^ {2}api\.md/m);

    fs.rmSync(resolvePath('packages/api/src/new/cart.ts'));
    await waitForRows(CONTEXT, /^cart\.ts · file not found/);
    await waitForText(STATUS, /cart\.ts \(not found\)/);
  });
});

describe('In the sidebar, a double click', () => {
  it('pins once', async () => {
    await openFile(ORDERS);
    await waitForRows(CONTEXT, /^orders\.ts/);
    await doubleClickButton(`${getViewSelector(CONTEXT)} .pane-header`, 'Pin to');
    await waitForText(`${STATUS}:has(.codicon-pinned)`, /orders\.ts/);
    await openFile('packages/web/src/Price.tsx');
    await waitUntilIdle();
    await waitForText(`${STATUS}:has(.codicon-pinned)`, /orders\.ts/);
  });

  it('turns auto memory off once', async () => {
    await expandRow(CONTEXT, 'Memory and compaction', /Auto memory · on/);
    try {
      await doubleClickButton(getRowSelector(CONTEXT, 'Auto memory'), 'Turn Auto Memory');
      await waitForText(NOTIFICATION, /Saved \.claude\/settings\.local\.json/);
      await waitUntilIdle();
      await waitForRows(CONTEXT, /Auto memory · off/);
      assert.deepEqual(JSON.parse(readFile('.claude/settings.local.json')), { autoMemoryEnabled: false });
    } finally {
      await collapseRow(CONTEXT, 'Memory and compaction');
    }
  });
});

describe('In the sidebar, a skill', () => {
  it('loses its description with its front matter, and Explore gets no CLAUDE.md', async () => {
    const name = '.claude/skills/release/SKILL.md';
    writeFile(name, '---\nname: release\ndescription: Releases the shop\n---\nTag it.\n');
    await rescanWorkspace();
    const editor = await openFile(name);
    await waitForRows(CONTEXT, /^SKILL\.md[^]*Skills · \d+ tokens · 1 listed/);
    await expandRow(CONTEXT, 'Skills', /^ {4}release · \d+ · \d+ on use/m);

    await replaceText(editor, 'name: release', 'name: release\n- stray item');
    await waitForFinding(name, 'skill-description-lost');
    await waitForRows(CONTEXT, /^ {4}release · \d+ · description lost/m);

    await click(getRowSelector(CONTEXT, 'Main session'));
    await pickItem('Explore');
    try {
      await waitForText(STATUS, /Explore/);
      await waitForRows(CONTEXT, /^Explore[^]*^Not loaded/m);
      await expandRow(CONTEXT, 'Not loaded', createChildPattern('Not loaded', `CLAUDE.md · ${COST} · not for Explore`));
    } finally {
      void executeCommand('effectiveContext.chooseReader');
      await pickItem('Main session');
    }
    await waitForRows(CONTEXT, createChildPattern('Every session', 'CLAUDE.md'));
  });
});
