// Compares the files that a session loaded with the files on disk.
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { getManagedPolicy } from '../../claude-code/settings.ts';
import type { TranscriptFile } from '../../claude-code/transcripts/transcript-types.ts';
import { memoizeByString, memoizeWeak } from '../../common/memoize.ts';
import { POLICY_PATH } from '../../model/load-result.ts';
import { parseInstructions } from '../../syntax/instruction-document.ts';
import { listWorktrees, type Checkout } from '../../vfs/git-checkout.ts';
import type { Host } from '../../vfs/host.ts';
import { loadConfiguration } from '../../workspace/configuration.ts';
import { createPackageLookup } from '../../workspace/ownership.ts';
import type { Package } from '../../workspace/packages.ts';

export interface PastFile extends TranscriptFile {
  package?: Package;
  /** `path`, or the same file in the main checkout if its worktree has been removed. */
  currentPath: string;
  /** The text as it would load now. Undefined if the file no longer exists. */
  currentText?: string;
  changedSince: boolean;
}

/** `checkout` is the project that the session belongs to. */
export function createFileComparer(
  launch: LaunchConfiguration,
  checkout: Checkout | undefined,
): (file: TranscriptFile) => PastFile {
  const { host, root } = launch;
  const getPackage = createPackageLookup(host, root, loadConfiguration(host, root));
  const getCurrentPath = memoizeByString((path) => resolveRemovedWorktree(host, checkout, path));
  const getCurrentText = memoizeByString((path) => readCurrentText(launch, path));
  return memoizeWeak((file: TranscriptFile): PastFile => {
    const currentPath = getCurrentPath(file.path);
    const currentText = getCurrentText(currentPath);
    const changedSince = currentText === undefined || !isSameText(file, currentText);
    const owner = getPackage(currentPath);
    // A changed text came from another version than the installed one.
    const pastOwner = owner && changedSince ? { ...owner, version: undefined } : owner;
    return { ...file, package: pastOwner, currentPath, currentText, changedSince };
  });
}

function isSameText({ text, truncated }: TranscriptFile, currentText: string): boolean {
  const [past, current] = [text.replaceAll('\r\n', '\n'), currentText.replaceAll('\r\n', '\n')];
  return truncated ? current.startsWith(past) : current === past;
}

function readCurrentText({ host, settings }: LaunchConfiguration, path: string): string | undefined {
  if (path === POLICY_PATH) return getManagedPolicy(settings)?.text;
  const content = host.fs.readFile(path);
  return content.problem ? undefined : parseInstructions(content).text.trim();
}

/** The root of a worktree that Claude Code created. Git no longer lists it once it is removed. */
const MANAGED_WORKTREE = /^.*[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

/** Returns the main checkout's equivalent of a path in a worktree. Other paths are returned unchanged. */
export function resolveInMainCheckout(host: Host, checkout: Checkout | undefined, path: string): string {
  const worktree = findWorktreeRoot(host, checkout, path);
  return checkout && worktree ? host.paths.join(checkout.main, host.paths.relative(worktree, path)) : path;
}

/** Like `resolveInMainCheckout`, but only for a worktree that no longer exists. */
export function resolveRemovedWorktree(host: Host, checkout: Checkout | undefined, path: string): string {
  const worktree = findWorktreeRoot(host, checkout, path);
  return worktree && !host.fs.getKind(worktree) ? resolveInMainCheckout(host, checkout, path) : path;
}

function findWorktreeRoot(host: Host, checkout: Checkout | undefined, path: string): string | undefined {
  if (!checkout) return undefined;
  const { paths } = host;
  const linkedRoot = listWorktrees(host, checkout).find((root) => root !== checkout.main && paths.contains(root, path));
  return linkedRoot ?? (paths.contains(checkout.main, path) ? MANAGED_WORKTREE.exec(path)?.[0] : undefined);
}
