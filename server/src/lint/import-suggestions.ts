// Suggests existing files for an import whose target is missing.
import { isSecretFile } from '../claude-code/secrets.ts';
import type { LoadedProjectFile, Project } from '../workspace/project.ts';
import { getSourceFiles } from '../workspace/source-files.ts';

export interface Suggestions {
  /** In descending likelihood. */
  files: string[];
  /** The written path differs only in its base directory, its letter case or a missing `.md`. */
  isCertain: boolean;
}

const MAX_SUGGESTIONS = 3;
/** In a shorter name, one changed letter often gives a different word. */
const MIN_TYPO_NAME_LENGTH = 8;
const GENERIC_NAME = /^(?:readme|claude|agents|index|skill)\./i;

export function suggestImportTargets(project: Project, { path }: LoadedProjectFile, writtenPath: string): Suggestions {
  const { host, root } = project;
  const { fs, paths } = host;
  const suffix = writtenPath.replace(/^(?:\.{0,2}\/)+/, '');
  const isImportable = (candidate: string) =>
    fs.getKind(candidate) === 'file' && !paths.isSame(candidate, path) && !isSecretFile(host, candidate);
  const directory = paths.dirname(fs.getRealPath(path) ?? path);
  const ancestors = paths.getAncestors(directory).filter((ancestor) => paths.contains(root, ancestor));
  const candidates = [directory, ...ancestors.reverse(), root].map((base) => paths.resolve(base, suffix));
  const exactMatch = candidates.flatMap((candidate) => [candidate, `${candidate}.md`]).find(isImportable);
  // `../notes.md` may mean a different file than the `notes.md` next to the importer.
  if (exactMatch) return { files: [exactMatch], isCertain: !writtenPath.startsWith('../') || suffix.includes('/') };

  const name = paths.basename(suffix);
  const nameMatches = getSourceFiles(project).findByName(name).filter(isImportable);
  const caseMatches = nameMatches.filter((match) =>
    candidates.some((candidate) => candidate.toLowerCase() === match.toLowerCase()),
  );
  if (caseMatches.length > 0) return { files: caseMatches, isCertain: caseMatches.length === 1 };
  const suffixMatches = nameMatches.filter(
    (match) => suffix.includes('/') && paths.toForwardSlashes(match).endsWith(`/${suffix}`),
  );
  const targetDirectory = paths.dirname(paths.resolve(directory, writtenPath));
  const typoMatches = (project.fileIndex.sourceDirectories.get(targetDirectory) ?? [])
    .filter((sibling) => differsByOneEdit(name, sibling))
    .map((sibling) => paths.joinName(targetDirectory, sibling))
    .filter(isImportable)
    .sort();
  const matches = [suffixMatches, typoMatches, GENERIC_NAME.test(name) ? [] : nameMatches].find(
    ({ length }) => length > 0,
  );
  return { files: matches?.slice(0, MAX_SUGGESTIONS) ?? [], isCertain: false };
}

/** An edit is an insertion, a deletion, a substitution or a transposition. */
function differsByOneEdit(a: string, b: string): boolean {
  if (a.length < MIN_TYPO_NAME_LENGTH || Math.abs(a.length - b.length) > 1) return false;
  let index = 0;
  while (index < a.length && a[index] === b[index]) index += 1;
  const isRestEqual = (skipA: number, skipB: number) => a.slice(index + skipA) === b.slice(index + skipB);
  const isTransposition = a[index] === b[index + 1] && a[index + 1] === b[index] && isRestEqual(2, 2);
  return isRestEqual(1, 1) || isRestEqual(1, 0) || isRestEqual(0, 1) || isTransposition;
}
