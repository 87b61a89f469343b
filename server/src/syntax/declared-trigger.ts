// Reads when a rule's author intends it to load, often in another tool's syntax.
import { memoizeWeak } from '../common/memoize.ts';
import type { InstructionDocument } from './instruction-document.ts';
import { parseIntendedScope, type IntendedScope } from './intended-scope.ts';

/** `on-request` means that the user or the agent selects the rule. */
export type DeclaredTrigger =
  | { kind: 'always' | 'none' }
  | { kind: 'paths'; scope: IntendedScope }
  | { kind: 'on-request'; field: RegExpExecArray };

// The syntax of Cursor, Windsurf and Kiro.
const ALWAYS_FIELD = /^(?:always_?apply *: *["']?true|(?:trigger|inclusion) *: *["']?always)/im;
const ON_REQUEST_FIELD =
  /^(?:always_?apply *: *["']?false|(?:trigger|inclusion) *: *["']?(?:manual|model_decision))["']?/im;

export function matchesAllFiles(pattern: string): boolean {
  return /^(?:\*\*?|\*\*\/\*(?:\.\*)?|\/\*\*)$/.test(pattern);
}

export function hasCarriageReturnLineEndings(source: string): boolean {
  return /^--- *\r(?!\n)/.test(source);
}

/** Preserves every offset. */
export function replaceCarriageReturns(source: string): string {
  return source.replace(/\r(?!\n)/g, '\n');
}

export const getDeclaredTrigger = memoizeWeak(
  ({ source, frontMatter }: Pick<InstructionDocument, 'source' | 'frontMatter'>): DeclaredTrigger => {
    const scope = parseIntendedScope(replaceCarriageReturns(source));
    const yaml = scope?.lines.map(({ text }) => text).join('\n') ?? source.slice(0, frontMatter?.span.end ?? 0);
    if (scope?.key !== 'paths' && ALWAYS_FIELD.test(yaml)) return { kind: 'always' };
    if (scope?.patterns.some(matchesAllFiles)) return { kind: 'none' };
    if (scope) return { kind: 'paths', scope };
    const field = ON_REQUEST_FIELD.exec(yaml);
    return field ? { kind: 'on-request', field } : { kind: 'none' };
  },
);

/** Returns why a rule has no scope: its `paths` are ignored, match every file, or are absent. */
export function classifyMissingScope(document: InstructionDocument): 'broken' | 'all' | 'none' {
  if (getDeclaredTrigger(document).kind === 'paths') return 'broken';
  const field = document.frontMatter?.fields.findLast(({ key }) => key === 'paths');
  if (!field) return 'none';
  return field.strings.length > 0 ? 'all' : 'broken';
}
