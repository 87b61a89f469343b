// The existing lint fixes that make a matched passage load, or enforce it.
import type { FilePart, Passage } from '../analysis/search/passages.ts';
import { spansOverlap, type Span } from '../common/span.ts';
import { filterValidFixes, type Fix } from '../fixes/fix.ts';
import { getIncludeFixes } from '../fixes/include.ts';
import { getFindingFixes, lintFileForCode } from '../lint/runner.ts';
import type { Project } from '../workspace/project.ts';

const IMPORT_CODES = ['import-not-found', 'import-ignored', 'import-external'];
const FILE_CODES = ['file-never-loads', 'agents-md-shadowed', 'pattern-matches-nothing'];
const DEFINITION_CODES = ['skill-not-listed', 'subagent-not-listed'];
const SUPPRESSION_TITLE = /^Ignore this \S+ finding$/;

/** Returns the fixes for the findings that keep `passage` from being sent. */
export function getLoadFixes(project: Project, { source: { path, status } }: Passage, part: FilePart): Fix[] {
  if (status.kind === 'failed-import') return collectFixes(project, status.importerPath, IMPORT_CODES, status.span);
  if (status.kind === 'listing' || status.kind === 'project-listing')
    return collectFixes(project, path, status.result.skipReason ? DEFINITION_CODES : ['skill-description-lost']);
  if (status.kind !== 'file' && status.kind !== 'project-file') return [];
  const { skipReason, importSite, source = path } = status.result;
  if (!skipReason && part === 'truncated') return collectFixes(project, path, ['file-truncated']);
  if (skipReason?.kind === 'excluded') return filterValidFixes(project, getIncludeFixes(project, path));
  if (importSite) return collectFixes(project, importSite.importer.path, IMPORT_CODES, importSite.written.span);
  return collectFixes(project, source, FILE_CODES);
}

export function getEnforcementFixes(project: Project, { source, span }: Passage): Fix[] {
  return collectFixes(project, source.path, ['needs-enforcement'], span);
}

function collectFixes(project: Project, path: string, codes: readonly string[], span?: Span): Fix[] {
  return codes
    .flatMap((code) => lintFileForCode(project, path, code))
    .filter((finding) => !span || spansOverlap(finding.span, span))
    .flatMap(getFindingFixes)
    .filter(({ title, disabledReason }) => disabledReason === undefined && !SUPPRESSION_TITLE.test(title));
}
