// Subjects: groups of words that people use for the same matter, from the topic table and from vocabulary.json.
import { memoizeOnce } from '../../common/memoize.ts';
import { getAllTopics, getTriggerWords } from '../../directives/topics.ts';
import { splitPhrases } from '../../directives/vocabulary.ts';
import { isStopWord, splitWords, stemWord } from './terms.ts';
import vocabulary from './vocabulary.json' with { type: 'json' };

/** How strongly each term indicates the subject, from 0 to 1. A term is a stem, or two lower-case words. */
export type Subject = ReadonlyMap<string, number>;

const HINT_WEIGHT = 0.35;
/** The topic table's words select candidates for its phrasings, so alone they are weaker evidence. */
const TRIGGER_WEIGHT = 0.7;
const TOPIC_WORD_WEIGHT = 0.2;

/** Joins the first word of a phrase and the stem of its second. */
export function createPhraseTerm(first: string, secondStem: string): string {
  return `${first} ${secondStem}`;
}

function createSubject(...groups: [phrases: string[], weight: number][]): Subject {
  const weights = new Map<string, number>();
  for (const [phrases, weight] of groups) {
    for (const phrase of phrases) {
      const [first, second] = splitWords(phrase);
      if (first === undefined || (second === undefined && isStopWord(first))) continue;
      const term = second === undefined ? stemWord(first) : createPhraseTerm(first, stemWord(second));
      if (!weights.has(term)) weights.set(term, weight);
    }
  }
  return weights;
}

export const getSubjectsByTerm = memoizeOnce((): ReadonlyMap<string, Subject[]> => {
  const subjects = [
    ...Object.values(vocabulary.subjects).map(({ keywords, hints }) =>
      createSubject([splitPhrases(keywords), 1], [splitPhrases(hints), HINT_WEIGHT]),
    ),
    ...getAllTopics().map((topic) =>
      createSubject(
        [getTriggerWords(topic), topic.kind === 'tool' ? 1 : TRIGGER_WEIGHT],
        [topic.words.split(' '), TOPIC_WORD_WEIGHT],
      ),
    ),
  ];
  const subjectsByTerm = new Map<string, Subject[]>();
  for (const subject of subjects) {
    for (const term of subject.keys()) {
      if (!subjectsByTerm.get(term)?.push(subject)) subjectsByTerm.set(term, [subject]);
    }
  }
  return subjectsByTerm;
});

/** Returns the words with which a subject's two-word phrases start. */
export const getPhraseOpenings = memoizeOnce(
  () =>
    new Set(
      getSubjectsByTerm()
        .keys()
        .flatMap((term) => (term.includes(' ') ? term.split(' ', 1) : [])),
    ),
);
