// Finds the words that limit an instruction to some cases.
import { memoizeWeak, memoizeOnce } from '../common/memoize.ts';
import type { Clause } from './clauses.ts';
import { normalizeText } from './language.ts';
import { type Frame, type Sentence } from './sentences.ts';
import { getStem } from './patterns.ts';
import { getTopicStems, type Match, type Topic } from './topics.ts';
import { getNamedLanguage, GRAMMAR, invertTable, isVerb, splitPhrases, TOOL_FAMILIES, TOOLS } from './vocabulary.ts';

export interface Restrictions {
  /** Stems of the words that narrow the instruction, such as "legacy". */
  conditions: string[];
  /** A word that narrows the instruction only if the other instruction has a different one. */
  weakCondition?: string;
  /** When the instruction applies. Two instructions with `other` are not known to apply at the same time. */
  timing?: 'change' | 'completion' | 'other';
  hasException: boolean;
  /** The instruction applies if any one of the conditions holds, as with "in commits or comments". */
  listsAlternatives: boolean;
}

/** The grammatical role of a word relative to the matched phrase. */
type Role = 'subject' | 'modifier' | 'match' | 'object' | 'sibling' | 'scope' | 'complement' | 'timing' | 'exception';

interface TaggedWord {
  word: string;
  role: Role;
}

const ROLES_BY_PREPOSITION = invertTable({
  scope: 'for, in, inside, within, on, under, if, when, whenever, while, where, that, during, across, outside',
  complement:
    'to, with, of, by, at, as, from, into, via, through, using, about, like, against, above, around, what, why, how',
  timing: 'before, after, once, upon',
  exception: 'unless, except, without, until',
  sibling: 'insteadof, over',
}) as Map<string, Role>;
export const QUANTIFIED_SUBJECT = /^ (?:every|each|all) /;
const MEANS_PREPOSITION = / (?:as|with|into|using|through) (?:an? |the )?$/;
const CHANGE_TIMING =
  / (?:after|on|with|for) (?:each|every|any) (?:\w+ )?(?:change|edit|step)| while | during | as you /;
const COMPLETION_TIMING =
  / before (?:\w+ ){0,3}?(?:commit|push|pr |merg|finish|done|submit|open|hand|call)| (?:when|once|after) .*(?:done|finish|complet|task)|at the end (?!of (?:\w+ )?(?:statement|line))/;
const MAX_CONDITIONS = 4;
/** A longer title names the project, not a part of it. */
const MAX_SCOPING_TITLE_WORDS = 3;
/** The number of unlisted words that a clause on a `behavior` topic may contain. */
const MAX_TOLERATED_WORDS = 2;

const getNeutralStems = memoizeOnce(() => new Set(GRAMMAR.neutralWords.split(' ').map(getStem)));
const getQualifiers = memoizeOnce(() => invertTable(GRAMMAR.qualifiers));
const getStyleToolLanguages = memoizeOnce(() => invertTable(TOOLS.styleTools));
const getToolNames = memoizeOnce(
  () =>
    new Set(TOOL_FAMILIES.flatMap(({ tools }) => tools.flatMap(({ names, shared }) => splitPhrases(names ?? shared)))),
);

/** Whether `word` carries no meaning that could narrow an instruction. */
export function isNeutralWord(word: string): boolean {
  return (
    getNeutralStems().has(getStem(word)) || /^v?\d|^[,;:()?]$|[a-z]{3}ly$/.test(word) || ROLES_BY_PREPOSITION.has(word)
  );
}

function isUnlistedWord(word: string, topic: Topic): boolean {
  if (word.split('/').every((part) => part === '' || getTopicStems(topic).has(getStem(part)))) return false;
  if (getQualifiers().has(word)) return true;
  if (isNeutralWord(word) || getNamedLanguage(word)) return false;
  return topic.kind === 'tool'
    ? !getToolNames().has(word)
    : !(topic.kind === 'style' && getStyleToolLanguages().has(word));
}

const toCondition = (word: string) => getQualifiers().get(word) ?? getStem(word);

export const splitWords = (text: string): string[] => text.split(' ').filter(Boolean);

/** Assigns a role to each word of `clause.body`. */
function assignRoles({ body, mood }: Clause, { start, end }: Match): TaggedWord[] {
  const assigned: TaggedWord[] = [];
  const assign = (text: string, initialRole: Role) => {
    let role = initialRole;
    for (const word of splitWords(text)) {
      const isSeparator = /^(?:,|and|or|nor)$/.test(word);
      if (role !== 'exception')
        role = ROLES_BY_PREPOSITION.get(word) ?? (isSeparator && role === 'object' ? 'sibling' : role);
      assigned.push({ word, role });
    }
  };
  assign(body.slice(0, start), mood === 'imperative' ? 'modifier' : 'subject');
  // The words before "or" or "instead of" belong to another list item.
  const separatorIndex = assigned.findLastIndex(({ word }) => /^(?:,|and|or|nor|insteadof|over)$/.test(word));
  for (const entry of assigned.slice(0, separatorIndex + 1)) {
    if (entry.role === 'modifier' && (!isVerb(entry.word) || isVerb(splitWords(body.slice(start))[0])))
      entry.role = 'sibling';
  }
  for (const word of splitWords(body.slice(start, end))) assigned.push({ word, role: 'match' });
  assign(body.slice(end), 'object');
  return assigned;
}

function getTiming(text: string): Restrictions['timing'] {
  if (CHANGE_TIMING.test(text)) return 'change';
  if (COMPLETION_TIMING.test(text)) return 'completion';
  return / (?:before|after|once|upon) /.test(text) ? 'other' : undefined;
}

/** How an unlisted word affects a claim. */
type Effect = 'ignore' | 'reject' | 'condition' | 'weak-condition' | 'tolerate';

function getEffect(
  { word, role }: TaggedWord,
  clause: Clause,
  { topic, start, end }: Match,
  isProhibition: boolean,
): Effect {
  if (role === 'timing' || role === 'exception' || (role === 'match' && topic.kind === 'tool')) return 'ignore';
  // In "never commit or push secrets", the object belongs to both verbs.
  const isBareVerb = topic.kind === 'action' && !clause.body.slice(start, end).includes(' ');
  if (role === 'sibling') return isBareVerb && !isVerb(word) ? 'reject' : 'ignore';
  // "The lockfile must be committed" says what to track, not when to commit.
  if (role === 'subject' && isBareVerb && clause.body.slice(0, start).endsWith(' be ')) return 'reject';
  if (role === 'subject')
    return clause.mood === 'statement' && !QUANTIFIED_SUBJECT.test(clause.body) ? 'reject' : 'condition';
  const isLenient = topic.kind === 'behavior' && clause.mood !== 'statement';
  const isListed = getQualifiers().has(word);
  if (role === 'modifier' && isVerb(word) && !isListed) {
    // In "model states as enums", the verb does not matter.
    const isMeans = topic.kind !== 'tool' && MEANS_PREPOSITION.test(clause.body.slice(0, start));
    return isLenient || isMeans ? 'tolerate' : 'reject';
  }
  if (role === 'object' && topic.kind !== 'object' && (isListed || !isLenient)) return 'reject';
  if (isListed || !isLenient || (isProhibition && role !== 'complement')) return 'condition';
  return role === 'scope' ? 'weak-condition' : 'tolerate';
}

/** Whether the clause follows a premise that is unrelated to `topic`, such as "If it does not exist". */
function hasOwnPremise({ prefix }: Clause, topic: Topic): boolean {
  const isTopicWord = (word: string) => !isNeutralWord(word) && getTopicStems(topic).has(getStem(word));
  return /^ if (?:it|they|this|that|not|so|you must not) /.test(prefix) && !splitWords(prefix).some(isTopicWord);
}

/** Whether `condition` is a listed qualifier, such as "test", and not an unknown word. */
export const isQualifier = (condition: string): boolean => Object.hasOwn(GRAMMAR.qualifiers, condition);

/** Returns what narrows the matched phrase, or undefined if the clause is about something other than its topic. */
export function getRestrictions(clause: Clause, match: Match, isProhibition: boolean): Restrictions | undefined {
  const { topic } = match;
  const prefixRole: Role = / (?:before|after|once) /.test(clause.prefix) ? 'timing' : 'scope';
  const words = [
    ...splitWords(clause.prefix).map((word) => ({ word, role: prefixRole })),
    ...assignRoles(clause, match),
  ];
  const wordsByEffect = Map.groupBy(
    words.filter(({ word }) => isUnlistedWord(word, topic)),
    (word) => getEffect(word, clause, match, isProhibition),
  );
  const getConditions = (effect: Effect) => (wordsByEffect.get(effect) ?? []).map(({ word }) => toCondition(word));
  const weakConditions = getConditions('weak-condition');
  const conditions = [...getConditions('condition'), ...(weakConditions.length > 1 ? weakConditions : [])];
  if (hasOwnPremise(clause, topic)) conditions.push(clause.prefix);
  if (wordsByEffect.has('reject') || conditions.length > MAX_CONDITIONS) return undefined;
  if (getConditions('tolerate').length > MAX_TOLERATED_WORDS) return undefined;
  return {
    conditions,
    weakCondition: weakConditions.length === 1 ? weakConditions[0] : undefined,
    timing: topic.kind === 'behavior' && !topic.isTimed ? undefined : getTiming(clause.prefix + clause.body.slice(1)),
    listsAlternatives: words.some(({ word, role }) => role === 'scope' && (word === 'or' || word === 'and')),
    hasException: words.some(({ role }) => role === 'exception') || / (?:unless|except) /.test(clause.prefix),
  };
}

const frameTexts = new WeakMap<Frame, string>();

export function normalizeFrame(frame: Frame, { outline }: Sentence): string {
  if (!frameTexts.has(frame)) frameTexts.set(frame, normalizeText(frame.text, outline));
  return frameTexts.get(frame)!;
}

/** Returns the lead-ins and headings above `sentence`, the nearest first. */
export const getFrames = memoizeWeak(({ frame }: Sentence): Frame[] => {
  const frames: Frame[] = [];
  for (let current = frame; current; current = current.parent) frames.push(current);
  return frames;
});

/** Returns the conditions that the headings and lead-ins above `sentence` put on `topic`. */
export function getFrameConditions(sentence: Sentence, topic: Topic): string[] {
  return getFrames(sentence).flatMap((frame) => {
    const text = normalizeFrame(frame, sentence);
    const words = splitWords(text).filter((word) => isUnlistedWord(word, topic));
    const isConditional = /^ (?:\d+ )?(?:if|when|for|in|while|during|only) | (?:if|when|exceptions?|mode) /.test(text);
    const takesAllWords = frame.kind !== 'title' && isConditional;
    if (frame.kind === 'title' && splitWords(text).length > MAX_SCOPING_TITLE_WORDS) return [];
    return words.filter((word) => takesAllWords || getQualifiers().has(word)).map(toCondition);
  });
}

/** Returns the programming languages that normalized text names. For a `style` topic, a formatter implies its language. */
export function findLanguages(normalizedText: string, topic: Topic): string[] {
  return splitWords(normalizedText).flatMap(
    (word) => getNamedLanguage(word) ?? (topic.kind === 'style' ? getStyleToolLanguages().get(word) : undefined) ?? [],
  );
}
