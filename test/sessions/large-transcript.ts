import fs from 'node:fs';
import {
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

export interface LargeTranscript {
  bytes: number;
  /** How many steps of each kind it holds. */
  reads: number;
  compactions: number;
}

const SOURCE = 'const greeting = "PRIVATE 你好";\n';
const READS_PER_COMPACTION = 100;

/** Writes a session of at least `bytes`: reads of small files, and two single lines of a quarter of that size each. */
export function writeLargeTranscript(file: string, bytes = 500_000_000): LargeTranscript {
  const handle = fs.openSync(file, 'w');
  const written: LargeTranscript = { bytes: 0, reads: 0, compactions: 0 };
  const write = (text: string) => (written.bytes += fs.writeSync(handle, text));
  const writeWithLongText = (records: object[]) => {
    const [before = '', ...after] = formatRecords(records).split('LONG');
    const piece = JSON.stringify(SOURCE.repeat(1000)).slice(1, -1);
    write(before);
    for (const end = written.bytes + bytes / 4; written.bytes < end;) write(piece);
    write(after.join(''));
  };
  const start = () =>
    formatRecords([createPrompt(), createLaunch(`${CWD}/CLAUDE.md`, 'Use two spaces.\n'.repeat(2000)), createReply()]);

  try {
    write(start());
    writeWithLongText(createToolUse('Write', { content: 'LONG', file_path: `${CWD}/data.ts` }));
    writeWithLongText(createRead(`${CWD}/data.ts`, 'LONG'));
    written.reads += 1;
    while (written.bytes < bytes) {
      const turn = written.reads++;
      const directory = `${CWD}/package${turn % 20}`;
      write(formatRecords(createRead(`${directory}/file${turn % 1000}.ts`, SOURCE.repeat(turn % 100))));
      if (turn % READS_PER_COMPACTION < 20)
        write(formatRecords([createNestedLoad(`${directory}/CLAUDE.md`, `${directory}\n`.repeat(200))]));
      if (written.reads % READS_PER_COMPACTION > 0) continue;
      write(formatRecords([createReply(), createCompaction()]) + start());
      written.compactions += 1;
    }
  } finally {
    fs.closeSync(handle);
  }
  return written;
}
