import { mayComeFromPlugin } from '../../analysis/definition-intent.ts';
import { findDeclaredPrompts } from '../../analysis/definitions.ts';
import { getDeclarationSpan } from '../../claude-code/definitions/definition-document.ts';
import { editFile, type Fix } from '../../fixes/fix.ts';
import type { Span } from '../../common/span.ts';
import { defineRule } from '../rule.ts';

const PREFIX = 'No output style is named {{name}}, so Claude Code uses the default style.';

export const outputStyleNotFound = defineRule({
  meta: {
    code: 'output-style-not-found',
    severity: 'warning',
    summary: 'The `outputStyle` setting matches no style.',
    help: `Claude Code selects an [output style](skills.md#output-styles) by the \`name\` in its front matter, case-sensitively. The file name counts only if the style has no \`name\`.

The finding is info if a plugin that is not installed here could provide the style, and for local settings when \`check\` does not read your home directory.

The fix writes the name of the style whose file name or letter case matches.`,
    messages: {
      missing: `${PREFIX} Add it to .claude/output-styles, or remove the setting.`,
      similar: `${PREFIX} The setting must match the style's name, {{similarName}}, including its letter case.`,
    },
  },
  checkPrompt(project, { kind, name, origin, declaration, skipReason }) {
    if (kind !== 'output-style' || skipReason?.kind !== 'not-found') return [];
    const span = getDeclarationSpan(project.host.fs, declaration);
    const { similarName } = skipReason;
    if (similarName) {
      const fixes = () => (origin.layer === 'managed' ? [] : [changeStyleName(declaration.path, span, similarName)]);
      return [{ span, messageId: 'similar', data: { name, similarName }, fixes }];
    }
    const mayBePersonal = project.options.repositoryOnly === true && origin.layer === 'local';
    const severity = mayBePersonal || mayComeFromPlugin(project, name) ? 'info' : undefined;
    return [{ span, severity, messageId: 'missing', data: { name } }];
  },
});

function changeStyleName(path: string, span: Span, name: string): Fix {
  return {
    title: `Change to ${name}`,
    changes: editFile(path, { span, text: JSON.stringify(name) }),
    isSafe: true,
    saveImmediately: true,
    isResolved: (after) =>
      findDeclaredPrompts(after, path).some(({ kind, skipReason }) => kind === 'output-style' && !skipReason),
  };
}
