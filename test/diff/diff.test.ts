import { expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { createRepository, createSkill, createSources } from './support.ts';

const RULE = '.claude/rules/api.md';
const SOURCES = createSources('src/api/a.ts', 'src/api/b.ts', 'src/web/c.ts', 'src/web/deep/d.ts', 'src/lib/e.ts');

test('a narrowed rule lists the files that lose it, by directory', async () => {
  const repository = createRepository({ ...SOURCES, [RULE]: createRule('src/**') });
  repository.writeFiles({ [RULE]: createRule('src/api/**') });
  expect(await repository.getChanges()).toMatchObject({
    [RULE]: {
      status: 'modified',
      changed: ['scope'],
      before: { fileCount: 5, patterns: ['src/**'] },
      after: { fileCount: 2 },
      filesGained: 0,
      filesLost: 3,
      lostByDirectory: [
        { path: repository.at('ws/src/web'), fileCount: 2 },
        { path: repository.at('ws/src/lib'), fileCount: 1 },
      ],
    },
  });
});

test('a rule without paths moves into every session', async () => {
  const repository = createRepository({ ...SOURCES, 'CLAUDE.md': 'Use pnpm.\n', [RULE]: createRule('src/api/**') });
  repository.writeFiles({ [RULE]: 'A rule.\n' });
  const { launch, changes } = await repository.getDiff();
  expect(launch.items).toMatchObject([{ path: repository.at(`ws/${RULE}`), tokensBefore: 0 }]);
  expect(launch.tokensAfter - launch.tokensBefore).toBe(launch.items[0].tokensAfter);
  expect(changes).toMatchObject([{ changed: ['trigger', 'scope'], after: { trigger: 'launch' }, filesGained: 5 }]);
});

test('a new CLAUDE.md turns off every AGENTS.md', async () => {
  const repository = createRepository({ ...SOURCES, 'AGENTS.md': 'Root.\n', 'src/api/AGENTS.md': 'API.\n' });
  repository.writeFiles({ 'CLAUDE.md': 'Use pnpm.\n' });
  const shadowed = { status: 'unchanged', after: { trigger: 'never', reason: expect.stringContaining('shadowed') } };
  expect(await repository.getChanges()).toMatchObject({
    'CLAUDE.md': { status: 'added' },
    'AGENTS.md': shadowed,
    'src/api/AGENTS.md': { ...shadowed, filesLost: 2 },
  });
});

test('a syntax error voids a settings file and its excludes', async () => {
  const settings = '{ "claudeMdExcludes": ["**/web/CLAUDE.md"] }';
  const repository = createRepository({ ...SOURCES, 'src/web/CLAUDE.md': 'Web.\n', '.claude/settings.json': settings });
  repository.writeFiles({ '.claude/settings.json': settings.replace(']', '],') });
  expect(await repository.getChanges()).toMatchObject({
    '.claude/settings.json': { kind: 'settings', after: { trigger: 'never' } },
    'src/web/CLAUDE.md': { status: 'unchanged', filesGained: 2 },
  });
});

test('new skills push the description of another out of the listing budget', async () => {
  const repository = createRepository({ '.claude/skills/zip/SKILL.md': createSkill('Packs a release. '.repeat(60)) });
  for (let index = 0; index < 60; index += 1)
    repository.writeFiles({ [`.claude/skills/s${index}/SKILL.md`]: createSkill('Does a task. '.repeat(75)) });
  expect((await repository.getChanges())['.claude/skills/zip/SKILL.md']).toMatchObject({
    status: 'unchanged',
    changed: ['listing'],
    after: { descriptionLoss: expect.stringContaining('listing budget') },
  });
});

test('a directory that is renamed out of a rule loses it, and one that stays inside changes nothing', async () => {
  const repository = createRepository({
    ...SOURCES,
    [RULE]: createRule('src/api/**', 'src/lib/**'),
    'src/CLAUDE.md': 'A.\n',
  });
  repository.runGit('mv', 'src/api', 'src/server');
  const changes = await repository.getChanges();
  expect(Object.keys(changes)).toEqual([RULE]);
  expect(changes[RULE]).toMatchObject({ status: 'unchanged', filesGained: 0, filesLost: 2 });
});

test('only an added warning is a failure, and a moved one is not added', async () => {
  const repository = createRepository({ ...SOURCES, 'CLAUDE.md': 'See @docs/old.md\n' });
  repository.writeFiles({ 'CLAUDE.md': '# Title\n\nSee @docs/old.md\n' });
  expect(await repository.getDiff()).toMatchObject({ findings: { added: [], removed: [] } });
  expect(repository.cli('diff').status).toBe(0);

  repository.writeFiles({ 'CLAUDE.md': 'See @docs/new.md\n' });
  const { status, json } = repository.cli('diff', '--format', 'json');
  expect(status).toBe(1);
  expect(json()).toMatchObject({
    schemaVersion: 1,
    findings: {
      added: [{ severity: 'warning', line: 1, message: expect.stringContaining('new.md') }],
      removed: [{ message: expect.stringContaining('old.md') }],
    },
  });
});

test.each([
  [
    'line endings',
    { 'CLAUDE.md': 'One.\r\n\r\nTwo.\r\n', [RULE]: createRule('src/**', 'lib/**').replaceAll('\n', '\r\n') },
  ],
  ['the order of patterns', { [RULE]: createRule('lib/**', 'src/**') }],
  ['added and deleted source files', { 'src/new.ts': '', 'src/web/c.ts': undefined }],
  ['untracked dependencies', { 'node_modules/x/package.json': '{}', 'node_modules/x/CLAUDE.md': 'Use Bun.\n' }],
  ['git-ignored files', { 'dist/CLAUDE.md': 'Built.\n', 'CLAUDE.local.md': 'Mine.\n' }],
  ['the files of the user', { '../home/.claude/CLAUDE.md': 'Mine.\n', '../CLAUDE.md': 'Parent.\n' }],
])('no change: %s', async (_, files) => {
  const repository = createRepository({
    ...SOURCES,
    'lib/f.ts': '',
    '.gitignore': 'dist/\nCLAUDE.local.md\n',
    'CLAUDE.md': 'One.\n\nTwo.\n',
    [RULE]: createRule('src/**', 'lib/**'),
  });
  repository.writeFiles(files);
  const { launch, changes, findings } = await repository.getDiff();
  expect({ changes, findings }).toEqual({ changes: [], findings: { added: [], removed: [] } });
  expect(launch.tokensAfter).toBe(launch.tokensBefore);
});

test('the text output names each change', () => {
  const repository = createRepository({ ...SOURCES, 'AGENTS.md': 'Root.\n', [RULE]: createRule('src/**') });
  repository.writeFiles({ [RULE]: createRule('src/api/**'), 'CLAUDE.md': 'Use pnpm in this repository.\n' });
  const { stdout } = repository.cli('diff');
  expect(stdout).toMatch(/^Every session: ~\d+ → ~\d+ tokens \(\+\d+\)\n +\+\d+ {2}CLAUDE\.md\n +-\d+ {2}AGENTS\.md$/m);
  expect(stdout).toContain('3 files lose it, in src/ (2 in web/, 1 in lib/)');
  expect(stdout).toMatch(/^Indirect changes\n {2}AGENTS\.md.*\n {4}No longer loaded: shadowed by CLAUDE\.md/m);
});

test("Markdown is bounded, and the repository's text stays text", () => {
  const repository = createRepository(SOURCES);
  const pattern = '<img src=x>/`[a](https://example.invalid)/@team/#1';
  for (let index = 0; index < 200; index += 1)
    repository.writeFiles({
      [`.claude/rules/${'long'.repeat(50)}\n# ${index}.md`]: createRule(pattern, 'x'.repeat(2000)),
    });
  const { stdout } = repository.cli('diff', '--format', 'markdown');
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/^- and \d+ more$/m);
  const textOutsideCode = stdout.replace(/\\.|(`+).*?\1/g, '');
  expect(textOutsideCode).not.toMatch(/<img|\[a\]|@team|#1|^# /m);
});

test("the front matter that selects a subagent's context is compared", async () => {
  const path = '.claude/agents/reviewer.md';
  const createSubagent = (fields) => createSkill('Reviews.', `name: reviewer\n${fields}\n`);
  const repository = createRepository({ [path]: createSubagent('memory: project\ncolor: red') });
  repository.writeFiles({ [path]: createSubagent('memory: project\ncolor: blue') });
  expect(await repository.getChanges()).toEqual({});

  repository.writeFiles({ [path]: createSubagent('omitClaudeMd: true') });
  expect(await repository.getChanges()).toMatchObject({ [path]: { changed: ['options'] } });
  expect(repository.cli('diff').stdout).toContain(
    'Options removed: memory: project\n    Options added: omitClaudeMd: true',
  );
});
