import { createContextConflictFinder } from '../../analysis/conflicts.ts';
import { getSentences, type LoadedSource } from '../../analysis/file-directives.ts';
import { getPromptSources } from '../../analysis/prompt-sources.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { insertAt, type TextEdit } from '../../common/edits.ts';
import { detectLineEnding } from '../../common/line-index.ts';
import { memoizeWeak } from '../../common/memoize.ts';
import { formatCount, truncateText } from '../../common/strings.ts';
import { getClaims } from '../../directives/claims.ts';
import { isCertainConflict, type Conflict } from '../../directives/conflicts.ts';
import { createPrecedenceSentence } from '../../directives/precedence.ts';
import type { Directive } from '../../directives/sentences.ts';
import type { Side } from '../../directives/sources.ts';
import { excludePackage, excludePath } from '../../fixes/exclude.ts';
import { editFile, type Fix } from '../../fixes/fix.ts';
import { formatConflict, formatQuotation } from '../../format/conflict.ts';
import { formatPath } from '../../format/load-result.ts';
import { getConfiguredLevel, loadConfiguration } from '../../workspace/configuration.ts';
import { canLoad, type Project } from '../../workspace/project.ts';
import { getDirectiveSources, getMirrors } from '../directive-sources.ts';
import { defineRule, type Report } from '../rule.ts';
import { filterSuppressed } from '../suppression.ts';

type LoadedSide = Side<LoadedSource>;

/** A conflict from the point of view of one of its two lines. */
interface ConflictView {
  conflict: Conflict<LoadedSource>;
  own: LoadedSide;
  other: LoadedSide;
}

/** A line that several files contradict gets the fixes for this many of them. */
const MAX_FIXED_CONFLICTS = 3;
const MAX_TITLE_QUOTATION_LENGTH = 50;

export const conflict = defineRule({
  meta: {
    code: 'conflict',
    severity: 'warning',
    summary: 'Two instructions that load together contradict each other.',
    help: `Claude Code concatenates instruction files, and none overrides another, so Claude may follow either instruction.
The rule compares instructions on a [fixed list of topics](directives.md#conflicts), within one file, across files, and against the output style and each subagent's prompt.
It is quiet when the two apply to different languages, directories or conditions, or when exactly one file states its precedence.
The finding is info for a long sentence in a subagent's prompt. In a file of over 3,000 characters, it is also info for a plain statement, a line that ends in a colon, or a conflict within that file.

Change or remove one instruction. One quick fix adds a line that states the precedence; another excludes the other file in your local settings.`,
    messages: {
      conflict: '{{description}} Claude may follow either one.',
      conflictWithSeveral: '{{description}} It also contradicts {{otherCount}}. Claude may follow any of them.',
    },
  },
  checkProse: reportConflicts,
  checkForeignFile: reportConflicts,
  checkDefinition: (project, { definition }) =>
    definition.kind === 'subagent' ? reportConflicts(project, definition) : [],
});

/** Removes the conflicts that the configuration turns off, or that a comment on either line suppresses. */
export function filterReportedConflicts(
  { host, root }: LaunchConfiguration,
  conflicts: Conflict<LoadedSource>[],
): Conflict<LoadedSource>[] {
  const config = loadConfiguration(host, root);
  const isReported = ({ source, directive }: LoadedSide) =>
    getConfiguredLevel(config, conflict.meta.code, host.paths.getSubpath(root, source.path)) !== 'off' &&
    (source.isForeign || filterSuppressed(source.result.document, conflict, [{ span: directive.span }]).length > 0);
  return conflicts.filter(({ a, b }) => isReported(a) && isReported(b));
}

function getSources(project: Project): LoadedSource[] {
  const pairs = getMirrors(project).flatMap((mirror) => mirror.pairs);
  const identicalCopies = new Set(pairs.filter(({ isIdentical }) => isIdentical).map(({ copy }) => copy));
  const fileSources = getDirectiveSources(project).filter((source) => !identicalCopies.has(source));
  return [...getPromptSources(project.launch), ...fileSources];
}

/** Whether the file at `path` takes a position on any topic. */
function hasClaims(project: Project, path: string): boolean {
  const { launch } = project;
  const file = project.getFile(path);
  const sentences =
    file && canLoad(file)
      ? getSentences(launch, file.result)
      : getPromptSources(launch).find((source) => source.path === path)?.sentences;
  return sentences?.some((sentence) => getClaims(sentence).length > 0) ?? false;
}

const getConflictFinder = memoizeWeak((project: Project) =>
  createContextConflictFinder(project.launch, getSources(project)),
);

function findViews(project: Project, path: string): ConflictView[] {
  if (project.options.lintedPath !== undefined && !hasClaims(project, path)) return [];
  return filterReportedConflicts(project.launch, getConflictFinder(project)(path))
    .flatMap((conflict) => [
      { conflict, own: conflict.a, other: conflict.b },
      { conflict, own: conflict.b, other: conflict.a },
    ])
    .filter(({ own }) => own.source.path === path);
}

/** Returns the side that `check` prints: the later one, unless that is outside the project and the other is not. */
function getPrimarySide({ a, b }: Conflict<LoadedSource>): LoadedSide {
  const isLintedProjectFile =
    !a.source.isGlobal && !a.source.isForeign && (!a.source.promptKind || a.source.isSubagentPrompt);
  return b.source.isForeign || (b.source.isGlobal && isLintedProjectFile) ? a : b;
}

function reportConflicts(project: Project, { path }: { path: string }): Report<'conflict' | 'conflictWithSeveral'>[] {
  const isMirror = ({ conflict, own }: ConflictView) => own !== getPrimarySide(conflict);
  const viewsByLine = Map.groupBy(findViews(project, path), (view) =>
    [view.own.directive.span.start, view.conflict.topic, isMirror(view)].join(),
  );
  return [...viewsByLine.values()].map((views) => {
    const { conflict, own, other } = views[0]!;
    return {
      span: own.directive.span,
      severity: views.some((view) => isCertainConflict(view.conflict)) ? undefined : 'info',
      isMirror: isMirror(views[0]!),
      messageId: views.length > 1 ? 'conflictWithSeveral' : 'conflict',
      data: {
        description: formatConflict(project.launch, conflict, own, other),
        otherCount: formatCount(views.length - 1, 'more file'),
      },
      related: views.map(({ other: { source, directive } }) => ({
        path: source.path,
        span: directive.span,
        message: `“${formatQuotation(directive.text)}”`,
      })),
      fixes: () => views.slice(0, MAX_FIXED_CONFLICTS).flatMap((view) => createFixes(project, view)),
    };
  });
}

function createFixes(project: Project, { conflict, own, other }: ConflictView): Fix[] {
  if (own.source === other.source) return [];
  const isSameConflict = (view: ConflictView) =>
    view.conflict.topic === conflict.topic && view.other.source.path === other.source.path;
  const isResolved = (fixedProject: Project) => !findViews(fixedProject, own.source.path).some(isSameConflict);
  return [
    ...createPrecedenceFix(project, own, other),
    ...createPrecedenceFix(project, other, own),
    ...createExclusionFix(project, own.source.isForeign ? own.source : other.source),
  ].map((fix) => ({ ...fix, isResolved }));
}

function createPrecedenceFix(project: Project, winner: LoadedSide, loser: LoadedSide): Fix[] {
  const { result, path, isForeign, isGlobal } = winner.source;
  // A line in the user's file would apply to every project, so it is offered only against another such file.
  if (isForeign || winner.source.promptKind || result.layer === 'managed' || (isGlobal && !loser.source.isGlobal))
    return [];
  const loserName = getPortableName(project, loser.source);
  const quotation = truncateText(formatQuotation(winner.directive.text), MAX_TITLE_QUOTATION_LENGTH);
  const edit = insertLineBelow(
    winner.directive,
    createPrecedenceSentence(winner, loserName),
    detectLineEnding(result.document.source),
  );
  return [
    {
      title: `State in ${formatPath(project.launch, path)} that “${quotation}” takes precedence over ${loserName}`,
      changes: editFile(path, edit),
    },
  ];
}

/** A shared file must not contain a path of this machine, and a package's path changes with its version. */
function getPortableName({ host: { paths }, launch, getPackage }: Project, { path, result }: LoadedSource): string {
  const label = formatPath(launch, path);
  return getPackage(path)?.name ?? (result.layer === 'memory' || label === path ? paths.basename(path) : label);
}

/** Inserts `line` in the directive's paragraph or list item, or after its table or block quote. */
function insertLineBelow({ block, outline: { blocks } }: Directive, line: string, lineEnding: string): TextEdit {
  if (block.kind === 'item' || block.kind === 'paragraph')
    return insertAt(block.span.end, lineEnding + ' '.repeat(block.content.start - block.span.start) + line);
  let lastIndex = blocks.indexOf(block);
  while (block.kind === 'row' && blocks[lastIndex + 1]?.kind === 'row' && !blocks[lastIndex + 1]!.header) lastIndex++;
  return insertAt(blocks[lastIndex]!.span.end, lineEnding + lineEnding + line);
}

function createExclusionFix(project: Project, { path, result, promptKind }: LoadedSource): Fix[] {
  if (promptKind || result.layer === 'managed' || result.layer === 'memory') return [];
  const dependency = project.getPackage(path);
  return [dependency ? excludePackage(project, dependency, 'local') : excludePath(project, path, 'local', result)];
}
