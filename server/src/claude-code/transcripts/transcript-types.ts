export interface Transcript {
  id: string;
  /** Where the session started. Like `started`, undefined when no record says. */
  cwd: string | undefined;
  started: string | undefined;
  /** The versions of Claude Code that wrote it, in order. A resumed session can have several. */
  versions: string[];
  /** Where false, an absence of files means that the version did not record them, not that nothing loaded. */
  recorded: { launch: boolean; onRead: boolean };
  /** Damaged lines and lines over the limit. Above 0, steps may be missing. */
  skippedLines: number;
  steps: Step[];
  listings: Listing[];
}

/** The skills or subagents that Claude Code listed to the model. Their descriptions are not kept. */
export interface Listing extends Stamp {
  type: 'skill' | 'subagent';
  /** False for an update of an earlier listing. */
  isInitial: boolean;
  names: string[];
  removedNames: string[];
}

export interface SubagentTranscript extends Transcript {
  /** The subagent's name, such as `Explore`. Undefined when its metadata file is missing. */
  agentType: string | undefined;
}

export type Step = LaunchStep | ReadStep | CompactionStep;

export interface Stamp {
  /** ISO 8601. */
  time: string;
  version: string;
}

export interface LaunchStep extends Stamp {
  kind: 'launch';
  /** A resume leaves a step only when a launch file has changed. It does not remove on-read files. */
  cause: 'start' | 'compaction' | 'resume';
  /** All launch files now in force. */
  files: TranscriptFile[];
  /** On a resume: the paths sent because they are new or changed, and those that the model was told are gone. */
  changes?: { sent: string[]; removed: string[] };
}

export interface ReadStep extends Stamp {
  kind: 'read';
  /**
   * `read`: `triggers` are successful Reads, and nothing else can have brought `files`. `compaction`: it restored
   * them. `other`: a write, an edit, a mention, a failed Read or a shell command (which has no path here) took part.
   */
  cause: 'read' | 'compaction' | 'other';
  triggers: string[];
  /** What arrived. A file that is already in context does not arrive again. */
  files: TranscriptFile[];
  /** No reply followed, so the files may not have been gathered or written yet. */
  unanswered?: true;
}

export interface CompactionStep extends Stamp {
  kind: 'compaction';
  /** On-read files that stay, because they arrived in the last messages, which a compaction leaves as they are. */
  kept: TranscriptFile[];
}

export interface TranscriptFile {
  path: string;
  /** Claude Code's name for the layer: Managed, User, Project, Local or AutoMem. */
  type: string;
  /** As loaded (no front matter or comment blocks, truncated at the limit), trimmed, without the truncation notice. */
  text: string;
  truncated: boolean;
  /** A rule's `paths`, as Claude Code parsed them. */
  globs?: string[];
}
