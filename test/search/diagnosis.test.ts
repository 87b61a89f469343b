import { describe, expect, test } from 'vitest';
import { createDefinition, findBestMatch, formatLocation } from './support.ts';

const LINE = 'Quote every identifier.';
const QUERY = 'quote identifiers';
const MEMORY = 'home/.claude/projects/${SLUG}-ws/memory';
const STYLE = { 'ws/.claude/output-styles/terse.md': createDefinition('terse', LINE) };
const SUBAGENT = { 'ws/.claude/agents/reviewer.md': createDefinition('reviewer', LINE) };
const createSettings = (settings) => ({ 'ws/.claude/settings.json': JSON.stringify(settings) });
const createRule = (pattern) => ({
  'ws/.claude/rules/a.md': `---\npaths: ["${pattern}"]\n---\n${LINE}`,
  'ws/db/a.sql': '',
});

describe('step 1', () => {
  test.each([
    ['the project file', { 'ws/CLAUDE.md': LINE }, {}, 'project instructions'],
    ['the user file', { 'home/.claude/CLAUDE.md': LINE }, {}, 'user instructions'],
    ['the managed file', { 'managed/CLAUDE.md': LINE }, {}, 'managed instructions'],
    ['managed settings', { 'managed/managed-settings.json': JSON.stringify({ claudeMd: LINE }) }, {}, 'claudeMd'],
    ['memory', { [`${MEMORY}/MEMORY.md`]: LINE }, {}, 'auto memory'],
    ['a matching rule', createRule('db/**'), { file: 'ws/db/a.sql' }, 'matches db/**'],
    ['the selected output style', { ...STYLE, ...createSettings({ outputStyle: 'terse' }) }, {}, 'output style'],
    ["the reader's prompt", SUBAGENT, { subagent: 'reviewer' }, 'agent prompt'],
    [
      'a description',
      { 'ws/.claude/skills/a/SKILL.md': createDefinition('a', '', `description: ${LINE}`) },
      {},
      'listing',
    ],
  ])('text in %s is loaded', async (_, files, params, reason) => {
    const match = await findBestMatch(files, QUERY, params);
    expect(match).toMatchObject({ loaded: true, reason: expect.stringContaining(reason), fixes: [] });
  });

  test.each([
    ['another directory', { 'ws/db/CLAUDE.md': LINE }, /reads a file in db\//, /move it to CLAUDE\.md/],
    [
      'an import of another directory',
      { 'ws/db/CLAUDE.md': '@a.md', 'ws/db/a.md': LINE },
      /imported by db\/CLAUDE/,
      /move/,
    ],
    ['a rule for other files', createRule('db/**'), /only for db\/\*\*/, /change paths/],
    ['a rule with a broken pattern', createRule('./db/**'), /\.\/db/, /db\/\*\*/],
    ['a misnamed file', { 'ws/db/claude.md': LINE }, /looks only for db\/CLAUDE\.md/, /^Rename/],
    ['a shadowed AGENTS.md', { 'ws/CLAUDE.md': 'Hello.', 'ws/AGENTS.md': LINE }, /shadowed/, /^Import/],
    [
      'an excluded file',
      { 'ws/CLAUDE.md': LINE, ...createSettings({ claudeMdExcludes: ['**/CLAUDE.md'] }) },
      /excluded/,
      /^Remove|^Include/,
    ],
    [
      'a mistyped import',
      { 'ws/CLAUDE.md': '@style.md', 'ws/docs/style.md': LINE },
      /import does not work/,
      /@docs\/style\.md/,
    ],
    [
      'a misparsed import',
      { 'ws/CLAUDE.md': 'See (@docs/style.md)', 'ws/docs/style.md': LINE },
      /import does not work/,
      /@docs\/style\.md|space|import/i,
    ],
    [
      'an external import',
      { 'ws/CLAUDE.md': '@../other/a.md', 'other/a.md': LINE },
      /outside the launch directory/,
      /./,
    ],
    [
      'a memory topic file',
      { [`${MEMORY}/MEMORY.md`]: 'Index.', [`${MEMORY}/sql.md`]: LINE },
      /reference from .*MEMORY\.md/,
      /move/,
    ],
    ['a skill', { 'ws/.claude/skills/a/SKILL.md': createDefinition('a', LINE) }, /when the skill is invoked/, /move/],
    [
      'a nested skill',
      { 'ws/db/.claude/skills/a/SKILL.md': createDefinition('a', LINE) },
      /nested skill for db\//,
      /move/,
    ],
    [
      'a misplaced skill',
      { 'ws/.claude/skills/a.md': createDefinition('a', LINE) },
      /expects .*a\/SKILL\.md/,
      /a\/SKILL\.md/,
    ],
    [
      "a skill's reference",
      { 'ws/.claude/skills/a/SKILL.md': createDefinition('a', ''), 'ws/.claude/skills/a/docs/b.md': LINE },
      /reference from/,
      /move/,
    ],
    ['a command', { 'ws/.claude/commands/a.md': `Intro.\n\n${LINE}` }, /when the command is invoked/, /move/],
    ['a subagent', SUBAGENT, /only that subagent gets/, /move/],
    ['an unselected output style', STYLE, /does not select it/, /outputStyle/],
  ])('text in %s is not loaded, and has a fix', async (_, files, reason, fix) => {
    const match = await findBestMatch(files, QUERY, { file: 'ws/src/a.ts' });
    expect(match).toMatchObject({ text: LINE, loaded: false, reason: expect.stringMatching(reason) });
    expect(match.fixes[0]).toMatch(fix);
    expect(match.fixes.join()).not.toContain('Ignore this');
  });

  test('the reader decides', async () => {
    const match = await findBestMatch({ 'ws/CLAUDE.md': LINE }, QUERY, { subagent: 'Explore' });
    expect(match).toMatchObject({ loaded: false, reason: expect.stringContaining('Explore subagent does not get') });
    expect(match.fixes).toEqual([expect.stringContaining('task')]);
  });
});

describe('step 2', () => {
  const longDescription = `description: ${'Handles many cases. '.repeat(100)}${LINE}`;
  test.each([
    ['comment', { 'ws/CLAUDE.md': `Hello.\n\n<!--\nFirst.\n${LINE}\n-->\n` }, 5],
    ['comment', { 'ws/CLAUDE.md': `Hello.\n\n<!-- ${LINE} -->\n` }, 3],
    ['front-matter', { 'ws/.claude/rules/a.md': `---\ndescription: ${LINE}\n---\nHello.` }, 2],
    [
      'front-matter',
      { 'ws/.claude/skills/a/SKILL.md': createDefinition('a', '', `description: A.\nnote: ${LINE}`) },
      4,
    ],
    ['truncated', { [`${MEMORY}/MEMORY.md`]: `${'- Fact.\n'.repeat(200)}- ${LINE}` }, 201],
    ['truncated', { 'ws/.claude/skills/a/SKILL.md': createDefinition('a', '', longDescription) }, 3],
  ])('text in the part %s is not loaded (%#)', async (part, files, line) => {
    const match = await findBestMatch(files, QUERY);
    expect(match).toMatchObject({ part, line, loaded: false, reason: expect.stringMatching(/strips|truncated/) });
    expect(match.fixes).not.toEqual([]);
    expect(match.survivesCompaction).toBeNull();
  });

  test('the last line before the truncation is loaded, and so is a comment inside a paragraph', async () => {
    const memory = { [`${MEMORY}/MEMORY.md`]: `${'- Fact.\n'.repeat(199)}- ${LINE}\n- Fact.` };
    expect(await findBestMatch(memory, QUERY)).toMatchObject({ part: 'body', loaded: true });
    expect(await findBestMatch({ 'ws/CLAUDE.md': `Hello <!-- ${LINE} --> there.` }, QUERY)).toMatchObject({
      loaded: true,
    });
  });

  test('only a file that loads at launch survives compaction', async () => {
    const getSurvival = async (name) =>
      (await findBestMatch({ [name]: LINE }, QUERY, { file: 'ws/db/a.sql' })).survivesCompaction;
    expect(await Promise.all(['ws/CLAUDE.md', 'ws/db/CLAUDE.md', 'ws/db/claude.md'].map(getSurvival))).toEqual([
      true,
      false,
      null,
    ]);
  });
});

test('step 3 lists only text that is sent in this context', async () => {
  const files = {
    'ws/CLAUDE.md': '- Never commit unless I ask.\n- Use zod.\n\n<!-- Commit hourly. -->\n',
    'ws/a/CLAUDE.md': 'Commit after every step.',
    'ws/b/CLAUDE.md': 'Commit once a day.',
  };
  const { related } = await findBestMatch(files, 'never commit unless I ask', { file: 'ws/a/x.ts' });
  expect(related.map(formatLocation)).toEqual(['a/CLAUDE.md:1']);
});

describe('step 4', () => {
  const files = {
    'ws/CLAUDE.md': '- Never run `git stash`.\n- Use tabs.\n- Never run `git push` to main.\n\nThe sky is blue.',
  };

  test('counts the other instructions', async () => {
    expect((await findBestMatch(files, 'tabs')).competingInstructions).toBe(2);
  });

  test.each([
    ['stash', {}, { status: 'deny-rule', denyRules: ['Bash(git stash *)'] }],
    ['stash', createSettings({ permissions: { deny: ['Bash(git stash *)'] } }), { status: 'enforced', denyRules: [] }],
    ['push', {}, { status: 'hook', denyRules: [] }],
    ['tabs', {}, { status: 'none', denyRules: [] }],
  ])('says what could enforce “%s” (%#)', async (text, settings, enforcement) => {
    expect((await findBestMatch({ ...files, ...settings }, text)).enforcement).toEqual(enforcement);
  });
});
