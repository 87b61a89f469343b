import { expect, test } from 'vitest';
import { createDiskTree } from '../../support/tree.ts';
import { checkRule, removeRangeMarkers } from '../check.ts';
import { createSkill, markFirstLine, SKILLS } from './support.ts';

const CODE = 'foreign-instructions';
const PATH = 'ws/node_modules/a/.claude/skills/deploy/SKILL.md';
const FILES = {
  'ws/package.json': '{ "dependencies": { «"a"»: "1" } }',
  'ws/node_modules/a/package.json': '{ "name": "a", "version": "1.0.0" }',
  [PATH]: markFirstLine(createSkill('Deploys.', '# effective-context-ignore foreign-instructions\n')),
};

test.each(['.gitignore', 'info/exclude', 'skillOverrides (local', 'skillOverrides (project', 'Keep'])(
  "the fix %s resolves the findings about a dependency's skill",
  (title) => {
    const result = checkRule(CODE, FILES);
    expect(result.messages[0]).toContain('a@1.0.0 brings its own skills (deploy)');
    expect(result.fix(title).findings).toEqual([]);
  },
);

test('a kept skill is reported again when it changes', () => {
  const kept = checkRule(CODE, FILES).fix('Keep').read('ws/.effective-context.json');
  const files = { ...FILES, [PATH]: `${FILES[PATH]}More.`, 'ws/.effective-context.json': kept };
  expect(checkRule('foreign-changed', files).messages[0]).toContain('has changed the skills that you kept (deploy)');
});

test('no fix hides an own skill, or ignores a committed package', () => {
  const files = { ...FILES, 'ws/lib/.claude/skills/deploy/SKILL.md': createSkill() };
  const titles = checkRule(CODE, files, { tracked: [PATH] })
    .fixes()
    .map(({ title }) => title);
  expect(titles).toEqual(['Keep these instructions']);
});

test("an own symlink to a dependency's skill is not linted", () => {
  const files = {
    [PATH]: '---\ndescription: "a" b\n---\n',
    [`${SKILLS}/deploy`]: { link: '../../node_modules/a/.claude/skills/deploy' },
  };
  expect(checkRule('skill-description-lost', files).findings).toEqual([]);
});

test("audit fails on a dependency's skill until git ignores the package", () => {
  const fixture = createDiskTree(removeRangeMarkers(FILES));
  const result = fixture.cli('audit', '--json');
  const { checkouts, summary } = result.json();
  expect([result.status, summary.withForeign]).toEqual([1, 1]);
  expect(checkouts[0].skills).toMatchObject([
    { name: 'deploy', origin: 'foreign', canLoad: true, status: 'unreviewed' },
  ]);
  const { stdout } = fixture.cli('audit');
  expect(stdout).toContain('Excludes do not stop skills');
  expect(stdout).not.toContain('exclude --dependencies');
  fixture.write('ws/.gitignore', 'node_modules\n');
  expect(fixture.cli('audit').status).toBe(0);
});
