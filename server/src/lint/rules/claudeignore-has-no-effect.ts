import { formatList, truncateText } from '../../common/strings.ts';
import { convertIgnoreFile, findUnenforcedPatterns } from '../../fixes/convert-ignore-file.ts';
import { isTemplate } from '../../claude-code/author-intent.ts';
import { getValueAt } from '../../syntax/json.ts';
import { readText } from '../../vfs/file-system.ts';
import type { Project } from '../../workspace/project.ts';
import { defineRule } from '../rule.ts';

const IGNORE_FILE_READER = /claude-?ignore/i;

export const claudeignoreHasNoEffect = defineRule({
  meta: {
    code: 'claudeignore-has-no-effect',
    severity: 'warning',
    summary: 'Claude Code does not read `.claudeignore`.',
    help: `A \`.claudeignore\` stops neither reads nor the loading of instruction files.

The fix adds a \`Read(…)\` rule to \`permissions.deny\` in project settings for each pattern, and adds the instruction files that the patterns match to \`claudeMdExcludes\`. Review the rules: Claude can no longer read those files, even when you ask it to. \`--fix\` does not apply this fix.

The file is not reported once deny rules cover its patterns, or if one of the project's hooks reads it.`,
    messages: {
      noEffect:
        'Claude Code ignores .claudeignore, so Claude can still read {{patterns}}. Use Read rules in permissions.deny, and claudeMdExcludes for instruction files.',
    },
  },
  checkIgnoreFile(project, path) {
    const patterns = findUnenforcedPatterns(project, path);
    if (!patterns[0] || isTemplate(project.launch, path) || isReadByHook(project)) return [];
    return [
      {
        span: patterns[0].span,
        messageId: 'noEffect',
        data: { patterns: formatList(patterns.map(({ written }) => truncateText(written))) },
        fixes: () => [convertIgnoreFile(project, path)],
      },
    ];
  },
});

/** Searches the `PreToolUse` commands, and the scripts that they name. */
function isReadByHook({ host: { fs, paths }, launch }: Project): boolean {
  return launch.settings.some(({ values }) => {
    const hooks = JSON.stringify(getValueAt(values, 'hooks', 'PreToolUse') ?? '');
    const scripts = Array.from(hooks.match(/(?<![\w.-])[\w.-]+(?:\/[\w.-]+)*/g) ?? [], (word) =>
      readText(fs, paths.join(launch.cwd, word.replace(/^CLAUDE_PROJECT_DIR\//, ''))),
    );
    return [hooks, ...scripts].some((text) => IGNORE_FILE_READER.test(text ?? ''));
  });
}
