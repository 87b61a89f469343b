// Formats paths and patterns so that Claude Code parses them as intended.
import type { TextEdit } from '../common/edits.ts';
import { getLineSpan } from '../common/span.ts';
import type { PathPattern } from '../syntax/path-scope.ts';
import type { Host } from '../vfs/host.ts';

/** Returns the path of `target` relative to the file at `from`, with forward slashes. */
export function getRelativePath({ fs, paths }: Host, from: string, target: string): string {
  return paths.toForwardSlashes(paths.relative(paths.dirname(fs.getRealPath(from) ?? from), target));
}

/** Returns the `@path` that imports `target` from the file at `from`. */
export function formatImport(host: Host, from: string, target: string): string {
  const relativePath = getRelativePath(host, from, target).replaceAll(' ', '\\ ');
  return /^[\w.-]/.test(relativePath) ? `@${relativePath}` : `@./${relativePath}`;
}

/** Replaces one pattern with `patterns`, escaped for the YAML quoting that surrounds it. */
export function replacePattern(source: string, { span }: PathPattern, patterns: readonly string[]): TextEdit {
  const text = patterns.join(', ');
  const before = source.slice(getLineSpan(source, span.start).start, span.start);
  const isInsideQuotes = (quote: string) => before.split(quote).length % 2 === 0;
  if (isInsideQuotes('"')) return { span, text: JSON.stringify(text).slice(1, -1) };
  if (isInsideQuotes("'")) return { span, text: text.replaceAll("'", "''") };
  const after = source.slice(span.end, getLineSpan(source, span.end).end);
  const isWholeValue = /^\s*(?:-|paths:)\s+$/.test(before) && /^\s*(?:#.*)?$/.test(after);
  return { span, text: isWholeValue && !/^[\w/][^#:]*$/.test(text) ? JSON.stringify(text) : text };
}

/** Replaces an extension such as `.mdc` or `.md.txt` with `.md`. */
export function getMarkdownPath(path: string): string {
  return path.replace(/(?:\.md)?\.(?:md|mdc|mdx|markdown|txt)$/i, '.md');
}
