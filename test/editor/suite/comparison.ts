import assert from 'node:assert/strict';
import {
  executeCommand,
  openFile,
  pickItem,
  readFile,
  replaceText,
  waitForDiff,
  waitForRows,
  waitForText,
  writeFile,
} from '../actions.ts';
import { callBridge, click, fillInput, pressKey } from '../harness.ts';
import { filterByText, getViewSelector, LENS, NOTIFICATION, PICK } from '../selectors.ts';

const COMPARISON = 'Context Comparison';
const RULE = '.claude/rules/testing.md';

describe('Compare Context with…', () => {
  it('shows the changes since a branch as a tree, and opens the assembled text as a diff', async () => {
    const [rule, instructions] = [readFile(RULE), readFile('CLAUDE.md')];
    try {
      writeFile(RULE, rule.replace(/^---\n[^]*?\n---\n/, '---\npaths: packages/web/**\n---\n'));
      writeFile('CLAUDE.md', `${instructions}\nRound prices to cents.\n`);
      void executeCommand('effectiveContext.compare');
      await pickItem('main');
      await waitForRows(COMPARISON, /Every session · \+\d+ tokens\n +CLAUDE\.md · \+\d+/);
      await waitForRows(COMPARISON, /Changed files · 2\n +.*testing\.md · \+\d+ .*files/);

      await click(filterByText(`${getViewSelector(COMPARISON)} .monaco-list-row`, 'testing.md'));
      await waitForText('.monaco-diff-editor .view-lines', /=====/);
      const { label, originalText, modifiedText } = await waitForDiff();
      assert.match(label, /^Context for packages\/.* \(main ↔ working tree\)$/);
      assert.doesNotMatch(originalText, /Round prices/);
      assert.match(modifiedText, /Round prices/);
      await callBridge('takeScreenshot', 'comparison');
    } finally {
      writeFile(RULE, rule);
      writeFile('CLAUDE.md', instructions);
      await executeCommand('effectiveContext.closeComparison');
    }
  });

  it('says how to fetch a missing revision', async () => {
    void executeCommand('effectiveContext.compare');
    await waitForText(PICK, /HEAD/);
    await fillInput('release');
    await waitForText(PICK, /release/);
    await pressKey('Enter');
    await waitForText(NOTIFICATION, /Cannot find the revision/);
  });

  it('counts the files that a rule gains and loses while its paths differ from HEAD', async () => {
    const editor = await openFile(RULE);
    await replaceText(editor, 'paths:\n', 'paths:\n  - "packages/web/**"\n');
    await waitForText(LENS, /gains \d+ files? and loses 0 since HEAD/);
  });
});
