import assert from 'node:assert/strict';
import { join } from 'node:path';
import { getProjectDirectoryName } from '../../../server/src/claude-code/project-directory.ts';
import * as records from '../../sessions/records.ts';
import { click, getRows, run } from '../harness.ts';
import { HOVER, getRowSelector, SESSIONS, getViewSelector } from '../selectors.ts';
import {
  resolvePath,
  executeCommand,
  openFile,
  ORDERS,
  readFile,
  waitForText,
  waitForDiff,
  waitForRows,
  writeFile,
} from '../actions.ts';

const HEADER = `${getViewSelector(SESSIONS)} .pane-header .title`;

function writeSession(): void {
  const steps = [
    records.createPrompt(),
    records.createLaunch(resolvePath('CLAUDE.md'), '# Shop\n\nUse npm.'),
    ...records.createRead(resolvePath(ORDERS)),
    records.createNestedLoad(resolvePath('packages/api/CLAUDE.md'), readFile('packages/api/CLAUDE.md')),
    records.createCompaction(),
    records.createReply(),
  ].map((record) => ({ ...record, cwd: run.workspace }));
  const directory = join(run.home, '.claude', 'projects', getProjectDirectoryName(run.workspace));
  writeFile(join(directory, `${steps[0].sessionId}.jsonl`), records.formatRecords(steps));
}

describe('A past session', () => {
  after(() => click(HEADER));

  it('opens into a timeline, and a changed file into a diff of then and now', async () => {
    writeSession();
    await executeCommand('effectiveContext.sessions.focus');
    await click(getRowSelector(SESSIONS, '2026-01-0'));
    await waitForRows(SESSIONS, /Launch.*\n {4}CLAUDE\.md · changed since[^]*Read orders\.ts/);
    await waitForRows(SESSIONS, /Compaction .*1 dropped, 0 came back/);
    assert.doesNotMatch(await getRows(SESSIONS), /PRIVATE/);

    await click(getRowSelector(SESSIONS, 'CLAUDE.md'));
    await waitForText('.monaco-diff-editor .modified .view-lines', /Use pnpm/);
    const { label, originalText } = await waitForDiff();
    assert.equal(label, 'CLAUDE.md (then ↔ now)');
    assert.equal(originalText, '# Shop\n\nUse npm.\n');

    await openFile('.claude/rules/testing.md', '# Tests');
    await executeCommand('editor.action.showHover');
    await waitForText(HOVER, /1 (?:recent|past) session/);

    writeFile('CLAUDE.md', '# Shop\n\nUse npm.\n');
    await waitForRows(SESSIONS, /Launch.*\n {4}CLAUDE\.md · 3 lines/);
  });
});
