import { getOutline, isProse } from '../../analysis/file-directives.ts';
import { findForeignSkill } from '../../analysis/foreign-files.ts';
import { containsOffset, type Span } from '../../common/span.ts';
import { escapeControlCharacters } from '../../common/strings.ts';
import { createDisabledFix, filterValidFixes, type Fix } from '../../fixes/fix.ts';
import { getSectionMoves } from '../../fixes/move-section.ts';
import type { Finding } from '../../lint/rule.ts';
import { getFindingFixes, lintFile } from '../../lint/runner.ts';
import type { KeptChange } from '../../protocol.ts';
import { canLoad, type Project } from '../../workspace/project.ts';
import type { Snapshot } from '../snapshot.ts';
import { createDiagnostic, type EditorDiagnostic } from './diagnostics.ts';
import { createEditorFix, type EditorFix } from './fixes.ts';
import { getLineIndex, type Location } from './positions.ts';
import { getProject } from './projects.ts';
import { createKeptChange } from './views/foreign.ts';

/** Validating a fix runs the engine, and a selection can contain any number of findings. */
const MAX_FINDINGS = 20;
const OUTDATED_FIX_REASON = 'The file has changed since this fix was offered. Try again.';
const INVALID_VALUE_REASON = 'With this value, Claude Code would not load the result as intended.';

export interface QuickFixes {
  diagnostic: EditorDiagnostic;
  fixes: (EditorFix & { isPreferred?: boolean })[];
  /** The differences from the reviewed text, for a `foreign-changed` finding. */
  keptChanges: KeptChange[];
}

/** Returns the fixes of each finding that touches `location`. */
export function getQuickFixes(snapshot: Snapshot, location: Location): QuickFixes[] {
  return getFindingsAt(snapshot, location).map((finding) => ({
    diagnostic: createDiagnostic(snapshot, finding),
    fixes: getFindingFixes(finding).map((fix) => ({
      ...createEditorFix(snapshot, finding.project, fix),
      isPreferred: fix.isSafe,
    })),
    keptChanges: finding.code === 'foreign-changed' ? getKeptChanges(finding) : [],
  }));
}

/** Returns the moves of the section at `params.range`. With `headingOnly`, the range must start in its heading. */
export function getRefactorings(snapshot: Snapshot, params: Location & { headingOnly?: boolean }): EditorFix[] {
  const project = getProject(snapshot, params.path);
  return getMovesAt(snapshot, project, params).map((fix) => createEditorFix(snapshot, project, fix));
}

/** Recomputes the fix with `params.title` at `params.range` for the user's `params.value`. */
export function resolveFixInput(snapshot: Snapshot, params: Location & { title: string; value: string }): EditorFix {
  const fileProject = getProject(snapshot, params.path);
  const candidates = [
    ...getMovesAt(snapshot, fileProject, params).map((fix) => ({ project: fileProject, fix })),
    ...getFindingsAt(snapshot, params).flatMap((finding) =>
      getFindingFixes(finding).map((fix) => ({ project: finding.project, fix })),
    ),
  ];
  const { project = fileProject, fix } =
    candidates.find((candidate) => escapeControlCharacters(candidate.fix.title) === params.title) ?? {};
  if (!fix?.input) return createEditorFix(snapshot, project, createDisabledFix(params.title, OUTDATED_FIX_REASON));
  const [resolved = createDisabledFix(params.title, INVALID_VALUE_REASON)] = filterValidFixes(project, [
    fix.input.createFix(params.value),
  ]);
  return { ...createEditorFix(snapshot, project, resolved), input: undefined };
}

function getFindingsAt(snapshot: Snapshot, location: Location): Finding[] {
  const project = getProject(snapshot, location.path);
  const { start, end } = getSpan(snapshot, project, location);
  return lintFile(project, location.path)
    .filter(({ span }) => span.start <= end && start <= span.end)
    .slice(0, MAX_FINDINGS);
}

function getMovesAt(snapshot: Snapshot, project: Project, params: Location & { headingOnly?: boolean }): Fix[] {
  const file = project.getFile(params.path);
  if (!file || !canLoad(file) || !isProse(project.launch, file.result)) return [];
  const { start } = getSpan(snapshot, project, params);
  const section = getOutline(file.document).sections.findLast(({ span }) => containsOffset(span, start));
  if (!section || (params.headingOnly && !containsOffset(section.heading, start))) return [];
  return getSectionMoves(project, file, section);
}

function getSpan(snapshot: Snapshot, { host }: Project, { path, range }: Location): Span {
  const lineIndex = getLineIndex(snapshot, path, host);
  return { start: lineIndex.getOffset(range.start), end: lineIndex.getOffset(range.end) };
}

function getKeptChanges({ project, path, related }: Finding): KeptChange[] {
  return (related ?? [{ path }]).flatMap((location) => {
    const file = project.getFile(location.path) ?? findForeignSkill(project, location.path);
    return file?.package ? createKeptChange(project, file, file.package) : [];
  });
}
