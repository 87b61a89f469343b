import { expect, test } from 'vitest';
import { createMemoryTree } from '../support/memory.ts';
import { createRule, createDiskTree } from '../support/tree.ts';

function openWorkspace(workspace) {
  const analysisHost = workspace.createAnalysisHost();
  analysisHost.applyChange({ kind: 'directories', editorPaths: [workspace.at('ws')] });
  return { ...workspace, analysisHost };
}

test('a snapshot keeps the document text that it was taken with', async () => {
  const { analysisHost, at } = openWorkspace(createMemoryTree({ 'ws/CLAUDE.md': 'Saved.' }));
  const before = analysisHost.getSnapshot();
  analysisHost.applyChange({ kind: 'edit', path: at('ws/CLAUDE.md'), text: 'Unsaved.', version: 1 });
  expect((await analysisHost.getSnapshot().editor.getAssembledDocument({})).text).toContain('Unsaved.');
  expect((await before.editor.getAssembledDocument({})).text).toContain('Saved.');
});

test('queries about one file do not need the index, and pattern matches appear once it is updated', async () => {
  const files = { 'ws/.claude/rules/a.md': createRule('src/**'), 'ws/src/a.ts': '' };
  const { analysisHost, at } = openWorkspace(createMemoryTree(files));
  const getMatches = () => analysisHost.getSnapshot().editor.getMatchingFiles({ path: at('ws/.claude/rules/a.md') });
  expect(
    (await analysisHost.getSnapshot().editor.getAssembledDocument({ filePath: at('ws/src/a.ts') })).text,
  ).toContain('A rule.');
  expect([analysisHost.isIndexing, await getMatches()]).toEqual([true, []]);
  await analysisHost.updateIndex();
  expect([analysisHost.isIndexing, await getMatches()]).toEqual([
    false,
    [{ path: at('ws/src/a.ts'), label: 'src/a.ts' }],
  ]);
});

test('a long query stops when its signal is aborted', async () => {
  const { analysisHost } = openWorkspace(createMemoryTree({ 'ws/a/CLAUDE.md': 'A.' }));
  await analysisHost.updateIndex();
  const controller = new AbortController();
  const paths = analysisHost.getSnapshot(controller.signal).editor.getDiagnosticPaths();
  setImmediate(() => controller.abort());
  await expect(paths).rejects.toMatchObject({ name: 'AbortError' });
});

test('a modification matters only for a file that a query has read', async () => {
  const { analysisHost, at } = openWorkspace(
    createDiskTree({ 'ws/CLAUDE.md': '@a.md', 'ws/a.md': 'A.', 'ws/build.log': '' }),
  );
  await analysisHost.updateIndex();
  await analysisHost.getSnapshot().editor.getDiagnosticPaths();
  const modifyFile = (name) => analysisHost.applyChange({ kind: 'modify', path: at(name) });
  expect(['ws/a.md', 'ws/build.log', 'ws/.git/objects/ab'].map(modifyFile)).toEqual([true, false, false]);
});
