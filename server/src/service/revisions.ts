// Turns the revisions that a user names into hosts that contain only those revisions' files.
import { InputError } from '../common/input-error.ts';
import { memoizeByString } from '../common/memoize.ts';
import type { Revision } from '../model/comparison.ts';
import { findCheckout, type Checkout } from '../vfs/git-checkout.ts';
import { findCommit, findMergeBase, isShallowClone, listRefs, type Repository } from '../vfs/git-repository.ts';
import { RevisionReader, type RevisionFiles } from '../vfs/git-revision.ts';
import type { Host } from '../vfs/host.ts';
import { findDependencyLayout } from '../workspace/dependency-directories.ts';
import { resolveDirectory } from './directories.ts';
import { createRepositoryHost } from './lint-directory.ts';

export interface RevisionParams {
  /** A directory in the checkout. Defaults to the working directory. */
  directory?: string;
  /** Defaults to `HEAD`. `A...` is the merge base of A and the head. `A..B` and `A...B` also name the head. */
  base?: string;
  /** Defaults to the working tree. */
  head?: string;
}

export interface RevisionPair {
  root: string;
  base: Revision;
  head: Revision;
  before: Host;
  after: Host;
  notes: string[];
}

const UNSHALLOW_REMEDY = 'Fetch the history with: git fetch --unshallow (in GitHub Actions, set fetch-depth: 0).';

export function openRevisions(host: Host, params: RevisionParams): RevisionPair {
  const { checkout, repository } = openRepository(host, params.directory);
  const { root } = checkout;
  const { base, head } = resolveRevisions(repository, params);
  const reader = new RevisionReader(host, checkout, repository.runGit);
  const revisionFiles = [reader.listFiles(base.commit), reader.listFiles(head.commit)] as const;
  removeUntrackedDependencies(host, root, revisionFiles[1]);
  const notes = removeUnavailableSubmodules(revisionFiles);
  const createHost = (files: RevisionFiles) => {
    const revisionHost = reader.createHost(files);
    // The revision's file system has nothing outside the checkout, and so needs no restriction.
    return { ...createRepositoryHost(revisionHost, root), fs: revisionHost.fs };
  };
  return { root, base, head, before: createHost(revisionFiles[0]), after: createHost(revisionFiles[1]), notes };
}

export function openRepository(host: Host, directory?: string): { checkout: Checkout; repository: Repository } {
  const path = resolveDirectory(host, directory);
  const checkout = findCheckout(host, host.fs.getRealPath(path) ?? path);
  if (!checkout)
    throw new InputError(`${path} is not in a git repository with a working tree, so it has no revisions to compare.`);
  if (!host.runGit) throw new InputError('Comparing revisions runs git, which requires a trusted workspace.');
  return { checkout, repository: { directory: checkout.root, runGit: host.runGit } };
}

function resolveRevisions(repository: Repository, { base = 'HEAD', head }: RevisionParams) {
  const [, start = base, dots, end] = /^(.*?)(\.{2,3})(.*)$/s.exec(base) ?? [];
  if (end && head !== undefined) throw new InputError(`“${base}” names both revisions, so “${head}” is one too many.`);
  const [baseName, headName] = [start || 'HEAD', end || head];
  const baseCommit = resolveCommit(repository, baseName);
  const headRevision: Revision =
    headName === undefined ? { name: 'working tree' } : { name: headName, commit: resolveCommit(repository, headName) };
  if (dots !== '...') return { base: { name: baseName, commit: baseCommit }, head: headRevision };

  const commit = findMergeBase(repository, baseCommit, headRevision.commit ?? resolveCommit(repository, 'HEAD'));
  if (commit) return { base: { name: `${baseName}...`, commit }, head: headRevision };
  const problem = `${baseName} and ${headName ?? 'HEAD'} have no merge base`;
  throw new InputError(
    isShallowClone(repository)
      ? `${problem} in this shallow clone. ${UNSHALLOW_REMEDY}`
      : `${problem}. Omit the “...” to compare them directly.`,
  );
}

function resolveCommit(repository: Repository, name: string): string {
  const commit = findCommit(repository, name);
  if (commit) return commit;
  throw new InputError(`Cannot find the revision “${name}”. ${formatFetchRemedy(repository, name)}`);
}

function formatFetchRemedy(repository: Repository, name: string): string {
  // This also reports why git fails, if it does.
  const remoteBranches = listRefs(repository, 'remotes');
  const ref = name.replace(/[~^].*/s, '');
  if (ref === 'HEAD' && !findCommit(repository, ref)) return 'The current branch has no commits yet.';
  if (findCommit(repository, ref))
    return isShallowClone(repository) ? `This is a shallow clone. ${UNSHALLOW_REMEDY}` : `${ref} has no such ancestor.`;
  const remoteBranch = remoteBranches.find((branch) => branch.slice(branch.indexOf('/') + 1) === ref);
  if (remoteBranch) return `Use ${remoteBranch}, or update it first with: git fetch ${remoteBranch.replace('/', ' ')}`;
  // Other characters would be unsafe in a command that the user may copy.
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_./+@-]*$/u.test(ref)) return 'Name a branch, a tag or a commit.';

  const remotes = ['origin', ...remoteBranches.map((branch) => branch.split('/', 1)[0]!)];
  const remote = remotes.find((candidate) => ref.startsWith(`${candidate}/`));
  const source = remote ? `${remote} ${ref.slice(remote.length + 1)}:refs/remotes/${ref}` : `origin ${ref}:${ref}`;
  return `If it exists on the remote, fetch it with: git fetch ${/^[\da-f]{7,}$/.test(ref) ? `origin ${ref}` : source}`;
}

/** Installed packages are not part of a change, even if no .gitignore lists them. */
function removeUntrackedDependencies(host: Host, root: string, { entries, untrackedPaths }: RevisionFiles): void {
  const { paths } = host;
  const isInDependencies: (directory: string) => boolean = memoizeByString(
    (directory) =>
      directory.length > root.length &&
      (isInDependencies(paths.dirname(directory)) || findDependencyLayout(host, root, directory) !== undefined),
  );
  for (const path of untrackedPaths) if (isInDependencies(paths.dirname(paths.join(root, path)))) entries.delete(path);
}

/** Empties a submodule on both sides if one side cannot be read, and returns a note for each that may have changed. */
function removeUnavailableSubmodules([before, after]: readonly [RevisionFiles, RevisionFiles]): string[] {
  const submodulePaths = new Set([...before.unavailableSubmodules.keys(), ...after.unavailableSubmodules.keys()]);
  return [...submodulePaths].flatMap((submodule) => {
    if (before.unavailableSubmodules.get(submodule) === after.unavailableSubmodules.get(submodule)) return [];
    for (const { entries } of [before, after])
      for (const path of entries.keys()) if (path.startsWith(`${submodule}/`)) entries.delete(path);
    return `The files of the submodule ${submodule} are not compared, because one of its commits is missing. Run git submodule update --init, and git fetch in it.`;
  });
}
