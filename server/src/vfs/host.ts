import type { FileSystem } from './file-system.ts';
import type { GitRunner } from './git-command.ts';
import type { Paths } from './paths.ts';
import type { SystemPolicyReader } from './system-policy.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The computer on which Claude Code would run. */
export interface Machine {
  paths: Paths;
  home: string;
  managedDirectory: string;
  env: Environment;
  /** Undefined where git must not be started, as in an untrusted workspace. */
  runGit?: GitRunner;
  /** Undefined if the macOS managed preferences and the Windows registry are not to be consulted. */
  systemPolicy?: SystemPolicyReader;
}

/** All external state that the analysis may access. */
export interface Host extends Machine {
  fs: FileSystem;
  /** Replaces git's index, if `fs` is a revision. */
  isTracked?: (path: string) => boolean;
}

export function getDefaultManagedDirectory(platform: string): string {
  if (platform === 'darwin') return '/Library/Application Support/ClaudeCode';
  return platform === 'win32' ? 'C:\\Program Files\\ClaudeCode' : '/etc/claude-code';
}

export function expandHome({ paths, home }: Pick<Machine, 'paths' | 'home'>, path: string): string {
  return path === '~' || path.startsWith('~/') || path.startsWith(`~${paths.sep}`)
    ? paths.join(home, path.slice(1))
    : path;
}

/** Returns the real path of `path`, which need not exist. */
export function resolveLinks(host: Host, path: string): string {
  const { fs, paths } = host;
  const parent = paths.dirname(path);
  return (
    fs.getRealPath(path) ?? (parent === path ? path : paths.joinName(resolveLinks(host, parent), paths.basename(path)))
  );
}

/** Resolves the symlinks in the directories of `path`, but not a symlink in its last segment. */
export function resolveParentLinks({ fs, paths }: Host, path: string): string {
  const directory = paths.dirname(path);
  return paths.join(fs.getRealPath(directory) ?? directory, paths.basename(path));
}
