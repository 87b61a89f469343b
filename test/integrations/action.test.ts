// Runs the scripts of action.yml as the runner does, in a copy of the action's checkout.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { createRule, createDiskTree } from '../support/tree.ts';

const ROOT = path.resolve(import.meta.dirname, '../..');
const readYaml = (name) => parse(fs.readFileSync(path.join(ROOT, name), 'utf8'));
const STEPS = readYaml('action.yml').runs.steps;
const actionPath = fs.mkdtempSync(path.join(os.tmpdir(), 'action-'));

function runStep(id, { cwd, env, inputs = {} }) {
  const step = STEPS.find((candidate) => candidate.id === id);
  const stepVariables = Object.entries(step.env ?? {}).map(([name, expression]) => [
    name,
    inputs[/^\$\{\{ inputs\.([\w-]+) \}\}$/.exec(expression)[1]],
  ]);
  return spawnSync('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run], {
    cwd,
    env: { ...env, PATH: process.env.PATH, GITHUB_ACTION_PATH: actionPath, ...Object.fromEntries(stepVariables) },
    encoding: 'utf8',
  });
}

/** Creates a repository with a commit for each of `revisions`, and a clone of depth 1, as actions/checkout does. */
function createJob(...revisions) {
  const fixture = createDiskTree({ 'runner/summary': '', 'runner/output': '' });
  const runGit = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: fixture.cwd,
      env: { ...fixture.env, PATH: process.env.PATH },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  runGit('init');
  const commits = revisions.map((files) => {
    for (const [name, text] of Object.entries(files)) fixture.write(`ws/${name}`, text);
    runGit('add', '--all');
    runGit('commit', '--message', 'Change');
    return runGit('rev-parse', 'HEAD');
  });
  runGit('clone', '--depth=1', pathToFileURL(fixture.cwd).href, fixture.at('clone'));
  const env = {
    ...fixture.env,
    RUNNER_TEMP: fixture.at('runner'),
    GITHUB_STEP_SUMMARY: fixture.at('runner/summary'),
    GITHUB_OUTPUT: fixture.at('runner/output'),
  };
  const run = (id, inputs) => runStep(id, { cwd: fixture.at('clone'), env, inputs: { directory: '.', ...inputs } });
  return { ...fixture, commits, run };
}

beforeAll(() => {
  const trackedNames = execFileSync('git', ['ls-files', '-z'], { cwd: ROOT, encoding: 'utf8' }).split('\0');
  for (const name of trackedNames.filter((name) => name && fs.existsSync(path.join(ROOT, name))))
    fs.cpSync(path.join(ROOT, name), path.join(actionPath, name));
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(actionPath, 'node_modules'), 'junction');
  // The lockfile must be older than the linked dependencies, or the step would reinstall them.
  fs.utimesSync(path.join(actionPath, 'package-lock.json'), 0, 0);
  expect(fs.existsSync(path.join(actionPath, 'node_modules/.package-lock.json'))).toBe(true);
  expect(runStep('build', { cwd: os.tmpdir(), env: {} })).toMatchObject({ status: 0, stderr: '' });
}, 120_000);

afterAll(() => fs.rmSync(actionPath, { recursive: true, force: true }));

test('no script contains an expression', () => {
  expect(STEPS.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

test('a change that adds a warning gets a summary and a SARIF file, and fails in the last step', () => {
  const job = createJob(
    { 'CLAUDE.md': 'Root.\n', '.claude/rules/api.md': createRule('src/**'), 'src/a.ts': '', 'src/api/b.ts': '' },
    { 'CLAUDE.md': 'Root. @./gone.md\n', '.claude/rules/api.md': createRule('src/api/**') },
  );
  expect(job.run('diff', { base: job.commits[0] })).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(job.read('runner/summary')).toMatch(/api\.md[^]*1 file loses[^]*import-not-found/);

  expect(job.run('sarif').status).toBe(0);
  const sarifFile = /^file=(.*)$/m.exec(job.read('runner/output'))[1];
  expect(JSON.parse(fs.readFileSync(sarifFile, 'utf8')).runs[0].results).toMatchObject([
    { ruleId: 'import-not-found' },
  ]);

  const { status, stdout } = job.run('check');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^::stop-commands::(.+)\nCLAUDE\.md:1:7 warning import-not-found\n[^]*\n::\1::\n$/);
});

test('a base that does not exist is a warning, and the first push of a branch is not', () => {
  const job = createJob({ 'CLAUDE.md': 'Root.\n' });
  expect(job.run('diff', { base: '0'.repeat(40) })).toMatchObject({ status: 0, stdout: '' });
  for (const base of ['1'.repeat(40), '--json', 'a b; c'])
    expect(job.run('diff', { base })).toMatchObject({ status: 0, stdout: expect.stringMatching(/^::warning::/) });
  expect(job.read('runner/summary')).toBe('');
  expect(job.run('check').status).toBe(0);
});

test('directory is passed as text, and a missing one fails', () => {
  const directory = '-my $app';
  const job = createJob({ 'CLAUDE.md': '@./gone.md\n', [`${directory}/CLAUDE.md`]: 'App.\n' });
  expect(job.run('check', { directory }).status).toBe(0);
  expect(job.run('sarif', { directory: 'gone' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('does not exist'),
  });
});

test('the entry of the pre-commit hook fails on a warning', () => {
  const [{ entry, pass_filenames: passesFileNames }] = readYaml('.pre-commit-hooks.yaml');
  const [program, ...args] = entry.split(' ');
  expect([program, passesFileNames]).toEqual(['effective-context', false]);
  expect(createDiskTree({ 'ws/CLAUDE.md': '@./gone.md\n' }).cli(...args).status).toBe(1);
});

test('the manual shows the example workflow', () => {
  const workflow = fs.readFileSync(path.join(ROOT, 'examples/workflows/instructions.yml'), 'utf8');
  expect(fs.readFileSync(path.join(ROOT, 'docs/integrations.md'), 'utf8')).toContain(workflow);
});
