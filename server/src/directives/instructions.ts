// Decides whether a clause instructs the agent on a topic, or only mentions the topic.
import { memoizeWeak } from '../common/memoize.ts';
import { resolveParentheses, type Clause } from './clauses.ts';
import { normalizeText } from './language.ts';
import { getStem } from './patterns.ts';
import type { Polarity } from './polarity.ts';
import { isInLongFile } from './prefilter.ts';
import { normalizeFrame, QUANTIFIED_SUBJECT, splitWords, type Restrictions } from './restrictions.ts';
import { endsWithColon, getIdiomaticText, type Sentence } from './sentences.ts';
import { getTopicStems, type Match, type Topic } from './topics.ts';

type Stance = Restrictions & { polarity: Polarity };

const MAX_CONTEXT_FRAME_WORDS = 4;
/** The kinds of topic on which a statement such as "Tests: Jest" sets a convention. */
const CONVENTION_KINDS = new Set(['tool', 'style', 'choice']);
const AS_NEEDED = / (?:if|when|as) (?:it is )?(?:needed|necessary|required) /;
const LAST_RESORT = /\b(?:sparingly|last resort|in an emergency)\b/i;
const DEFERS_TO_PROJECT = / (?:unless|except|if|when) (?:the|a|this) (?:\w+ )?(?:project|repo|repository|codebase) /;
/** A quoted sample after a label or after another quotation, as in `Don't: "Skip the plan"`. */
const QUOTED_SAMPLE = /^(?:\W{0,4}(?:do|don['’]t|bad|good)\W{1,6}|["“][^"”]+["”] ?(?:→|->) ?)["“][^"”]+["”]\W?$/i;
/** A prohibition with examples or a pronoun, as in "avoid comments such as …", covers only some cases. */
const RESTRICTED_OBJECT = /\w such as |\bfor (?:them|it|these|those)\b/;
/** `uv pip` is one interface of uv, and takes no position on uv or pip. */
const NESTED_TOOL = / uv pip /;
const SAMPLE_LABEL = /^ (?:bad|wrong|incorrect|correct|good|allowed) $/;
const ROUTINE =
  / (?:always|automatically|often|frequently|regularly|every|each|unprompted|yourself|whenever|when|as you|as soon|before|after|immediately|right away|proactively|must|up to date|in sync|toverify|forcewithlease) /;
const CONVENTION_VERB =
  / (?:uses?|needs?|gets?|has|have|requires?|carry|carries|takes?|ends?|comes?|ships?|includes?|starts?|only|every|all|everywhere) /;
const CHOICE_MARKER =
  / (?:is|are|lives?|sits?|goes|go|belongs?|follows?|stays?|please|insteadof|over|for|per|in|before|first) /;
/** A predicate that is not a verdict on its subject, as in "the default export is PascalCase". */
const DESCRIPTIVE_PREDICATE =
  /^ (?:is|are|must|should) (?!(?:\S+ ){0,4}(?:required|mandatory|preferred|expected|encouraged|used|standard|allowed|permitted|fine|ok|default|convention|style|rule|norm|choice|way|must|added|included|written|present|updated|kept|enforced|only|everywhere|always|plenty|enough|done|finished) )/;
/** The words before a purpose, as in "use nock for mocks". */
const PURPOSE_PREPOSITION = /(?<! (?:opt|reach|go|ask|aim|wait|strive)) for (?:(?!,|and |use )\S+ ){0,3}$/;

/** Returns the normalized sentence without its asides, after its heading or lead-in if that is short. */
export const getSentenceContext = memoizeWeak((sentence: Sentence): string => {
  const frameText = sentence.frame ? normalizeFrame(sentence.frame, sentence) : '';
  const text = resolveParentheses(getIdiomaticText(sentence));
  return splitWords(frameText).length <= MAX_CONTEXT_FRAME_WORDS ? `${frameText}; ${text}` : text;
});

/** Whether the sentence or its heading names the job of a tool topic, as "Tests: Jest" does. */
function namesJob(sentence: Sentence, topic: Topic): boolean {
  return splitWords(getSentenceContext(sentence)).some((word) => getTopicStems(topic).has(getStem(word)));
}

/** An action is required only as a routine, and forbidden only if its object is in the clause. */
function isActionInstruction(sentence: Sentence, clause: Clause, match: Match, stance: Stance): boolean {
  const { body, prefix, mood } = clause;
  if (stance.polarity !== 'forbid') {
    const isRoutine = (stance.timing ?? 'other') !== 'other' || ROUTINE.test(prefix + body);
    // "Only commit after the tests pass" states a precondition.
    const isPrecondition = / only (?:\S+ ){0,2}(?:after|once) /.test(body);
    return mood !== 'statement' && !isPrecondition && (stance.polarity === 'allow' || isRoutine);
  }
  const object = body.slice(match.end);
  if (/^ (?:it|them|this|these|those|that) /.test(object)) return false;
  if (object !== ' ' || body.includes(' gated ') || body.slice(match.start, match.end).includes(' ')) return true;
  // The object is elsewhere in "`.env` holds secrets. Never commit." and in "Never commit: keys, tokens".
  const { text, span, block } = sentence;
  return !text.includes('`') && span.start === block.content.start && !getIdiomaticText(sentence).includes(`${body}: `);
}

/** Whether the match is part of a longer command, as "worktree" is in "never `git worktree add`". */
function isInLongerCommand({ text }: Sentence, { body }: Clause, { start, end }: Match): boolean {
  const phrase = ` ${body.slice(start, end)} `;
  const codeSpans = text.match(/`[^` ]+ [^`]+`/g) ?? [];
  return codeSpans.map((code) => normalizeText(code)).some((code) => code.includes(phrase) && !code.endsWith(phrase));
}

/** Whether the clause takes the matched thing for granted, and demands something else. */
function isPresupposed(sentence: Sentence, clause: Clause, { topic, start, end }: Match): boolean {
  if (topic.kind !== 'tool' && DESCRIPTIVE_PREDICATE.test(clause.body.slice(end))) return true;
  if (clause.mood !== 'imperative' || (topic.kind === 'behavior' && !isInLongFile(sentence))) return false;
  return PURPOSE_PREPOSITION.test(clause.body.slice(0, start));
}

/** Whether the clause is in a form that reference text uses: a table row, a caption or a description. */
function hasReferenceForm(sentence: Sentence, { prefix, body, mood }: Clause, kind: string, stance: Stance): boolean {
  if (sentence.block.kind === 'row') return kind !== 'tool';
  // In "keep it short", the subject is in another sentence.
  if (SAMPLE_LABEL.test(prefix) || body.startsWith(' keep it ')) return true;
  if (endsWithColon(sentence.text) && stance.conditions.length > 0) return true;
  if (mood !== 'statement') return false;
  return !CONVENTION_KINDS.has(kind) && !QUANTIFIED_SUBJECT.test(body) && !CHOICE_MARKER.test(body);
}

function isStatedConvention(sentence: Sentence, { body, prefix }: Clause, topic: Topic): boolean {
  if (topic.kind === 'style' || CONVENTION_VERB.test(body)) return true;
  if (topic.kind === 'tool') return namesJob(sentence, topic);
  // A bare noun phrase can be an item in a list of things to look for.
  if (topic.kind === 'practice' || topic.kind === 'object') return false;
  return prefix !== ' ' || CHOICE_MARKER.test(body) || sentence.frame?.isRuleList === true;
}

/** Whether the sentence explains the previous one of its list item, whose conditions it does not repeat. */
function isExplanation(sentence: Sentence): boolean {
  const { text, span, block } = sentence;
  return text.startsWith('We ') && block.kind === 'item' && span.start > block.content.start && isInLongFile(sentence);
}

/** Whether the clause is worded as an instruction on the matched topic. */
export function isInstruction(sentence: Sentence, clause: Clause, match: Match, stance: Stance): boolean {
  const { topic, start, end } = match;
  const { body, mood } = clause;
  if (QUOTED_SAMPLE.test(sentence.text) || isExplanation(sentence) || (topic.kind === 'tool' && NESTED_TOOL.test(body)))
    return false;
  if (topic.kind === 'action') return isActionInstruction(sentence, clause, match, stance);
  if (stance.polarity === 'forbid') return topic.kind !== 'practice' || !isInLongerCommand(sentence, clause, match);
  if (stance.polarity === 'require' && isPresupposed(sentence, clause, match)) return false;
  if (isInLongFile(sentence) && hasReferenceForm(sentence, clause, topic.kind, stance)) return false;
  // "Use Jest or Vitest" requires neither.
  if (CONVENTION_KINDS.has(topic.kind) && (body.startsWith(' or ', end) || body.endsWith(' or ', start))) return false;
  // An entry in a list of commands only names the topic.
  const isCommandEntry = topic.kind !== 'tool' && /^\W{0,2}`/.test(sentence.text) && !/ (?:must|always) /.test(body);
  if (isCommandEntry && stance.polarity === 'require') return false;
  return mood !== 'statement' || isStatedConvention(sentence, clause, topic);
}

/** Whether the clause is a fallback, as "If pnpm is missing, use npm" is, or only states a precondition. */
export function isContingent({ text }: Sentence, { prefix, body }: Clause, match: Match, stance: Stance): boolean {
  const { polarity, conditions, hasException } = stance;
  const fallback = /tool|style|plain/.test(match.topic.kind) ? / if / : AS_NEEDED;
  if (LAST_RESORT.test(text) || conditions.includes('userrequest')) return true;
  if (fallback.test(prefix + body) || DEFERS_TO_PROJECT.test(prefix + body)) return true;
  // In "never discard an error without a comment", the comment is required in that case only.
  if (polarity === 'require') return body.slice(0, match.end).includes(' without ') && conditions.length > 0;
  if (polarity === 'allow') return false;
  if (match.topic.kind !== 'tool' && (RESTRICTED_OBJECT.test(text) || body.slice(match.end) === ' it ')) return true;
  if (match.topic.kind === 'action') return hasException || body.includes(' if ');
  return hasException && / (?:without|until) /.test(body.slice(match.end));
}
