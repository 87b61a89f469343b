import { MAX_PATTERN_CHARACTERS } from '../common/limits.ts';
import type { Host } from '../vfs/host.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';

/** Syntax in a `paths` pattern that behaves differently from an ordinary glob. */
export interface GlobError {
  /** Completes the sentence "The pattern …". */
  reason: string;
  /** The patterns that replace it, if the intent is unambiguous. */
  corrections?: string[];
}

/** `base` is the directory that the pattern is relative to. */
export function findGlobError({ host }: LaunchConfiguration, base: string, written: string): GlobError | undefined {
  const negation = written.startsWith('!') ? '!' : '';
  const pattern = written.slice(negation.length);
  if (pattern.length > MAX_PATTERN_CHARACTERS) return undefined;
  const error =
    findStrayDelimiter(pattern) ??
    findRelativePrefix(pattern) ??
    findAbsolutePrefix(host, base, pattern) ??
    findUnsupportedSyntax(pattern);
  return error && { ...error, corrections: error.corrections?.map((correction) => negation + correction) };
}

function createError(reason: string, ...corrections: string[]): GlobError {
  return corrections.length > 0 ? { reason, corrections } : { reason };
}

function findStrayDelimiter(pattern: string): GlobError | undefined {
  if (/^[“”‘’"'`]|[“”‘’"`]$/.test(pattern)) {
    const correction = pattern.replace(/^[“”‘’"'`]|[“”‘’"'`]$/g, '');
    return createError('has quotation marks that are matched literally', correction);
  }
  if (!/^\[[^\]]*\*|\*[^[]*\]$/.test(pattern)) return undefined;
  return createError('is an unquoted list, whose brackets become part of the pattern', pattern.replace(/^\[|\]$/g, ''));
}

function findRelativePrefix(pattern: string): GlobError | undefined {
  if (pattern.startsWith('./')) {
    return createError('starts with ./, which never matches', anchorPattern(pattern.replace(/^(?:\.\/)+/, '')));
  }
  if (!pattern.startsWith('../')) return undefined;
  const reason = "starts with ../, but only paths below the directory that contains the rule's .claude can match";
  // Relative to .claude/rules, ../../ is the base directory.
  const belowBase = /^\.\.\/\.\.\/(?!\.\.\/)(.+)/.exec(pattern)?.[1];
  return belowBase ? createError(reason, anchorPattern(belowBase)) : createError(reason);
}

function findAbsolutePrefix({ paths, home }: Host, base: string, pattern: string): GlobError | undefined {
  const reason = 'is an absolute path, but patterns are relative to their base directory';
  const expanded = pattern.replace(/^~(?=\/)/, () => paths.toForwardSlashes(home)).replace(/\\(?![[\]])/g, '/');
  const basePrefix = `${paths.toForwardSlashes(base)}/`;
  if (paths.getKey(expanded).startsWith(paths.getKey(basePrefix))) {
    return createError(reason, anchorPattern(expanded.slice(basePrefix.length)));
  }
  if (!/^(?:~\/|[a-z]:[\\/]|\/(?:Users|home)\/[^/*]+\/)/i.test(pattern)) return undefined;
  // The path can be that of the same project on another computer.
  const baseSegment = `/${paths.basename(base)}/`;
  const [, ...belowBase] = expanded.split(baseSegment);
  return belowBase[0] ? createError(reason, anchorPattern(belowBase.join(baseSegment))) : createError(reason);
}

/** Prefixes a single-segment pattern with `/`, because it would otherwise match at any depth. */
function anchorPattern(pattern: string): string {
  return /\/./.test(pattern.replace(/\/\*\*$/, '')) ? pattern : `/${pattern}`;
}

function findUnsupportedSyntax(pattern: string): GlobError | undefined {
  if (/\\[\w*]/.test(pattern)) {
    return createError('has backslashes, which are not path separators', pattern.replaceAll('\\', '/'));
  }
  if (/[@+?*]\([^()|]*\|[^()]*\)/.test(pattern)) {
    const braces = pattern.replace(/[@+]\(([^()]*)\)/g, (_, choices: string) => `{${choices.replaceAll('|', ',')}}`);
    return createError('uses (a|b), which is matched literally', ...(braces === pattern ? [] : [braces]));
  }
  if (/\/!\([^()]+\)/.test(pattern)) return createError('uses !(a), which is matched literally');
  const parts = pattern.includes('{') ? [] : pattern.split(/[\s;|]+/).filter(Boolean);
  if (parts.filter((part) => part.includes('*')).length > 1 || pattern.includes('\n')) {
    const reason = 'contains several patterns, which must be separated by commas or be separate list items';
    const corrections = parts.filter((part) => !/^(?:[-+*&]|and|or)$/.test(part));
    // Any other text, such as "not", can change the meaning of the patterns.
    return corrections.every((part) => /[*/.]/.test(part)) ? createError(reason, ...corrections) : createError(reason);
  }
  if (pattern.startsWith('#')) return createError('starts with #, which makes it a comment', `\\${pattern}`);
  // Matches a route parameter such as `[id]`, but not a character class such as `[Tt]ests` or `[a-z]`.
  if (/(?:^|\/)\[{1,2}(?:\.{3})?[a-z_]\w[\w-]*\](?![\w*])/i.test(pattern)) {
    const reason = 'has brackets, which match one of the characters inside them';
    return createError(reason, pattern.replace(/(?<!\\)[[\]]/g, '\\$&'));
  }
  return undefined;
}

/** Returns the directory names at the start of `pattern`, up to the first that has a wildcard. */
export function getLiteralDirectories(pattern: string): string[] {
  const names = pattern
    .replace(/^!?\/?/, '')
    .split('/')
    .slice(0, -1);
  const wildcardIndex = names.findIndex((name) => /[*?{[\\]/.test(name));
  return wildcardIndex < 0 ? names : names.slice(0, wildcardIndex);
}
