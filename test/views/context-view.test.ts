import { describe, expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { findRow, formatRows, openViews } from './views.ts';

const createSkill = (description, body = 'Tag it.') => `---\ndescription: ${description}\n---\n${body}\n`;
const createFiles = (count, getEntry) => Object.fromEntries(Array.from({ length: count }, (_, i) => getEntry(i)));

test('each row has its name, its cost and a short reason', async () => {
  const { getContextRows } = await openViews({
    'home/.claude/CLAUDE.md': 'Mine.',
    'ws/CLAUDE.md': 'See @docs/a.md',
    'ws/docs/a.md': 'Imported.',
    'ws/.claude/rules/all.md': 'Always.',
    'ws/.claude/rules/types.md': createRule('crates/**'),
    'ws/crates/CLAUDE.md': 'Nested.',
    'ws/crates/lib.rs': '',
  });
  expect(formatRows(await getContextRows('ws/crates/lib.rs'))).toMatchInlineSnapshot(`
    "lib.rs | crates
    Started in ws/
    Main session | opus-5-6
    Total | 19 tokens
    Every session | 14 tokens
      ~/.claude/CLAUDE.md | 2 · user
      CLAUDE.md | 7 · project
        docs/a.md | 3 · imported
      all.md | 2 · no paths
    When Claude reads this file | 5 tokens
      crates/CLAUDE.md | 2 · nested
      types.md | 3 · crates/**
    Memory and compaction"
  `);
});

describe('the subject', () => {
  const CRATES = createFiles(40, (i) => [`ws/crates/openlogi-component-${i}/src/lib.rs`, '']);

  test('is told from the other files of its name, in its row and in the status of a pin', async () => {
    const { getContextView } = await openViews(CRATES);
    const { rows, status } = await getContextView('ws/crates/openlogi-component-7/src/lib.rs', { isPinned: true });
    expect(rows[0]).toMatchObject({ label: 'lib.rs', description: '…/openlogi-component-7/src', icon: 'pinned' });
    expect(status.text).toMatch(/^…\/openlogi-component-7\/src\/lib\.rs · /);
  });

  test('says that its file is gone', async () => {
    const { rows, status } = await (await openViews({})).getContextView('ws/src/a.ts', { isPinned: true });
    expect(rows[0]).toMatchObject({ description: 'file not found · src', tone: 'warning' });
    expect(status.text).toContain('a.ts (not found)');
  });

  test.each(['home/.claude/CLAUDE.md', undefined])('stays in the last project for the file %s', async (name) => {
    const files = { 'ws/a.ts': '', 'other/CLAUDE.md': 'Other.', 'home/.claude/CLAUDE.md': 'Mine.' };
    const { at, getContextView } = await openViews(files, { directories: ['ws', 'other'], git: ['ws', 'other'] });
    const params = { lastDirectory: at('other') };
    expect((await getContextView(name, params)).choices.launchDirectory).toBe(at('other'));
    expect((await getContextView('ws/a.ts', params)).choices.launchDirectory).toBe(at('ws'));
  });
});

test.each([
  [{ 'home/.claude/CLAUDE.md': 'Mine.' }, 'offer'],
  [{ 'ws/api/CLAUDE.md': 'Nested.' }, 'offer'],
  [{ 'ws/AGENTS.md': 'Shared.' }, 'rows'],
  [{}, 'welcome'],
])('with %j, the view shows the %s', async (files, expected) => {
  const rows = await (await openViews(files)).getContextRows();
  const shown = findRow(rows, 'Create project instructions') ? 'offer' : 'rows';
  expect(rows.length === 0 ? 'welcome' : shown).toBe(expected);
});

test('long runs of imports and rules fold, and a folded row has the cost of all that it hides', async () => {
  const { getContextRows } = await openViews({
    'ws/CLAUDE.md': Array.from({ length: 30 }, (_, i) => `@docs/${i}.md`).join('\n'),
    ...createFiles(30, (i) => [`ws/docs/${i}.md`, `Topic ${i}.`]),
    ...createFiles(20, (i) => [`ws/.claude/rules/${i}.md`, `Rule ${i}.`]),
  });
  const rows = await getContextRows();
  const [total, , imports, rules] = rows.slice(2).map(({ description }) => parseInt(description));
  expect(formatRows(rows)).toMatch(/\n {2}CLAUDE\.md \| \d+ · with 30 imports.*\n {2}20 project rules \|.*\nMemory/);
  expect(imports + rules).toBe(total);
});

describe('a rule', () => {
  test('with a warning ranks first among the missed rules, and opens its faulty pattern', async () => {
    const { getContextRows } = await openViews({
      ...createFiles(20, (i) => [`ws/.claude/rules/a${i}.md`, createRule('web/**')]),
      'ws/.claude/rules/z.md': '---\npaths:\n  - "web/**"\n  - "./api/**"\n---\nZ.\n',
      'ws/web/a.ts': '',
      'ws/api/a.ts': '',
      'ws/b.ts': '',
    });
    const rows = await getContextRows('ws/b.ts', {}, ['Not loaded']);
    expect(rows[rows.indexOf(findRow(rows, 'Not loaded')) + 1]).toMatchObject({
      description: '2 · bad pattern',
      range: { start: { line: 3 } },
      tone: 'warning',
    });
  });

  test.each([
    ['crates/openlogi-desktop/**', '…/openlogi-desktop/**'],
    ['crates/openlogi-desktop/src/**/*.rs', '…desktop/src/**/*.rs'],
    ['**/*.rs, docs/**', '**/*.rs'],
  ])('shows the pattern %s as %s', async (pattern, expected) => {
    const { getContextRows } = await openViews({ 'ws/.claude/rules/gui.md': createRule(pattern) });
    const rows = await getContextRows('ws/crates/openlogi-desktop/src/main.rs');
    expect(findRow(rows, 'gui.md').description).toBe(`3 · ${expected}`);
  });

  test('joins its patterns by "or"', async () => {
    const { getContextRows } = await openViews({ 'ws/.claude/rules/a.md': createRule('*.go, *.rs') });
    const { description, tooltip } = findRow(await getContextRows('ws/a.ts', {}, ['Not loaded']), 'a.md');
    expect(description).toBe('3 · *.go or *.rs');
    expect(tooltip).toMatch(/go or .*rs/);
  });

  test.each([
    ['---\npaths:\n  - **/*.ts\n  x: [\n---\n', 'broken paths'],
    ['---\nglobs: "*.ts"\n---\n', 'broken paths'],
    ['\n---\npaths: "*.ts"\n---\n', 'broken paths'],
    ['---\npaths: "**"\n---\n', 'all paths'],
    ['', 'no paths'],
  ])('that starts with %j has the reason %s', async (frontMatter, expected) => {
    const rows = await (await openViews({ 'ws/.claude/rules/a.md': `${frontMatter}Text.\n` })).getContextRows();
    const { description, tooltip } = findRow(rows, 'a.md');
    expect(description).toMatch(new RegExp(` · ${expected}$`));
    expect(tooltip.includes('without paths')).toBe(expected === 'no paths');
  });
});

test('listings and prompts are in their groups, or under Not loaded with a reason', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: './status' }] }] };
  const { getContextRows } = await openViews({
    'ws/CLAUDE.md': 'Root.',
    'ws/.claude/skills/release/SKILL.md': createSkill('Releases the shop.'),
    'ws/.claude/skills/flat.md': createSkill('Flat.'),
    'ws/.claude/commands/test.md': createSkill('Runs the tests.'),
    'ws/.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n',
    'ws/.claude/agents/nameless.md': createSkill('No name.'),
    'ws/.claude/output-styles/terse.md': 'Be terse.',
    'home/.claude/settings.json': JSON.stringify({ hooks, outputStyle: 'terse' }),
    'ws/node_modules/a/.claude/skills/promote/SKILL.md': createSkill('Promotes a.'),
    'ws/node_modules/a/index.js': '',
  });
  const rows = await getContextRows('ws/node_modules/a/index.js', {}, ['Total', 'Skills', 'Hooks', 'Not loaded']);
  expect(formatRows(rows)).toMatchInlineSnapshot(`
    "index.js | node_modules/a
    Started in ws/
    Main session | opus-5-6
    Total | 62 tokens
      Skills | 39 tokens · 2
      Subagents | 11 tokens · 1
      Commands | 7 tokens · 1
      Output styles | 3 tokens · 1
      Instruction files | 2 tokens · 1
      Size unknown | 1 item
    Every session | 31 tokens
      CLAUDE.md | 2 · project
      terse | 3 · output style
      Skills | 8 tokens · 1 listed
        release | 8 · 3 on use · project
      Commands | 7 tokens · 1 listed
      Subagents | 11 tokens · 1 listed
      Hooks | size unknown · 1 item
        SessionStart | size unknown · user
    When Claude reads this file | 31 tokens
      Skills | 31 tokens · 1 foreign · 1 listed
        promote | 31 · 3 on use · foreign
    Not loaded | 2 problems · 2 items
      nameless | no name · subagent
      flat | misplaced · skill
    Memory and compaction"
  `);
  expect(findRow(rows, 'promote')).toMatchObject({ tone: 'foreign', actions: ['keep'] });
});

test('the reader, the access method and the model change the rows', async () => {
  const { getContextRows, getContextView } = await openViews({
    'ws/AGENTS.md': 'Root.',
    'ws/api/AGENTS.md': 'Nested.',
    'ws/api/a.ts': '',
    'ws/.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n',
  });
  const getText = async (params) => formatRows(await getContextRows('ws/api/a.ts', params, ['Not loaded']));
  expect(await getText({ subagent: 'Explore' })).toMatch(/^Explore \|[^]*AGENTS\.md \| \d+ · not for Explore/m);
  expect(await getText({ via: 'shell' })).toMatch(/^Main session \| shell read[^]*AGENTS\.md \| \d+ · Read tool only/m);
  expect(await getText({ model: 'claude-haiku-4-5' })).toMatch(/^Main session \| haiku-4-5$/m);
  expect(await getText({ subagent: 'deleted' })).toMatch(/^Main session \| deleted not found/m);
  const { subagents } = (await getContextView()).choices;
  expect(subagents.map(({ name }) => name)).toEqual(expect.arrayContaining(['general-purpose', 'Plan', 'reviewer']));
});

test('each group shows the headroom of its budget', async () => {
  const { getContextRows } = await openViews({
    'ws/.effective-context.json': JSON.stringify({ version: 1, budgets: { launchTokens: 100, readTokens: 1 } }),
    'ws/CLAUDE.md': 'Root.',
    'ws/api/CLAUDE.md': 'Use it in one go.',
  });
  const rows = await getContextRows('ws/api/a.ts');
  expect(findRow(rows, 'Launch budget')).toMatchObject({ description: '98 left · limit 100', icon: 'dashboard' });
  expect(findRow(rows, 'Read budget')).toMatchObject({ description: '5 over · limit 1', tone: 'warning' });
});
