import { expect, test } from 'vitest';
import { createMemoryTree } from '../support/memory.ts';

const FILES = {
  'ws/CLAUDE.md': '- Never run `git stash`.\n- Keep answers short.\n',
  'ws/.claude/rules/db.md': '---\npaths: ["db/**"]\n---\nExplain your reasoning in detail.\n',
  'ws/db/CLAUDE.md': 'Be concise.\n',
  'ws/db/a.sql': '',
};

async function openWorkspace() {
  const { createAnalysisHost, at } = createMemoryTree(FILES);
  const analysisHost = createAnalysisHost();
  analysisHost.applyChange({ kind: 'directories', editorPaths: [at('ws')] });
  await analysisHost.updateIndex();
  return { at, analysisHost, getEditor: (signal = undefined) => analysisHost.getSnapshot(signal).editor };
}

test('live results follow the active file and unsaved text', async () => {
  const { at, analysisHost, getEditor } = await openWorkspace();
  const getDetails = async (text, name) =>
    (await getEditor().listMatches({ text, filePath: at(name) })).map(({ detail }) => detail);
  expect(await getDetails('reasoning', 'ws/db/a.sql')).toEqual(['.claude/rules/db.md:4 · loaded']);
  expect(await getDetails('reasoning', 'ws/a.ts')).toEqual(['.claude/rules/db.md:4 · not loaded: only for db/**']);
  expect(await getDetails('reasoning', 'ws/.claude/rules/db.md')).toEqual([
    expect.stringContaining('waits for a read'),
  ]);
  analysisHost.applyChange({ kind: 'edit', path: at('ws/CLAUDE.md'), text: 'Use tabs.', version: 1 });
  expect(await getDetails('tabs', 'ws/a.ts')).toEqual(['CLAUDE.md:1 · loaded']);
});

test('the diagnosis offers the deny rule as a fix', async () => {
  const { getEditor } = await openWorkspace();
  const [{ matchId }] = await getEditor().listMatches({ text: 'stash' });
  const rows = await getEditor().diagnoseMatch({ text: 'stash', matchId });
  expect(rows.filter(({ fix }) => fix).map(({ label }) => label)).toEqual([
    expect.stringContaining('Add Bash(git stash *)'),
  ]);
  expect(await getEditor().diagnoseMatch({ text: 'answers', matchId })).toEqual([]);
});

test("the instructions related to a rule's line come from a read that loads the rule", async () => {
  const { at, getEditor } = await openWorkspace();
  const findPaths = async (line) =>
    (
      await getEditor().findRelatedLocations({ path: at('ws/.claude/rules/db.md'), position: { line, character: 0 } })
    ).map(({ path }) => path);
  expect((await findPaths(3)).toSorted()).toEqual([at('ws/CLAUDE.md'), at('ws/db/CLAUDE.md')]);
  expect(await findPaths(4)).toEqual([]);
});

test('a search stops when its signal is aborted', async () => {
  const { getEditor } = await openWorkspace();
  const controller = new AbortController();
  const rows = getEditor(controller.signal).listMatches({ text: 'stash' });
  setImmediate(() => controller.abort());
  await expect(rows).rejects.toMatchObject({ name: 'AbortError' });
});
