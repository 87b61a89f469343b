import { mayComeFromPlugin } from '../../analysis/definition-intent.ts';
import { findDeclaredPrompts } from '../../analysis/definitions.ts';
import { getDeclarationSpan } from '../../claude-code/definitions/definition-document.ts';
import { isIgnoredByGit } from '../../claude-code/git-ignore.ts';
import { readEditableText, editFile, type Fix } from '../../fixes/fix.ts';
import type { Span } from '../../common/span.ts';
import { formatItemSkipReason } from '../../format/context-results.ts';
import type { Project } from '../../workspace/project.ts';
import { defineRule } from '../rule.ts';

export const subagentSkillNotFound = defineRule({
  meta: {
    code: 'subagent-skill-not-found',
    severity: 'warning',
    summary: "A subagent's `skills` names a skill that is missing or cannot be preloaded.",
    help: `Claude Code starts the subagent without that skill. \`skills\` cannot preload a skill that is hidden or misplaced, that has \`paths\`, or that is in a nested directory.

A missing skill is info if a plugin that is not installed here could provide it, or if git ignores its directory. \`check\` sees the skills in your home directory only with \`--include-user\`.

The fix corrects a name that differs only in letter case or punctuation.`,
    messages: {
      missing: 'This subagent starts without the skill {{name}}: no skill has that name at launch.{{advice}}',
      scoped: 'This subagent starts without the skill {{name}}: a skill with paths cannot be preloaded.',
      skipped: 'This subagent starts without the skill {{name}}: {{reason}}.',
    },
  },
  checkPrompt(project, { kind, name, path, declaration, skipReason }) {
    if (kind !== 'preloaded-skill' || !skipReason) return [];
    const { host, launch } = project;
    const span = getDeclarationSpan(host.fs, declaration);
    if (skipReason.kind === 'awaits-read') return [{ span, messageId: 'scoped', data: { name } }];
    if (skipReason.kind !== 'not-found') {
      const reason = formatItemSkipReason(launch, skipReason, { path, directory: launch.cwd });
      const severity = skipReason.kind === 'broken-link' ? 'info' : undefined;
      return [{ span, severity, messageId: 'skipped', data: { name, reason } }];
    }
    const { similarName } = skipReason;
    return [
      {
        span,
        severity: !similarName && mayBeInstalledLater(project, name) ? 'info' : undefined,
        messageId: 'missing',
        data: { name, advice: similarName ? ` Did you mean ${similarName}?` : '' },
        fixes: () => (similarName ? changeSkillName(project, declaration.path, span, name, similarName) : []),
      },
    ];
  },
});

function mayBeInstalledLater(project: Project, name: string): boolean {
  const { host, launch } = project;
  const directory = host.paths.join(launch.cwd, '.claude', 'skills', name);
  return mayComeFromPlugin(project, name) || isIgnoredByGit(host, directory, 'directory');
}

function changeSkillName({ host }: Project, path: string, span: Span, oldName: string, newName: string): Fix[] {
  // `span` covers the whole list if the name is written with YAML escapes.
  if (readEditableText(host, path)?.slice(span.start, span.end) !== oldName) return [];
  return [
    {
      title: `Change to ${newName}`,
      changes: editFile(path, { span, text: newName }),
      isSafe: true,
      isResolved: (after) =>
        findDeclaredPrompts(after, path).some(({ name, skipReason }) => name === newName && !skipReason),
    },
  ];
}
