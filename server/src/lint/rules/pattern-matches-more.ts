import { findDirectoriesByName } from '../../analysis/pattern-matches.ts';
import { formatList } from '../../common/strings.ts';
import { editFile } from '../../fixes/fix.ts';
import { replacePattern } from '../../fixes/path-syntax.ts';
import { defineRule } from '../rule.ts';
import { createScopeVisitors, isSharedBetweenProjects } from '../scoped-files.ts';

/** A directory of tests often repeats the names of the directories that it tests. */
const TEST_DIRECTORY = /(?:^|\/)_*(?:tests?|specs?|fixtures|testdata)_*\//i;

export const patternMatchesMore = defineRule({
  meta: {
    code: 'pattern-matches-more',
    severity: 'hint',
    summary: 'A pattern such as `src/**` also matches nested directories with that name.',
    help: `As in \`.gitignore\`, a single directory name matches at any depth, so \`src/**\` also matches \`packages/a/src\`. A directory is not reported if it is in a test directory, or if another pattern of the rule matches it.

Fix: write \`/src/**\` to match only the top-level directory.`,
    messages: {
      nestedMatch:
        '{{pattern}} also matches {{directories}}: as in .gitignore, a single directory name matches at any depth.',
    },
  },
  ...createScopeVisitors<'nestedMatch'>((project, file) => {
    const { path, source, scope, directory: base } = file;
    const { host, fileIndex } = project;
    if (isSharedBetweenProjects(file)) return [];
    return scope.patterns.flatMap((pattern) => {
      const name = /^([^/*?[{!\\]+)\/(?:\*\*)?$/.exec(pattern.written)?.[1];
      if (!name || !fileIndex.sourceDirectories.has(host.paths.joinName(base, name))) return [];
      const nestedDirectories = findDirectoriesByName(project, base, name).filter(
        (directory) =>
          !`${directory}/`.startsWith(`${name}/`) &&
          !TEST_DIRECTORY.test(directory) &&
          scope.matches(`${directory}/file`) &&
          !scope.patterns.some((other) => other !== pattern && other.matches(`${directory}/file`)),
      );
      if (nestedDirectories.length === 0) return [];
      const anchoredPattern = `/${pattern.written}`;
      return {
        span: pattern.span,
        messageId: 'nestedMatch',
        data: { pattern: pattern.written, directories: formatList(nestedDirectories, 2) },
        fixes: () => [
          {
            title: `Change to ${anchoredPattern}, for the top-level directory only`,
            changes: editFile(path, replacePattern(source, pattern, [anchoredPattern])),
          },
        ],
      };
    });
  }),
});
