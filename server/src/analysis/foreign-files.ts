import crypto from 'node:crypto';
import { resolveParentLinks } from '../vfs/host.ts';
import { resolveNestedSkills } from '../claude-code/listings.ts';
import { isListed, type ListedResult } from '../model/context.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import { getImportRoot } from '../model/load-result.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Package } from '../workspace/packages.ts';
import { canLoad, startsInOwnFile, type ProjectFile, type Project } from '../workspace/project.ts';

/** The instruction files of one dependency. */
export interface ForeignPackage {
  package: Package;
  files: ForeignFile[];
  /** The skills that are listed to the model after a read in the package. */
  skills: ForeignSkill[];
}

/** The parts of a file that its `kept` entry depends on. */
export type KeepableFile = Pick<ProjectFile, 'path' | 'document' | 'imports'>;

export interface ForeignSkill extends KeepableFile {
  /** As it is listed. */
  name: string;
  package: Package;
  status: ReviewStatus;
}

type ReviewStatus = 'unreviewed' | 'changed' | 'kept';

export interface ForeignFile {
  projectFile: ProjectFile;
  package: Package;
  /**
   * `unreviewed` and `changed` files can load without the user's consent. An own file imports or links an
   * `imported` file. A `quiet` file cannot load.
   */
  status: ReviewStatus | 'imported' | 'quiet';
}

export const getForeignPackages = memoizeWeak((project: Project): ForeignPackage[] => {
  const files = deduplicateLinkedFiles(
    project,
    project.files.flatMap((projectFile) => getForeignFile(project, projectFile) ?? []),
  );
  const skills = [...getForeignSkills(project).values()];
  const groups = Map.groupBy([...files, ...skills], (item) => item.package.directory);
  return [...groups.values()]
    .map((items) => ({
      package: items[0]!.package,
      files: items.flatMap((item) => ('projectFile' in item ? [item] : [])),
      skills: items.flatMap((item) => ('name' in item ? [item] : [])),
    }))
    .sort((a, b) => (a.package.name < b.package.name ? -1 : 1));
});

export function findForeignSkill(project: Project, path: string): ForeignSkill | undefined {
  return getForeignSkills(project).get(project.host.paths.getKey(path));
}

const getForeignSkills = memoizeWeak((project: Project) => {
  const { paths } = project.host;
  const skills = project.instructionPaths.flatMap((path) => {
    const dependency =
      paths.basename(path) === '.claude' && paths.getSubpath(project.launch.cwd, path) && project.getPackage(path);
    return dependency ? listSkills(project, paths.dirname(path), dependency) : [];
  });
  return new Map(skills.map((skill) => [paths.getKey(skill.path), skill]));
});

function listSkills(project: Project, directory: string, dependency: Package): ForeignSkill[] {
  return resolveNestedSkills(project.launch, directory)
    .filter(isListed)
    .map((result) => createForeignSkill(project, result, dependency));
}

export function createForeignSkill(project: Project, result: ListedResult, dependency: Package): ForeignSkill {
  const { path, document } = result.definition;
  // Claude Code does not follow a skill's imports.
  const file = { path, document: document && parseInstructions(document.content), imports: [] };
  return { ...file, name: result.name, package: dependency, status: getReviewStatus(project, file, dependency) };
}

function getReviewStatus(project: Project, file: KeepableFile, dependency: Package): ReviewStatus {
  const keptHashes = getKeptHashes(project, file, dependency);
  if (keptHashes.length === 0) return 'unreviewed';
  return keptHashes.includes(computeKeptHash(project, file)) ? 'kept' : 'changed';
}

/** An import can reach a file through its package's symlink, and the scan finds the same file in the store. */
function deduplicateLinkedFiles(project: Project, files: ForeignFile[]): ForeignFile[] {
  const groups = Map.groupBy(files, ({ projectFile }) => resolveParentLinks(project.host, projectFile.path));
  return [...groups.values()].map((group) => group.find(({ projectFile }) => canLoad(projectFile)) ?? group[0]!);
}

/** Returns undefined for an own file, a misnamed file, and a file that only a foreign file imports. */
export function getForeignFile(project: Project, projectFile: ProjectFile): ForeignFile | undefined {
  const { package: dependency, result } = projectFile;
  const skipKind = result.skipReason?.kind;
  if (!dependency || skipKind === 'misnamed' || skipKind === 'not-markdown') return undefined;
  const isRequested = [result, ...projectFile.importedAs].some((candidate) => startsInOwnFile(project, candidate));
  if (result.importSite && !isRequested && !project.fileIndex.instructionPaths.has(projectFile.path)) return undefined;
  if (!canLoad(projectFile)) return { projectFile, package: dependency, status: 'quiet' };
  const status = isRequested ? 'imported' : getReviewStatus(project, projectFile, dependency);
  return { projectFile, package: dependency, status };
}

export function needsReview({ status }: Pick<ForeignFile, 'status'>): boolean {
  return status === 'unreviewed' || status === 'changed';
}

/** Whether the user has kept this file, or the file that imports it. */
export function isKept(project: Project, projectFile: ProjectFile): boolean {
  const importRoot = project.getFile(getImportRoot(projectFile.result).path);
  return [projectFile, importRoot].some((file) => file && getForeignFile(project, file)?.status === 'kept');
}

/** Returns `path` relative to its package's directory, whichever symlink it was reached through. */
export function getPathInPackage(project: Project, path: string, { directory }: Package): string {
  const { paths } = project.host;
  return (
    paths.getSubpath(directory, path) ??
    paths.getSubpath(directory, resolveParentLinks(project.host, path)) ??
    paths.basename(path)
  );
}

/** Returns the file's key in `kept`. It contains no version and no store path, so an update does not change it. */
export function getKeptName(project: Project, { path }: KeepableFile, dependency: Package): string {
  const isSingleFile = dependency.ecosystem === 'configured' && dependency.directory === path;
  return isSingleFile ? dependency.name : `${dependency.name}/${getPathInPackage(project, path, dependency)}`;
}

/** `kept` can also name a file by its path from the root or from `vendor`, as it does for an unrecognised package. */
export function getKeptNames(project: Project, projectFile: KeepableFile, dependency: Package): string[] {
  const subpath = project.host.paths.getSubpath(project.root, projectFile.path) ?? '';
  return [getKeptName(project, projectFile, dependency), subpath, subpath.replace(/^(?:.*?\/)?vendor\//, '')];
}

export function getKeptHashes(project: Project, projectFile: KeepableFile, dependency: Package): string[] {
  return getKeptNames(project, projectFile, dependency).flatMap(project.config.kept);
}

/** Returns the text that a `kept` hash covers: the file, and the foreign files that it imports. */
export function getKeptText(project: Project, projectFile: KeepableFile): string {
  const projectFiles = new Set([projectFile]);
  for (const { imports } of projectFiles) {
    for (const imported of imports.map(({ path }) => project.getFile(path)))
      if (imported?.package) projectFiles.add(imported);
  }
  return [...projectFiles].map(({ document }) => document?.source.replaceAll('\r\n', '\n') ?? '').join('\n');
}

export function computeKeptHash(project: Project, projectFile: KeepableFile): string {
  return `sha256:${crypto.createHash('sha256').update(getKeptText(project, projectFile)).digest('hex')}`;
}

/** Returns the checkout's own instruction files and their imports, without the user, managed and memory layers. */
export function getOwnInstructions({ files, root, host, getPackage }: Project): ProjectFile[] {
  return files.filter(
    ({ path, result, package: dependency }) =>
      !dependency &&
      host.paths.contains(root, path) &&
      !['managed', 'user', 'memory'].includes(result.layer) &&
      !(result.importSite && (result.skipReason ?? getPackage(getImportRoot(result).path))),
  );
}

export function hasOwnInstructions(project: Project): boolean {
  return getOwnInstructions(project).some(canLoad);
}

export function serializePackage({ name, version }: Package): object {
  return { name, version: version ?? null };
}
