// Converts text to search terms: lower-case stems, in any script.
import { memoizeOnce } from '../../common/memoize.ts';
import { getStem } from '../../directives/patterns.ts';
import vocabulary from './vocabulary.json' with { type: 'json' };

/** Thai, kana and Han, which have no spaces between words. */
export const UNSPACED_SCRIPT = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]/;
/** ASCII letters and digits, and the letters of other scripts. `\p{L}` is several times slower. */
const WORD = /[a-z\d\u00df-\u00f6\u00f8-\u1fff\u3040-\ud7af]+/g;
const DERIVATION_SUFFIX = /(?<=[a-z]{4})(?:ions?|ers?|ly|(?<=[aeo]y)s)$/;
const MIN_STEM_LENGTH = 3;

const getSegmenter = memoizeOnce(() => new Intl.Segmenter('zh', { granularity: 'word' }));
const getStopWords = memoizeOnce(() => new Set(vocabulary.stopWords.split(' ')));

export function splitWords(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];
  if (!UNSPACED_SCRIPT.test(text)) return words;
  return words.flatMap((word) =>
    UNSPACED_SCRIPT.test(word) ? Array.from(getSegmenter().segment(word), ({ segment }) => segment) : word,
  );
}

/** Returns a prefix of `word` that its inflections and common derivations share. */
export function stemWord(word: string): string {
  const stem = getStem(word.replace(DERIVATION_SUFFIX, ''));
  return stem.length < MIN_STEM_LENGTH ? word.replace(/(?<=[^s])s$/, '') : stem;
}

/** Whether `word` says nothing about an instruction's subject. */
export function isStopWord(word: string): boolean {
  return getStopWords().has(word) || (word.length === 1 && word >= 'a' && word <= 'z');
}
