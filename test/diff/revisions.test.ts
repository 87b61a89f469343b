import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { createRepository, createSources } from './support.ts';

const listChangedPaths = async (repository, params) => Object.keys(await repository.getChanges(params)).sort();

function createBranchedRepository() {
  const repository = createRepository({ 'CLAUDE.md': 'Root.\n' });
  repository.runGit('branch', 'feature');
  repository.commitFiles({ 'main/CLAUDE.md': 'Main.\n' });
  repository.runGit('switch', 'feature');
  repository.commitFiles({ 'feature/CLAUDE.md': 'Feature.\n' });
  return repository;
}

function cloneRepository(repository, ...options) {
  repository.runGit('clone', ...options, `file://${repository.root}`, repository.at('clone'));
  return repository.at('clone');
}

test('revisions and ranges', async () => {
  const repository = createBranchedRepository();
  repository.writeFiles({ 'new/CLAUDE.md': 'Untracked.\n' });
  for (const [params, directories] of [
    [{}, ['new']],
    [{ base: 'main' }, ['feature', 'main', 'new']],
    [{ base: 'main...' }, ['feature', 'new']],
    [{ base: 'main...', head: 'HEAD' }, ['feature']],
    [{ base: 'main...feature' }, ['feature']],
    [{ base: 'main..feature' }, ['feature', 'main']],
    [{ base: 'main', head: 'feature' }, ['feature', 'main']],
  ])
    expect(await listChangedPaths(repository, params)).toEqual(directories.map((name) => `${name}/CLAUDE.md`));
});

test('writes nothing', () => {
  const repository = createBranchedRepository();
  const listFiles = () =>
    fs
      .globSync('**/{*,.*,.git/**}', { cwd: repository.root })
      .map((name) => [name, fs.statSync(repository.at(`ws/${name}`)).mtimeMs]);
  const before = listFiles();
  expect(repository.cli('diff', 'main').stdout).toContain('2 changes');
  expect(listFiles()).toEqual(before);
});

test('symlinks resolve in each revision', async () => {
  const repository = createRepository({
    ...createSources('src/a.ts'),
    'AGENTS.md': 'One.\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'shared/a.md': createRule('src/**'),
    '.claude/rules': { link: '../shared' },
  });
  expect(await repository.getChanges()).toEqual({});
  repository.writeFiles({ 'AGENTS.md': 'One, two, three.\n', '.claude/rules': { link: '../missing' } });
  const expected = { 'CLAUDE.md': { changed: ['text'] }, 'shared/a.md': { filesLost: 1 } };
  expect(await repository.getChanges()).toMatchObject(expected);
  repository.commitFiles();
  expect(await repository.getChanges({ base: 'HEAD~1', head: 'HEAD' })).toMatchObject(expected);
});

test('a checkout without symlinks, with CRLF and with a sparse directory has no changes', async () => {
  const repository = createRepository({
    'AGENTS.md': 'A.\n\nB.\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'a/CLAUDE.md': 'C.\n',
  });
  const directory = cloneRepository(repository, '--sparse', '-c', 'core.symlinks=false', '-c', 'core.autocrlf=true');
  expect(fs.existsSync(`${directory}/a`)).toBe(false);
  expect(await repository.getDiff({ directory })).toMatchObject({ changes: [], findings: { added: [], removed: [] } });
});

test("a submodule's files are those of its commit in each revision", async () => {
  const library = createRepository({ 'GUIDE.md': 'One.\n' });
  const repository = createRepository({ 'CLAUDE.md': '@library/GUIDE.md\n' });
  repository.runGit('submodule', 'add', library.root, 'library');
  repository.commitFiles();
  expect(await repository.getChanges()).toEqual({});
  repository.writeFiles({ 'library/GUIDE.md': 'One, two, three.\n' });
  expect(await listChangedPaths(repository)).toEqual(['library/GUIDE.md']);
  repository.runGitIn(repository.at('ws/library'), 'commit', '--all', '--message', 'Change');
  repository.commitFiles();
  expect(await listChangedPaths(repository, { base: 'HEAD~1', head: 'HEAD' })).toEqual(['library/GUIDE.md']);

  const directory = cloneRepository(repository);
  expect(await repository.getDiff({ directory })).toMatchObject({ changes: [], notes: [] });
  expect(await repository.getDiff({ directory, base: 'HEAD~1' })).toMatchObject({
    changes: [],
    notes: [expect.stringContaining('git submodule update --init')],
  });
});

test('a worktree is compared by itself, and is not part of its main checkout', async () => {
  const repository = createBranchedRepository();
  repository.runGit('worktree', 'add', '.claude/worktrees/main', 'main');
  repository.writeFiles({ '.claude/worktrees/main/main/CLAUDE.md': 'Edited in the worktree.\n' });
  expect(await repository.getChanges()).toEqual({});
  const directory = repository.at('ws/.claude/worktrees/main/main');
  expect(await listChangedPaths(repository, { directory })).toEqual(['main/CLAUDE.md']);
});

test('a shallow clone works, and says how to fetch what it lacks', async () => {
  const repository = createBranchedRepository();
  const directory = cloneRepository(repository, '--depth=1');
  const expectError = (base, message) => expect(repository.getDiff({ directory, base })).rejects.toThrow(message);
  expect(await repository.getChanges({ directory })).toEqual({});
  await expectError('HEAD~1', 'git fetch --unshallow');
  await expectError('main', 'git fetch origin main:main');
  await expectError('origin/main', 'git fetch origin main:refs/remotes/origin/main');
  await expectError('--output=file', 'Name a branch, a tag or a commit.');

  repository.runGitIn(directory, 'fetch', '--depth=1', 'origin', 'main:refs/remotes/origin/main');
  await expectError('main', 'Use origin/main');
  await expectError('origin/main...', /no merge base in this shallow clone.*--unshallow/);
  expect(await listChangedPaths(repository, { directory, base: 'origin/main' })).toHaveLength(2);
});

test('a partial clone says how to fetch a missing file, and the remedy works', async () => {
  const repository = createBranchedRepository();
  repository.runGit('config', 'uploadpack.allowFilter', 'true');
  const params = { directory: cloneRepository(repository, '--filter=blob:none'), base: 'origin/main' };
  await expect(repository.getDiff(params)).rejects.toThrow(/main\/CLAUDE\.md.*git fetch --refetch --no-filter/);
  repository.runGitIn(params.directory, 'fetch', '--refetch', '--no-filter');
  expect(await listChangedPaths(repository, params)).toHaveLength(2);
});

test('an error exits with 2', () => {
  const repository = createRepository({});
  expect(repository.cli('diff', 'missing')).toMatchObject({ status: 2, stderr: expect.stringContaining('git fetch') });
  fs.rmSync(repository.at('ws/.git'), { recursive: true });
  expect(repository.cli('diff')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not in a git repository'),
  });
});

test('the error names git if it is not installed', () => {
  const repository = createRepository({});
  repository.env.PATH = repository.at('empty');
  expect(repository.cli('diff')).toMatchObject({ status: 2, stderr: expect.stringContaining('not on the PATH') });
});
