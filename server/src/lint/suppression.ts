// Suppression comments: `<!-- effective-context-ignore CODE "text" -->` in Markdown, with an optional quoted text, and
// `# effective-context-ignore CODE` in front matter.
import { Marked } from 'marked';
import { findOwnDefinition } from '../analysis/definitions.ts';
import { getOutline } from '../analysis/file-directives.ts';
import { applyEdits, insertAt, type TextEdit } from '../common/edits.ts';
import { PARSE_TIMEOUT_MS } from '../common/limits.ts';
import { detectLineEnding } from '../common/line-index.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import { runWithTimeout } from '../common/timeout.ts';
import { editFile, type Fix } from '../fixes/fix.ts';
import { parseInstructions, type InstructionDocument } from '../syntax/instruction-document.ts';
import type { Block } from '../syntax/outline.ts';
import type { Project } from '../workspace/project.ts';
import type { Finding, Rule } from './rule.ts';

const SUPPRESSION_KEYWORD = 'effective-context-ignore';
const SUPPRESSION = new RegExp(`^(?:#|<!--)\\s*${SUPPRESSION_KEYWORD}\\s+([^:"]*)(?:"([^"\\n]+)")?`);
const MAX_SUPPRESSIONS = 1000;

interface Suppression {
  codes: string[];
  /** Where the suppressed line may start. */
  range: Span;
  /** Text that the suppressed line must contain. */
  quote?: string;
}

/** Returns the document whose suppression comments apply. A dependency cannot suppress findings about its files. */
export function getOwnDocument(project: Project, path: string): InstructionDocument | undefined {
  const file = project.getFile(path);
  if (file) return file.package ? undefined : file.document;
  const content = findOwnDefinition(project, path)?.definition.document?.content;
  return content && parseInstructions(content);
}

/** Removes the suppressed reports. Each comment suppresses the first line in its range that has a report. */
export function filterSuppressed<Report extends { span: Span }>(
  document: InstructionDocument | undefined,
  { meta }: Pick<Rule, 'meta'>,
  reports: Report[],
): Report[] {
  if (!document || reports.length === 0) return reports;
  const suppressions = parseSuppressions(document).filter(({ codes }) => codes.includes(meta.code));
  if (suppressions.length === 0) return reports;
  if (meta.wholeFile) return [];

  const { source } = document;
  const lines = reports.map(({ span }) => getLineSpan(source, span.start)).sort((a, b) => a.start - b.start);
  const suppressedOffsets = new Set<number>();
  for (const { range, quote } of suppressions) {
    const matchesQuote = ({ start, end }: Span) =>
      quote === undefined || (!suppressedOffsets.has(start) && source.slice(start, end).includes(quote));
    const line = lines.find((line) => range.start <= line.start && line.start < range.end && matchesQuote(line));
    if (line) suppressedOffsets.add(line.start);
  }
  return reports.filter(({ span }) => !suppressedOffsets.has(getLineSpan(source, span.start).start));
}

const parseSuppressions = memoizeWeak((document: InstructionDocument): Suppression[] => {
  const { source, frontMatter, comments } = document;
  const yaml = source.slice(0, frontMatter?.yaml.end ?? 0);
  const yamlComments = [...yaml.matchAll(/(?<=^|[ \t])#.*/gm)].map(({ 0: text, index }) => ({
    start: index,
    end: index + text.length,
  }));
  return [...yamlComments, ...comments]
    .filter(({ start, end }) => source.slice(start, end).includes(SUPPRESSION_KEYWORD))
    .slice(0, MAX_SUPPRESSIONS)
    .flatMap((comment) => {
      const [, codeList, quote] = SUPPRESSION.exec(source.slice(comment.start, comment.end)) ?? [];
      const codes = codeList?.match(/[a-z]+(?:-[a-z]+)*/g);
      if (!codes) return [];
      return { codes, quote, range: quote ? { ...comment, end: source.length } : getDefaultRange(document, comment) };
    });
});

/** Returns the comment's own line if it follows other text, and otherwise the block below it. */
function getDefaultRange(document: InstructionDocument, comment: Span): Span {
  const { source } = document;
  const line = getLineSpan(source, comment.start);
  if (source.slice(line.start, comment.start).trim() !== '') return line;
  const blockStart = source.length - source.slice(comment.end).trimStart().length;
  const codeBlock = getOutline(document).blocks.find(
    ({ kind, span }) => kind === 'code' && span.start <= blockStart && blockStart < span.end,
  );
  const blockLength = source.slice(blockStart).search(/\n[ \t\r]*\n(?![ \t])|$/);
  return { start: line.start, end: codeBlock?.span.end ?? blockStart + blockLength };
}

const MAX_BLOCK_CANDIDATES = 5;
const MAX_QUOTED_LINE_LENGTH = 1000;
/** Text that is safe between quotes in an HTML comment. */
const QUOTABLE_TEXT = /[\p{L}\p{N}@](?:[\p{L}\p{N} @./_,'`*]|-(?!-)){0,50}/gu;

/** Inserts a suppression comment at the nearest position that changes neither what loads nor how the file renders. */
export function createSuppressionFix(finding: Finding, rule: Rule): Fix[] {
  const { project, path } = finding;
  const document = getOwnDocument(project, path);
  const definition = findOwnDefinition(project, path)?.definition;
  const layer = project.getFile(path)?.result.layer ?? definition?.origin.layer;
  if (!document || document.content.rawBytes || !path.endsWith('.md') || layer === 'managed') return [];

  const getEdits = definition && rule.meta.wholeFile ? getDefinitionEdits : getCandidateEdits;
  const edit = getEdits(document, finding.span, rule).find((candidate) => {
    const edited = parseInstructions({ text: applyEdits(document.source, [candidate]), bom: document.content.bom });
    const shift = candidate.span.start <= finding.span.start ? candidate.text.length : 0;
    const span = { start: finding.span.start + shift, end: finding.span.end + shift };
    return (
      serializeLoadedContent(edited) === serializeLoadedContent(document) &&
      filterSuppressed(edited, rule, [{ span }]).length === 0 &&
      renderBody(edited) === renderBody(document)
    );
  });
  return edit ? [{ title: `Ignore this ${rule.meta.code} finding`, changes: editFile(path, edit) }] : [];
}

/** In a skill or subagent, an HTML comment reaches the model, and on the body's first line it can be the description. */
function getDefinitionEdits(document: InstructionDocument, span: Span, rule: Rule): TextEdit[] {
  const { source, frontMatter } = document;
  if (!frontMatter) return getCandidateEdits(document, span, rule).slice(-1);
  return [insertAt(frontMatter.yaml.start, `# ${SUPPRESSION_KEYWORD} ${rule.meta.code}${detectLineEnding(source)}`)];
}

function getCandidateEdits(document: InstructionDocument, span: Span, { meta }: Rule): TextEdit[] {
  const { source, frontMatter } = document;
  const lineEnding = detectLineEnding(source);
  const directive = `${SUPPRESSION_KEYWORD} ${meta.code}`;
  const comment = `<!-- ${directive} -->${lineEnding}`;
  const bodyStart = frontMatter?.span.end ?? 0;
  if (meta.wholeFile) {
    const separator = lineEnding.repeat(source.endsWith('\n') ? 1 : 2);
    return [insertAt(bodyStart, comment), insertAt(source.length, separator + comment)];
  }
  const line = getLineSpan(source, span.start);
  if (span.start < bodyStart) {
    const [indentation] = /^[ \t]*/.exec(source.slice(line.start, line.end))!;
    return [insertAt(line.start, `${indentation}# ${directive}${lineEnding}`)];
  }

  // Claude Code does not recognise a comment that directly follows a byte order mark.
  const insertComment = (offset: number, text: string) =>
    insertAt(offset, offset === 0 && document.content.bom ? lineEnding + text : text);
  // A comment inside a table, list or paragraph would split it, so it goes above the block and quotes its line.
  const editsAbove = [...getBlockStarts(document, line.start), bodyStart].map((offset) => {
    const quote = selectQuote(source, span, source.slice(offset, line.start));
    return insertComment(offset, quote ? `<!-- ${directive} "${quote}" -->${lineEnding}` : comment);
  });
  return [insertComment(line.start, comment), ...editsAbove];
}

/** Returns the offsets of the nearest top-level blocks before `offset`, nearest first. */
function getBlockStarts(document: InstructionDocument, offset: number): number[] {
  const { blocks } = getOutline(document);
  const isInList = (block?: Block) => block !== undefined && (block.kind === 'item' || block.indent > 0);
  const isContinuation = (block: Block, index: number) =>
    (block.kind === 'row' && !block.header) || (isInList(block) && isInList(blocks[index - 1]));
  return blocks
    .filter((block, index) => block.span.start < offset && !isContinuation(block, index))
    .slice(-MAX_BLOCK_CANDIDATES)
    .map(({ span }) => span.start)
    .reverse();
}

/** Returns text from the line of `span`, preferably text that does not occur in `textAbove`. */
function selectQuote(source: string, span: Span, textAbove: string): string | undefined {
  const line = getLineSpan(source, span.start);
  const texts = [source.slice(span.start, Math.min(span.end, line.end)), source.slice(line.start, line.end)];
  const quotes = texts
    .flatMap((text) => text.slice(0, MAX_QUOTED_LINE_LENGTH).match(QUOTABLE_TEXT) ?? [])
    .map((quote) => quote.trimEnd());
  return quotes.find((quote) => !textAbove.includes(quote)) ?? quotes[0];
}

/** Serialises all that decides what loads. Claude Code converts CRLF to LF when it removes a comment. */
function serializeLoadedContent({ text, imports, scope, tooComplex = false }: InstructionDocument): string {
  const patterns = scope?.patterns.map(({ written }) => written);
  const targets = imports.map(({ target }) => target);
  return JSON.stringify([text.replaceAll('\r\n', '\n').trim(), targets, patterns, tooComplex]);
}

/** Renders GitHub Flavored Markdown to HTML without comments and white space, only to compare structure. */
function renderBody({ source, frontMatter, tooComplex }: InstructionDocument): string | undefined {
  if (tooComplex) return undefined;
  const body = source.slice(frontMatter?.span.end ?? 0);
  const html = runWithTimeout(PARSE_TIMEOUT_MS, () => new Marked().parse(body, { async: false }));
  return html?.replace(new RegExp(`<!-- ${SUPPRESSION_KEYWORD} [^>]*>|\\s`, 'g'), '');
}
