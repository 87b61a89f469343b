// Validation of directory parameters, and the one rule for a project's root.
import { InputError } from '../common/input-error.ts';
import { findCheckout } from '../vfs/git-checkout.ts';
import { expandHome, type Host } from '../vfs/host.ts';

/** Returns `directory` as an absolute path. Throws an InputError unless it is an existing directory. */
export function resolveDirectory(host: Host, directory = '.'): string {
  const path = host.paths.resolve(expandHome(host, directory));
  const kind = host.fs.getKind(path);
  if (kind !== 'directory') throw new InputError(`${path} ${kind ? 'is not a directory' : 'does not exist'}.`);
  return path;
}

/**
 * Returns the real path from which the project that contains `directory` is scanned: the root of its checkout.
 * A checkout that contains the home directory is a dotfiles repository and not a project, so `directory` is used.
 */
export function findProjectRoot(host: Host, directory: string): string {
  const realPath = host.fs.getRealPath(directory) ?? directory;
  const root = findCheckout(host, realPath)?.root;
  return root === undefined || host.paths.contains(root, host.home) ? realPath : root;
}
