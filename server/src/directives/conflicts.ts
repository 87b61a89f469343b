// Finds pairs of claims that cannot both be followed.
import { memoizeWeak } from '../common/memoize.ts';
import type { Outline } from '../syntax/outline.ts';
import { getClaims, getStanceKey, type Claim } from './claims.ts';
import { createDisputeFinder } from './disputes.ts';
import { isSettledByPrecedence } from './precedence.ts';
import { isInLongFile } from './prefilter.ts';
import { isQualifier } from './restrictions.ts';
import { endsWithColon } from './sentences.ts';
import type { Side, Source } from './sources.ts';
import { getFileLanguage, getNamedLanguage } from './vocabulary.ts';

export interface Conflict<S extends Source = Source> {
  /** The topic's name, such as "test runner". */
  topic: string;
  /** The side that comes first in the sources, or in the file. */
  a: Side<S>;
  b: Side<S>;
}

/** A claim is compared with at most this many earlier claims of each stance, which keeps the work linear. */
const MAX_RIVALS = 50;
/** A claim with more conditions is a special case, even against "never". */
const MAX_OVERRIDDEN_CONDITIONS = 2;

const MAX_CERTAIN_PROMPT_SENTENCE_LENGTH = 60;

const LANGUAGE_NAME =
  /\b(?:python|typescript|javascript|golang|rust|java|kotlin|ruby|php|swift|csharp|dart|elixir|lua)\b/gi;
const ROLE_DESCRIPTION = /^\W*You (?!must|should|always|never)/i;
const STANDING_RULE = /^ (?:gated )?(?:you )?(?:must )?(?:always|never|do not|use) /;

function areOpposed(a: Claim, b: Claim): boolean {
  if (a.position === b.position) return (a.polarity === 'forbid') !== (b.polarity === 'forbid');
  // "Pushing to main is fine" contradicts "Work on a branch", but "npm also works" does not contradict "Use pnpm".
  const polarities = [a.polarity, b.polarity];
  return (
    polarities.includes('require') &&
    !polarities.includes('forbid') &&
    (a.polarity === b.polarity || a.topic.kind !== 'tool')
  );
}

/** Returns the programming languages that a file names at least twice. */
const getMentionedLanguages = memoizeWeak(({ maskedText }: Outline): string[] => {
  const mentions = Map.groupBy(maskedText.match(LANGUAGE_NAME) ?? [], (name) => getNamedLanguage(name.toLowerCase())!);
  return [...mentions].filter(([, list]) => list.length > 1).map(([language]) => language);
});

function getLanguages({ source, claim }: Side): string[] {
  if (claim.languages.length > 0) return claim.languages;
  const extensions = source.scope.flatMap((glob) => /\.\{?([\w,]+)\}?$/.exec(glob)?.[1]!.split(',') ?? []);
  const scoped = extensions.flatMap((extension) => getFileLanguage(`.${extension}`) ?? []);
  if (scoped.length > 0 || !claim.topic.isAboutCode) return scoped;
  // A rule such as `rules/python/style.md` names its language in its path.
  const pathWords = /[\\/]rules[\\/](.*)/.exec(source.path)?.[1]!.split(/\W/) ?? [];
  const named = pathWords.slice(0, -1).flatMap((word) => getNamedLanguage(word) ?? []);
  return named.length > 0 ? named : getMentionedLanguages(claim.sentence.outline);
}

function shareLanguage(a: Side, b: Side): boolean {
  const [first, second] = [getLanguages(a), getLanguages(b)];
  if (first.length > 0 && second.length > 0) return first.some((language) => second.includes(language));
  // A language's own style is an exception to a general style. JavaScript has no style of its own.
  const named = [...first, ...second];
  return a.claim.topic.kind !== 'style' || named.length === 0 || named.includes('javascript');
}

/** Returns the directories that a source's scope is inside. A glob without a slash matches in every directory. */
function getScopePrefixes({ scope }: Source): string[] {
  const prefixes = scope.map((glob) =>
    /^[^/]*[*.][^/]*$/.test(glob) ? '' : `${glob}/`.replace(/^\.?\/|[^/]*[*?{[].*/g, ''),
  );
  return prefixes.length > 0 ? prefixes : [''];
}

function shareDirectory(a: Source, b: Source): boolean {
  const otherPrefixes = getScopePrefixes(b);
  return getScopePrefixes(a).some((prefix) =>
    otherPrefixes.some((other) => prefix.startsWith(other) || other.startsWith(prefix)),
  );
}

function shareTiming(a: Claim, b: Claim): boolean {
  if (a.timing && b.timing) return a.timing === b.timing && a.timing !== 'other';
  const [timed, untimed] = a.timing ? [a, b] : [b, a];
  // "Prefer single tests" leaves room for "Run all tests before you commit".
  if (timed.topic.isTimed && timed.timing === 'completion' && !untimed.isAbsolute) return false;
  return !timed.timing || timed.polarity !== 'forbid';
}

/** Whether `wide` applies in the cases that `narrow` is limited to. Otherwise `narrow` is read as an exception. */
function coversConditions(wide: Side, narrow: Side): boolean {
  const [wideClaim, narrowClaim] = [wide.claim, narrow.claim];
  const isShared = (condition: string) => narrowClaim.conditions.includes(condition);
  if (wideClaim.listsAlternatives && wideClaim.conditions.some(isShared)) return true;
  if (!wideClaim.conditions.every(isShared)) return false;
  if (wideClaim.conditions.length === narrowClaim.conditions.length) return true;
  const isOrder = narrowClaim.polarity === 'require' && !narrowClaim.isImplicit;
  const { conditions, sentence, topic } = narrowClaim;
  // In a long file, an unknown word more often means that the sentence has another subject.
  const areKnown =
    !isInLongFile(sentence) || (topic.kind === 'object' ? conditions.some(isQualifier) : conditions.every(isQualifier));
  const isSimple = conditions.length <= MAX_OVERRIDDEN_CONDITIONS && areKnown;
  return wideClaim.isAbsolute && isSimple && isOrder && wide.source !== narrow.source;
}

/** Whether `own`'s file also takes `other`'s stance, as "Lint with ESLint and Oxlint" does. */
function alsoAgrees(own: Side, other: Side): boolean {
  const claims = (own.source === other.source ? [own.directive] : own.source.sentences).flatMap(getClaims);
  return claims.some(
    (claim) =>
      claim.topic.id === own.claim.topic.id &&
      getStanceKey(claim) === getStanceKey(other.claim) &&
      (claim.sentence.block === own.directive.block ||
        (claim.conditions.length === 0 && shareLanguage({ ...own, claim }, other))),
  );
}

/** An author's own file more often describes an exception than contradicts itself. */
function canContradictOwnFile(a: Claim, b: Claim): boolean {
  // Claims in one paragraph qualify each other.
  if (a.sentence.block === b.sentence.block) return false;
  return [a, b].every(({ isImplicit, weakCondition }) => !isImplicit && !weakCondition);
}

/** Whether the claim is about a subagent's role, or about one case among the many of a long file. */
function isSpecialization({ source, claim }: Side): boolean {
  const { topic, polarity, clause, conditions, sentence } = claim;
  if (claim.weakCondition && isInLongFile(sentence)) return true;
  if (!source.isSubagentPrompt) return false;
  if (claim.isImplicit || ROLE_DESCRIPTION.test(sentence.text) || endsWithColon(sentence.text)) return true;
  if (polarity === 'forbid' && topic.kind === 'action') return true;
  const isRoleLimit = polarity === 'forbid' && topic.kind === 'behavior';
  return isInLongFile(sentence) && (isRoleLimit || !STANDING_RULE.test(clause.body) || conditions.length > 0);
}

function isConflict(a: Side, b: Side): boolean {
  if (a.source === b.source && !canContradictOwnFile(a.claim, b.claim)) return false;
  if ([a, b].some(isSpecialization)) return false;
  // A package may describe another stack than the root does.
  const isSameScope = a.source !== b.source && a.source.scope.join() === b.source.scope.join();
  if (a.claim.isImplicit && b.claim.isImplicit && !isSameScope) return false;
  const weakConditions = new Set([a, b].flatMap(({ claim }) => claim.weakCondition ?? []));
  return (
    weakConditions.size < 2 &&
    shareTiming(a.claim, b.claim) &&
    (coversConditions(a, b) || coversConditions(b, a)) &&
    shareLanguage(a, b) &&
    shareDirectory(a.source, b.source) &&
    !alsoAgrees(a, b) &&
    !alsoAgrees(b, a) &&
    !isSettledByPrecedence(a, b)
  );
}

/** Whether both sides are explicit orders, in a form that reference text and a subagent's task steps do not use. */
export function isCertainConflict({ a, b }: Conflict): boolean {
  return [a, b].every(({ source, claim: { sentence, isImplicit } }) => {
    if (source.isSubagentPrompt && sentence.text.length > MAX_CERTAIN_PROMPT_SENTENCE_LENGTH) return false;
    const isIntroduction = endsWithColon(sentence.text);
    return !isInLongFile(sentence) || !(a.source === b.source || isImplicit || isIntroduction);
  });
}

/** Returns the pairs of opposed claims on one topic, in the order of the sources. */
function findOpposedPairs<S extends Source>(sides: readonly Side<S>[]): [Side<S>, Side<S>][] {
  const pairs: [Side<S>, Side<S>][] = [];
  const stances: Side<S>[][] = [];
  for (const side of sides) {
    const { position, polarity } = side.claim;
    for (const rivals of stances) {
      if (areOpposed(rivals[0]!.claim, side.claim)) for (const rival of rivals) pairs.push([rival, side]);
    }
    const allies = stances.find(([ally]) => ally!.claim.position === position && ally!.claim.polarity === polarity);
    if (!allies) stances.push([side]);
    else if (allies.length < MAX_RIVALS) allies.push(side);
  }
  return pairs;
}

/**
 * Returns a function that lists the conflicts of the file at `path`, or else all conflicts. There is at most one for
 * each topic and pair of files, and for each pair of sentences.
 */
export function createConflictFinder<S extends Source>(
  sources: readonly S[],
  loadTogether: (a: S, b: S) => boolean,
): (path?: string) => Conflict<S>[] {
  const findDisputes = createDisputeFinder(sources);
  const getPairsByPath = memoizeWeak((sides: Side<S>[]) => {
    const pairsByPath = new Map<string, [Side<S>, Side<S>][]>();
    for (const pair of findOpposedPairs(sides))
      for (const path of new Set(pair.map(({ source }) => source.path)))
        if (!pairsByPath.get(path)?.push(pair)) pairsByPath.set(path, [pair]);
    return pairsByPath;
  });
  return (path) => {
    const getPairs = (sides: Side<S>[]) =>
      path === undefined ? findOpposedPairs(sides) : (getPairsByPath(sides).get(path) ?? []);
    const conflicts: Conflict<S>[] = [];
    const reportedKeys = new Set<string>();
    for (const [a, b] of findDisputes(path).flatMap(getPairs)) {
      if (!loadTogether(a.source, b.source)) continue;
      const topic = a.claim.topic.name;
      const keys = [topic, `${a.directive.span.start} ${b.directive.span.start}`].map((key) =>
        [a.source.path, b.source.path, key].join('\0'),
      );
      if (keys.some((key) => reportedKeys.has(key)) || !isConflict(a, b)) continue;
      for (const key of keys) reportedKeys.add(key);
      conflicts.push({ topic, a, b });
    }
    return conflicts;
  };
}
