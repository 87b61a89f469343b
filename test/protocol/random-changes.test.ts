// After any sequence of edits, renames, deletions and lost events, a running server equals a fresh one.
import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRule, createDiskTree } from '../support/tree.ts';
import { flattenRows, startServerOn } from './serve.ts';

const DIRECTORIES = ['ws', 'ws/a', 'ws/a/b', 'ws/c', 'ws/node_modules/dep', 'ws/vendor/x/y', 'home'];
const NAMES = [
  'CLAUDE.md',
  'AGENTS.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  '.claude/rules/r.md',
  'doc.md',
  'x.ts',
];
const TEXTS = [
  'Use pnpm.',
  'Use Yarn.',
  '@doc.md',
  '@../doc.md\n@./gone.md',
  '@AGENTS.md',
  '',
  createRule('a/**'),
  createRule('**/*.ts'),
  '---\nglobs: a/**\n---\nA.',
];
const MARKERS = {
  '.claude/settings.json': ['{"claudeMdExcludes":["**/a/**"]}', '{,}', '{}'],
  'package.json': ['{"name":"dep","version":"1.0.0","dependencies":{"dep":"1"}}'],
  '.gitignore': ['CLAUDE.local.md', ''],
  '.git/HEAD': ['ref: refs/heads/main'],
  'pyvenv.cfg': [''],
};

const pickFrom = (items) => fc.constantFrom(...items);
const directory = pickFrom(DIRECTORIES);
const file = fc.tuple(directory, pickFrom(NAMES)).map((parts) => parts.join('/'));
const innerPath = fc.oneof(file, pickFrom([...DIRECTORIES.slice(1, -1), 'ws/.claude', 'ws/node_modules']));
const marker = pickFrom(Object.entries(MARKERS).flatMap(([name, texts]) => texts.map((text) => ({ name, text }))));
const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ write: file, text: pickFrom(TEXTS) }) },
  {
    weight: 2,
    arbitrary: fc.tuple(directory, marker).map(([at, { name, text }]) => ({ write: `${at}/${name}`, text })),
  },
  { weight: 2, arbitrary: fc.record({ type: file, text: pickFrom(TEXTS) }) },
  fc.record({ remove: innerPath }),
  fc.record({ rename: innerPath, to: innerPath }),
  fc.record({ link: file, to: file }),
  fc.record({ close: fc.nat() }),
);
const sequences = await fc.sample(fc.array(fc.tuple(step, fc.boolean()), { minLength: 50, maxLength: 50 }), {
  numRuns: Number(process.env.RUNS ?? 4),
});
const READS = DIRECTORIES.slice(0, -1).map((name) => `${name}/x.ts`);

/** Applies one step, and returns the file events that an editor would send for it. */
async function applyStep(workspace, client, open, { write, type, text, remove, rename, link, to, close }) {
  const exists = (name) => fs.lstatSync(workspace.at(name), { throwIfNoEntry: false });
  const createEvent = (name, kind) => ({ path: workspace.at(name), type: kind });
  const getCreationEvent = (name) =>
    exists(path.dirname(name)) ? createEvent(name, 1) : getCreationEvent(path.dirname(name));
  if (type) {
    await (open.has(type)
      ? client.changeDocument(workspace.at(type), `${text} `)
      : client.openDocument(workspace.at(type), `${text} `));
    open.set(type, `${text} `);
  } else if (close !== undefined && open.size > 0) {
    const name = [...open.keys()][close % open.size];
    open.delete(name);
    await client.closeDocument(workspace.at(name));
  } else if (write) {
    const events = [exists(write) ? createEvent(write, 2) : getCreationEvent(write)];
    fs.rmSync(workspace.at(write), { force: true });
    workspace.write(write, text);
    return events;
  } else if (remove && exists(remove)) {
    fs.rmSync(workspace.at(remove), { recursive: true });
    return [createEvent(remove, 3)];
  } else if (
    rename &&
    exists(rename) &&
    !exists(to) &&
    !to.startsWith(rename) &&
    !path.extname(rename) === !path.extname(to)
  ) {
    const events = [createEvent(rename, 3), getCreationEvent(to)];
    fs.mkdirSync(path.dirname(workspace.at(to)), { recursive: true });
    fs.renameSync(workspace.at(rename), workspace.at(to));
    return events;
  } else if (link && !exists(link) && exists(path.dirname(link))) {
    fs.symlinkSync(workspace.at(to), workspace.at(link));
    return [createEvent(link, 1)];
  }
  return [];
}

async function runSteps(steps, { losesEvents }) {
  const workspace = createDiskTree({});
  const running = await startServerOn(workspace);
  const open = new Map();
  for (const [index, [currentStep, isLost]] of steps.entries()) {
    const events = (await applyStep(workspace, running.client, open, currentStep)).filter((event) =>
      event.path.includes('/ws'),
    );
    if (!(losesEvents && isLost)) await running.client.sendFileEvents(events);
    await running.getView(READS[index % READS.length]);
    if (index % 17 === 16) await running.client.waitUntilIdle();
  }
  const fresh = await startServerOn(workspace);
  for (const [name, text] of open) await fresh.client.openDocument(workspace.at(name), text);
  return { running, fresh };
}

async function getIndexState({ client }) {
  await client.waitUntilIdle();
  const { rows, badge } = await client.request('effectiveContext/workspace', {});
  const files = await client.request('effectiveContext/instructionFiles', {});
  return { diagnostics: client.getAllDiagnostics(), rows: flattenRows(rows).map(({ label }) => label), badge, files };
}

test.each([...sequences.entries()])(
  'with lost events, responses are correct immediately, and the index after a rescan (%i)',
  async (_, steps) => {
    const { running, fresh } = await runSteps(steps, { losesEvents: true });
    for (const read of READS) expect(await running.getAssembledText(read)).toBe(await fresh.getAssembledText(read));
    const expected = await getIndexState(fresh);
    await running.rescan();
    expect(await getIndexState(running)).toEqual(expected);
  },
);

test.each([...sequences.entries()])(
  'with every event, the index is correct without a rescan (%i)',
  async (_, steps) => {
    const { running, fresh } = await runSteps(steps, { losesEvents: false });
    expect(await getIndexState(running)).toEqual(await getIndexState(fresh));
  },
);
