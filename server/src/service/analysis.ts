import type { AuditParams, AuditResult } from './audit.ts';
import type { CheckParams, CheckResult } from './check.ts';
import type { ContextParams, ContextReport } from './context.ts';
import type { PairsParams, PairsResult, SearchParams, SearchResult } from './search.ts';
import type { DiffParams, DiffResult } from './diff.ts';
import type { ContextMapParams, ContextMapResult } from './context-map.ts';
import type { HookParams, HookResult } from './hook.ts';
import type * as sessions from './sessions-types.ts';
import { createEditorAnalysis, type EditorAnalysis } from './editor/index.ts';
import type { Snapshot } from './snapshot.ts';

/**
 * The query API over one immutable snapshot. Paths are absolute, and results are serialisable.
 * Each feature is imported on first use, so that a command loads only the code that it runs.
 */
export class Analysis {
  private readonly snapshot: Snapshot;

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
  }

  /** The queries that answer an editor's requests. */
  get editor(): EditorAnalysis {
    return createEditorAnalysis(this.snapshot);
  }

  /** Returns what Claude Code has in context for `params`, and what it skips. Reads only along the file's path. */
  async getContext(params: ContextParams): Promise<ContextReport> {
    return (await import('./context.ts')).getContext(this.snapshot, params);
  }

  /** Returns the text that Claude Code sends for `params`, in order. */
  async getAssembledContext(params: ContextParams): Promise<string> {
    return (await import('./context.ts')).getAssembledContext(this.snapshot, params);
  }

  /** Lints every checkout in `params.directory`. */
  async getFindings(params: CheckParams): Promise<CheckResult> {
    return (await import('./check.ts')).getFindings(this.snapshot, params);
  }

  /** Returns the instructions that match `params.text`, loaded or not, each with a diagnosis. */
  async searchInstructions(params: SearchParams): Promise<SearchResult> {
    return (await import('./search.ts')).searchInstructions(this.snapshot, params);
  }

  /** Returns the pairs of loaded instructions that speak of the same subject. */
  async getRelatedPairs(params: PairsParams): Promise<PairsResult> {
    return (await import('./search.ts')).getRelatedPairs(this.snapshot, params);
  }

  /** Compares the context of two revisions. */
  async diffContexts(params: DiffParams): Promise<DiffResult> {
    return (await import('./diff.ts')).diffContexts(this.snapshot, params);
  }

  /** Returns what fills the context, and what a read adds in each directory. */
  async getContextMap(params: ContextMapParams): Promise<ContextMapResult> {
    return (await import('./context-map.ts')).getContextMap(this.snapshot, params);
  }

  /** Returns the warnings about one file that Claude has written, with their fixes. */
  async getHookFeedback(params: HookParams): Promise<HookResult> {
    return (await import('./hook.ts')).getHookFeedback(this.snapshot, params);
  }

  /** Lists the instruction files that dependencies bring to every checkout in `params.directories`. */
  async auditDependencies(params: AuditParams): Promise<AuditResult> {
    return (await import('./audit.ts')).auditDependencies(this.snapshot, params);
  }

  /** Lists a project's past sessions, most recently active first. */
  async listSessions(params: sessions.SessionListParams): Promise<sessions.SessionList> {
    return (await import('./sessions.ts')).listSessions(this.snapshot, params);
  }

  /** Returns what a past session and its subagents loaded, in order. */
  async getSessionTimeline(params: sessions.SessionTimelineParams): Promise<sessions.SessionTimeline> {
    return (await import('./sessions.ts')).getSessionTimeline(this.snapshot, params);
  }

  /** Returns a file's text as a past session loaded it, and as it would load now. */
  async getPastFileVersions(params: sessions.PastFileParams): Promise<sessions.PastFileVersions | undefined> {
    return (await import('./sessions.ts')).getPastFileVersions(this.snapshot, params);
  }

  /** Returns when each instruction file last loaded in a past session. */
  async getSessionLoads(params: sessions.SessionLoadsParams): Promise<sessions.SessionLoads> {
    return (await import('./sessions.ts')).getSessionLoads(this.snapshot, params);
  }
}
