import { readText } from './file-system.ts';
import type { Host } from './host.ts';

export interface Checkout {
  root: string;
  /** The root of the main checkout. For a worktree of a bare repository or a submodule, this is `commonDir`. */
  main: string;
  /** The directory that contains `info/exclude` and the list of worktrees. */
  commonDir: string;
  gitDir: string;
}

/** Returns the innermost checkout that contains `directory`. It follows the `.git` pointer files, and needs no git. */
export function findCheckout(host: Host, directory: string): Checkout | undefined {
  for (const root of host.paths.getAncestors(directory).reverse()) {
    const checkout = readCheckout(host, root);
    if (checkout) return checkout;
  }
  return undefined;
}

export function readCheckout({ fs, paths }: Host, root: string): Checkout | undefined {
  const dotGit = paths.join(root, '.git');
  const kind = fs.getKind(dotGit);
  if (!kind) return undefined;
  const pointer = kind === 'file' ? readText(fs, dotGit)?.trim() : undefined;
  const gitDir = pointer?.startsWith('gitdir:') ? paths.resolve(root, pointer.slice('gitdir:'.length).trim()) : dotGit;
  const commonPointer = gitDir === dotGit ? undefined : readText(fs, paths.join(gitDir, 'commondir'))?.trim();
  if (!commonPointer) return { root, main: root, gitDir, commonDir: gitDir };
  const commonDir = paths.resolve(gitDir, commonPointer);
  return { root, main: paths.basename(commonDir) === '.git' ? paths.dirname(commonDir) : commonDir, gitDir, commonDir };
}

/** Lists the roots of the main checkout and all linked worktrees. */
export function listWorktrees({ fs, paths }: Host, checkout: Checkout): string[] {
  const directory = paths.join(checkout.commonDir, 'worktrees');
  const linkedRoots = (fs.readDirectory(directory) ?? []).flatMap(({ name }) => {
    const dotGit = readText(fs, paths.join(directory, name, 'gitdir'))?.trim();
    return dotGit ? [paths.dirname(paths.resolve(directory, name, dotGit))] : [];
  });
  return [...new Set([checkout.main, checkout.root, ...linkedRoots])];
}
