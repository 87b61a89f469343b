import { expect, test } from 'vitest';
import { checkRule } from './check.ts';

const CODE = 'import-ignored';
const PROJECT = {
  'ws/docs/a.md': 'A',
  'ws/docs/my notes.md': 'Notes',
  'ws/文档/说明.md': '说明',
  'ws/app.json': '{}',
  'ws/api/README.md': 'API',
  'ws/packages/ui/README.md': 'UI',
  'ws/packages/ui/package.json': '{}',
};
const withLine = (line, otherFiles = {}) => ({ ...PROJECT, ...otherFiles, 'ws/CLAUDE.md': `${line}\n` });

test.each([
  ['See («@docs/a.md»).', 'See ( @docs/a.md).', 'docs/a.md'],
  ['See "«@docs/a.md»".', 'See " @docs/a.md ".', 'docs/a.md'],
  ['See:«@docs/a.md»', 'See: @docs/a.md', 'docs/a.md'],
  ['|«@docs/a.md»|', '| @docs/a.md |', 'docs/a.md'],
  ['See «@app.json».', 'See @app.json .', 'app.json'],
  ["Use «@docs/a.md»'s list.", "Use @docs/a.md 's list.", 'docs/a.md'],
  ['详见«@docs/a.md»。', '详见 @docs/a.md 。', 'docs/a.md'],
  ['«@文档/说明.md»', '@./文档/说明.md', '文档/说明.md'],
  ['«@docs/my notes.md»', '@docs/my\\ notes.md', 'docs/my notes.md'],
  ['«@"docs/my notes.md"»', '@docs/my\\ notes.md', 'docs/my notes.md'],
  ['«@docs\\a.md»', '@docs/a.md', 'docs/a.md'],
  ['«@[docs/a.md]»', '@docs/a.md', 'docs/a.md'],
  ['«@`docs/a.md`»', '@docs/a.md', 'docs/a.md'],
  ['«@ docs/a.md»', '@docs/a.md', 'docs/a.md'],
  ['«@import docs/a.md»', '@docs/a.md', 'docs/a.md'],
  ['«@include "./docs/a.md"»', '@docs/a.md', 'docs/a.md'],
])('%s becomes %s and loads', (line, expectedText, target) => {
  const result = checkRule(CODE, withLine(line));
  expect(result.otherWarnings).toEqual([]);
  const after = result.fix('Write it as');
  expect([after.read('ws/CLAUDE.md'), after.fix.isSafe]).toEqual([`${expectedText}\n`, target.endsWith('.md')]);
  expect(after.loaded()).toEqual(['ws/CLAUDE.md', `ws/${target}`]);
});

test.each([
  'See `@docs/a.md`.',
  '- See `@docs/a.md` and `cat @docs/a.md`.',
  '    @docs/a.md',
  'Mail me@docs/a.md or \\@docs/a.md.',
  '<div>\n<!-- @docs/a.md -->\n</div>',
  'The notes live @ docs/a.md today.',
  'Use @import "./app.json" in CSS.',
  'Ask (@alice) or the @api team about @packages/ui.',
  '@docs/a.md, also (@docs/a.md).',
  '[@docs/a.md](docs/a.md) and **@app.json**',
])('no import finding comes from %s', (line) => {
  expect(checkRule(CODE, withLine(line)).otherWarnings).toEqual([]);
});

test('an import in raw HTML moves out of it', () => {
  const result = checkRule(CODE, withLine('<details>\n«@docs/a.md»\n</details>'));
  expect(result.messages[0]).toContain('raw HTML');
  expect(result.fixes().some(({ title }) => title.startsWith('Write'))).toBe(false);
  expect(result.fix('on a separate line').loaded()).toContain('ws/docs/a.md');
});

test('a reference to a line number is not rewritten automatically', () => {
  expect(checkRule(CODE, withLine('See «@app.json»:12')).fixes()[0].isSafe).toBe(false);
});

test('no fix makes a secret load', () => {
  expect(checkRule(CODE, withLine('Never read («@.env»).', { 'ws/.env': 'A=1' })).fixes()).toHaveLength(1);
});

test('an unsupported file type is renamed with its import', () => {
  const result = checkRule(CODE, withLine('«@docs/b.mdx»', { 'ws/docs/b.mdx': 'B' }));
  expect(result.messages).toEqual(['docs/b.mdx does not load: Claude Code does not import .mdx files.']);
  expect(result.fix('Rename').loaded()).toContain('ws/docs/b.md');
});

test.each(['«@docs/»', '«@./docs»', 'See «@docs» for more.'])('the directory in %s becomes its files', (line) => {
  expect(checkRule(CODE, withLine(line)).fix('Import its 2').loaded()).toHaveLength(3);
});

test('a directory of rules loads without an import', () => {
  checkRule(CODE, withLine('See @.claude/rules/ for more.', { 'ws/.claude/rules/a.md': 'A' }));
});

test('a fifth-level import moves up one level', () => {
  const chain = { 'ws/1.md': '@2.md', 'ws/2.md': '@3.md', 'ws/3.md': '@4.md', 'ws/4.md': '«@5.md»', 'ws/5.md': 'Five' };
  expect(checkRule(CODE, withLine('@1.md', chain)).fix('Import it from 3.md').loaded()).toContain('ws/5.md');
});

test('a deny rule is named, and an exclude is not reported', () => {
  const settings = JSON.stringify({ permissions: { deny: ['Read(./docs/**)'] }, claudeMdExcludes: ['**/api/*.md'] });
  const result = checkRule(CODE, withLine('«@docs/a.md» @api/README.md', { 'ws/.claude/settings.json': settings }));
  expect(result.messages[0]).toContain('denied by Read(./docs/**)');
});

test('a cycle is not reported', () => {
  checkRule(CODE, withLine('@b.md', { 'ws/b.md': '@CLAUDE.md @b.md' }));
});
