// Classifies each `@` that loads nothing. The import rules share this, so that one `@` gets at most one finding.
import { getImportResults } from '../analysis/imports.ts';
import { getSurroundingText, isMention, isProseExtension } from '../claude-code/author-intent.ts';
import { resolveImportPath } from '../claude-code/load-pass.ts';
import { countOccurrences } from '../common/line-index.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { isSkipped, type SkippedResult } from '../model/load-result.ts';
import type { Mention } from '../syntax/imports.ts';
import type { LoadedProjectFile, Project } from '../workspace/project.ts';
import { suggestImportTargets, type Suggestions } from './import-suggestions.ts';

export type ImportFailure = SkippedImport | MisparsedImport | MissingImport;

export interface SkippedImport {
  kind: 'skipped';
  span: Span;
  result: SkippedResult;
}

/** The text names an existing file, but Claude Code does not parse it as an import of that file. */
export interface MisparsedImport {
  kind: 'misparsed';
  span: Span;
  target: string;
  container: Mention['container'];
  /** The text between the `@` and the path. */
  prefix: string;
  /** The path that Claude Code parses instead, if any. */
  parsedPath?: string;
}

export interface MissingImport {
  kind: 'missing';
  span: Span;
  result: SkippedResult;
  suggestions: Suggestions;
}

const MAX_EXAMINED_IMPORTS = 2000;
/** In a code sample, `@lib/db.ts` is a module alias. */
const MODULE_SPECIFIER_PREFIX = /\b(?:(?:import|export)\b.* from +|import +|(?:import|require|mock)\( *)["']$/;
const CLOSING_DELIMITERS: Record<string, string> = {
  '"': '"',
  "'": "'",
  '`': '`',
  '(': ')',
  '[': ']',
  '<': '>',
  '{': '}',
};

const getFailureCache = memoizeWeak((project: Project) =>
  memoizeWeak((file: LoadedProjectFile) => [...classifyImports(project, file), ...classifyMentions(project, file)]),
);

export function getImportFailures(project: Project, file: LoadedProjectFile): ImportFailure[] {
  return getFailureCache(project)(file);
}

/** With `repositoryOnly`, files outside the repository are hidden, so a target there may exist although it is missing. */
export function isHiddenTarget({ options, host, root }: Project, { result }: MissingImport): boolean {
  return options.repositoryOnly === true && !host.paths.contains(root, result.path);
}

/** Returns whether the target is hidden and the import does not appear to mean a file inside the repository. */
export function isUnverifiableImport(project: Project, failure: ImportFailure): boolean {
  if (failure.kind !== 'missing' || !isHiddenTarget(project, failure)) return false;
  const { fs, paths } = project.host;
  const { target } = failure.result.importSite!.written;
  const isRootRelative = /^\/[^/]+/.test(target) && fs.getKind(paths.join(project.root, target, '..')) === 'directory';
  return target.startsWith('~') || !(failure.suggestions.isCertain || isRootRelative);
}

function classifyImports(project: Project, file: LoadedProjectFile): ImportFailure[] {
  const skippedResults = getImportResults(file).filter(isSkipped).slice(0, MAX_EXAMINED_IMPORTS);
  return skippedResults.flatMap((result): ImportFailure[] => {
    const { span, target } = result.importSite!.written;
    const { kind } = result.skipReason;
    const reference = (kind === 'missing' || kind === 'folder') && findFileReference(project, file, span.start);
    if (reference) return [{ kind: 'misparsed', container: 'text', parsedPath: target, ...reference }];
    if (isMention(project.launch, result)) return [];
    if (kind !== 'missing') return [{ kind: 'skipped', span, result }];
    const intendedPath = stripTrailingProse(target);
    const end = span.end - (target.length - intendedPath.length);
    return [{ kind, span: { ...span, end }, result, suggestions: suggestImportTargets(project, file, intendedPath) }];
  });
}

/** Removes trailing punctuation, and the words that follow a path in scripts that use no spaces. */
function stripTrailingProse(target: string): string {
  return /^.*?\.md(?=[^\w./-]|$)|^.*[\p{L}\p{N}/]/u.exec(target)?.[0] ?? target;
}

/** A mention is an `@` that Claude Code does not parse as an import. */
function classifyMentions(project: Project, file: LoadedProjectFile): MisparsedImport[] {
  const { source, mentions } = file.document;
  const isAddressOrEscaped = (offset: number) => /[A-Za-z0-9\\/@]/.test(source[offset - 1] ?? '');
  return mentions
    .filter(({ at, container }) => container !== 'code' && container !== 'comment' && !isAddressOrEscaped(at))
    .slice(0, MAX_EXAMINED_IMPORTS)
    .flatMap(({ at, container }): MisparsedImport[] => {
      const reference = findFileReference(project, file, at);
      return reference ? [{ kind: 'misparsed', container, ...reference }] : [];
    });
}

/** Parses the text after the `@` at `offset` leniently, and returns the existing file that it names. */
function findFileReference(
  { launch, host: { fs, paths } }: Project,
  { path, document }: LoadedProjectFile,
  offset: number,
) {
  const { before, after } = getSurroundingText(document.source, { start: offset, end: offset + 1 });
  if (!isProseExtension(paths.extname(path)) || endsInCodeOrComment(before) || MODULE_SPECIFIER_PREFIX.test(before))
    return undefined;
  // Other tools import with a keyword. Inside a sentence, "@ " means "at".
  const keyword = /^(?:import|include):? +(?=\S+\.md\b)/.exec(after) ?? (before === '' ? /^ /.exec(after) : null);
  const keywordLength = keyword?.[0].length ?? 0;
  const closingDelimiter = CLOSING_DELIMITERS[after[keywordLength] ?? ''];
  const prefix = after.slice(0, keywordLength + (closingDelimiter ? 1 : 0));
  const rest = after.slice(prefix.length);
  for (const candidate of listCandidatePaths(rest)) {
    const normalizedPath = candidate.replaceAll('\\ ', ' ').replaceAll('\\', '/');
    const target = resolveImportPath(launch, fs.getRealPath(path) ?? path, normalizedPath);
    if (fs.getKind(target) !== 'file' || paths.isSame(target, path)) continue;
    const suffixLength = closingDelimiter && rest[candidate.length] === closingDelimiter ? 1 : 0;
    return {
      target,
      prefix,
      span: { start: offset, end: offset + 1 + prefix.length + candidate.length + suffixLength },
    };
  }
  return undefined;
}

/** Detects the code spans and comments that the Markdown parser does not report, as in raw HTML. */
function endsInCodeOrComment(text: string): boolean {
  return countOccurrences(text, '`') % 2 === 1 || text.lastIndexOf('<!--') > text.lastIndexOf('-->');
}

/** Returns the prefixes of `text` that end with one of its first three extensions, and its first word. */
function listCandidatePaths(text: string): string[] {
  const extensions = [...text.matchAll(/\.[a-z]\w{0,9}(?![\w/-]|\.\w)/gi)].slice(0, 3);
  const firstWord = /^\S*[\p{L}\p{N}]/u.exec(text)?.[0] ?? '';
  return [...extensions.map(({ 0: extension, index }) => text.slice(0, index + extension.length)), firstWord].filter(
    (candidate) => /[./]|^[A-Z]/.test(candidate) && !/^\s|@.*\s|\s@/.test(candidate),
  );
}
