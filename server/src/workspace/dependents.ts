// Finds the lines of the user's manifests that cause a package to be installed.
import * as jsonc from 'jsonc-parser';
import { PARSE_TIMEOUT_MS } from '../common/limits.ts';
import { memoizeByString, memoizeOnce, memoizeWeak, uniqueBy } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { runWithTimeout } from '../common/timeout.ts';
import { getValueAt, isObject, readJson } from '../syntax/json.ts';
import { readText } from '../vfs/file-system.ts';
import type { Host } from '../vfs/host.ts';
import { endsWithGlob, findPaths } from './dependency-directories.ts';
import { ECOSYSTEM_MANIFESTS } from './dependency-layouts.ts';
import type { FileIndex } from './file-index.ts';
import type { Package } from './packages.ts';
import type { Project } from './project.ts';

/** The range in an own manifest that declares a package. */
export interface Dependent {
  path: string;
  span: Span;
  /** For a transitive package, the direct dependency that requires it. */
  directDependency?: string;
}

/** The package.json in the real directory `from` declares `name`, which Node resolves to the real directory `to`. */
interface DependencyEdge {
  from: string;
  name: string;
  to: string;
}

const INSTALLED_SECTIONS = ['dependencies', 'optionalDependencies'];
const ALL_SECTIONS = [...INSTALLED_SECTIONS, 'devDependencies', 'peerDependencies'];
const MANIFEST_GLOBS = ['package.json', ...Object.values(ECOSYSTEM_MANIFESTS).flat()];
/** The manifests that have a fixed name. */
export const MANIFEST_NAMES = MANIFEST_GLOBS.filter((glob) => !glob.includes('*'));

export function isManifestName(name: string): boolean {
  return MANIFEST_GLOBS.some((glob) => (glob.includes('*') ? endsWithGlob(name, glob) : name === glob));
}

export function findDependents(project: Project, dependency: Package): Dependent[] {
  return dependency.ecosystem === 'npm'
    ? getNpmDependentLookup(project)(dependency.directory)
    : findDeclaration(project, dependency);
}

/** Returns the own directories that contain a package.json. */
export const getManifestDirectories = memoizeWeak(({ sourceDirectories }: FileIndex) =>
  [...sourceDirectories].flatMap(([directory, names]) => (names.includes('package.json') ? [directory] : [])),
);

export function getDependencyNames(manifest: unknown, sections = ALL_SECTIONS): string[] {
  const lists = sections.map((section) => getValueAt(manifest, section));
  return [...new Set(lists.flatMap((list) => (isObject(list) ? Object.keys(list) : [])))];
}

const getNpmDependentLookup = memoizeWeak(({ host, fileIndex }: Project) => {
  const { fs, paths } = host;
  const directEdges = Map.groupBy(
    getManifestDirectories(fileIndex).flatMap((directory) => readEdges(host, directory, ALL_SECTIONS)),
    ({ to }) => to,
  );
  const locateDeclarations = (directories: Iterable<string>, isTransitive: boolean) => {
    const edges = [...directories].flatMap((directory) => directEdges.get(directory) ?? []);
    return (isTransitive ? uniqueBy(edges, ({ from }) => from) : edges).flatMap(({ from, name }): Dependent[] => {
      const path = paths.joinName(from, 'package.json');
      const span = findDependencyKey(readText(fs, path) ?? '', name);
      return span ? [{ path, span, directDependency: isTransitive ? name : undefined }] : [];
    });
  };
  // The manifests of the user's workspace packages are already among the direct edges.
  const roots = [...directEdges.keys()].filter((directory) => !fileIndex.sourceDirectories.has(directory));
  // Many packages declare the same peer, so peer edges are only a fallback.
  const requirerLookups = [INSTALLED_SECTIONS, [...INSTALLED_SECTIONS, 'peerDependencies']].map((sections) =>
    createRequirerLookup(host, roots, sections),
  );

  return memoizeByString((directory): Dependent[] => {
    const target = fs.getRealPath(directory) ?? directory;
    if (directEdges.has(target)) return locateDeclarations([target], false);
    for (const findRequirers of requirerLookups) {
      const dependents = locateDeclarations(findRequirers(target), true);
      if (dependents.length > 0) return dependents;
    }
    // A package can also bundle another one without declaring it.
    return locateDeclarations(paths.getAncestors(target), true);
  });
});

function readEdges({ fs, paths }: Host, from: string, sections: string[]): DependencyEdge[] {
  const searchPaths = paths
    .getAncestors(from)
    .reverse()
    .map((directory) => paths.joinName(directory, 'node_modules'))
    .filter((directory) => fs.getKind(directory));
  return getDependencyNames(readJson(fs, paths.joinName(from, 'package.json')), sections).flatMap((name) => {
    const to = searchPaths
      .values()
      .map((directory) => fs.getRealPath(paths.join(directory, name)))
      .find(Boolean);
    return to ? [{ from, name, to }] : [];
  });
}

/** The lookup returns a package and all that require it, the nearest first. It reads the manifests on its first call. */
function createRequirerLookup(host: Host, roots: string[], sections: string[]): (target: string) => Set<string> {
  const getIncomingEdges = memoizeOnce(() => {
    const visited = new Set(roots);
    const edges: DependencyEdge[] = [];
    for (const directory of visited) {
      for (const edge of readEdges(host, directory, sections)) {
        edges.push(edge);
        visited.add(edge.to);
      }
    }
    return Map.groupBy(edges, ({ to }) => to);
  });
  return (target) => {
    const requirers = new Set([target]);
    for (const directory of requirers)
      for (const { from } of getIncomingEdges().get(directory) ?? []) requirers.add(from);
    return requirers;
  };
}

/** Returns the range of the key `name` in a dependency section of a package.json. */
function findDependencyKey(text: string, name: string): Span | undefined {
  const quoted = JSON.stringify(name);
  const index = text.indexOf(quoted);
  if (index >= 0 && index === text.lastIndexOf(quoted)) return { start: index, end: index + quoted.length };
  let span: Span | undefined;
  const onObjectProperty: jsonc.JSONVisitor['onObjectProperty'] = (key, start, length, _line, _column, getPath) => {
    const path = key === name ? getPath() : [];
    if (path.length === 1 && ALL_SECTIONS.includes(String(path[0]))) span ??= { start, end: start + length };
  };
  runWithTimeout(PARSE_TIMEOUT_MS, () => void jsonc.visit(text, { onObjectProperty }));
  return span;
}

/** Returns the first mention of a package in the nearest manifest of its ecosystem that has one. */
function findDeclaration({ host, root, getPackage }: Project, { directory, ecosystem, name }: Package): Dependent[] {
  const { fs, paths } = host;
  const ancestors = paths.getAncestors(paths.dirname(directory)).filter((ancestor) => paths.contains(root, ancestor));
  const globs = ECOSYSTEM_MANIFESTS[ecosystem] ?? [];
  const manifests = ancestors
    .reverse()
    .flatMap((ancestor) => globs.flatMap((glob) => [...findPaths(host, ancestor, [glob])]));
  for (const path of manifests.filter((manifest) => !getPackage(manifest))) {
    const text = readText(fs, path) ?? '';
    // Terraform stores a module's own modules as `NAME.CHILD`.
    const span =
      ecosystem === 'terraform'
        ? findName(text, name.split('.')[0]!, 'module\\s{1,9}"')
        : (findName(text, name, '^|[^\\w/.-]') ?? findName(text, name, '/'));
    if (span) return [{ path, span }];
  }
  return [];
}

/** Finds `name` outside comment lines, after the regular expression `prefix`. Case, and `-` versus `_`, are ignored. */
function findName(text: string, name: string, prefix: string): Span | undefined {
  const withoutComments = text.replace(/^[ \t]*(?:#|\/\/).*/gm, (comment) => ' '.repeat(comment.length));
  const namePattern = name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/[-_]/g, '[-_]');
  const match = new RegExp(`(?<=${prefix})${namePattern}(?=\\.git\\b|[^\\w/.-]|$)`, 'i').exec(withoutComments);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}
