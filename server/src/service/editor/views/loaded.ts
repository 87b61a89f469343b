// The rows for the loaded instruction files.
import { getDirectives } from '../../../analysis/file-directives.ts';
import type { ForeignFile } from '../../../analysis/foreign-files.ts';
import { sumSizes, type Size } from '../../../analysis/size.ts';
import { formatSize } from '../../../format/size.ts';
import type { LaunchConfiguration } from '../../../claude-code/launch-configuration.ts';
import { formatCount } from '../../../common/strings.ts';
import type { Explanation, LoadedEntry } from '../../../format/explanation.ts';
import { formatCompactionBehavior, formatPackage, formatPath } from '../../../format/load-result.ts';
import { getImportRoot, type LoadedResult } from '../../../model/load-result.ts';
import type { RowAction } from '../../../protocol.ts';
import type { Snapshot } from '../../snapshot.ts';
import { getShortLoadReason } from './load-reason.ts';
import { formatReview, getReviewActions, type ForeignReview } from './foreign.ts';
import { abbreviatePath } from './row-layout.ts';
import { createFileNode, type RowNode } from './rows.ts';

/** A run of fewer rules than this is never folded. */
const MIN_FOLDED_RULES = 3;

export interface ViewState {
  snapshot: Snapshot;
  explanation: Explanation;
  /** The review of each foreign file in the context, by path. */
  foreignReviews: Map<string, ForeignReview>;
  countsInstructions: boolean;
}

export interface Folding {
  /** Collapses each file that has imports. */
  imports?: boolean;
  /** Groups the consecutive rules of one directory. */
  rules?: boolean;
}

/** `quiet` is not approved: the file cannot load from the root, but it does load from the chosen launch directory. */
export function isApproved(status: ForeignFile['status']): boolean {
  return status === 'kept' || status === 'imported';
}

/** Nests imports under their importer. A folded row shows the cost of all that it hides. */
export function createFileNodes(state: ViewState, entries: LoadedEntry[], folding: Folding): RowNode[] {
  const { paths } = state.explanation.context.launch.host;
  const loadedPaths = new Set(entries.map(({ result }) => result.path));
  const entriesByImporter = Map.groupBy(entries, ({ result: { importSite } }) =>
    importSite && loadedPaths.has(importSite.importer.path) ? importSite.importer.path : undefined,
  );
  const createNode = (entry: LoadedEntry, importerPath?: string): RowNode => {
    const { path } = entry.result;
    const label = importerPath && !entry.package && paths.getSubpath(paths.dirname(importerPath), path);
    // Removing the imports from the map ends an import cycle.
    const imports = entriesByImporter.get(path)?.splice(0);
    return {
      ...createEntryNode(state, entry),
      ...(label && { label, abbreviations: abbreviatePath(label) }),
      expanded: true,
      children: imports?.map((imported) => createNode(imported, path)),
    };
  };
  const createTopNode = (entry: LoadedEntry) => (folding.imports ? foldImports(createNode(entry)) : createNode(entry));
  return splitIntoRuns(entriesByImporter.get(undefined) ?? []).flatMap((run) => {
    const createChildren = () => run.map(createTopNode);
    if (!folding.rules || run.length < MIN_FOLDED_RULES) return createChildren();
    return [{ ...createRunNode(state, run, entries), children: createChildren }];
  });
}

function foldImports(node: RowNode): RowNode {
  const listDescendants = ({ children }: RowNode): RowNode[] =>
    Array.isArray(children) ? children.flatMap((child) => [child, ...listDescendants(child)]) : [];
  const imports = listDescendants(node);
  if (imports.length === 0) return node;
  return {
    ...node,
    // VS Code stores the expansion state by id.
    key: `folded ${node.path}`,
    expanded: false,
    tone: node.tone ?? imports.find(({ tone }) => tone)?.tone,
    tokens: [node, ...imports].reduce((sum, { tokens = 0 }) => sum + tokens, 0),
    details: [`with ${formatCount(imports.length, 'import')}`, ...(node.details ?? [])],
    groupedFiles: imports.flatMap(({ path }) => path ?? []),
  };
}

function getRunKey({ result }: LoadedEntry): string {
  return getImportRoot(result).role === 'rule' ? `${result.layer} ${result.directory}` : result.path;
}

function splitIntoRuns(entries: LoadedEntry[]): LoadedEntry[][] {
  const runs: LoadedEntry[][] = [];
  for (const entry of entries) {
    const run = runs.at(-1);
    if (run && getRunKey(run[0]!) === getRunKey(entry)) run.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

/** The size includes the imports of the rules, which are in `entries`. */
function createRunNode(state: ViewState, run: LoadedEntry[], entries: LoadedEntry[]): RowNode {
  const { launch } = state.explanation.context;
  const first = run[0]!;
  const key = getRunKey(first);
  const { tokens, summary } = measureEntries(
    state,
    entries.filter((entry) => getRunKey(entry) === key),
  );
  const { icon, tone } = createFileNode(launch, first.result, first.package);
  const { layer, directory } = describeRules(launch, first.result);
  const label = `${run.length} ${layer} rules`;
  const groupedFiles = run.map(({ result }) => result.path);
  return {
    key,
    label,
    icon,
    tone,
    tokens,
    isSum: true,
    details: [directory],
    tooltip: [directory, summary],
    groupedFiles,
  };
}

function describeRules(launch: LaunchConfiguration, { layer, directory }: LoadedResult) {
  if (layer === 'user' || layer === 'managed') return { layer };
  if (launch.host.paths.isSame(directory, launch.root)) return { layer: 'project' };
  return { layer: layer === 'ancestor' ? 'parent' : layer, directory: `${formatPath(launch, directory)}/` };
}

function createEntryNode(state: ViewState, entry: LoadedEntry): RowNode {
  const { context } = state.explanation;
  const { result, label, reason, secret, package: owner } = entry;
  const { unsaved } = result.document.content;
  const review = state.foreignReviews.get(result.path);
  const origin = review && formatReview(review);
  const { tokens, summary } = measureEntries(state, [entry]);
  return {
    ...createFileNode(context.launch, result, owner),
    ...(secret && { tone: 'warning' }),
    tokens,
    details: [
      unsaved && 'unsaved',
      origin,
      secret && 'secret',
      result.truncated && 'truncated',
      (result.scoped ?? !origin) && getShortLoadReason(context, result),
    ],
    tooltip: [
      `${label}: ${reason}.`,
      owner && `From the dependency ${formatPackage(owner)}. It was not written for this project.`,
      review?.diffCommand && 'It changed since it was kept. Click to see the difference.',
      unsaved && 'Shown with unsaved changes. Claude Code reads the file on disk.',
      // The client appends a rule's hover, which has the same information.
      result.role !== 'rule' && `${summary} ${formatCompactionBehavior(result)}`,
    ],
    command: review?.diffCommand,
    actions: getActions(result, review),
  };
}

function getActions({ layer, importSite }: LoadedResult, review: ForeignReview | undefined): RowAction[] {
  if (layer === 'memory') return ['memory'];
  return review && !importSite ? ['exclude', ...getReviewActions(review)] : ['exclude'];
}

export function measureEntries(
  { explanation, countsInstructions }: ViewState,
  entries: LoadedEntry[],
  totalSize?: Size,
) {
  const { launch } = explanation.context;
  const results = entries.map(({ result }) => result);
  const instructionCount = countsInstructions ? results.flatMap((result) => getDirectives(launch, result)).length : 0;
  const size = totalSize ?? sumSizes(results);
  const count = countsInstructions ? ` · ${formatCount(instructionCount, 'instruction')}` : '';
  return { instructionCount, tokens: size.tokens, summary: `${formatSize(size)}${count}.` };
}
