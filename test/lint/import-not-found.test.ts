import { expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { checkRule } from './check.ts';

const CODE = 'import-not-found';
const PROJECT = {
  'ws/README.md': 'Read me.',
  'ws/docs/architecture.md': 'Layers.',
  'ws/src/main.ts': 'main();',
  'ws/node_modules/@acme/kit/README.md': 'Kit.',
};

test.each([
  'See «@docs/gone.md» first.',
  'See «@docs/gone.md».',
  '- «@gone.md»',
  '**«@gone.md»**',
  '«@./gone»',
  '«@docs/gone.md»#setup',
  'See «@package.json».',
  'See «@src/gone.ts», too.',
  '«@config/app.yaml»',
  '«@Makefile»',
  '- «@schema.sql»',
  '«@docs/setup»',
  'Look at «@scripts/deploy.sh» first.',
  '详见 «@docs/gone.md»。然后运行。',
  '«@~/.claude/gone.md»',
  '«@docs/*.md»',
  '«@docs/gone\\ file.md»',
])('a missing path is reported in %s', (line) => {
  expect(checkRule(CODE, { ...PROJECT, 'ws/CLAUDE.md': `${line}\n` }).otherWarnings).toEqual([]);
});

test.each([
  'Ask @alice, @bob.smith or @acme/platform-team.',
  'Write to help@example.com or someone@docs.md.',
  'Use @Injectable(), @pytest.fixture and @app.get("/a.json").',
  'Call @st.markdown("x") and @app.md("x").',
  'Install @types/node, @acme/kit and @tanstack/react-query@5.',
  '- @scope/package',
  '- @pytest.fixture',
  'Alias @lib/db.ts in code.',
  '@scope/package/index.js',
  'Extend @tsconfig/node20/tsconfig.json here.',
  'Import from @/lib/utils or @/components/Button.tsx.',
  'Built with @Next.js and @v1.2.3, in @media queries.',
  'Write @path/to/file.md or @<name>.md or @docs/{topic}.md.',
  'Write `@docs/gone.md` to import.',
  '- Run `claude -p @docs/gone.md now`.',
  '```\n@docs/gone.md\n```',
  '<!-- @docs/gone.md -->\nText.',
  'Escaped \\@docs/gone.md',
  '@CLAUDE.local.md',
  '@node_modules/not-installed/AGENTS.md',
])('no import finding comes from %s', (line) => {
  expect(checkRule(CODE, { ...PROJECT, 'ws/CLAUDE.md': `${line}\n` }).otherWarnings).toEqual([]);
});

test('a generated file that git ignores may be absent', () => {
  checkRule(CODE, { 'ws/.gitignore': 'out/\n', 'ws/CLAUDE.md': '@out/api.md «@docs/api.md»\n' });
});

test('a file that an installed package lacks is reported', () => {
  checkRule(CODE, { ...PROJECT, 'ws/CLAUDE.md': '«@node_modules/@acme/kit/AGENTS.md»\n' });
});

test('an @ in imported code is not an import', () => {
  const files = { 'ws/CLAUDE.md': '@a.js\n', 'ws/a.js': '// @see @docs/gone.md and (@README.md)\n' };
  expect(checkRule(CODE, { ...PROJECT, ...files }).otherWarnings).toEqual([]);
});

test.each([
  ['.claude/CLAUDE.md', '«@docs/architecture.md»', '@../docs/architecture.md', true],
  ['.claude/rules/a.md', '- **«@docs/architecture.md»**: layers', '- **@../../docs/architecture.md**: layers', true],
  ['.claude/CLAUDE.md', 'See «@src/main.ts».', 'See @../src/main.ts .', false],
  ['CLAUDE.md', '«@/docs/architecture.md»', '@docs/architecture.md', true],
  ['CLAUDE.md', '«@../docs/architecture.md»', '@docs/architecture.md', false],
  ['CLAUDE.md', '«@docs/Architecture.md»', '@docs/architecture.md', true],
  ['CLAUDE.md', '«@docs/architecture»', '@docs/architecture.md', true],
  ['CLAUDE.md', 'See «@README» for more.', 'See @README.md for more.', true],
  ['CLAUDE.md', '«@architecture.md»', '@docs/architecture.md', false],
  ['CLAUDE.md', '«@docs/architecutre.md»', '@docs/architecture.md', false],
])('in %s, %s becomes %s and loads', (name, line, expectedText, isSafe) => {
  const after = checkRule(CODE, { ...PROJECT, [`ws/${name}`]: `${line}\n` }, { repositoryOnly: true }).fix('Change');
  expect(after.read(`ws/${name}`)).toBe(`${expectedText}\n`);
  expect(after.loaded()).toHaveLength(2);
  expect([after.fix.isSafe, after.findings]).toEqual([isSafe, []]);
});

test('a wildcard becomes an import of each file', () => {
  const after = checkRule(CODE, { ...PROJECT, 'ws/docs/b c.md': 'B', 'ws/CLAUDE.md': '«@docs/*.md»\n' }).fix(
    'Import its 2',
  );
  expect(after.loaded()).toEqual(['ws/CLAUDE.md', 'ws/docs/architecture.md', 'ws/docs/b c.md']);
});

test('a secret is never suggested', () => {
  const { fixes } = checkRule(CODE, { 'ws/.env': 'A=1', 'ws/.claude/CLAUDE.md': '«@./.env»\n' });
  expect(fixes().map(({ title }) => title)).toEqual(['Ignore this import-not-found finding']);
});

test("correcting a path rule's import is not isSafe, since the file would then load in every session", () => {
  const { fixes } = checkRule(CODE, {
    ...PROJECT,
    'ws/.claude/rules/a.md': `${createRule('src/**')}«@docs/architecture.md»\n`,
  });
  expect(fixes()[0].isSafe).toBe(false);
});

test('an import of a path rule is not corrected automatically', () => {
  const files = { 'ws/.claude/CLAUDE.md': '«@.claude/rules/a.md»\n', 'ws/.claude/rules/a.md': createRule('src/**') };
  expect(checkRule(CODE, { ...PROJECT, ...files }).fixes()[0].isSafe).toBe(false);
});

test.each([
  ['the file loads anyway', { 'ws/.claude/rules/a.md': '«@.claude/rules/b.md»\n', 'ws/.claude/rules/b.md': 'B' }],
  ['it is in a template', { 'ws/templates/app/CLAUDE.md': '«@docs/plan.md»\n' }],
])('it is only info where %s', (_, files) => {
  expect(checkRule(CODE, files).findings[0].severity).toBe('info');
});
