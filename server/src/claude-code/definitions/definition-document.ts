// Reads the Markdown files that define skills, commands, subagents and output styles.
import { memoizeWeak } from '../../common/memoize.ts';
import type { Span } from '../../common/span.ts';
import type { Definition, DefinitionDocument } from '../../model/context-definition.ts';
import type { Declaration } from '../../model/context.ts';
import { parseFrontMatter } from '../../syntax/front-matter.ts';
import { getJsonSpan } from '../../syntax/json-edits.ts';
import { decodeJsonText } from '../../syntax/json.ts';
import type { YamlField } from '../../syntax/yaml-fields.ts';
import type { FileContent, FileSystem } from '../../vfs/file-system.ts';
import { readTrackedFile } from '../edit-cache.ts';

export const MAX_SKILL_BYTES = 1_000_000;
const MAX_DEFINITION_BYTES = 1024 * 1024;
const MAX_DEFINITION_FRONT_MATTER_CHARACTERS = 64 * 1024;

const DOCUMENTATION_FILE = /^(?:_|(?:readme|changelog|license|contributing|index|template|claude|agents)[._])/i;

const parseDefinitionDocument = memoizeWeak((content: FileContent): DefinitionDocument => ({
  content,
  frontMatter: parseFrontMatter(content.text),
}));

export function readDefinitionFile(
  fs: FileSystem,
  path: string,
  maxBytes = MAX_DEFINITION_BYTES,
): Pick<Definition, 'document' | 'defect'> {
  const content = readTrackedFile(fs, path);
  if (content.problem === 'too-large' || (!content.problem && Buffer.byteLength(content.text) > maxBytes)) {
    return { defect: { kind: 'size-limit', part: 'file', limit: maxBytes } };
  }
  if (content.problem) return { defect: { kind: content.problem } };
  const document = parseDefinitionDocument(content);
  const limit = MAX_DEFINITION_FRONT_MATTER_CHARACTERS;
  const isOverLimit = (document.frontMatter?.yaml.end ?? 0) > limit;
  return { document, defect: isOverLimit ? { kind: 'size-limit', part: 'front-matter', limit } : undefined };
}

export function isDocumentationFile(fileName: string): boolean {
  return DOCUMENTATION_FILE.test(fileName);
}

/** Returns the text after the front matter. Claude Code keeps its comments and does not follow its imports. */
export function getDefinitionBody(document: DefinitionDocument | undefined): string {
  return document?.content.text.slice(document.frontMatter?.span.end ?? 0).trim() ?? '';
}

export function findField(document: DefinitionDocument | undefined, key: string): YamlField | undefined {
  return document?.frontMatter?.fields.findLast((field) => field.key === key);
}

/** Returns the value of `key` as JavaScript converts it to a string; undefined if it is missing or null. */
export function getFieldText(document: DefinitionDocument | undefined, key: string): string | undefined {
  const value = findField(document, key)?.value;
  return value === undefined || value === null ? undefined : convertToString(value);
}

/** Unlike `String`, accepts a mapping that has its own `toString` key. */
function convertToString(value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => convertToString(item ?? '')).join();
  return typeof value === 'object' ? '[object Object]' : `${value as string | number | boolean}`;
}

/** Returns the trimmed value of `key` if it is a scalar that is not blank. */
export function getScalarText(document: DefinitionDocument | undefined, key: string): string | undefined {
  const isScalar = typeof findField(document, key)?.value !== 'object';
  return (isScalar && getFieldText(document, key)?.trim()) || undefined;
}

export function isFieldEnabled(document: DefinitionDocument | undefined, key: string): boolean {
  return /^(?:true|yes|on|1)$/i.test(getScalarText(document, key) ?? '');
}

/** Returns the names in a string or list, split at commas and spaces outside parentheses. */
export function getFieldNames(document: DefinitionDocument | undefined, key: string): string[] | undefined {
  const field = findField(document, key);
  const strings = [field?.value].flat().filter((item) => typeof item === 'string');
  return field && strings.flatMap((text) => text.match(/(?:\([^)]*\)?|[^\s,(])+/g) ?? []);
}

export function getDeclarationSpan(fs: FileSystem, declaration: Declaration): Span {
  if ('span' in declaration) return declaration.span;
  const content = fs.readFile(declaration.path);
  return getJsonSpan(content.problem ? '' : decodeJsonText(content), declaration.jsonPath);
}
