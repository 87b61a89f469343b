import { findRelatedPairs } from '../analysis/search/pairs.ts';
import { splitWords } from '../analysis/search/terms.ts';
import { InputError } from '../common/input-error.ts';
import { formatNumber } from '../common/strings.ts';
import { getContextNotes, type Note } from '../format/context-notes.ts';
import { formatPath } from '../format/load-result.ts';
import { createFileIndex, splitByCheckout } from '../workspace/file-index.ts';
import { openProject } from '../workspace/project.ts';
import { scanOwnDirectories } from '../workspace/scanner.ts';
import { getQueryNotes, resolveQuery, type ContextParams } from './context.ts';
import { findProjectRoot } from './directories.ts';
import {
  createQuote,
  diagnosePassage,
  getTargetFiles,
  type InstructionMatch,
  type InstructionQuote,
} from './search-diagnosis.ts';
import { SearchScope, toPassage } from './search-scope.ts';
import type { Snapshot } from './snapshot.ts';

export type { InstructionMatch, InstructionQuote };

export interface SearchParams extends ContextParams {
  /** A few words of the instruction. */
  text: string;
  /** Raises the limits on matches and related instructions. */
  showAll?: boolean;
}

export interface SearchResult {
  /** Best first. */
  matches: InstructionMatch[];
  omittedCount: number;
  /** If nothing matches: the instructions in the context on the subject of the text. */
  related: InstructionQuote[];
  /** If nothing matches: the files to which the instruction can be added, and when each loads. */
  suggestedFiles: { path: string; reason: string; display: { label: string } }[];
  notes: Note[];
}

export type PairsParams = Omit<SearchParams, 'text'>;

export interface PairsResult {
  /** The closest first. */
  pairs: { a: InstructionQuote; b: InstructionQuote }[];
  omittedCount: number;
  notes: Note[];
}

const MAX_TEXT_LENGTH = 10_000;
const DEFAULT_LIMITS = { matches: 5, related: 3, pairs: 40 };
const RAISED_LIMITS = { matches: 60, related: 20, pairs: 400 };

export async function searchInstructions(snapshot: Snapshot, params: SearchParams): Promise<SearchResult> {
  const { text, showAll } = params;
  if (text.length > MAX_TEXT_LENGTH)
    throw new InputError(`TEXT is longer than ${formatNumber(MAX_TEXT_LENGTH)} characters. Give a few of its words.`);
  if (splitWords(text).length === 0) throw new InputError('TEXT has no words. Give a few words of the instruction.');
  const limits = showAll ? RAISED_LIMITS : DEFAULT_LIMITS;
  const { scope, notes } = createScope(snapshot, params, true);
  const passages = await scope.findMatches(text);
  const matches: InstructionMatch[] = [];
  for (const passage of passages.slice(0, limits.matches))
    matches.push((await diagnosePassage(scope, passage, limits.related)).match);
  if (matches.length > 0)
    return { matches, omittedCount: passages.length - matches.length, related: [], suggestedFiles: [], notes };

  const related = (await scope.findRelated(text, limits.related)).map((passage) => createQuote(scope, passage));
  const suggestedFiles = getTargetFiles(scope).map(({ path, reason }) => ({
    path,
    reason,
    display: { label: formatPath(scope.context.launch, path) },
  }));
  return { matches, omittedCount: 0, related, suggestedFiles, notes };
}

export async function getRelatedPairs(snapshot: Snapshot, params: PairsParams): Promise<PairsResult> {
  const { scope, notes } = createScope(snapshot, params, false);
  const allPairs = findRelatedPairs(await scope.getSentenceIndex());
  const pairs = allPairs
    .slice(0, (params.showAll ? RAISED_LIMITS : DEFAULT_LIMITS).pairs)
    .map(({ a, b }) => ({ a: createQuote(scope, toPassage(a)), b: createQuote(scope, toPassage(b)) }));
  return { pairs, omittedCount: allPairs.length - pairs.length, notes };
}

function createScope(snapshot: Snapshot, params: PairsParams, scansProject: boolean) {
  const { host } = snapshot;
  const context = resolveQuery(snapshot, params);
  const notes = [...getContextNotes(context), ...getQueryNotes(context, params)];
  const { cwd, addDirs } = context.launch;
  const fileIndex = createFileIndex(host, findProjectRoot(host, cwd));
  // A session in the home directory would otherwise scan every project and cache below it.
  if (scansProject && !host.paths.contains(fileIndex.scanRoot, host.home)) scanOwnDirectories(host, fileIndex);
  const project = openProject(host, splitByCheckout(host.paths, fileIndex)[0]!, { cwd, addDirs });
  return { scope: new SearchScope(context, project, { secretPolicy: params.showSecrets ? 'show' : undefined }), notes };
}
