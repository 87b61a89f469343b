// Ranks the sentences of a context by how likely they are to speak of the same subject as a given text.
import { memoizeByString, memoizeWeak } from '../../common/memoize.ts';
import { getClaims, getStanceKey, type Claim } from '../../directives/claims.ts';
import { detectSentenceLanguage, normalizeText } from '../../directives/language.ts';
import { isDirective, MAX_SENTENCE_LENGTH, type Sentence } from '../../directives/sentences.ts';
import { ENGLISH } from '../../directives/vocabulary.ts';
import { parseOutline } from '../../syntax/outline.ts';
import type { SearchSource } from './sources.ts';
import { createPhraseTerm, getPhraseOpenings, getSubjectsByTerm, type Subject } from './subjects.ts';
import { isStopWord, splitWords, stemWord } from './terms.ts';

export interface IndexedSentence {
  source: SearchSource;
  sentence: Sentence;
  terms: readonly string[];
  isDirective: boolean;
  /** How likely the sentence's form makes it an instruction, at most 1. */
  formFactor: number;
}

export interface RelatedSentence extends IndexedSentence {
  score: number;
}

/** Added to the sentence count, so that no term is common merely because the context is small. */
const SMOOTHING_SENTENCE_COUNT = 200;
const MIN_TERM_WEIGHT = 0.3;
/** Added to a vector's squared length, so that a fragment of one word is not a perfect match. */
const LENGTH_PADDING = 1;
const SUBJECT_WEIGHT = 3;
/** The share of a further common subject's score that counts besides the best one. */
const FURTHER_SUBJECT_WEIGHT = 0.15;
const MIN_SUBJECT_STRENGTH = 0.1;
const STATEMENT_FACTOR = 0.7;
/** An author sees the rest of the same file, and is least likely to have compared a personal file with a project's. */
const SAME_FILE_FACTOR = 0.7;
const OTHER_AUTHOR_FACTOR = 1.5;
const MIN_SCORE = 0.4;
const MIN_OTHER_AUTHOR_SCORE = 0.2;
/** More words of one subject add less and less evidence. */
const MAX_SUBJECT_STRENGTH = 2;
/** For a sentence with a code span or a path, a label, or a table row. It is more often reference text than a rule of conduct. */
const REFERENCE_FACTOR = 0.75;
/** The topic table is slow to apply, so only this many of the best sentences are returned for reranking. */
const MAX_RELATED_COUNT = 30;
const SAME_TOPIC_FACTOR = 1.5;
const OTHER_POSITION_FACTOR = 3;

const REFERENCE_TEXT = /`|\w\/\w|^\*\*[^*]+\*\*$|:\**$/;
/** "Unless I ask" qualifies an instruction on any subject. */
const REQUEST_CONDITION =
  /\b(?:(?:unless|until|only (?:if|when|after)) (?:i|the user|explicitly|asked|told)\b[^,.;:]*|(?:if|when) asked)/gi;

/** Returns the distinct stems of `text`, and its phrases that belong to a subject. */
function extractTerms(text: string, getStem: (word: string) => string): string[] {
  const terms = new Set<string>();
  let previous = '';
  for (const word of splitWords(text.replace(REQUEST_CONDITION, ' '))) {
    if (!isStopWord(word)) terms.add(getStem(word));
    if (getPhraseOpenings().has(previous)) {
      const phrase = createPhraseTerm(previous, getStem(word));
      if (getSubjectsByTerm().has(phrase)) terms.add(phrase);
    }
    previous = word;
  }
  return [...terms];
}

/** Text in another language is translated word by word, since the subjects are English. */
const analyzeSentences = memoizeWeak((sentences: readonly Sentence[]) => {
  const getStem = memoizeByString(stemWord);
  return sentences.map((sentence) => {
    const text = sentence.text.slice(0, MAX_SENTENCE_LENGTH);
    const isEnglish = detectSentenceLanguage(text, sentence.outline) === ENGLISH;
    const terms = extractTerms(isEnglish ? text : normalizeText(text, sentence.outline), getStem);
    const instructs = isDirective(sentence);
    const isReference = sentence.block.kind === 'row' || REFERENCE_TEXT.test(text);
    const formFactor = (instructs ? 1 : STATEMENT_FACTOR) * (isReference ? REFERENCE_FACTOR : 1);
    return { sentence, terms, isDirective: instructs, formFactor };
  });
});

/** Returns the terms of a text that need not be a sentence of the context. */
export function extractQueryTerms(fullText: string): string[] {
  const text = fullText.slice(0, MAX_SENTENCE_LENGTH);
  const isEnglish = detectSentenceLanguage(text, parseOutline(text, [])) === ENGLISH;
  return extractTerms(isEnglish ? text : normalizeText(text), stemWord);
}

/** An inverted index. The score is the cosine of two sentences' terms, plus that of their common subjects. */
export class SentenceIndex {
  readonly entries: IndexedSentence[] = [];
  private readonly postings = new Map<string, number[]>();

  /** All sources must be added before the first query. */
  addSource(source: SearchSource, sentences: readonly Sentence[]): void {
    for (const analyzed of analyzeSentences(sentences)) {
      const index = this.entries.push({ ...analyzed, source }) - 1;
      for (const term of analyzed.terms) if (!this.postings.get(term)?.push(index)) this.postings.set(term, [index]);
    }
  }

  /** Returns the sentences on the subject of `terms`, best first. `origin` is the file that `terms` come from. */
  findRelated(terms: readonly string[], origin?: SearchSource): RelatedSentence[] {
    const queryLength = this.measureLength(terms);
    const scores = new Float64Array(this.entries.length);
    const bestSubjectScores = new Float64Array(this.entries.length);
    for (const term of terms) {
      const product = this.getWeight(term) ** 2;
      for (const index of this.postings.get(term) ?? []) scores[index]! += product;
    }
    for (const [subject, queryStrength] of this.measureSubjects(terms)) {
      if (queryStrength / queryLength < MIN_SUBJECT_STRENGTH) continue;
      for (const [index, strength] of this.getSubjectStrengths(subject)) {
        const product = SUBJECT_WEIGHT * saturate(queryStrength) * saturate(strength);
        scores[index]! += FURTHER_SUBJECT_WEIGHT * product;
        bestSubjectScores[index] = Math.max(bestSubjectScores[index]!, product);
      }
    }
    const candidates: { entry: IndexedSentence; score: number }[] = [];
    this.entries.forEach((entry, index) => {
      const product = scores[index]! + bestSubjectScores[index]!;
      if (product === 0) return;
      const score = (product * getPrior(entry, origin)) / (queryLength * this.getLength(entry));
      const isOtherAuthor = origin !== undefined && origin.isGlobal !== entry.source.isGlobal;
      if (score >= (isOtherAuthor ? MIN_OTHER_AUTHOR_SCORE : MIN_SCORE)) candidates.push({ entry, score });
    });
    return candidates
      .sort((a, b) => b.score - a.score)
      .slice(0, MAX_RELATED_COUNT)
      .map(({ entry, score }) => ({ ...entry, score }));
  }

  /** The inverse document frequency, scaled to at most 1. */
  private readonly getWeight = memoizeByString((term) => {
    const total = this.entries.length + SMOOTHING_SENTENCE_COUNT;
    const frequency = Math.max(this.postings.get(term)?.length ?? 0, 2);
    return Math.max(MIN_TERM_WEIGHT, Math.log(total / frequency) / Math.log(total / 2));
  });

  private readonly getLength = memoizeWeak(({ terms }: IndexedSentence) => this.measureLength(terms));

  /** Returns how strongly each sentence speaks of `subject`, by sentence index. */
  private readonly getSubjectStrengths = memoizeWeak((subject: Subject) => {
    const strengths = new Map<number, number>();
    for (const [term, weight] of subject) {
      for (const index of this.postings.get(term) ?? [])
        strengths.set(index, (strengths.get(index) ?? 0) + weight * this.getWeight(term));
    }
    return strengths;
  });

  private measureSubjects(terms: readonly string[]): Map<Subject, number> {
    const strengths = new Map<Subject, number>();
    for (const term of terms) {
      for (const subject of getSubjectsByTerm().get(term) ?? [])
        strengths.set(subject, (strengths.get(subject) ?? 0) + subject.get(term)! * this.getWeight(term));
    }
    return strengths;
  }

  private measureLength(terms: readonly string[]): number {
    return Math.sqrt(terms.reduce((sum, term) => sum + this.getWeight(term) ** 2, LENGTH_PADDING));
  }
}

function getPrior({ source, formFactor }: IndexedSentence, origin?: SearchSource): number {
  if (!origin) return formFactor;
  if (source.path === origin.path) return formFactor * SAME_FILE_FACTOR;
  return formFactor * (source.isGlobal === origin.isGlobal ? 1 : OTHER_AUTHOR_FACTOR);
}

function saturate(strength: number): number {
  return MAX_SUBJECT_STRENGTH * Math.tanh(strength / MAX_SUBJECT_STRENGTH);
}

/** Moves up the sentences that take a position on a topic on which `sentences` do, most of all another position. */
export function rerankByTopic(related: readonly RelatedSentence[], sentences: readonly Sentence[]): RelatedSentence[] {
  const claims = sentences.flatMap(getClaims);
  if (claims.length === 0) return [...related];
  const getFactor = (other: Claim) => {
    const claim = claims.find(({ topic }) => topic.id === other.topic.id);
    if (!claim) return 1;
    return getStanceKey(claim) === getStanceKey(other) ? SAME_TOPIC_FACTOR : OTHER_POSITION_FACTOR;
  };
  return related
    .map((entry) => ({ ...entry, score: entry.score * Math.max(1, ...getClaims(entry.sentence).map(getFactor)) }))
    .sort((a, b) => b.score - a.score);
}
