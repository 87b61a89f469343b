import { getLineSpan, type Span } from '../common/span.ts';
import type { FrontMatter } from './front-matter.ts';
import { createGitignoreMatcher, type Matcher } from './glob-matcher.ts';
import { MAX_BRACE_RESULTS, MAX_PATTERN_CHARACTERS } from '../common/limits.ts';
import type { YamlString } from './yaml-fields.ts';

/** The files to which `paths` limits a rule. */
export interface PathScope {
  keySpan: Span;
  patterns: PathPattern[];
  matches: Matcher;
}

export interface PathPattern {
  written: string;
  span: Span;
  /** The .gitignore patterns that Claude Code derives from `written`. */
  globs: string[];
  matches: Matcher;
}

/** Returns undefined if `paths` does not limit the file, so that it always loads. */
export function parsePathScope(text: string, frontMatter: FrontMatter | undefined): PathScope | undefined {
  const field = frontMatter?.fields.findLast(({ key }) => key === 'paths');
  if (!field) return undefined;
  const { keySpan, strings } = field;
  const patterns = parsePatterns(text, strings);
  const globs = patterns.flatMap((pattern) => pattern.globs);
  return globs.every((glob) => glob === '**')
    ? undefined
    : { keySpan, patterns, matches: createGitignoreMatcher(globs) };
}

function parsePatterns(text: string, strings: readonly YamlString[]): PathPattern[] {
  let budget = MAX_BRACE_RESULTS;
  let searchFrom = 0;
  return strings.flatMap(({ value, lineStart }) =>
    splitAtCommas(value).flatMap((part): PathPattern[] => {
      const written = part.trim();
      if (written === '') return [];
      const expanded = written.length > MAX_PATTERN_CHARACTERS ? undefined : expandBraces(written, budget);
      if (expanded && written.includes('{')) budget -= expanded.length;
      const globs = (expanded ?? [written]).map((glob) => glob.replace(/\/\*\*$/, '')).filter((glob) => glob !== '');
      const span = locatePattern(text, written, lineStart, searchFrom);
      searchFrom = span.end;
      return [{ written, span, globs, matches: createGitignoreMatcher(globs) }];
    }),
  );
}

/** Compiles patterns that do not come from a file. */
export function compilePatterns(...written: string[]): Pick<PathPattern, 'globs' | 'matches'> {
  const globs = parsePatterns(
    '',
    written.map((value) => ({ value, lineStart: 0 })),
  ).flatMap((pattern) => pattern.globs);
  return { globs, matches: createGitignoreMatcher(globs) };
}

/** Returns the pattern that puts `path` in scope: the last that matches, as in a .gitignore. */
export function findMatchingPattern(scope: PathScope, path: string): PathPattern | undefined {
  if (!scope.matches(path)) return undefined;
  return scope.patterns.length === 1 ? scope.patterns[0] : scope.patterns.findLast((pattern) => pattern.matches(path));
}

/** Returns the span of `pattern` in its line, in any YAML quoting style, or else the line's whole value. */
function locatePattern(text: string, pattern: string, lineStart: number, after: number): Span {
  const { end } = getLineSpan(text, lineStart);
  const line = text.slice(lineStart, end);
  const valueStart = lineStart + (/^\s*(?:[\w-]+:|-)?\s*/.exec(line)?.[0].length ?? 0);
  const from = Math.max(valueStart, after > end ? 0 : after);
  for (const spelling of [pattern, JSON.stringify(pattern).slice(1, -1), pattern.replaceAll("'", "''")]) {
    const index = line.indexOf(spelling, from - lineStart);
    if (index >= 0) return { start: lineStart + index, end: lineStart + index + spelling.length };
  }
  return { start: valueStart, end };
}

function splitAtCommas(text: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (let i = 0; i < text.length; i += 1) {
    if (text[i] === '{') depth += 1;
    else if (text[i] === '}') depth -= 1;
    else if (text[i] === ',' && depth === 0) {
      parts.push(text.slice(start, i));
      start = i + 1;
    }
  }
  return [...parts, text.slice(start)];
}

/** Unlike brace libraries: no ranges, `{a}` is `a`, and alternatives are trimmed. Returns undefined above `budget` results. */
function expandBraces(pattern: string, budget: number): string[] | undefined {
  const results: string[] = [];
  const pending = [pattern];
  for (let next; (next = pending.pop()) !== undefined;) {
    const group = findFirstBraceGroup(next);
    if (!group) {
      results.push(next);
      continue;
    }
    const [before, after] = [next.slice(0, group.start), next.slice(group.end)];
    const alternatives = splitAtCommas(next.slice(group.start + 1, group.end - 1));
    pending.push(...alternatives.reverse().map((alternative) => before + alternative.trim() + after));
    if (results.length + pending.length > budget) return undefined;
  }
  return results;
}

function findFirstBraceGroup(pattern: string): Span | undefined {
  const start = pattern.search(/\{(?!\})/);
  for (let i = start, depth = 0; start >= 0 && i < pattern.length; i += 1) {
    if (pattern[i] === '{') depth += 1;
    else if (pattern[i] === '}' && --depth === 0) return { start, end: i + 1 };
  }
  return undefined;
}
