// The sentences of a loaded file that reach the model, with their offsets in the source text.
import { isWithheldFile, maskSecrets } from '../claude-code/secrets.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { countOccurrences } from '../common/line-index.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { parseDirectives, parseSentences, type Directive, type Sentence } from '../directives/sentences.ts';
import type { Source } from '../directives/sources.ts';
import type { LoadedResult } from '../model/load-result.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import { parseOutline, type Outline } from '../syntax/outline.ts';

export interface LoadedSource extends Source {
  result: LoadedResult;
  isForeign: boolean;
  /** Set if the text is part of the system prompt, and not an instruction file. */
  promptKind?: 'output-style' | 'agent-prompt';
}

type DocumentFile = Pick<LoadedResult, 'path' | 'document'> & Partial<Pick<LoadedResult, 'role'>>;

const LAYER_SPECIFICITY = { managed: 0, user: 1, memory: 2, ancestor: 3, added: 3, project: 4, local: 5, nested: 6 };
const DEPTH_SPECIFICITY = 10;
const PROBE_LENGTH = 200;
const NO_SENTENCES: readonly Sentence[] = [];

/** Returns the spans of the front matter and the top-level comments. */
export function getStrippedSpans({ frontMatter, comments }: InstructionDocument): Span[] {
  return frontMatter ? [frontMatter.span, ...comments] : comments;
}

export const getOutline = memoizeWeak((document: InstructionDocument): Outline =>
  parseOutline(document.source, getStrippedSpans(document)),
);

/** Whether the file is Markdown that may be analyzed and quoted. */
export function isProse({ host }: LaunchConfiguration, { path, document, role = 'import' }: DocumentFile): boolean {
  return !document.content.rawBytes && !isWithheldFile(host, { path, role });
}

function selectLoaded(
  launch: LaunchConfiguration,
  result: LoadedResult,
  parse: (outline: Outline) => Sentence[],
): readonly Sentence[] {
  if (!isProse(launch, result)) return NO_SENTENCES;
  const sentences = parse(getOutline(result.document));
  if (!result.truncated) return sentences;
  const truncationOffset = getTruncationOffset(result.document, result.text);
  return sentences.filter(({ span }) => span.start < truncationOffset);
}

export function getSentences(launch: LaunchConfiguration, result: LoadedResult): readonly Sentence[] {
  return selectLoaded(launch, result, parseSentences);
}

export function getDirectives(launch: LaunchConfiguration, result: LoadedResult): readonly Directive[] {
  return selectLoaded(launch, result, parseDirectives);
}

/** Returns the text of the first directive for quoting, without Markdown and secrets. */
export function getFirstDirective(launch: LaunchConfiguration, file: DocumentFile): string | undefined {
  const directive = isProse(launch, file) ? parseDirectives(getOutline(file.document))[0] : undefined;
  return directive && maskSecrets(directive.text.replace(/\*\*|`/g, ''));
}

/** Returns the source offset at which `loadedText`, a prefix of the document's trimmed text, ends. */
export function getTruncationOffset(document: InstructionDocument, loadedText: string): number {
  const { source, text, frontMatter, removed } = document;
  const trimmedText = text.trimStart();
  const bodyStart = frontMatter?.span.end ?? 0;
  const endsAtLineEnd = /^[^\S\n]*\n/.test(trimmedText.slice(loadedText.length, loadedText.length + PROBE_LENGTH));
  // A first line that exceeds the limit is truncated inside the line.
  if (!endsAtLineEnd && !loadedText.includes('\n'))
    return source.indexOf(loadedText.slice(0, PROBE_LENGTH), bodyStart) + loadedText.length;

  const leadingWhitespace = text.slice(0, text.length - trimmedText.length);
  let remainingLines = countOccurrences(leadingWhitespace + loadedText, '\n') + 1;
  let offset = bodyStart;
  let removedIndex = 0;
  while (remainingLines > 0) {
    const lineEnd = source.indexOf('\n', offset);
    const removedSpan = removed[removedIndex];
    if (removedSpan && (lineEnd < 0 || removedSpan.start <= lineEnd)) {
      offset = removedSpan.end;
      removedIndex++;
    } else if (lineEnd < 0) {
      return source.length;
    } else {
      offset = lineEnd + 1;
      remainingLines--;
    }
  }
  return offset;
}

/** Returns a loaded file in the form that comparisons need. A dependency's file applies to the whole project. */
export function createDirectiveSource(
  launch: LaunchConfiguration,
  result: LoadedResult,
  isForeign: boolean,
): LoadedSource {
  const directory = launch.host.paths.getSubpath(launch.root, result.directory);
  const patterns = result.scoped ? result.document.scope?.patterns.map(({ written }) => written) : undefined;
  const patternScope = patterns?.map((pattern) => (directory ? `${directory}/${pattern.replace(/^\//, '')}` : pattern));
  const depth = (directory?.split('/').length ?? 0) + (result.scoped ? 1 : 0);
  return {
    result,
    isForeign,
    path: result.path,
    sentences: getSentences(launch, result),
    directives: getDirectives(launch, result),
    specificity: isForeign ? -1 : LAYER_SPECIFICITY[result.layer] + depth * DEPTH_SPECIFICITY,
    scope: isForeign ? [] : (patternScope ?? (directory ? [directory] : [])),
    isGlobal: result.layer === 'user' || result.layer === 'managed',
  };
}
