import type { ReadFailure } from '../vfs/file-system.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import type { Import } from '../syntax/imports.ts';
import type { PathPattern } from '../syntax/path-scope.ts';

/** Whether a file that Claude Code considers is loaded, and if not, why. */
export type LoadResult = LoadedResult | SkippedResult;

export type Layer = 'managed' | 'user' | 'ancestor' | 'project' | 'local' | 'nested' | 'added' | 'memory';
export type FileRole = 'claude-md' | 'agents-md' | 'rule' | 'import' | 'memory' | 'policy';
export type LoadTrigger = 'launch' | 'on-read';

/** The path of the `claudeMd` text in managed settings. */
export const POLICY_PATH = '<managed-settings>';

export interface FileCandidate {
  path: string;
  layer: Layer;
  role: FileRole;
  /** The directory that the file applies to, and that its `paths` are relative to. */
  directory: string;
  /** The symlink of a linked rule, or the settings file that defines a policy. */
  source?: string;
  importSite?: { importer: FileCandidate; written: Import; hop: number };
}

export interface LoadedResult extends FileCandidate {
  skipReason?: undefined;
  when: LoadTrigger;
  document: InstructionDocument;
  /** The exact text that the model receives, trimmed. */
  text: string;
  truncated?: boolean;
  /** Set if the file loads because of its `paths`. `pattern` is the one that matched, if a file was read. */
  scoped?: { pattern?: PathPattern };
}

export interface SkippedResult extends FileCandidate {
  skipReason: SkipReason;
  document?: InstructionDocument;
}

export type SkipReason =
  | { kind: ReadFailure['problem'] | 'empty' | 'too-deep' | 'file-type' }
  | { kind: 'already-loaded' | 'being-read' }
  | { kind: 'variable'; name: string; settings?: string }
  | { kind: 'setting'; name: string; value: string; settings: string }
  | { kind: 'excluded'; pattern: string; settings: string }
  | { kind: 'denied'; rule: string; settings: string }
  | { kind: 'external'; approvable: boolean }
  | { kind: 'shadowed'; by: string }
  | { kind: 'same-text'; as: string }
  | { kind: 'awaits-read' | 'pattern-missed' }
  | { kind: 'read-outside'; throughLink: boolean }
  | { kind: 'other-folder' | 'outside-launch-folder' | 'not-instructions' }
  | { kind: 'main-checkout' | 'worktree-root' | 'config-moved' }
  | { kind: 'added-off' }
  | { kind: 'not-markdown' }
  | { kind: 'subagent'; name: string }
  | { kind: 'access-method'; via: 'write' | 'shell' }
  | { kind: 'additional-directory'; settings: string }
  | { kind: 'misnamed'; expected: string };

export const isLoaded = (result: LoadResult): result is LoadedResult => !result.skipReason;
export const isSkipped = (result: LoadResult): result is SkippedResult => result.skipReason !== undefined;

export function markSkipped(
  result: FileCandidate & { document?: InstructionDocument },
  skipReason: SkipReason,
): SkippedResult {
  const { path, layer, role, directory, source, importSite, document } = result;
  return { path, layer, role, directory, source, importSite, document, skipReason };
}

/** Marks each result that loads, now or after a read, as skipped. Without `skipReason`, it returns `results`. */
export function markResultsSkipped(results: LoadResult[], skipReason: SkipReason | undefined): LoadResult[] {
  if (!skipReason) return results;
  const wouldLoad = (result: LoadResult) => isLoaded(result) || result.skipReason.kind === 'awaits-read';
  return results.map((result) => (wouldLoad(result) ? markSkipped(result, skipReason) : result));
}

/** Applies `transform` to the loaded results, and keeps the skipped ones unchanged. */
export function mapLoadedResults(results: LoadResult[], transform: (result: LoadedResult) => LoadResult): LoadResult[] {
  return results.map((result) => (isLoaded(result) ? transform(result) : result));
}

/** Returns the file at the start of the import chain of `candidate`. */
export function getImportRoot(candidate: FileCandidate): FileCandidate {
  return candidate.importSite ? getImportRoot(candidate.importSite.importer) : candidate;
}
