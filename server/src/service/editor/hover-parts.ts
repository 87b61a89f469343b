// The parts that the hovers of instruction files and of skills share.
import { findMatchingFiles } from '../../analysis/pattern-matches.ts';
import { formatGlob } from '../../format/glob.ts';
import { findGlobError } from '../../claude-code/glob-errors.ts';
import { getLineSpan, type Span } from '../../common/span.ts';
import { formatCount, formatList } from '../../common/strings.ts';
import { formatPath } from '../../format/load-result.ts';
import { formatBulletList, formatCodeSpan, joinParagraphs } from '../../format/markdown.ts';
import type { ScopedFile } from '../../lint/scoped-files.ts';
import type { FrontMatter } from '../../syntax/front-matter.ts';
import { compilePatterns, type PathPattern, type PathScope } from '../../syntax/path-scope.ts';
import type { Project } from '../../workspace/project.ts';

export const MAX_SAMPLES = 5;
const MAX_GLOBS = 8;

export type SpanHover = { markdown: string; span: Span } | undefined;
type PatternBase = Pick<ScopedFile, 'directory' | 'layer'>;

/** Returns the line at `offset` if it is in the front matter or is the body's first line. */
export function findHeaderLine(source: string, frontMatter: FrontMatter | undefined, offset: number): Span | undefined {
  const line = getLineSpan(source, offset);
  const bodyStart = frontMatter?.span.end ?? source.length - source.trimStart().length;
  return line.start <= bodyStart ? line : undefined;
}

export function describeMatchedFiles(project: Project, base: PatternBase, scope: PathScope): string {
  return joinParagraphs(
    describeGlobs(project, base, scope.patterns),
    describeMatches(findMatchingFiles(project, base.directory, scope)),
  );
}

export function describePattern(project: Project, base: PatternBase, pattern: PathPattern): string {
  const { directory } = base;
  const matches = pattern.written.startsWith('!') ? undefined : findMatchingFiles(project, directory, pattern);
  const globError = matches?.length ? undefined : findGlobError(project.launch, directory, pattern.written);
  if (!globError) {
    const heading = `${formatCodeSpan(pattern.written)} is matched as in a .gitignore, ignoring case:`;
    return joinParagraphs(heading, describeGlobs(project, base, [pattern]), describeMatches(matches));
  }
  // The diagnostic on the same range explains the error.
  const { corrections = [] } = globError;
  const corrected =
    corrections.length > 0 ? findMatchingFiles(project, directory, compilePatterns(...corrections)) : [];
  return joinParagraphs(
    `${formatCodeSpan(pattern.written)} matches no file.`,
    !!corrected?.length && `Written as ${formatList(corrections.map(formatCodeSpan))}, ${describeMatches(corrected)}`,
  );
}

function describeGlobs(
  { launch }: Project,
  { directory, layer }: PatternBase,
  patterns: readonly PathPattern[],
): string {
  const globs = patterns.flatMap((pattern) => pattern.globs);
  const suffix = layer === 'user' || layer === 'managed' ? ', or wherever Claude Code starts' : '';
  return joinParagraphs(
    formatBulletList(globs, (glob) => formatGlob(glob, formatCodeSpan), MAX_GLOBS),
    `Base directory: ${formatCodeSpan(`${formatPath(launch, directory)}/`)}${suffix}.`,
  );
}

/** `matches` is undefined if the directory is not indexed. */
function describeMatches(matches: string[] | undefined): string | undefined {
  if (!matches?.length) return matches && 'No file in the project matches.';
  const heading = `${formatCount(matches.length, 'file matches', 'files match')}:`;
  return joinParagraphs(heading, formatBulletList(matches, formatCodeSpan, MAX_SAMPLES));
}
