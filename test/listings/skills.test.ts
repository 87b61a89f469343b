// The recorded cases cover what is listed. These tests cover the reasons, spans and sizes that no recording shows.
import { describe, expect, test } from 'vitest';
import { listContextItems } from '../../server/src/analysis/context-items.ts';
import { resolveProjectListings } from '../../server/src/analysis/context-listings.ts';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { BROKEN_YAML, createDocument, createPluginFiles, createProject } from './support.ts';

const SKILL = createDocument('description: Ships.');

describe('misplaced skills', () => {
  test.each([
    ['skills/ship.md', 'flat-file'],
    ['skills/ops/ship/SKILL.md', 'category-directory'],
    ['skills/ship/skill.md', 'file-name'],
    ['skills/ship/ship.md', 'file-name'],
    ['skill/ship/SKILL.md', 'directory-name'],
    ['Skills/ship.md', 'directory-name'],
  ])('%s is reported as %s, with the expected path', async (path, mistake) => {
    const project = createProject({ [`ws/.claude/${path}`]: SKILL });
    const expected = project.at('ws/.claude/skills/ship/SKILL.md');
    expect((await project.getReport()).notListed).toMatchObject([
      { path: project.at(`ws/.claude/${path}`), cause: { kind: 'misplaced', mistake, expected } },
    ]);
  });

  test('a skill in an archive directory is not a fault', async () => {
    const { notListed } = await createProject({ 'ws/.claude/skills/archive/ship/SKILL.md': SKILL }).getReport();
    expect(notListed).toMatchObject([{ cause: { kind: 'misplaced' }, display: { rank: 'elsewhere' } }]);
  });

  test('supporting files, documentation and skills for other tools are not reported', async () => {
    const { getReport } = createProject({
      'ws/.claude/skills/README.md': '# Skills',
      'ws/.claude/skills/CURATION.md': '# Sources',
      'ws/.claude/skills/ship/SKILL.md': SKILL,
      'ws/.claude/skills/ship/reference.md': SKILL,
      'ws/.claude/skills/ship/templates/new/SKILL.md': SKILL,
      'ws/.claude/skills/shared/style.md': '# Style',
      'ws/.agents/skills/other/SKILL.md': SKILL,
    });
    expect(await getReport()).toMatchObject({ listed: [{ name: 'ship' }], notListed: [] });
  });
});

test('a name that another layer takes names the file that is used', async () => {
  const { getReport, at } = createProject({
    'home/.claude/skills/ship/SKILL.md': SKILL,
    'ws/.claude/skills/ship/SKILL.md': SKILL,
  });
  expect((await getReport()).notListed).toMatchObject([
    {
      path: at('ws/.claude/skills/ship/SKILL.md'),
      reason: '~/.claude/skills/ship/SKILL.md has the same name and takes precedence',
    },
  ]);
});

test.each([
  [createDocument(`description: Ships.\n${BROKEN_YAML}`), 'broken-front-matter'],
  [`\n${SKILL}`, 'unrecognized-front-matter'],
  [createDocument('description: [a, b]'), 'wrong-type'],
  ['# Ship\n\n```\n---\ndescription: An example.\n---\n```\n', 'no-description'],
  [SKILL, undefined],
])('%j has the description fallback %s', async (text, fallback) => {
  const { listed } = await createProject({ 'ws/.claude/skills/a/SKILL.md': text }).getReport();
  expect(listed.map(({ descriptionFallback }) => descriptionFallback)).toEqual([fallback]);
});

test('the length limit and the budget are distinguished, and the budget depends on the model', async () => {
  const { getReport } = createProject({
    'ws/.claude/skills/a/SKILL.md': createDocument(`description: ${'x'.repeat(2000)}`),
    'ws/.claude/skills/b/SKILL.md': createDocument(`description: ${'x'.repeat(1000)}`),
  });
  const large = await getReport();
  expect(large.listed.map(({ truncation }) => truncation)).toEqual([
    { cause: 'length-limit', fullLength: 2000, listedLength: 1536 },
    undefined,
  ]);
  expect(large.notes).toEqual([]);
  const small = await getReport({ model: 'claude-haiku-4-5' });
  expect(small.listed.map(({ truncation }) => truncation.cause)).toEqual(['budget', 'budget']);
  expect(small.notes).toMatchObject([{ message: expect.stringContaining('on claude-haiku-4-5 is 8,000') }]);
});

test('a recent use outweighs more uses long ago', async () => {
  const skillUsage = {
    a: { usageCount: 100, lastUsedAt: Date.now() - 14 * 24 * 60 * 60 * 1000 },
    b: { usageCount: 26, lastUsedAt: Date.now() },
  };
  const skill = createDocument(`description: ${'x'.repeat(60)}`);
  const { getReport } = createProject(
    {
      'ws/.claude/skills/a/SKILL.md': skill,
      'ws/.claude/skills/b/SKILL.md': skill,
      'home/.claude.json': JSON.stringify({ skillUsage }),
    },
    { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '85', CLAUDE_CODE_DISABLE_BUNDLED_SKILLS: '1' } },
  );
  expect((await getReport()).listed.map(({ truncation }) => truncation?.cause)).toEqual(['budget', undefined]);
});

test('the total counts listing entries by kind, and not the bodies', async () => {
  const { listed, totals } = await createProject({
    'ws/CLAUDE.md': 'Root.',
    'ws/.claude/skills/ship/SKILL.md': createDocument('description: Ships.', 'One.\nTwo.\nThree.'),
    'ws/.claude/commands/fix.md': 'Fixes.',
  }).getReport();
  expect(listed).toMatchObject([{ kind: 'skill', lines: 1, body: { lines: 3 } }, { kind: 'command' }]);
  expect(totals).toMatchObject({
    lines: 3,
    byKind: { instructions: { count: 1 }, skill: { count: 1, tokens: listed[0].tokens }, command: { count: 1 } },
  });
});

test("a dependency's skill is foreign, and git-ignored once git ignores it", async () => {
  const project = createProject({ 'ws/node_modules/dep/.claude/skills/a/SKILL.md': SKILL });
  const query = { filePath: 'ws/node_modules/dep/a.js' };
  expect((await project.getReport(query)).listed).toMatchObject([{ origin: 'foreign', package: { name: 'dep' } }]);
  project.write('ws/.gitignore', 'node_modules\n');
  expect((await project.getReport(query)).notListed).toMatchObject([{ cause: { kind: 'git-ignored' } }]);
});

test('bad input gets a reason and hides no other item', async () => {
  const { listed, notListed } = await createProject({
    ...createPluginFiles('{"name": "kit",}'),
    'market/kit/skills/a/SKILL.md': SKILL,
    'ws/.claude/skills/dangling': { link: 'nowhere' },
    'ws/.claude/skills/directory/SKILL.md/x': '',
    'ws/.claude/skills/huge/SKILL.md': { repeat: 'x', times: 1_000_001 },
    'ws/.claude/skills/long/SKILL.md': createDocument(`description: ${'x'.repeat(66_000)}`),
    'ws/.claude/skills/cycle/SKILL.md': createDocument('description: Cycle.\nwhen_to_use: &a [*a, {toString: 1}]'),
    'ws/.claude/commands/loop': { link: '.' },
    'ws/.claude/commands/ok.md': SKILL,
  }).getReport();
  expect(listed.map(({ name }) => name)).toEqual(['cycle', 'ok']);
  expect(notListed.map(({ name, cause }) => [name, cause.kind])).toEqual([
    ['dangling', 'broken-link'],
    ['directory', 'folder'],
    ['huge', 'size-limit'],
    ['long', 'size-limit'],
    ['kit@shop', 'invalid-manifest'],
  ]);
});

test('a skill that is a link to a secret file is withheld', async () => {
  const { getText } = createProject({
    'ws/.env': 'DATABASE_URL=postgres://internal\n',
    'ws/.claude/skills/a/SKILL.md': { link: '../../../.env' },
  });
  expect(await getText()).not.toContain('postgres');
  expect(await getText({ showSecrets: true })).toContain('- a: DATABASE_URL=postgres://internal');
});

test('the project-wide results include scoped and nested definitions', () => {
  const { project } = createProject({
    'ws/.claude/skills/api/SKILL.md': createDocument('description: API.\npaths: src/**'),
    'ws/pkg/.claude/skills/build/SKILL.md': SKILL,
    'ws/pkg/.claude/agents/good.md': createDocument('name: good\ndescription: Helps.'),
    'ws/pkg/.claude/agents/nameless.md': SKILL,
  });
  const { listings } = resolveProjectListings(project());
  expect(listings.map(({ name, when, skipReason }) => [name, when ?? skipReason.kind])).toEqual([
    ['api', 'on-read'],
    ['build', 'on-read'],
    ['good', 'launch-directory-only'],
    ['nameless', 'missing-field'],
  ]);
});

test('context items have project-relative ids, and a skill has a listing and a body', () => {
  const { getLaunch } = createProject({ 'ws/CLAUDE.md': 'Root.', 'ws/.claude/skills/ship/SKILL.md': SKILL });
  expect(listContextItems(resolveContext(getLaunch()))).toMatchObject([
    { id: 'instructions:CLAUDE.md', parts: [{ role: 'body', trigger: 'launch', text: 'Root.' }] },
    {
      id: 'skill:.claude/skills/ship/SKILL.md',
      parts: [
        { role: 'listing', trigger: 'launch', text: '- ship: Ships.' },
        { role: 'body', trigger: 'invocation', text: 'Body.' },
      ],
    },
  ]);
});
