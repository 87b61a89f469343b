// The command line on real checkouts, against claudelint in the same run.
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { EMPTY_SCRIPT, measureProcesses, printResult } from './measure.ts';

const PEER = { name: 'claude-code-lint', version: '0.5.0' };
const SOURCE_FILE = /\.(?:[jt]sx?|py|go|rs|java|kt|cs|rb|swift|php)$/;
const QUERY = 'run the tests before committing';
const HOOK_FILES = {
  'CLAUDE.md': /^CLAUDE\.md$/,
  rule: /^\.claude\/rules\/.*\.md$/,
  skill: /^\.claude\/skills\/[^/]+\/SKILL\.md$/,
};

export const CHECKOUT_BENCHMARKS = {
  check: measureCheck,
  explain: measureExplain,
  why: measureWhy,
  hook: measureHook,
  map: measureMap,
  diff: measureDiff,
};

/** Installs the peer into .cache, without its install scripts, and returns its entry point. */
function installPeer() {
  const prefix = path.resolve(import.meta.dirname, `../../.cache/${PEER.name}-${PEER.version}`);
  const directory = path.join(prefix, 'node_modules', PEER.name);
  if (!fs.existsSync(directory))
    execSync(`npm install --prefix "${prefix}" --ignore-scripts --no-audit --no-fund ${PEER.name}@${PEER.version}`);
  const { bin } = JSON.parse(fs.readFileSync(path.join(directory, 'package.json'), 'utf8'));
  return path.join(directory, bin.claudelint);
}

export function listTrackedFiles(checkout) {
  return execFileSync('git', ['ls-files', '-z'], { cwd: checkout, encoding: 'utf8', maxBuffer: 2 ** 28 }).split('\0');
}

/** Returns the middle one of the checkout's source files. */
export function selectSourceFile(checkout) {
  const sourceFiles = listTrackedFiles(checkout).filter((name) => SOURCE_FILE.test(name));
  return path.join(checkout, sourceFiles[Math.floor(sourceFiles.length / 2)] ?? 'index.ts');
}

function measureCheck({ cli, env, checkouts }) {
  const peer = [installPeer(), 'check-all', '--no-cache'];
  for (const cwd of checkouts) {
    const [baseline, time] = measureProcesses([peer, cli('check')], { env, cwd, rounds: 7 });
    printResult(`check, ${path.basename(cwd)}`, time, { baseline, against: 'claudelint', target: 0.33 });
  }
}

/** Times a command about one source file of each checkout, against an empty script. */
function measureFileCommand({ cli, env, checkouts }, args, target) {
  for (const cwd of checkouts) {
    const [baseline, time] = measureProcesses([EMPTY_SCRIPT, cli(...args, selectSourceFile(cwd))], {
      env,
      cwd,
      rounds: 11,
    });
    printResult(`${args[0]}, ${path.basename(cwd)}`, time, { baseline, against: 'node -e 0', target });
  }
}

function measureExplain(setup) {
  measureFileCommand(setup, ['explain'], 3);
}

function measureWhy(setup) {
  measureFileCommand(setup, ['why', QUERY], 5);
}

function measureMap(setup) {
  measureFileCommand(setup, ['map', '--json']);
}

/** Compares the working tree with the commit before the last change to an instruction file. */
function measureDiff({ cli, env, checkouts }) {
  for (const cwd of checkouts) {
    const logArgs = ['log', '-1', '--format=%P', '--', '.claude', '*CLAUDE.md', '*AGENTS.md'];
    const base = execFileSync('git', logArgs, { cwd, encoding: 'utf8' }).split(/\s/)[0] || 'HEAD';
    const [baseline, time] = measureProcesses([cli('check'), cli('diff', base)], { env, cwd, rounds: 3 });
    printResult(`diff, ${path.basename(cwd)}`, time, { baseline, against: 'check', target: 2.5 });
  }
}

function measureHook({ cli, env, checkouts }) {
  for (const cwd of checkouts) {
    const names = listTrackedFiles(cwd);
    const files = [
      ['source file', selectSourceFile(cwd), 1.3],
      ...Object.entries(HOOK_FILES).map(([kind, pattern]) => [kind, names.find((name) => pattern.test(name)), 4]),
    ];
    for (const [kind, name, target] of files.filter(([, name]) => name)) {
      const input = JSON.stringify({ tool_name: 'Edit', cwd, tool_input: { file_path: path.resolve(cwd, name) } });
      const [baseline, time] = measureProcesses([EMPTY_SCRIPT, cli('hook')], { env, cwd, input, rounds: 11 });
      printResult(`hook, ${kind}, ${path.basename(cwd)}`, time, { baseline, against: 'node -e 0', target });
    }
  }
}
