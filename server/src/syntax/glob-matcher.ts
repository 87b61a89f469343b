import picomatch from 'picomatch/posix.js';
import ignore, { type Ignore } from 'ignore';
import { memoizeOnce } from '../common/memoize.ts';
import { runWithTimeout } from '../common/timeout.ts';
import { MATCH_TIMEOUT_MS, MAX_PATTERN_CHARACTERS } from '../common/limits.ts';

export interface Matcher<Result = boolean> {
  (path: string): Result;
  /** Set once the patterns exceed a limit. After that they match nothing. */
  tooComplex?: boolean;
}

/** Bounds the memory of a matcher, which lives as long as its file. */
const MAX_CACHED_PATHS = 256;

/** Matches as Claude Code matches `paths` and permission rules: like a .gitignore, ignoring case. */
export function createGitignoreMatcher(patterns: readonly string[]): Matcher {
  return createRuleMatcher(patterns, true, (rules, path) => rules.ignores(path), false);
}

/** The matcher returns true for an ignored path, false for a negated one, and undefined if no pattern matches. */
export function createGitignoreTester(patterns: readonly string[], ignoreCase: boolean): Matcher<boolean | undefined> {
  const testPath = (rules: Ignore, path: string) => {
    const { ignored, unignored } = rules.test(path);
    return ignored || unignored ? ignored : undefined;
  };
  return createRuleMatcher(patterns, ignoreCase, testPath, undefined);
}

/** An ordinary glob. picomatch, unlike minimatch, reads brackets and parentheses as the recordings do. */
export function createGlobMatcher(pattern: string): Matcher {
  const getCompiledPattern = memoizeOnce(() => picomatch(pattern, { dot: true }));
  const couldMatch = createPathPrefilter([pattern]);
  if (pattern === '') return () => false;
  return createGuardedMatcher([pattern], (path) => getCompiledPattern()(path), false, couldMatch);
}

/**
 * Returns a fast test that rejects most lower-case paths: a match contains every literal part of some pattern, up to
 * the first character that could make a part optional.
 */
export function createPathPrefilter(patterns: readonly string[]): (path: string) => boolean {
  const getLiterals = memoizeOnce(() => patterns.map(extractLiterals));
  return (path) => getLiterals().some((literals) => containsAll(path, literals));
}

function extractLiterals(pattern: string): string[] {
  const literals = pattern.includes('|') ? [] : /^[^!([{\\"]*/.exec(pattern)![0].match(/\.?\w+(?:[/.-]\w+)*/g);
  return (literals ?? []).map((literal) => literal.toLowerCase()).sort((a, b) => b.length - a.length);
}

function containsAll(path: string, literals: readonly string[]): boolean {
  for (const literal of literals) if (!path.includes(literal)) return false;
  return true;
}

/** Compiling a pattern costs more than many matches, so `test` gets only the rules whose literals are in the path. */
function createRuleMatcher<Result>(
  lines: readonly string[],
  ignoreCase: boolean,
  test: (rules: Ignore, path: string) => Result,
  noMatchResult: Result,
): Matcher<Result> {
  const patterns = lines.filter((line) => line.trim() !== '' && !line.startsWith('#'));
  const getCandidates = memoizeOnce(() =>
    patterns.map((pattern) => ({
      literals: extractLiterals(pattern.replace(/^!/, '')),
      getRule: memoizeOnce(() => compileRule(pattern, ignoreCase)),
    })),
  );
  const testCandidates = (path: string) => {
    const [rules, lowerCasePath] = [createEmptyRules(ignoreCase), path.toLowerCase()];
    for (const { literals, getRule } of getCandidates()) if (containsAll(lowerCasePath, literals)) rules.add(getRule());
    return test(rules, path);
  };
  const couldMatch = (path: string) => getCandidates().some(({ literals }) => containsAll(path, literals));
  return createGuardedMatcher(patterns, testCandidates, noMatchResult, couldMatch);
}

/**
 * `ignore` is pinned to the release that agrees with every recording. Later ones read `[!x]`, `\*` and `[[:alpha:]]` as
 * git does, and Claude Code does not.
 */
function createEmptyRules(ignoreCase: boolean): Ignore {
  return ignore({ ignoreCase, allowRelativePaths: true });
}

/** Returns no rule for a pattern that compiles to an invalid regular expression. */
function compileRule(pattern: string, ignoreCase: boolean): Ignore {
  try {
    if (/[[\\]/.test(pattern)) createEmptyRules(ignoreCase).add(pattern).ignores('x');
    return createEmptyRules(ignoreCase).add([pattern]);
  } catch {
    return createEmptyRules(ignoreCase);
  }
}

/** Both libraries compile to regular expressions, which an untrusted pattern can make backtrack exponentially. */
function createGuardedMatcher<Result>(
  patterns: readonly string[],
  test: (path: string) => Result,
  noMatchResult: Result,
  couldMatch: (lowerCasePath: string) => boolean,
): Matcher<Result> {
  if (!patterns.some(canBacktrack)) return (path) => (couldMatch(path.toLowerCase()) ? test(path) : noMatchResult);
  const cache = new Map<string, { result: Result }>();
  const matcher: Matcher<Result> = (path) => {
    if (matcher.tooComplex || !couldMatch(path.toLowerCase())) return noMatchResult;
    const entry = cache.get(path) ?? runWithTimeout(MATCH_TIMEOUT_MS, () => ({ result: test(path) }));
    if (cache.size > MAX_CACHED_PATHS) cache.clear();
    if (entry) cache.set(path, entry);
    else matcher.tooComplex = true;
    return entry ? entry.result : noMatchResult;
  };
  matcher.tooComplex = patterns.some((pattern) => pattern.length > MAX_PATTERN_CHARACTERS);
  return matcher;
}

function canBacktrack(pattern: string): boolean {
  return pattern.length > 200 || /(?:\*+[^*]+){4}\*|(?:\*+[^*/]+){3}\*|\(.*[|*+]|[*+]\(|\{.*\{/.test(pattern);
}
