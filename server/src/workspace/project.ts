import type { Host } from '../vfs/host.ts';
import type { Paths } from '../vfs/paths.ts';
import { getTextEdits } from '../vfs/text-edits.ts';
import { parseInstructions, type InstructionDocument } from '../syntax/instruction-document.ts';
import { isIntendedAsInstructions } from '../claude-code/author-intent.ts';
import { resolveLaunchFiles } from '../claude-code/launch-files.ts';
import { classifyInstructionPath } from '../claude-code/instruction-paths.ts';
import { resolveGlobalPathRules, resolveDirectoryFiles } from '../claude-code/on-read-files.ts';
import { LOCAL_NAME, skipMisnamedFile } from '../claude-code/directory-files.ts';
import {
  resolveLaunchConfiguration,
  type LaunchOptions,
  type LaunchConfiguration,
} from '../claude-code/launch-configuration.ts';
import { isLoaded, getImportRoot, type LoadedResult, type LoadResult } from '../model/load-result.ts';
import { memoizeWeak, memoizeByString } from '../common/memoize.ts';
import { loadConfiguration, type Configuration } from './configuration.ts';
import { getInstructionPaths, type FileIndex } from './file-index.ts';
import { createPackageLookup, type PackageLookup } from './ownership.ts';
import type { Package } from './packages.ts';

/** One checkout, with the load result of each instruction file over every read that a session could make. */
export interface Project {
  host: Host;
  root: string;
  launch: LaunchConfiguration;
  config: Configuration;
  fileIndex: FileIndex;
  options: ProjectOptions;
  instructionPaths: readonly string[];
  getPackage: PackageLookup;
  /** In load order. */
  files: ProjectFile[];
  getFile: (path: string) => ProjectFile | undefined;
}

export interface ProjectOptions {
  /** The launch directory. Defaults to the root. */
  cwd?: string;
  addDirs?: readonly string[];
  /** Ignores the directories above the root, and assumes that the user trusts the repository. */
  repositoryOnly?: boolean;
  /** The instruction files and `.claude` directories to resolve. Defaults to those of the file index. */
  instructionPaths?: readonly string[];
  /** The only file that is linted. A rule that compares files may then omit the results for other files. */
  lintedPath?: string;
}

/** An instruction file, or a file that one imports. */
export interface ProjectFile {
  path: string;
  /** The first that applies: loaded at launch, loaded on some read, or the reason why it never loads. */
  result: LoadResult;
  /** Also set for a readable file that does not load, if it has an instruction file's name. */
  document?: InstructionDocument;
  /** The result of each import in this file. */
  imports: LoadResult[];
  /** The result of each import of this file. */
  importedAs: LoadResult[];
  /** The directory of each result. Only a read below one of these can load the file. */
  directories: string[];
  package?: Package;
}

const getLaunchCache = memoizeWeak((host: Host) =>
  memoizeByString((key) => resolveLaunchConfiguration(host, JSON.parse(key) as LaunchOptions)),
);

/** Memoizes a function that reads no Markdown text, so that its result is shared by all edits of a base host. */
export function memoizeOnBaseHost<Value>(
  compute: (baseHost: Host, fileIndex: FileIndex) => Value,
): (project: Pick<Project, 'host' | 'fileIndex'>) => Value {
  const getValue = memoizeWeak((host: Host) => memoizeWeak((fileIndex: FileIndex) => compute(host, fileIndex)));
  return ({ host, fileIndex }) => getValue(getTextEdits(host).baseHost)(fileIndex);
}

/** Returns the same object for equal options on one host, so that callers share the results derived from it. */
export function getLaunchConfiguration(
  host: Host,
  { cwd, addDirs = [], top, model, assumeTrust }: LaunchOptions,
): LaunchConfiguration {
  return getLaunchCache(host)(JSON.stringify({ cwd, addDirs, top, model, assumeTrust }));
}

export const getPackageLookup = memoizeOnBaseHost((host, { root }) =>
  createPackageLookup(host, root, loadConfiguration(host, root)),
);

export function openProject(host: Host, fileIndex: FileIndex, options: ProjectOptions = {}): Project {
  const { root } = fileIndex;
  const { paths } = host;
  const launch = getLaunchConfiguration(host, {
    cwd: options.cwd ?? root,
    addDirs: options.addDirs,
    top: options.repositoryOnly ? root : undefined,
    assumeTrust: options.repositoryOnly,
  });
  const config = loadConfiguration(host, root);
  const getPackage = getPackageLookup({ host, fileIndex });

  const instructionPaths = [...new Set(options.instructionPaths ?? fileIndex.instructionPaths)].sort();
  const results = [
    ...resolveLaunchFiles(launch),
    ...resolveGlobalPathRules(launch),
    ...getNestedDirectories(launch, instructionPaths).flatMap((directory) => resolveDirectoryFiles(launch, directory)),
  ];
  const resultsByPath = Map.groupBy(results, ({ path }) => paths.getKey(path));
  const unresolvedPaths = instructionPaths.filter((path) => !resultsByPath.has(paths.getKey(path)));
  for (const result of unresolvedPaths.flatMap((path) => resolveMisnamedFile(launch, path)))
    resultsByPath.set(paths.getKey(result.path), [result]);

  const importsByImporter = Map.groupBy(
    results.filter(({ importSite }) => importSite),
    ({ importSite }) => paths.getKey(importSite!.importer.path),
  );
  const filesByPath = new Map<string, ProjectFile>();
  for (const [key, fileResults] of resultsByPath) {
    const file = createProjectFile(host, getPackage, fileResults, importsByImporter.get(key) ?? []);
    if (file) filesByPath.set(key, file);
  }

  const filesByAlias = indexByAlias(host, filesByPath.values());
  // An AGENTS.md that a CLAUDE.md links to is shadowed under its own name, but loads through the link.
  for (const [key, { result }] of filesByPath) {
    const alias = filesByAlias.get(key);
    if (result.skipReason?.kind === 'shadowed' && alias && canLoad(alias)) filesByPath.delete(key);
  }
  return {
    host,
    root,
    launch,
    config,
    fileIndex,
    options,
    instructionPaths,
    getPackage,
    files: [...filesByPath.values()],
    getFile: (path) => filesByPath.get(paths.getKey(path)) ?? filesByAlias.get(paths.getKey(path)),
  };
}

/** Returns undefined for the target of an import that is missing or is a directory. */
function createProjectFile(
  { fs }: Host,
  getPackage: PackageLookup,
  results: LoadResult[],
  imports: LoadResult[],
): ProjectFile | undefined {
  const result = selectPrimaryResult(results);
  const { path, document, importSite, skipReason } = result;
  if (importSite && (skipReason?.kind === 'missing' || skipReason?.kind === 'folder')) return undefined;
  const content = document || importSite ? undefined : fs.readFile(path);
  return {
    path,
    result,
    document: document ?? (content && !content.problem ? parseInstructions(content) : undefined),
    imports: Array.from(Map.groupBy(imports, (imported) => imported.importSite?.written).values(), selectPrimaryResult),
    importedAs: results.filter((candidate) => candidate.importSite),
    directories: results.map(({ directory }) => directory),
    package: getPackage(path),
  };
}

/** Indexes each symlinked file by its other path, since a user can edit it under either. */
function indexByAlias({ fs, paths }: Host, files: Iterable<ProjectFile>): Map<string, ProjectFile> {
  const filesByAlias = new Map<string, ProjectFile>();
  for (const file of files) {
    const alias = file.result.source ?? (fs.isLink(file.path) ? fs.getRealPath(file.path) : undefined);
    if (alias && file.result.role !== 'policy') filesByAlias.set(paths.getKey(alias), file);
  }
  return filesByAlias;
}

const getDirectoryLookup = memoizeWeak((paths: Paths) =>
  memoizeByString((path) => classifyInstructionPath(paths, path)?.directory ?? paths.dirname(path)),
);

/** Returns the directories below the launch directory to which `instructionPaths` apply. */
export function getNestedDirectories(
  { host: { paths }, cwd }: LaunchConfiguration,
  instructionPaths: Iterable<string>,
): string[] {
  const directories = new Set([...instructionPaths].map(getDirectoryLookup(paths)));
  return [...directories].filter((directory) => paths.getSubpath(cwd, directory)).sort();
}

/** Opens `project` again on another host, such as an overlay with a fix applied. */
export function reopenProject(project: Project, host: Host, createdPaths: readonly string[] = []): Project {
  const instructionPaths = [...project.instructionPaths, ...getInstructionPaths(host.paths, createdPaths)];
  return openProject(host, project.fileIndex, { ...project.options, instructionPaths });
}

/** Returns `project` with only the launch files and the directories that load or import `file`. */
export function narrowProject({ host, fileIndex, options }: Project, { result, importedAs }: ProjectFile): Project {
  const rootPaths = [result, ...importedAs].map(getImportRoot).map(({ path, source = path }) => source);
  return openProject(host, fileIndex, { ...options, instructionPaths: getInstructionPaths(host.paths, rootPaths) });
}

export type LoadedProjectFile = ProjectFile & { result: LoadedResult; document: InstructionDocument };

export function canLoad(projectFile: ProjectFile): projectFile is LoadedProjectFile {
  return isLoaded(projectFile.result);
}

/** Whether the file is the user's own, or an own file imports it or links to it. */
export function startsInOwnFile({ getPackage }: Project, result: LoadResult): boolean {
  const { path, source = path } = getImportRoot(result);
  return !getPackage(path) || !getPackage(source);
}

/** Prefers a loaded result, then the first skip reason other than `already-loaded` and `awaits-read`. */
function selectPrimaryResult(results: LoadResult[]): LoadResult {
  const isConclusive = ({ skipReason }: LoadResult) =>
    skipReason?.kind !== 'already-loaded' && skipReason?.kind !== 'awaits-read';
  return results.find(isLoaded) ?? results.find(isConclusive) ?? results[0]!;
}

/** Returns the result for a scanned file whose name has a letter case that Claude Code does not look for. */
function resolveMisnamedFile(launch: LaunchConfiguration, path: string): LoadResult[] {
  const { fs, paths } = launch.host;
  const classification = classifyInstructionPath(paths, path);
  if (
    !classification ||
    classification.role === 'rule' ||
    fs.getKind(path) !== 'file' ||
    !isIntendedAsInstructions(launch, path)
  )
    return [];
  const name =
    classification.layer === 'local'
      ? LOCAL_NAME
      : `${paths.basename(path).slice(0, 'CLAUDE'.length).toUpperCase()}.md`;
  const expectedPath = paths.joinName(
    classification.layer === 'local' ? classification.directory : paths.dirname(path),
    name,
  );
  return skipMisnamedFile(launch, classification, expectedPath);
}
