import { createForeignFileVisitors } from '../foreign-file-visitors.ts';
import { defineRule } from '../rule.ts';

export const foreignInstructions = defineRule({
  meta: {
    code: 'foreign-instructions',
    severity: 'warning',
    summary: "A dependency's instructions can load.",
    dependsOnLaunch: true,
    help: `
An instruction file in a [dependency](dependencies.md) enters the context when Claude reads a file beside or below it,
regardless of \`.gitignore\`. The warning is on the file and on the package's line in your manifest. For a transitive npm
package, that is the nearest direct dependency that requires it. The message names any secrets that the file imports.

A file that you have kept, imported or linked is not reported. A comment in a dependency's file cannot suppress the
warning. The fixes [exclude](dependencies.md#excluding) the package or all dependency directories, or
[keep](dependencies.md#keeping) the file.

A dependency's [skills](dependencies.md#skills) are reported too. Their fixes add a git ignore rule or a \`skillOverrides\` entry.`,
    messages: {
      canLoad: '{{package}} brings its own instructions ({{files}}), which Claude Code loads {{trigger}}.{{details}}',
      listsSkills:
        '{{package}} brings its own skills ({{skills}}), which Claude Code lists to the model after a read in the package. claudeMdExcludes does not stop them.',
    },
  },
  ...createForeignFileVisitors('unreviewed'),
});
