// Finds instructions that two files give in the same words.
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import { getFrames, normalizeFrame, splitWords } from './restrictions.ts';
import { endsWithColon, type Directive } from './sentences.ts';
import type { Source } from './sources.ts';
import { getNamedLanguage, HAN_CHARACTER, hasCue } from './vocabulary.ts';

export interface Occurrence<S extends Source = Source> {
  source: S;
  directive: Directive;
}

export interface Duplicate<S extends Source = Source> {
  /** The occurrence that loads whenever `copy` does. */
  original: Occurrence<S>;
  copy: Occurrence<S>;
}

/** A shorter sentence, such as "Run it", depends on its context. */
const MIN_KEY_LENGTH = 8;
const MIN_HAN_KEY_LENGTH = 5;
/** A shorter sentence after another, such as "No exceptions", refers to that one. */
const MIN_CONTINUATION_WORDS = 3;
/** A copy is compared with at most this many files, the least specific first, which keeps the work linear. */
const MAX_ORIGINALS = 30;

/** Returns a file's first directive for each wording, ignoring case, emphasis and punctuation. */
export const indexDirectivesByText = memoizeWeak((directives: readonly Directive[]) => {
  const directivesByText = new Map<string, Directive>();
  for (const directive of directives) {
    const key = directive.text
      .toLowerCase()
      .replace(/[\s*_`"'’.,;:!。，；：！]+/g, ' ')
      .trim();
    if (!directivesByText.has(key)) directivesByText.set(key, directive);
  }
  return directivesByText;
});

/** Whether the directive means the same in any file. A step of a procedure or "Update this file" does not. */
function isSelfContained({ text, block, frame, span }: Directive, key: string): boolean {
  if (key.length < (HAN_CHARACTER.test(key) ? MIN_HAN_KEY_LENGTH : MIN_KEY_LENGTH)) return false;
  if (block.kind === 'row' || endsWithColon(text) || hasCue(text, 'selfReference')) return false;
  // An entry such as "`list` - lists the servers" describes.
  if (/^`[^`]+` ?[-–—:：]/.test(text)) return false;
  const followsSentence = span.start > block.content.start;
  if (
    followsSentence &&
    !HAN_CHARACTER.test(key) &&
    key.split(' ').length < MIN_CONTINUATION_WORDS &&
    !/^use /.test(key)
  )
    return false;
  if (hasCue(text, 'modal')) return true;
  const isDescription = /^[^:：`]{1,30}[:：]/.test(text) && !frame?.isRuleList;
  const isStep = (block.ordered || block.indent > 0) && !frame?.isRuleList;
  const isContinuation = followsSentence && /\b(?:it|them|this|that|these)\b/i.test(text);
  return !isDescription && !isStep && !isContinuation;
}

/** The same words under "Python" and "Go", or under "Do" and "Don't", are different instructions. */
function getContextKey(directive: Directive): string {
  const frameWords = getFrames(directive).flatMap((frame) => splitWords(normalizeFrame(frame, directive)));
  const languages = new Set(frameWords.flatMap((word) => getNamedLanguage(word) ?? []));
  return [directive.frame?.isNegative === true, ...languages].join();
}

/**
 * Maps each wording to the files that have it. An unchanged file keeps its array of directives, so an update indexes
 * only the files that were edited.
 */
export class WordingIndex {
  private readonly filesByText = new Map<string, Set<readonly Directive[]>>();
  private files: ReadonlyMap<readonly Directive[], unknown> = new Map();

  /** Makes the index cover exactly the keys of `files`. */
  update(files: ReadonlyMap<readonly Directive[], unknown>): void {
    if (files === this.files) return;
    for (const file of this.files.keys()) if (!files.has(file)) this.remove(file);
    for (const file of files.keys()) if (!this.files.has(file)) this.add(file);
    this.files = files;
  }

  getFiles(text: string): Iterable<readonly Directive[]> {
    return this.filesByText.get(text) ?? [];
  }

  private add(file: readonly Directive[]): void {
    for (const text of indexDirectivesByText(file).keys())
      this.filesByText.set(text, (this.filesByText.get(text) ?? new Set<readonly Directive[]>()).add(file));
  }

  private remove(file: readonly Directive[]): void {
    for (const text of indexDirectivesByText(file).keys()) {
      const files = this.filesByText.get(text)!;
      files.delete(file);
      if (files.size === 0) this.filesByText.delete(text);
    }
  }
}

/**
 * Returns a function that finds the directives of one of `sources` that repeat another source. `covers` tells whether
 * one file loads whenever another does. `index` may be shared with other lists of sources.
 */
export function createDuplicateFinder<S extends Source>(
  sources: readonly S[],
  covers: (wide: S, narrow: S) => boolean,
  index = new WordingIndex(),
): (source: S) => Duplicate<S>[] {
  const rankedSources = sources.toSorted((a, b) => a.specificity - b.specificity);
  const ranksByFile = Map.groupBy(rankedSources.keys(), (rank) => rankedSources[rank]!.directives);
  const getCandidates = memoizeByString((key) => {
    index.update(ranksByFile);
    const ranks = [...index.getFiles(key)].flatMap((file) => ranksByFile.get(file)!).sort((a, b) => a - b);
    const occurrences = (ranks.length > 1 ? ranks : []).values().map((rank) => {
      const source = rankedSources[rank]!;
      return { source, directive: indexDirectivesByText(source.directives).get(key)! };
    });
    return occurrences
      .filter(({ directive }) => isSelfContained(directive, key))
      .take(MAX_ORIGINALS)
      .toArray();
  });

  return (source) => {
    const isCoveredBy = memoizeWeak((wide: S) => covers(wide, source));
    return [...indexDirectivesByText(source.directives)].flatMap(([key, directive]) => {
      const candidates = getCandidates(key);
      const ownIndex = candidates.findIndex((candidate) => candidate.source === source);
      if (ownIndex < 0 && (candidates.length < MAX_ORIGINALS || !isSelfContained(directive, key))) return [];
      const original = candidates.find(
        (candidate, candidateIndex) =>
          candidateIndex !== ownIndex &&
          isCoveredBy(candidate.source) &&
          (ownIndex < 0 || candidateIndex < ownIndex || !covers(source, candidate.source)) &&
          getContextKey(candidate.directive) === getContextKey(directive),
      );
      return original ? { original, copy: { source, directive } } : [];
    });
  };
}
