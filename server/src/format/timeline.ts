// Display text for past sessions.
import type { PastFile } from '../analysis/sessions/past-files.ts';
import type { PredictionMismatch } from '../analysis/sessions/prediction-mismatches.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import type { Listing, Step, Transcript } from '../claude-code/transcripts/transcript-types.ts';
import { formatCount, formatList } from '../common/strings.ts';
import { formatPackage, formatPath } from './load-result.ts';

const LAUNCH_TITLES = { start: 'Launch', compaction: 'Read again after compaction', resume: 'Resumed' };

export function formatStepTitle(launch: LaunchConfiguration, step: Step): string {
  if (step.kind === 'compaction') return 'Compaction';
  if (step.kind === 'launch') return LAUNCH_TITLES[step.cause];
  const labels = step.triggers.map((path) => formatPath(launch, path));
  const files = formatList(labels, 2);
  if (step.cause === 'compaction') return `Restored by compaction${files && `, with ${files}`}`;
  return step.cause === 'read' ? `Read ${files}` : `Worked on ${files || 'a file'}`;
}

export function formatListingTitle({ type, isInitial, names, removedNames }: Listing): string {
  const removal = removedNames.length > 0 ? `, removed ${formatList(removedNames)}` : '';
  return `Listed ${formatCount(names.length, isInitial ? type : `more ${type}`)}${removal}`;
}

export function formatPastFileStatus(file: PastFile): string[] {
  const marks = [
    file.changedSince && (file.currentText === undefined ? 'gone since' : 'changed since'),
    file.package && `foreign: ${formatPackage(file.package)}`,
    file.truncated && 'truncated',
  ];
  return marks.filter((mark) => typeof mark === 'string');
}

export function formatMismatch({ version }: Step, { kind }: PredictionMismatch): string {
  const program = `Claude Code ${version}`.trim();
  return kind === 'absent'
    ? `${program} did not load it, though we predict that it loads`
    : `${program} loaded it, though we predict that it does not`;
}

/** Returns a sentence for each kind of information that the transcript lacks. */
export function formatTranscriptNotes({ recorded, versions, skippedLines }: Transcript): string[] {
  const program = `Claude Code ${versions.join(', ')}`.trim();
  const unrecorded = [!recorded.launch && 'at launch', !recorded.onRead && 'on a read'].filter(Boolean).join(' or ');
  const notes = [
    unrecorded !== '' && `What loaded ${unrecorded} is not known: this version did not record it (${program}).`,
    skippedLines > 0 &&
      `${formatCount(skippedLines, 'damaged or overlong line was', 'damaged or overlong lines were')} skipped.`,
  ];
  return notes.filter((note) => typeof note === 'string');
}

const TIME_SLICES = { day: [0, 10], date: [0, 16], clock: [11, 19] } as const;

/** Formats an ISO 8601 time in local time: `2026-01-01`, `2026-01-01 09:00` or `09:00:00`. */
export function formatTime(time: string, part: keyof typeof TIME_SLICES): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  const localTime = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().replace('T', ' ');
  return localTime.slice(...TIME_SLICES[part]);
}
