import { getLocalSettingsPath } from '../claude-code/settings.ts';
import { uniqueBy } from '../common/memoize.ts';
import type { Finding } from '../lint/rule.ts';
import { lintProject } from '../lint/runner.ts';
import { findCheckout } from '../vfs/git-checkout.ts';
import type { Host } from '../vfs/host.ts';
import { restrictFileSystem } from '../vfs/restricted.ts';
import { createFileIndex, getLintedCheckouts } from '../workspace/file-index.ts';
import { openProject, type Project } from '../workspace/project.ts';
import { scanToCompletion } from '../workspace/scanner.ts';
import { findProjectRoot, resolveDirectory } from './directories.ts';
import type { Snapshot } from './snapshot.ts';

export interface LintParams {
  directory?: string;
  /** Also lints the user's and the managed files, and the directories above the repository. */
  includeUser?: boolean;
  /** Keeps only the findings with these codes. */
  codes?: readonly string[];
  /** Treats the findings that a baseline accepts as new. */
  ignoreBaseline?: boolean;
}

export interface LintRun {
  host: Host;
  root: string;
  /** Sorted by path and offset, so that the order does not depend on the file system. */
  findings: Finding[];
  /** The findings that a baseline accepts. They are not in `findings`. */
  baselined: Finding[];
  /** The checkouts that overlap the requested directory. */
  checkouts: LintedCheckout[];
  /** Returns whether the run reports a finding with this path and code. */
  covers: (finding: { path: string; code: string }) => boolean;
  /** The directories that could not be read. */
  skipped: PathError[];
}

export interface LintedCheckout {
  project: Project;
  /** Includes the baselined findings, and those outside the requested directory. */
  findings: Finding[];
}

export interface PathError {
  path: string;
  reason: string;
}

/** Lints from the project's root, on which patterns and imports depend, and keeps the findings inside `params.directory`. */
export function lintDirectory(snapshot: Snapshot, params: LintParams, maxPerCode?: number): LintRun {
  const repositoryOnly = !params.includeUser;
  const { scanRoot: directory, root } = createFileIndex(
    snapshot.host,
    resolveDirectory(snapshot.host, params.directory),
  );
  const host = repositoryOnly ? createRepositoryHost(snapshot.host, root) : snapshot.host;
  const fileIndex = scanToCompletion(host, createFileIndex(host, findProjectRoot(snapshot.host, directory)));
  const isRequested = ({ path }: { path: string }) =>
    host.paths.contains(directory, path) || !host.paths.contains(root, path);
  const isRedundant = ({ isMirror, related = [] }: Finding) =>
    isMirror && related.some(({ path }) => host.paths.contains(directory, path));

  const skipped = Array.from(fileIndex.skipped, ([path, reason]) => ({ path, reason })).filter(isRequested);
  const isSelected = (finding: { path: string; code: string }) =>
    isRequested(finding) && (params.codes?.includes(finding.code) ?? true);

  const options = { includeBaselined: true, codes: params.codes, maxPerCode };
  const checkouts = getLintedCheckouts(host, fileIndex)
    .filter(({ root }) => host.paths.contains(root, directory) || host.paths.contains(directory, root))
    .map((checkoutIndex) => openProject(host, checkoutIndex, { repositoryOnly }))
    .map((project) => ({ project, findings: lintProject(project, snapshot.signal, options) }));
  const findings = checkouts
    .flatMap(({ findings }) => findings)
    .filter((finding) => isSelected(finding) && !isRedundant(finding));
  // Nested checkouts can report the same finding about a shared file.
  const distinct = uniqueBy(findings, ({ path, code, span, message }) => JSON.stringify([path, code, span, message]));
  distinct.sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
  const isAccepted = ({ isBaselined = false }: Finding) => isBaselined && !params.ignoreBaseline;
  return {
    host,
    root,
    findings: distinct.filter((finding) => !isAccepted(finding)),
    baselined: distinct.filter(isAccepted),
    checkouts,
    covers: (finding) => isSelected(finding) && !skipped.some(({ path }) => host.paths.contains(path, finding.path)),
    skipped,
  };
}

/** Returns a host with no home directory, no variables and no files outside the repository at `root`. */
export function createRepositoryHost(host: Host, root: string): Host {
  const { paths } = host;
  const checkout = findCheckout(host, root);
  const gitPaths = checkout ? [checkout.gitDir, checkout.commonDir, getLocalSettingsPath(host, root, checkout)] : [];
  const missingDirectory = paths.resolve(root, paths.sep, '<no user>');
  return {
    ...host,
    fs: restrictFileSystem(host.fs, paths, [root, ...gitPaths]),
    home: missingDirectory,
    // A hidden managed directory keeps its path, which identifies the excludes that target it.
    managedDirectory: paths.contains(root, host.managedDirectory) ? missingDirectory : host.managedDirectory,
    env: {},
  };
}
