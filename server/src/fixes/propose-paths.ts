import type { Span } from '../common/span.ts';
import { findNamedScope } from '../directives/section-scope.ts';
import type { LoadedProjectFile, Project } from '../workspace/project.ts';
import { getSourceFiles } from '../workspace/source-files.ts';

const MAX_EXTENSIONS = 20;

/** Proposes `paths` patterns for the section at `span`. Returns none unless the section is about existing files. */
export function proposePaths(project: Project, { document, result }: LoadedProjectFile, span: Span): string[] {
  const resolve = (directory: string) => resolveDirectory(project, result.directory, directory);
  const scope = findNamedScope(document.source, span, (directory) => resolve(directory) !== undefined);
  const extensions = scope.extensions.slice(0, MAX_EXTENSIONS);
  // A user rule applies to every project, so this project's files say nothing about it.
  const files = result.layer === 'user' ? undefined : getSourceFiles(project).listFiles(result.directory);
  if (!files) return formatPatterns(scope.directories, extensions);

  const directories = scope.directories.flatMap((directory) => resolve(directory) ?? []);
  const isInDirectories = (path: string) => directories.some((directory) => path.startsWith(`${directory}/`));
  // A file type that occurs in the directories means their files, unless it is as specific as `test.ts`.
  const otherExtensions = extensions.filter((extension) => {
    const matches = files.filter((path) => path.endsWith(`.${extension}`));
    if (matches.length === 0) return directories.length === 0;
    return extension.includes('.') ? !matches.every(isInDirectories) : !matches.some(isInDirectories);
  });
  return formatPatterns(directories, otherExtensions);
}

function formatPatterns(directories: readonly string[], extensions: readonly string[]): string[] {
  // `src/**` would match a `src` directory at any depth.
  const directoryPatterns = directories.map(
    (directory) => directory.replace(/[[\]]/g, '\\$&') + (directory.includes('/') ? '/**' : '/**/*'),
  );
  return [...new Set(directoryPatterns), ...extensions.map((extension) => `**/*.${extension}`)];
}

/** Returns `directory` relative to `base`. A nested file may write it relative to `base` or to the project root. */
function resolveDirectory({ host: { fs, paths }, root }: Project, base: string, directory: string): string | undefined {
  const path = [base, root].map((from) => paths.join(from, directory)).find((path) => fs.getKind(path) === 'directory');
  const subpath = path && paths.getSubpath(base, path);
  return subpath?.startsWith('.claude') ? undefined : subpath;
}

/** Splits user input at the commas outside braces, and removes surrounding quotes and a leading `./`. */
export function splitPatterns(input: string): string[] {
  const items = input.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [];
  return items.map((item) => item.trim().replace(/^["'`]?(?:\.\/)?|["'`]$/g, '')).filter(Boolean);
}

/** Returns why `patterns` cannot scope a rule, if they cannot. */
export function findPatternError(patterns: readonly string[]): string | undefined {
  if (patterns.every((pattern) => pattern.startsWith('!'))) return 'Enter at least one pattern, such as src/api/**.';
  if (patterns.every((pattern) => pattern === '**'))
    return 'A rule for ** loads in every session. Enter a narrower pattern.';
  const outsidePattern = patterns.find((pattern) => /^(?:\.\.|~|[a-z]:)[/\\]/i.test(pattern));
  return outsidePattern && `${outsidePattern} matches no file. Patterns are relative to the rule's project directory.`;
}
