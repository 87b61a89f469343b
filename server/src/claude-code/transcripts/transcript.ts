// Reads which instructions a past session had in context. Only instruction files, names, paths and times are kept.
import path from 'node:path';
import { CLAUDE_CODE_VERSION } from '../../model/version.ts';
import { readLines, toText, toTimestamp } from './transcript-lines.ts';
import { parseEntry, FIELDS } from './transcript-records.ts';
import { createStepCollector } from './transcript-steps.ts';
import type { Listing, Step, Transcript } from './transcript-types.ts';

/** The limit for the picked fields of one line, which in practice are the instructions of one launch. */
export const MAX_RECORD_BYTES = 8 * 1024 * 1024;

/** Rejects only when `file` cannot be read. A subagent's records are skipped unless `isSubagent` is set. */
export async function readTranscript(file: string, { isSubagent = false } = {}): Promise<Transcript> {
  const collector = createStepCollector();
  const listings: Listing[] = [];
  const versions = new Set<string>();
  let cwd: string | undefined;
  let started: string | undefined;
  let [time, version, skippedLines] = ['', '', 0];

  for await (const record of readLines(file, { fields: FIELDS, limit: MAX_RECORD_BYTES })) {
    if (!record) skippedLines += 1;
    if (!record || (record.isSidechain === true && !isSubagent)) continue;
    cwd ??= toText(record.cwd);
    started ??= toTimestamp(record.timestamp);
    if (typeof record.version === 'string' && record.version !== version) versions.add((version = record.version));
    const entry = parseEntry(record);
    if (!entry) continue;
    time = toTimestamp(record.timestamp) ?? time;
    if (entry.kind === 'listing') listings.push({ ...entry.listing, time, version });
    else collector.add(entry, { time, version, uuid: toText(record.uuid), cwd: toText(record.cwd) ?? cwd ?? '' });
  }

  const steps = collector.finish();
  const id = path.basename(file, '.jsonl');
  const recorded = getRecordedKinds([...versions], steps);
  return { id, cwd, started, versions: [...versions], recorded, skippedLines, steps, listings };
}

/** The first releases whose transcripts hold each kind of file, found by recording the releases around them. */
const MIN_ON_READ_VERSION = '2.1.97';
const MIN_LAUNCH_VERSION = '2.1.268';

/** A later release may change the format, so it counts as recording only when its launch was understood. */
function getRecordedKinds(versions: string[], steps: Step[]): Transcript['recorded'] {
  const isAtMost = (a: string, b: string) => a.localeCompare(b, 'en', { numeric: true }) <= 0;
  const hasLaunch = steps.some((step) => step.kind === 'launch');
  const isRecordedSince = (minVersion: string) =>
    versions.length > 0 &&
    versions.every((version) => isAtMost(minVersion, version) && (hasLaunch || isAtMost(version, CLAUDE_CODE_VERSION)));
  const hasFiles = (kind: 'launch' | 'read') =>
    versions.length <= 1 && steps.some((step) => step.kind === kind && step.files.length > 0);
  return {
    launch: isRecordedSince(MIN_LAUNCH_VERSION) || hasFiles('launch'),
    onRead: isRecordedSince(MIN_ON_READ_VERSION) || hasFiles('read'),
  };
}
