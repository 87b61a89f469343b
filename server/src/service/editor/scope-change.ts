// Compares a rule's `paths` with those in the commit that is checked out.
import { findMatchingFiles } from '../../analysis/pattern-matches.ts';
import { memoizeWeak } from '../../common/memoize.ts';
import { formatCount, formatNumber } from '../../common/strings.ts';
import { parseInstructions } from '../../syntax/instruction-document.ts';
import type { PathScope } from '../../syntax/path-scope.ts';
import { readCommittedFile } from '../../vfs/git-queries.ts';
import type { LoadedProjectFile, Project } from '../../workspace/project.ts';
import { getSourceFiles } from '../../workspace/source-files.ts';

/** Returns "gains 3 files and loses 120 since HEAD", or undefined if `file` is not a rule whose `paths` have changed. */
export function formatScopeChange(project: Project, { path, document, result }: LoadedProjectFile): string | undefined {
  const committed = result.role === 'rule' || result.scoped ? readCommittedFile(project.host, path) : undefined;
  if (!committed) return undefined;
  const oldScope = parseInstructions(committed).scope;
  if (getScopeKey(oldScope) === getScopeKey(document.scope)) return undefined;
  const listFiles = (scope: PathScope | undefined) =>
    scope ? findMatchingFiles(project, result.directory, scope) : getSourceFiles(project).listFiles(result.directory);
  const [oldFiles, newFiles] = [listFiles(oldScope), listFiles(document.scope)];
  if (!oldFiles || !newFiles) return undefined;
  const keptCount = getFileSet(oldFiles).intersection(getFileSet(newFiles)).size;
  const [gainedCount, lostCount] = [newFiles.length - keptCount, oldFiles.length - keptCount];
  if (gainedCount + lostCount === 0) return 'the same files as in HEAD';
  return `gains ${formatCount(gainedCount, 'file')} and loses ${formatNumber(lostCount)} since HEAD`;
}

const getFileSet = memoizeWeak((files: string[]) => new Set(files));

function getScopeKey(scope: PathScope | undefined): string {
  return JSON.stringify(scope?.patterns.map(({ written }) => written) ?? []);
}
