// Rewrites the front matter of a skill, command or subagent so that Claude Code reads what its author wrote.
import { applyEdits, insertAt, type TextEdit } from '../common/edits.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { getLineSpan } from '../common/span.ts';
import type { DefinitionDocument } from '../model/context-definition.ts';
import { parseFrontMatter } from '../syntax/front-matter.ts';
import { parseYamlFields } from '../syntax/yaml-fields.ts';
import { formatFrontMatter, formatFrontMatterFields } from './front-matter.ts';

export interface FrontMatterRepair {
  edit: TextEdit;
  /** False if the repair had to guess where the front matter starts or ends. */
  isCertain: boolean;
}

/** One top-level key with its continuation lines. `key` is undefined for the comments above the first key. */
interface FieldLines {
  key?: string;
  lines: string[];
}

const MAX_SCANNED_CHARACTERS = 30_000;
const OPENING = /^[ \t]*-{3,}[ \t]*\r?\n(?=\s*(?:#.*\r?\n)*[\w-]+ *:)/m;
const DELIMITER = /^-{3,}\s*$/;
/** `user:` and `assistant:` start the lines of an example dialogue in a description. */
const KEY = /^(?!(?:user|assistant|https?):)([a-z][\w-]*) *:/;
/** A code fence or a heading after a blank line. Text that a key follows is a YAML comment instead. */
const BODY_START = /\n\r?\n(?:```|#+ .*\r?\n\s*^(?![\s#]|[a-z][\w-]* *:).)/m;
const TEXT_KEYS = ['name', 'description', 'when_to_use'];

/** Returns undefined unless the result has every key that was written, and a description that is a string. */
export function repairDefinitionFrontMatter(source: string): FrontMatterRepair | undefined {
  const opening = OPENING.exec(source.slice(0, MAX_SCANNED_CHARACTERS));
  const precedingText = source.slice(0, opening?.index).trim();
  if (!opening || precedingText.includes('```')) return undefined;
  const start = opening.index + opening[0].length;
  const allLines = source.slice(start, MAX_SCANNED_CHARACTERS).split(/(?<=\n)/);
  const { lines, closing } = findBlockEnd(allLines);
  const fields = groupFieldLines(lines);
  const span = { start: 0, end: start + lines.join('').length + (closing?.length ?? 0) };
  if (span.end >= MAX_SCANNED_CHARACTERS) return undefined;

  const lineEnding = detectLineEnding(source);
  const edit = [false, true]
    .map((quotesAll): TextEdit => {
      const yaml = fields.map((field) => repairField(field, lineEnding, quotesAll)).join('');
      return { span, text: `---${lineEnding}${yaml}---${lineEnding}${precedingText && precedingText + lineEnding}` };
    })
    .find((candidate) => hasFields(applyEdits(source, [candidate]), fields));
  const isUnambiguousEnd = closing !== undefined || fields.every(({ lines: [, ...rest] }) => rest.every(isIndented));
  return edit && { edit, isCertain: isUnambiguousEnd && /^(?:<!--[^]*-->)?$/.test(precedingText) };
}

/** A block without a closing delimiter ends at its first blank line or heading. */
function findBlockEnd(lines: string[]): { lines: string[]; closing?: string } {
  const closingIndex = lines.findIndex((line) => DELIMITER.test(line));
  if (closingIndex >= 0 && !BODY_START.test(lines.slice(0, closingIndex).join('')))
    return { lines: lines.slice(0, closingIndex), closing: lines[closingIndex] };
  const endIndex = lines.findIndex((line) => /^\s*$|^#/.test(line));
  return { lines: endIndex < 0 ? lines : lines.slice(0, endIndex) };
}

function groupFieldLines(lines: string[]): FieldLines[] {
  const fields: FieldLines[] = [];
  for (const line of lines) {
    const key = KEY.exec(line)?.[1];
    if (key !== undefined || fields.length === 0) fields.push({ key, lines: [] });
    fields.at(-1)!.lines.push(line);
  }
  return fields;
}

function isIndented(line: string): boolean {
  return /^[\s-]/.test(line);
}

/** Keeps a valid field as written, and converts invalid text to one quoted string. */
function repairField({ key, lines }: FieldLines, lineEnding: string, quotesAll: boolean): string {
  const written = lines.join('').replace(/(?<!\n)$/, lineEnding);
  if (key === undefined) return written;
  const parsed = parseYamlFields(written, 0)?.fields ?? [];
  const value = parsed.length === 1 ? parsed[0]!.value : undefined;
  const isText = TEXT_KEYS.includes(key);
  if (typeof value === 'string' && (quotesAll || written.includes('---')))
    return formatFrontMatterFields({ [key]: value }, lineEnding);
  if (typeof value === 'string' || (value !== undefined && !isText)) return written;

  const text = written.replace(KEY, '').replace(/^\s*[|>][+-]?(?=\s*\n)/, '');
  const textLines = text.trim().split(/\s*\n\s*/);
  if (isText) return formatFrontMatterFields({ [key]: removeQuotes(textLines.join('\n')) }, lineEnding);
  if (textLines.every((line) => line.startsWith('- ') && !line.includes(': ')))
    return formatFrontMatterFields({ [key]: textLines.map((line) => removeQuotes(line.slice(2).trim())) }, lineEnding);
  // Quotes would change the meaning of a nested mapping or of a flow collection.
  const isScalar = textLines.length === 1 && (key === 'argument-hint' || !/^[[{]|^-/.test(textLines[0]!));
  return isScalar ? formatFrontMatterFields({ [key]: removeQuotes(textLines[0]!) }, lineEnding) : written;
}

/** Removes the quotes around `text`, or an opening quote that is never closed. */
function removeQuotes(text: string): string {
  return text.replace(/^(["'])([^]*)\1$/, '$2').replace(/^(["'])(?![^]*\1)/, '');
}

function hasFields(source: string, expected: FieldLines[]): boolean {
  const actual = parseFrontMatter(source)?.fields ?? [];
  const hasTextValues = actual.every(({ key, value }) => !TEXT_KEYS.includes(key) || typeof value === 'string');
  return hasTextValues && String(actual.map(({ key }) => key)) === String(expected.flatMap(({ key }) => key ?? []));
}

/** Sets `values` in valid front matter, or writes new front matter. An existing field must be on one line. */
export function setDefinitionFields(
  { content: { text }, frontMatter }: DefinitionDocument,
  values: Record<string, string>,
): TextEdit[] {
  const lineEnding = detectLineEnding(text);
  if (!frontMatter) return [insertAt(0, formatFrontMatter(values, lineEnding))];
  return Object.entries(values).map(([key, value]) => {
    const line = formatFrontMatterFields({ [key]: value }, lineEnding);
    const existing = frontMatter.fields.findLast((field) => field.key === key);
    if (!existing) return insertAt(frontMatter.yaml.start, line);
    return { span: getLineSpan(text, existing.keySpan.start), text: line.trimEnd() };
  });
}
