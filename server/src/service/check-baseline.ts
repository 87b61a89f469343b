// Compares a lint run with the baseline files, and updates them.
import { InputError } from '../common/input-error.ts';
import { detectLineEnding, LineIndex } from '../common/line-index.ts';
import { editFile } from '../fixes/fix.ts';
import { createBaselineEntries } from '../lint/baseline.ts';
import { isFailure } from '../lint/rule.ts';
import { readEditableText, type FileOperation } from '../vfs/operations.ts';
import { BASELINE_NAME, formatBaseline, loadBaseline, type BaselineEntry } from '../workspace/baseline-file.ts';
import type { Project } from '../workspace/project.ts';
import type { LintedCheckout, LintRun } from './lint-directory.ts';

export interface BaselineUpdate {
  path: string;
  entryCount: number;
  addedCount: number;
  removedCount: number;
}

/** Throws an `InputError` if a baseline file is invalid, because the result would list every accepted finding. */
export function assertValidBaselines({ checkouts }: LintRun): void {
  for (const { project } of checkouts) {
    const { error } = loadBaseline(project.host, project.root);
    if (!error) continue;
    const path = getBaselinePath(project);
    const { line } = new LineIndex(readEditableText(project.host, path) ?? '').getRange(error.span).start;
    throw new InputError(
      `Cannot use the baseline ${path}:${line + 1}: ${error.problem}. Correct it, or delete it and run check --update-baseline.`,
    );
  }
}

/** Counts the entries that `run` covers and that match no finding. */
export function countStaleEntries(run: LintRun): number {
  return run.checkouts
    .filter(({ project }) => loadBaseline(project.host, project.root).entries.length > 0)
    .reduce((count, checkout) => count + compareEntries(run, checkout).removed.length, 0);
}

/** Returns the operations that replace the entries that `run` covers. With `failuresOnly`, no advice is added. */
export function planBaselineUpdate(
  run: LintRun,
  failuresOnly = false,
): { operations: FileOperation[]; updates: BaselineUpdate[] } {
  const plans = run.checkouts.flatMap((checkout) => {
    const { project } = checkout;
    const { retained, added: newEntries, removed } = compareEntries(run, checkout);
    const added = failuresOnly ? newEntries.filter(isFailure) : newEntries;
    const entries = [...retained, ...added];
    const path = getBaselinePath(project);
    const oldText = readEditableText(project.host, path);
    // A directory that contains several checkouts gets no empty file in each.
    if (oldText === undefined && entries.length === 0 && run.checkouts.length > 1) return [];
    const update = { path, entryCount: entries.length, addedCount: added.length, removedCount: removed.length };
    return { update, operations: createWriteOperations(path, oldText, formatBaseline(entries)) };
  });
  return { operations: plans.flatMap(({ operations }) => operations), updates: plans.map(({ update }) => update) };
}

function compareEntries(run: LintRun, { project, findings }: LintedCheckout) {
  const { host, root } = project;
  const current = new Map(
    createBaselineEntries(project, findings)
      .entries()
      .map(([finding, entry]) => [entry.fingerprint, { finding, entry }]),
  );
  const oldEntries = new Map(loadBaseline(host, root).entries.map((entry) => [entry.fingerprint, entry]));
  const retained: BaselineEntry[] = [];
  const removed: BaselineEntry[] = [];
  for (const oldEntry of oldEntries.values()) {
    const match = current.get(oldEntry.fingerprint);
    const isCovered = run.covers(
      match?.finding ?? { code: oldEntry.code, path: host.paths.resolve(root, oldEntry.path) },
    );
    if (!isCovered) retained.push(oldEntry);
    else if (!match) removed.push(oldEntry);
    // A message can contain line numbers and counts, so the old one is kept to keep the file's diff small.
    else retained.push({ ...match.entry, message: oldEntry.message });
  }
  const added = [...current.values()].filter(
    ({ finding, entry }) => run.covers(finding) && !oldEntries.has(entry.fingerprint),
  );
  return { retained, removed, added: added.map(({ entry }) => entry) };
}

function createWriteOperations(path: string, oldText: string | undefined, text: string): FileOperation[] {
  if (oldText === undefined) return [{ kind: 'create', path, text }];
  return editFile(path, {
    span: { start: 0, end: oldText.length },
    text: text.replaceAll('\n', detectLineEnding(oldText)),
  });
}

function getBaselinePath({ host, root }: Project): string {
  return host.paths.joinName(root, BASELINE_NAME);
}
