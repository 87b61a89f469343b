import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { getClaims } from '../directives/claims.ts';
import { createConflictFinder, type Conflict } from '../directives/conflicts.ts';
import { indexDirectivesByText } from '../directives/duplicates.ts';
import type { LoadedResult } from '../model/load-result.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import { getDirectives, getSentences, type LoadedSource } from './file-directives.ts';
import { canLoadTogether } from './scope-overlap.ts';

/** This much text can be analyzed without a noticeable delay, once the word lists are compiled. */
const MAX_UNCACHED_CHARACTERS = 30_000;

const cachedDocuments = new WeakSet<InstructionDocument>();
let hasCompiledWordLists = false;

/** Returns the conflicts between files that can load together. */
export function findContextConflicts(
  launch: LaunchConfiguration,
  sources: readonly LoadedSource[],
): Conflict<LoadedSource>[] {
  return createContextConflictFinder(launch, sources)();
}

/** Like `findContextConflicts`, for one file at a time. The user cannot act on a conflict among dependencies. */
export function createContextConflictFinder(launch: LaunchConfiguration, sources: readonly LoadedSource[]) {
  const canConflict = (a: LoadedSource, b: LoadedSource) =>
    !(a.isForeign && b.isForeign) && !(a.promptKind && b.promptKind) && canLoadTogether(launch.host.paths, a, b);
  return createConflictFinder(sources, canConflict);
}

/** Analyzes one file in advance. It awaits `checkpoint` between sentences, so that a long file delays no request. */
export async function warmCaches(
  launch: LaunchConfiguration,
  result: LoadedResult,
  checkpoint: () => Promise<void>,
): Promise<void> {
  if (cachedDocuments.has(result.document)) return;
  await checkpoint();
  for (const sentence of getSentences(launch, result)) {
    await checkpoint();
    getClaims(sentence);
  }
  indexDirectivesByText(getDirectives(launch, result));
  cachedDocuments.add(result.document);
  hasCompiledWordLists = true;
}

/** Whether these files can be compared without a noticeable delay. */
export function isWarm(results: readonly LoadedResult[]): boolean {
  const uncached = results.filter(({ document }) => !cachedDocuments.has(document));
  const characterCount = uncached.reduce((sum, { document }) => sum + document.source.length, 0);
  return characterCount === 0 || (hasCompiledWordLists && characterCount <= MAX_UNCACHED_CHARACTERS);
}
