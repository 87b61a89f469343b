// The globs of our own configuration. Claude Code's globs are in syntax/glob-matcher.ts.
import { Minimatch } from 'minimatch';
import { MATCH_TIMEOUT_MS } from '../common/limits.ts';
import { memoizeOnce } from '../common/memoize.ts';
import { runWithTimeout } from '../common/timeout.ts';

/** Returns the shortest prefix of `subpath`, a path relative to the root, that one of the list's globs matches. */
export type PathList = (subpath: string) => string | undefined;

const MINIMATCH_OPTIONS = { dot: true, nocomment: true, nonegate: true, platform: 'linux' } as const;
/** Matches a glob that can take more than quadratic time: it has alternatives, or at least four wildcards. */
const EXPENSIVE_GLOB = /[({]|(?:\*[^*]+\**){3}\*/;

/** A glob that times out is passed to `onTimeout`, and matches nothing from then on. */
export function createPathList(globs: readonly string[], onTimeout?: (glob: string) => void): PathList {
  if (globs.length === 0) return () => undefined;
  const matchers = globs.map((glob) =>
    createMatcher(glob.replaceAll('\\', '/').replace(/^\.?\/|\/(?:\*\*)?$/g, ''), () => onTimeout?.(glob)),
  );
  return (subpath) =>
    subpath
      .split('/')
      .map((_, index, segments) => segments.slice(0, index + 1).join('/'))
      .find((prefix) => matchers.some((matches) => matches(prefix)));
}

function createMatcher(glob: string, onTimeout: () => void): (path: string) => boolean {
  const compile = memoizeOnce(() =>
    listInterpretations(glob).map((pattern) => new Minimatch(pattern, MINIMATCH_OPTIONS)),
  );
  const matches = (path: string) => compile().some((pattern) => pattern.match(path));
  if (!EXPENSIVE_GLOB.test(glob)) return matches;
  let hasTimedOut = false;
  return (path) => {
    if (hasTimedOut) return false;
    const result = runWithTimeout(MATCH_TIMEOUT_MS, () => matches(path));
    hasTimedOut = result === undefined;
    if (hasTimedOut) onTimeout();
    return result === true;
  };
}

/** `(a|b)` and `[ab]` are alternatives, and also literal text, since directories such as `app/[id]` are common. */
function listInterpretations(glob: string): string[] {
  const asAlternatives = glob.replace(/(?<![@+*?![])\(/g, '@(');
  return [...new Set([asAlternatives, glob.replace(/[[\]()]/g, '\\$&')])];
}
