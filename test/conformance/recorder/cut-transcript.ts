// Reduces a transcript to the records and fields that are read, with stable ids and times so that diffs stay small.
import { MAX_RECORD_BYTES } from '../../../server/src/claude-code/transcripts/transcript.ts';
import { type Fields, toFields, readLines } from '../../../server/src/claude-code/transcripts/transcript-lines.ts';
import { parseEntry, FIELDS } from '../../../server/src/claude-code/transcripts/transcript-records.ts';
import { getTurnTime } from '../../sessions/fixture.ts';
import type { Turn } from './run-scenario.ts';

const KEYS = new Set(FIELDS.flatMap((field) => field.split('.')));
const ID_KEYS = ['uuid', 'uuids', 'id', 'tool_use_id'];

/** Claude Code's own notices in a file's text. Only their opening words are kept. */
const NOTICES = /(?<=^> WARNING: MEMORY\.md is|^> Only the start of this file is shown|^Output too large|^Preview).*/gm;

export async function cutTranscript(file: string, turns: Turn[], replacePaths: (text: string) => string) {
  const ids = new Map<string, string>();
  const getStableId = (id: string) => ids.get(id) ?? ids.set(id, `id${ids.size + 1}`).get(id);
  const reduceValue = (value: unknown, key: string): unknown => {
    if (typeof value === 'string')
      return ID_KEYS.includes(key) ? getStableId(value) : replacePaths(value).replace(NOTICES, '');
    if (Array.isArray(value)) return value.map((item) => reduceValue(item, key));
    if (typeof value !== 'object') return value;
    const kept = Object.entries(toFields(value)).filter(([name, item]) => KEYS.has(name) && item !== null);
    return Object.fromEntries(kept.map(([name, item]) => [name, reduceValue(item, name)]));
  };

  const records: Fields[] = [];
  for await (const record of readLines(file, { fields: FIELDS, limit: MAX_RECORD_BYTES })) {
    // The output of the scenario's own hooks stays, so that tests can see it left out.
    if (!record || !(parseEntry(record) || toFields(record.attachment).type === 'hook_additional_context')) continue;
    // The descriptions of built-in skills are Claude Code's text, and only the names are read.
    if (toFields(record.attachment).type === 'skill_listing') delete toFields(record.attachment).content;
    const time = Date.parse(String(record.timestamp));
    const turn = turns.findLastIndex(({ started }) => started < time);
    records.push({ ...toFields(reduceValue(record, '')), timestamp: getTurnTime(Math.max(turn, 0)) });
  }
  return records;
}
