import {
  getDirectives,
  getOutline,
  getStrippedSpans,
  getTruncationOffset,
  isProse,
} from '../../analysis/file-directives.ts';
import { collectImportTree, getIntendedImports } from '../../analysis/imports.ts';
import { findMatchingFiles } from '../../analysis/pattern-matches.ts';
import { getSentText } from '../../analysis/section-sizes.ts';
import { measureResult, sumSizes } from '../../analysis/size.ts';
import { formatSize, formatTokens } from '../../format/size.ts';
import { countLines, type Range } from '../../common/line-index.ts';
import type { Span } from '../../common/span.ts';
import { escapeControlCharacters, formatCount, formatNumber } from '../../common/strings.ts';
import { formatDefinitionSummary } from '../../format/definition-status.ts';
import { formatLoadTrigger, formatPath, formatSkippedResult, formatSkipReason } from '../../format/load-result.ts';
import type { PathScope } from '../../syntax/path-scope.ts';
import { canLoad, type LoadedProjectFile, type Project, type ProjectFile } from '../../workspace/project.ts';
import type { Snapshot } from '../snapshot.ts';
import { findDefinitionFile, type DefinitionFile } from './definition-files.ts';
import { getLineIndex, type FileParams } from './positions.ts';
import { getPartialProject } from './projects.ts';
import { formatScopeChange } from './scope-change.ts';

const MAX_LENSES = 300;
/** Sections show their sizes once the file exceeds this fraction of the line threshold. */
const SECTION_LENS_RATIO = 0.5;
const FILE_START = { start: 0, end: 0 };

interface Lens {
  title: string;
  /** A click can list the files from `getMatchingFiles`. */
  hasMatches?: boolean;
}

type SpanLens = Lens & { span: Span };

export function getCodeLenses(snapshot: Snapshot, { path }: FileParams): (Lens & { range: Range })[] {
  const project = getPartialProject(snapshot, path);
  const file = project.getFile(path);
  const definitionFile = findDefinitionFile(project, path);
  const lenses = [
    ...(definitionFile ? createDefinitionLenses(project, definitionFile) : []),
    ...(file ? createLenses(project, file, path) : []),
  ].slice(0, MAX_LENSES);
  return lenses.map(({ span, ...lens }) => ({ ...lens, range: getLineIndex(snapshot, path).getRange(span) }));
}

/** Returns the files that the `paths` of the rule or skill at `path` match. */
export function getMatchingFiles(snapshot: Snapshot, { path }: FileParams): { path: string; label: string }[] {
  const project = getPartialProject(snapshot, path);
  const file = project.getFile(path);
  const scopedRule = file?.document?.scope && { directory: file.result.directory, scope: file.document.scope };
  const { directory, scope } = findDefinitionFile(project, path)?.scoped ?? scopedRule ?? {};
  if (!directory || !scope) return [];
  return (findMatchingFiles(project, directory, scope) ?? []).map((relativePath) => ({
    path: project.host.paths.join(directory, relativePath),
    label: escapeControlCharacters(relativePath),
  }));
}

/** Returns the ranges that Claude Code strips or truncates. */
export function getUnsentRanges(snapshot: Snapshot, { path }: FileParams): Range[] {
  const file = getPartialProject(snapshot, path).getFile(path);
  if (!file || !canLoad(file)) return [];
  const { document, result } = file;
  const spans = [...getStrippedSpans(document)];
  if (result.truncated) spans.push({ start: getTruncationOffset(document, result.text), end: document.source.length });
  return spans.map((span) => getLineIndex(snapshot, path).getRange(span));
}

function createDefinitionLenses(project: Project, { result, scoped }: DefinitionFile): SpanLens[] {
  return [
    { span: FILE_START, title: formatDefinitionSummary(project.launch, result) },
    ...(scoped ? createMatchLenses(project, scoped.directory, scoped.scope) : []),
  ];
}

function createLenses(project: Project, file: ProjectFile, openPath: string): SpanLens[] {
  if (!canLoad(file)) {
    const reason = file.result.skipReason && formatSkippedResult(project.launch, file.result);
    return [{ span: FILE_START, title: `Not loaded: ${reason}` }];
  }
  const alias = file.path === openPath ? '' : `, as ${formatPath(project.launch, file.path)}`;
  return [
    { span: FILE_START, title: formatSummary(project, file) + alias },
    ...createPathsLenses(project, file),
    ...createImportLenses(project, file),
    ...createSectionLenses(project, file),
  ];
}

function formatSummary(project: Project, { result }: LoadedProjectFile): string {
  const { launch, config } = project;
  const { lines, tokens } = measureResult(result);
  const tree = collectImportTree(project, result);
  const maxLines = config.thresholds.fileLines;
  const parts = [
    lines > maxLines
      ? `${formatNumber(lines)} lines, over the guideline of ${formatNumber(maxLines)}`
      : `${formatNumber(lines)} of ${formatNumber(maxLines)} lines`,
    formatTokens(tokens),
    isProse(launch, result) && formatCount(getDirectives(launch, result).length, 'instruction'),
    tree.length > 1 && `with imports ${formatSize(sumSizes(tree), ', ')}`,
    `loads ${result.scoped ? 'on a matching read' : formatLoadTrigger(launch, result)}`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function createPathsLenses(project: Project, file: LoadedProjectFile): SpanLens[] {
  const { document, result } = file;
  const change = formatScopeChange(project, file);
  if (!document.scope) return change ? [{ span: FILE_START, title: change }] : [];
  const span = document.scope.keySpan;
  if (!result.scoped) return [{ span, title: 'paths has no effect here: it applies only to rules and their imports' }];
  return createMatchLenses(project, result.directory, document.scope, change);
}

function createMatchLenses(project: Project, directory: string, scope: PathScope, change?: string): SpanLens[] {
  const matches = findMatchingFiles(project, directory, scope);
  if (!matches) return [];
  const title = [formatCount(matches.length, 'file matches', 'files match'), change].filter(Boolean).join(' · ');
  return [{ span: scope.keySpan, title, hasMatches: matches.length > 0 }];
}

function createImportLenses(project: Project, file: LoadedProjectFile): SpanLens[] {
  const { launch, host } = project;
  const imports = getIntendedImports(project, file).slice(0, MAX_LENSES);
  return imports.map(({ result, span }) => {
    const name = host.paths.basename(result.path);
    if (result.skipReason?.kind === 'already-loaded')
      return { span, title: `${name} adds nothing: it is already in context` };
    if (result.skipReason) return { span, title: `${name} does not load: ${formatSkipReason(launch, result)}` };
    const tree = collectImportTree(project, result);
    const nested = tree.length > 1 ? ` with its ${formatCount(tree.length - 1, 'import')}` : '';
    const trigger = result.when === file.result.when ? '' : ` ${formatLoadTrigger(launch, result)}`;
    return { span, title: `${name} adds ${formatSize(sumSizes(tree))}${nested}${trigger}` };
  });
}

function createSectionLenses({ launch, config }: Project, { document, result }: LoadedProjectFile): SpanLens[] {
  const isLong = measureResult(result).lines > config.thresholds.fileLines * SECTION_LENS_RATIO;
  if (!isLong || !isProse(launch, result)) return [];
  const sections = getOutline(document).sections.filter(({ level }) => level === 2);
  return sections.slice(0, MAX_LENSES).map(({ heading, span }) => ({
    span: heading,
    title: formatCount(countLines(getSentText(document, span).trim()), 'line'),
  }));
}
