import { isIgnoredByGit } from '../../claude-code/git-ignore.ts';
import { editFile } from '../../fixes/fix.ts';
import { removeImport } from '../../fixes/remove-imports.ts';
import { formatPath } from '../../format/load-result.ts';
import { getImportFailures } from '../import-failures.ts';
import { defineRule } from '../rule.ts';

export const importEmpty = defineRule({
  meta: {
    code: 'import-empty',
    severity: 'info',
    summary: 'An import names a file that has no content.',
    help: `The imported file is empty, or has only front matter and HTML comments, which Claude Code removes. The import therefore adds nothing. An empty file that git ignores is treated as a personal placeholder and is not reported.

Add the missing instructions, or remove the import with the quick fix.`,
    messages: {
      empty: '{{path}} has no content, so this import loads nothing. Add content or remove the import.',
    },
  },
  checkLoadedFile: (project, file) =>
    getImportFailures(project, file).flatMap((failure) => {
      if (failure.kind !== 'skipped' || failure.result.skipReason.kind !== 'empty') return [];
      const { span, result } = failure;
      if (isIgnoredByGit(project.host, result.path) && !isIgnoredByGit(project.host, file.path)) return [];
      const removal = removeImport(file.document.source, span, result.importSite!.written.target);
      return {
        span,
        messageId: 'empty',
        data: { path: formatPath(project.launch, result.path) },
        fixes: () => [{ title: 'Remove the import', changes: editFile(file.path, removal) }],
      };
    }),
});
