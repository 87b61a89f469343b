import { getImportFailures, isUnverifiableImport } from '../import-failures.ts';
import { defineRule } from '../rule.ts';

export const importExternal = defineRule({
  meta: {
    code: 'import-external',
    severity: 'warning',
    summary: 'An import is outside the launch directory, so it needs approval or never loads.',
    dependsOnLaunch: true,
    help: `Claude Code loads such an import only for a user who has approved external imports for the project. The approval does not apply to the files of subdirectories.

Without \`--include-user\`, \`check\` assumes no approval, and gives the same finding whether or not the file exists.

Fix: move the file into the repository, or import it from your user \`CLAUDE.md\`.`,
    messages: {
      needsApproval:
        '{{import}} is outside the launch directory, so it loads only for a user who has approved external imports for this project.',
      neverLoads:
        '{{import}} is outside the launch directory. Claude Code never loads it from this file, even with approval.',
    },
  },
  checkLoadedFile: (project, file) =>
    getImportFailures(project, file).flatMap((failure) => {
      if (failure.kind === 'misparsed') return [];
      const {
        span,
        result: { skipReason },
      } = failure;
      if (skipReason.kind !== 'external' && !isUnverifiableImport(project, failure)) return [];
      const isApprovable = skipReason.kind === 'external' ? skipReason.approvable : file.result.layer !== 'nested';
      const data = { import: file.document.source.slice(span.start, span.end) };
      return { span, messageId: isApprovable ? 'needsApproval' : 'neverLoads', data };
    }),
});
