import type { SettingsFile } from '../../claude-code/settings.ts';
import { memoizeByString } from '../../common/memoize.ts';
import type { Span } from '../../common/span.ts';
import { findExcludedWorktree, findExcludeError } from '../../fixes/exclude-errors.ts';
import { editFile, type Fix } from '../../fixes/fix.ts';
import { createGlobMatcher } from '../../syntax/glob-matcher.ts';
import { findJsonNode, getNodeSpan } from '../../syntax/json-edits.ts';
import type { Project } from '../../workspace/project.ts';
import { locateExcludeEntries } from '../exclude-entries.ts';
import { defineRule, type Report } from '../rule.ts';

const KEY = 'claudeMdExcludes';

export const excludeHasNoEffect = defineRule({
  meta: {
    code: 'exclude-has-no-effect',
    severity: 'warning',
    summary: 'A `claudeMdExcludes` pattern can never match.',
    help: `
Claude Code matches \`claudeMdExcludes\` against the absolute paths of files. An entry can never match if it is relative,
starts with \`~\` or a variable, names only a directory, contains several patterns, or targets a managed file. A misspelled
key has no effect either. A valid pattern that matches no file today is not reported.

The fix writes the intended pattern, such as \`**/legacy/**\` for \`legacy\`. It is safe if the pattern names a directory
and excludes no other file.`,
    messages: {
      invalidPattern: '{{pattern}} excludes nothing: {{reason}}.',
      misspelledKey: '{{key}} excludes nothing: Claude Code reads only the key claudeMdExcludes.',
    },
  },
  checkSettings: (project, file) => [...checkKeys(file), ...checkEntries(project, file)],
});

function checkEntries(project: Project, file: SettingsFile): Report<'invalidPattern'>[] {
  const findError = memoizeByString((pattern) => findExcludeError(project, pattern, file.scope === 'project'));
  return locateExcludeEntries(file, (pattern) => findError(pattern) !== undefined).map(({ pattern, span }) => {
    const { reason: reason, correction } = findError(pattern)!;
    return {
      span,
      messageId: 'invalidPattern',
      data: { pattern, reason },
      fixes: () =>
        correction && file.scope !== 'managed' && !findExcludedWorktree(project, correction)
          ? [createCorrectionFix(project, file, span, pattern, correction)]
          : [],
    };
  });
}

function createCorrectionFix(
  { host: { paths } }: Project,
  file: SettingsFile,
  span: Span,
  pattern: string,
  correction: string,
): Fix {
  // A relative pattern is intended for `baseDirectory`, but with the prefix `**/` it matches in any directory.
  const baseDirectory = paths.dirname(paths.dirname(file.path));
  const isWidened = correction.startsWith('**/') && !pattern.startsWith('**');
  const matches = createGlobMatcher(isWidened ? correction.slice('**/'.length) : correction);
  // `**/shop` is not intended for the whole checkout, even if its directory is named `shop`.
  const matchesEverything = !isWidened && matches(paths.toForwardSlashes(paths.joinName(baseDirectory, 'any file')));
  return {
    title: `Change to ${correction}`,
    changes: editFile(file.path, { span, text: JSON.stringify(correction) }),
    // `**/CLAUDE.md` and `**/.claude/rules/**` would also match files that are added later, or are in a home directory.
    isSafe: !isWidened || (/^\*\*\/(?!(?:\.claude|rules)\/)[^*/]+\//.test(correction) && !/^[~$%*]/.test(pattern)),
    saveImmediately: true,
    mayUnload: (path) =>
      !matchesEverything &&
      matches(isWidened ? (paths.getSubpath(baseDirectory, path) ?? '') : paths.toForwardSlashes(path)),
  };
}

function checkKeys({ path, text, values }: SettingsFile): Report<'misspelledKey'>[] {
  const keys = Object.keys(values).filter(
    (key) => key !== KEY && /^claude[._-]?md[_-]?exclu(?:des?|sions)$/i.test(key),
  );
  return keys.flatMap((key) => {
    const node = findJsonNode(text, [key])?.parent?.children?.[0];
    if (!node) return [];
    const span = getNodeSpan(node);
    const canRename =
      !(KEY in values) && Array.isArray(values[key]) && values[key].every((item) => typeof item === 'string');
    const fix = {
      title: `Change to ${KEY}`,
      changes: editFile(path, { span, text: `"${KEY}"` }),
      saveImmediately: true,
    };
    return { span, messageId: 'misspelledKey', data: { key }, fixes: () => (canRename ? [fix] : []) };
  });
}
