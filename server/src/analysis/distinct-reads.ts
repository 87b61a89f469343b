// Which instruction files load together, over the reads of all source files. Lint rules ask this after each keystroke.
import type { FileIndex } from '../workspace/file-index.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Project, ProjectFile } from '../workspace/project.ts';
import { getScopeGroups } from './scope-groups.ts';

export interface DistinctRead {
  /** One of the source files. */
  file: string;
  /** The instruction files that the read adds. */
  loadedPaths: ReadonlySet<string>;
}

/** An edit that leaves the structure of every file unchanged cannot change which files a read loads. */
const latestResults = new WeakMap<FileIndex, { cwd: string; files: ProjectFile[]; reads: DistinctRead[] }>();

export const getDistinctReads = memoizeWeak((project: Project): DistinctRead[] => {
  const { fileIndex, files, launch } = project;
  const latest = latestResults.get(fileIndex);
  const isUnchanged =
    latest?.cwd === launch.cwd &&
    latest.files.length === files.length &&
    latest.files.every((file, index) => hasSameStructure(file, files[index]!));
  const reads = isUnchanged ? latest.reads : findDistinctReads(project);
  latestResults.set(fileIndex, { cwd: launch.cwd, files, reads });
  return reads;
});

function findDistinctReads(project: Project): DistinctRead[] {
  return getScopeGroups(project).map((group) => {
    const loaded = group.getContext().loaded.filter(({ when }) => when === 'on-read');
    const file = group.files[0]!;
    const loadedPaths = new Set(loaded.map(({ path }) => path));
    if (coversItself(project, file)) loadedPaths.add(file);
    return { file, loadedPaths };
  });
}

/** Returns the reads that load the instruction file at `path`. */
export function findLoadingReads(project: Project, path: string): readonly DistinctRead[] {
  return groupReadsByPath(getDistinctReads(project)).get(path) ?? [];
}

const groupReadsByPath = memoizeWeak((reads: DistinctRead[]) => {
  const readsByPath = new Map<string, DistinctRead[]>();
  for (const read of reads)
    for (const path of read.loadedPaths) (readsByPath.get(path) ?? readsByPath.set(path, []).get(path)!).push(read);
  return readsByPath;
});

/** A read of a nested instruction file does not load it, but has its text as the tool result. */
function coversItself({ host, getFile }: Project, path: string): boolean {
  const result = getFile(path)?.result;
  if (!result || result.skipReason || result.scoped) return false;
  return result.when === 'on-read' && host.paths.contains(result.directory, path);
}

function hasSameStructure(a: ProjectFile, b: ProjectFile): boolean {
  const isSameFile = a.result === b.result && a.importedAs.length + b.importedAs.length === 0;
  return isSameFile || getStructureKey(a) === getStructureKey(b);
}

function getStructureKey({ path, result, document, importedAs }: ProjectFile): string {
  return JSON.stringify([
    path,
    result.skipReason ? result.skipReason.kind : result.when,
    document?.scope?.patterns.map(({ globs }) => globs),
    importedAs.map(({ importSite }) => importSite?.importer.path),
  ]);
}
