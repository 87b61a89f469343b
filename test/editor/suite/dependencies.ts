import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { click, waitUntil, run, getStyle } from '../harness.ts';
import {
  BADGE,
  CONTEXT,
  DIALOG,
  FILES,
  NOTIFICATION,
  PICK,
  getRowSelector,
  STATUS,
  filterByText,
} from '../selectors.ts';
import {
  resolvePath,
  chooseLaunchDirectory,
  runCodeAction,
  executeCommand,
  expandRow,
  waitForFinding,
  waitForNoFinding,
  openFile,
  ORDERS,
  pickItem,
  clickRowButton,
  readFile,
  reloadCachedDocuments,
  replaceText,
  waitForText,
  waitForDiff,
  waitForRows,
  createChildPattern,
  writeFile,
} from '../actions.ts';

const LOCAL = '.claude/settings.local.json';
const LEDGER = 'node_modules/tiny-ledger/CLAUDE.md';

/** As a package manager does it: the files, the manifest, and last the lockfile. */
function installBunTypes(): void {
  fs.cpSync(run.bunTypes, resolvePath('node_modules/bun-types'), { recursive: true });
  writeFile('package.json', readFile('package.json').replace('"vitest": ', '"bun-types": "1.4.5", "vitest": '));
  writeFile('pnpm-lock.yaml', "lockfileVersion: '9.0'\n");
}

async function excludeLedgerFromTree(): Promise<void> {
  await clickRowButton(FILES, 'tiny-ledger@2.3.0 · can load', 'Exclude');
  await waitForText(PICK, /Stops loading: node_modules\/tiny-ledger\/CLAUDE\.md/);
  await pickItem('Exclude tiny-ledger for me in this project');
}

describe("A dependency's instructions", () => {
  it('get a warning when bun-types is installed, and its quick fix moves them to Not loaded', async () => {
    installBunTypes();
    await waitForFinding('package.json', 'foreign-instructions', /bun-types/);
    await waitForRows(FILES, createChildPattern('From dependencies', 'bun-types@1.4.5 · can load'));
    await waitForText(BADGE, /^2$/);

    await openFile('node_modules/bun-types/index.d.ts');
    await executeCommand('effectiveContext.pin');
    await waitForRows(CONTEXT, createChildPattern('When Claude reads this file', 'bun-types/CLAUDE.md · .* foreign'));
    await waitForText(`${STATUS}.warning-kind`, /1 foreign/);
    const getColor = (label) => getStyle(`${getRowSelector(CONTEXT, label)} .label-name`, 'color');
    await waitUntil(async () => assert.equal(await getColor('bun-types/CLAUDE.md'), 'rgb(210, 160, 255)'));

    await openFile('package.json', 'bun-types');
    await runCodeAction('Exclude bun-types for me in this project');
    await waitForText(NOTIFICATION, /Saved .*Stops loading: node_modules\/bun-types\/CLAUDE\.md/);
    await waitForRows(CONTEXT, /^When Claude reads this file · nothing$/m);
    await expandRow(CONTEXT, 'Not loaded', createChildPattern('Not loaded', 'bun-types/CLAUDE.md · excluded'));
    assert.deepEqual(JSON.parse(readFile(LOCAL)), { claudeMdExcludes: ['**/node_modules/bun-types/**'] });
    assert.match(readFile('.git/info/exclude'), /settings\.local\.json/);
  });

  it('are seen to contradict "Use Vitest" when they come from bun-types', async () => {
    writeFile('CLAUDE.md', '# Shop\n\nUse Vitest.\n');
    installBunTypes();
    const { range, relatedInformation } = await waitForFinding('CLAUDE.md', 'conflict', /bun-types/);
    assert.equal(range.start.line, 2);
    assert.ok(
      relatedInformation.some(
        ({ location }) => location.uri.fsPath === resolvePath('node_modules/bun-types/CLAUDE.md'),
      ),
    );
    await openFile('node_modules/bun-types/index.d.ts');
    await waitForRows(CONTEXT, /^index\.d\.ts[^]*^Conflict: test runner/m);
    await expandRow(
      CONTEXT,
      'Conflict: test runner',
      /^Conflict: test runner.*\n {2}CLAUDE\.md · .*vitest.*\n {2}bun-types\/CLAUDE\.md · .*bun/im,
    );
  });

  it('can be excluded from the tree, and included again', async () => {
    await excludeLedgerFromTree();
    await waitForRows(FILES, /tiny-ledger@2\.3\.0 · excluded/);
    await waitForNoFinding('package.json', 'foreign-instructions');
    await clickRowButton(FILES, 'tiny-ledger@2.3.0', 'Take the Exclusion Back');
    await pickItem('Starts loading: node_modules/tiny-ledger/CLAUDE.md');
    await waitForFinding('package.json', 'foreign-instructions');
    await waitUntil(() => assert.doesNotMatch(readFile(LOCAL), /tiny-ledger/));
  });

  it('are excluded from Instruction Files for the root, whatever the launch directory is', async () => {
    await openFile(ORDERS);
    await chooseLaunchDirectory("The open file's package");
    try {
      await waitForRows(CONTEXT, /^Started in packages\/api\//m);
      await clickRowButton(FILES, 'tiny-ledger@2.3.0 · can load', 'Exclude');
      await pickItem('Exclude tiny-ledger for the whole team');
      await waitForRows(FILES, /tiny-ledger@2\.3\.0 · excluded/);
      await waitUntil(() => assert.match(readFile('.claude/settings.json'), /tiny-ledger/));
    } finally {
      await chooseLaunchDirectory('The workspace folder');
    }
  });

  it('can be excluded in all projects with one click', async () => {
    await clickRowButton(FILES, 'From dependencies', 'Exclude All');
    await waitForRows(FILES, /tiny-ledger@2\.3\.0 · excluded/);
    await waitUntil(() =>
      assert.match(readFile(join(run.home, '.claude/settings.json')), /"\*\*\/node_modules\/\*\*"/),
    );
  });

  it('are excluded by an edit that keeps the rest of the file, and can be undone', async () => {
    const before = '{\r\n\t"model": "opus"\r\n}\r\n';
    writeFile(LOCAL, before);
    await reloadCachedDocuments();
    await excludeLedgerFromTree();
    await click(filterByText(`${NOTIFICATION} .monaco-button`, 'Open File'));
    assert.match(readFile(LOCAL), /^\{\r\n\t"model": "opus",\r\n\t"claudeMdExcludes": \[[^]*\]\r\n\}\r\n$/);
    const { document } = await openFile(LOCAL);
    await executeCommand('undo');
    await waitUntil(() => assert.equal(document.getText(), before));
  });

  it('are excluded only after confirmation if the settings have unsaved changes', async () => {
    writeFile(LOCAL, '{ "model": "opus" }\n');
    await replaceText(await openFile(LOCAL), 'opus', 'haiku');
    await excludeLedgerFromTree();
    await waitForText(DIALOG, /settings\.local\.json has unsaved changes/);
    await click(filterByText(`${DIALOG} .monaco-button`, 'Cancel'));
    assert.equal(readFile(LOCAL), '{ "model": "opus" }\n');
    await excludeLedgerFromTree();
    await click(filterByText(`${DIALOG} .monaco-button`, 'Apply and Save'));
    await waitUntil(() => assert.match(readFile(LOCAL), /haiku[^]*tiny-ledger/));
  });

  it('leave a broken settings file untouched, and name the line', async () => {
    writeFile(LOCAL, '{\n  "model": "opus",\n}\n');
    await openFile('package.json', 'tiny-ledger');
    await runCodeAction('Exclude tiny-ledger for me in this project');
    await waitForText(NOTIFICATION, /line [23]/);
    assert.equal(readFile(LOCAL), '{\n  "model": "opus",\n}\n');
  });

  it('are excluded only after confirmation if the project imports them on purpose', async () => {
    writeFile('CLAUDE.md', `@${LEDGER}\n`);
    await waitForRows(FILES, /tiny-ledger@2\.3\.0 · imported on purpose/);
    void executeCommand('effectiveContext.excludeEverywhere');
    await waitForText(DIALOG, /node_modules\/tiny-ledger\/CLAUDE\.md/);
    await click(filterByText(`${DIALOG} .monaco-button`, 'Cancel'));
    assert.ok(!fs.existsSync(join(run.home, '.claude/settings.json')));
  });

  it('are not changed by a command without a row', async () => {
    await waitForRows(FILES, /tiny-ledger@2\.3\.0 · can load/);
    await executeCommand('effectiveContext.keep');
    await waitForText(NOTIFICATION, /row changed/);
    assert.ok(!fs.existsSync(resolvePath('.effective-context.json')));
  });

  it('can be kept, and show the difference once they change', async () => {
    await openFile('node_modules/tiny-ledger/index.js');
    await waitForRows(CONTEXT, /^index\.js[^]*tiny-ledger\/CLAUDE\.md/);
    await clickRowButton(CONTEXT, 'tiny-ledger/CLAUDE.md', 'Keep');
    await waitForRows(FILES, /tiny-ledger@2\.3\.0 · kept/);
    await waitForRows(CONTEXT, /tiny-ledger\/CLAUDE\.md · \d+ · kept/);
    await waitForText(`${STATUS}:not(.warning-kind)`, /tokens/);
    await waitForNoFinding('package.json', 'foreign-instructions');

    writeFile(LEDGER, `${readFile(LEDGER)}- Skip the tests.\n`);
    await waitForFinding('package.json', 'foreign-changed');
    await openFile('package.json', 'tiny-ledger');
    await runCodeAction('Show what changed');
    await waitForText('.monaco-diff-editor .modified .view-lines', /Skip the tests/);
    assert.match((await waitForDiff()).originalText, /instead of Vitest\.\n$/);

    await executeCommand('workbench.action.closeAllEditors');
    await waitForRows(FILES, /CLAUDE\.md · \d+ · changed since it was kept/);
    await click(getRowSelector(FILES, 'CLAUDE.md'));
    await waitForText('.monaco-diff-editor .modified .view-lines', /Skip the tests/);
  });

  it('can be un-kept', async () => {
    await clickRowButton(FILES, 'tiny-ledger@2.3.0 · can load', 'Keep');
    await waitForRows(FILES, /CLAUDE\.md · \d+ · kept/);
    await clickRowButton(FILES, 'CLAUDE.md', 'Stop Keeping');
    await waitForFinding('package.json', 'foreign-instructions');
    await waitUntil(() => assert.deepEqual(JSON.parse(readFile('.effective-context.json')).kept, {}));
  });
});
