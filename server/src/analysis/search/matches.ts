// Finds the passages that match a few typed words. A scan of the raw text selects lines, and only those are indexed.
import MiniSearch from 'minisearch';
import { uniqueBy } from '../../common/memoize.ts';
import { getLineSpan } from '../../common/span.ts';
import { getPassages, isSent, type Passage } from './passages.ts';
import type { SearchSource } from './sources.ts';
import { isStopWord, splitWords, stemWord, UNSPACED_SCRIPT } from './terms.ts';

export interface Match extends Passage {
  /** The weighted fraction of the query's terms that the passage contains. */
  coverage: number;
}

/** Lets other work run during a long search. */
export type Checkpoint = () => Promise<void> | undefined;

interface QueryTerm {
  word: string;
  /** The offsets of the lines that contain the term. */
  lines: Map<SearchSource, Set<number>>;
  /** No text contains the stem, so `lines` holds similar words. */
  isMisspelled: boolean;
  /** The inverse document frequency. */
  weight: number;
}

const LETTER = /[a-z]/i;
const MAX_QUERY_TERMS = 16;
const MAX_SHORTLIST_LINES = 60;
const MIN_PREFIX_LENGTH = 4;
const MIN_FUZZY_LENGTH = 4;
const MAX_FUZZY_LENGTH = 30;
/** From this length, a word tolerates one more edit, so that "behavior" matches "behaviour". */
const MIN_VARIANT_LENGTH = 8;
const TYPICAL_LINE_COUNT = 50_000;
/** A sentence can wrap, so a term on an adjacent line counts too. */
const ADJACENT_LINE_FACTOR = 0.6;
/** A passage matches if it has this fraction of the query's terms. */
const MIN_TERM_FRACTION = 0.6;
/** A query of several sentences matches a passage whose terms, at least this many, are all in the query. */
const MIN_CONTAINED_TERMS = 4;
/** Matches are omitted below this fraction of the best coverage. */
const MIN_RELATIVE_COVERAGE = 0.75;

/** Returns the passages that match `query`, best first. Among equal ones, a passage that is sent comes first. */
export async function findMatches(
  sources: readonly SearchSource[],
  query: string,
  checkpoint: Checkpoint,
): Promise<Match[]> {
  const words = splitWords(query);
  const contentWords = words.filter((word) => !isStopWord(word));
  const searchedWords = uniqueBy(contentWords.length > 0 ? contentWords : words, stemWord).slice(0, MAX_QUERY_TERMS);
  const terms: QueryTerm[] = [];
  for (const word of searchedWords) terms.push(await scanForTerm(sources, word, checkpoint));

  const passages: Passage[] = [];
  for (const { source, offset } of shortlistLines(sources, terms, words)) {
    await checkpoint();
    passages.push(...getPassages(source, offset));
  }
  return rankPassages(
    uniqueBy(passages, ({ source, span }) => `${span.start} ${source.path}`),
    terms,
    words,
  );
}

async function scanForTerm(sources: readonly SearchSource[], word: string, checkpoint: Checkpoint): Promise<QueryTerm> {
  const stem = stemWord(word);
  const scan = async (pattern: RegExp) => {
    const lines = new Map<SearchSource, Set<number>>();
    for (const source of sources) {
      await checkpoint();
      const offsets = findLines(source.content.text, pattern);
      if (offsets.size > 0) lines.set(source, offsets);
    }
    return lines;
  };
  // A word consists of letters and digits, so it needs no escaping.
  const exactLines = await scan(new RegExp(stem, 'gi'));
  const isMisspelled = exactLines.size === 0 && word.length >= MIN_FUZZY_LENGTH && word.length <= MAX_FUZZY_LENGTH;
  const lines = isMisspelled ? await scan(createTypoPattern(stem)) : exactLines;
  const lineCount = lines.values().reduce((sum, offsets) => sum + offsets.size, 0);
  return { word, lines, isMisspelled, weight: Math.log(2 + TYPICAL_LINE_COUNT / (lineCount + 20)) };
}

/** Matches `stem` with two adjacent letters replaced by one to three, which covers every single typing error. */
function createTypoPattern(stem: string): RegExp {
  const variants = Array.from(
    { length: stem.length - 1 },
    (_, index) => `${stem.slice(0, index)}\\S{1,3}${stem.slice(index + 2)}`,
  );
  return new RegExp(`(?<![a-z])(?:${variants.join('|')})`, 'gi');
}

/** Returns the offsets of the lines in which `pattern` matches at the start of a word. */
function findLines(text: string, pattern: RegExp): Set<number> {
  const offsets = new Set<number>();
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    if (LETTER.test(text.charAt(match.index - 1)) && LETTER.test(text.charAt(match.index))) continue;
    const line = getLineSpan(text, match.index);
    offsets.add(line.start);
    pattern.lastIndex = line.end;
  }
  return offsets;
}

/** Returns the lines with the most and the rarest terms. Stop words, length and the order of `sources` break ties. */
function shortlistLines(sources: readonly SearchSource[], terms: readonly QueryTerm[], words: readonly string[]) {
  const lines = sources.flatMap((source, sourceIndex) => {
    const { text } = source.content;
    const presentTerms = terms.flatMap(({ lines, weight }) =>
      lines.has(source) ? { offsets: lines.get(source)!, weight } : [],
    );
    return Array.from(new Set(presentTerms.flatMap(({ offsets }) => [...offsets])), (offset) => {
      const previous = offset > 0 ? getLineSpan(text, offset - 1).start : -1;
      const next = text.indexOf('\n', offset) + 1 || -1;
      let score = 0;
      for (const { offsets, weight } of presentTerms) {
        if (offsets.has(offset)) score += weight;
        else if (offsets.has(previous) || offsets.has(next)) score += ADJACENT_LINE_FACTOR * weight;
      }
      return { source, offset, score, sourceIndex };
    });
  });
  const bestScore = lines.reduce((best, { score }) => Math.max(best, score), 0);
  const stopWords = [...new Set(words.filter(isStopWord))];
  return lines
    .filter(({ score }) => score >= bestScore / 2)
    .map(({ source, offset, score, sourceIndex }) => {
      const { text } = source.content;
      const line = text.slice(offset, getLineSpan(text, offset).end).toLowerCase();
      const stopWordCount = stopWords.filter((word) => line.includes(word)).length;
      const tieBreaker = stopWordCount - Math.min(line.length / 200, 2) - Math.log10(sourceIndex + 10);
      return { source, offset, score: score + tieBreaker / 2 };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_SHORTLIST_LINES);
}

function rankPassages(passages: readonly Passage[], terms: readonly QueryTerm[], queryWords: string[]): Match[] {
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    tokenize: splitWords,
    processTerm: (word) => [...new Set([word, stemWord(word)])],
  });
  index.addAll(passages.map(({ text }, id) => ({ id, text })));
  const idsByTerm = terms.map((term) => searchTerm(index, passages, term));
  const totalWeight = terms.reduce((sum, { weight }) => sum + weight, 0);
  const queryStems = queryWords.map(stemWord);

  const matches = passages.flatMap((passage, id) => {
    const matchedTerms = terms.filter((_, termIndex) => idsByTerm[termIndex]!.has(id));
    const words = splitWords(passage.text);
    const stems = words.map(stemWord);
    const contentStems = words.filter((word) => !isStopWord(word)).map(stemWord);
    const isContained =
      contentStems.length >= MIN_CONTAINED_TERMS && contentStems.every((stem) => queryStems.includes(stem));
    if (!isContained && matchedTerms.length < MIN_TERM_FRACTION * terms.length) return [];
    const coverage = matchedTerms.reduce((sum, { weight }) => sum + weight, 0) / totalWeight;
    const score = 4 * coverage + measureSimilarity(queryStems, stems) + (isSent(passage) ? 0.2 : 0);
    return { ...passage, coverage, score };
  });
  matches.sort((a, b) => b.score - a.score);
  return matches.filter(({ coverage }) => coverage >= MIN_RELATIVE_COVERAGE * matches[0]!.coverage);
}

/** Returns the indexes of the passages that contain `term`, an extension of it, or a word with a typing error. */
function searchTerm(index: MiniSearch, passages: readonly Passage[], { word, isMisspelled }: QueryTerm) {
  // The segmenter can split a short query differently than the sentence that contains it.
  if (UNSPACED_SCRIPT.test(word)) return new Set(passages.keys().filter((id) => passages[id]!.text.includes(word)));
  const maxEdits = Number(word.length >= MIN_VARIANT_LENGTH) + Number(isMisspelled);
  const results = index.search({
    queries: [
      {
        queries: [word],
        prefix: (term) => term.length >= MIN_PREFIX_LENGTH || term === word,
        fuzzy: (term) => maxEdits > 0 && term.length >= MIN_FUZZY_LENGTH && maxEdits,
      },
      // MiniSearch counts a transposition as two edits.
      ...(isMisspelled ? listTranspositions(word) : []),
    ],
  });
  return new Set(results.map(({ id }) => id as number));
}

function listTranspositions(word: string): string[] {
  return Array.from(
    { length: word.length - 1 },
    (_, index) => word.slice(0, index) + word.charAt(index + 1) + word.charAt(index) + word.slice(index + 2),
  );
}

/** Rewards the query's stop words, its word order, and a passage with few other words. At most 2. */
function measureSimilarity(queryStems: readonly string[], stems: readonly string[]): number {
  const sharedCount = queryStems.filter((stem) => stems.includes(stem)).length;
  const isPhrase = ` ${stems.join(' ')} `.includes(` ${queryStems.join(' ')} `);
  return (
    sharedCount / queryStems.length +
    (isPhrase ? 0.5 : 0) +
    (0.5 * sharedCount) / Math.max(stems.length, queryStems.length)
  );
}
