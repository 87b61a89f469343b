// Matches orders on a subject outside the table: "Always use X" and "Never use X", or one action required and forbidden.
import { memoizeOnce } from '../common/memoize.ts';
import type { Clause } from './clauses.ts';
import { getStem } from './patterns.ts';
import { isInLongFile } from './prefilter.ts';
import { isNeutralWord, splitWords } from './restrictions.ts';
import type { Sentence } from './sentences.ts';
import type { Match, Topic } from './topics.ts';
import { GRAMMAR, invertTable, isVerb } from './vocabulary.ts';

const OPENING =
  /^ (?:gated )?(?:(?:you|we|please) )?((?:(?:must|should|always|never|do|not) )*)(avoid (?:using )?|use )?(?=\S)/;
const NAME_END = / (?:for|in|on|to|with|when|if|as|and|or|,|insteadof|over|unless|except|gated) /;
const ACTION_END = / (?:when|whenever|if|after|before|unless|except|gated|unprompted|toverify|for (?:every|each|all)) /;
const OBJECT_END = / (?:in|on|to|with|for|from|into|of|at|by|as|that|without|\w+ly)(?= )/;
const REJECTED_NAME = /^(.* insteadof (?:using )?)((?:\S+ ){1,3}?)(?=$|(?:for|in|when|,) )/;
const BANNED_NAME = /^ ((?:\S+ ){1,2}?)(?:is|are) (?:banned|forbidden|prohibited|not allowed) /;
const FILLER = /^(?:a|an|the|any|all|every|each|your|our|my|ever|anywhere|everywhere|here|yourself|automatically)$/;

const getVerbClasses = memoizeOnce(() => invertTable(GRAMMAR.verbClasses));

const getContentWords = (phrase: string) => splitWords(phrase).filter((word) => !FILLER.test(word));

function createMatch(idWords: string[], name: string, phrase: string, start: number): Match {
  const id = idWords.join(' ');
  const topic: Topic = { id, name: `instruction "${name}"`, kind: 'plain', triggers: '', words: name, positions: {} };
  return { topic, position: 'plain', isInverted: false, start, end: start + phrase.trimEnd().length };
}

/** Matches the X of "use X". An ordinary word is a name only in a code span. */
function matchName({ text }: Sentence, phrase: string, start: number): Match[] {
  const words = getContentWords(phrase);
  const name = words.join(' ');
  if (words.every(isNeutralWord) && !(name && text.includes(`\`${name}\``))) return [];
  return [createMatch(words.map(getStem), `use ${name}`, phrase, start)];
}

/** Matches a verb and its object. With `isHeadOnly`, the words around the object's last noun are conditions. */
function matchAction(phrase: string, start: number, isHeadOnly: boolean): Match[] {
  const verbPhrase = phrase.split(OBJECT_END, 1)[0]!;
  const head = getContentWords(verbPhrase).slice(1).at(-1);
  const hasHead = isHeadOnly && head !== undefined && !isNeutralWord(head) && !/ (?:and|or|,) /.test(phrase);
  const [verb = '', ...rest] = getContentWords(phrase);
  const object = hasHead ? [head] : rest;
  if (object.every(isNeutralWord)) return [];
  const idWords = [getVerbClasses().get(verb) ?? getStem(verb), ...object.map(getStem)];
  return [createMatch(idWords, [verb, ...object].join(' '), hasHead ? verbPhrase : phrase, start)];
}

/** In a long file, an order without "use", "always" or "never" is usually one step of a procedure. */
export function matchPlainOrders(sentence: Sentence, { body, mood }: Clause): Match[] {
  const banned = BANNED_NAME.exec(body);
  if (banned) return matchName(sentence, banned[1]!, 1);
  const opening = mood === 'imperative' ? OPENING.exec(body) : null;
  if (!opening) return [];
  const { 0: head, 1: modals = '', 2: usage } = opening;
  const rest = body.slice(head.length);
  const isShort = !isInLongFile(sentence);
  if (usage) {
    const [, before = '', rejectedName] = (isShort && REJECTED_NAME.exec(body)) || [];
    return [
      ...matchName(sentence, rest.split(NAME_END, 1)[0]!, head.length),
      ...(rejectedName ? matchName(sentence, rejectedName, before.length) : []),
    ];
  }
  const isOrder = /always|never|not|must/.test(modals) || (isShort && isVerb(rest.split(' ', 1)[0]));
  if (!isOrder || / (?:it|them|this) /.test(body)) return [];
  const phrase = rest.split(ACTION_END, 1)[0]!;
  // "Delete unused migrations" is a case of "Never delete migrations".
  const isCase = isShort && !/never|not/.test(modals);
  return [...matchAction(phrase, head.length, false), ...(isCase ? matchAction(phrase, head.length, true) : [])];
}
