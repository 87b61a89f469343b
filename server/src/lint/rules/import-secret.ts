import { createLoadCheck } from '../../fixes/fix.ts';
import { replaceImportWithName } from '../../fixes/imports.ts';
import { containsSecrets } from '../../claude-code/secrets.ts';
import { getImportResults } from '../../analysis/imports.ts';
import { formatPath } from '../../format/load-result.ts';
import { defineRule } from '../rule.ts';

export const importSecret = defineRule({
  meta: {
    code: 'import-secret',
    severity: 'warning',
    summary: 'An import puts keys or credentials into the context.',
    help: `Claude Code sends the whole text of an imported file to the model. The rule reports an import of:

- a credentials file such as \`.env\`, \`id_rsa\` or a Kubernetes Secret, also behind a symlink;
- any file, Markdown too, that contains a private key or a token in a known format;
- configuration or code that assigns a literal password or key.

Placeholders and files such as \`config.example.yml\` are not reported. Detection can miss a secret, so the command line also withholds the text of every imported file that is not Markdown.

The fix removes the \`@\`, so that the file is named but not imported.`,
    messages: {
      secret: '{{file}} appears to contain keys or credentials, and this import sends all of it to the model.',
    },
  },
  checkLoadedFile: (project, projectFile) =>
    getImportResults(projectFile).flatMap(({ path, importSite }) => {
      if (!importSite || !createLoadCheck(path)(project) || !containsSecrets(project.host, path)) return [];
      const { span, target } = importSite.written;
      return {
        span,
        messageId: 'secret' as const,
        data: { file: formatPath(project.launch, path) },
        fixes: () => [replaceImportWithName('Only name the file, without importing it', projectFile, span, target)],
      };
    }),
});
