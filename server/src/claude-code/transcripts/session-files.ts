// Reads the transcripts of a session and of its subagents, and keeps the most recent ones while they are unchanged.
import fs from 'node:fs';
import path from 'node:path';
import { LRUCache } from 'lru-cache';
import { readLines, toText } from './transcript-lines.ts';
import type { SubagentTranscript, Transcript } from './transcript-types.ts';
import { readTranscript } from './transcript.ts';

const MAX_CACHED_SESSIONS = 4;
const cache = new LRUCache<string, Transcript>({ max: MAX_CACHED_SESSIONS });

export async function readSessionTranscript(file: string): Promise<Transcript> {
  const { size, ctimeMs } = await fs.promises.stat(file);
  const key = `${size} ${ctimeMs} ${file}`;
  const transcript = cache.get(key) ?? (await readTranscript(file));
  cache.set(key, transcript);
  return transcript;
}

/** Returns the readable transcripts in `<session id>/subagents`, beside `sessionFile`. */
export async function readSubagentTranscripts(sessionFile: string): Promise<SubagentTranscript[]> {
  const directory = path.join(sessionFile.replace(/\.jsonl$/, ''), 'subagents');
  const names = await fs.promises.readdir(directory).catch(() => []);
  const transcripts: SubagentTranscript[] = [];
  for (const name of names.filter((name) => name.endsWith('.jsonl')).sort()) {
    const file = path.join(directory, name);
    const transcript = await readTranscript(file, { isSubagent: true }).catch(() => undefined);
    if (transcript?.started) transcripts.push({ ...transcript, agentType: await readAgentType(file) });
  }
  return transcripts;
}

async function readAgentType(transcriptFile: string): Promise<string | undefined> {
  const records = readLines(transcriptFile.replace(/\.jsonl$/, '.meta.json'), { fields: ['agentType'], limit: 4096 });
  const [metadata] = await Array.fromAsync(records).catch(() => []);
  return toText(metadata?.agentType);
}

/**
 * Returns when `file` or its link last changed, in milliseconds, or Infinity if it is missing. Unpacking a package sets
 * the modification time back, so this uses the status change time.
 */
export function getChangeTime(file: string): number {
  try {
    return Math.max(fs.statSync(file).ctimeMs, fs.lstatSync(file).ctimeMs);
  } catch {
    return Infinity;
  }
}
