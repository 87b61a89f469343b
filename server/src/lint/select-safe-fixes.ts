// Selects the fixes that `check --fix` may apply. They are validated together on one overlay, so time grows linearly.
import { isTemplate } from '../claude-code/author-intent.ts';
import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { getChangedPaths, isUnintendedEffect, previewFix, type FileOperation, type Fix } from '../fixes/fix.ts';
import { findSideEffects, type EffectCause } from '../fixes/side-effects.ts';
import type { Finding } from './rule.ts';
import { lintFileForCode } from './runner.ts';
import { findPlanError } from '../vfs/operations.ts';
import { createOverlayHost } from '../vfs/overlay.ts';
import { reopenProject, type Project } from '../workspace/project.ts';
import { isLinkTarget } from '../workspace/source-files.ts';

/** The fixes for one file, which are written together. */
export interface FileFixes {
  /** The real path of the file that they change. */
  path: string;
  fixes: SelectedFix[];
}

export interface SelectedFix extends Candidate {
  /** Where the finding would be after all of the file's fixes. Without `span`, anywhere in that file. */
  location: { path: string; span?: Span };
}

interface Candidate {
  finding: Finding;
  fix: Fix;
  /** Encloses the finding and its edits. Undefined unless the fix only edits the finding's file. */
  span?: Span;
}

/** Returns safe fixes that do not overlap, resolve their findings and have no side effects. */
export function selectSafeFixes(findings: readonly Finding[]): FileFixes[] {
  const claimedPaths = new Set<string>();
  return [...Map.groupBy(findings, ({ project }) => project)].flatMap(([project, projectFindings]) => {
    const candidates = projectFindings.flatMap(createCandidates);
    const available = candidates.filter(({ fix }) => !claimedPaths.has(getRealTargetPath(project, fix)));
    const batch = validateCandidates(project, available);
    for (const { path } of batch) claimedPaths.add(path);
    return batch;
  });
}

/** Returns a predicate that is true if a finding from `getFindings` has the location and subject of a fix's finding. */
export function createRecurrenceCheck(getFindings: (path: string, code: string) => readonly Finding[]) {
  const getOffsetsBySubject = memoizeByString((code) =>
    memoizeByString((path) => {
      const groups = Map.groupBy(getFindings(path, code), ({ subject }) => subject);
      return new Map(Array.from(groups, ([subject, group]) => [subject, new Set(group.map(({ span }) => span.start))]));
    }),
  );
  return ({ finding, location: { path, span } }: SelectedFix): boolean => {
    const offsets = getOffsetsBySubject(finding.code)(path).get(finding.subject) ?? new Set();
    return span ? listOffsets(span).some((offset) => offsets.has(offset)) : offsets.size > 0;
  };
}

function createCandidates(finding: Finding): Candidate[] {
  const { project, path } = finding;
  // A fault in a template or a test fixture is often deliberate.
  if (isTemplate(project.launch, path)) return [];
  const fix = finding.fixes?.().find(({ isSafe, changes }) => isSafe && canChangeUnasked(project, changes));
  if (!fix) return [];
  if (fix.changes.some((change) => change.kind !== 'edit' || change.path !== path)) return [{ finding, fix }];
  const span = getEdits(fix).reduce(
    ({ start, end }, edit) => ({ start: Math.min(start, edit.span.start), end: Math.max(end, edit.span.end) }),
    finding.span,
  );
  return [{ finding, fix, span }];
}

/** Accepts changes to one own file. A file keeps its name if a symlink points to it or only that name is git-ignored. */
function canChangeUnasked(project: Project, changes: readonly FileOperation[]): boolean {
  const { host, root, options } = project;
  return changes.every((change) => {
    const realPath = host.fs.getRealPath(change.path) ?? change.path;
    if (change.path !== changes[0]!.path || project.getPackage(realPath)) return false;
    if (options.repositoryOnly && !host.paths.contains(root, realPath)) return false;
    if (change.kind !== 'rename') return true;
    return (
      !isLinkTarget(project, change.path) && (!isIgnoredByGit(host, change.path) || isIgnoredByGit(host, change.to))
    );
  });
}

/** Removes the failing candidates until the rest pass together. A removal can admit a candidate that overlapped. */
function validateCandidates(project: Project, candidates: readonly Candidate[]): FileFixes[] {
  for (let remaining = candidates; ;) {
    const batch = createBatch(project, remaining);
    const selected = batch.flatMap(({ fixes }) => fixes);
    const rejected = selected.length === 0 ? [] : findRejectedFixes(project, selected);
    if (rejected?.length === 0) return batch;
    if (!rejected) return bisectCandidates(project, remaining);
    const rejectedFindings = new Set(rejected.map(({ finding }) => finding));
    remaining = remaining.filter(({ finding }) => !rejectedFindings.has(finding));
  }
}

/** Isolates the cause of an effect that could not be attributed. The next round considers the other half again. */
function bisectCandidates(project: Project, candidates: readonly Candidate[]): FileFixes[] {
  if (candidates.length === 1) return [];
  const middle = Math.floor(candidates.length / 2);
  const batch = validateCandidates(project, candidates.slice(0, middle));
  return batch.length > 0 ? batch : validateCandidates(project, candidates.slice(middle));
}

function createBatch(project: Project, candidates: readonly Candidate[]): FileFixes[] {
  const claimedKeys = new Set<string>();
  const byFile = Map.groupBy(candidates, ({ fix }) => getRealTargetPath(project, fix));
  return [...byFile].flatMap(([path, fileCandidates]) => {
    const fixes = selectDisjointFixes(fileCandidates);
    const changes = fixes.flatMap(({ fix }) => fix.changes);
    // Two files cannot be renamed to the same path.
    const keys = Array.from(getChangedPaths(changes), project.host.paths.getKey);
    if (keys.some((key) => claimedKeys.has(key)) || findPlanError(project.host, changes)) return [];
    for (const key of keys) claimedKeys.add(key);
    return [{ path, fixes }];
  });
}

/** Takes one fix for the whole file if there is one, and otherwise the edits that do not overlap. */
function selectDisjointFixes(candidates: readonly Candidate[]): SelectedFix[] {
  const exclusive = candidates.find(({ span }) => !span);
  if (exclusive) {
    const path = exclusive.fix.changes.find((change) => change.kind === 'rename')?.to ?? exclusive.finding.path;
    return [{ ...exclusive, location: { path } }];
  }
  const selected: SelectedFix[] = [];
  let shift = 0;
  for (const candidate of candidates.toSorted((a, b) => a.span!.start - b.span!.start)) {
    const { start, end } = candidate.span!;
    const { path } = candidate.finding;
    const previous = selected.at(-1);
    if (previous && (start <= previous.span!.end || path !== previous.finding.path)) continue;
    const growth = getEdits(candidate.fix).reduce(
      (sum, { span, text }) => sum + text.length - span.end + span.start,
      0,
    );
    selected.push({ ...candidate, location: { path, span: { start: start + shift, end: end + shift + growth } } });
    shift += growth;
  }
  return selected;
}

/** Returns undefined if there is a side effect whose cause is unknown. */
function findRejectedFixes(project: Project, selected: readonly SelectedFix[]): SelectedFix[] | undefined {
  const after = previewFixes(project, selected);
  const isStillReported = createRecurrenceCheck((path, code) => lintFileForCode(after, path, code));
  const unresolved = selected.filter((entry) => entry.fix.isResolved?.(after) === false || isStillReported(entry));
  const rejected = unresolved.length > 0 ? unresolved : findHarmfulFixes(project, after, selected);
  if (rejected?.length !== 0) return rejected;

  // The user's personal files can hide a side effect that the rest of the team would get.
  const personalPaths = getPersonalPaths(project);
  const shared = selected.filter(({ fix }) => !personalPaths.has(fix.changes[0]!.path));
  if (personalPaths.size === 0 || shared.length === 0) return [];
  const teamProject = getTeamProject(project);
  return findHarmfulFixes(teamProject, previewFixes(teamProject, shared), shared);
}

function findHarmfulFixes(
  before: Project,
  after: Project,
  selected: readonly SelectedFix[],
): SelectedFix[] | undefined {
  const findSuspects = createCauseLookup(selected);
  const harmful: SelectedFix[] = [];
  for (const effect of findSideEffects(before, after, getChangedPaths(selected.flatMap(({ fix }) => fix.changes)))) {
    const suspects = selected.length === 1 ? selected : effect.causes.flatMap(findSuspects);
    if (suspects.length === 0) return undefined;
    harmful.push(...suspects.filter(({ fix }) => isUnintendedEffect(before, fix, effect)));
  }
  return harmful;
}

function createCauseLookup(selected: readonly SelectedFix[]): (cause: EffectCause) => SelectedFix[] {
  const byPath = Map.groupBy(selected, ({ location }) => location.path);
  const indexByOffset = memoizeWeak(
    (entries: SelectedFix[]) =>
      new Map(entries.flatMap((entry) => listOffsets(entry.location.span!).map((offset) => [offset, entry]))),
  );
  const indexByText = memoizeWeak((entries: SelectedFix[]) =>
    Map.groupBy(entries, ({ fix }) => getEdits(fix)[0]?.text),
  );
  return ({ path, offset, pattern }) => {
    const entries = byPath.get(path) ?? [];
    if (!entries[0]?.location.span) return entries;
    if (offset !== undefined) return [indexByOffset(entries).get(offset) ?? []].flat();
    return (pattern !== undefined && indexByText(entries).get(JSON.stringify(pattern))) || entries;
  };
}

const getPersonalPaths = memoizeWeak(({ files, launch }: Project) => {
  const instructionFiles = files.filter(({ result }) => result.layer === 'local' && !result.importSite);
  const settingsFiles = launch.settings.filter(({ scope }) => scope === 'local');
  return new Set([...instructionFiles, ...settingsFiles].map(({ path }) => path));
});

const getTeamProject = memoizeWeak((project: Project) => {
  const deletions = new Map(Array.from(getPersonalPaths(project), (path) => [path, undefined]));
  return reopenProject(project, createOverlayHost(project.host, deletions));
});

function previewFixes(project: Project, selected: readonly SelectedFix[]): Project {
  return previewFix(project, { changes: selected.flatMap(({ fix }) => fix.changes) });
}

function getRealTargetPath({ host }: Project, { changes }: Fix): string {
  const { path } = changes[0]!;
  return host.fs.getRealPath(path) ?? path;
}

function getEdits({ changes }: Fix) {
  return changes.flatMap((change) => (change.kind === 'edit' ? change.edits : []));
}

function listOffsets({ start, end }: Span): number[] {
  return Array.from({ length: end - start }, (_, index) => start + index);
}
