// CodeLens, hovers and "Why Is This Not Loaded?" for skills, commands, subagents and output styles.
import { expect, test } from 'vitest';
import { convertToPlainText } from '../../server/src/format/markdown.ts';
import { createRule } from '../support/tree.ts';
import { openEditor } from './support.ts';

const define = (fields, body = 'Do the steps.') => `---\n${fields}\n---\n${body}\n`;
const DEPLOY = '.claude/skills/deploy/SKILL.md';
const SCOPED = '.claude/skills/sql/SKILL.md';
const NESTED = 'web/.claude/skills/style/SKILL.md';
const REVIEWER = '.claude/agents/reviewer.md';
const FILES = {
  'CLAUDE.md': 'Root.',
  '.claude/rules/db.md': createRule('db/**'),
  '.claude/settings.json': '{ "outputStyle": "terse" }',
  [DEPLOY]: define('description: Deploys the [shop](http://x)'),
  [SCOPED]: define('description: Writes SQL\npaths:\n  - "db/**"'),
  [NESTED]: define('description: Styles'),
  '.claude/skills/flat.md': define('description: Flat'),
  '.claude/skills/broken/SKILL.md': define('description: "a\n  b: ['),
  '.claude/skills/manual/SKILL.md': define('description: M\ndisable-model-invocation: true'),
  '.claude/skills/deploy/reference.md': 'Details.',
  '.claude/commands/fix.md': 'Fix it.',
  [REVIEWER]: define('name: reviewer\ndescription: Reviews\nomitClaudeMd: true\nskills: deploy'),
  '.claude/agents/nameless.md': define('description: None'),
  '.claude/output-styles/terse.md': define('name: terse'),
  '.claude/output-styles/other.md': define('name: other'),
  'db/a.sql': '',
};

async function openProject() {
  const { editor, at } = await openEditor(
    Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`ws/${name}`, text])),
  );
  const toPath = (name) => at(`ws/${name}`);
  const getMarkdown = async (name, line = 0, character = 1) =>
    (await editor.getHover({ path: toPath(name), position: { line, character } }))?.markdown;
  return {
    editor,
    toPath,
    getMarkdown,
    getHoverText: async (...args) => convertToPlainText(await getMarkdown(...args)),
  };
}

test.each([
  [DEPLOY, [/^~\d+ tokens listed in every session · ~\d+ tokens on invocation$/]],
  [SCOPED, [/listed on a matching read/, /^1 file matches$/]],
  [NESTED, [/listed when Claude reads a file in web\//]],
  ['.claude/skills/flat.md', [/^Not listed: a skill must be a directory/]],
  ['.claude/skills/broken/SKILL.md', [/first line replaces the description/]],
  ['.claude/skills/deploy/reference.md', []],
  ['.claude/commands/fix.md', [/listed in every session/]],
  [REVIEWER, [/tokens in its own context$/]],
  ['.claude/agents/nameless.md', [/^Not listed: its front matter has no name$/]],
  ['.claude/output-styles/terse.md', [/loads in every session · project output style, selected in/]],
  ['.claude/output-styles/other.md', [/^Not loaded: the outputStyle setting does not select it$/]],
])('%s has its lenses', async (name, patterns) => {
  const { editor, toPath } = await openProject();
  const titles = (await editor.getCodeLenses({ path: toPath(name) })).map(({ title }) => title);
  expect(titles).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
});

test('a hover has the exact listing entry as code, and the cost of the body', async () => {
  const { getMarkdown, getHoverText } = await openProject();
  expect(await getMarkdown(DEPLOY, 1)).toContain('\n`- deploy: Deploys the [shop](http://x)`\n');
  expect(await getHoverText(DEPLOY)).toMatch(/^Listed in every session[^]*Its body adds ~\d+ tokens on invocation/);
  expect(await getHoverText(REVIEWER)).toContain('- reviewer: Reviews (Tools: All tools)');
  expect(await getHoverText('.claude/skills/manual/SKILL.md')).toMatch(/^Not listed: disable-model[^]*on invocation/);
  expect(await getHoverText('.claude/output-styles/terse.md')).toMatch(/^Loads in every session/);
});

test("a skill's pattern has a hover and a list of matches", async () => {
  const { editor, toPath, getHoverText } = await openProject();
  expect(await getHoverText(SCOPED, 3, 7)).toMatch(/^db\/\*\* is matched[^]*db\/a\.sql/);
  expect(await editor.getMatchingFiles({ path: toPath(SCOPED) })).toMatchObject([{ label: 'db/a.sql' }]);
});

test('the hover of an instruction file names the subagents that do not get it', async () => {
  const { getHoverText } = await openProject();
  expect(await getHoverText('CLAUDE.md')).toMatch(/Subagents that do not get it: .*Explore.*Plan.* and reviewer\./);
  expect(await getHoverText('.claude/rules/db.md')).toContain('Every subagent gets it on such a read');
});

test.each([
  [DEPLOY, {}, /is listed in every session\. Project skill\. Its body adds/],
  [SCOPED, {}, /is not listed when Claude reads src\/a\.ts\. Listed only after a read that matches db\/\*\*/],
  [SCOPED, { file: 'db/a.sql' }, /is listed when Claude reads db\/a\.sql\./],
  [NESTED, {}, /is not listed .* It is listed only when Claude reads a file in web\//],
  [NESTED, { file: 'web/a.ts', via: 'shell' }, /is not listed when Claude runs a shell command/],
  ['.claude/skills/flat.md', {}, /is not listed .* A skill must be a directory/],
  [DEPLOY, { subagent: 'reviewer' }, /is loaded when reviewer reads .* Project preloaded skill/],
  ['.claude/output-styles/terse.md', {}, /is loaded .* selected in/],
  ['.claude/output-styles/terse.md', { subagent: 'Explore' }, /is not loaded .* Only the main agent gets it/],
])('explainLoad explains %s for %j', async (name, { file = 'src/a.ts', ...reader }, pattern) => {
  const { editor, toPath } = await openProject();
  const { message, detail } = await editor.explainLoad({ filePath: toPath(file), targetPath: toPath(name), ...reader });
  expect(`${message} ${detail}`).toMatch(pattern);
});

test('definitions are synchronized, and the picker has those that are not listed first', async () => {
  const { editor, toPath } = await openProject();
  expect(await editor.getSyncedPaths()).toContain(toPath('.claude/skills/flat.md'));
  const rows = (await editor.listInstructionFiles({})).map(({ label, description }) => `${label}: ${description}`);
  expect(rows).toEqual(expect.arrayContaining([`${NESTED}: `, '.claude/output-styles/terse.md: loaded']));
  expect(rows.indexOf(`${DEPLOY}: listed`)).toBeGreaterThan(rows.indexOf(`${NESTED}: `));
});
