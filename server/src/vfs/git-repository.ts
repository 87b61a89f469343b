// Resolves revisions and lists their files with git's plumbing commands.
import { InputError } from '../common/input-error.ts';
import type { GitRequest, GitRunner } from './git-command.ts';

export interface Repository {
  directory: string;
  runGit: GitRunner;
}

export interface TreeEntry {
  /** Relative to the repository, with forward slashes. */
  path: string;
  kind: 'file' | 'link' | 'submodule';
  objectId: string;
}

export interface WorkingTreeEntry {
  path: string;
  /** Undefined for an untracked file. */
  staged?: TreeEntry;
  /** Set if a sparse checkout leaves the file off the disk. */
  isSparse: boolean;
}

const KIND_BY_MODE: Record<string, TreeEntry['kind']> = { 120000: 'link', 160000: 'submodule' };

/** Returns git's stdout. Throws an InputError with git's own message if it fails. */
export function runGitOrThrow({ directory, runGit }: Repository, args: GitRequest['args'], input?: string): Buffer {
  const { exitCode, stdout, errorMessage } = runGit({ directory, args, input });
  if (exitCode === 0) return stdout;
  throw new InputError(
    exitCode === undefined ? errorMessage : `git ${args[0]} failed in ${directory}: ${errorMessage}`,
  );
}

/** Returns the id of the commit that `revision` names, or undefined if the repository does not have it. */
export function findCommit({ directory, runGit }: Repository, revision: string): string | undefined {
  const args: GitRequest['args'] = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const { exitCode, stdout, errorMessage } = runGit({ directory, args });
  if (exitCode === undefined) throw new InputError(errorMessage);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

export function findMergeBase({ directory, runGit }: Repository, first: string, second: string): string | undefined {
  const { exitCode, stdout } = runGit({ directory, args: ['merge-base', first, second] });
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

export function isShallowClone(repository: Repository): boolean {
  return runGitOrThrow(repository, ['rev-parse', '--is-shallow-repository']).toString().trim() === 'true';
}

/** Returns the short names of the local branches, the remote branches or the tags. */
export function listRefs(repository: Repository, kind: 'branches' | 'remotes' | 'tags'): string[] {
  return runGitOrThrow(repository, ['rev-parse', '--symbolic', `--${kind}`])
    .toString()
    .split('\n')
    .filter(Boolean);
}

export function listCommitEntries(repository: Repository, commit: string): TreeEntry[] {
  const output = runGitOrThrow(repository, ['ls-tree', '-r', '-z', '--full-tree', commit]).toString();
  return Array.from(output.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)/g), ([, mode = '', objectId = '', path = '']) => ({
    path,
    kind: KIND_BY_MODE[mode] ?? 'file',
    objectId,
  }));
}

/** Lists the tracked files, including deleted ones, and the untracked files that git does not ignore. */
export function listWorkingTreeEntries(repository: Repository): WorkingTreeEntry[] {
  // `--modified` would run the repository's clean filters.
  const args: GitRequest['args'] = ['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard'];
  const records = runGitOrThrow(repository, args)
    .toString()
    .matchAll(/(?:\?|(\w) (\d+) (\w+) \d)[ \t]([^\0]+)/g);
  return Array.from(records, ([, tag, mode = '', objectId, path = '']) => ({
    path,
    staged: objectId === undefined ? undefined : { path, kind: KIND_BY_MODE[mode] ?? 'file', objectId },
    isSparse: tag === 'S',
  }));
}
