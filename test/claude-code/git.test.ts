import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isIgnoredByGit } from '../../server/src/claude-code/git-ignore.ts';
import { AnalysisHost } from '../../server/src/service/analysis-host.ts';
import { createGitRunner } from '../../server/src/vfs/git-command.ts';
import { isSubmodule, isTrackedByGit } from '../../server/src/vfs/git-queries.ts';
import { getCurrentMachine } from '../../server/src/vfs/machine.ts';
import { createDiskTree } from '../support/tree.ts';

const LOCAL_FILE = 'ws/CLAUDE.local.md';

/** Creates a repository on disk. All hosts share one git runner, whose results are collected in `gitResults`. */
function createRepository(files, layout = {}) {
  const repository = createDiskTree({ [LOCAL_FILE]: 'Personal.', 'home/ignore': '*.local.md\n', ...files }, layout);
  const runner = createGitRunner(repository.env);
  const gitResults = new Set();
  const runGit = (request) => {
    const result = runner(request);
    gitResults.add(result);
    return result;
  };
  const getHost = () => ({ ...repository.host(), runGit });
  return {
    ...repository,
    gitResults,
    getHost,
    runCommand: (...args) => spawnSync('git', args, { cwd: repository.cwd, env: repository.env }).status,
    isIgnored: () => isIgnoredByGit(getHost(), repository.at(LOCAL_FILE)),
    isTracked: (name = LOCAL_FILE) => isTrackedByGit(getHost(), repository.at(name)),
  };
}

describe('isIgnoredByGit', () => {
  const CONFIG = '[core]\nexcludesFile = ~/ignore\n';
  const setIgnoreCase = (value) => ({ gitCommands: [['ws', 'config', 'core.ignoreCase', value]] });

  test.each([
    ['no configuration', false, {}],
    ['the default excludes file', true, { 'home/.config/git/ignore': '*.local.md\n' }],
    ['an include', true, { 'home/.gitconfig': '[include]\npath = more\n', 'home/more': CONFIG }],
    [
      'a conditional include for another directory',
      false,
      { 'home/.gitconfig': '[includeIf "gitdir:/other/"]\npath = more\n', 'home/more': CONFIG },
    ],
    ['a trailing comment', true, { 'home/.gitconfig': '[core]\nexcludesFile = ~/ignore # mine\n' }],
    ['a repeated key', true, { 'home/.gitconfig': `[core]\nexcludesFile = ~/other\n${CONFIG}` }],
    ['the key in another section', false, { 'home/.gitconfig': '[other]\nexcludesFile = ~/ignore\n' }],
    ['a relative excludes file', true, { 'home/.gitconfig': '[core]\nexcludesFile = ../home/ignore\n' }],
    ['GIT_CONFIG_GLOBAL', true, { 'home/custom': CONFIG }, { env: { GIT_CONFIG_GLOBAL: '${ROOT}/home/custom' } }],
    ['core.ignoreCase on', true, { 'ws/.gitignore': 'claude.local.md\n' }, setIgnoreCase('yes')],
    ['core.ignoreCase off', false, { 'ws/.gitignore': 'claude.local.md\n' }, setIgnoreCase('false')],
    ['a symlinked .gitignore', false, { 'ws/.gitignore': { link: '../home/ignore' } }],
  ])('agrees with git check-ignore for %s', (_, expected, files, layout?) => {
    const repository = createRepository(files, layout);
    expect(repository.runCommand('check-ignore', 'CLAUDE.local.md')).toBe(expected ? 0 : 1);
    expect(repository.isIgnored()).toBe(expected);
  });

  test('starts git again only after a configuration file changes', () => {
    const repository = createRepository({ 'home/.gitconfig': '[include]\npath = more\n' });
    expect([repository.isIgnored(), repository.isIgnored()]).toEqual([false, false]);
    expect(repository.gitResults.size).toBe(1);
    repository.write('home/more', CONFIG);
    expect(repository.isIgnored()).toBe(true);
  });

  test('reads .gitignore if git is not installed', () => {
    const repository = createRepository({ 'ws/.gitignore': '*.local.md\n' });
    const host = { ...repository.host(), runGit: createGitRunner({ PATH: repository.at('home') }) };
    expect(isIgnoredByGit(host, repository.at(LOCAL_FILE))).toBe(true);
    expect(isTrackedByGit(host, repository.at(LOCAL_FILE))).toBeUndefined();
  });
});

describe('isTrackedByGit', () => {
  test.each(['--index-version=2', '--index-version=4', '--split-index'])('reads an index with %s', (option) => {
    const repository = createRepository({ 'ws/CLAUDE.a.md': 'A.' }, { tracked: ['ws/CLAUDE.a.md'] });
    expect(repository.runCommand('update-index', option)).toBe(0);
    expect(repository.isTracked()).toBe(false);
    expect(repository.runCommand('add', 'CLAUDE.local.md')).toBe(0);
    expect(repository.isTracked()).toBe(true);
  });

  test('does not interpret the path as a glob', () => {
    expect(createRepository({}, { tracked: [LOCAL_FILE] }).isTracked('ws/*.md')).toBe(false);
  });

  test("ignores the variables that a hook sets for another repository's index", () => {
    const env = { GIT_DIR: '${ROOT}/other/.git', GIT_INDEX_FILE: '${ROOT}/other/.git/index' };
    expect(createRepository({}, { git: ['ws', 'other'], tracked: [LOCAL_FILE], env }).isTracked()).toBe(true);
  });

  test("does not run the repository's fsmonitor hook", () => {
    const repository = createRepository({}, { tracked: [LOCAL_FILE] });
    const markerPath = repository.at('marker');
    repository.runCommand('config', 'core.fsmonitor', `touch ${markerPath} #`);
    expect(repository.isTracked()).toBe(true);
    expect(fs.existsSync(markerPath)).toBe(false);
    repository.runCommand('ls-files');
    expect(fs.existsSync(markerPath)).toBe(true);
  });
});

describe('isSubmodule', () => {
  const gitmodules = '[submodule "a"]\npath = old\nPath = "libs/a b" ; comment\n[other]\npath = app\n';

  test("uses git's syntax for .gitmodules", () => {
    const { getHost, at } = createRepository({ 'ws/.gitmodules': gitmodules });
    const names = ['old', 'libs', 'libs/a b', 'app'];
    expect(names.filter((name) => isSubmodule(getHost(), at('ws'), at(`ws/${name}`)))).toEqual(['libs/a b']);
  });

  test('recognizes a checked-out submodule without git', () => {
    const { host, at } = createRepository({ 'ws/.gitmodules': gitmodules }, { git: ['ws', 'ws/libs/a b', 'ws/own'] });
    const names = ['libs', 'libs/a b', 'own'];
    const hostWithoutGit = { ...host(), runGit: undefined };
    expect(names.filter((name) => isSubmodule(hostWithoutGit, at('ws'), at(`ws/${name}`)))).toEqual(['libs/a b']);
  });
});

test('the context of a file in an ordinary project does not start git', async () => {
  const repository = createRepository({ 'ws/pkg/CLAUDE.md': 'Nested.', 'ws/.claude/settings.local.json': '{}' });
  const { home, managedDirectory, env, runGit } = repository.getHost();
  const analysis = await new AnalysisHost({ machine: { home, managedDirectory, env, runGit } }).getSnapshot();
  const { loaded } = await analysis.getContext({
    launchDirectory: repository.cwd,
    filePath: repository.at('ws/pkg/a.ts'),
  });
  expect(loaded).toHaveLength(2);
  expect(repository.gitResults.size).toBe(0);
});

test('an untrusted workspace has no git runner', () => {
  expect(getCurrentMachine({ isWorkspaceTrusted: false }).runGit).toBeUndefined();
});
