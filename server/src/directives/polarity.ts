// Determines whether a clause requires, forbids or allows the phrase that it contains.
import { SUBORDINATOR, type Clause } from './clauses.ts';
import { normalizeFrame } from './restrictions.ts';
import { getIdiomaticText, type Sentence } from './sentences.ts';
import { hasCue } from './vocabulary.ts';
import { getTopicStems, type Match } from './topics.ts';

export type Polarity = 'require' | 'forbid' | 'allow';

const NEGATORS = 'never|not|no|avoid|skip|omit|without|zero|nothing';
const REJECTIONS =
  'forbidden|banned|prohibited|disallowed|discouraged|deprecated|unwanted|unnecessary|noise|off limits|a hard no';
const REMOVALS = 'remove|strip|drop|delete|replace';
/** In "never skip or disable a hook", "skip" is one of the forbidden verbs, and no second negation. */
const NEGATION = new RegExp(` (?!(?<=(?:never|not) )(?:skip|omit|avoid) (?:,|or) )(?:${NEGATORS})(?= )`, 'g');
const TRAILING_NEGATION = new RegExp(
  `^ (?:\\S+ ){0,4}?(?<!(?:they|it) )(?:(?:is|are|must|should) (?:not|never|be avoided)|(?:is |are )?(?:\\w+ly )?(?:${REJECTIONS})) `,
);
const REMOVAL = new RegExp(`^ (?:\\S+ ){0,2}?(?:${REMOVALS}) `);
const NEGATIVE_WORD = new RegExp(` (?:${NEGATORS}|${REJECTIONS}|${REMOVALS}|avoided|insteadof|over|only) `);
const QUANTITY_LIMIT = / (?:more than|too many|too much) /;
const PERMISSION = / (?:may|can|fine|ok|allowed|acceptable|permitted|welcome) /;
const NEGATIVE_FRAME =
  /^ (?:\d+ )?(?:you |claude )?(?:must |should )?(?:never|do not|not|avoid|forbidden|prohibited|don'ts|donts|what not to do|things to avoid)(?: do| use| this| these| the following| ever| actions| patterns| practices)* (?:: )?$/;

/** Whether the sentence starts an item under a heading or lead-in such as "Never:". */
export function isUnderProhibition(sentence: Sentence): boolean {
  const { frame, span, block } = sentence;
  return (
    frame?.isNegative === true &&
    span.start === block.content.start &&
    !hasCue(sentence.text, 'negation') &&
    NEGATIVE_FRAME.test(normalizeFrame(frame, sentence))
  );
}

/** False only if `getPolarity` finds no negation in any clause of the sentence. */
export function canNegate(sentence: Sentence): boolean {
  return sentence.frame?.isNegative === true || NEGATIVE_WORD.test(getIdiomaticText(sentence));
}

/** Returns the polarity that the words around `match` give it, and whether that is a mere preference. */
export function getPolarity(
  { body, mood }: Clause,
  match: Match,
  isUnderBan: boolean,
): { polarity: Polarity; isMild: boolean } | undefined {
  // A plain order includes its own negations, as in "never add an app with no tests".
  const head = body.slice(0, match.topic.kind === 'plain' ? match.start : match.end + 1);
  const mainClause = `${body.slice(match.end).split(SUBORDINATOR, 1)[0]!} `;
  const removes = REMOVAL.test(body.slice(0, match.start)) && !getTopicStems(match.topic).has('remov');
  const negationCount =
    (head.match(NEGATION)?.length ?? 0) + Number(mood !== 'imperative' && TRAILING_NEGATION.test(mainClause));
  const isContrast = / (?:insteadof|over) /.test(head);
  // "Do not remove comments" and "never use A instead of B" demand nothing.
  if (negationCount > 0 && (removes || isContrast)) return undefined;
  // "Never run more than 3 agents" sets a limit, and is no ban.
  if (negationCount > 0 && QUANTITY_LIMIT.test(head) && !/\d/.test(match.position)) return undefined;
  const isNegated = negationCount % 2 === 1 || removes || isContrast || (isUnderBan && negationCount === 0);
  const isMild = isContrast || removes || / (?:avoid|skip|prefer|omit) /.test(head);
  if (isNegated !== match.isInverted) return { polarity: 'forbid', isMild };
  // "Mock only the network" limits a practice, and does not ask for it.
  if (match.topic.kind === 'object' && body.includes(' only ')) return undefined;
  // "Only add comments where the logic is subtle" forbids them elsewhere.
  if (/ only (?:\S+ ){0,4}(?:when|if|where) /.test(body)) return { polarity: 'forbid', isMild: true };
  return { polarity: PERMISSION.test(head + mainClause) && !body.includes(' only ') ? 'allow' : 'require', isMild };
}
