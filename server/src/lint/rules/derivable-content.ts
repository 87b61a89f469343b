import { getOutline } from '../../analysis/file-directives.ts';
import { getDirectoriesByName } from '../../analysis/references.ts';
import { countOccurrences } from '../../common/line-index.ts';
import { memoizeWeak } from '../../common/memoize.ts';
import { formatCount } from '../../common/strings.ts';
import { findDerivableContent } from '../../directives/derivable.ts';
import type { FileIndex } from '../../workspace/file-index.ts';
import { defineRule } from '../rule.ts';

/** A tree with a smaller share of existing names is a template or a plan. */
const MIN_EXISTING_SHARE = 0.7;

const getDerivableContent = memoizeWeak(findDerivableContent);

const getBaseNames = memoizeWeak(
  (fileIndex: FileIndex) =>
    new Set([...getDirectoriesByName(fileIndex).keys(), ...[...fileIndex.sourceDirectories.values()].flat()]),
);

function describesProject(fileIndex: FileIndex, names: readonly string[]): boolean {
  return names.filter((name) => getBaseNames(fileIndex).has(name)).length >= names.length * MIN_EXISTING_SHARE;
}

export const derivableContent = defineRule({
  meta: {
    code: 'derivable-content',
    severity: 'hint',
    summary: 'A directory tree or dependency list repeats what Claude can read from the repository.',
    help: `The text uses context in every session that loads the file, and goes out of date.
The rule reports a tree of 12 or more entries, if 70% of its names exist in the project, and a list of 8 or more dependencies. It is quiet if the entries have long notes or placeholders.

Remove the entries, or keep only those whose notes say what the code does not.`,
    messages: {
      tree: 'Claude can read this directory tree from the repository. Remove it to save {{lineCount}} of context.',
      dependencies:
        'Claude can read this dependency list from the manifests. Remove it to save {{lineCount}} of context.',
    },
  },
  checkProse: ({ fileIndex }, { document }) =>
    getDerivableContent(getOutline(document))
      .filter(({ kind, names }) => kind !== 'tree' || describesProject(fileIndex, names))
      .map(({ kind, span }) => {
        const lineCount = countOccurrences(document.source.slice(span.start, span.end), '\n') + 1;
        return { span, messageId: kind, data: { lineCount: formatCount(lineCount, 'line') } };
      }),
});
