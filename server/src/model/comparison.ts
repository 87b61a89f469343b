// The serialisable comparison of two contexts, as `diff --format json` prints it.
import type { ContextItemKind } from './context.ts';

export interface Comparison {
  root: string;
  base: Revision;
  head: Revision;
  launch: { tokensBefore: number; tokensAfter: number; items: LaunchChange[] };
  /** Those that affect the most files come first. */
  changes: ItemChange[];
  findings: { added: ComparedFinding[]; removed: ComparedFinding[] };
  /** What could not be compared. */
  notes: string[];
}

export interface Revision {
  /** As the user wrote it, or `working tree`. */
  name: string;
  /** Undefined for the working tree. */
  commit?: string;
}

export interface ItemIdentity {
  path: string;
  kind: ContextItemKind | 'settings';
  /** The name of a skill, command, subagent or prompt. */
  name?: string;
}

export interface LaunchChange extends ItemIdentity {
  tokensBefore: number;
  tokensAfter: number;
}

/**
 * `text` is the body, `listing` the entry in a listing, `scope` the patterns or the files that they cover, and `options`
 * the front matter that selects a subagent's own context.
 */
export type ChangedAspect = 'text' | 'listing' | 'trigger' | 'scope' | 'options';

export interface ItemChange<State = ItemState> extends ItemIdentity {
  /** What happened to the file at `path`. If it is `unchanged`, the change is indirect. */
  status: 'added' | 'removed' | 'modified' | 'unchanged';
  /** Empty if the item is on one side only. */
  changed: ChangedAspect[];
  before?: State;
  after?: State;
  filesGained: number;
  filesLost: number;
  gainedByDirectory: DirectoryCount[];
  lostByDirectory: DirectoryCount[];
  /** A source file whose read shows the change. Undefined if the launch context shows it. */
  exampleFile?: string;
}

/** `invocation` is a skill or command that only the user can invoke. */
export type ItemTrigger = 'launch' | 'read' | 'invocation' | 'never';

export interface ItemState {
  trigger: ItemTrigger;
  /** The `paths` as written. */
  patterns: string[];
  /** The size of an instruction file or prompt, or of the listing entry of a skill, command or subagent. */
  tokens: number;
  /** The size of the body of a skill, command or subagent. */
  bodyTokens?: number;
  /** The number of source files that have the item in their context. */
  fileCount: number;
  /** Why the item is sent, or why it is not. */
  reason: string;
  /** How the listed description differs from the written one. */
  descriptionLoss?: string;
  /** The fields that select a subagent's own context, each as `key: value`. */
  options?: string[];
}

export interface DirectoryCount {
  path: string;
  fileCount: number;
}

export interface ComparedFinding {
  code: string;
  severity: 'error' | 'warning' | 'info' | 'hint';
  path: string;
  line: number;
  column: number;
  message: string;
}
