import * as jsonc from 'jsonc-parser';
import { LineIndex } from '../common/line-index.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import { getJsonSpan, parseJsonTree, type JsonPath } from '../syntax/json-edits.ts';
import type { ParsedSettings } from './settings.ts';

export interface JsonProblem {
  kind: 'comment' | 'trailing-comma' | 'syntax' | 'type';
  span: Span;
  /** A noun phrase, such as "a trailing comma". */
  description: string;
  path?: JsonPath;
}

/** Returns the errors that make Claude Code ignore a settings file. */
export function getSettingsProblems({ text, ignored }: Pick<ParsedSettings, 'text' | 'ignored'>): JsonProblem[] {
  if (ignored?.kind === 'syntax') return findJsonSyntaxProblems(text);
  return (ignored?.kind === 'types' ? ignored.faults : []).map(({ path, expected }) => ({
    kind: 'type',
    span: getJsonSpan(text, path),
    description: `a value of the wrong type (${path.join('.') || 'the top level'} must be ${expected})`,
    path,
  }));
}

export function findJsonSyntaxProblems(text: string): JsonProblem[] {
  const errors: jsonc.ParseError[] = [];
  parseJsonTree(text, errors);
  const problems = new Map<number, JsonProblem>();
  const commentStartsByEnd = new Map<number, number>();
  for (const { error, offset, length } of errors) {
    const errorName = jsonc.printParseErrorCode(error);
    const span = { start: offset, end: offset + length };
    const comma = /[\]}]/.test(text.charAt(offset)) ? findPrecedingComma(text, offset, commentStartsByEnd) : undefined;
    if (errorName === 'InvalidCommentToken') {
      commentStartsByEnd.set(skipWhitespaceBackwards(text, span.end), offset);
      problems.set(offset, { kind: 'comment', span, description: 'a comment' });
    } else if (comma !== undefined) {
      problems.set(comma, {
        kind: 'trailing-comma',
        span: { start: comma, end: comma + 1 },
        description: 'a trailing comma',
      });
    } else {
      // Later errors are usually consequences of this one.
      const what = `a syntax error (${errorName.replace(/\B[A-Z]/g, ' $&').toLowerCase()})`;
      return [...problems.values(), { kind: 'syntax', span, description: what }];
    }
  }
  if (problems.size > 0) return [...problems.values()];
  return [{ kind: 'syntax', span: getLineSpan(text, 0), description: 'a top-level value that is not an object' }];
}

/** Returns the offset of a comma that only whitespace and comments separate from `offset`. */
function findPrecedingComma(
  text: string,
  offset: number,
  commentStartsByEnd: ReadonlyMap<number, number>,
): number | undefined {
  let end = skipWhitespaceBackwards(text, offset);
  while (commentStartsByEnd.has(end)) end = skipWhitespaceBackwards(text, commentStartsByEnd.get(end)!);
  return text[end - 1] === ',' ? end - 1 : undefined;
}

function skipWhitespaceBackwards(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

/** For example "line 3 has a trailing comma". */
export function formatJsonProblem(text: string, { span, description: what }: JsonProblem): string {
  return `line ${new LineIndex(text).getPosition(span.start).line + 1} has ${what}`;
}
