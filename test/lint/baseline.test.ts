import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fixFindings, updateBaseline } from '../../server/src/service/check.ts';
import { createMemoryTree } from '../support/memory.ts';
import { createRule, createDiskTree } from '../support/tree.ts';

const BASELINE = 'ws/.effective-context-baseline.json';
const CONFIG = 'ws/.effective-context.json';
const FILES = {
  'ws/CLAUDE.md': '# Title\n\n@./gone.md\n\n@./lost.md\n',
  'ws/app/CLAUDE.md': '@./missing.md\n',
  'ws/.claude/settings.json': '{"a": 1,}',
};
const createWords = (count) => 'word '.repeat(count);

function createFixture(files = FILES, layout = {}) {
  const fixture = createMemoryTree(files, layout);
  const createSnapshot = () => fixture.createAnalysisHost().createSnapshot();
  const write = async (_, operations) => fixture.apply(operations);
  const addDirectory = (params = {}) => ({ ...params, directory: fixture.at(params.directory ?? 'ws') });
  const check = (params?) => fixture.analysis().getFindings(addDirectory(params));
  return {
    ...fixture,
    check,
    update: (params?) => updateBaseline(createSnapshot, addDirectory(params), write),
    fix: () => fixFindings(createSnapshot, addDirectory(), write),
    listFindings: async (params?) =>
      (await check(params)).findings.map(({ path, line, code }) => `${fixture.relative(path)}:${line} ${code}`),
    listEntries: (name = BASELINE) =>
      JSON.parse(fixture.read(name)).findings.map(({ path, code }) => `${path} ${code}`),
  };
}

test('the file lists the findings in order, and then only new ones are reported', async () => {
  const fixture = createFixture();
  expect(await fixture.update()).toMatchObject({
    findings: [],
    baseline: { acceptedCount: 4, staleCount: 0, updates: [{ entryCount: 4, addedCount: 4, removedCount: 0 }] },
  });
  expect(fixture.listEntries()).toEqual([
    '.claude/settings.json settings-ignored',
    'CLAUDE.md import-not-found',
    'CLAUDE.md import-not-found',
    'app/CLAUDE.md import-not-found',
  ]);
  expect(fixture.read(BASELINE)).not.toContain(fixture.root);

  fixture.write('ws/CLAUDE.md', '@./new.md\n\n@./gone.md\n');
  expect(await fixture.listFindings()).toEqual(['ws/CLAUDE.md:1 import-not-found']);
  expect((await fixture.check()).baseline).toMatchObject({ acceptedCount: 3, staleCount: 1 });
  expect(await fixture.listFindings({ ignoreBaseline: true })).toHaveLength(4);
});

test('entries and the bytes of the file survive moved lines, line endings and a byte order mark', async () => {
  const lines = ['@./gone.md', '@./lost.md', '@./other.md'];
  const fixture = createFixture({ 'ws/CLAUDE.md': lines.join('\n\n') });
  await fixture.update();
  const expected = fixture.read(BASELINE);
  const shuffledLines = fc.shuffledSubarray([...lines, '# Title', 'Text.', ''], { minLength: 6 });
  await fc.assert(
    fc.asyncProperty(
      shuffledLines,
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\uFEFF'),
      async (shuffled, ending, bom) => {
        fixture.write('ws/CLAUDE.md', bom + ['Start.', ...shuffled].join(ending.repeat(2)));
        const encoded = bom + expected.replaceAll('\n', ending);
        fixture.write(BASELINE, encoded);
        expect(await fixture.listFindings()).toEqual([]);
        await fixture.update();
        expect(fixture.read(BASELINE)).toBe(encoded);
      },
    ),
    { numRuns: 15 },
  );
});

test('a second finding with the same text is new', async () => {
  const fixture = createFixture({ 'ws/CLAUDE.md': 'a\u200bb\n' });
  await fixture.update();
  fixture.write('ws/CLAUDE.md', 'a\u200bb\nc\u200bd\n');
  expect(await fixture.listFindings()).toEqual(['ws/CLAUDE.md:2 hidden-text']);
});

test('the limit of 100 findings for each code hides neither an entry nor a new finding', async () => {
  const text = Array.from({ length: 120 }, (_, index) => `@./gone-${index}.md\n`).join('');
  const fixture = createFixture({ 'ws/CLAUDE.md': text });
  await fixture.update();
  fixture.write('ws/CLAUDE.md', `${text}@./new.md\n`);
  expect(await fixture.listFindings()).toEqual(['ws/CLAUDE.md:121 import-not-found']);
  expect((await fixture.check()).baseline).toMatchObject({ acceptedCount: 120, staleCount: 0 });
});

test.each([
  [{ directory: 'ws/app' }, ['.claude/settings.json', 'CLAUDE.md', 'CLAUDE.md']],
  [{ codes: ['settings-ignored'] }, ['CLAUDE.md', 'CLAUDE.md', 'app/CLAUDE.md']],
])('an update with %j changes no other entry', async (params, expectedPaths) => {
  const fixture = createFixture();
  await fixture.update();
  for (const name of Object.keys(FILES)) fixture.write(name, '{}');
  fixture.write('ws/web/CLAUDE.md', '@./new.md');
  await fixture.update(params);
  expect(fixture.listEntries().map((entry) => entry.split(' ')[0])).toEqual(expectedPaths);
});

test('quiet adds no advice and keeps the accepted advice; advice that becomes a warning is new', async () => {
  const longText = 'Line.\n'.repeat(201);
  const fixture = createFixture({ 'ws/CLAUDE.md': longText });
  const params = { codes: ['file-too-long'] };
  await fixture.update(params);
  fixture.write('ws/app/CLAUDE.md', longText);
  await fixture.update({ ...params, quiet: true });
  expect(fixture.listEntries()).toEqual(['CLAUDE.md file-too-long']);
  fixture.write(CONFIG, '{"severity": {"file-too-long": "warning"}}');
  expect(await fixture.listFindings(params)).toHaveLength(2);
});

test('each checkout has its own baseline', async () => {
  const fixture = createFixture(FILES, { git: ['ws', 'ws/app'] });
  expect((await fixture.update()).findings).toEqual([]);
  expect(fixture.listEntries('ws/app/.effective-context-baseline.json')).toEqual(['CLAUDE.md import-not-found']);
  expect(fixture.listEntries()).toHaveLength(3);
});

test('an invalid configuration is never accepted, and a personal file is not quoted', async () => {
  const fixture = createFixture({ [CONFIG]: '{"budget": 1}', 'ws/CLAUDE.local.md': '@./diary.md' });
  await fixture.update();
  expect(await fixture.listFindings()).toEqual([`${CONFIG}:1 config-invalid`]);
  expect(fixture.read(BASELINE)).not.toContain('diary');
});

test('--fix also fixes accepted findings', async () => {
  const fixture = createFixture({ 'ws/CLAUDE.md': '(@a.md)', 'ws/a.md': 'A' });
  await fixture.update();
  expect(await fixture.fix()).toMatchObject({
    fixed: [{}],
    findings: [],
    baseline: { acceptedCount: 0, staleCount: 1 },
  });
});

test('the editor omits accepted findings, under both names of a symlinked file', async () => {
  const fixture = createFixture({ 'ws/AGENTS.md': '@./gone.md\n', 'ws/CLAUDE.md': { link: 'AGENTS.md' } });
  await fixture.update();
  fixture.write('ws/AGENTS.md', '@./new.md\n\n@./gone.md\n');
  for (const name of ['ws/AGENTS.md', 'ws/CLAUDE.md']) {
    const diagnostics = await fixture.analysis().editor.getDiagnostics({ path: fixture.at(name) });
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('new.md') }]);
  }
});

test.each([
  ['{\n"version": 1,\n}', ':2: it has a trailing comma'],
  ['{\n<<<<<<< HEAD\n', ':2: it has a merge conflict'],
  ['null', ':1: it must be an object'],
  ['{"version": 2, "findings": []}', 'version must be 1; a later version'],
  ['{"version": 1}', 'findings is missing'],
  ['{"version": 1, "findings": [\n{"path": 1}]}', ':2: findings.0.path must be a string'],
])('the malformed baseline %j is an error, and is not overwritten', async (text, problem) => {
  const fixture = createFixture({ ...FILES, [BASELINE]: text });
  await expect(fixture.check({ directory: 'ws/app' })).rejects.toThrow(problem);
  await expect(fixture.update()).rejects.toThrow(problem);
  expect(fixture.read(BASELINE)).toBe(text);
  expect(await fixture.analysis().editor.getDiagnostics({ path: fixture.at(BASELINE) })).toMatchObject([
    { code: 'config-invalid' },
  ]);
});

describe('an accepted budget', () => {
  const params = { codes: ['budget-exceeded'] };

  test('can shrink, but not grow', async () => {
    const fixture = createFixture({ [CONFIG]: '{"budgets": {"launchTokens": 50}}', 'ws/CLAUDE.md': createWords(100) });
    await fixture.update();
    fixture.write('ws/CLAUDE.md', createWords(90));
    expect(await fixture.listFindings(params)).toEqual([]);
    fixture.write('ws/CLAUDE.md', createWords(101));
    expect((await fixture.check(params)).findings[0].message).toContain(
      'accepts 100 tokens for a launch, which now has 101',
    );
    await fixture.update();
    expect(await fixture.listFindings(params)).toEqual([]);
  });

  test('hides no growth of a read that is lighter than the heaviest', async () => {
    const fixture = createFixture({
      [CONFIG]: '{"budgets": {"readTokens": 50}}',
      'ws/.claude/rules/all.md': createRule('*.ts') + createWords(100),
      'ws/a/CLAUDE.md': createWords(40),
      'ws/b/CLAUDE.md': createWords(10),
      ...{ 'ws/a/a.ts': '', 'ws/b/b.ts': '' },
    });
    await fixture.update();
    expect(await fixture.listFindings(params)).toEqual([]);
    fixture.write('ws/b/CLAUDE.md', createWords(20));
    expect((await fixture.check(params)).findings).toMatchObject([
      { message: expect.stringContaining('read with b/CLAUDE.md') },
    ]);
  });
});

test('the command line writes the file, and then succeeds', () => {
  const { cli, write } = createDiskTree(FILES);
  expect(cli('check', '--update-baseline')).toMatchObject({
    status: 0,
    stdout:
      'Wrote .effective-context-baseline.json: 4 entries (4 added, 0 removed).\n\nNo new findings. The baseline accepts 4 findings.\n',
  });
  expect(cli('check', '--format', 'sarif').json().runs[0].results).toEqual([]);
  expect(cli('check', '--no-baseline').status).toBe(1);
  expect(cli('check', '--update-baseline', '--include-user').status).toBe(2);
  write('ws/app/CLAUDE.md', 'App.');
  expect(cli('check')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 baseline entry matches no finding'),
  });
});
