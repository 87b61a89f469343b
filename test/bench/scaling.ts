// Ten times the input must take at most 12 times as long.
import fs from 'node:fs';
import path from 'node:path';
import { measureProcesses, printResult } from './measure.ts';
import { generateProse } from './workspace.ts';

const MAX_RATIO = 12;

export const SCALING_BENCHMARKS = { manyFixes: measureManyFixes, manyPackages: measureManyPackages };

function writeFiles(root, files) {
  for (const [name, text] of [['.git/HEAD', 'ref: refs/heads/main\n'], ...files]) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  return root;
}

/** Writes a monorepo in which each package has a CLAUDE.md, a path rule and a source file. */
export function writePackages(root, packageCount) {
  const files = Array.from({ length: packageCount }, (_, index) => [
    [`packages/p${index}/package.json`, '{}'],
    [`packages/p${index}/CLAUDE.md`, generateProse(20, index)],
    [
      `packages/p${index}/.claude/rules/source.md`,
      `---\npaths: "src/**/*.ts"\n---\n${generateProse(10, packageCount + index)}`,
    ],
    [`packages/p${index}/src/index.ts`, ''],
  ]);
  return writeFiles(root, [['CLAUDE.md', generateProse(80, 1)], ...files.flat()]);
}

function measureManyPackages({ cli, env, scratch }) {
  const commands = [300, 3000].map((count) =>
    cli('check', writePackages(path.join(scratch, `packages-${count}`), count)),
  );
  const [baseline, time] = measureProcesses(commands, { env, rounds: 3 });
  printResult('check, 3,000 packages with rules', time, { baseline, against: '300 packages', target: MAX_RATIO });
}

function measureManyFixes({ cli, env, scratch }) {
  const fixCounts = [100, 1000];
  const roots = fixCounts.map((count) => path.join(scratch, `fixes-${count}`));
  const writeBrokenRules = (commandIndex) => {
    const files = Array.from({ length: fixCounts[commandIndex] }, (_, index) => [
      [`.claude/rules/rule${index}.md`, `---\nglobs: src/m${index}/*.ts\n---\n${generateProse(10, index)}`],
      [`src/m${index}/index.ts`, ''],
    ]);
    writeFiles(roots[commandIndex], files.flat());
  };
  const commands = roots.map((root) => cli('check', root, '--fix'));
  const [baseline, time] = measureProcesses(commands, { env, rounds: 3, beforeEach: writeBrokenRules });
  printResult('check --fix, 1,000 fixes', time, { baseline, against: '100 fixes', target: MAX_RATIO });
}
