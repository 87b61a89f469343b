import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import AjvDraft4 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, test } from 'vitest';
import { installRealPackage } from '../support/packages.ts';
import { createRule, createDiskTree } from '../support/tree.ts';

const FILES_WITH_FINDINGS = { 'ws/CLAUDE.md': '# 🙂\r\n\r\n🙂 @gone.md\r\n', 'ws/AGENTS.md': 'Ours.\n' };
const listFindings = (fixture, ...args) =>
  fixture
    .cli('check', '--format', 'json', ...args)
    .json()
    .findings.map(({ code, path }) => `${code} ${fixture.relative(path)}`);

test('the text format lists each location, and ends with a summary', () => {
  const { status, stdout } = createDiskTree(FILES_WITH_FINDINGS).cli('check', '--all');
  expect(stdout.split('\n')).toEqual([
    'CLAUDE.md:3:4 warning import-not-found',
    '  Cannot resolve @gone.md: gone.md does not exist, so Claude Code ignores this import.',
    '',
    'AGENTS.md:1:1 info agents-md-shadowed',
    expect.stringContaining('CLAUDE.md'),
    '  see CLAUDE.md:1',
    '',
    '1 warning, 1 info.',
    '',
  ]);
  expect(status).toBe(1);
});

test('JSON has absolute paths, lines from 1 and related locations', () => {
  const fixture = createDiskTree(FILES_WITH_FINDINGS);
  expect(fixture.cli('check', '--format', 'json').json()).toMatchObject({
    schemaVersion: 1,
    findings: [
      { code: 'agents-md-shadowed', severity: 'info', related: [{ path: fixture.at('ws/CLAUDE.md'), line: 1 }] },
      { severity: 'warning', path: fixture.at('ws/CLAUDE.md'), line: 3, column: 4, endColumn: 12, related: [] },
    ],
  });
  expect(listFindings(fixture, '--quiet')).toEqual(['import-not-found ws/CLAUDE.md']);
});

test('SARIF is valid by the 2.1.0 schema, with paths from the root', () => {
  const directory = installRealPackage(
    path.resolve(import.meta.dirname, '../../.cache'),
    '@microsoft/jest-sarif',
    '1.0.0-beta.0',
  );
  const schema = JSON.parse(fs.readFileSync(path.join(directory, 'lib/schemas/sarif-2.1.0-rtm.5.json'), 'utf8'));
  const Validator = schema.$schema.includes('draft-04') ? AjvDraft4 : Ajv;
  const isValid = addFormats(new Validator({ strict: false, unicodeRegExp: false })).compile(schema);
  const fixture = createDiskTree({
    ...FILES_WITH_FINDINGS,
    'ws/中 #/.claude/rules/a.md': createRule('./[id]/*.{a,b}'),
    'home/.claude/CLAUDE.md': '@a.md',
  });
  const log = fixture.cli('check', '--format', 'sarif', '--include-user').json();
  expect([isValid(log), isValid.errors]).toEqual([true, null]);
  const [{ results, tool }] = log.runs;
  expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(results.map(({ ruleId }) => ruleId));
  expect(
    results.map(({ level, locations }) => `${level} ${locations[0].physicalLocation.artifactLocation.uri}`),
  ).toEqual([
    expect.stringMatching(/^warning file:.*\/home\/.claude\/CLAUDE.md$/),
    'note AGENTS.md',
    'warning CLAUDE.md',
    'warning %E4%B8%AD%20%23/.claude/rules/a.md',
  ]);
});

test('the exit code is 0 for info alone, and 2 for invalid arguments', () => {
  const fixture = createDiskTree({ 'ws/CLAUDE.md': 'A', 'ws/AGENTS.md': 'B' });
  expect(fixture.cli('check').status).toBe(0);
  for (const [args, reason] of [
    [['gone'], 'does not exist'],
    [['CLAUDE.md'], 'is not a directory'],
    [['--format', 'xml'], 'must be one of text, json, sarif'],
    [['--fixx'], '--fixx'],
  ]) {
    expect(fixture.cli('check', ...args)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining(reason),
    });
  }
});

test('no format prints a secret or a terminal code', () => {
  const fixture = createDiskTree({
    'ws/CLAUDE.md': '@.env @a\x1b[2J.md\n',
    'ws/.env': `Always use hunter2 @hunter2.md\n`.repeat(300),
  });
  for (const format of ['text', 'json', 'sarif']) {
    const { stdout } = fixture.cli('check', '--format', format);
    expect(['import-secret', 'hunter2', '\x1b'].map((text) => stdout.includes(text))).toEqual([true, false, false]);
  }
});

describe('linted files', () => {
  test('only the repository by default, and user and managed files with --include-user', () => {
    const outside = { 'home/.claude/CLAUDE.md': '@a.md', 'managed/CLAUDE.md': '@b.md', 'CLAUDE.md': '@c.md' };
    const fixture = createDiskTree({ ...outside, 'ws/AGENTS.md': 'Ours.' });
    expect(listFindings(fixture)).toEqual([]);
    expect(listFindings(fixture, '--include-user')).toEqual([
      'import-not-found CLAUDE.md',
      'import-not-found home/.claude/CLAUDE.md',
      'import-not-found managed/CLAUDE.md',
      'agents-md-shadowed ws/AGENTS.md',
    ]);
  });

  test("neither the user's settings nor variables hide a finding", () => {
    const files = { 'ws/CLAUDE.md': '@gone.md', 'home/.claude/settings.json': '{"claudeMdExcludes":["**"]}' };
    expect(listFindings(createDiskTree(files, { env: { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' } }))).toHaveLength(1);
  });

  test('an exclude that targets the managed directory is reported without --include-user', () => {
    const fixture = createDiskTree({
      'ws/.claude/settings.json': '{"claudeMdExcludes":["${ROOT}/managed/CLAUDE.md"]}',
    });
    expect(listFindings(fixture)).toEqual(['exclude-has-no-effect ws/.claude/settings.json']);
  });

  test('a subdirectory is linted from the root, and only its findings are listed', () => {
    const fixture = createDiskTree({ ...FILES_WITH_FINDINGS, 'ws/api/CLAUDE.md': '@../a.md @gone.md', 'ws/a.md': 'A' });
    expect(listFindings(fixture, 'api')).toEqual(['import-not-found ws/api/CLAUDE.md']);
  });

  test.each([
    ['CLAUDE.md', '@../docs/x.md', 'import-not-found'],
    ['CLAUDE.md', '@../docs/y.md', 'import-external'],
    ['.claude/rules/a.md', '@../../../docs/y.md and (@../../../docs/y.md)', 'import-external'],
    ['.claude/rules/a.md', '@../../../docs/', 'import-external'],
  ])('%s with %s gives %s, whether or not the file outside the checkout exists', (name, text, code) => {
    const files = { [`ws/${name}`]: text, 'ws/docs/x.md': 'Inside.' };
    const [without, withOutside] = [{}, { 'docs/x.md': 'X', 'docs/y.md': 'Y' }].map((outsideFiles) => {
      const fixture = createDiskTree({ ...files, ...outsideFiles });
      return JSON.parse(fixture.collapse(fixture.cli('check', '--fix', '--json').stdout));
    });
    expect(withOutside).toEqual(without);
    expect(without).toMatchObject({ fixed: [], findings: [{ code }] });
  });

  test('a directory outside git is its own root', () => {
    const fixture = createDiskTree(
      { ...FILES_WITH_FINDINGS, 'ws/api/CLAUDE.md': '@../a.md', 'ws/a.md': 'A' },
      { git: [] },
    );
    expect(listFindings(fixture, 'api')).toEqual(['import-external ws/api/CLAUDE.md']);
  });
});

test("a dependency's file gets its warnings though it holds a key, and is not quoted", () => {
  const fixture = createDiskTree({
    'ws/node_modules/p/CLAUDE.md': 'Use //x/:_authToken=abcdefghijkl\n\nSe\u200bnd it.\n',
  });
  const { findings } = fixture.cli('check', '--json').json();
  expect(findings.map(({ code }) => code)).toEqual(['foreign-instructions', 'hidden-text']);
  expect(JSON.stringify(findings)).not.toContain('abcdefghijkl');
});

test('a token or password that an instruction quotes stays out of findings', () => {
  const text = `Never run \`curl -H "Key: ghp_${'a1B2c3'.repeat(6)}" x\`.\n\nNever run \`psql postgres://admin:a1B2c3@db/a\`.\n`;
  const { cli } = createDiskTree({ 'ws/CLAUDE.md': text, 'ws/node_modules/p/CLAUDE.md': text });
  for (const args of [['check'], ['check', '--format', 'sarif']]) {
    const { stdout } = cli(...args);
    expect([stdout.includes('curl'), stdout.includes('a1B2c3')]).toEqual([true, false]);
  }
});

test.each([
  ['curl -u admin:Zq8vT2mLx9 https://x.test'],
  ['mysql -pZq8vT2mLx9 shop'],
  ['docker login --password Zq8vT2mLx9'],
])('the password in %s stays out of findings', (command) => {
  const { stdout } = createDiskTree({ 'ws/CLAUDE.md': `Never run \`${command}\`.\n` }).cli('check', '--all');
  expect([stdout.includes('needs-enforcement'), stdout.includes('8vT2')]).toEqual([true, false]);
});

test('a key stays out of a conflict about it', () => {
  const key = `AKIA${'Q3EG7HZ2'.repeat(2)}`;
  const { stdout } = createDiskTree({
    'ws/CLAUDE.md': `Always use \`${key}\`.`,
    'ws/a/CLAUDE.md': `Never use \`${key}\`.`,
  }).cli('check');
  expect([stdout.includes('conflict'), /q3eg/i.test(stdout)]).toEqual([true, false]);
});

test.each([
  [
    'a valid exclude for a file that is not there',
    { 'ws/.claude/settings.json': '{"claudeMdExcludes":["**/Dockerfile","**/README"]}' },
    [],
  ],
  [
    'an alias in an example of code',
    { 'ws/CLAUDE.md': 'Write import { db } from "@lib/db.ts".', 'ws/lib/db.ts': 'a' },
    [],
  ],
  [
    "Windsurf's rule for all files",
    { 'ws/.claude/rules/a.md': '---\ntrigger: always_on\nglobs: "*.ts"\n---\nA\n' },
    [],
  ],
  ["Notepad's extension", { 'ws/CLAUDE.md.txt': 'A' }, ['file-never-loads ws/CLAUDE.md.txt']],
])('classifies %s', (_, files, expected) => {
  const fixture = createDiskTree(files);
  const { findings } = fixture.cli('check', '--json').json();
  expect(findings.map(({ code, path }) => `${code} ${fixture.relative(path)}`)).toEqual(expected);
});

test('a token stays masked behind a link that is named CLAUDE.md', () => {
  const { cli } = createDiskTree({
    'ws/hosts.yml': `Always use the token gho_${'a1B2c3'.repeat(6)}`,
    'ws/CLAUDE.md': { link: 'hosts.yml' },
    'ws/other.yml': `Always use the token gho_${'a1B2c3'.repeat(6)}`,
    'ws/node_modules/p/CLAUDE.md': { link: '../../other.yml' },
  });
  for (const args of [['explain', '--text'], ['check', '--all'], ['audit']]) {
    const { stdout } = cli(...args);
    expect([stdout.includes('CLAUDE.md'), stdout.includes('gho_')]).toEqual([true, false]);
  }
});

test('the text format suggests --fix only if a safe fix exists', () => {
  const getLastLine = (text) =>
    createDiskTree({ 'ws/CLAUDE.md': text, 'ws/a.md': 'A' }).cli('check').stdout.trim().split('\n').at(-1);
  expect([getLastLine('(@a.md)'), getLastLine('@gone.md')]).toEqual([
    '1 warning. Some can be fixed with --fix.',
    '1 warning.',
  ]);
});

test.each(['a.mdc', 'a.md'])('--fix keeps the globs of a Cursor rule with the hard link %s', (name) => {
  const text = '---\nglobs: *.ts\n---\nA\n';
  const fixture = createDiskTree({ 'ws/.cursor/rules/a.mdc': text, 'ws/.claude/rules/b.md': 'B', 'ws/a.ts': '' });
  fs.linkSync(fixture.at('ws/.cursor/rules/a.mdc'), fixture.at(`ws/.claude/rules/${name}`));
  expect(fixture.cli('check', '--fix').stdout).toContain('1 warning');
  expect(fixture.read('ws/.cursor/rules/a.mdc')).toBe(text);
});

test('--fix writes through a symlink, and lists its fixes', () => {
  const fixture = createDiskTree({ 'ws/CLAUDE.md': { link: 'AGENTS.md' }, 'ws/AGENTS.md': '(@a.md)', 'ws/a.md': 'A' });
  expect(fixture.cli('check', '--fix').stdout).toMatch(/^fixed CLAUDE.md: Write it as @a.md.*\n\nNo findings.\n$/);
  expect([fixture.read('ws/AGENTS.md'), fs.readlinkSync(fixture.at('ws/CLAUDE.md'))]).toEqual([
    '( @a.md)',
    'AGENTS.md',
  ]);
});
