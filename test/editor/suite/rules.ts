import assert from 'node:assert/strict';
import { click, waitUntil, getStyle, getTexts } from '../harness.ts';
import { HOVER, LENS, PICK, filterByText } from '../selectors.ts';
import {
  runCodeAction,
  executeCommand,
  waitForFinding,
  waitForNoFinding,
  openFile,
  replaceText,
  waitForText,
  writeFile,
} from '../actions.ts';

const API = '.claude/rules/api.md';
const PAYMENTS = '.claude/rules/payments.md';

describe('A file in .claude/rules', () => {
  it('has a lens with its size, and one that lists what it matches', async () => {
    const { document } = await openFile(API);
    assert.equal(document.languageId, 'instructions');
    await waitForText(LENS, /4 of 200 lines · ~\d+ tokens · 2 instructions · loads on a matching read/);
    await click(filterByText(`${LENS} a`, '2 files match'));
    await waitForText(PICK, /^packages\/api\/src\/orders\.test\.ts\npackages\/api\/src\/orders\.ts$/);
  });

  it('has a hover that describes its scope', async () => {
    await openFile(API, '# API');
    await executeCommand('editor.action.showHover');
    await waitForText(
      HOVER,
      /files that end in \.ts anywhere below packages\/api[^]*orders\.ts[^]*Dropped at compaction/,
    );
  });

  it('has a warning on a pattern that matches nothing, and a fix that can be undone', async () => {
    const { document } = await openFile(PAYMENTS, './packages');
    const { range } = await waitForFinding(PAYMENTS, 'pattern-matches-nothing');
    assert.equal(document.getText(range), './packages/api/src/**');
    await waitUntil(async () => assert.equal((await getTexts('.squiggly-warning')).length, 1));
    await runCodeAction('packages/api/src/**');
    await waitForNoFinding(PAYMENTS, 'pattern-matches-nothing');
    await waitForText(LENS, /2 files match/);
    await executeCommand('undo');
    await waitForFinding(PAYMENTS, 'pattern-matches-nothing');
  });

  it('has the text that never reaches the model dimmed', async () => {
    const editor = await openFile(API);
    await replaceText(editor, '# API handlers', '<!-- draft -->\n\n# API handlers');
    const getOpacity = (word) => getStyle(filterByText('.view-line span span', word), 'opacity');
    await waitUntil(async () =>
      assert.deepEqual(
        [await getOpacity('paths'), await getOpacity('draft'), await getOpacity('handlers')],
        ['0.6', '0.6', '1'],
      ),
    );
  });
});

describe('An imported file of any type', () => {
  it('gets lenses and findings as the user types', async () => {
    writeFile('docs/notes.txt', 'Keep notes short.\n');
    await replaceText(await openFile('CLAUDE.md'), '@docs/architecture.md', '@docs/notes.txt');
    await waitForText(LENS, /notes\.txt adds 1 line/);
    const editor = await openFile('docs/notes.txt');
    await waitForText(LENS, /^1 of 200 lines.*loads in every session/);
    await replaceText(editor, 'short.', 'short. See @./missing.md');
    await waitForFinding('docs/notes.txt', 'import-not-found');
    assert.ok(editor.document.isDirty);
  });
});
