// Rewrites malformed or foreign front matter so that Claude Code reads the intended patterns.
import { applyEdits, type TextEdit } from '../common/edits.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import type { IntendedScope } from '../syntax/intended-scope.ts';
import { formatFrontMatterFields } from './front-matter.ts';

/** Returns the smallest edit after which `paths` is a list of exactly the quoted `scope.patterns`. No text is lost. */
export function repairFrontMatter(source: string, scope: IntendedScope): TextEdit | undefined {
  const { key, keySpan, closing, fieldLines, patterns } = scope;
  // A list cannot express nested keys such as `include` and `exclude`.
  if (fieldLines.slice(1).some(({ text }) => /^[\s-]*\w+:(?: |$)/.test(text))) return undefined;
  const fieldText = fieldLines.map(({ text }) => text).join('\n');
  const isQuotedList =
    /:\s*[[-]/.test(fieldText) &&
    patterns.every((pattern) => fieldText.includes(`"${pattern}"`) || fieldText.includes(`'${pattern}'`));
  const edits = [
    ...(key !== 'paths' && closing && isQuotedList ? [{ span: keySpan, text: 'paths' }] : []),
    rewriteFrontMatter(source, scope, (line) => line),
    rewriteFrontMatter(source, scope, convertToValidYaml),
  ];
  return edits.find((edit) => {
    const parsed = parseInstructions({ text: applyEdits(source, [edit]), bom: false }).scope?.patterns ?? [];
    return String(parsed.map(({ written }) => written)) === String(patterns);
  });
}

/** Writes the front matter at the top of the file, followed by any text that preceded it. */
function rewriteFrontMatter(source: string, scope: IntendedScope, convertLine: (line: string) => string): TextEdit {
  const { opening, closing, lines, fieldLines, patterns } = scope;
  const lineEnding = detectLineEnding(source);
  const comments = fieldLines.flatMap(({ text }) => /(?:^|\s)(#.*)/.exec(text)?.[1] ?? []);
  const pathsField = [...comments, formatFrontMatterFields({ paths: patterns }, lineEnding)].join(lineEnding);
  const indent = /^\s*/.exec(lines[0]?.text ?? '')?.[0] ?? '';
  const yamlLines = lines.map((line) => {
    if (line === fieldLines[0]) return pathsField;
    return fieldLines.includes(line) ? '' : convertLine(line.text.replace(indent, '')) + lineEnding;
  });
  const blockEnd = (closing ?? lines.at(-1)!).span.end;
  const precedingText = source.slice(0, opening?.span.start ?? 0);
  return {
    span: { start: 0, end: blockEnd + (/^\r?\n/.exec(source.slice(blockEnd, blockEnd + 2))?.[0].length ?? 0) },
    text: `---${lineEnding}${yamlLines.join('')}---${lineEnding}${precedingText.trim() === '' ? '' : precedingText}`,
  };
}

/** Quotes a value that may be invalid, and comments out a line that is neither a field nor a list item. */
function convertToValidYaml(line: string): string {
  const [, key, value] = /^([\w-]+): +(.+)$/.exec(line) ?? [];
  if (!key || !value) return /^(?:\s*#.*|[\w-]+:\s*|\s*|\s+- [\w"'].*)$/.test(line) ? line : `# ${line}`;
  const isValid = /^(?:[\w /.,()-]*|"[^"\\]*"|'[^']*')$/.test(value) && !value.includes('---');
  return isValid ? line : formatFrontMatterFields({ [key]: value }, '');
}
