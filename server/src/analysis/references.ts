// Checks the references of an instruction file against the project's files.
import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Reference } from '../directives/references.ts';
import { createLazySet, TOOLS } from '../directives/vocabulary.ts';
import { getValueAt, isObject, readJson } from '../syntax/json.ts';
import { readText } from '../vfs/file-system.ts';
import { getDependencyNames, getManifestDirectories } from '../workspace/dependents.ts';
import type { Host } from '../vfs/host.ts';
import type { FileIndex } from '../workspace/file-index.ts';
import { memoizeOnBaseHost, type LoadedProjectFile, type Project } from '../workspace/project.ts';
import { getSourceFiles } from '../workspace/source-files.ts';

const TASK_FILE_NAMES = { make: /^(?:GNUm|[Mm])akefile$|\.mk$/, just: /^\.?justfile$|\.just$/i };
/** With a pattern rule, a computed target or an external include, a task file has targets that its text does not list. */
const OPEN_TASK_FILE =
  /^(?:[\w-]*%[\w-]*:|\$[({][^:=\n]*:(?!=)|\.DEFAULT:|-?include .*[$/]|set fallback|mod\b|\$\(eval|\$\(foreach)/m;

const SOURCE_EXTENSION = /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|rb|php|cs|c|h|cpp|swift|dart|exs?|sh)$/;

/** The subdirectories of these are often named before their first file is written. */
const ON_DEMAND_DIRECTORY = /^(?:docs|tests?)$/;

const getCommonDirectories = createLazySet(TOOLS.commonDirectories);

export const getDirectoriesByName = memoizeWeak(({ sourceDirectories }: FileIndex) =>
  Map.groupBy(sourceDirectories.keys(), (directory) =>
    directory.slice(Math.max(directory.lastIndexOf('/'), directory.lastIndexOf('\\')) + 1),
  ),
);

/** Returns undefined if the project has no package.json, or has one that cannot be parsed. */
const readManifests = memoizeOnBaseHost(({ fs, paths }, fileIndex) => {
  const manifests = getManifestDirectories(fileIndex).map((directory) =>
    readJson(fs, paths.joinName(directory, 'package.json')),
  );
  if (manifests.length === 0 || manifests.includes(undefined)) return undefined;
  const scriptTables = manifests.map((manifest) => getValueAt(manifest, 'scripts'));
  return {
    scripts: new Set(scriptTables.flatMap((scripts) => (isObject(scripts) ? Object.keys(scripts) : []))),
    dependencies: new Set(manifests.flatMap((manifest) => getDependencyNames(manifest))),
  };
});

/** Returns the targets of all Makefiles or justfiles, or undefined if there is none or the list may be incomplete. */
function readTargets(
  { fs, paths }: Host,
  fileIndex: FileIndex,
  kind: keyof typeof TASK_FILE_NAMES,
): Set<string> | undefined {
  const texts = [...fileIndex.sourceDirectories].flatMap(([directory, names]) =>
    names
      .filter((name) => TASK_FILE_NAMES[kind].test(name))
      .map((name) => readText(fs, paths.joinName(directory, name))),
  );
  if (texts.length === 0 || texts.some((text) => text === undefined || OPEN_TASK_FILE.test(text))) return undefined;
  const declaration = kind === 'make' ? /^([\w./ -]+)::?(?!=)/gm : /^(?:alias |@)?([\w-]+)(?=.*:)/gm;
  return new Set([...texts.join('\n').matchAll(declaration)].flatMap((match) => match[1]!.split(' ')));
}

const getTargets = {
  make: memoizeOnBaseHost((host, fileIndex) => readTargets(host, fileIndex, 'make')),
  just: memoizeOnBaseHost((host, fileIndex) => readTargets(host, fileIndex, 'just')),
};

export function isCommandMissing(project: Project, { kind, name }: Reference): boolean {
  if (kind === 'make' || kind === 'just') return getTargets[kind](project)?.has(name) === false;
  const { fs, paths } = project.host;
  const manifests = readManifests(project);
  // `yarn run` also starts the executable of a dependency.
  if (!manifests || manifests.scripts.has(name) || manifests.dependencies.has(name === 'tsc' ? 'typescript' : name))
    return false;
  return !fs.getKind(paths.join(project.root, 'node_modules', '.bin', name));
}

/** Returns the script or target that differs from the missing `reference` only in letter case. */
export function findCommandCaseVariant(project: Project, reference: Reference): string | undefined {
  const { kind, name } = reference;
  if (!isCommandMissing(project, reference)) return undefined;
  const names = kind === 'make' || kind === 'just' ? getTargets[kind](project) : readManifests(project)?.scripts;
  return names?.values().find((candidate) => candidate.toLowerCase() === name.toLowerCase());
}

/** Returns the directories that a relative path in the file may start from. */
function getBaseDirectories({ host, root }: Project, { path, result }: LoadedProjectFile): string[] {
  return [...new Set([result.directory, host.paths.dirname(path), root])];
}

/** Returns `name` in the letter case of the disk, if it exists only in another case. */
export function findCaseVariant(project: Project, file: LoadedProjectFile, name: string): string | undefined {
  const { paths } = project.host;
  const { sourceDirectories } = project.fileIndex;
  const resolveCase = (base: string) => {
    let directory = base;
    const segments: string[] = [];
    for (const segment of name.split('/')) {
      const names = /^\.*$/.test(segment) ? [segment] : listDirectory(directory);
      const actual = names.includes(segment)
        ? segment
        : names.find((entry) => entry.toLowerCase() === segment.toLowerCase());
      if (actual === undefined) return [];
      segments.push(actual);
      directory = paths.resolve(directory, actual);
    }
    return segments.join('/');
  };
  const listDirectory = (directory: string) =>
    sourceDirectories.has(directory) ? (project.host.fs.readDirectory(directory) ?? []).map((entry) => entry.name) : [];
  const variants = getBaseDirectories(project, file).flatMap(resolveCase);
  return variants.includes(name) ? undefined : variants[0];
}

/** Whether some path ends in `segments`. A module matches without its extension, and `a.js` matches `a.ts`. */
function isPathSuffix(project: Project, segments: readonly string[]): boolean {
  const { paths } = project.host;
  const { sourceDirectories } = project.fileIndex;
  const name = segments.at(-1)!;
  if (segments.length === 1) return getSourceFiles(project).findByName(name).length > 0;
  const parentSuffix = paths.sep + segments.slice(0, -1).join(paths.sep);
  const matchesName = (entry: string) =>
    entry === name || entry.startsWith(`${name}.`) || entry === name.replace(/\.js(x?)$/, '.ts$1');
  return (getDirectoriesByName(project.fileIndex).get(segments.at(-2)!) ?? []).some(
    (directory) =>
      directory.endsWith(parentSuffix) &&
      (sourceDirectories.has(paths.joinName(directory, name)) || sourceDirectories.get(directory)!.some(matchesName)),
  );
}

/** Whether the checkout cannot show that `path` is absent: it is ignored, or in a skipped or empty directory (a submodule). */
function isUnverifiable({ host, fileIndex }: Project, path: string): boolean {
  const { fs, paths } = host;
  const nearest = paths.getAncestors(path).findLast((directory) => fs.getKind(directory) === 'directory');
  const isOpaque = nearest !== undefined && (fs.readDirectory(nearest)?.length === 0 || fileIndex.skipped.has(nearest));
  return isOpaque || isIgnoredByGit(host, path, 'directory');
}

export function isPathMissing(project: Project, file: LoadedProjectFile, { name, isCited }: Reference): boolean {
  const { fs, paths } = project.host;
  const segments = name.split('/').filter((segment) => /[^.]/.test(segment));
  const bases = getBaseDirectories(project, file);
  const candidates = bases
    .map((base) => paths.resolve(base, name))
    .filter((path) => paths.contains(project.root, path));
  if (candidates.length === 0 || isPathSuffix(project, segments) || candidates.some((path) => fs.getKind(path)))
    return false;
  // "docs/scripts/README.md" can list three siblings.
  if (
    segments.length > 1 &&
    bases.some((base) => segments.every((segment) => fs.getKind(paths.joinName(base, segment))))
  )
    return false;

  const firstSegment = segments[0]!;
  const isFile = /\.[a-z]\w{0,9}$/.test(name);
  const isCommon = getCommonDirectories().has(firstSegment);
  // Without an extension, it can be a branch, a route or a module of a package.
  if (!isFile && !name.endsWith('/') && !isCommon) return false;
  // A document, a setting or a data directory that is only mentioned is often created later.
  const isSource = isFile ? SOURCE_EXTENSION.test(name) : isCommon && !ON_DEMAND_DIRECTORY.test(firstSegment);
  if (!isCited && !isSource) return false;
  // A path that starts in an unknown directory is an example, or is in another repository.
  const relativeStart = /^(?:\.\.?\/)*[^/]+/.exec(name)![0];
  const startsInProject = bases.some((base) => fs.getKind(paths.resolve(base, relativeStart)) === 'directory');
  if (!startsInProject && !(isFile && (isCommon || segments.length === 1))) return false;
  return (
    !readManifests(project)?.dependencies.has(firstSegment) && !candidates.some((path) => isUnverifiable(project, path))
  );
}
