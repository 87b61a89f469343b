// The command line, as whole processes.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { writeLargeTranscript } from '../sessions/large-transcript.ts';
import { EMPTY_SCRIPT, measureProcesses, printResult } from './measure.ts';
import { listSourceFiles } from './workspace.ts';

const WALK_SCRIPT = `const fs = require('fs');
(function walk(directory) {
  for (const entry of fs.readdirSync(directory, { withFileTypes: true })) if (entry.isDirectory()) walk(directory + '/' + entry.name);
})(process.argv[1]);`;

export const COMMAND_BENCHMARKS = {
  explain: measureExplain,
  check: measureCheck,
  audit: measureAudit,
  exclude: measureExclude,
  sessions: measureSessions,
};

function measureExplain({ cli, env, small, large, bare }) {
  const command = (workspace) =>
    cli('explain', listSourceFiles(workspace.root, workspace, 2)[1], '--cwd', workspace.root, '--json');
  const [baseline, atSmall, atLarge, atBare] = measureProcesses(
    [EMPTY_SCRIPT, command(small), command(large), command(bare)],
    {
      env,
      rounds: 21,
    },
  );
  printResult('explain, 40,000 files', atSmall, { baseline, against: 'node -e 0', target: 2.5 });
  printResult('explain, 400,000 files and 150 rules', atLarge, { baseline, against: 'node -e 0' });
  printResult('explain, 400,000 files, against 4,000 with the same rules', atLarge, {
    baseline: atBare,
    against: 'the smaller',
    target: 1.05,
  });
}

function measureCheck({ cli, env, small, large }) {
  const [baseline, atSmall] = measureProcesses([EMPTY_SCRIPT, cli('check', small.root, '--format', 'json')], {
    env,
    rounds: 15,
  });
  printResult('check, 40,000 files', atSmall, { baseline, against: 'node -e 0', target: 6 });
  const [walk, atLarge] = measureProcesses(
    [['-e', WALK_SCRIPT, large.root], cli('check', large.root, '--format', 'json')],
    {
      env,
      rounds: 3,
    },
  );
  printResult('check, 400,000 files', atLarge, { baseline: walk, against: 'a bare walk' });
}

function measureAudit({ cli, env, small, large }) {
  for (const [{ root, files }, target, rounds] of [
    [small, 1.5, 15],
    [large, 1.5, 5],
  ]) {
    const [baseline, time] = measureProcesses([['-e', WALK_SCRIPT, root], cli('audit', root, '--json')], {
      env,
      rounds,
    });
    printResult(`audit, ${files.toLocaleString('en')} files`, time, { baseline, against: 'a bare walk', target });
  }
}

function measureExclude({ cli, env, small: { root } }) {
  const [baseline, time] = measureProcesses(
    [['-e', WALK_SCRIPT, root], cli('exclude', '--dependencies', '--dry-run', '--cwd', root)],
    { env, rounds: 7 },
  );
  printResult('exclude --dry-run, 40,000 files', time, { baseline, against: 'a bare walk' });
}

async function measureSessions({ cli, env, scratch }) {
  const cwd = path.join(scratch, 'sessions');
  const directory = path.join(env.HOME, '.claude/projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'));
  for (const newDirectory of [cwd, directory]) fs.mkdirSync(newDirectory, { recursive: true });
  const file = path.join(directory, 'large.jsonl');
  fs.writeFileSync(
    `${file}.head`,
    `${JSON.stringify({ cwd, timestamp: new Date().toISOString(), version: '2.1.358' })}\n`,
  );
  await writeLargeTranscript(`${file}.body`);
  fs.renameSync(`${file}.head`, file);
  for await (const chunk of fs.createReadStream(`${file}.body`)) fs.appendFileSync(file, chunk);
  fs.rmSync(`${file}.body`);

  const peak = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const start = performance.now();
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', peak, ...cli('sessions', 'large', '--cwd', cwd, '--json')],
    { env, maxBuffer: 2 ** 28 },
  );
  if (status !== 0) throw new Error(String(stderr));
  printResult('sessions, a 500 MB transcript', performance.now() - start);
  printResult('sessions, a 500 MB transcript: peak memory', Number(stderr) / 1024, { unit: 'MB', target: 150 });
  fs.rmSync(file);
}
