import type { Span } from '../../common/span.ts';
import { createLoadCheck, editFile, type Fix } from '../../fixes/fix.ts';
import { formatImport } from '../../fixes/path-syntax.ts';
import { formatPath } from '../../format/load-result.ts';
import { isSymlinkInGitIndex } from '../../vfs/git-queries.ts';
import type { Project } from '../../workspace/project.ts';
import { defineRule, getFirstLineSpan } from '../rule.ts';

const SINGLE_PATH = /^[^@\n\0][^\n\0]{0,1000}$/;

export const linkStoredAsText = defineRule({
  meta: {
    code: 'link-stored-as-text',
    severity: 'warning',
    summary: "An instruction file contains only another file's path.",
    wholeFile: true,
    help: `Without symlink support, which is the default on Windows, git checks out a symlink as a text file that contains the target's path. Claude Code then sends that path, and not the target's text.

The fix replaces the path with an import, which works on every platform. If git's index has the file as a symlink, run \`git rm --cached\` and \`git add\` on it afterwards, or git commits a symlink to the import's text. \`--fix\` does not change such a file.`,
    messages: {
      storedAsText:
        'Claude Code gets only the text {{written}}, not the contents of {{target}}. Git checks out a symlink this way on Windows. Use an import instead.',
    },
  },
  checkLoadedFile(project, file) {
    const { fs, paths } = project.host;
    const { path, document, result } = file;
    const written = document.source.trim();
    const isDataFile = result.role === 'import' && !path.endsWith('.md');
    if (isDataFile || result.role === 'policy' || !SINGLE_PATH.test(written)) return [];
    const target = paths.resolve(paths.dirname(fs.getRealPath(path) ?? path), written);
    if (fs.getKind(target) !== 'file' || paths.isSame(target, path)) return [];
    const span = getFirstLineSpan(file);
    const data = { written, target: formatPath(project.launch, target) };
    return [{ span, messageId: 'storedAsText', data, fixes: () => [replaceWithImport(project, path, span, target)] }];
  },
});

function replaceWithImport({ host, launch }: Project, path: string, span: Span, target: string): Fix {
  const text = formatImport(host, path, target);
  const isSymlink = isSymlinkInGitIndex(host, path);
  return {
    title: `Change to ${text}`,
    changes: editFile(path, { span, text }),
    isSafe: !isSymlink,
    note: isSymlink
      ? `Git tracks ${formatPath(launch, path)} as a symlink. Run git rm --cached and git add on it before you commit.`
      : undefined,
    isResolved: createLoadCheck(target),
  };
}
