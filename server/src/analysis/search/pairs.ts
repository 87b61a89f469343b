// The pairs of instructions in one context that speak of the same subject.
import { uniqueBy } from '../../common/memoize.ts';
import { rerankByTopic, type IndexedSentence, type SentenceIndex } from './related.ts';

export interface SentencePair {
  a: IndexedSentence;
  b: IndexedSentence;
  score: number;
}

/** Each instruction is compared with every sentence. Past this product, the last project instructions start no pair. */
const MAX_COMPARISON_COUNT = 5_000_000;
const MAX_PAIRS_PER_INSTRUCTION = 2;
const MIN_PAIR_SCORE = 1;
/** Two sentences that share this fraction of their terms and have the same negations are copies. */
const MIN_COPY_OVERLAP = 0.9;
const NEGATION_OR_NUMBER = /\b(?:never|not|no|avoid|without|\w+n['’]t)\b|\d+|[不禁勿]/gi;

/** Returns the pairs from different files or different sections, best first. Each pair appears once. */
export function findRelatedPairs(index: SentenceIndex): SentencePair[] {
  const directives = index.entries.filter(({ isDirective }) => isDirective);
  const instructions = uniqueBy(directives, ({ sentence }) => sentence.text)
    .sort((a, b) => Number(b.source.isGlobal) - Number(a.source.isGlobal))
    .slice(0, MAX_COMPARISON_COUNT / index.entries.length);
  const pairs = instructions.flatMap((a) =>
    rerankByTopic(index.findRelated(a.terms, a.source), [a.sentence])
      .values()
      .filter((b) => b.score >= MIN_PAIR_SCORE && !isSameSection(a, b) && !isCopy(a, b))
      .take(MAX_PAIRS_PER_INSTRUCTION)
      .map((b) => ({ a, b, score: b.score }))
      .toArray(),
  );
  pairs.sort((first, second) => second.score - first.score);
  const pairCounts = new Map<string, number>();
  return uniqueBy(pairs, ({ a, b }) => [a.sentence.text, b.sentence.text].sort().join('\n')).filter(({ a, b }) => {
    const texts = [a.sentence.text, b.sentence.text];
    if (texts.some((text) => pairCounts.get(text) === MAX_PAIRS_PER_INSTRUCTION)) return false;
    for (const text of texts) pairCounts.set(text, (pairCounts.get(text) ?? 0) + 1);
    return true;
  });
}

function isSameSection(a: IndexedSentence, b: IndexedSentence): boolean {
  const getSection = ({ sentence }: IndexedSentence) =>
    sentence.outline.sections.findLast(({ span }) => span.start <= sentence.span.start);
  return a.source === b.source && getSection(a) === getSection(b);
}

function isCopy(a: IndexedSentence, b: IndexedSentence): boolean {
  const sharedCount = a.terms.filter((term) => b.terms.includes(term)).length;
  if (sharedCount < MIN_COPY_OVERLAP * Math.max(a.terms.length, b.terms.length)) return false;
  const getMarkers = ({ sentence }: IndexedSentence) => sentence.text.match(NEGATION_OR_NUMBER)?.join().toLowerCase();
  // "Use tabs, not spaces" and "Use spaces, not tabs" differ only in their order.
  return getMarkers(a) === getMarkers(b) && a.terms[0] === b.terms[0];
}
