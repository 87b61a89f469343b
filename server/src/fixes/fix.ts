import { appendLines, type TextEdit } from '../common/edits.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { decodeContent, type FileContent } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';
import { findPlanError, planWrites, readEditableText, type FileOperation } from '../vfs/operations.ts';
import { createOverlayHost } from '../vfs/overlay.ts';
import { canLoad, reopenProject, type Project } from '../workspace/project.ts';
import { findSideEffects, formatSideEffects, isUnintendedUnload, type SideEffect } from './side-effects.ts';

export { readEditableText, type FileOperation };

/** File operations with a title. Nothing is written until an adapter applies them. */
export interface Fix {
  title: string;
  changes: FileOperation[];
  /**
   * True if the fix loses no text and the author's intent is unambiguous. `check --fix` applies it unless it has side
   * effects. If this is true or false, `filterValidFixes` appends the side effects to the title.
   */
  isSafe?: boolean;
  /** A postcondition. The fix is offered only if it holds with the changes applied to an overlay. */
  isResolved?: (after: Project) => boolean;
  /** The editor saves the changed files, because the fix is about what Claude Code reads from disk. */
  saveImmediately?: boolean;
  /** The editor shows the changes before it applies them. */
  needsPreview?: boolean;
  /** Accepts the files that are meant to stop loading. If any other file stops loading, the user must confirm. */
  mayUnload?: (path: string) => boolean;
  /** An effect that the title does not state. */
  note?: string;
  disabledReason?: string;
  /** A value that the user may edit first. `changes` holds the result for the proposed `value`. */
  input?: { prompt: string; value: string; placeholder?: string; createFix: (value: string) => Fix };
}

export function editFile(path: string, ...edits: TextEdit[]): FileOperation[] {
  return [{ kind: 'edit', path, edits }];
}

/** Appends `lines` after `lineEndingCount` line endings, or creates the file if it does not exist. */
export function appendToFile(host: Host, path: string, lines: string, lineEndingCount = 2): FileOperation[] {
  const text = readEditableText(host, path);
  if (text === undefined) return [{ kind: 'create', path, text: `${lines}\n` }];
  return editFile(path, appendLines(text, lines, detectLineEnding(text), lineEndingCount));
}

export function createDisabledFix(title: string, disabledReason: string): Fix {
  return { title, changes: [], disabledReason };
}

/** Returns an `isResolved` postcondition: the file at `path` can load. */
export function createLoadCheck(path: string): (after: Project) => boolean {
  return (after) => {
    const file = after.getFile(path);
    return file !== undefined && canLoad(file);
  };
}

/** Returns the disabled fixes, and those that the writer accepts and whose postcondition holds on an overlay. */
export function filterValidFixes(project: Project, fixes: readonly Fix[]): Fix[] {
  return fixes.flatMap((fix) => {
    if (fix.disabledReason !== undefined) return fix;
    if (findPlanError(project.host, fix.changes)) return [];
    if (!fix.isResolved && fix.isSafe === undefined) return fix;
    const after = previewFix(project, fix);
    if (fix.isResolved?.(after) === false) return [];
    return fix.isSafe === undefined ? fix : discloseSideEffects(project, after, fix);
  });
}

function discloseSideEffects(before: Project, after: Project, fix: Fix): Fix {
  const effects = findSideEffects(before, after, getChangedPaths(fix.changes)).filter((effect) =>
    isUnintendedEffect(before, fix, effect),
  );
  return effects.length === 0 ? fix : { ...fix, title: `${fix.title} (${formatSideEffects(effects)})`, isSafe: false };
}

export function isUnintendedEffect(project: Project, { mayUnload }: Fix, { unloadedFile }: SideEffect): boolean {
  return !unloadedFile || isUnintendedUnload(project, unloadedFile, mayUnload);
}

/** Includes both the old and the new path of a renamed file. */
export function getChangedPaths(changes: readonly FileOperation[]): Set<string> {
  return new Set(changes.flatMap((change) => (change.kind === 'rename' ? [change.path, change.to] : change.path)));
}

/** Returns `project` with `changes` applied to an overlay. */
export function previewFix(project: Project, { changes }: Pick<Fix, 'changes'>): Project {
  const newPaths = changes.flatMap((change) => {
    if (change.kind === 'rename') return change.to;
    return change.kind === 'create' ? change.path : [];
  });
  return reopenProject(project, applyToOverlay(project.host, changes), newPaths);
}

/** Returns `host` unchanged if the writer would reject `operations`. */
export function applyToOverlay(host: Host, operations: readonly FileOperation[]): Host {
  if (findPlanError(host, operations)) return host;
  const contents = new Map<string, FileContent | undefined>();
  for (const { path, newPath = path, newBytes } of planWrites(host, operations))
    contents.set(path, undefined).set(newPath, decodeContent(newBytes));
  return createOverlayHost(host, contents);
}
