// Maps each line of the text that Claude Code sends to the offset in the file that it comes from.
import { findField, getDeclarationSpan } from '../claude-code/definitions/definition-document.ts';
import { removeInvisibleCharacters } from '../claude-code/text-escaping.ts';
import { LINE_ENDING, splitLines } from '../common/line-index.ts';
import type { Span } from '../common/span.ts';
import type { ListedResult, PromptResult } from '../model/context.ts';
import type { LoadedResult } from '../model/load-result.ts';
import { parseFrontMatter } from '../syntax/front-matter.ts';
import type { FileSystem } from '../vfs/file-system.ts';

export interface SourceOffset {
  path: string;
  offset: number;
}

export interface LineOrigins {
  /** Where the item starts or is declared. It is also the origin of each line that `lines` lacks. */
  start: SourceOffset;
  /** By line index in the sent text. Truncation removes only a suffix, so this list can be longer than that text. */
  lines: SourceOffset[];
}

/** A part of a file that is sent. */
interface Excerpt extends SourceOffset {
  text: string;
}

/** In auto memory, Claude Code also converts the Unicode line and paragraph separators to line feeds. */
const MEMORY_LINE_ENDING = /\r\n?|[\n\u2028\u2029]/g;

export function findFileOrigins(fs: FileSystem, { path, role, source, document }: LoadedResult): LineOrigins {
  if (role === 'policy' && source) {
    const { start } = getDeclarationSpan(fs, { path: source, jsonPath: ['claudeMd'] });
    return { start: { path: source, offset: start }, lines: [] };
  }
  const strippedSpans = [{ start: 0, end: document.frontMatter?.span.end ?? 0 }, ...document.removed];
  const excerpts = removeSpans(path, document.source, strippedSpans);
  return { start: { path, offset: 0 }, lines: mapLines(excerpts, role === 'memory') };
}

/** Every line of a listing entry comes from the description, or from the body's first line that replaces it. */
export function findListingOrigins({ definition }: ListedResult): LineOrigins {
  const { path, document } = definition;
  const isFromBody = definition.kind !== 'subagent' && definition.descriptionFallback !== undefined;
  const offset = isFromBody ? document?.frontMatter?.span.end : findField(document, 'description')?.keySpan.start;
  return { start: { path, offset: offset ?? 0 }, lines: [] };
}

export function findPromptOrigins(fs: FileSystem, prompt: PromptResult): LineOrigins {
  const { path, declaration, text = '', sourceFiles } = prompt;
  const offset = declaration?.path === path ? getDeclarationSpan(fs, declaration).start : 0;
  const excerpts = listPromptExcerpts(fs, prompt);
  // A hook that prints JSON sends one string value, whose lines are not the file's lines.
  const isJsonValue = sourceFiles !== undefined && !joinExcerpts(excerpts).trimStart().startsWith(text);
  return {
    start: { path, offset },
    lines: isJsonValue ? splitLines(text).map(() => excerpts[0]!) : mapLines(excerpts),
  };
}

function listPromptExcerpts(fs: FileSystem, { kind, path, text, sourceFiles = [] }: PromptResult): Excerpt[] {
  const readFile = (filePath: string): Excerpt => {
    const content = fs.readFile(filePath);
    return { path: filePath, offset: 0, text: content.problem ? '' : content.text };
  };
  if (text === undefined || kind === 'language') return [];
  if (kind === 'hook') return sourceFiles.map(readFile).filter((excerpt) => excerpt.text !== '');
  const file = readFile(path);
  const frontMatter = kind === 'agent-memory' ? undefined : parseFrontMatter(file.text);
  return frontMatter ? removeSpans(path, file.text, [frontMatter.span]) : [file];
}

/** `spans` must be sorted and disjoint. */
function removeSpans(path: string, source: string, spans: Span[]): Excerpt[] {
  return [{ end: 0 }, ...spans].map(({ end }, index) => ({
    path,
    offset: end,
    text: source.slice(end, spans[index]?.start),
  }));
}

function joinExcerpts(excerpts: Excerpt[]): string {
  return excerpts.map(({ text }) => text).join('');
}

/** Returns the origin of the first visible character of each line, after the leading blank lines. */
function mapLines(excerpts: Excerpt[], isMemory = false): SourceOffset[] {
  const origins: SourceOffset[] = [];
  let lineOrigin: SourceOffset | undefined;
  for (const { path, offset, text } of excerpts) {
    let lineStart = 0;
    for (const ending of [...text.matchAll(isMemory ? MEMORY_LINE_ENDING : LINE_ENDING), undefined]) {
      const line = text.slice(lineStart, ending?.index);
      const origin = { path, offset: offset + lineStart };
      if ((isMemory ? removeInvisibleCharacters(line) : line).trim() !== '') lineOrigin ??= origin;
      if (!ending) break;
      if (lineOrigin || origins.length > 0) origins.push(lineOrigin ?? origin);
      [lineOrigin, lineStart] = [undefined, ending.index + ending[0].length];
    }
  }
  return lineOrigin ? [...origins, lineOrigin] : origins;
}
