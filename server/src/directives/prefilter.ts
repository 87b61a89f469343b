// Selects the topics that a sentence can be about from its words alone, before it is normalized and parsed.
import { memoizeByWord } from '../common/memoize-by-word.ts';
import { memoizeOnce, memoizeWeak } from '../common/memoize.ts';
import { detectFileLanguage, detectLanguage, extractWords } from './language.ts';
import { getStem } from './patterns.ts';
import { isNeutralWord } from './restrictions.ts';
import { endsWithColon, isDirective, normalizeSentence, splitTableRow, type Sentence } from './sentences.ts';
import { findCandidateTopics, getTopicStems, type Topic } from './topics.ts';
import { ENGLISH, getNamedLanguage, GRAMMAR, HAN_CHARACTER, isVerb } from './vocabulary.ts';

/** A sentence that may take a position. */
export interface Candidate {
  sentence: Sentence;
  topics: Topic[];
  /** The first significant word of each order such as "Never use X". */
  orders: { stem: string; isNegated: boolean }[];
}

/**
 * A sentence with more words that are unrelated to a topic is about something else. A long file holds more reference
 * text, in which a phrasing matches by coincidence.
 */
const MAX_UNLISTED_WORDS = { short: { directive: 6, statement: 3 }, long: { directive: 3, statement: 1 } };
const MAX_SHORT_FILE_LENGTH = 3000;
/** A longer sentence has too many qualifications to be read with certainty. */
const MAX_DIRECTIVE_LENGTH = 220;
const MAX_STATEMENT_LENGTH = 120;
/** Cyrillic to Thai, kana and Hangul. Their negations are not in the word lists. */
const UNSUPPORTED_SCRIPT = /[\u0400-\u0e7f\u3040-\u30ff\uac00-\ud7af]/;
const ASIDE = / \([^()]*\)/g;
const BAN = /^[❌⛔🚫]| (?:banned|forbidden|prohibited|not allowed)/u;
const NAME_OPENERS = new Set(['use', 'avoid', 'instead', 'insteadof', 'rather']);
const AFFIRMATIVE_OPENERS = new Set(['use', 'always', 'must', 'should', 'sure', 'remember']);
const NEGATIVE_OPENERS = new Set('never not don dont avoid refrain stop instead insteadof rather'.split(' '));

const getGrammarWords = memoizeOnce(() => new Set(GRAMMAR.idiomWords.split(' ')));

const isSignificantWord = memoizeByWord(
  (word) => word.length > 1 && !getGrammarWords().has(word) && !isNeutralWord(word) && !getNamedLanguage(word),
);

function getEnglishWords(sentence: Sentence): string[] {
  const { text, outline } = sentence;
  const words = extractWords(text);
  const isEnglish = !HAN_CHARACTER.test(text) && (detectLanguage(words) ?? detectFileLanguage(outline)) === ENGLISH;
  return isEnglish ? words : extractWords(normalizeSentence(sentence));
}

function findOrders(words: readonly string[], sentence: Sentence): Candidate['orders'] {
  const orders: Candidate['orders'] = [];
  const isObject = (word: string) =>
    isSignificantWord(word) || getNamedLanguage(word) !== undefined || sentence.text.includes(`\`${word}`);
  // Undefined outside an order. In a long file, only an opener starts one.
  let isNegated = sentence.frame?.isNegative || BAN.test(sentence.text) || (isInLongFile(sentence) ? undefined : false);
  // The verbs of two orders may be synonyms, so only the object identifies an order.
  let expectsVerb = true;
  let hasObject = false;
  for (const word of words) {
    if (NEGATIVE_OPENERS.has(word) || AFFIRMATIVE_OPENERS.has(word)) {
      isNegated = NEGATIVE_OPENERS.has(word) || (isNegated === true && !hasObject);
      hasObject = false;
      expectsVerb = !NAME_OPENERS.has(word);
    } else if (expectsVerb && word !== 'do' && isVerb(word)) {
      expectsVerb = false;
    } else if (isNegated !== undefined && isObject(word)) {
      orders.push({ stem: getStem(word), isNegated });
      hasObject = true;
      // In a short file, any noun of the object can identify the order.
      if (isInLongFile(sentence)) isNegated = undefined;
    }
  }
  return orders;
}

function canStatePosition(sentence: Sentence): boolean {
  const { text, frame, block } = sentence;
  if (text.length > MAX_DIRECTIVE_LENGTH || frame?.isPlanOrHistory || UNSUPPORTED_SCRIPT.test(text)) return false;
  if (block.kind === 'row' && splitTableRow(text).length !== 2) return false;
  // A lead-in only names its topic.
  return isDirective(sentence) || (text.length <= MAX_STATEMENT_LENGTH && !endsWithColon(text));
}

export const isInLongFile = ({ outline }: Sentence): boolean => outline.maskedText.length > MAX_SHORT_FILE_LENGTH;

export const getCandidate = memoizeWeak((sentence: Sentence): Candidate | undefined => {
  if (!canStatePosition(sentence)) return undefined;
  const limits = MAX_UNLISTED_WORDS[isInLongFile(sentence) ? 'long' : 'short'];
  const limit = isDirective(sentence) ? limits.directive : limits.statement;
  const words = getEnglishWords(sentence);
  const mainWords = sentence.text.includes(' (')
    ? getEnglishWords({ ...sentence, text: sentence.text.replace(ASIDE, '') })
    : words;
  const stems = mainWords.filter(isSignificantWord).map(getStem);
  const topics = [...findCandidateTopics(words)].filter((topic) => {
    const topicStems = getTopicStems(topic);
    return stems.filter((stem) => !topicStems.has(stem)).length <= limit;
  });
  const orders = stems.length <= MAX_UNLISTED_WORDS.short.directive ? findOrders(words, sentence) : [];
  return topics.length > 0 || orders.length > 0 ? { sentence, topics, orders } : undefined;
});

export const getCandidates = memoizeWeak((sentences: readonly Sentence[]): Candidate[] =>
  sentences.map(getCandidate).filter((candidate) => candidate !== undefined),
);
