// Builds the sequence of loads and compactions of one transcript.
import type { Step, TranscriptFile } from '../../claude-code/transcripts/transcript-types.ts';
import type { PastFile } from './past-files.ts';
import type { MismatchFinder, PredictionMismatch } from './prediction-mismatches.ts';

export interface TimelineEvent {
  step: Step;
  /** The files that loaded. For a compaction, the on-read files that stayed. */
  files: PastFile[];
  /** The files that a compaction removed from the context. */
  dropped: DroppedFile[];
  mismatches: PredictionMismatch[];
}

export interface DroppedFile extends PastFile {
  /** Whether the file loaded again before the next compaction or the end of the session. */
  reloaded: boolean;
}

export function buildTimeline(
  steps: readonly Step[],
  compareFile: (file: TranscriptFile) => PastFile,
  findMismatches?: MismatchFinder,
): TimelineEvent[] {
  const events: TimelineEvent[] = [];
  const filesInContext = new Map<string, PastFile>();
  for (const step of steps) {
    const files = (step.kind === 'compaction' ? step.kept : step.files).map(compareFile);
    const mismatches = findMismatches?.(step, files, filesInContext) ?? [];
    if (step.kind === 'compaction') filesInContext.clear();
    for (const file of files) filesInContext.set(file.path, file);
    if (step.kind !== 'read' || files.length + mismatches.length > 0)
      events.push({ step, files, dropped: [], mismatches });
  }
  const segments = splitAtCompactions(events);
  for (const [index, segment] of segments.slice(1).entries())
    segment[0]!.dropped = findDroppedFiles(segments[index]!, segment);
  return events;
}

/** Every segment but the first starts with a compaction. */
function splitAtCompactions(events: TimelineEvent[]): TimelineEvent[][] {
  const starts = events.flatMap(({ step }, index) => (index === 0 || step.kind === 'compaction' ? [index] : []));
  return starts.map((start, index) => events.slice(start, starts[index + 1]));
}

function findDroppedFiles(before: TimelineEvent[], after: TimelineEvent[]): DroppedFile[] {
  const isLaunch = ({ step }: TimelineEvent) => step.kind === 'launch';
  // Launch files are reloaded for the next request, so their outcome is unknown if the session ends first.
  const lastLaunch = after.some(isLaunch) ? before.findLast(isLaunch) : undefined;
  const loadedBefore = indexFiles(before.filter((event) => !isLaunch(event) || event === lastLaunch));
  const [kept, loadedAfter] = [indexFiles(after.slice(0, 1)), indexFiles(after)];
  return [...loadedBefore.values()]
    .filter(({ path }) => !kept.has(path))
    .map((file) => ({ ...file, reloaded: loadedAfter.has(file.path) }));
}

function indexFiles(events: TimelineEvent[]): Map<string, PastFile> {
  return new Map(events.flatMap(({ files }) => files.map((file) => [file.path, file])));
}
