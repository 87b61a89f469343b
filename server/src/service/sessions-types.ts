// The parameters and results of service/sessions.ts.
import type { PredictionMismatch } from '../analysis/sessions/prediction-mismatches.ts';
import type { SessionSummary } from '../claude-code/transcripts/session-list.ts';
import type { Listing, Stamp, Step, Transcript } from '../claude-code/transcripts/transcript-types.ts';
import type { FileRole, Layer } from '../model/load-result.ts';

export interface SessionListParams {
  /** Any directory of the project. */
  launchDirectory?: string;
}

export interface SessionList {
  root: string;
  configDirectory: string;
  /** Most recently active first. */
  sessions: (SessionSummary & { display: { directory: string } })[];
}

export interface SessionTimelineParams extends SessionListParams {
  /** A session's id, or a prefix that only one id has. */
  id: string;
}

export interface SessionTimeline extends Pick<Transcript, 'id' | 'cwd' | 'started' | 'versions' | 'recorded'> {
  events: SessionEvent[];
  /** What the transcript does not record. */
  notes: string[];
}

export type SessionEvent = FilesEvent | ListingEvent | SubagentEvent;

interface BaseEvent extends Stamp {
  /** Unique in the session. */
  id: string;
  title: string;
}

export interface FilesEvent extends BaseEvent {
  kind: Step['kind'];
  cause?: string;
  triggers?: string[];
  /** The files that loaded. For a compaction, the on-read files that stayed. */
  files: PastFileReport[];
  /** Every file that a compaction removed, and whether it loaded again before the next one. */
  dropped: (PastFileReport & { reloaded: boolean })[];
  mismatches: (PredictionMismatch & { label: string; message: string })[];
}

export interface ListingEvent extends BaseEvent, Listing {
  kind: 'listing';
}

export interface SubagentEvent extends BaseEvent {
  kind: 'subagent';
  agentType?: string;
  events: SessionEvent[];
}

export interface PastFileReport {
  path: string;
  /** `path`, or the same file in the main checkout if its worktree has been removed. */
  currentPath: string;
  label: string;
  layer: Layer;
  role: FileRole;
  lines: number;
  changedSince: boolean;
  truncated: boolean;
  package?: object;
  /** Display text such as `changed since` and `foreign: name@1.0.0`. */
  marks: string[];
}

export interface PastFileParams extends SessionTimelineParams {
  eventId: string;
  path: string;
}

/** Both texts are masked for display in the editor. */
export interface PastFileVersions {
  label: string;
  pastText: string;
  currentText: string;
}

export interface SessionLoadsParams extends SessionListParams {
  /** The `file` of a listed session. */
  file: string;
}

export interface SessionLoads {
  cwd: string;
  /** Whether a file that is not in `loadTimes` is known not to have loaded. */
  isComplete: boolean;
  /** When each file last loaded. A worktree's file is listed under its path in the main checkout. */
  loadTimes: Record<string, string>;
}
