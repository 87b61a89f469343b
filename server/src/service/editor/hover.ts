import { getDirectives, getOutline, isProse } from '../../analysis/file-directives.ts';
import { collectImportTree, getIntendedImports } from '../../analysis/imports.ts';
import { measureResult, sumSizes } from '../../analysis/size.ts';
import { formatSize } from '../../format/size.ts';
import { receivesLaunchFile } from '../../claude-code/context.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { listSubagentNames, resolveReader } from '../../claude-code/reader.ts';
import { MAX_IMPORT_HOPS } from '../../common/limits.ts';
import type { Range } from '../../common/line-index.ts';
import { containsOffset, getLineSpan } from '../../common/span.ts';
import { capitalizeText, formatCount, formatList } from '../../common/strings.ts';
import { findExcludedFiles, findExcludeError } from '../../fixes/exclude-errors.ts';
import {
  formatCompactionBehavior,
  formatLoadTrigger,
  formatPath,
  formatSkippedResult,
  formatSkipReason,
} from '../../format/load-result.ts';
import { escapeMarkdown, formatBulletList, formatCodeSpan, joinParagraphs } from '../../format/markdown.ts';
import { locateExcludeEntries } from '../../lint/exclude-entries.ts';
import { getProjectSettingsFiles, lintFile } from '../../lint/runner.ts';
import type { LoadedResult, LoadResult } from '../../model/load-result.ts';
import { canLoad, type Project, type ProjectFile } from '../../workspace/project.ts';
import type { Snapshot } from '../snapshot.ts';
import { findDefinitionFile } from './definition-files.ts';
import { getDefinitionHover } from './definition-hover.ts';
import { isWarningOrError } from './diagnostics.ts';
import { describeLastLoad } from './history.ts';
import { describeMatchedFiles, describePattern, findHeaderLine, MAX_SAMPLES, type SpanHover } from './hover-parts.ts';
import { getLineIndex, type FileParams, type PositionParams } from './positions.ts';
import { getPartialProject, getProject } from './projects.ts';

const MAX_SUBAGENTS = 8;
const MAX_EXCLUDED_FILES = 15;

export function getHover(snapshot: Snapshot, params: PositionParams): { markdown: string; range: Range } | undefined {
  const lineIndex = getLineIndex(snapshot, params.path);
  const offset = lineIndex.getOffset(params.position);
  const hover = getExcludeHover(snapshot, params.path, offset) ?? getInstructionHover(snapshot, params.path, offset);
  return hover && { markdown: hover.markdown, range: lineIndex.getRange(hover.span) };
}

/** Returns Markdown for the tooltip of a tree row: the file's warnings and, for a rule, its hover. */
export function getFileTooltip(snapshot: Snapshot, { path }: FileParams): string {
  const project = getPartialProject(snapshot, path);
  const file = project.getFile(path);
  if (!file) return '';
  const warnings = lintFile(getProject(snapshot, file.path), file.path).filter(isWarningOrError);
  return joinParagraphs(
    warnings.length > 0 && `**${formatCount(warnings.length, 'warning')}:**`,
    formatBulletList(warnings, ({ message }) => escapeMarkdown(message), MAX_SAMPLES),
    file.result.role === 'rule' && describeFile(snapshot, project, file),
  );
}

function getInstructionHover(snapshot: Snapshot, path: string, offset: number): SpanHover {
  const project = getPartialProject(snapshot, path);
  const definitionFile = findDefinitionFile(project, path);
  const definitionHover = definitionFile && getDefinitionHover(project, definitionFile, offset);
  const file = project.getFile(path);
  if (definitionHover || !file?.document) return definitionHover;
  const { document } = file;
  const imported = getIntendedImports(project, file).find(({ span }) => containsOffset(span, offset));
  if (imported) return { span: imported.span, markdown: describeImport(project, imported.result) };
  const pattern = document.scope?.patterns.find(({ span }) => containsOffset(span, offset));
  if (pattern) return { span: pattern.span, markdown: describePattern(project, file.result, pattern) };

  const isRuleHeading =
    (file.result.role === 'rule' || document.scope !== undefined) &&
    getOutline(document).sections.some(({ heading }) => containsOffset(heading, offset));
  const { source, frontMatter } = document;
  const span = isRuleHeading ? getLineSpan(source, offset) : findHeaderLine(source, frontMatter, offset);
  return span && { span, markdown: describeFile(snapshot, project, file) };
}

function describeFile(snapshot: Snapshot, project: Project, file: ProjectFile): string {
  const { launch } = project;
  const lastLoad = describeLastLoad(snapshot, project, file.path);
  if (!canLoad(file)) {
    const reason = file.result.skipReason ? formatSkippedResult(launch, file.result) : '';
    return joinParagraphs(`**Not loaded:** ${escapeMarkdown(reason)}.`, lastLoad);
  }
  const { result, document } = file;
  const count = isProse(launch, result) ? ` · ${formatCount(getDirectives(launch, result).length, 'instruction')}` : '';
  const size = `${formatSize(measureResult(result))} (estimate)${count}. ${formatCompactionBehavior(result)}`;
  const trigger =
    result.scoped && document.scope
      ? joinParagraphs('**Loads when Claude reads:**', describeMatchedFiles(project, result, document.scope))
      : `**Loads ${escapeMarkdown(formatLoadTrigger(launch, result))}.**`;
  return joinParagraphs(trigger, size, describeSubagentAccess(launch, result), lastLoad);
}

/** Only the files that load at launch differ between readers. */
function describeSubagentAccess(launch: LaunchConfiguration, result: LoadedResult): string {
  if (result.when === 'on-read') return 'Every subagent gets it on such a read too.';
  const names = listSubagentNames(launch).filter(
    (subagent) => !receivesLaunchFile(resolveReader(launch, { subagent }), result),
  );
  return names.length === 0
    ? 'Every subagent gets it too.'
    : `Subagents that do not get it: ${formatList(names.map(formatCodeSpan), MAX_SUBAGENTS)}.`;
}

function describeImport(project: Project, result: LoadResult): string {
  const { launch } = project;
  const heading = `${formatCodeSpan(formatPath(launch, result.path))} · hop ${result.importSite?.hop} of ${MAX_IMPORT_HOPS}`;
  const isDuplicate = result.skipReason?.kind === 'already-loaded';
  const effective = (isDuplicate && project.getFile(result.path)?.result) || result;
  if (effective.skipReason)
    return joinParagraphs(heading, `**Not loaded:** ${escapeMarkdown(formatSkipReason(launch, effective))}.`);
  const tree = collectImportTree(project, effective);
  const treeSize = tree.length > 1 ? `; with its imports, ${formatSize(sumSizes(tree))}` : '';
  const duplicateNote = isDuplicate ? ' It is already in context, so this import adds nothing.' : '';
  return joinParagraphs(
    heading,
    `**Loads ${escapeMarkdown(formatLoadTrigger(launch, effective))}.**${duplicateNote}`,
    `${formatSize(measureResult(effective))} (estimate)${treeSize}.`,
  );
}

function getExcludeHover(snapshot: Snapshot, path: string, offset: number): SpanHover {
  if (!path.endsWith('.json')) return undefined;
  const project = getProject(snapshot, path);
  const settings = getProjectSettingsFiles(project).find((file) => file.path === path);
  const entry = settings && locateExcludeEntries(settings).find(({ span }) => containsOffset(span, offset));
  return entry && { span: entry.span, markdown: describeExclude(project, entry.pattern) };
}

function describeExclude(project: Project, pattern: string): string {
  const labels = findExcludedFiles(project, pattern)
    .filter(({ result }) => result.layer !== 'managed' && result.layer !== 'memory')
    .map(({ path }) => formatPath(project.launch, path));
  if (labels.length > 0) {
    const heading = `**Removes ${formatCount(labels.length, 'file')}:**`;
    return joinParagraphs(heading, formatBulletList(labels, formatCodeSpan, MAX_EXCLUDED_FILES));
  }
  const reason = findExcludeError(project, pattern, false)?.reason;
  return reason
    ? `Removes nothing. ${escapeMarkdown(capitalizeText(reason))}.`
    : 'Matches no instruction file in this project.';
}
