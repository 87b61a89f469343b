import { createForeignFileVisitors } from '../foreign-file-visitors.ts';
import { defineRule } from '../rule.ts';

export const foreignChanged = defineRule({
  meta: {
    code: 'foreign-changed',
    severity: 'warning',
    summary: "A dependency's instructions have changed since they were kept.",
    dependsOnLaunch: true,
    help: `
The text of a [kept](dependencies.md#keeping) file, or of a foreign file that it imports, no longer has the hash in
\`.effective-context.json\`. The warning is on the file and on the package's line in your manifest.

Read the new text, then keep it again or [exclude](dependencies.md#excluding) the package.`,
    messages: {
      canLoad:
        '{{package}} has changed the instructions that you kept ({{files}}), which Claude Code loads {{trigger}}.{{details}}',
      listsSkills:
        '{{package}} has changed the skills that you kept ({{skills}}), which Claude Code lists to the model after a read in the package.',
    },
  },
  ...createForeignFileVisitors('changed'),
});
