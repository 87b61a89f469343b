import { LOCAL_NAME } from '../../claude-code/directory-files.ts';
import { isIgnoredByGit } from '../../claude-code/git-ignore.ts';
import { appendToFile, type Fix } from '../../fixes/fix.ts';
import { findCheckout } from '../../vfs/git-checkout.ts';
import { isTrackedByGit } from '../../vfs/git-queries.ts';
import { defineRule, getFirstLineSpan } from '../rule.ts';

export const localFileNotIgnored = defineRule({
  meta: {
    code: 'local-file-not-ignored',
    severity: 'warning',
    summary: 'Git tracks a CLAUDE.local.md, or does not ignore it.',
    wholeFile: true,
    help: `CLAUDE.local.md holds personal instructions. If it is committed, it loads for everyone. Your global ignore file counts in the editor and with \`--include-user\`.

Fix: add the name to \`.gitignore\`, and run \`git rm --cached\` if the file is tracked. \`--fix\` changes \`.gitignore\` only if that is enough. Git does not read a \`.gitignore\` that is a symlink.`,
    messages: {
      tracked: 'This file is personal, but git tracks it, so it loads for everyone. Untrack it with git rm --cached.',
      notIgnored: 'This file is personal, but git does not ignore it. If it is committed, it loads for everyone.',
    },
  },
  checkOwnFile({ host }, file) {
    const { paths } = host;
    const { path } = file;
    const checkout = paths.basename(path) === LOCAL_NAME ? findCheckout(host, paths.dirname(path)) : undefined;
    if (!checkout) return [];
    const isIgnored = isIgnoredByGit(host, path);
    const isTracked = isTrackedByGit(host, path);
    if (isIgnored && !isTracked) return [];
    const createIgnoreFix = (): Fix => ({
      title: `Add ${LOCAL_NAME} to .gitignore${isTracked ? ' (git keeps tracking it until you run git rm --cached)' : ''}`,
      changes: appendToFile(host, paths.joinName(checkout.root, '.gitignore'), LOCAL_NAME, 1),
      // If there is an index that git cannot be asked about, the file may be tracked.
      isSafe: !(isTracked ?? host.fs.getKind(paths.joinName(checkout.gitDir, 'index'))),
      saveImmediately: true,
      isResolved: (after) => isIgnoredByGit(after.host, path),
    });
    const fixes = () => (isIgnored ? [] : [createIgnoreFix()]);
    return [{ span: getFirstLineSpan(file), messageId: isTracked ? 'tracked' : 'notIgnored', fixes }];
  },
});
