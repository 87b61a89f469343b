import type { LoadedSource } from '../../analysis/file-directives.ts';
import type { Mirror } from '../../analysis/mirrors.ts';
import { coversScope } from '../../analysis/scope-overlap.ts';
import { memoizeWeak, uniqueBy } from '../../common/memoize.ts';
import { spansOverlap } from '../../common/span.ts';
import { formatCount, formatList } from '../../common/strings.ts';
import { createDuplicateFinder, WordingIndex, type Duplicate, type Occurrence } from '../../directives/duplicates.ts';
import { editFile, type Fix } from '../../fixes/fix.ts';
import { formatPath } from '../../format/load-result.ts';
import { hasChildren } from '../../syntax/outline.ts';
import type { FileIndex } from '../../workspace/file-index.ts';
import type { LoadedProjectFile, Project } from '../../workspace/project.ts';
import { getDirectiveSource, getDirectiveSources, getMirroredPaths, getMirrors } from '../directive-sources.ts';
import { defineRule, getFirstLineSpan, type Report } from '../rule.ts';

/** Two files that share more instructions get one finding. */
const MAX_FINDINGS_PER_FILE_PAIR = 3;
const MAX_LISTED_FILES = 10;

export const duplicateInstruction = defineRule({
  meta: {
    code: 'duplicate-instruction',
    severity: 'hint',
    summary: 'Two files that load together give the same instruction.',
    help: `Claude receives the instruction twice, and the copies drift apart when one is edited.
The rule compares wording, ignoring case, emphasis and punctuation, where one file loads whenever the other does. It skips the steps of a procedure.
Two files that share more than three instructions get one finding. So does a directory that mirrors another, such as a project template; the finding names the files that differ.

Remove the narrower copy. The quick fix does so if everyone who loads it also loads the other file.`,
    messages: {
      duplicate: '{{path}} has the same instruction and loads with this file. Remove one copy.',
      duplicateFile: '{{path}} loads with this file, and the two share {{instructionCount}}. Keep them in one file.',
      mirror:
        '{{directory}} has identical copies of {{fileCount}} in {{originalDirectory}}, and both sets load for work in it. Exclude the copies or remove them.',
      driftedMirror:
        '{{directory}} has copies of {{fileCount}} in {{originalDirectory}}, and both sets load for work in it. These copies differ: {{driftedFiles}}.',
    },
  },
  checkProse: (project, file) => [
    ...getMirrors(project).flatMap((mirror) =>
      mirror.pairs[0]!.copy.path === file.path ? reportMirror(project, mirror) : [],
    ),
    ...(getMirroredPaths(project).has(file.path) ? [] : reportDuplicates(project, file)),
  ],
});

/** All projects on one file index share a wording index, which each of them updates. */
const getWordingIndex = memoizeWeak<FileIndex, WordingIndex>(() => new WordingIndex());

const getDuplicateFinder = memoizeWeak((project: Project) => {
  const mirroredPaths = getMirroredPaths(project);
  const sources = getDirectiveSources(project).filter(({ isForeign, path }) => !isForeign && !mirroredPaths.has(path));
  const covers = (wide: LoadedSource, narrow: LoadedSource) => coversScope(project, wide.result, narrow.result);
  return createDuplicateFinder(sources, covers, getWordingIndex(project.fileIndex));
});

function reportMirror(
  { launch, host }: Project,
  { directory, originalDirectory, pairs }: Mirror,
): Report<'mirror' | 'driftedMirror'> {
  const driftedCopies = pairs.filter(({ isIdentical }) => !isIdentical).map(({ copy }) => copy);
  const driftedNames = driftedCopies.map(({ path }) => host.paths.getSubpath(directory, path) ?? path);
  return {
    span: getFirstLineSpan(pairs[0]!.copy.result),
    messageId: driftedCopies.length > 0 ? 'driftedMirror' : 'mirror',
    data: {
      directory: formatPath(launch, directory),
      originalDirectory: originalDirectory === launch.root ? 'the project root' : formatPath(launch, originalDirectory),
      fileCount: formatCount(pairs.length, 'instruction file'),
      driftedFiles: formatList(driftedNames, MAX_LISTED_FILES),
    },
    related: driftedCopies.map(({ path, result }) => ({
      path,
      span: getFirstLineSpan(result),
      message: 'This copy differs from the original.',
    })),
  };
}

function reportDuplicates(project: Project, file: LoadedProjectFile): Report<'duplicate' | 'duplicateFile'>[] {
  const duplicatesByOriginal = Map.groupBy(
    getDuplicateFinder(project)(getDirectiveSource(project, file)),
    ({ original }) => original.source.path,
  );
  return [...duplicatesByOriginal].flatMap(([originalPath, all]) => {
    const duplicates = uniqueBy(all, ({ copy }) =>
      copy.directive.block.kind === 'item' ? copy.directive.block : copy,
    );
    const isFileCopy = duplicates.length > MAX_FINDINGS_PER_FILE_PAIR;
    return (isFileCopy ? duplicates.slice(0, 1) : duplicates).map((duplicate) => ({
      span: duplicate.copy.directive.span,
      messageId: isFileCopy ? 'duplicateFile' : 'duplicate',
      data: {
        path: formatPath(project.launch, originalPath),
        instructionCount: formatCount(all.length, 'instruction'),
      },
      related: [{ path: originalPath, span: duplicate.original.directive.span, message: 'The same instruction.' }],
      fixes: () => createRemovalFix(duplicate),
    }));
  });
}

/** Removes the copy, if everyone who loads it also loads the original. */
function createRemovalFix({ original, copy }: Duplicate<LoadedSource>): Fix[] {
  const isShared = ({ result }: LoadedSource) => result.layer === 'project' || result.layer === 'nested';
  const { layer, document } = copy.source.result;
  const hasSameReaders = isShared(copy.source)
    ? isShared(original.source)
    : layer === 'local' && original.source.result.layer !== 'memory';
  const { block } = copy.directive;
  if (!hasSameReaders || !isWholeBlock(copy) || document.imports.some(({ span }) => spansOverlap(span, block.span)))
    return [];
  // A paragraph is removed with the blank line after it.
  const lineEndings = block.kind === 'item' ? /^\r?\n/ : /^(?:\r?\n){1,2}/;
  const end =
    block.span.end + (lineEndings.exec(document.source.slice(block.span.end, block.span.end + 4))?.[0].length ?? 0);
  const changes = editFile(copy.source.path, { span: { start: block.span.start, end }, text: '' });
  return [{ title: 'Remove this copy', changes, mayUnload: (path) => path === copy.source.path }];
}

/** Whether the directive is a whole paragraph, or a whole unnumbered list item without nested items. */
function isWholeBlock({ source, directive: { span, block, outline } }: Occurrence<LoadedSource>): boolean {
  const text = source.result.document.source;
  const otherText = text.slice(block.content.start, span.start) + text.slice(span.end, block.span.end);
  return !block.ordered && !hasChildren(outline, block) && !/[\p{L}\p{N}]/u.test(otherText);
}
