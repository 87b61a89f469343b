import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { lintProject } from '../../server/src/lint/runner.ts';
import { createRule, createDiskTree } from '../support/tree.ts';
import { checkRule } from './check.ts';

const encodeBytes = (buffer) => ({ base64: buffer.toString('base64') });
const repeatLine = (count, text = 'A line.') => `${text}\n`.repeat(count);

describe('file-never-loads', () => {
  const CODE = 'file-never-loads';

  test.each([
    ['claude.md', 'CLAUDE.md'],
    ['.claude/Claude.md', '.claude/CLAUDE.md'],
    ['pkg/CLAUDE.MD', 'pkg/CLAUDE.md'],
    ['agents.md', 'AGENTS.md'],
    ['CLAUDE.LOCAL.md', 'CLAUDE.local.md'],
    ['.claude/CLAUDE.local.md', 'CLAUDE.local.md'],
    ['.claude/Rules/a.md', '.claude/rules/a.md'],
    ['pkg/.claude/rule/a.md', 'pkg/.claude/rules/a.md'],
    ['.claude/rules/deep/a.MD', '.claude/rules/deep/a.md'],
  ])('%s loads as %s', (name, expectedName) => {
    const after = checkRule(CODE, { [`ws/${name}`]: '\n«Use tabs.»\nMore.\n' }).fix('Rename');
    expect([after.fix.isSafe, after.loaded('ws/pkg/a.ts')]).toEqual([true, [`ws/${expectedName}`]]);
  });

  test('a page of a documentation site is not reported', () => {
    const files = { 'ws/docs/agents.md': 'About agents.', 'ws/docs/tenants.md': 'T', 'ws/docs/package.json': '{}' };
    expect(checkRule(CODE, files).findings).toEqual([]);
  });

  test('x.mdc is reported if x.md has different text', () => {
    const result = checkRule(CODE, { 'ws/.claude/rules/x.mdc': '«Use tabs.»', 'ws/.claude/rules/x.md': 'Use pnpm.' });
    expect(result.messages[0]).toContain('differs from .claude/rules/x.md');
    expect(result.fixes().filter(({ title }) => title.startsWith('Rename'))).toEqual([]);
  });

  test("a Cursor rule's globs become a quoted list in the same fix", () => {
    const files = { 'ws/.claude/rules/a.mdc': '«---»\nglobs: *.ts, *.tsx\n---\nText.\n', 'ws/a.ts': '' };
    const after = checkRule(CODE, files).fix('Rename');
    expect(after.read('ws/.claude/rules/a.md')).toBe('---\npaths:\n  - "*.ts"\n  - "*.tsx"\n---\nText.\n');
    expect([after.fix.isSafe, after.loaded()]).toEqual([true, []]);
  });

  test('a Cursor rule that loads on request becomes a skill', () => {
    const text =
      '«---»\ndescription: Resetting the database\nglobs:\nalwaysApply: false\n---\nSee [it](../../db.md).\n';
    const result = checkRule(CODE, { 'ws/.claude/rules/reset.mdc': text, 'ws/db.md': 'D' });
    expect(result.fixes()[1]).toMatchObject({ title: expect.stringContaining('in every session'), isSafe: false });
    const after = result.fix('Convert to the skill');
    expect(after.read('ws/.claude/skills/reset/SKILL.md')).toBe(
      '---\nname: reset\ndescription: Resetting the database\n---\n\nSee [it](../../../db.md).\n',
    );
    expect([after.loaded(), after.findings]).toEqual([[], []]);
  });

  test('no rename overwrites a file', () => {
    expect(checkRule(CODE, { 'ws/claude.md': '«One»', 'ws/CLAUDE.md': 'Two' }).fixes()).toHaveLength(1);
  });

  test('an agents.md that a CLAUDE.md would shadow is only info', () => {
    expect(checkRule(CODE, { 'ws/agents.md': '«One»', 'ws/CLAUDE.md': 'Two' }).findings[0].severity).toBe('info');
  });

  test.each([
    ['ws/CLAUDE.md', { link: 'gone.md' }, 'broken or circular symlink'],
    ['ws/CLAUDE.md', { repeat: 'word', times: 2 ** 20 + 1 }, 'over 4 MiB'],
    ['ws/.claude/rules/a.md', { link: '../../../shared/a.md' }, 'outside the launch directory'],
    ['ws/.claude/rules/a.md', { link: '../../.cursor/a.mdc' }, 'does not load .mdc'],
  ])('%s as %j is reported at its own path', (name, body, reason) => {
    const files = { [name]: body, 'shared/a.md': 'A', 'ws/.cursor/a.mdc': 'A' };
    expect(checkRule(CODE, files, { repositoryOnly: true, unmarked: [name] }).messages[0]).toContain(reason);
  });

  test.each([
    ['a page about Claude', { 'ws/docs/claude.md': 'A', 'ws/docs/agents.md': 'B' }],
    ['a command or agent', { 'ws/.claude/commands/claude.md': 'A', 'ws/.claude/agents/agents.md': 'B' }],
    ['an imported file', { 'ws/claude.md': 'A', 'ws/CLAUDE.md': '@claude.md' }],
    ['the target of a link', { 'ws/claude.md': 'A', 'ws/CLAUDE.md': { link: 'claude.md' } }],
    ['a copy', { 'ws/claude.md': 'A', 'ws/CLAUDE.md': 'A' }],
    [
      "another tool's copy",
      { 'ws/.claude/rules/a.mdc': '---\nglobs: *.ts\n---\nA\r\nB', 'ws/.claude/rules/a.md': 'A\nB' },
    ],
    ["another tool's reference", { 'ws/.claude/rules/a.mdc': 'See @a.md', 'ws/.claude/rules/a.md': 'B' }],
    ['a file that is not a rule', { 'ws/.claude/rules/.gitkeep': '', 'ws/.claude/rules/README.txt': 'A' }],
    ['a link inside the project', { 'ws/.claude/rules/a.md': { link: '../../a.md' }, 'ws/a.md': 'A' }],
  ])('%s is not reported', (_, files) => {
    checkRule(CODE, files);
  });
});

describe('file-garbled', () => {
  const CODE = 'file-garbled';
  const TEXT = 'Café rules\r\n@a.md\r\n';
  const encodeUtf16 = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

  test.each([
    ['UTF-16 LE', encodeUtf16(), true],
    ['UTF-16 BE', encodeUtf16().swap16(), true],
    ['Windows-1252', Buffer.from(TEXT, 'latin1'), undefined],
  ])('%s is saved as UTF-8', (_, buffer, isSafe) => {
    const files = { 'ws/CLAUDE.md': encodeBytes(buffer), 'ws/a.md': 'A' };
    const after = checkRule(CODE, files, { unmarked: ['ws/CLAUDE.md'] }).fix('UTF-8');
    expect([after.read('ws/CLAUDE.md'), after.fix.isSafe]).toEqual([TEXT, isSafe]);
    expect(after.loaded()).toEqual(['ws/CLAUDE.md', 'ws/a.md']);
  });

  test.each([
    ['GBK', Buffer.from('d6d0cec4b9e6d4f2', 'hex')],
    ['UTF-32', Buffer.from('fffe000041000000', 'hex')],
    ['UTF-16 without a BOM', Buffer.from('Rules', 'utf16le')],
  ])('%s is reported, without a fix', (_, buffer) => {
    expect(checkRule(CODE, { 'ws/CLAUDE.md': encodeBytes(buffer) }, { unmarked: ['ws/CLAUDE.md'] }).fixes()).toEqual(
      [],
    );
  });

  test.each(['skills/a/SKILL.md', 'commands/a.md', 'agents/a.md'])('%s is converted only on request', (name) => {
    const path = `ws/.claude/${name}`;
    const text = '---\nname: a\ndescription: Deploys.\n---\nBody.\n';
    const files = { [path]: encodeBytes(Buffer.from(`\uFEFF${text}`, 'utf16le')) };
    const after = checkRule(CODE, files, { unmarked: [path] }).fix('UTF-8');
    expect([after.read(path), after.fix.isSafe, after.findings]).toEqual([text, false, []]);
  });

  test('UTF-8 is not reported, with a BOM or a replacement character too', () => {
    checkRule(CODE, { 'ws/CLAUDE.md': '\uFEFF中文 🙂 \uFFFD' });
  });
});

describe('agents-md-shadowed', () => {
  const CODE = 'agents-md-shadowed';

  test.each(['.claude/skills/a', 'skills/a', '.cursor', 'templates/app'])(
    'one in %s is not for this project',
    (directory) => {
      const files = { 'ws/CLAUDE.md': 'Ours.', [`ws/${directory}/AGENTS.md`]: 'Theirs.', 'ws/skills/a/SKILL.md': 'A' };
      expect(checkRule(CODE, files).findings).toEqual([]);
    },
  );

  test.each([
    ['CLAUDE.md', 'AGENTS.md', 'info'],
    ['.claude/CLAUDE.md', 'AGENTS.md', 'info'],
    ['CLAUDE.md', 'pkg/AGENTS.md', 'info'],
    ['pkg/CLAUDE.md', 'pkg/AGENTS.md', 'info'],
    ['CLAUDE.local.md', 'AGENTS.md', 'warning'],
    ['CLAUDE.local.md', 'pkg/AGENTS.md', 'warning'],
  ])('%s shadows %s (%s), until it is imported', (by, name, severity) => {
    const result = checkRule(CODE, { [`ws/${by}`]: 'Mine.', [`ws/${name}`]: '«Ours.»\n' });
    expect([result.findings[0].severity, result.findings[0].related[0].path]).toEqual([
      severity,
      result.at(`ws/${by}`),
    ]);
    const after = result.fix('Import it');
    expect(after.loaded('ws/pkg/a.ts')).toEqual(expect.arrayContaining([`ws/${by}`, `ws/${name}`]));
    expect([after.loaded().includes(`ws/${name}`), after.findings]).toEqual([name === 'AGENTS.md', []]);
  });

  test.each(['', 'pkg/'])('a personal file is not the only cause beside %sCLAUDE.md', (directory) => {
    const files = { 'ws/CLAUDE.local.md': 'A', [`ws/${directory}CLAUDE.md`]: 'B', [`ws/${directory}AGENTS.md`]: '«C»' };
    expect(checkRule(CODE, files).findings[0].severity).toBe('info');
  });

  test('the same text in another directory does not replace it', () => {
    checkRule(CODE, { 'ws/CLAUDE.md': 'A', 'ws/a/CLAUDE.md': 'Same', 'ws/b/AGENTS.md': '«Same»' });
  });

  test.each([
    ['it is alone', { 'home/.claude/CLAUDE.md': 'Mine.', 'ws/.claude/rules/a.md': 'A' }],
    ['it is imported', { 'ws/CLAUDE.md': '@AGENTS.md' }],
    ['CLAUDE.md links to it', { 'ws/CLAUDE.md': { link: 'AGENTS.md' } }],
    ['it links to CLAUDE.md', { 'ws/CLAUDE.md': 'A', 'ws/AGENTS.md': { link: 'CLAUDE.md' } }],
    ['it is a copy', { 'ws/CLAUDE.md': 'Ours.' }],
    ['it only points to CLAUDE.md', { 'ws/CLAUDE.md': 'A', 'ws/AGENTS.md': 'See [CLAUDE.md](CLAUDE.md).' }],
    ['CLAUDE.md is empty', { 'ws/CLAUDE.md': '' }],
  ])('it is not reported when %s', (_, files) => {
    checkRule(CODE, { 'ws/AGENTS.md': 'Ours.', ...files });
  });
});

describe('file-too-long', () => {
  test('201 lines are too many, and imports are said to save nothing', () => {
    const { findings } = checkRule('file-too-long', { 'ws/CLAUDE.md': `«# Title»\n${repeatLine(200)}` });
    expect(findings).toMatchObject([{ severity: 'info', message: expect.stringMatching(/201 lines.*save nothing/) }]);
  });

  test('front matter and comments do not count', () => {
    checkRule('file-too-long', {
      'ws/CLAUDE.md': `---\na: b\n---\n<!--\n${repeatLine(50)}-->\n${repeatLine(200)}\n\n`,
    });
  });
});

describe('file-truncated', () => {
  const CODE = 'file-truncated';
  const MEMORY = 'home/.claude/projects/${SLUG}-ws/memory/MEMORY.md';
  const repeatLongLine = (count) => repeatLine(count, 'x'.repeat(999));

  test.each([
    [MEMORY, `${repeatLine(200)}«Lost.»\nToo.\n`],
    [MEMORY, `${repeatLongLine(25)}«Lost.»\n`],
    [MEMORY, `---\na: b\n---\n<!-- note -->\n\n${repeatLine(200)}«Lost.»\n`],
    ['ws/pkg/CLAUDE.md', `${repeatLongLine(40)}«Lost.»\n`],
    ['ws/pkg/CLAUDE.md', `${'x'.repeat(40_000)}«Lost.»\n`],
    [
      'ws/.claude/rules/a.md',
      `---\npaths: "*.md"\n---\n${repeatLongLine(20)}<!--\na\n-->\n${repeatLongLine(20)}«Lost.»\n`,
    ],
  ])('%s is reported where it is truncated (%#)', (name, text) => {
    checkRule(CODE, { [name]: text });
  });

  test('a nested AGENTS.md arrives whole up to its own limit', () => {
    const files = { 'ws/a/AGENTS.md': repeatLongLine(90), 'ws/b/AGENTS.md': `b${repeatLongLine(110)}` };
    expect(checkRule(CODE, files, { unmarked: ['ws/b/AGENTS.md'] }).messages[0]).toContain('preview');
  });

  test('files within their limits, and launch files, are not reported', () => {
    checkRule(CODE, {
      [MEMORY]: repeatLine(200),
      'ws/pkg/CLAUDE.md': repeatLongLine(40),
      'ws/CLAUDE.md': repeatLongLine(200),
    });
  });
});

describe('local-file-not-ignored', () => {
  const CODE = 'local-file-not-ignored';

  test.each([
    [undefined, 'CLAUDE.local.md\n'],
    ['dist', 'dist\nCLAUDE.local.md\n'],
    ['/CLAUDE.local.md\r\n', '/CLAUDE.local.md\r\nCLAUDE.local.md\r\n'],
    ['*.md\n!CLAUDE*\n', '*.md\n!CLAUDE*\nCLAUDE.local.md\n'],
  ])('a .gitignore of %j becomes %j, and git agrees', (before, expected) => {
    const result = checkRule(
      CODE,
      { 'ws/pkg/CLAUDE.local.md': '«Mine.»', ...(before && { 'ws/.gitignore': before }) },
      { onDisk: true },
    );
    expect(result.fix('.gitignore').read('ws/.gitignore')).toBe(expected);
    const ignored = execFileSync('git', ['check-ignore', 'pkg/CLAUDE.local.md'], { cwd: result.cwd, env: result.env });
    expect(String(ignored).trim()).toBe('pkg/CLAUDE.local.md');
  });

  test.each([
    [{ 'ws/.gitignore': '\uFEFF*.local.*\r\n' }],
    [{ 'ws/.gitignore': 'pkg/\n' }],
    [{ 'ws/pkg/.gitignore': '/CLAUDE.local.md' }],
    [{ 'ws/.git/info/exclude': 'CLAUDE.local.md' }],
    [{ 'home/.config/git/ignore': '**/CLAUDE.local.md' }],
    [{ 'home/.gitconfig': '[core]\n\texcludesFile = ~/ignored\n', 'home/ignored': 'CLAUDE.local.md' }],
  ])('it is not reported with %j', (files) => {
    checkRule(CODE, { 'ws/pkg/CLAUDE.local.md': 'Mine.', ...files }, { onDisk: true });
  });

  test('it is not reported outside git', () => {
    checkRule(CODE, { 'ws/CLAUDE.local.md': 'Mine.' }, { git: [] });
  });

  test('a file that is tracked despite .gitignore is reported', () => {
    const fixture = createDiskTree({ 'ws/CLAUDE.local.md': 'Mine.', 'ws/.gitignore': 'CLAUDE.local.md' });
    execFileSync('git', ['add', '-f', 'CLAUDE.local.md'], { cwd: fixture.cwd, env: fixture.env });
    expect(lintProject(fixture.project())).toMatchObject([{ code: CODE, message: expect.stringContaining('git rm') }]);
  });
});

test('inside a dependency, only the findings about foreign files apply', () => {
  const inPackage = {
    'package.json': '{"name":"kit","version":"1.0.0"}',
    'CLAUDE.md': `@gone.md (@a.md) @.env @../../../out.md\n${repeatLine(300)}`,
    'a.md': 'A',
    '.env': 'A=1',
    'AGENTS.md': 'Shadowed.',
    'CLAUDE.local.md': 'Local.',
    '.claude/rules/a.md': '---\nglobs: "*.ts"\n---\nA',
    '.claude/rules/b.md': createRule('./src/**'),
    '.claude/rules/c.mdc': 'C',
    '.claude/settings.json': '{,}',
  };
  const files = Object.fromEntries(
    Object.entries(inPackage).map(([name, text]) => [`ws/node_modules/kit/${name}`, text]),
  );
  const codes = lintProject(createDiskTree({ ...files, 'out.md': 'Out' }).project()).map(({ code }) => code);
  expect(new Set(codes)).toEqual(new Set(['foreign-instructions']));
});
