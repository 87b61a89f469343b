import { findDirectoriesByName, findMatchingFiles } from '../../analysis/pattern-matches.ts';
import { isTemplate } from '../../claude-code/author-intent.ts';
import { isIgnoredByGit } from '../../claude-code/git-ignore.ts';
import { findGlobError, getLiteralDirectories, type GlobError } from '../../claude-code/glob-errors.ts';
import { editFile, type Fix } from '../../fixes/fix.ts';
import { replacePattern } from '../../fixes/path-syntax.ts';
import { formatPath } from '../../format/load-result.ts';
import { compilePatterns, type PathPattern, type PathScope } from '../../syntax/path-scope.ts';
import type { Project } from '../../workspace/project.ts';
import { checkNegatedPattern, checkUnquotedNegations, isNegated, NEGATION_MESSAGES } from '../negated-patterns.ts';
import { defineRule, type Report } from '../rule.ts';
import { createScopeVisitors, findScope, isSharedBetweenProjects, type ScopedFile } from '../scoped-files.ts';

const MAX_EXAMINED_PATTERNS = 200;
const MAX_SAMPLED_GLOBS = 10;
const MAX_SUGGESTIONS = 3;
/** These names are too common to identify a moved directory. */
const COMMON_DIRECTORY_NAME = /^(?:src|lib|app|tests?|__tests__|specs?|docs?|scripts|utils|types|config|main|java)$/;

const messages = {
  globError: '{{pattern}} matches nothing: it {{reason}}.',
  missingDirectory: '{{pattern}} matches nothing: the directory {{directory}} does not exist.{{advice}}',
  noFiles: '{{pattern}} matches no file.{{advice}}',
  ...NEGATION_MESSAGES,
};
type PatternReport = Report<keyof typeof messages>;

export const patternMatchesNothing = defineRule({
  meta: {
    code: 'pattern-matches-nothing',
    severity: 'warning',
    summary: 'A `paths` pattern matches no file, or a negated pattern excludes none.',
    help: `Claude Code matches the \`paths\` of a rule or a skill with the syntax of \`.gitignore\`.

| Cause | Example | Fix |
| --- | --- | --- |
| A prefix that no path has | \`./src/**\`, \`/home/me/app/src/**\` | \`/src/**\` |
| Brackets | \`app/[id]/**\` | \`app/\\[id\\]/**\` |
| Another syntax | \`src\\**\`, \`*.ts *.tsx\` | \`src/**\`, \`*.ts, *.tsx\` |
| A negation with no effect | \`src/**\` with \`!src/gen/**\` | \`src/**/*.*\` with \`!src/gen/**/*\` |
| A directory that was moved | \`lib/api/**\` | The directory's new path |
| No pattern matches a file | \`src/**/*.rs\` without Rust files | |

\`--fix\` corrects the first three causes if the finding then disappears.

If other patterns of the rule match, a directory that exists nowhere is info, and neither an absent file type nor a list of absent top-level directories is reported. A rule for only an absent file type, such as \`*.rs\`, is also info. Patterns for git-ignored paths are not reported, and user and managed rules are checked only for syntax.`,
    messages,
  },
  ...createScopeVisitors(checkPatterns),
});

function checkPatterns(project: Project, file: ScopedFile): PatternReport[] {
  const { scope } = file;
  if (scope.matches.tooComplex) return [];
  const reports: PatternReport[] = [];
  const unmatchedPatterns: PathPattern[] = [];
  for (const pattern of scope.patterns.slice(0, MAX_EXAMINED_PATTERNS)) {
    const isMatched = hasMatch(project, file, isNegated(pattern) ? compilePatterns(pattern.written.slice(1)) : pattern);
    const error = isMatched ? undefined : findGlobError(project.launch, file.directory, pattern.written);
    if (error) reports.push(reportGlobError(project, file, pattern, error));
    else if (isNegated(pattern)) reports.push(...checkNegatedPattern(project, file, pattern));
    else if (isMatched === false && !pattern.matches.tooComplex) unmatchedPatterns.push(pattern);
  }
  const hasGlobError = reports.some(({ messageId }) => messageId === 'globError');
  return [
    ...reports,
    ...reportUnmatchedPatterns(project, file, unmatchedPatterns, hasGlobError),
    ...checkUnquotedNegations(file),
  ];
}

/** Returns undefined if the rule's directory is not indexed, as for a rule above the project. */
function hasMatch(
  project: Project,
  { directory }: ScopedFile,
  matcher: PathScope | Pick<PathPattern, 'globs' | 'matches'>,
): boolean | undefined {
  const files = findMatchingFiles(project, directory, matcher, 1);
  return files && files.length > 0;
}

function reportGlobError(
  project: Project,
  file: ScopedFile,
  pattern: PathPattern,
  { reason, corrections }: GlobError,
): PatternReport {
  // Apart from removing `./`, a correction is a guess until it matches a file.
  const isConfirmed = (patterns: string[]) =>
    pattern.written.startsWith('./') ||
    hasMatch(project, file, compilePatterns(...patterns.map((correction) => correction.replace(/^!/, '')))) === true;
  return {
    span: pattern.span,
    messageId: 'globError',
    data: { pattern: pattern.written, reason },
    fixes: () => (corrections ? [changePattern(file, pattern, corrections, isConfirmed(corrections))] : []),
  };
}

function changePattern(
  { path, source }: ScopedFile,
  pattern: PathPattern,
  replacements: string[],
  isSafe: boolean,
): Fix {
  return {
    title: `Change to ${replacements.join(', ')}`,
    changes: editFile(path, replacePattern(source, pattern, replacements)),
    isSafe,
    isResolved: (after) => {
      const parsed = findScope(after, path)?.patterns.map(({ written }) => written) ?? [];
      return replacements.every((replacement) => parsed.includes(replacement));
    },
  };
}

/** Reports valid patterns that match no file. */
function reportUnmatchedPatterns(
  project: Project,
  file: ScopedFile,
  patterns: PathPattern[],
  hasGlobError: boolean,
): PatternReport[] {
  const { host, launch, root } = project;
  const { kind, directory } = file;
  if (patterns.length === 0 || isSharedBetweenProjects(file)) return [];
  const verifiable = patterns.filter((pattern) => !isUnverifiablePattern(project, directory, pattern));
  const neverLoads = !hasGlobError && verifiable.length === patterns.length && !hasMatch(project, file, file.scope);
  const absentRoots = findAbsentRoots(project, directory, verifiable);
  return verifiable.flatMap((pattern, index): PatternReport[] => {
    const { written, span } = pattern;
    const segments = getLiteralDirectories(written);
    const isDirectoryMissing = segments.length > 0 && !host.fs.getKind(host.paths.join(directory, ...segments));
    const reportsWholeRule = neverLoads && index === 0;
    if (!isDirectoryMissing && !reportsWholeRule) return [];
    const suggestions = suggestMovedPatterns(project, directory, written).filter((suggestion) =>
      hasMatch(project, file, compilePatterns(suggestion)),
    );
    // A rule that loads, and lists several absent top-level directories, is written for more than one layout.
    if (!neverLoads && suggestions.length === 0 && absentRoots.size > 1 && absentRoots.has(segments[0]!)) return [];
    // A directory that exists nowhere may be planned, and a rule for a file type may come from a multi-language set.
    const isCertain = suggestions.length > 0 || (reportsWholeRule && segments.length > 0);
    const advice = [
      !host.paths.isSame(directory, root) &&
        ` This ${kind}'s patterns are relative to ${formatPath(launch, directory)}/.`,
      neverLoads &&
        ` No pattern of this ${kind} matches a file, so it ${kind === 'rule' ? 'never loads' : 'is never listed'}.`,
      suggestions[0] && ` Did you mean ${suggestions[0]}?`,
    ];
    return [
      {
        span,
        severity: isCertain && !isTemplate(launch, file.path) ? undefined : 'info',
        messageId: isDirectoryMissing ? 'missingDirectory' : 'noFiles',
        data: { pattern: written, directory: segments.join('/'), advice: advice.filter(Boolean).join('') },
        fixes: () => suggestions.map((suggestion) => changePattern(file, pattern, [suggestion], false)),
      },
    ];
  });
}

/** Returns the first path segments of `patterns` that do not exist in `base`. */
function findAbsentRoots({ host: { fs, paths } }: Project, base: string, patterns: PathPattern[]): Set<string> {
  const names = patterns.flatMap(({ written }) => getLiteralDirectories(written).slice(0, 1));
  return new Set(names.filter((name) => !fs.getKind(paths.joinName(base, name))));
}

/** Dependencies are not indexed, and git-ignored paths such as build output exist only at times. */
function isUnverifiablePattern({ host, fileIndex }: Project, base: string, { written, globs }: PathPattern): boolean {
  const { fs, paths } = host;
  const directories = paths
    .getAncestors(paths.join(base, ...getLiteralDirectories(written)))
    .filter((directory) => paths.getSubpath(base, directory));
  if (
    directories.some(
      (directory) => !fileIndex.sourceDirectories.has(directory) && fs.getKind(directory) === 'directory',
    )
  )
    return true;
  return globs.slice(0, MAX_SAMPLED_GLOBS).some((glob) => {
    const examples = ['', 'x'].map((filler) =>
      paths.join(base, glob.replaceAll('**/', '').replaceAll(/\*+|\?/g, filler)),
    );
    return (
      /node_modules|site-packages/.test(glob) || examples.some((example) => isIgnoredByGit(host, example, 'directory'))
    );
  });
}

/** Returns `pattern` with its directory's current path, or without the redundant path of the rule's own directory. */
function suggestMovedPatterns(project: Project, base: string, pattern: string): string[] {
  const segments = getLiteralDirectories(pattern);
  const [oldPath, name] = [segments.join('/'), segments.at(-1)];
  if (!name) return [];
  const basePrefix = `${project.host.paths.getSubpath(project.root, base)}/`;
  if (pattern.startsWith(basePrefix)) return [pattern.slice(basePrefix.length).replace(/^\*\*$/, '**/*')];
  const candidates = findDirectoriesByName(project, base, name).filter(
    (candidate) => candidate !== oldPath && !isTemplate(project.launch, project.host.paths.join(base, candidate)),
  );
  const filterBySuffix = (suffix: string) => candidates.filter((candidate) => `/${candidate}`.endsWith(`/${suffix}`));
  const pathMatches = filterBySuffix(oldPath);
  const nameMatches = COMMON_DIRECTORY_NAME.test(name) ? filterBySuffix(segments.slice(-2).join('/')) : candidates;
  const matches = pathMatches.length === 0 && nameMatches.length === 1 ? nameMatches : pathMatches;
  return matches
    .slice(0, MAX_SUGGESTIONS)
    .map((newPath) => newPath + pattern.slice(pattern.indexOf(oldPath) + oldPath.length));
}
