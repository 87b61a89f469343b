// `diff` against one `check`, on a repository whose files are all tracked.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { measureProcesses, printResult } from './measure.ts';
import { generateWorkspace, SIZES } from './workspace.ts';

const FILE_COUNT = 50_000;
const FILES_PER_DIRECTORY = 10;

export const DIFF_BENCHMARKS = { diff: measureDiff };

function measureDiff({ cli, env, scratch }) {
  const cwd = path.join(scratch, 'tracked');
  if (!fs.existsSync(cwd)) createRepository(cwd, env);
  const [baseline, ofWorkingTree, ofCommits] = measureProcesses(
    [cli('check', '--json'), cli('diff', 'HEAD~1', '--json'), cli('diff', 'HEAD~1', 'HEAD', '--json')],
    { env, cwd, rounds: 5 },
  );
  const options = { baseline, against: 'check', target: 2.5 };
  printResult('diff of the working tree, 50,000 files and 150 rules', ofWorkingTree, options);
  printResult('diff of two commits, 50,000 files and 150 rules', ofCommits, options);
}

/** The second commit narrows one rule, makes one load in every session, and renames a directory out of a third. */
function createRepository(root, env) {
  const { rules, nested } = SIZES.large;
  const runGit = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=', ...args], { cwd: root, env });
  const commitAll = () => [runGit('add', '--all'), runGit('commit', '--quiet', '--message', 'Change')];
  const resolvePath = (name) => path.join(root, name);
  generateWorkspace(root, { files: 0, rules, nested });
  const components = 'handlers services models views jobs migrations clients schemas fixtures helpers'.split(' ');
  const names = 'order invoice cart user token session report image price coupon'.split(' ');
  for (let index = 0; index < FILE_COUNT / FILES_PER_DIRECTORY; index += 1) {
    const directory = resolvePath(
      `packages/p${index % nested}/src/${components[Math.floor(index / nested) % 10]}/m${index}`,
    );
    fs.mkdirSync(directory, { recursive: true });
    for (const name of names) fs.writeFileSync(path.join(directory, `${name}.ts`), '');
  }
  runGit('init', '--quiet');
  commitAll();
  fs.writeFileSync(
    resolvePath('.claude/rules/rule3.md'),
    '---\npaths: packages/p3/src/views/**\n---\nKeep views small.\n',
  );
  fs.writeFileSync(resolvePath('.claude/rules/rule4.md'), 'Keep jobs idempotent.\n');
  fs.renameSync(resolvePath('packages/p5/src/migrations'), resolvePath('packages/p5/src/database'));
  commitAll();
}
