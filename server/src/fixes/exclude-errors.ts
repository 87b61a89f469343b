// Detects `claudeMdExcludes` patterns that can never match, and derives the intended pattern.
import { posix } from 'node:path';
import { SHARED_NAMES } from '../claude-code/directory-files.ts';
import { createExcludeMatcher, isExcludedBy } from '../claude-code/excludes.ts';
import { hasSecretName } from '../claude-code/secrets.ts';
import { createGlobMatcher } from '../syntax/glob-matcher.ts';
import { listWorktrees } from '../vfs/git-checkout.ts';
import { getDefaultManagedDirectory } from '../vfs/host.ts';
import type { Project, ProjectFile } from '../workspace/project.ts';
import { getSourceFiles } from '../workspace/source-files.ts';
import { toAbsolutePattern } from './exclude-patterns.ts';

export interface ExcludeError {
  /** A clause such as "it is relative". */
  reason: string;
  correction?: string;
}

/** Where `claude --worktree` and other tools create worktrees, from the main checkout. */
const WORKTREE_DIRECTORIES = ['.claude/worktrees', '.worktrees'];
const ROOT_INSTRUCTION_NAMES = [...SHARED_NAMES, 'AGENTS.md'];
const DEFAULT_MANAGED_DIRECTORIES = ['linux', 'darwin', 'win32'].map(getDefaultManagedDirectory);

/** Returns undefined for a valid pattern, whether or not it matches a file. `isShared` is true in project settings. */
export function findExcludeError(project: Project, entry: string, isShared: boolean): ExcludeError | undefined {
  const pattern = entry.replaceAll('\\', '/');
  if (pattern === '' || pattern.startsWith('!')) return undefined;
  if (targetsManagedFiles(project, pattern)) return { reason: 'it targets managed files, which cannot be excluded' };
  if (findExcludedFiles(project, pattern).length > 0) return undefined;
  if (/, |,\*/.test(pattern.replace(/\{.*\}|\(.*\)/g, '')))
    return { reason: 'it contains several patterns, and each needs its own entry' };
  const error = findPrefixError(project, pattern, isShared);
  if (error) return { ...error, correction: error.correction && expandDirectoryPattern(project, error.correction) };
  const correction = expandDirectoryPattern(project, pattern);
  if (correction === pattern) return undefined;
  return { reason: 'it names a directory, and Claude Code matches only the paths of files', correction };
}

export function findExcludedFiles({ files, host }: Project, pattern: string): ProjectFile[] {
  const entry = createExcludeMatcher(host, pattern);
  return files.filter(({ result }) => isExcludedBy(entry, result));
}

/** Whether a leading `!` makes `pattern` match the files that it does not name. The extglob `!(a)` can do so too. */
export function isNegation(pattern: string): boolean {
  return pattern.startsWith('!') && (pattern[1] !== '(' || createGlobMatcher(pattern)('/any/project/CLAUDE.md'));
}

/** Returns a worktree, existing or not, whose root instruction file `pattern` excludes although the main checkout's loads. */
export function findExcludedWorktree({ host, root, launch: { checkout } }: Project, pattern: string) {
  const { fs, paths } = host;
  const name = ROOT_INSTRUCTION_NAMES.find((candidate) => fs.getKind(paths.join(root, candidate)) === 'file');
  if (!checkout || !name || isNegation(pattern)) return undefined;
  const { matches } = createExcludeMatcher(host, pattern);
  if (matches(paths.join(checkout.main, name))) return undefined;
  const examples = WORKTREE_DIRECTORIES.map((directory) => paths.join(checkout.main, directory, 'NAME'));
  const worktrees = [...listWorktrees(host, checkout), ...examples];
  const worktree = worktrees.find((candidate) => matches(paths.join(candidate, name)));
  return worktree === undefined ? undefined : { worktree, name };
}

/** Detects a pattern whose start cannot match an absolute path. */
function findPrefixError(project: Project, pattern: string, isShared: boolean): ExcludeError | undefined {
  const { host, launch, options } = project;
  const [, variable, rest = ''] = /^(~|\$\{?\w+\}?|%\w+%)(\/.*)?$/.exec(pattern) ?? [];
  if (variable) {
    const canExpand = /^~|\b(?:HOME|USERPROFILE)\b/.test(variable) && !isShared && !options.repositoryOnly;
    const prefix = canExpand ? toAbsolutePattern(host.paths, host.home) : '**';
    return {
      reason: `Claude Code does not expand ${variable} here`,
      correction: rest.length > 1 ? prefix + rest : undefined,
    };
  }
  const launchDirectory = toAbsolutePattern(host.paths, launch.cwd);
  if (pattern.startsWith('/')) {
    if (findExcludedFiles(project, launchDirectory + expandDirectoryPattern(project, pattern)).length === 0)
      return undefined;
    return { reason: 'its leading / is the root of the file system, not of the project', correction: `**${pattern}` };
  }
  // If the pattern starts with alternatives, one absolute alternative is enough.
  const prefixes = /^[@+?*]?[{(]([^})]*)/.exec(pattern)?.[1]?.split(/[,|]/) ?? [];
  const absolutePrefix = /^(?:\*\*|\/|(?:[a-z?*]|\[[a-z-]+\]|\{[a-z,]+\}):\/)/i;
  if ([pattern, ...prefixes].some((prefix) => absolutePrefix.test(prefix))) return undefined;
  const why = 'it is relative, and Claude Code matches these patterns against absolute paths';
  if (!pattern.startsWith('../')) return { reason: why, correction: `**/${pattern.replace(/^(?:\.\/|\*\/)+/, '')}` };
  return isShared ? { reason: why } : { reason: why, correction: posix.join(launchDirectory, pattern) };
}

/** Appends `/**` to a glob that names a directory. */
function expandDirectoryPattern(project: Project, glob: string): string {
  return isDirectoryPattern(project, glob) ? `${glob.replace(/\/$/, '')}/**` : glob;
}

function isDirectoryPattern(project: Project, glob: string): boolean {
  const { fs, paths } = project.host;
  const name = glob.slice(glob.lastIndexOf('/') + 1);
  const kind = paths.isAbsolute(glob) ? fs.getKind(paths.resolve(glob)) : undefined;
  if (name === '' || kind) return kind !== 'file';
  const contents = findExcludedFiles(project, `${glob}/**/*`);
  // A wildcard can also match the checkout's own directory, or `.claude`, by accident.
  const isNested = ({ result }: ProjectFile) => paths.getSubpath(project.root, result.directory) !== undefined;
  if (/[*?{(]/.test(name))
    return contents.length > 0 && contents.every(isNested) && findExcludedFiles(project, glob).length === 0;
  if (contents.length > 0) return true;
  if (/.\.\w+$/.test(name) || hasSecretName(`/${name}`)) return false;
  const sameNamed = getSourceFiles(project).findByName(name);
  if (/^[A-Z_]+$|^[A-Z]\w+file$/.test(name) && sameNamed.length === 0) return false;
  return !sameNamed.some((path) => fs.getKind(path) === 'file');
}

function targetsManagedFiles(project: Project, pattern: string): boolean {
  const directories = [project.host.managedDirectory, ...DEFAULT_MANAGED_DIRECTORIES];
  if (directories.some((directory) => `${pattern}/`.startsWith(`${directory.replaceAll('\\', '/')}/`))) return true;
  const matches = /claude-?code/i.test(pattern) ? findExcludedFiles(project, pattern) : [];
  return matches.length > 0 && matches.every(({ result }) => result.layer === 'managed');
}
