// Reasons of two or three words, for a row that also shows a name and a cost. A tooltip has the full reason.
import type { Context } from '../claude-code/context.ts';
import { getLiteralDirectories } from '../claude-code/glob-errors.ts';
import { formatAlternatives } from '../common/strings.ts';
import type { ItemSkipReason } from '../model/context-definition.ts';
import type { PathPattern } from '../syntax/path-scope.ts';

const MAX_UNSHORTENED_LENGTH = 16;
const MAX_ABBREVIATED_LENGTH = 200;
const WORD_START = /(?<=[^…]\/)|(?<=-)(?=.*\/)/g;
/** Starts with a wildcard, with a directory that most packages have, or inside braces. */
const UNINFORMATIVE_SUFFIX = /^(?:$|\*|(?:src|lib)\/|[^{]*\})/;

const SKIP_REASONS: Record<ItemSkipReason['kind'], string> = {
  missing: 'no such file',
  'broken-link': 'broken symlink',
  folder: 'a directory',
  special: 'not a regular file',
  'too-large': 'over 4 MiB',
  unreadable: 'unreadable',
  empty: 'empty',
  'too-deep': 'imported too deep',
  'file-type': 'file type not imported',
  'already-loaded': 'already loaded',
  'being-read': 'the file being read',
  variable: 'disabled by a variable',
  setting: 'disabled by a setting',
  excluded: 'excluded',
  denied: 'denied',
  external: 'external',
  shadowed: 'shadowed',
  'same-text': 'duplicate text',
  'awaits-read': 'needs a read',
  'pattern-missed': 'no match',
  'read-outside': 'file outside the project',
  'other-folder': 'other directory',
  'outside-launch-folder': 'other directory',
  'not-instructions': 'not imported',
  'main-checkout': 'main checkout',
  'worktree-root': 'worktree root',
  'config-moved': 'CLAUDE_CONFIG_DIR',
  'added-off': 'added directory',
  'not-markdown': 'not .md',
  subagent: 'not for this reader',
  'access-method': 'Read tool only',
  'additional-directory': 'additionalDirectories',
  misnamed: 'misnamed',
  misplaced: 'misplaced',
  'name-taken': 'name taken',
  'same-file': 'duplicate',
  'beside-skill-file': 'beside SKILL.md',
  'built-in-name': 'built-in name',
  'invalid-name': 'invalid name',
  'invalid-front-matter': 'invalid YAML',
  'model-invocation-disabled': 'user only',
  'missing-field': 'missing field',
  'invalid-field': 'invalid field',
  'size-limit': 'too large',
  'git-ignored': 'ignored by git',
  'launch-directory-only': 'other launch directory',
  'awaits-tool-call': 'after a tool call',
  'main-agent-only': 'main session only',
  'not-selected': 'not selected',
  'tool-unavailable': 'tool unavailable',
  'not-found': 'not found',
  'forced-style': 'overridden by a plugin',
  'hook-matcher': 'other matcher',
  'hook-option': 'adds no context',
  'hook-file-unreadable': 'unreadable file',
  'no-hook-output': 'adds no context',
  'duplicate-hook': 'duplicate',
  'untrusted-directory': 'project not trusted',
  'unknown-marketplace': 'unknown marketplace',
  'not-in-marketplace': 'not in marketplace',
  'not-installed': 'not installed',
  'invalid-manifest': 'invalid plugin.json',
};

export function formatShortSkipReason(reason: ItemSkipReason): string {
  if (reason.kind === 'missing-field') return `no ${reason.field}`;
  return reason.kind === 'subagent' ? `not for ${reason.name}` : SKIP_REASONS[reason.kind];
}

/**
 * Returns ever shorter texts for `patterns`, which match from `baseDirectory`. A long pattern omits the leading
 * directories that it shares with the file being read, so that it starts where it differs.
 */
export function formatShortPatterns(
  { launch, file }: Pick<Context, 'launch' | 'file'>,
  baseDirectory: string,
  patterns: readonly PathPattern[],
): string[] {
  const fileSegments = (file && launch.host.paths.getSubpath(baseDirectory, file)?.split('/')) || [];
  const shortenPattern = ({ written }: PathPattern) => {
    let count = 0;
    let rest = written;
    const directories = getLiteralDirectories(written);
    const lastInformativeIndex = directories.findLastIndex((directory) => !UNINFORMATIVE_SUFFIX.test(`${directory}/`));
    for (const directory of directories.slice(0, Math.max(lastInformativeIndex, 0))) {
      const isShared = directory === fileSegments[count] && rest.startsWith(`${directory}/`);
      if (!isShared || rest.length <= MAX_UNSHORTENED_LENGTH) break;
      rest = rest.slice(directory.length + 1);
      count += 1;
    }
    return count > 0 ? `…/${rest}` : written;
  };
  const shortened = patterns.map(shortenPattern);
  const others = patterns.length > 1 ? ' or…' : '';
  return [formatAlternatives(shortened), ...listSuffixes(shortened[0] ?? '').map((suffix) => suffix + others)];
}

/** Returns `pattern`, and each suffix of it that starts with a file name or with a word of a directory's name. */
function listSuffixes(pattern: string): string[] {
  if (pattern.length > MAX_ABBREVIATED_LENGTH) return [pattern];
  const suffixes = Array.from(pattern.matchAll(WORD_START), ({ index }) => pattern.slice(index));
  return [pattern, ...suffixes.filter((suffix) => !UNINFORMATIVE_SUFFIX.test(suffix)).map((suffix) => `…${suffix}`)];
}
