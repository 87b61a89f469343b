import { expect, test } from 'vitest';
import { createMemoryTree } from '../support/memory.ts';
import { createRule, createDiskTree } from '../support/tree.ts';
import { checkRule } from './check.ts';

const CODE = 'budget-exceeded';
const CONFIG = 'ws/.effective-context.json';
const createWords = (count) => 'word '.repeat(count);
const createSkill = (wordCount) => `---\ndescription: ${createWords(wordCount)}\n---\n${createWords(500)}`;
const LAUNCH_FILES = { 'ws/CLAUDE.md': createWords(100), 'ws/.claude/rules/style.md': createWords(200) };
const READ_FILES = {
  'ws/CLAUDE.md': createWords(1000),
  'ws/.claude/rules/api.md': createRule('api/**/*.ts') + createWords(57),
  'ws/api/CLAUDE.md': createWords(50),
  ...{ 'ws/api/a.ts': '', 'ws/api/b.ts': '', 'ws/api/notes.txt': '', 'ws/web/c.ts': '' },
};

test('the launch budget names the largest items, and allows exactly its limit', () => {
  expect(checkRule(CODE, { ...LAUNCH_FILES, [CONFIG]: '{"budgets": {"launchTokens": «299»}}' }).findings).toMatchObject(
    [
      {
        severity: 'error',
        message:
          'Every session starts with ~300 tokens, 1 over budgets.launchTokens (299). Largest: .claude/rules/style.md (~200) and CLAUDE.md (~100).',
      },
    ],
  );
  checkRule(CODE, { ...LAUNCH_FILES, [CONFIG]: '{"budgets": {"launchTokens": 300}}' });
});

test('listings and prompts count as in explain, and many listings are one item', async () => {
  const { messages, analysis, cwd } = checkRule(CODE, {
    ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`ws/.claude/skills/${name}/SKILL.md`, createSkill(30)])),
    'ws/.claude/output-styles/terse.md': createWords(50),
    'ws/.claude/settings.json': '{"outputStyle": "terse"}',
    [CONFIG]: '{"budgets": {"launchTokens": «10»}}',
  });
  const { totals } = await analysis().getContext({ launchDirectory: cwd });
  expect(messages[0]).toMatch(new RegExp(`~${totals.tokens} tokens.*the listing of 4 skills.*terse\\.md`));
});

test("the user's own files do not count", () => {
  checkRule(CODE, {
    ...LAUNCH_FILES,
    'home/.claude/CLAUDE.md': 'Mine.',
    [CONFIG]: '{"budgets": {"launchTokens": 300}}',
  });
});

test('each launch directory has the launch budget', () => {
  const files = { ...READ_FILES, [CONFIG]: '{"launchFolders": ["api"], "budgets": {"launchTokens": «1000»}}' };
  expect(checkRule(CODE, files).messages).toEqual([expect.stringMatching(/~1,050 tokens.*started in api\//)]);
});

test('the read budget limits what a read adds, and names the source files', () => {
  expect(checkRule(CODE, { ...READ_FILES, [CONFIG]: '{"budgets": {"readTokens": «100»}}' }).messages).toEqual([
    'A read of api/a.ts adds ~110 tokens, 10 over budgets.readTokens (100). Largest: .claude/rules/api.md (~60) and api/CLAUDE.md (~50). Also over budget: api/b.ts.',
  ]);
});

test('check shows the headroom as text and as JSON', () => {
  const { cli, at } = createDiskTree({
    ...READ_FILES,
    [CONFIG]: '{"budgets": {"launchTokens": 1500, "readTokens": 200}}',
  });
  expect(cli('check').stdout).toContain(
    'Launch budget: ~1,000 of 1,500 tokens, 500 left\nRead budget: ~110 of 200 tokens, 90 left (heaviest read: api/a.ts)\n',
  );
  expect(cli('check', '--json').json().budgets).toMatchObject([
    { budget: 'launchTokens', limit: 1500, tokens: 1000, headroom: 500, largestItems: [{ path: at('ws/CLAUDE.md') }] },
    { budget: 'readTokens', limit: 200, tokens: 110, headroom: 90, file: at('ws/api/a.ts') },
  ]);
});

test('a long file has the same size with either line ending', async () => {
  const measure = async (lineEnding) => {
    const fixture = createMemoryTree({
      'ws/CLAUDE.md': `Keep functions small, and name them well.${lineEnding}`.repeat(20_000),
    });
    return (await fixture.analysis().getContext({ launchDirectory: fixture.cwd })).totals.tokens;
  };
  expect(await measure('\r\n')).toBe(await measure('\n'));
});

test('file-too-long counts tokens, unless a budget covers the file', () => {
  const text = `${createWords(600)}\n`.repeat(151);
  expect(checkRule('file-too-long', { 'ws/CLAUDE.md': `«Start.»\n${text}` }).messages).toEqual([
    expect.stringMatching(/~90,\d{3} tokens of this file in 152 lines/),
  ]);
  checkRule('file-too-long', { 'ws/CLAUDE.md': `«Start.»\n${text}`, [CONFIG]: '{"budgets": {"readTokens": 10}}' });
  for (const config of ['{"budgets": {"launchTokens": 100000}}', '{"thresholds": {"fileTokens": 100000}}'])
    checkRule('file-too-long', { 'ws/CLAUDE.md': text, [CONFIG]: config });
});
