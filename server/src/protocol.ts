// The messages beyond standard LSP. This is the only server module that the client imports.
import {
  NotificationType,
  NotificationType0,
  RequestType,
  RequestType0,
  type Range,
  type WorkspaceEdit,
} from 'vscode-languageserver-protocol';

/** The documents that are synchronized by name. The server registers imported files dynamically. */
export const DOCUMENT_PATTERNS = [
  '**/{CLAUDE,Claude,claude,AGENTS,Agents,agents}.{md,MD,local.md}',
  '**/.claude/rules/**',
  '**/.claude/skills/**/SKILL.md',
  '**/.claude/{commands,agents,output-styles}/**/*.md',
  '**/.claude/settings{.json,.local.json}',
  '**/.effective-context.json',
  '**/package.json',
];

export const DIAGNOSTIC_SOURCE = 'effective-context';

export interface Settings {
  configFolder?: string;
  managedFolder?: string;
  addedFolders?: string[];
  environment?: Record<string, string>;
  /** The Claude Code extension's `claudeCode.environmentVariables`. `environment` and `configFolder` override it. */
  claudeCodeEnvironment?: { name: string; value: string }[];
}

export interface InitializationOptions {
  settings?: Settings;
  /** The client implements `ClientCommand`. Other editors get plain edits. */
  hasCommands?: boolean;
  /** Default: true. If false, the server never starts git. The client restarts the server when trust is granted. */
  isTrusted?: boolean;
}

/** Whether the open document at `uri` has unsaved changes. */
export interface DirtyState {
  uri: string;
  isDirty: boolean;
}

export const ClientCommand = {
  /** Argument: a `ResolvedFix`. */
  applyFix: 'effectiveContext.applyFix',
  /** Argument: a rule's URI. */
  showMatches: 'effectiveContext.showMatches',
  /** Argument: a `KeptChange`. */
  showKeptChange: 'effectiveContext.showKeptChange',
  /** Argument: a `PastFileId`. */
  showPastChange: 'effectiveContext.showPastChange',
  chooseLaunchFolder: 'effectiveContext.chooseLaunchFolder',
  chooseReader: 'effectiveContext.chooseReader',
  chooseModel: 'effectiveContext.chooseModel',
  createProjectFile: 'effectiveContext.createProjectFile',
} as const;

/** Who reads, how, and with which model. The defaults are the main session, `read` and the model of the settings. */
export interface ReaderChoice {
  subagent?: string;
  via?: 'read' | 'write' | 'shell';
  model?: string;
}

/** The file that Claude reads, the reader, and the directory in which Claude Code starts. */
export interface ContextParams extends ReaderChoice {
  uri?: string;
  /** The URI of the workspace directory to use if none contains `uri`. The default is the first. */
  lastDirectory?: string;
  /** For each workspace directory's URI: the launch directory's URI, or `package` for the file's package. */
  launch?: Record<string, string>;
}

/** One row of a tree view. All text except `tooltip` is plain. */
export interface TreeRow {
  id: string;
  label: string;
  description?: string;
  /** Markdown, with all of the user's text escaped. */
  tooltip?: string;
  /** A codicon's name. */
  icon?: string;
  tone?: 'warning' | 'foreign' | 'muted';
  /** The row's file. A click opens it, unless `command` or `isDirectory` is set. */
  uri?: string;
  isDirectory?: boolean;
  /** The row shows the current warnings of `uri`, and `describeRequest` extends its tooltip. */
  showsWarnings?: boolean;
  /** The URIs of the files that the row groups, whose warnings it shows. */
  groupedFiles?: string[];
  range?: Range;
  command?: { command: string; arguments?: unknown[] };
  actions?: (RowAction | 'choose-model')[];
  /** The row is computed from the workspace root, so its actions ignore the chosen launch directory. */
  usesWorkspaceRoot?: boolean;
  children?: TreeRow[];
  /** The children must be requested with `TreeParams.parent`. */
  hasMore?: boolean;
  expanded?: boolean;
}

export type RowAction =
  | 'exclude'
  | 'exclude-everywhere'
  | 'include'
  | 'keep'
  | 'unkeep'
  | 'memory'
  | `create-${'project' | 'local' | 'user'}`;

export const needsTarget = (action: RowAction) => ['exclude', 'include', 'keep', 'unkeep'].includes(action);

/** `parent` is the id of the row whose children are requested instead of the top-level rows. */
export interface TreeParams {
  parent?: string;
}

export interface ContextViewParams extends TreeParams {
  isPinned?: boolean;
}

export interface ContextView {
  rows: TreeRow[];
  /** The file's label, or why there is no file. */
  title: string;
  /** The URI of the workspace directory to which a launch choice applies. */
  directory?: string;
  choices: ContextChoices;
  status: { text: string; tooltip: string; hasWarning: boolean };
}

/** What the pickers show. */
export interface ContextChoices {
  /** The path of the current launch directory. */
  launchDirectory: string;
  subagents: { name: string; description: string }[];
  models: { id: string; description: string }[];
  /** The id of the model that the environment or the settings select. */
  defaultModel: string;
}

export interface WorkspaceView {
  rows: TreeRow[];
  message?: string;
  /** The number of foreign files that can load and have not been kept. */
  badge: number;
  /** The texts of the kept files by hash, which the client stores for later diffs. */
  kept: Record<string, string>;
}

export interface FileItem {
  uri: string;
  label: string;
  description?: string;
}

/** A line range of the assembled document. */
export interface AssembledSection {
  title: string;
  headingLine: number;
  lastLine: number;
}

export interface AssembledDocument {
  text: string;
  sections: AssembledSection[];
  /** The files that `origins` refers to. */
  sources: FileItem[];
  /** For each line of `text`: its index in `sources` and its line there, or null if it has no source. */
  origins: ([sourceIndex: number, line: number] | null)[];
}

export interface LoadExplanation {
  message: string;
  detail: string;
}

/** A fix, ready for the client. */
export interface ResolvedFix {
  title: string;
  disabledReason?: string;
  edit: WorkspaceEdit;
  /** The text from which the edits were computed, by URI. */
  baseTexts: Record<string, string>;
  /** The text of each file to rewrite as UTF-8, by URI. LSP has no edit for that. */
  recode: Record<string, string>;
  saveImmediately: boolean;
  needsPreview: boolean;
  /** The fix's note, and the files that stop or start loading. */
  effect: string;
  /** The fix stops other files than its target from loading, so the user must confirm it. */
  needsConsent: boolean;
  /** If set, the client prompts for a value and applies the result of `resolveFixRequest` instead of this fix. */
  input?: FixInput;
}

export interface FixInput {
  prompt: string;
  /** The proposed value. May be empty. */
  value: string;
  placeholder?: string;
  fixId: FixId;
}

/** Identifies a code action's fix. Opaque to the client. */
export interface FixId {
  uri: string;
  range: Range;
  title: string;
}

export interface ServerStatus {
  /** `indexing`: a scan is scheduled or running. `linting`: diagnostics or a `changedNotification` are pending. */
  state: 'indexing' | 'linting' | 'idle';
}

export interface KeptChange {
  label: string;
  hashes: string[];
  now: string;
}

export interface PastFileId {
  session: string;
  eventId: string;
  path: string;
}

// From the client to the server.
export const contextRequest = new RequestType<ContextParams & ContextViewParams, ContextView, void>(
  'effectiveContext/context',
);
export const assembledDocumentRequest = new RequestType<ContextParams, AssembledDocument, void>(
  'effectiveContext/assembledDocument',
);
export const whyRequest = new RequestType<ContextParams & { target: string }, LoadExplanation, void>(
  'effectiveContext/why',
);
export const workspaceRequest = new RequestType<TreeParams, WorkspaceView, void>('effectiveContext/workspace');
/** Lists every instruction file. Those that are not in the context come first. */
export const instructionFilesRequest = new RequestType<ContextParams, FileItem[], void>(
  'effectiveContext/instructionFiles',
);
/** Returns Markdown for an instruction file's row: its warnings and, for a rule, its hover. */
export const describeRequest = new RequestType<{ uri: string }, string | null, void>('effectiveContext/describe');
export const matchesRequest = new RequestType<{ uri: string }, FileItem[], void>('effectiveContext/matches');
/** Returns the ranges that Claude Code strips or truncates. */
export const unsentRequest = new RequestType<{ uri: string }, Range[], void>('effectiveContext/unsent');
export const rowActionFixesRequest = new RequestType<
  ContextParams & { action: RowAction; target?: string },
  ResolvedFix[],
  void
>('effectiveContext/plans');
export const sessionsRequest = new RequestType<TreeParams, TreeRow[], void>('effectiveContext/sessions');
export const pastFileRequest = new RequestType<PastFileId, { label: string; then: string; now: string } | null, void>(
  'effectiveContext/pastFile',
);
/** Scans the workspace again, and responds when the server is idle. */
export const rescanRequest = new RequestType0<null, void>('effectiveContext/rescan');
/** Recomputes a fix with the user's input. The result has a `disabledReason` if `value` is invalid. */
export const resolveFixRequest = new RequestType<{ fixId: FixId; value: string }, ResolvedFix, void>(
  'effectiveContext/resolveFix',
);
/** Responds when the server is idle: every earlier message is handled, and its diagnostics are published. */
export const waitUntilIdleRequest = new RequestType0<null, void>('effectiveContext/waitUntilIdle');
/** Without it, an open document whose text differs from its file counts as unsaved. */
export const dirtyStateNotification = new NotificationType<DirtyState>('effectiveContext/dirtyState');

// From the server to the client.
/** Sent on each change of state, to clients with `hasCommands`. */
export const statusNotification = new NotificationType<ServerStatus>('effectiveContext/status');
/** Earlier responses may be out of date. */
export const changedNotification = new NotificationType0('effectiveContext/changed');
/** A transcript, or a file that a listed session loaded, has changed on disk. */
export const sessionsChangedNotification = new NotificationType0('effectiveContext/sessionsChanged');
