// Parses malformed or foreign front matter leniently, for the patterns that its author intended.
import type { Span } from '../common/span.ts';

export type IntendedScope = Block & ScopeField;

interface Block {
  opening?: Line;
  closing?: Line;
  /** The lines between the delimiters. */
  lines: Line[];
}

interface ScopeField {
  key: string;
  keySpan: Span;
  /** The key's line, followed by the lines of its list items. */
  fieldLines: Line[];
  patterns: string[];
}

interface Line {
  text: string;
  span: Span;
}

const KEY_LINE = /^([ \t]*)["']?([\w-]+)["']? *[:：](.*)$/;
const SCOPE_KEY = /^(?:paths?|globs?|appl(?:y|ies)[_-]?to|file[_-]?(?:match[_-]?)?patterns?)$/i;
/** These keys declare a scope only if every value is a glob. */
const AMBIGUOUS_KEY = /^(?:files|includes?|match(?:es)?|patterns?|scope)$/i;
const YAML_LINE = /^\s*(?:[\w"'-]+ *[:：]|-|#(?! [A-Z]))|^\s+\S|^\]/;
const CLOSING_DELIMITER = /^\s*(?:-{3,}|\.{3})\s*$/;
const MAX_SCANNED_CHARACTERS = 20_000;
const MAX_LINES_BEFORE_OPENING = 8;

export function parseIntendedScope(source: string): IntendedScope | undefined {
  const block = findBlock(source.slice(0, MAX_SCANNED_CHARACTERS));
  if (!block) return undefined;
  const fields = block.lines.flatMap((line) => parseScopeField(block.lines, line) ?? []);
  const field = fields.findLast(({ key }) => key === 'paths') ?? fields[0];
  // Below the first line, "Path: src" between two thematic breaks is prose.
  const isProse = block.opening?.span.start !== 0 && /^[A-Z]/.test(field?.key ?? '');
  return field && !isProse ? { ...block, ...field } : undefined;
}

function findBlock(source: string): Block | undefined {
  const startsWithKey = /^[a-z]\w*:/.test(source);
  if (!startsWithKey && !source.includes('---')) return undefined;
  const allLines = Array.from(source.matchAll(/(?<=^|\n)[^\r\n]*/g), ({ 0: text, index }): Line => ({
    text,
    span: { start: index, end: index + text.length },
  }));
  if (startsWithKey) {
    const lines = takeYamlLines(allLines);
    const nextLine = allLines.slice(lines.length).find(({ text }) => text.trim() !== '');
    return { lines, closing: nextLine && CLOSING_DELIMITER.test(nextLine.text) ? nextLine : undefined };
  }
  // Dashes far from the top are a thematic break, and dashes after a code fence are an example.
  const openingIndex = allLines.findIndex(({ text }) => /^\s*-{3,}\w*\s*$|^\s*(?:```|~~~)/.test(text));
  const opening = allLines[openingIndex];
  const precedingLines = allLines.slice(0, openingIndex).filter(({ text }) => text.trim());
  if (!opening?.text.includes('---') || precedingLines.length > MAX_LINES_BEFORE_OPENING) return undefined;
  return { opening, ...findBlockEnd(allLines.slice(openingIndex + 1)) };
}

function findBlockEnd(lines: Line[]): Block {
  const closingIndex = lines.findIndex(({ text }) => CLOSING_DELIMITER.test(text));
  const startsBody = ({ text }: Line, index: number) =>
    /^\s*(?:```|##+ )/.test(text) || (text.trim() !== '' && !YAML_LINE.test(text) && lines[index - 1]?.text === '');
  if (closingIndex < 0 || lines.slice(0, closingIndex).some(startsBody)) return { lines: takeYamlLines(lines) };
  return { closing: lines[closingIndex], lines: lines.slice(0, closingIndex) };
}

/** A block with no closing delimiter ends at a blank line, or at a sentence such as "IMPORTANT: …". */
function takeYamlLines(lines: Line[]): Line[] {
  const isSentence = (text: string) => /^[A-Z]/.test(text) && !SCOPE_KEY.test(KEY_LINE.exec(text)?.[2] ?? '');
  return takeUntil(lines, (text) => !YAML_LINE.test(text) || CLOSING_DELIMITER.test(text) || isSentence(text));
}

function takeUntil(lines: Line[], isEnd: (text: string) => boolean): Line[] {
  const endIndex = lines.findIndex(({ text }) => isEnd(text));
  return endIndex < 0 ? lines : lines.slice(0, endIndex);
}

function parseScopeField(lines: Line[], line: Line): ScopeField | undefined {
  const [, indent = '', key = '', value = ''] = KEY_LINE.exec(line.text) ?? [];
  const isNested = indent !== '' && !/^\s/.test(lines[0]?.text ?? '');
  const isAmbiguous = AMBIGUOUS_KEY.test(key);
  if (!(isAmbiguous || SCOPE_KEY.test(key)) || (isNested && key !== 'paths')) return undefined;
  const isSiblingKey = (text: string) => !text.startsWith('-') && KEY_LINE.exec(text)?.[1] === indent;
  const itemLines = takeUntil(
    lines.slice(lines.indexOf(line) + 1),
    (text) => !/^(?:\s|-|[*+] |\]|#|$)/.test(text) || isSiblingKey(text),
  );
  const itemValues = itemLines.map(({ text }) => text.replace(/^\s*(?:-|[*+] |\w+:(?= |$))?/, ''));
  const patterns = [value, ...itemValues].flatMap(parsePatterns);
  if (patterns.length === 0) return undefined;
  if (isAmbiguous && !patterns.every((pattern) => /^\S*\*\S*$/.test(pattern))) return undefined;
  const start = line.span.start + line.text.indexOf(key);
  return { key, keySpan: { start, end: start + key.length }, fieldLines: [line, ...itemLines], patterns };
}

function parsePatterns(value: string): string[] {
  const text = value.replace(/(?:^|\s)#.*/, '').trim();
  const isFlowList = /^\[(?:\s*["'*]|\s*$|.*\]$)|^\]$|["']\s*\]$/.test(text);
  const items = (isFlowList ? text.replace(/^\[|\]$/g, '') : text).match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
  return items
    .map((item) =>
      item
        .trim()
        .replace(/^["']|["']$/g, '')
        .replaceAll('\\\\', '\\'),
    )
    .filter((item) => !/^(?:|null|~|[|>]-?|true|false|\d+)$/.test(item));
}
