import { memoizeByString } from '../common/memoize.ts';
import { getStringAt, readJson } from '../syntax/json.ts';
import { readText } from '../vfs/file-system.ts';
import { readCheckout } from '../vfs/git-checkout.ts';
import { isSubmodule } from '../vfs/git-queries.ts';
import type { Host } from '../vfs/host.ts';
import type { Configuration } from './configuration.ts';
import { findDependencyLayout } from './dependency-directories.ts';
import type { DependencyLayout } from './dependency-layouts.ts';
import { createPackage, type Package } from './packages.ts';

/** Returns the package that a file belongs to, or undefined for the user's own files. */
export type PackageLookup = (path: string) => Package | undefined;

/** A directory of third-party files. */
interface Container {
  directory: string;
  layout: DependencyLayout;
}

const SUBMODULE_LAYOUT: DependencyLayout = { ecosystem: 'submodule', isPackage: true };
/** The segments of pnpm's and Bun's stores between `node_modules/` and a package's name. */
const STORE_SEGMENTS = /(?<=node_modules\/)\.[^/]+\/[^/]+\/node_modules\//;

/** The lookup reads only along a file's path, and only below `root`. */
export function createPackageLookup(host: Host, root: string, config: Configuration): PackageLookup {
  const { fs, paths } = host;

  /** Returns the innermost container of `directory`. What a package vendors is part of that package. */
  const findContainer = memoizeByString((directory): Container | undefined => {
    if (!paths.getSubpath(root, directory)) return undefined;
    if (isSubmodule(host, root, directory)) return { directory, layout: SUBMODULE_LAYOUT };
    const outer = findContainer(paths.dirname(directory));
    const layout = findDependencyLayout(host, root, directory);
    return layout && (!outer || layout.isNestable) ? { directory, layout } : outer;
  });

  return memoizeByString((path) => {
    const subpath = paths.getSubpath(root, path);
    if (subpath === undefined) return undefined;
    // A workspace package that is linked into node_modules is the user's own.
    const realDirectory = findContainer(paths.dirname(path)) && fs.getRealPath(paths.dirname(path));
    const realPath =
      realDirectory && paths.contains(root, realDirectory) ? paths.joinName(realDirectory, paths.basename(path)) : path;
    const subpaths = [subpath, paths.getSubpath(root, realPath) ?? subpath];
    // Users name a package in a store by the path of its link.
    if (subpaths.some((name) => config.own(name) ?? config.own(name.replace(STORE_SEGMENTS, '')))) return undefined;
    const container = findContainer(paths.dirname(realPath));
    const dependency = container && identifyPackage(host, root, container, realPath);
    if (dependency) return dependency;
    const configured = subpaths.map(config.foreign).findLast(Boolean);
    return configured ? createPathPackage(host, root, paths.join(root, configured), 'configured') : undefined;
  });
}

function identifyPackage(
  host: Host,
  root: string,
  { directory, layout }: Container,
  path: string,
): Package | undefined {
  const { paths } = host;
  const { ecosystem, identify, isPackage, isNestable } = layout;
  const container = isPackage ? paths.dirname(directory) : directory;
  const directories = paths.getSubpath(container, paths.dirname(path))?.split('/') ?? [];
  const location = { container, directories, file: paths.basename(path) };
  if (isPackage) return identify?.(host, location) ?? createPathPackage(host, root, directory, ecosystem);
  // Instructions directly in a directory such as `vendor` are the team's notes about it.
  const isTeamNote = !isNestable && (directories[0] ?? '.claude') === '.claude';
  return isTeamNote ? undefined : (identify?.(host, location) ?? createPackage(host, location, 1, ecosystem));
}

/** Returns a package that is named by its path: a directory, or a single file. */
function createPathPackage(host: Host, root: string, directory: string, ecosystem: string): Package {
  const { fs, paths } = host;
  const version =
    readRevision(host, directory) ?? getStringAt(readJson(fs, paths.joinName(directory, 'package.json')), 'version');
  const name = paths.getSubpath(root, directory) ?? paths.basename(directory);
  return { name, version, ecosystem, directory, patterns: [] };
}

/** Returns the branch or the abbreviated commit of the checkout at `directory`. */
function readRevision(host: Host, directory: string): string | undefined {
  const gitDir = readCheckout(host, directory)?.gitDir;
  const head = gitDir && readText(host.fs, host.paths.joinName(gitDir, 'HEAD'));
  return /^(?:ref: refs\/heads\/(\S+)|([0-9a-f]{7})[0-9a-f]{33})/.exec(head ?? '')?.findLast(Boolean);
}
