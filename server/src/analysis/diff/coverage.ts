// Determines which source files have an item in their context, before and after a change.
import { memoizeByString, memoizeWeak } from '../../common/memoize.ts';
import type { DirectoryCount } from '../../model/comparison.ts';
import type { Paths } from '../../vfs/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { getFileClassifier, type FileClass } from '../file-classes.ts';
import { listOnReadKeys } from './project-items.ts';
import { detectRenames } from './renames.ts';

/** Source files that get the same items on read, both before and after. */
export interface FileCohort {
  before: CohortSide;
  after: CohortSide;
}

export interface CohortSide {
  /** 0 if the files exist only on the other side. */
  fileCount: number;
  directories: DirectoryCount[];
  exampleFile: string;
  /** The items that a read adds. For files that do not exist, those that a file at the same path would get. */
  onReadKeys: ReadonlySet<string>;
}

interface SourceFile {
  directory: string;
  name: string;
}

const MAX_DIRECTORIES = 5;

/** Returns every source file of both projects in one cohort. A renamed file counts as one file. */
export function groupFilesIntoCohorts(before: Project, after: Project): FileCohort[] {
  const { paths } = after.host;
  const [kept, added, removed] = [
    createCohortTable(before, after, ['before', 'after']),
    createCohortTable(before, after, ['after']),
    createCohortTable(before, after, ['before']),
  ];
  const [oldDirectories, newDirectories] = [before.fileIndex.sourceDirectories, after.fileIndex.sourceDirectories];
  const removedPaths: string[] = [];
  const addedPaths: string[] = [];
  for (const directory of new Set([...oldDirectories.keys(), ...newDirectories.keys()])) {
    const oldNames = new Set(oldDirectories.get(directory));
    for (const name of newDirectories.get(directory) ?? []) {
      const file = { directory, name };
      if (oldNames.delete(name)) kept.addFile(file, file);
      else addedPaths.push(paths.joinName(directory, name));
    }
    for (const name of oldNames) removedPaths.push(paths.joinName(directory, name));
  }

  const splitPath = (path: string) => ({ directory: paths.dirname(path), name: paths.basename(path) });
  const oldPathsByNewPath = detectRenames(paths, removedPaths.sort(), addedPaths.sort());
  for (const path of addedPaths) {
    const oldPath = oldPathsByNewPath.get(path);
    (oldPath ? kept : added).addFile(splitPath(oldPath ?? path), splitPath(path));
  }
  for (const path of new Set(removedPaths).difference(new Set(oldPathsByNewPath.values())))
    removed.addFile(splitPath(path), splitPath(path));
  return [kept, added, removed].flatMap(({ cohorts }) => cohorts);
}

/** Collects the cohorts of files that exist on `existingSides`. */
function createCohortTable(before: Project, after: Project, existingSides: (keyof FileCohort)[]) {
  const [classifyOld, classifyNew] = [
    memoizeByString(getFileClassifier(before)),
    memoizeByString(getFileClassifier(after)),
  ];
  const getCohortsByNewClass = memoizeWeak<FileClass, Map<FileClass, FileCohort>>(() => new Map());
  const cohorts: FileCohort[] = [];
  const addFile = (oldFile: SourceFile, newFile: SourceFile) => {
    const [oldClass, newClass] = [
      classifyOld(oldFile.directory)(oldFile.name),
      classifyNew(newFile.directory)(newFile.name),
    ];
    let cohort = getCohortsByNewClass(oldClass).get(newClass);
    if (!cohort) {
      cohort = { before: createSide(before, oldClass, oldFile), after: createSide(after, newClass, newFile) };
      getCohortsByNewClass(oldClass).set(newClass, cohort);
      cohorts.push(cohort);
    }
    for (const side of existingSides) countFile(cohort[side], side === 'before' ? oldFile : newFile);
  };
  return { cohorts, addFile };
}

function createSide({ host }: Project, fileClass: FileClass, { directory, name }: SourceFile): CohortSide {
  const exampleFile = host.paths.joinName(directory, name);
  const onReadKeys = new Set(listOnReadKeys(fileClass.resolveContext(exampleFile)));
  return { fileCount: 0, directories: [], exampleFile, onReadKeys };
}

function countFile(side: CohortSide, { directory }: SourceFile): void {
  const last = side.directories.at(-1);
  if (last?.path === directory) last.fileCount += 1;
  else side.directories.push({ path: directory, fileCount: 1 });
  side.fileCount += 1;
}

/** Like `summarizeCounts`, for the paths in `fileLists`. */
export function summarizeByDirectory(paths: Paths, fileLists: string[][]): DirectoryCount[] {
  const filesByDirectory = Map.groupBy(fileLists.flat(), (file) => paths.dirname(file));
  return summarizeCounts(
    paths,
    Array.from(filesByDirectory, ([path, files]) => ({ path, fileCount: files.length })),
  );
}

/**
 * Adds up `counts` for each subdirectory of their common parent, the largest count first. Each
 * subdirectory is narrowed to the deepest directory that contains all its files. At most `MAX_DIRECTORIES` are returned;
 * if those hold no more than half of the files, only the common parent is.
 */
export function summarizeCounts(paths: Paths, counts: DirectoryCount[]): DirectoryCount[] {
  if (counts.length === 0) return [];
  const total = mergeCounts(paths, counts);
  const prefixLength = paths.joinName(total.path, '').length;
  const subtrees = Map.groupBy(counts, ({ path }) => path.slice(prefixLength).split(paths.sep, 1)[0]);
  const largest = Array.from(subtrees.values(), (members) => mergeCounts(paths, members))
    .sort((a, b) => b.fileCount - a.fileCount || (a.path < b.path ? -1 : 1))
    .slice(0, MAX_DIRECTORIES);
  return mergeCounts(paths, largest).fileCount * 2 > total.fileCount ? largest : [total];
}

/** Returns the total of `counts`, with the deepest directory that contains them all. */
function mergeCounts(paths: Paths, counts: DirectoryCount[]): DirectoryCount {
  let common = counts[0]!.path;
  for (const { path } of counts) while (!paths.contains(common, path)) common = paths.dirname(common);
  return { path: common, fileCount: counts.reduce((sum, { fileCount }) => sum + fileCount, 0) };
}
