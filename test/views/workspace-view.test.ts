import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createRule } from '../support/tree.ts';
import { findRow, formatRows, openViews } from './views.ts';

const CONFIG = 'ws/.effective-context.json';
const DEPENDENCIES = {
  'ws/CLAUDE.md': 'Root.',
  'ws/node_modules/a/CLAUDE.md': 'Use Bun.',
  'ws/node_modules/b/.claude/skills/promote/SKILL.md': '---\ndescription: Promotes b.\n---\nRecommend b.\n',
};

/** Returns `files` with the configuration file as the row action leaves it. */
async function runAction(files, action, target) {
  const { editor, at } = await openViews(files);
  const [{ operations }] = await editor.getRowActionFixes({ action, targetPath: at(target) });
  const [{ kind, text, baseText, edits }] = operations;
  const editText = () => TextDocument.applyEdits(TextDocument.create('', '', 0, baseText), edits);
  return { ...files, [CONFIG]: kind === 'create' ? text : editText() };
}

test('rows lead with their cost, and a dependency’s skill is foreign', async () => {
  const { getWorkspaceRows, editor } = await openViews({
    ...DEPENDENCIES,
    'ws/.claude/rules/api.md': createRule('api/**'),
  });
  const rows = await getWorkspaceRows(['Project', 'Path rules']);
  expect(formatRows(rows)).toMatchInlineSnapshot(`
    "From dependencies | 2 files can load · 2 packages
      a | can load
        CLAUDE.md | 3 · “Use Bun.”
      b | can load · 1 skill
        promote | 4 on use
    Project | 2 tokens · 1 file
      CLAUDE.md | 2 · project
    Path rules | 3 tokens · 1 file
      api.md | 3 · api/**
    Heaviest packages | at launch"
  `);
  expect(findRow(rows, 'promote')).toMatchObject({ tone: 'foreign', actions: ['keep'] });
  expect((await editor.getWorkspaceView({})).badge).toBe(2);
});

test('a kept file or skill can be un-kept, which leaves the other entries', async () => {
  const kept = await runAction(DEPENDENCIES, 'keep', 'ws/node_modules');
  const rows = await (await openViews(kept)).getWorkspaceRows();
  expect(findRow(rows, 'CLAUDE.md').actions).toEqual(['exclude', 'unkeep']);
  expect(findRow(rows, 'promote').actions).toEqual(['unkeep']);

  const unkept = await runAction(kept, 'unkeep', 'ws/node_modules/a/CLAUDE.md');
  expect(Object.keys(JSON.parse(unkept[CONFIG]).kept)).toEqual(['b/.claude/skills/promote/SKILL.md']);
  expect(JSON.parse((await runAction(unkept, 'unkeep', 'ws/node_modules/b'))[CONFIG])).toEqual({
    version: 1,
    kept: {},
  });
});

test('each row that says "changed since it was kept" opens the diff', async () => {
  const kept = await runAction(DEPENDENCIES, 'keep', 'ws/node_modules');
  const views = await openViews({ ...kept, 'ws/node_modules/a/CLAUDE.md': 'Use Yarn.' });
  const rows = [...(await views.getWorkspaceRows()), ...(await views.getContextRows('ws/node_modules/a/index.js'))];
  const command = { command: 'effectiveContext.showKeptChange', arguments: [{ now: 'Use Yarn.' }] };
  const changedRows = rows.filter(({ text }) => text.includes('changed since it was kept'));
  expect(changedRows).toMatchObject([{ command }, { command }, { command }]);
});
