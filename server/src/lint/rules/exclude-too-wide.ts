import type { SettingsFile } from '../../claude-code/settings.ts';
import { findExcludedWorktree, isNegation } from '../../fixes/exclude-errors.ts';
import { removeExcludes } from '../../fixes/exclude.ts';
import { formatPath } from '../../format/load-result.ts';
import type { Project } from '../../workspace/project.ts';
import { locateExcludeEntries } from '../exclude-entries.ts';
import { defineRule, type Report } from '../rule.ts';

export const excludeTooWide = defineRule({
  meta: {
    code: 'exclude-too-wide',
    severity: 'warning',
    summary: "A `claudeMdExcludes` pattern excludes everything else, or a worktree's own instructions.",
    help: `
Claude Code tests each entry of \`claudeMdExcludes\` separately. Unlike in \`.gitignore\`, \`!pattern\` does not re-include
files: it excludes every instruction file that does not match \`pattern\`. To keep one file loading, narrow the other
patterns so that they do not match it.

A pattern such as \`**/.claude/worktrees/**\` also applies to a session that starts in such a worktree. That session then
has no project instructions, because Claude Code skips the main checkout's CLAUDE.md there.

The fix removes the entry.`,
    messages: {
      negated:
        'The negated pattern !{{pattern}} excludes every instruction file that does not match {{pattern}}, including your own.',
      worktree:
        '{{pattern}} also applies to a session that starts in the worktree {{worktree}}/, which then runs without its {{name}}.',
    },
  },
  checkSettings(project, file) {
    const reports = [...checkNegations(file), ...checkWorktrees(project, file)];
    return reports.map(({ pattern, ...report }) => ({
      ...report,
      fixes: () => [removeExcludes(project.launch, file.path, [pattern])],
    }));
  },
});

type EntryReport = Report<'negated' | 'worktree'> & { pattern: string };

function checkNegations(file: SettingsFile): EntryReport[] {
  return locateExcludeEntries(file, isNegation).map((entry) => ({
    ...entry,
    messageId: 'negated',
    data: { pattern: entry.pattern.slice(1) },
  }));
}

function checkWorktrees(project: Project, file: SettingsFile): EntryReport[] {
  if (!project.launch.settings.includes(file)) return [];
  return locateExcludeEntries(file, (pattern) => findExcludedWorktree(project, pattern) !== undefined).map((entry) => {
    const { worktree, name } = findExcludedWorktree(project, entry.pattern)!;
    const data = { pattern: entry.pattern, worktree: formatPath(project.launch, worktree), name };
    return { ...entry, messageId: 'worktree', data };
  });
}
