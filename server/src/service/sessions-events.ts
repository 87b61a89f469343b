// Converts a session's timelines into serialisable events.
import { serializePackage } from '../analysis/foreign-files.ts';
import type { PastFile } from '../analysis/sessions/past-files.ts';
import type { TimelineEvent } from '../analysis/sessions/timeline.ts';
import { classifyInstructionPath } from '../claude-code/instruction-paths.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import type { SubagentTranscript, Transcript } from '../claude-code/transcripts/transcript-types.ts';
import { countLines } from '../common/line-index.ts';
import { formatPath } from '../format/load-result.ts';
import { formatListingTitle, formatMismatch, formatPastFileStatus, formatStepTitle } from '../format/timeline.ts';
import type { FileRole, Layer } from '../model/load-result.ts';
import type { FilesEvent, ListingEvent, PastFileReport, SessionEvent, SubagentEvent } from './sessions-types.ts';

export interface LoadedSession {
  /** The configuration of a session started now in the same directory. */
  launch: LaunchConfiguration;
  main: Conversation<Transcript>;
  subagents: Conversation<SubagentTranscript>[];
}

interface Conversation<Kind extends Transcript> {
  transcript: Kind;
  events: TimelineEvent[];
}

export function createSessionEvents({ launch, main, subagents }: LoadedSession): SessionEvent[] {
  const subagentEvents = subagents.map((subagent): SubagentEvent => {
    const { id, agentType, started = '', versions } = subagent.transcript;
    const title = `Subagent ${agentType ?? id}`;
    const events = createConversationEvents(launch, subagent, []);
    return { kind: 'subagent', id, title, time: started, version: versions[0] ?? '', agentType, events };
  });
  return createConversationEvents(launch, main, subagentEvents);
}

export function createEventId(transcript: Transcript, index: number): string {
  return `${transcript.id}:${index}`;
}

function createConversationEvents(
  launch: LaunchConfiguration,
  { transcript, events }: Conversation<Transcript>,
  subagentEvents: SubagentEvent[],
): SessionEvent[] {
  const filesEvents = events.map((event, index) => createFilesEvent(launch, event, createEventId(transcript, index)));
  const listingEvents = transcript.listings.map((listing, index): ListingEvent => {
    const id = `${transcript.id}:listing:${index}`;
    return { ...listing, kind: 'listing', id, title: formatListingTitle(listing) };
  });
  return mergeByTime(filesEvents, [...listingEvents, ...subagentEvents]);
}

/** Inserts `others` into `ordered` by time. `ordered` keeps the transcript's order, even if the clock was set back. */
function mergeByTime(ordered: SessionEvent[], others: SessionEvent[]): SessionEvent[] {
  const pending = others.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time)).reverse();
  const merged: SessionEvent[] = [];
  for (const event of ordered) {
    while (pending.length > 0 && pending.at(-1)!.time < event.time) merged.push(pending.pop()!);
    merged.push(event);
  }
  return merged.concat(pending.reverse());
}

function createFilesEvent(launch: LaunchConfiguration, event: TimelineEvent, id: string): FilesEvent {
  const { step, files, dropped, mismatches } = event;
  return {
    id,
    kind: step.kind,
    title: formatStepTitle(launch, step),
    time: step.time,
    version: step.version,
    cause: step.kind === 'compaction' ? undefined : step.cause,
    triggers: step.kind === 'read' ? step.triggers : undefined,
    files: files.map((file) => createFileReport(launch, file)),
    dropped: dropped.map((file) => ({ ...createFileReport(launch, file), reloaded: file.reloaded })),
    mismatches: mismatches.map((mismatch) => ({
      ...mismatch,
      label: formatPath(launch, mismatch.path),
      message: formatMismatch(step, mismatch),
    })),
  };
}

function createFileReport(launch: LaunchConfiguration, file: PastFile): PastFileReport {
  const { path, currentPath, changedSince, truncated } = file;
  return {
    path,
    currentPath,
    label: formatPath(launch, path),
    ...classifyPastFile(launch, file),
    lines: countLines(file.text),
    changedSince,
    truncated,
    package: file.package && serializePackage(file.package),
    marks: formatPastFileStatus(file),
  };
}

const LAYERS_BY_TYPE = new Map<string, Layer>([
  ['Managed', 'managed'],
  ['User', 'user'],
  ['Local', 'local'],
  ['AutoMem', 'memory'],
]);

export function classifyPastFile({ host, cwd }: LaunchConfiguration, file: PastFile): { layer: Layer; role: FileRole } {
  const location = classifyInstructionPath(host.paths, file.path);
  const isNested = location !== undefined && host.paths.getSubpath(cwd, location.directory) !== undefined;
  const layer = LAYERS_BY_TYPE.get(file.type) ?? (isNested ? 'nested' : 'project');
  return { layer, role: layer === 'memory' ? 'memory' : (location?.role ?? 'import') };
}
