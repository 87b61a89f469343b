import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import { findGlobError } from '../claude-code/glob-errors.ts';
import { compilePatterns, type PathPattern, type PathScope } from '../syntax/path-scope.ts';
import { getSourceFiles } from '../workspace/source-files.ts';
import type { Project } from '../workspace/project.ts';

/** Returns the own files that `scope` matches below `directory`, or undefined until that directory is scanned. */
export function findMatchingFiles(
  project: Project,
  directory: string,
  scope: PathScope | Pick<PathPattern, 'globs' | 'matches'>,
  maxCount?: number,
) {
  const globs = 'patterns' in scope ? scope.patterns.flatMap((pattern) => pattern.globs) : scope.globs;
  return getSourceFiles(project).findMatches(directory, globs, scope.matches, maxCount);
}

/** Returns whether `patterns` may match an own file, after their syntax errors are corrected. */
export function matchesAnyFile(project: Project, directory: string, patterns: string[]): boolean {
  const correctedPatterns = patterns.flatMap(
    (pattern) => findGlobError(project.launch, directory, pattern)?.corrections ?? pattern,
  );
  return findMatchingFiles(project, directory, compilePatterns(...correctedPatterns), 1)?.length !== 0;
}

/** Returns the own directories called `name`, relative to `base`, except those in hidden or git-ignored directories. */
export function findDirectoriesByName({ host, fileIndex }: Project, base: string, name: string): string[] {
  const suffix = host.paths.sep + name;
  return [...fileIndex.sourceDirectories.keys()]
    .flatMap((directory) => (directory.endsWith(suffix) ? (host.paths.getSubpath(base, directory) ?? []) : []))
    .filter(
      (subpath) =>
        !/(?:^|\/)\.[^/]*\//.test(subpath) && !isIgnoredByGit(host, host.paths.join(base, subpath), 'directory'),
    )
    .sort();
}
