// Typing and quick fixes in the language server, through a real client. No file is written.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, toUri } from '../protocol/client.ts';
import { listTrackedFiles } from './checkouts.ts';
import { getPercentile, printResult, measureDuration } from './measure.ts';
import { writePackages } from './scaling.ts';

const FRAME_MS = 16;
const KEYSTROKE_INTERVAL_MS = 30;
const REQUEST_INTERVAL_MS = 10;
const FIX_COUNT = 21;
/** The typist pauses after each sentence, until the server is idle. */
const SENTENCES = [
  '\n- Keep each handler small, and never log a whole token.',
  '\n- Run `pnpm test` before you commit a change.',
  '\n- Always use the shared logger in a migration.',
];
const CHECKOUT_FILES = {
  'CLAUDE.md': /^CLAUDE\.md$/,
  'longest rule': /^\.claude\/rules\/.*\.md$/,
  'longest skill': /^\.claude\/skills\/[^/]+\/SKILL\.md$/,
};

export const TYPING_BENCHMARKS = { typing: measurePackageTyping };
export const CHECKOUT_TYPING_BENCHMARKS = { typing: measureCheckoutTyping };

export function startClient({ cli, env }, { root }) {
  return connect({ command: cli('lsp', '--stdio'), env, directories: [root] });
}

/** Replaces `range`, or the whole text, and returns the diagnostics that the server then publishes. */
export async function editDocument(client, file, text, range) {
  const published = client.waitForNotification('textDocument/publishDiagnostics', ({ uri }) => uri === toUri(file));
  await client.changeDocument(file, text, range);
  return (await published).diagnostics;
}

async function measurePackageTyping(setup) {
  const root = path.join(setup.scratch, 'packages-1000');
  if (!fs.existsSync(root)) writePackages(root, 1000);
  const files = { 'CLAUDE.md': 'CLAUDE.md', "a package's rule": 'packages/p500/.claude/rules/source.md' };
  await measureWorkspace(setup, root, Object.entries(files));
}

async function measureCheckoutTyping(setup) {
  for (const root of setup.checkouts) {
    const names = listTrackedFiles(root);
    const getSize = (name) => fs.statSync(path.join(root, name)).size;
    const files = Object.entries(CHECKOUT_FILES).flatMap(([label, pattern]) => {
      const [longest] = names.filter((name) => pattern.test(name)).sort((a, b) => getSize(b) - getSize(a));
      return longest ? [[label, longest]] : [];
    });
    await measureWorkspace(setup, root, files);
  }
}

async function measureWorkspace(setup, root, files) {
  const client = await startClient(setup, { root });
  for (const [label, name] of files) {
    const file = path.join(root, name);
    const text = fs.readFileSync(file, 'utf8');
    console.log(`${path.basename(root)}, ${label} (${Math.round(text.length / 1000)} kB), 95th percentile`);
    await client.openDocument(file);
    await client.waitUntilIdle();
    const samples = await sampleTyping(client, file, text);
    if (label === 'CLAUDE.md') samples.push(...(await sampleQuickFix(client, file, text)));
    for (const [work, group] of Map.groupBy(samples, ({ work }) => work)) {
      const times = group.map(({ time }) => time);
      printResult(`  ${work} (median ${getPercentile(times, 0.5).toFixed(1)} ms)`, getPercentile(times, 0.95), {
        target: FRAME_MS,
      });
    }
    await client.closeDocument(file);
  }
  client.stop();
}

function createRequests(client, file, position) {
  const context = { diagnostics: [], triggerKind: 2 };
  const range = { start: position, end: position };
  return Object.entries({
    Hover: () => client.requestAt('textDocument/hover', file, position),
    CodeLens: () => client.requestAt('textDocument/codeLens', file),
    Completion: () => client.requestAt('textDocument/completion', file, position),
    'Code actions': () => client.requestAt('textDocument/codeAction', file, undefined, { range, context }),
    'The context view': () => client.request('effectiveContext/context', { uri: toUri(file) }),
  });
}

/** Types in the middle of `file`. One request follows each keystroke, and more are sent during the pauses. */
async function sampleTyping(client, file, text) {
  const samples = [];
  const addSample = async (work, run) => samples.push({ work, time: await measureDuration(run) });
  const lines = text.split(/\r?\n/);
  const line = lines.findIndex((content, index) => index >= lines.length / 2 && content === '');
  let position = { line, character: 0 };
  const selectRequest = (index) => {
    const requests = createRequests(client, file, position);
    return requests[index % requests.length];
  };
  for (const sentence of SENTENCES) {
    for (const [index, character] of [...sentence].entries()) {
      await addSample('A keystroke to its diagnostics', () =>
        editDocument(client, file, character, { start: position, end: position }),
      );
      position =
        character === '\n'
          ? { line: position.line + 1, character: 0 }
          : { ...position, character: position.character + 1 };
      await addSample(...selectRequest(index));
      await sleep(KEYSTROKE_INTERVAL_MS);
    }
    await addSample('The Instruction Files view', () => client.request('effectiveContext/workspace', {}));
    let isIdle = false;
    void client.waitUntilIdle().then(() => (isIdle = true));
    for (let index = 0; !isIdle; index += 1, await sleep(REQUEST_INTERVAL_MS))
      await addSample('A request during background work', selectRequest(index)[1]);
  }
  return samples;
}

/** Adds a broken import, requests its quick fixes, and applies the first that edits this file. */
async function sampleQuickFix(client, file, text) {
  const samples = [];
  for (let round = 0; round < FIX_COUNT; round += 1) {
    const diagnostics = await editDocument(client, file, `@./missing-${round}.md\n\n${text}`);
    const { range } = diagnostics.find(({ code }) => code === 'import-not-found');
    const params = { range, context: { diagnostics: [], only: ['quickfix'] } };
    let actions;
    const time = await measureDuration(
      async () => (actions = await client.requestAt('textDocument/codeAction', file, undefined, params)),
    );
    const [edit] = actions.flatMap(({ edit }) => edit?.documentChanges ?? []).flatMap(({ edits = [] }) => edits);
    samples.push(
      { work: 'Quick fixes of a finding', time },
      {
        work: 'A fix to its diagnostics',
        time: await measureDuration(() => editDocument(client, file, edit.newText, edit.range)),
      },
    );
  }
  return samples;
}
