import { expect, test } from 'vitest';
import { createRepository, createSkill, createSources } from './support.ts';

const SOURCES = createSources('src/a.ts');
const NO_FINDINGS = { added: [], removed: [] };
const BODY = 'Validate input.\nReturn typed errors.\nLog each request.\n';

const createGlobsRule = (body) => `---\nglobs: "src/**"\n---\n${body}`;
const createSizedRule = (wordCount) => `---\npaths: ["src/**"]\n---\n${'word '.repeat(wordCount)}\n`;
const createSizedSkill = (wordCount) => createSkill('word '.repeat(wordCount));
const READ_BUDGET = { '.effective-context.json': '{"budgets": {"readTokens": 50}}' };
const OVER_LISTING_BUDGET = {
  '.claude/settings.json': '{"model": "claude-sonnet-4-5"}',
  '.claude/skills/a/SKILL.md': createSizedSkill(280),
  '.claude/skills/b/SKILL.md': createSizedSkill(250),
};

test.each([
  [
    'a renamed rule',
    { '.claude/rules/a.md': createGlobsRule(BODY) },
    { '.claude/rules/a.md': undefined, '.claude/rules/api/b.md': createGlobsRule(BODY) },
  ],
  [
    'a renamed and edited rule',
    { '.claude/rules/a.md': createGlobsRule(BODY) },
    { '.claude/rules/a.md': undefined, '.claude/rules/b.md': createGlobsRule(`${BODY}Paginate lists.\n`) },
  ],
  [
    'a CLAUDE.md that becomes a symlink to its old text',
    { 'CLAUDE.md': 'See @docs/missing.md\n' },
    { 'AGENTS.md': 'See @docs/missing.md\n', 'CLAUDE.md': { link: 'AGENTS.md' } },
  ],
  [
    'a conflict whose sides change their order',
    { 'CLAUDE.md': '- Always commit when you finish.\n- Never commit unless I ask.\n' },
    { 'CLAUDE.md': '- Never commit unless I ask.\n- Always commit when you finish.\n' },
  ],
  [
    'a listing over budget with another largest entry',
    OVER_LISTING_BUDGET,
    { '.claude/skills/a/SKILL.md': createSizedSkill(200) },
  ],
  [
    'a read over budget with another largest item',
    { ...READ_BUDGET, '.claude/rules/a.md': createSizedRule(200), '.claude/rules/b.md': createSizedRule(100) },
    { '.claude/rules/a.md': createSizedRule(10) },
  ],
  [
    'a read over budget with a renamed rule',
    { ...READ_BUDGET, '.claude/rules/a.md': createSizedRule(200) },
    { '.claude/rules/a.md': undefined, '.claude/rules/b.md': createSizedRule(200) },
  ],
])('an existing warning is not added: %s', async (_, oldFiles, changes) => {
  const repository = createRepository({ ...SOURCES, ...oldFiles });
  repository.writeFiles(changes);
  expect(repository.cli('check').status).toBe(1);
  expect((await repository.getDiff()).findings).toEqual(NO_FINDINGS);
});

test.each([
  [
    'replaces an unrelated one',
    { '.claude/rules/a.md': undefined, '.claude/rules/b.md': createGlobsRule('Use CSS.\n') },
  ],
  ['is a copy', { '.claude/rules/b.md': createGlobsRule(BODY) }],
])('the warning of a new rule is added if the rule %s', async (_, changes) => {
  const repository = createRepository({ ...SOURCES, '.claude/rules/a.md': createGlobsRule(BODY) });
  repository.writeFiles(changes);
  const { added } = (await repository.getDiff()).findings;
  expect(added.filter(({ severity }) => severity === 'warning')).toMatchObject([
    { code: 'rule-always-loads', path: repository.at('ws/.claude/rules/b.md') },
  ]);
});

test('the baseline accepts a listing over budget when its largest entry changes', () => {
  const repository = createRepository(OVER_LISTING_BUDGET);
  repository.cli('check', '--update-baseline');
  repository.writeFiles({ '.claude/skills/a/SKILL.md': createSizedSkill(200) });
  expect(repository.cli('check', '--no-baseline').status).toBe(1);
  expect(repository.cli('check').status).toBe(0);
});

test('a change to a setting names its kind in words, and ends a question once', () => {
  const repository = createRepository({ '.claude/output-styles/terse.md': '---\nname: Short\n---\nBe terse.\n' });
  repository.writeFiles({ '.claude/settings.json': '{"outputStyle": "terse"}' });
  expect(repository.cli('diff').stdout).toContain(
    'new output style: terse\n    Not loaded: nothing has this name; did you mean Short?\n',
  );
});
