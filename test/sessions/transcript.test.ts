import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, it } from 'vitest';
import { MAX_RECORD_BYTES, readTranscript } from '../../server/src/claude-code/transcripts/transcript.ts';
import { writeLargeTranscript } from './large-transcript.ts';
import {
  createAttachment,
  createCompaction,
  CWD,
  createLaunch,
  formatRecords,
  createNestedLoad,
  createPrompt,
  createRead,
  createReply,
  createToolUse,
} from './records.ts';
import { createScratchDirectory } from './scratch.ts';

let file;
beforeEach(() => {
  file = path.join(createScratchDirectory(), 'session.jsonl');
});

function parseTranscript(content) {
  fs.writeFileSync(file, Array.isArray(content) ? formatRecords(content) : content);
  return readTranscript(file);
}

const SESSION = [
  createPrompt(),
  createLaunch(`${CWD}/CLAUDE.md`, '请使用中文。'),
  ...createRead(`${CWD}/api/a.ts`),
  createNestedLoad(`${CWD}/api/CLAUDE.md`, 'Quote "names" and \\paths\\.'),
  createReply(),
  createCompaction(),
  createLaunch(`${CWD}/CLAUDE.md`, '请使用中文。'),
];
const hookContext = (hookName, ...content) => createAttachment({ type: 'hook_additional_context', hookName, content });

describe('privacy', () => {
  it('keeps no prompt, reply, command, tool output or hook output', async () => {
    const lookalike = `Contents of ${CWD}/AGENTS.md:\n\nPRIVATE`;
    const transcript = await parseTranscript([
      ...SESSION,
      createPrompt(formatRecords([createNestedLoad('/PRIVATE', 'PRIVATE')])),
      ...createToolUse('Write', { file_path: `${CWD}/a.ts`, content: 'PRIVATE' }),
      ...createToolUse('Bash', { command: 'PRIVATE' }),
      ...createToolUse('mcp__notes__open', { file_path: '/PRIVATE' }),
      ...createRead(`${CWD}/b.ts`, lookalike),
      hookContext('PostToolUse:Read', lookalike),
      hookContext('tool.call', 'PRIVATE', 'Contents of /PRIVATE.log:\n\nPRIVATE'),
      createAttachment({
        type: 'file',
        filename: `${CWD}/b.ts`,
        content: { type: 'text', file: { content: 'PRIVATE' } },
      }),
      createAttachment({ type: 'future', content: { path: '/PRIVATE', content: 'PRIVATE' } }),
    ]);
    expect(transcript.steps.map(({ kind }) => kind)).toEqual(['launch', 'read', 'compaction', 'launch', 'read']);
    expect(JSON.stringify(transcript)).not.toContain('PRIVATE');
  });

  it("leaves out a subagent's records", async () => {
    const subagent = [createLaunch('/other/CLAUDE.md', 'x'), ...createRead('/other/a.ts'), createCompaction()];
    const mixed = SESSION.toSpliced(4, 0, ...subagent.map((record) => ({ ...record, isSidechain: true })));
    expect(await parseTranscript(mixed)).toEqual(await parseTranscript(SESSION));
  });
});

describe('damaged files', () => {
  const bytes = Buffer.from(formatRecords(SESSION));

  it('reads CRLF, a byte order mark, blank lines and spaced JSON like a clean file', async () => {
    const spaced = SESSION.map((record) => JSON.stringify(record, null, 1).replaceAll('\n', '\t'));
    expect(await parseTranscript(`\uFEFF${spaced.join('\r\n\r\n')}`)).toEqual(await parseTranscript(SESSION));
  });

  it('reads a file cut anywhere as its whole lines', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), async (cut) => {
        const whole = bytes.subarray(0, bytes.lastIndexOf('\n', cut) + 1);
        expect(await parseTranscript(bytes.subarray(0, cut))).toEqual(await parseTranscript(whole));
      }),
    ));

  it('skips unknown and broken lines without losing their neighbours', async () => {
    const { steps } = await parseTranscript(SESSION);
    const half = fc.nat(300).map((length) => JSON.stringify(SESSION[4]).slice(0, length));
    const invalidValue = fc.oneof(fc.json(), fc.string({ unit: 'binary' }), half, fc.constant('['.repeat(100_000)));
    await fc.assert(
      fc.asyncProperty(fc.nat(SESSION.length), invalidValue, async (index, line) => {
        const text = `${formatRecords(SESSION.slice(0, index))}${line}\n${formatRecords(SESSION.slice(index))}`;
        expect((await parseTranscript(text)).steps).toEqual(steps);
      }),
    );
  });

  it('gives well-formed steps whatever a field holds', () =>
    fc.assert(
      fc.asyncProperty(fc.nat(150), fc.jsonValue(), async (position, invalidValue) => {
        let valueCount = 0;
        const damaged = JSON.parse(
          JSON.stringify(SESSION, (key, value) => (key && valueCount++ === position ? invalidValue : value)),
        );
        const { steps } = await parseTranscript(damaged);
        const texts = steps.flatMap(({ time, version, triggers = [], files = [] }) => [
          ...[time, version, ...triggers],
          ...files.flatMap(({ path, type, text }) => [path, type, text]),
        ]);
        expect(steps.length).toBeGreaterThanOrEqual(3);
        expect(texts.filter((text) => typeof text !== 'string')).toEqual([]);
      }),
    ));

  it('counts a record over the limit, and continues', async () => {
    const transcript = await parseTranscript([
      createNestedLoad('/a/CLAUDE.md', 'x'.repeat(MAX_RECORD_BYTES)),
      ...SESSION,
    ]);
    expect(transcript).toEqual({ ...(await parseTranscript(SESSION)), skippedLines: 1 });
  });

  it('reads an empty file as a session that recorded nothing', async () => {
    expect(await parseTranscript('')).toMatchObject({ steps: [], recorded: { launch: false, onRead: false } });
  });

  it.runIf(process.platform !== 'win32')('refuses a FIFO without waiting for a writer', async () => {
    execFileSync('mkfifo', [file]);
    await expect(readTranscript(file)).rejects.toThrow('not a regular file');
  });
});

describe('what a version recorded', () => {
  it.each([
    [['2.1.96'], false, false],
    [['2.1.97'], false, true],
    [['2.1.267'], false, true],
    [['2.1.268'], true, true],
    [['2.1.200', '2.1.358'], false, true],
    [['9.0.0'], false, false],
  ])('for %j without instruction records is launch %s, on-read %s', async (versions, launch, onRead) => {
    const transcript = await parseTranscript(versions.map((version) => ({ ...createPrompt(), version })));
    expect(transcript).toMatchObject({ versions, recorded: { launch, onRead } });
  });

  it('is everything for a later release whose launch is understood', async () => {
    const transcript = await parseTranscript([{ ...createAttachment({ type: 'session_context' }), version: '9.0.0' }]);
    expect(transcript.recorded).toEqual({ launch: true, onRead: true });
  });
});

it('resolves a relative read against the directory that the session was in', async () => {
  const { steps } = await parseTranscript(createRead('api/a.ts'));
  expect(steps).toMatchObject([{ triggers: [path.resolve(CWD, 'api/a.ts')] }]);
});

it('finds every step among lines longer than the limit', async () => {
  const { reads, compactions } = writeLargeTranscript(file, MAX_RECORD_BYTES * 5);
  const { steps, skippedLines } = await readTranscript(file);
  const countSteps = (kind) => steps.filter((step) => step.kind === kind).length;
  expect([countSteps('read'), countSteps('compaction'), countSteps('launch')]).toEqual([
    reads,
    compactions,
    compactions + 1,
  ]);
  expect(skippedLines).toBe(0);
});

it('yields to the event loop', async () => {
  writeLargeTranscript(file, 4_000_000);
  let turns = 0;
  let next = setImmediate(function turn() {
    turns += 1;
    next = setImmediate(turn);
  });
  await readTranscript(file);
  clearImmediate(next);
  expect(turns).toBeGreaterThan(30);
});
