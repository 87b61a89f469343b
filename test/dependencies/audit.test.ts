import fs from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { runCommand } from '../../server/src/cli/audit.ts';
import { createDiskTree } from '../support/tree.ts';
import { formatJson, createNpmPackage, SUBMODULE, TEXT } from './layouts.ts';

const createDependency = (root) => createNpmPackage(`${root}/node_modules/a`, 'a', '1.0.0');
const getAuditedRoots = (fixture, ...directories) =>
  fixture
    .cli('audit', '--json', ...directories)
    .json()
    .checkouts.map(({ root }) => fixture.relative(root));

/** In this process, so that a test can make the disk fail as it does not for root. */
async function auditHere(fixture, ...args) {
  vi.stubEnv('HOME', fixture.at('home'));
  vi.stubEnv('USERPROFILE', fixture.at('home'));
  vi.stubEnv('CLAUDE_CONFIG_DIR', fixture.at('home/.claude'));
  onTestFinished(() => (vi.unstubAllEnvs(), vi.restoreAllMocks(), undefined));
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const status = await runCommand([fixture.cwd, '--managed-dir', fixture.at('managed'), ...args]);
  return { status, stdout: write.mock.lastCall[0] };
}

function interceptReaddir(act) {
  const { readdirSync } = fs;
  vi.spyOn(fs, 'readdirSync').mockImplementation(
    (directory, options) => (act(directory), readdirSync(directory, options)),
  );
}

it('reports each checkout with its own and foreign files, and sums them up', () => {
  const files = {
    'ws/both/CLAUDE.md': 'Own.',
    ...createDependency('ws/both'),
    ...createDependency('ws/x/only'),
    'ws/own/AGENTS.md': 'Own.',
  };
  const fixture = createDiskTree(
    { ...files, 'home/.claude/CLAUDE.md': 'Mine.' },
    { git: ['ws/both', 'ws/x/only', 'ws/own', 'ws/none'] },
  );
  const result = fixture.cli('audit', '--json');
  expect([result.status, result.stderr]).toEqual([1, '']);
  const foreign = { origin: 'foreign', package: { name: 'a', version: '1.0.0' }, canLoad: true };
  expect(result.json()).toMatchObject({
    schemaVersion: 1,
    checkouts: [
      {
        root: fixture.at('ws/both'),
        files: [
          { path: fixture.at('ws/both/CLAUDE.md'), origin: 'own', canLoad: true },
          { path: fixture.at('ws/both/node_modules/a/CLAUDE.md'), ...foreign },
        ],
      },
      { root: fixture.at('ws/none'), files: [] },
      { root: fixture.at('ws/own'), files: [{ origin: 'own' }] },
      { root: fixture.at('ws/x/only'), files: [foreign] },
    ],
    summary: { checkouts: 4, withoutProjectInstructions: 2, withForeign: 2, withOnlyForeign: 1 },
    skipped: [],
  });
});

it('prints them by package, with no terminal codes from a stranger', () => {
  const fixture = createDiskTree({
    ...createDependency('ws'),
    ...createNpmPackage('ws/x/node_modules/a', 'a', '1.0.0'),
    ...createNpmPackage('ws/node_modules/b', 'b', '\x1b[2J'),
  });
  expect(fixture.collapse(fixture.cli('audit').stdout)).toBe(`\${ROOT}/ws
  own: none: all project instructions come from dependencies
  a@1.0.0
    node_modules/a/CLAUDE.md
      can load: when Claude reads a file in node_modules/a/
    x/node_modules/a/CLAUDE.md
      can load: when Claude reads a file in x/node_modules/a/
  b@\\u001b[2J
    node_modules/b/CLAUDE.md
      can load: when Claude reads a file in node_modules/b/

1 checkout
  1 with no project instructions
  1 with foreign instructions that can load
  1 with only foreign ones

To exclude them: effective-context exclude --dependencies --scope user
That covers node_modules and site-packages in all your projects, and other directories in the current checkout.
`);
});

it('exits 0 once the advice is followed, and still lists the file', () => {
  const fixture = createDiskTree(createDependency('ws/shop'), { git: ['ws/shop'] });
  fixture.cli('exclude', '--dependencies', '--scope', 'user');
  const result = fixture.cli('audit', '--json');
  expect([result.status, result.json().checkouts[0].files]).toMatchObject([0, [{ canLoad: false }]]);
});

it('judges each checkout by its own settings', () => {
  const files = {
    ...createDependency('ws'),
    ...createDependency('ws/inner'),
    'ws/.claude/settings.json': formatJson({ claudeMdExcludes: ['**/node_modules/**'] }),
  };
  const { checkouts } = createDiskTree(files, { git: ['ws', 'ws/inner'] })
    .cli('audit', '--json')
    .json();
  expect(checkouts.map(({ files }) => files.map(({ canLoad }) => canLoad))).toEqual([[false], [true]]);
});

it('counts worktrees as checkouts, but not submodules or repositories in dependencies', () => {
  const layout = { git: ['ws', 'ws/node_modules/a'], worktrees: { 'ws/.claude/worktrees/w': 'ws', fix: 'ws' } };
  const fixture = createDiskTree({ ...SUBMODULE, ...createDependency('ws') }, layout);
  expect(getAuditedRoots(fixture, '..')).toEqual(['fix', 'ws', 'ws/.claude/worktrees/w']);
});

it.each(['.', 'vendor', 'vendor/acme/shop'])(
  'takes a checkout below a directory called vendor for own, from %s',
  (directory) => {
    const result = createDiskTree({ 'ws/vendor/acme/shop/CLAUDE.md': TEXT }, { git: ['ws/vendor/acme/shop'] }).cli(
      'audit',
      directory,
      '--json',
    );
    expect([result.status, result.json().checkouts]).toMatchObject([0, [{ files: [{ origin: 'own' }] }]]);
  },
);

it('reports a checkout once, however often its directorys are named', () => {
  const fixture = createDiskTree({
    ...createDependency('ws/a'),
    ...createDependency('ws/b'),
    ...createDependency('ws/c'),
    link: { link: 'ws' },
  });
  expect(getAuditedRoots(fixture, '.', 'a', '../link')).toEqual(['ws']);
  expect(fixture.cli('audit', '--json', 'a', 'b').json().checkouts).toMatchObject([{ files: [{}, {}] }]);
});

it('takes a directory outside git for one project', () => {
  expect(getAuditedRoots(createDiskTree(createDependency('ws'), { git: [] }))).toEqual(['ws']);
});

it('is not stopped by link loops', () => {
  const fixture = createDiskTree({
    ...createDependency('ws'),
    'ws/up': { link: '..' },
    'ws/node_modules/self': { link: 'self' },
    'ws/node_modules/a/node_modules/a': { link: '..' },
    'ws/node_modules/a/.claude/rules/again': { link: '..' },
    'ws/node_modules/b/CLAUDE.md': { link: 'CLAUDE.md' },
    'ws/node_modules/out': { link: '../../store' },
    'store/node_modules/back': { link: '..' },
  });
  const { files } = fixture.cli('audit', '--json').json().checkouts[0];
  expect(files.filter(({ canLoad }) => canLoad)).toHaveLength(1);
});

it('reports a directory that it may not read, and goes on', async () => {
  const fixture = createDiskTree({ ...createDependency('ws'), 'ws/locked/x': '' });
  interceptReaddir((directory) => {
    if (directory === fixture.at('ws/locked')) throw Object.assign(new Error('denied'), { code: 'EACCES' });
  });
  const skipped = [{ path: fixture.at('ws/locked'), reason: 'no permission to read it' }];
  expect(JSON.parse((await auditHere(fixture, '--json')).stdout)).toMatchObject({
    skipped,
    summary: { withForeign: 1 },
  });
  expect((await auditHere(fixture)).stdout).toContain(`Skipped ${skipped[0].path}: no permission to read it.`);
});

it('passes over what an install removes before or after it is listed', async () => {
  const fixture = createDiskTree({ ...createDependency('ws'), 'ws/node_modules/a/lib/CLAUDE.md': TEXT });
  interceptReaddir((directory) => {
    if (directory !== fixture.at('ws/node_modules/a/lib')) return;
    fs.renameSync(fixture.at('ws/node_modules/a'), fixture.at('gone'));
  });
  const { status, stdout } = await auditHere(fixture, '--json');
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { checkouts: [{ files: [] }], skipped: [] }]);
});

it('shows progress on a terminal, in one line that it clears', async () => {
  const fixture = createDiskTree(createDependency('ws'));
  const { isTTY } = process.stderr;
  onTestFinished(() => void (process.stderr.isTTY = isTTY));
  process.stderr.isTTY = true;
  vi.stubEnv('TERM', 'xterm');
  const shown = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await auditHere(fixture);
  expect([shown.mock.calls[0][0], shown.mock.lastCall[0]]).toEqual([
    expect.stringContaining('\r\x1b[KScanned 1 directory: '),
    '\r\x1b[K',
  ]);
});

it('exits 2 for a directory that is not there', () => {
  expect(createDiskTree({}).cli('audit', 'gone')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});
