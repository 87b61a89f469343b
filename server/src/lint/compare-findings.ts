// Determines which findings a change adds and removes.
import { detectRenamesByContent } from '../analysis/diff/renames.ts';
import { readEditableText } from '../vfs/operations.ts';
import type { Project } from '../workspace/project.ts';
import { computeFingerprints, getFindingSubject, resolveReportedPath } from './fingerprint.ts';
import { isFailure, type Finding } from './rule.ts';
import { lintProject } from './runner.ts';

interface FindingChanges {
  added: Finding[];
  removed: Finding[];
}

/** The projects must have the same root. Advice that becomes a warning is removed and added. */
export function compareFindings(before: Project, after: Project, signal?: AbortSignal): FindingChanges {
  const [removed, added] = [listFindings(before, signal), listFindings(after, signal)];
  const fingerprints = new Map([...mapFingerprints(before, removed), ...mapFingerprints(after, added)]);
  const changes = cancelFindings({ added, removed }, (finding) => fingerprints.get(finding));

  const oldPathsByNewPath = findRenames(before, after, changes);
  const addedFindings = new Set(added);
  const getOldPath = (finding: Finding) => {
    const path = getRealPath(finding);
    return (addedFindings.has(finding) && oldPathsByNewPath.get(path)) || path;
  };
  const keyFunctions = [
    (finding: Finding) => [getOldPath(finding), getFindingSubject(finding.project.host, finding)],
    // Advice is the same if only its reported text and its numbers change.
    (finding: Finding) =>
      isFailure(finding) ? undefined : [getOldPath(finding), finding.message.replace(/\b\d[\d,.]*/g, '')],
    getConflictKey,
    // The subject of an exceeded read budget names a file, which can be renamed.
    ({ tokenCounts }: Finding) => tokenCounts && [...tokenCounts.values()].sort(),
  ];
  return cancelReducedBudgets(keyFunctions.reduce(cancelFindings, changes));
}

function listFindings(project: Project, signal?: AbortSignal): Finding[] {
  return lintProject(project, signal).filter(({ isMirror }) => !isMirror);
}

function mapFingerprints({ host, root }: Project, findings: Finding[]): [Finding, string][] {
  return computeFingerprints(host, root, findings).map((fingerprint, index) => [findings[index]!, fingerprint]);
}

function getRealPath({ project: { host, root }, path }: Finding): string {
  return resolveReportedPath(host, root, path);
}

/** Omits each pair of an added and a removed finding with one code and key. An undefined key matches nothing. */
function cancelFindings({ added, removed }: FindingChanges, getKey: (finding: Finding) => unknown): FindingChanges {
  const serializeKey = (finding: Finding) => {
    const key = getKey(finding);
    return key === undefined ? finding : JSON.stringify([finding.code, isFailure(finding), key]);
  };
  const removedByKey = Map.groupBy(removed, serializeKey);
  const remaining = added.filter((finding) => !removedByKey.get(serializeKey(finding))?.pop());
  return { added: remaining, removed: [...removedByKey.values()].flat() };
}

/** Pairs the new files that have `added` findings with the files that have `removed` ones. */
function findRenames(before: Project, after: Project, { added, removed }: FindingChanges): Map<string, string> {
  const readTexts = ({ host }: Project, paths: string[]) =>
    new Map([...new Set(paths)].map((path) => [path, readEditableText(host, path) ?? '']));
  // A path that was a symlink holds a new file too.
  const newPaths = added.map(getRealPath).filter((path) => before.host.fs.getRealPath(path) !== path);
  return detectRenamesByContent(readTexts(before, removed.map(getRealPath)), readTexts(after, newPaths));
}

/** A conflict is reported on the side that loads later, so it is identified by the text of all its sides. */
function getConflictKey(finding: Finding): string[] | undefined {
  const { code, project, related = [] } = finding;
  if (finding.isMirror === undefined) return undefined;
  return [finding, ...related].map(({ path, span }) => getFindingSubject(project.host, { code, path, span })).sort();
}

/** A read that shrinks, and so gets another largest item, exceeds the budget as it did before. */
function cancelReducedBudgets({ added, removed }: FindingChanges): FindingChanges {
  const isReduction = (newFinding: Finding, oldFinding: Finding) =>
    newFinding.tokenCounts?.entries().every(([name, count]) => count <= (oldFinding.tokenCounts?.get(name) ?? 0));
  const [newBudgets, oldBudgets] = [added, removed].map((findings) =>
    findings.filter(({ tokenCounts }) => tokenCounts),
  );
  return {
    added: added.filter((finding) => !oldBudgets!.some((oldFinding) => isReduction(finding, oldFinding))),
    removed: removed.filter((finding) => !newBudgets!.some((newFinding) => isReduction(newFinding, finding))),
  };
}
