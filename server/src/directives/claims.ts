// Extracts claims: the positions that a sentence takes on the topics of the table.
import { memoizeWeak } from '../common/memoize.ts';
import { parseClauses, SUBORDINATOR, type Clause } from './clauses.ts';
import { getIdiomaticText, normalizeSentence, type Sentence } from './sentences.ts';
import { getPolarity, isUnderProhibition, type Polarity } from './polarity.ts';
import { getSentenceContext, isContingent, isInstruction } from './instructions.ts';
import { getCandidate } from './prefilter.ts';
import { matchPlainOrders } from './plain-orders.ts';
import {
  findLanguages,
  getFrameConditions,
  getFrames,
  getRestrictions,
  normalizeFrame,
  QUANTIFIED_SUBJECT,
  type Restrictions,
} from './restrictions.ts';
import { getPhrasings, type Match, type Phrasing, type Topic } from './topics.ts';

export interface Claim extends Restrictions {
  sentence: Sentence;
  clause: Clause;
  topic: Topic;
  position: string;
  polarity: Polarity;
  /** The programming languages that the sentence or its headings name. */
  languages: string[];
  /** It leaves no room for a narrower instruction: "never X", or "X everywhere". */
  isAbsolute: boolean;
  /** It states a convention or shows a command, and is not worded as an order. */
  isImplicit: boolean;
}

const UNIVERSAL = / (?:everywhere|everything|throughout|all|every|exclusively|only) /;

/** Returns the languages of the nearest text that names one: the clause, the sentence, then each frame. */
function getClaimLanguages(sentence: Sentence, { prefix, body }: Clause, topic: Topic): string[] {
  const frameTexts = getFrames(sentence).map((frame) => normalizeFrame(frame, sentence));
  const texts = [prefix + body, normalizeSentence(sentence), ...frameTexts].map((text) =>
    text.replace(/ (?:except|unless) .*/, ' '),
  );
  return texts.map((text) => findLanguages(text, topic)).find((languages) => languages.length > 0) ?? [];
}

function createClaim(sentence: Sentence, clause: Clause, match: Match): Claim | undefined {
  const { topic, position } = match;
  // A later clause gives the reason or the alternative.
  const isUnderBan = isUnderProhibition(sentence) && clause === getClauses(sentence)[0];
  // Under "Common mistakes", only an explicit order is one.
  if (sentence.frame?.isNegative && !isUnderBan && !/ (?:always|never|must|do not) /.test(clause.body))
    return undefined;
  const stance = getPolarity(clause, match, isUnderBan);
  const restrictions = stance && getRestrictions(clause, match, stance.polarity === 'forbid');
  if (!restrictions || !isInstruction(sentence, clause, match, { ...stance, ...restrictions })) return undefined;
  const { polarity, isMild } = stance;
  const conditions = [...new Set([...restrictions.conditions, ...getFrameConditions(sentence, topic)])];
  if (isContingent(sentence, clause, match, { ...restrictions, polarity, conditions })) return undefined;
  return {
    ...restrictions,
    sentence,
    clause,
    topic,
    position,
    polarity,
    conditions,
    languages: getClaimLanguages(sentence, clause, topic),
    isAbsolute: !isMild && !restrictions.hasException && (polarity === 'forbid' || UNIVERSAL.test(clause.body)),
    isImplicit:
      (clause.mood === 'statement' && !QUANTIFIED_SUBJECT.test(clause.body)) ||
      (topic.kind === 'tool' && /^ (?:\S+ )?run /.test(clause.body)),
  };
}

function matchPhrasing(phrasing: Phrasing, clause: Clause, sentence: Sentence): Match[] {
  const { topic, position, isInverted, anchor, requirements, exclusions } = phrasing;
  const text = clause.prefix + clause.body.slice(1);
  if (!anchor.hasLiterals(text)) return [];
  const bodyOffset = clause.prefix.length - 1;
  const subordinateIndex = clause.body.search(SUBORDINATOR);
  const matches = [...text.matchAll(anchor.getRegExp())].flatMap((match) => {
    const start = Math.max(1, match.index + 1 - bodyOffset);
    const end = match.index + match[0].length - bodyOffset;
    const isInMainClause = end > 0 && (subordinateIndex < 0 || start <= subordinateIndex);
    return isInMainClause ? { topic, position: match.slice(1).find(Boolean) ?? position, isInverted, start, end } : [];
  });
  const isConfirmed = () =>
    requirements.every(({ test }) => test(getSentenceContext(sentence))) && !exclusions.some(({ test }) => test(text));
  return matches.length > 0 && isConfirmed() ? matches : [];
}

const getClauses = memoizeWeak((sentence: Sentence) => parseClauses(getIdiomaticText(sentence)));

function memoizeByTopic<Value>(compute: (sentence: Sentence, topic: Topic) => Value): typeof compute {
  const getCache = memoizeWeak((topic: Topic) => memoizeWeak((sentence: Sentence) => compute(sentence, topic)));
  return (sentence, topic) => getCache(topic)(sentence);
}

/** Returns the phrasings of `topic` whose literal words are all in the sentence. */
export const getPossiblePhrasings = memoizeByTopic((sentence, topic): Phrasing[] =>
  getPhrasings(topic).filter(
    ({ anchor, requirements }) =>
      anchor.hasLiterals(getIdiomaticText(sentence)) &&
      requirements.every(({ hasLiterals }) => hasLiterals(getSentenceContext(sentence))),
  ),
);

export const getTopicClaims = memoizeByTopic((sentence, topic): Claim[] =>
  getPossiblePhrasings(sentence, topic).flatMap((phrasing) =>
    getClauses(sentence).flatMap((clause) =>
      matchPhrasing(phrasing, clause, sentence).flatMap((match) => createClaim(sentence, clause, match) ?? []),
    ),
  ),
);

function getTableClaims(sentence: Sentence): Claim[] {
  return getCandidate(sentence)?.topics.flatMap((topic) => getTopicClaims(sentence, topic)) ?? [];
}

/** Returns the claims of the clauses that give an order, and are on no topic of the table. */
export const getPlainClaims = memoizeWeak((sentence: Sentence): Claim[] =>
  getClauses(sentence).flatMap((clause) => {
    const claims = matchPlainOrders(sentence, clause).flatMap((match) => createClaim(sentence, clause, match) ?? []);
    return claims.length > 0 && getTableClaims(sentence).some((other) => other.clause === clause) ? [] : claims;
  }),
);

export function getClaims(sentence: Sentence): Claim[] {
  return [...getTableClaims(sentence), ...(getCandidate(sentence)?.orders.length ? getPlainClaims(sentence) : [])];
}

export const getStanceKey = ({ position, polarity }: Claim): string => `${polarity} ${position}`;
