import { memoizeWeak } from '../common/memoize.ts';
import { createGitignoreTester } from '../syntax/glob-matcher.ts';
import type { FileContent } from '../vfs/file-system.ts';
import { findCheckout } from '../vfs/git-checkout.ts';
import { getGitIgnoreConfig } from '../vfs/git-queries.ts';
import type { Host } from '../vfs/host.ts';

/**
 * Returns whether git's ignore files match `path`, even if it is tracked. They are read from `host.fs` and not by
 * `git check-ignore`, so that unsaved edits and pending fixes count.
 */
export function isIgnoredByGit(host: Host, path: string, kind: 'file' | 'directory' = 'file'): boolean {
  const { fs, paths } = host;
  const checkout = findCheckout(host, paths.dirname(path));
  if (!checkout) return false;
  const { root, commonDir } = checkout;
  const { excludesFile, ignoreCase } = getGitIgnoreConfig(host, checkout);
  const ancestors = paths.getAncestors(path).filter((ancestor) => paths.contains(root, ancestor));
  // In ascending precedence. Git does not follow a .gitignore that is a symlink.
  const ignoreFiles = [
    { base: root, file: excludesFile },
    { base: root, file: paths.join(commonDir, 'info', 'exclude') },
    ...ancestors
      .slice(0, -1)
      .map((base) => ({ base, file: paths.join(base, '.gitignore') }))
      .filter(({ file }) => !fs.isLink(file)),
  ].flatMap(({ base, file }) => {
    const content = fs.readFile(file);
    return content.problem ? [] : [{ base, test: (ignoreCase ? compileIgnoringCase : compileMatchingCase)(content) }];
  });
  // A negated pattern cannot re-include a path whose parent is ignored, so each ancestor is tested separately.
  return ancestors.slice(1).some((ancestor) => {
    const suffix = ancestor !== path || kind === 'directory' ? '/' : '';
    const results = ignoreFiles.map(({ base, test }) => {
      const relativePath = paths.getSubpath(base, ancestor);
      return relativePath === undefined ? undefined : test(relativePath + suffix);
    });
    return results.findLast((result) => result !== undefined) === true;
  });
}

const compileMatchingCase = memoizeWeak(({ text }: FileContent) => createGitignoreTester(text.split(/\r?\n/), false));
const compileIgnoringCase = memoizeWeak(({ text }: FileContent) => createGitignoreTester(text.split(/\r?\n/), true));
