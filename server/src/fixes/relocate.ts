import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { Host } from '../vfs/host.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import { getOutline } from '../analysis/file-directives.ts';
import { applyEdits, type TextEdit } from '../common/edits.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { uniqueBy } from '../common/memoize.ts';
import { blankSpans, type Section } from '../syntax/outline.ts';
import type { Span } from '../common/span.ts';
import { formatImport, getRelativePath } from './path-syntax.ts';
import { crossesWrapper } from './wrappers.ts';

export interface Move {
  host: Host;
  from: string;
  to: string;
  document: InstructionDocument;
  span: Span;
  /** Converts imports to Markdown links, since Claude Code does not resolve imports in a skill. */
  importsAsLinks?: boolean;
}

const LINK =
  /(\]\(\s{0,9}<?|^ {0,3}\[[^\]\n^]{1,200}\]:[ \t]{0,9}<?| (?:src|href)=["'])((?<=<)[^>\n]{1,1000}|(?<=")[^"\n]{1,1000}|(?<=')[^'\n]{1,1000}|(?:[^\s()<>]|\([^\s()]{0,200}\)){1,1000})/gm;
const DEFINITION = /^ {0,3}(\[[^\]\n]{1,200}\]):.*/gm;
/** A definition has nothing after its target but a title. */
const AFTER_TARGET = /^>?[ \t]*(?:["'(\r\n]|$)/;
const LABEL = /\[[^[\]\n]{1,200}\]/g;

/** Returns the text of `move.span` with its links rebased to `move.to`, and the edits that remove it from its file. */
export function relocateSection(move: Move): { text: string; edits: TextEdit[] } | undefined {
  const { document } = move;
  const { source } = document;
  const span = includeLeadingComments(document, move.span);
  const isInSection = (other: Span) => other.start >= span.start && other.end <= span.end;
  const prose = maskCodeAndImports(document);
  if (crossesWrapper(prose, span)) return undefined;
  const links = findLinks(prose);
  const { sections } = getOutline(document);
  const movedSections = sections.filter(({ heading }) => isInSection(heading));
  const anchors = new Set(movedSections.map(({ title }) => `#${createSlug(title)}`));

  // A link or footnote definition must exist in each file that uses its label.
  const lineEnding = detectLineEnding(source);
  const definitions = findDefinitions(prose);
  const movedLabels = findLabels(prose.slice(span.start, span.end));
  const remainingLabels = findLabels(`${prose.slice(0, span.start)}\n${prose.slice(span.end)}`);
  const copiedDefinitions = definitions.filter(
    (definition) => !isInSection(definition.span) && movedLabels.has(definition.label),
  );
  const retainedDefinitions = definitions.filter(
    (definition) => isInSection(definition.span) && remainingLabels.has(definition.label),
  );
  const retainedLines = retainedDefinitions.map(
    (definition) => source.slice(definition.span.start, definition.span.end) + lineEnding + lineEnding,
  );

  const extractEdited = (within: Span, edits: TextEdit[]) => {
    const shifted = edits
      .filter((edit) => edit.span.start >= within.start && edit.span.end <= within.end)
      .map(({ span: { start, end }, text }) => ({
        span: { start: start - within.start, end: end - within.start },
        text,
      }));
    return applyEdits(source.slice(within.start, within.end), shifted).trimEnd();
  };
  const getLinkEdits = (link: Link) => rebaseLink(move, link, anchors);
  const section = extractEdited(span, [
    ...rebaseImports(move),
    ...links.filter((link) => isInSection(link.span)).flatMap(getLinkEdits),
  ]);
  const backLinks = links
    .filter((link) => !isInSection(link.span) && anchors.has(normalizeAnchor(link.target)))
    .map((link) => ({
      span: link.span,
      text: encodeLink(getRelativePath(move.host, move.from, move.to)) + link.target,
    }));
  return {
    text: [
      ...getParentHeadings(sections, move.span),
      section,
      ...copiedDefinitions.map((definition) => extractEdited(definition.span, definition.links.flatMap(getLinkEdits))),
    ].join(lineEnding + lineEnding),
    edits: [{ span, text: getSeparator(source, span, lineEnding) + retainedLines.join('') }, ...backLinks],
  };
}

/** Returns the enclosing headings below the title, which give the section its meaning. Imports in them are escaped. */
function getParentHeadings(sections: readonly Section[], { start }: Span): string[] {
  return sections
    .filter(({ level, span }) => level > 1 && span.start < start && start < span.end)
    .map(({ level, title }) => `${'#'.repeat(level)} ${title.replace(/(?<=^|\s)@\S+/g, '`$&`')}`);
}

/** A comment on the line above a heading, such as one that suppresses a finding, belongs to that heading. */
function includeLeadingComments({ comments, source }: InstructionDocument, { start, end }: Span): Span {
  const getCommentStart = (offset: number) => {
    const above = comments.findLast((comment) => comment.end <= offset);
    const isAbove =
      above &&
      /^\r?\n$/.test(source.slice(above.end, offset)) &&
      (above.start === 0 || source[above.start - 1] === '\n');
    return isAbove ? above.start : offset;
  };
  return { start: getCommentStart(start), end: end === source.length ? end : getCommentStart(end) };
}

/** Returns the line ending that keeps the text before and after the removed span in separate paragraphs. */
function getSeparator(source: string, { start, end }: Span, lineEnding: string): string {
  const isAfterText = /\S[ \t]*\r?\n$/.test(source.slice(Math.max(0, start - 100), start));
  return isAfterText && end < source.length ? lineEnding : '';
}

/** Returns the source with code and imports masked, since neither contains links. */
function maskCodeAndImports(document: InstructionDocument): string {
  const code = getOutline(document).blocks.filter(({ kind }) => kind === 'code');
  const spans = [...code, ...document.imports].map(({ span }) => span);
  return blankSpans(document.source, spans).replace(/`[^`\n]{1,500}`/g, (span) => '_'.repeat(span.length));
}

interface Link {
  target: string;
  span: Span;
}

function findLinks(prose: string, offset = 0): Link[] {
  return [...prose.matchAll(LINK)].flatMap(({ 0: match, 1: prefix = '', 2: target = '', index }) => {
    const end = index + match.length;
    // "[Note]: keep it short" is prose.
    if (prefix.includes(']:') && !AFTER_TARGET.test(prose.slice(end, end + 20))) return [];
    return { target, span: { start: offset + end - target.length, end: offset + end } };
  });
}

function findDefinitions(prose: string): { label: string; span: Span; links: Link[] }[] {
  return [...prose.matchAll(DEFINITION)].flatMap(({ 0: line, 1: label = '', index }) => {
    const links = findLinks(line, index);
    const span = { start: index, end: index + line.length };
    return links.length > 0 || label.startsWith('[^') ? { label: label.toLowerCase(), span, links } : [];
  });
}

const findLabels = (prose: string) => new Set(prose.toLowerCase().match(LABEL));

/** An anchor may be written in upper case or with percent-encoding. */
function normalizeAnchor(target: string): string {
  return unescape(target).toLowerCase();
}

function rebaseLink({ host, from, to }: Move, { target, span }: Link, movedAnchors: ReadonlySet<string>): TextEdit[] {
  if (/^(?:[a-z][\w+.-]*:|[/~{$])/i.test(target) || movedAnchors.has(normalizeAnchor(target))) return [];
  if (target.startsWith('#')) return [{ span, text: encodeLink(getRelativePath(host, to, from)) + target }];
  // The target keeps its encoding and is prefixed with the path to its original base directory.
  const relativeBase = encodeLink(getRelativePath(host, to, host.paths.dirname(host.fs.getRealPath(from) ?? from)));
  return [{ span, text: posix.join(relativeBase, target) }];
}

function rebaseImports({ host, from, to, document, importsAsLinks }: Move): TextEdit[] {
  const { fs, paths } = host;
  const directory = paths.dirname(fs.getRealPath(from) ?? from);
  // The other mentions are handles and package names.
  const fileImports = document.imports.filter(
    ({ target }) =>
      !/^[~/]/.test(target) &&
      (/^\.\.?\/|\.md$/.test(target) || fs.getKind(paths.resolve(directory, target)) === 'file'),
  );
  return uniqueBy(fileImports, ({ span }) => span.start).map(({ target, span }) => {
    const path = paths.resolve(directory, target);
    if (!importsAsLinks) return { span, text: formatImport(host, to, path) };
    const anchor = /^#[\w-]+/.exec(document.source.slice(span.end, span.end + 200))?.[0] ?? '';
    const text = `[${target}](${encodeLink(getRelativePath(host, to, path))}${anchor})`;
    return { span: { ...span, end: span.end + anchor.length }, text };
  });
}

function encodeLink(path: string): string {
  return path.replace(
    /[\s()%#]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

/** Converts a heading to a link anchor or a file name. */
export function createSlug(title: string): string {
  return title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .trim()
    .replace(/\s/g, '-');
}
