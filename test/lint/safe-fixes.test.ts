import fs from 'node:fs';
import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { fixFindings } from '../../server/src/service/check.ts';
import { planWrites } from '../../server/src/vfs/operations.ts';
import { writeToDisk } from '../../server/src/vfs/writer.ts';
import * as projects from '../../server/src/workspace/project.ts';
import { createMemoryTree } from '../support/memory.ts';
import { createRule, createDiskTree } from '../support/tree.ts';

vi.mock('../../server/src/workspace/project.ts', { spy: true });

const SETTINGS = 'ws/.claude/settings.json';

/** Runs `check --fix` in memory. `write` replaces the writer. */
async function runFix(files, write?) {
  const fixture = createMemoryTree(files);
  const writtenPaths = [];
  const writeToMemory = async (host, operations) => {
    writtenPaths.push(...planWrites(host, operations).map(({ path }) => path));
    fixture.apply(operations);
  };
  const run = () => fixFindings(() => ({ host: fixture.host() }), { directory: fixture.cwd }, write ?? writeToMemory);
  return { ...(await run()), read: fixture.read, writtenPaths, run };
}

const runFixOnDisk = (fixture, write?) =>
  fixFindings(() => ({ host: fixture.host() }), { directory: fixture.cwd }, write);

describe('applied fixes', () => {
  test.each([
    ['ws/.claude/rules/a.md', '---\npaths:\n  * src/**/*.ts\n---\nA\n', '---\npaths:\n  - "src/**/*.ts"\n---\nA\n'],
    ['ws/.claude/rules/a.md', '---\npaths：src/**\n---\nA\n', '---\npaths:\n  - "src/**"\n---\nA\n'],
    ['ws/.claude/rules/a.md', createRule('src/** and lib/**'), createRule('src/**, lib/**')],
    [
      'ws/.claude/rules/a.md',
      '---\npaths:\n  - "*.ts"\n  - !b.ts\n---\nA\n',
      '---\npaths:\n  - "*.ts"\n  - "!b.ts"\n---\nA\n',
    ],
    [
      SETTINGS,
      '{ "permissions": { "deny": "Read(.env), Bash(a, b)" } }',
      '{ "permissions": { "deny": ["Read(.env)", "Bash(a, b)"] } }',
    ],
    [
      SETTINGS,
      '{"permissions":{"deny":"Read(./.env) Bash(rm:*)"}}',
      '{"permissions":{"deny":["Read(./.env)", "Bash(rm:*)"]}}',
    ],
    [
      SETTINGS,
      '{"permissions":{"ask":"Bash(echo $(a b));WebFetch"}}',
      '{"permissions":{"ask":["Bash(echo $(a b))", "WebFetch"]}}',
    ],
    [SETTINGS, '{ "verbose": true, "hooks": {}, }', '{ "verbose": true, "hooks": {} }'],
    [SETTINGS, '{ "claudeMdExcludes": ["packages/*"] }', '{ "claudeMdExcludes": ["**/packages/*/**"] }'],
    [SETTINGS, '{ "claudeMdExcludes": ["**/packages/{a,b}"] }', '{ "claudeMdExcludes": ["**/packages/{a,b}/**"] }'],
  ])('%s with %j is corrected', async (name, text, expectedText) => {
    const { display, read } = await runFix({
      [name]: text,
      'ws/src/a.ts': '',
      'ws/lib/a.ts': '',
      'ws/packages/a/CLAUDE.md': 'A',
    });
    expect([display.hasFailures, read(name)]).toEqual([false, expectedText]);
  });

  test('one fix reveals the next, BOM and line endings stay, and a second run changes nothing', async () => {
    const { findings, read, run } = await runFix({
      'ws/claude.md': '\uFEFF中文 (@a.md) and "@b.md".\r\n',
      'ws/a.md': 'A',
      'ws/b.md': 'B',
      'ws/src/a.ts': '',
      'ws/.claude/CLAUDE.local.md': 'Mine.',
      'ws/.claude/rules/a.mdc': '---\nglobs: ./src/*.ts\n---\nText.\n',
      'ws/.claude/rules/b.mdc': '---\nalwaysApply: true\n---\nAlways.\n',
    });
    expect([findings, (await run()).fixed]).toEqual([[], []]);
    expect(
      ['CLAUDE.md', 'CLAUDE.local.md', '.gitignore', '.claude/rules/a.md'].map((name) => read(`ws/${name}`)),
    ).toEqual([
      '\uFEFF中文 ( @a.md) and " @b.md ".\r\n',
      'Mine.',
      'CLAUDE.local.md\n',
      '---\npaths:\n  - "src/*.ts"\n---\nText.\n',
    ]);
  });

  test('an unsafe fix does not block a safe one in the same file', async () => {
    const { read } = await runFix({
      'ws/CLAUDE.md': '(@a.md) (@private.md) (@b.md)',
      'ws/a.md': 'A',
      'ws/b.md': 'B',
      'ws/private.md': 'P',
      'ws/.gitignore': 'private.md',
      [SETTINGS]: '{"claudeMdExcludes":["x/**","y/**"]}',
      'ws/y/CLAUDE.md': 'Y',
      'ws/other/x/CLAUDE.md': 'X',
    });
    expect([read('ws/CLAUDE.md'), read(SETTINGS)]).toEqual([
      '( @a.md) (@private.md) ( @b.md)',
      '{"claudeMdExcludes":["x/**","**/y/**"]}',
    ]);
  });

  test('of two files with the same correct name, one is renamed', async () => {
    const { fixed, read } = await runFix({ 'ws/claude.md': 'One', 'ws/Claude.md': 'Two' });
    expect([fixed.length, read('ws/CLAUDE.md'), read('ws/claude.md')]).toEqual([1, 'Two', 'One']);
  });
});

describe('fixes that need review', () => {
  const IGNORED = { 'ws/private.md': 'Private.', 'ws/.gitignore': 'private.md' };

  test.each([
    ...[
      '"permissions": { "defaultMode": "bypassPermissions" }',
      '"permissions": { "allow": ["Bash"] }',
      '"permissions": { "deny": ["Read(./CLAUDE.md)"] }',
      '"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "a" }] }] }',
      '"claudeMdExcludes": ["**/old/**"]',
      '"claudeMdExcludes": "**/old/**"',
      '"env": { "A": "1" }',
      '"cleanupPeriodDays": 1',
      '"unknownKey": true',
    ].map((field) => [`ignored settings with ${field}`, { [SETTINGS]: `{ ${field}, }`, 'ws/CLAUDE.md': 'A' }]),
    ['an allow rule of the wrong type', { [SETTINGS]: '{ "permissions": { "allow": "Bash" } }' }],
    ["a subdirectory's ignored settings", { 'ws/a/.claude/settings.local.json': '{ "apiKeyHelper": "a", }' }],
    ...['mdc', 'mdx', 'markdown'].map((extension) => [
      `a .${extension} rule without front matter`,
      { [`ws/.claude/rules/reset.${extension}`]: 'Drop it.' },
    ]),
    ['a Cursor rule with only a description', { 'ws/.claude/rules/a.mdc': '---\ndescription: A\n---\nA' }],
    ['a Cursor rule for all files', { 'ws/.claude/rules/a.mdc': '---\nglobs: **/*\nalwaysApply: false\n---\nA' }],
    ['a misnamed file that holds a key', { 'ws/claude.md': `Use ghp_${'a1B2c3'.repeat(6)} here.` }],
    [
      'imported data in UTF-16',
      { 'ws/CLAUDE.md': '@a.xml', 'ws/a.xml': { base64: Buffer.from('\uFEFF<a/>', 'utf16le').toString('base64') } },
    ],
    [
      'an import of Markdown that holds a key',
      { 'ws/CLAUDE.md': '(@a.md)', 'ws/a.md': `Use ghp_${'a1B2c3'.repeat(6)} here.` },
    ],
    ['an import of a git-ignored file', { ...IGNORED, 'ws/.claude/CLAUDE.md': '@private.md' }],
    ['a misparsed import of a git-ignored file', { ...IGNORED, 'ws/CLAUDE.md': '(@private.md)' }],
    ['an indirect import of a git-ignored file', { ...IGNORED, 'ws/CLAUDE.md': '(@a.md)', 'ws/a.md': '@private.md' }],
    ['a symlink to a git-ignored file', { ...IGNORED, 'ws/CLAUDE.md': '(@a.md)', 'ws/a.md': { link: 'private.md' } }],
    ['a misnamed file that imports a secret', { 'ws/claude.md': '@.env', 'ws/.env': 'A=1' }],
    [
      'a UTF-16 file that imports a git-ignored file',
      { ...IGNORED, 'ws/CLAUDE.md': { base64: Buffer.from('\uFEFF@private.md', 'utf16le').toString('base64') } },
    ],
    ["an import of a dependency's file", { 'ws/CLAUDE.md': '(@node_modules/p/a.md)', 'ws/node_modules/p/a.md': 'A' }],
    ["a dependency's file", { 'ws/node_modules/p/CLAUDE.md': '(@a.md)', 'ws/node_modules/p/a.md': 'A' }],
    ["a path rule's import", { 'ws/.claude/rules/a.md': `${createRule('*.md')}(@../../a.md)`, 'ws/a.md': 'A' }],
    [
      'a .gitignore that is a symlink',
      { 'ws/CLAUDE.local.md': 'A', 'ws/.gitignore': { link: 'list' }, 'ws/list': 'a' },
    ],
    ['a pattern that would still match nothing', { 'ws/.claude/rules/a.md': createRule('./missing/**') }],
    [
      'a .gitignore in UTF-16',
      {
        'ws/CLAUDE.local.md': 'Mine.',
        'ws/.gitignore': { base64: Buffer.from('\uFEFFdist\r\n', 'utf16le').toString('base64') },
      },
    ],
    ['data in brackets', { 'ws/CLAUDE.md': 'See (@a.json).', 'ws/a.json': '{}' }],
    ['a file that Claude is not to read', { 'ws/CLAUDE.md': 'Do not open (@a.md).', 'ws/a.md': 'A' }],
    [
      "another tool's rule behind a link",
      { 'ws/.github/a.md': '---\napplyTo: "*.ts"\n---\nA\n', 'ws/.claude/rules/a.md': { link: '../../.github/a.md' } },
    ],
    ['a file that a link points to', { 'ws/Claude.md': 'A', 'ws/GEMINI.md': { link: 'Claude.md' } }],
    [
      'patterns with a word between them',
      { 'ws/.claude/rules/a.md': createRule('*.ts not tests/**'), 'ws/tests/a.ts': '' },
    ],
    ['two excludes in one entry', { 'ws/.claude/settings.json': '{ "claudeMdExcludes": ["a/**, b/**"] }' }],
    [
      'a file that the sentence bans after its name',
      { 'ws/CLAUDE.md': 'The guide (@a.md) must not be used.', 'ws/a.md': 'A' },
    ],
    ['a name that git ignores', { 'ws/claude.md': 'Mine.', 'ws/.gitignore': 'claude.md\n' }],
    [
      "an exclude that would match the user's rules",
      { 'ws/.claude/settings.json': '{ "claudeMdExcludes": [".claude/rules/**"] }' },
    ],
    [
      'patterns that match no file',
      { 'ws/.claude/rules/a.md': '---\nglobs: "./source/**"\n---\nA\n', 'ws/src/a.ts': '' },
    ],
    ['a negation alone', { 'ws/.claude/rules/a.md': '---\nglobs: "!src/gen/**"\n---\nA\n', 'ws/src/a.ts': '' }],
    [
      'a rule that another tool links to',
      {
        'ws/.claude/rules/a.md': '---\nglobs: "*.ts"\n---\nA\n',
        'ws/.cursor/rules/a.mdc': { link: '../../.claude/rules/a.md' },
        'ws/a.ts': '',
      },
    ],
    [
      'a name that shadows AGENTS.md for those without the personal file',
      { 'ws/claude.md': 'A', 'ws/AGENTS.md': 'B', 'ws/CLAUDE.local.md': 'Mine.', 'ws/.gitignore': '*.local.md' },
    ],
    ['a Cursor rule whose patterns match no file', { 'ws/.claude/rules/a.mdc': '---\nglobs: lib/**\n---\nA\n' }],
    [
      "an exclude with the checkout's own name",
      { 'ws/CLAUDE.md': 'A', 'ws/.claude/settings.json': '{ "claudeMdExcludes": ["**/ws"] }' },
    ],
    ['a template', { 'ws/AGENTS.md': 'A', 'ws/CLAUDE.md': '@AGENTS.md', 'ws/templates/app/CLAUDE.md': '@AGENTS.md' }],
    ['a test fixture', { 'ws/test/fixtures/bad/.claude/settings.json': '{ "a": 1, }' }],
    ['a Cursor rule that loads on request', { 'ws/.claude/rules/a.mdc': '---\nalwaysApply: false\n---\nText.\n' }],
    [
      'a link that would dangle',
      { 'ws/me.md': 'Me.', 'ws/.gitignore': '*.local.md', 'ws/.claude/CLAUDE.local.md': { link: '../me.md' } },
    ],
    ['settings with a comment', { 'ws/.claude/settings.json': '{ // Why\n}' }],
    ['an import whose target is a guess', { 'ws/CLAUDE.md': '@notes.md', 'ws/old/notes.md': 'N' }],
    ['a name that would shadow AGENTS.md', { 'ws/claude.md': 'A', 'ws/AGENTS.md': 'B' }],
    [
      'an exclude that would match another file',
      { 'ws/.claude/settings.json': '{"claudeMdExcludes":["a/**"]}', 'ws/b/a/CLAUDE.md': 'A' },
    ],
    [
      'a rules directory that another tool links to',
      { 'ws/.claude/rules/a.mdc': '---\nalwaysApply: true\n---\nA', 'ws/.cursor/rules': { link: '../.claude/rules' } },
    ],
    ['a file outside the checkout', { 'ws/CLAUDE.md': { link: '../out.md' }, 'out.md': '(@ws/a.md)', 'ws/a.md': 'A' }],
  ])('%s is left unchanged', async (_, files) => {
    const { fixed, writtenPaths, findings } = await runFix(files);
    expect([fixed, writtenPaths]).toEqual([[], []]);
    expect(findings).not.toEqual([]);
  });

  test.each(['**/w*', '**/.claude/ru*'])('the valid exclude %s is not widened', async (pattern) => {
    const files = { [SETTINGS]: JSON.stringify({ claudeMdExcludes: [pattern] }), 'ws/.claude/rules/a.md': 'A' };
    expect(await runFix(files)).toMatchObject({ fixed: [], findings: [] });
  });

  test('a tracked CLAUDE.local.md keeps its warning', () => {
    const fixture = createDiskTree({ 'ws/CLAUDE.local.md': 'Mine.' });
    execFileSync('git', ['add', 'CLAUDE.local.md'], { cwd: fixture.cwd, env: fixture.env });
    expect(fixture.cli('check', '--fix', '--json').json()).toMatchObject({
      fixed: [],
      findings: [{ code: 'local-file-not-ignored' }],
    });
    expect(fs.existsSync(fixture.at('ws/.gitignore'))).toBe(false);
  });
});

describe('writes', () => {
  const FILES = { 'ws/CLAUDE.md': '(@a.md)\n', 'ws/a.md': 'A', 'ws/z/CLAUDE.md': '(@b.md)', 'ws/z/b.md': 'B' };

  test('a fix counts only if a fresh check no longer reports its finding', async () => {
    const { fixed, notFixed } = await runFix(FILES, async () => {});
    expect([fixed, notFixed.map(({ reason }) => reason)]).toEqual([
      [],
      Array(2).fill('the finding is still reported after the fix'),
    ]);
  });

  test('a read-only file is named, and does not block the others', async () => {
    const fixture = createDiskTree(FILES);
    fs.chmodSync(fixture.at('ws/CLAUDE.md'), 0o444);
    const { fixed, notFixed } = await runFixOnDisk(fixture);
    expect(notFixed).toEqual([{ path: fixture.at('ws/CLAUDE.md'), reason: 'it is read-only' }]);
    expect([fixed.length, fixture.read('ws/z/CLAUDE.md')]).toEqual([1, '( @b.md)']);
  });

  test.each([
    [1, '( @a.md)', []],
    [Infinity, '(@a.md)', ['another program changed it during the command']],
  ])('text that is appended before %d writes survives', async (maxAppendCount, expectedLine, expectedReasons) => {
    const fixture = createDiskTree(FILES);
    let appendCount = 0;
    const { notFixed } = await runFixOnDisk(fixture, (host, operations) => {
      if (appendCount < maxAppendCount) fs.appendFileSync(fixture.at('ws/CLAUDE.md'), `Line ${(appendCount += 1)}.\n`);
      return writeToDisk(host, operations);
    });
    const appendedLines = Array.from({ length: appendCount }, (_, index) => `Line ${index + 1}.`);
    expect(fixture.read('ws/CLAUDE.md').trim().split('\n')).toEqual([expectedLine, ...appendedLines]);
    expect(notFixed.map(({ reason }) => reason)).toEqual(expectedReasons);
  });
});

test('the number of project previews does not grow with the number of fixes', async () => {
  async function countPreviews(count) {
    const names = Array.from({ length: count }, (_, index) => `n${index}`);
    const files = names.flatMap((name) => [
      [`ws/${name}.md`, name],
      [`ws/private-${name}.md`, name],
      [`ws/${name}/claude.md`, 'A'],
      [`ws/${name}/AGENTS.md`, 'B'],
      [`ws/.claude/rules/${name}.mdc`, `---\nglobs: ${name}.md\n---\n${name}\n`],
    ]);
    const imports = names.map((name) => `(@../${name}.md) (@../private-${name}.md)`).join('\n\n');
    vi.mocked(projects.reopenProject).mockClear();
    const { fixed } = await runFix({
      ...Object.fromEntries(files),
      'ws/docs/CLAUDE.md': imports,
      'ws/.gitignore': 'private-*',
    });
    expect(fixed).toHaveLength(2 * count);
    return vi.mocked(projects.reopenProject).mock.calls.length;
  }
  const expectedCount = await countPreviews(3);
  expect(expectedCount).toBeGreaterThan(0);
  expect(await countPreviews(300)).toBe(expectedCount);
});
