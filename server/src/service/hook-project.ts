// Opens the project of one written file without scanning the tree in advance.
import { memoizeOnce } from '../common/memoize.ts';
import type { Host } from '../vfs/host.ts';
import { loadConfiguration } from '../workspace/configuration.ts';
import { createFileIndex, getInstructionPaths, type FileIndex } from '../workspace/file-index.ts';
import { createPackageLookup } from '../workspace/ownership.ts';
import { getLaunchConfiguration, openProject, type Project } from '../workspace/project.ts';
import { scanOwnDirectories, scanToCompletion } from '../workspace/scanner.ts';
import { findProjectRoot } from './directories.ts';

/** Returns a project with the instruction files along `path`. It lists the source files when a rule first needs them. */
export function openFileProject(host: Host, path: string, launchDirectory: string): Project {
  const root = selectRoot(host, path, launchDirectory);
  const scanSources = memoizeOnce(() => scanOwnDirectories(host, createRootIndex(host, root)));
  const fileIndex = {
    ...createRootIndex(host, root),
    instructionPaths: new Set(listInstructionPaths(host, root, path)),
    get sourceDirectories() {
      return scanSources().sourceDirectories;
    },
  };
  return openProject(host, fileIndex, { lintedPath: path });
}

export function openScannedProject({ host, root, options }: Project): Project {
  return openProject(host, scanToCompletion(host, createRootIndex(host, root)), options);
}

/** Whether `path` is, or links to, a file of a dependency or of an installed plugin. */
export function isThirdPartyFile({ host: { fs, paths }, launch, getPackage }: Project, path: string): boolean {
  const pluginsDirectory = paths.joinName(launch.configDirectory, 'plugins');
  return [path, fs.getRealPath(path) ?? path].some(
    (name) => getPackage(name) || paths.contains(pluginsDirectory, name),
  );
}

function createRootIndex(host: Host, root: string): FileIndex {
  return { ...createFileIndex(host, root), root };
}

/** Returns the root of the session's project, unless `path` is an own file of another checkout, such as a worktree. */
function selectRoot(host: Host, path: string, launchDirectory: string): string {
  const { paths } = host;
  const sessionRoot = findProjectRoot(host, launchDirectory);
  const { root: fileRoot } = createFileIndex(host, paths.dirname(path));
  const isCheckout = host.fs.getKind(paths.joinName(fileRoot, '.git')) !== undefined;
  if (!isCheckout || paths.isSame(fileRoot, sessionRoot) || paths.contains(fileRoot, host.home)) return sessionRoot;
  const { configDirectory } = getLaunchConfiguration(host, { cwd: sessionRoot });
  const getPackage = createPackageLookup(host, sessionRoot, loadConfiguration(host, sessionRoot));
  return paths.contains(configDirectory, path) || getPackage(path) ? sessionRoot : fileRoot;
}

/** Returns the entries that a scan would find in the directories from `root` down to `path`. */
function listInstructionPaths({ fs, paths }: Host, root: string, path: string): string[] {
  return paths
    .getAncestors(paths.dirname(path))
    .filter((directory) => paths.contains(root, directory))
    .flatMap((directory) => {
      const entries = (fs.readDirectory(directory) ?? []).map(({ name }) => paths.joinName(directory, name));
      return [
        ...entries.filter((entry) => paths.basename(entry) === '.claude'),
        ...getInstructionPaths(paths, entries),
      ];
    });
}
