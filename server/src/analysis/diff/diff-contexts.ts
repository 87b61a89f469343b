// Compares what two projects send: two revisions of a checkout, or a project and the same project with a fix applied.
import { resolveContext } from '../../claude-code/context.ts';
import type { ChangedAspect, Comparison, ItemChange, LaunchChange } from '../../model/comparison.ts';
import type { Project } from '../../workspace/project.ts';
import { measureContext } from '../context-size.ts';
import { groupFilesIntoCohorts, summarizeCounts, type CohortSide, type FileCohort } from './coverage.ts';
import { listProjectItems, type ProjectItem } from './project-items.ts';

export interface ContextDiff {
  launch: Comparison['launch'];
  changes: ItemChange<CoveringItem>[];
}

export type CoveringItem = ProjectItem & { fileCount: number };

interface ItemPair {
  key: string;
  before?: ProjectItem;
  after?: ProjectItem;
}

type Side = 'before' | 'after';

/** The projects must have the same root. */
export function diffContexts(before: Project, after: Project): ContextDiff {
  const [oldItems, newItems] = [listProjectItems(before), listProjectItems(after)];
  const keys = [...new Set([...oldItems.keys(), ...newItems.keys()])].sort();
  const pairs = keys.map((key) => ({ key, before: oldItems.get(key), after: newItems.get(key) }));
  const cohorts = groupFilesIntoCohorts(before, after);
  const countAffected = ({ filesGained, filesLost }: ItemChange<CoveringItem>) => filesGained + filesLost;
  const measureLaunch = ({ launch }: Project) => measureContext(resolveContext(launch)).tokens;
  return {
    launch: { tokensBefore: measureLaunch(before), tokensAfter: measureLaunch(after), items: listLaunchChanges(pairs) },
    changes: pairs
      .flatMap((pair) => compareItem({ before, after }, pair, cohorts) ?? [])
      .sort((a, b) => countAffected(b) - countAffected(a)),
  };
}

/** Returns the items whose share of the launch context has changed, the largest difference first. */
function listLaunchChanges(pairs: ItemPair[]): LaunchChange[] {
  const getTokens = (item?: ProjectItem) => (item?.trigger === 'launch' ? item.getTokens() : 0);
  const getDifference = ({ tokensBefore, tokensAfter }: LaunchChange) => Math.abs(tokensAfter - tokensBefore);
  return pairs
    .map(({ before, after }) => {
      const { path, kind, name } = (after ?? before)!;
      return { path, kind, name, tokensBefore: getTokens(before), tokensAfter: getTokens(after) };
    })
    .filter((change) => getDifference(change) > 0)
    .sort((a, b) => getDifference(b) - getDifference(a));
}

function compareItem(
  projects: Record<Side, Project>,
  pair: ItemPair,
  cohorts: FileCohort[],
): ItemChange<CoveringItem> | undefined {
  const { before, after } = pair;
  const { path, kind, name } = (after ?? before)!;
  // A settings file is not sent. It is a change only if Claude Code starts or stops ignoring it.
  if (kind === 'settings' && (before?.trigger === 'never') === (after?.trigger === 'never')) return undefined;
  const { covered, gained, lost } = compareCoverage(pair, kind === 'settings' ? [] : cohorts);
  const changed = before && after ? listChangedAspects(before, after, gained.length + lost.length > 0) : [];
  if (before && after && changed.length === 0) return undefined;
  const summarizeSides = (sides: CohortSide[]) =>
    summarizeCounts(
      projects.after.host.paths,
      sides.flatMap(({ directories }) => directories),
    );
  const isOnRead = before?.trigger === 'read' || after?.trigger === 'read';
  return {
    path,
    kind,
    name,
    status: getFileStatus(projects, path),
    changed,
    before: before && { ...before, fileCount: countFiles(covered.before) },
    after: after && { ...after, fileCount: countFiles(covered.after) },
    filesGained: countFiles(gained),
    filesLost: countFiles(lost),
    gainedByDirectory: summarizeSides(gained),
    lostByDirectory: summarizeSides(lost),
    exampleFile: isOnRead ? selectExampleFile([...lost, ...gained, ...covered.after, ...covered.before]) : undefined,
  };
}

/**
 * A new file gains an item only if a file at its path did not have it before, and likewise for a deleted file. So a
 * commit that only adds or deletes source files changes nothing, unless an item gets its first file or loses its last.
 */
function compareCoverage(pair: ItemPair, cohorts: FileCohort[]) {
  const hasItem = (cohort: FileCohort, side: Side) =>
    pair[side]?.trigger === 'launch' || cohort[side].onReadKeys.has(pair.key);
  const selectFiles = (side: Side, predicate: (cohort: FileCohort) => boolean = () => true) =>
    cohorts
      .filter((cohort) => cohort[side].fileCount > 0 && hasItem(cohort, side) && predicate(cohort))
      .map((cohort) => cohort[side]);
  const covered = { before: selectFiles('before'), after: selectFiles('after') };
  return {
    covered,
    gained: selectFiles('after', (cohort) => covered.before.length === 0 || !hasItem(cohort, 'before')),
    lost: selectFiles('before', (cohort) => covered.after.length === 0 || !hasItem(cohort, 'after')),
  };
}

function listChangedAspects(before: ProjectItem, after: ProjectItem, hasCoverageChanged: boolean): ChangedAspect[] {
  const hasSameTrigger = before.trigger === after.trigger;
  const havePatternsChanged = new Set(before.patterns).symmetricDifference(new Set(after.patterns)).size > 0;
  const isListed = before.listingText !== undefined && after.listingText !== undefined;
  // A prompt that is not sent has no text.
  const hasText = after.source.kind !== 'prompt' || hasSameTrigger;
  const aspects: Record<ChangedAspect, boolean> = {
    text: hasText && before.text !== after.text,
    listing: isListed && before.listingText !== after.listingText,
    trigger: !hasSameTrigger,
    scope: havePatternsChanged || hasCoverageChanged,
    options: isListed && before.options?.join() !== after.options?.join(),
  };
  return (Object.keys(aspects) as ChangedAspect[]).filter((aspect) => aspects[aspect]);
}

function getFileStatus({ before, after }: Record<Side, Project>, path: string): ItemChange['status'] {
  const [oldContent, newContent] = [before.host.fs.readFile(path), after.host.fs.readFile(path)];
  if (oldContent.problem === 'missing') return 'added';
  if (newContent.problem === 'missing') return 'removed';
  const isSame = oldContent.problem ? oldContent.problem === newContent.problem : oldContent === newContent;
  return isSame ? 'unchanged' : 'modified';
}

/** Prefers the first file that is not Markdown or hidden. */
function selectExampleFile(sides: CohortSide[]): string | undefined {
  return (sides.find(({ exampleFile }) => !/\.md$|[\\/]\.[^\\/]*$/i.test(exampleFile)) ?? sides[0])?.exampleFile;
}

function countFiles(sides: CohortSide[]): number {
  return sides.reduce((sum, { fileCount }) => sum + fileCount, 0);
}
