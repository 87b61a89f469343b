// What fills a context, and what a read adds in each directory of a project.
import type { Context } from '../claude-code/context.ts';
import { memoizeByString } from '../common/memoize.ts';
import { isListed, type ContextItemKind } from '../model/context.ts';
import type { Origin } from '../model/context-definition.ts';
import type { LoadTrigger } from '../model/load-result.ts';
import type { Project } from '../workspace/project.ts';
import { measureHeadroom } from './budgets.ts';
import { ITEM_KIND_BY_PROMPT, ITEM_KIND_BY_ROLE } from './context-items.ts';
import type { ScopeGroup } from './scope-groups.ts';
import { measureSections, type SectionSize } from './section-sizes.ts';
import { measureResult, measureText, type Size } from './size.ts';

export interface ContextMap {
  /** Everything that is sent at launch or by some read. */
  items: MappedItem[];
  launch: Load;
  /** What a read of the context's file adds. Null without a file. */
  read: Load | null;
  /** The distinct results of reading a source file. */
  reads: Load[];
  /** The directories that directly contain source files, sorted by path. */
  directories: MappedDirectory[];
}

export interface MappedItem extends Size {
  kind: ContextItemKind;
  /** Undefined for an instruction file. */
  name?: string;
  path: string;
  layer: Origin['layer'];
  when: LoadTrigger;
  isListing: boolean;
  /** Each is estimated separately, so their sum can differ slightly from `tokens`. */
  sections: SectionSize[];
}

export interface Load {
  tokens: number;
  /** Indexes in `items`. */
  items: number[];
  /** Whether a scoped instruction applies to the file that is read. Undefined at launch. */
  isCovered?: boolean;
  /** `tokens` counts only the files inside the checkout. Undefined if the budget is not set. */
  budget?: { limit: number; tokens: number };
}

export interface MappedDirectory {
  path: string;
  /** The directory's own files, grouped by index in `reads`. `example` is the path of one of them. */
  files: { read: number; count: number; example: string }[];
}

/** The context after a read of any of `files`. */
export type ResolvedGroup = Pick<ScopeGroup, 'files'> & { context: Context };

export function createContextMap(project: Project, context: Context, groups: readonly ResolvedGroup[]): ContextMap {
  const { items, measureLoad } = createLoadMeasurer(project);
  const launch = measureLoad(context, 'launch');
  const read = context.file === undefined ? null : measureLoad(context, 'on-read');
  const measuredGroups = groups.map(({ files, context }) => ({ files, load: measureLoad(context, 'on-read') }));
  const equalGroups = [...Map.groupBy(measuredGroups, ({ load }) => JSON.stringify(load)).values()];
  const filesByRead = equalGroups.map((equal) => equal.flatMap(({ files }) => files));
  const reads = equalGroups.map((equal) => equal[0]!.load);
  return { items, launch, read, reads, directories: groupByDirectory(project, filesByRead) };
}

/** `measureLoad` adds each item to `items` on first use. */
function createLoadMeasurer(project: Project) {
  const items: MappedItem[] = [];
  const indexesByKey = new Map<string, number>();
  const measureTextOnce = memoizeByString(measureText);

  const addItem = (item: Omit<MappedItem, 'sections'>, getSections = (): SectionSize[] => []) => {
    const key = JSON.stringify(item);
    if (!indexesByKey.has(key)) indexesByKey.set(key, items.push({ ...item, sections: getSections() }) - 1);
    return indexesByKey.get(key)!;
  };

  const addItems = ({ launch, loaded, listings, prompts }: Context, when: LoadTrigger): number[] => {
    const isIncluded = (result: { when: LoadTrigger }) => result.when === when;
    const fileIndexes = loaded.filter(isIncluded).map((result) => {
      const { role, path, layer } = result;
      const item = { kind: ITEM_KIND_BY_ROLE[role], path, layer, when, isListing: false, ...measureResult(result) };
      return addItem(item, () => measureSections(launch, result));
    });
    const listingIndexes = listings
      .filter(isListed)
      .filter(isIncluded)
      .map(({ definition: { kind, path, origin }, name, text }) =>
        addItem({ kind, name, path, layer: origin.layer, when, isListing: true, ...measureTextOnce(text) }),
      );
    const promptIndexes = prompts.filter(isIncluded).flatMap(({ kind, name, path, origin, skipReason, text }) => {
      if (skipReason || text === undefined) return [];
      const item = { kind: ITEM_KIND_BY_PROMPT[kind], name, path, layer: origin.layer, when, isListing: false };
      return addItem({ ...item, ...measureTextOnce(text) });
    });
    return [...fileIndexes, ...listingIndexes, ...promptIndexes];
  };

  const measureLoad = (context: Context, when: LoadTrigger): Load => {
    const indexes = addItems(context, when);
    const usage = measureHeadroom(project, context, when);
    return {
      tokens: indexes.reduce((sum, index) => sum + items[index]!.tokens, 0),
      items: indexes,
      isCovered: when === 'launch' ? undefined : isCovered(project, context),
      budget: usage && { limit: usage.limit, tokens: usage.tokens },
    };
  };
  return { items, measureLoad };
}

/** Hooks and the subagent listing follow every read, so they are not scoped. An instruction file covers itself. */
function isCovered({ getFile }: Project, context: Context): boolean {
  const { file, loaded, listings } = context;
  if (loaded.some(({ when }) => when === 'on-read')) return true;
  if (listings.filter(isListed).some(({ when, definition }) => when === 'on-read' && definition.kind !== 'subagent'))
    return true;
  // A scope group computes `notLoaded` on demand, so it is read only for instruction files.
  const isInstructionFile = file !== undefined && getFile(file) !== undefined;
  return isInstructionFile && context.notLoaded.some(({ skipReason }) => skipReason.kind === 'being-read');
}

function groupByDirectory({ host: { paths } }: Project, filesByRead: string[][]): MappedDirectory[] {
  const entries = filesByRead.flatMap((files, read) =>
    Array.from(
      Map.groupBy(files, (file) => paths.dirname(file)),
      ([path, ownFiles]) => ({ path, group: { read, count: ownFiles.length, example: ownFiles[0]! } }),
    ),
  );
  return Array.from(
    Map.groupBy(entries, ({ path }) => path),
    ([path, directoryEntries]) => ({ path, files: directoryEntries.map(({ group }) => group) }),
  ).sort((a, b) => (a.path < b.path ? -1 : 1));
}
