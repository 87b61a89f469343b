// The language server, through a real client over stdio.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { toUri } from '../protocol/client.ts';
import { getPercentile, measureProcesses, printResult, collectSamples, measureDuration } from './measure.ts';
import { editDocument, startClient } from './typing.ts';
import { generateProse, listSourceFiles } from './workspace.ts';

export const SERVER_BENCHMARKS = {
  startup: measureStartup,
  requests: measureRequests,
  whileIndexing: measureRequestsWhileIndexing,
  edits: measureEdits,
  memory: measureMemory,
  install: measureInstall,
  conflicts: measureConflicts,
};

const requestContext = (client, file) => client.request('effectiveContext/context', { uri: toUri(file) });
const formatFileCount = ({ files }) => `${files.toLocaleString('en')} files`;

async function measureStartup(setup) {
  for (const workspace of [setup.small, setup.large]) {
    const [times, baselines] = [[], []];
    for (let round = 0; round < 11; round += 1) {
      let client;
      times.push(
        await measureDuration(async () =>
          requestContext(
            (client = await startClient(setup, workspace)),
            listSourceFiles(workspace.root, workspace, 2)[1],
          ),
        ),
      );
      // Node writes its compile cache only on a regular exit, as an editor requests.
      await client.request('shutdown');
      await Promise.all([once(client.child, 'exit'), client.notify('exit')]);
      client.stop();
      baselines.push(...measureProcesses([['-e', '0']], { env: setup.env, rounds: 1 }));
    }
    printResult(`Server start to first answer, ${formatFileCount(workspace)}`, getPercentile(times, 0.5), {
      baseline: getPercentile(baselines, 0.5),
      against: 'node -e 0',
      target: 4,
    });
  }
}

function createRequests(client, workspace) {
  const files = listSourceFiles(workspace.root, workspace, 50);
  const getRulePath = (i) => path.join(workspace.root, `.claude/rules/rule${1 + (i % 14)}.md`);
  return {
    'Switching files': (i) => requestContext(client, files[i % files.length]),
    Hover: (i) => client.requestAt('textDocument/hover', getRulePath(i), { line: 1, character: 2 }),
    CodeLens: (i) => client.requestAt('textDocument/codeLens', getRulePath(i)),
  };
}

async function measureRequests(setup) {
  for (const workspace of [setup.small, setup.large]) {
    const client = await startClient(setup, workspace);
    await client.waitUntilIdle();
    for (const [name, sendRequest] of Object.entries(createRequests(client, workspace))) {
      await collectSamples(200, sendRequest);
      const [times, emptyTimes] = [[], []];
      for (let i = 0; i < 500; i += 1) {
        emptyTimes.push(await measureDuration(() => client.request('$/empty', {}).catch(() => {})));
        times.push(await measureDuration(() => sendRequest(i)));
      }
      printResult(`${name}, 95th percentile, ${formatFileCount(workspace)}`, getPercentile(times, 0.95), {
        baseline: getPercentile(emptyTimes, 0.95),
        against: 'an empty round trip',
        target: 10,
      });
    }
    const rule = path.join(workspace.root, 'CLAUDE.md');
    const range = { start: { line: 6, character: 0 }, end: { line: 6, character: 0 } };
    const others = {
      'Code actions on a heading': () =>
        client.requestAt('textDocument/codeAction', rule, undefined, { range, context: { diagnostics: [] } }),
      'The workspace view': () => client.request('effectiveContext/workspace', {}),
      'Completion of an import': () => client.requestAt('textDocument/completion', rule, { line: 4, character: 6 }),
    };
    for (const [name, sendRequest] of Object.entries(others))
      printResult(
        `${name}, median, ${formatFileCount(workspace)}`,
        getPercentile(await collectSamples(21, sendRequest), 0.5),
      );
    client.stop();
  }
}

async function measureRequestsWhileIndexing(setup) {
  const times = [];
  for (let round = 0; round < 5; round += 1) {
    const client = await startClient(setup, setup.large);
    const requests = Object.values(createRequests(client, setup.large));
    let isIndexing = true;
    void client.waitUntilIdle().then(() => (isIndexing = false));
    // The first responses are part of the startup time, which is measured separately.
    for (const sendRequest of requests) await sendRequest(0);
    for (let i = 0; isIndexing; i += 1, await sleep(5))
      times.push(await measureDuration(() => requests[i % requests.length](i)));
    client.stop();
  }
  printResult(`Requests during the first index, 95th percentile of ${times.length}`, getPercentile(times, 0.95), {
    target: 16,
  });
}

/** Returns a function that types one character into the long file, and waits for its diagnostics. */
async function createTypeAction(client, { root }) {
  const file = path.join(root, 'docs/long.md');
  await client.waitUntilIdle();
  await client.openDocument(file);
  await client.waitUntilIdle();
  return async (i) => {
    const start = { line: 506 + 10 * (i % 40), character: 4 };
    await editDocument(client, file, String.fromCharCode(97 + (i % 26)), { start, end: { ...start, character: 5 } });
  };
}

async function measureEdits(setup) {
  const clients = [await startClient(setup, setup.small), await startClient(setup, setup.large)];
  const typeActions = [
    await createTypeAction(clients[0], setup.small),
    await createTypeAction(clients[1], setup.large),
  ];
  const times = [[], []];
  for (let i = 0; i < 300; i += 1)
    for (const side of [0, 1]) times[side].push(await measureDuration(() => typeActions[side](i)));
  const [baseline, large] = times.map((samples) => getPercentile(samples, 0.5));
  printResult('An edit in 1,000 lines to its diagnostics, 400,000 files', large, {
    baseline,
    against: 'at 40,000',
    target: 1.5,
  });
  for (const client of clients) client.stop();
}

const getResidentMegabytes = ({ pid }) =>
  Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
const getCpuTimeMs = ({ pid }) =>
  fs
    .readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 15)
    .reduce((sum, ticks) => sum + ticks * 10, 0);

async function measureMemory(setup) {
  if (process.platform !== 'linux')
    return console.log('Memory and idle CPU are read from /proc, which only Linux has.');
  const idle = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e6)'], { env: setup.env });
  const client = await startClient(setup, setup.large);
  const type = await createTypeAction(client, setup.large);
  const options = { baseline: getResidentMegabytes(idle), against: 'an idle Node', target: 3, unit: 'MB' };
  idle.kill();
  printResult('Server memory, 400,000 files', getResidentMegabytes(client.child), options);
  const levels = [];
  for (let i = 0; i < 10_000; i += 1) {
    await type(i);
    if (i % 50 === 0) levels.push(getResidentMegabytes(client.child));
  }
  const [early, late] = [levels.slice(20, 60), levels.slice(-40)].map((part) => getPercentile(part, 0.5));
  printResult('Server memory over edits 8,000 to 10,000', late, options);
  printResult('The same, against edits 1,000 to 3,000', late, {
    baseline: early,
    against: 'earlier',
    target: 1.1,
    unit: 'MB',
  });
  // The garbage collector keeps running for a while after the last request.
  await sleep(25_000);
  const before = getCpuTimeMs(client.child);
  await sleep(5000);
  printResult('CPU time of an idle server in 5 s', getCpuTimeMs(client.child) - before, { target: 0 });
  client.stop();
}

async function measureInstall(setup) {
  const client = await startClient(setup, setup.large);
  await client.waitUntilIdle();
  client.notifications.length = 0;
  for (let batch = 0; batch < 100; batch += 1, await sleep(20)) {
    await client.sendFileEvents(
      Array.from({ length: 500 }, (_, i) => ({
        path: path.join(setup.large.root, `node_modules/dep${batch}/new${i}.js`),
        type: 1,
      })),
    );
  }
  await client.waitUntilIdle();
  const scans = client.notifications.filter(
    ({ method, params }) => method === '$/progress' && params.value.kind === 'begin',
  );
  printResult('Refreshes after 50,000 file events', scans.length, { target: 1, unit: 'scan' });
  client.stop();
}

function measureConflicts({ cli, env, scratch }) {
  const root = path.join(scratch, 'directives');
  fs.mkdirSync(path.join(root, '.claude/rules'), { recursive: true });
  const getConflictingLine = (i) =>
    i % 25 === 0 ? `- Use ${['pnpm', 'Yarn', 'npm', 'Bun'][i / 25]} to install packages.\n` : '';
  for (let i = 0; i < 100; i += 1)
    fs.writeFileSync(path.join(root, `.claude/rules/${i}.md`), generateProse(96, i) + getConflictingLine(i));
  const [baseline, time] = measureProcesses([['-e', '0'], cli('check', root, '--format', 'json')], { env, rounds: 5 });
  printResult('check, with conflicts among 5,000 directives', time, { baseline, against: 'node -e 0' });
}
