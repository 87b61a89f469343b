// Resolves the context of the editor's active file.
import { warmCaches } from '../../analysis/conflicts.ts';
import { resolveContext, type Context } from '../../claude-code/context.ts';
import { PACKAGE_MANIFEST_NAMES } from '../../claude-code/instruction-paths.ts';
import type { ReaderOptions } from '../../model/context.ts';
import type { Host } from '../../vfs/host.ts';
import { loadConfiguration } from '../../workspace/configuration.ts';
import { createPackageLookup } from '../../workspace/ownership.ts';
import { getLaunchConfiguration } from '../../workspace/project.ts';
import { createCheckpoint } from '../scheduling.ts';
import { findWorkspaceDirectory, type Snapshot } from '../snapshot.ts';
import { getRootDirectory } from './projects.ts';

export interface EditorContextParams extends ReaderOptions {
  filePath?: string;
  /** The workspace directory to use if none contains `filePath`. The default is the first. */
  lastDirectory?: string;
  /** For each workspace directory, or `''` if none is open: a launch directory, or `package` for the file's package. */
  launchChoices?: Record<string, string>;
}

export function resolveEditorContext(snapshot: Snapshot, params: EditorContextParams): Context {
  const options = { cwd: getLaunchDirectory(snapshot, params), addDirs: snapshot.workspace.addedDirectories };
  return resolveContext(getLaunchConfiguration(snapshot.host, options), params.filePath, params);
}

/** Parses the instructions in the context in time slices, so that the next context view is complete. */
export async function warmContext(snapshot: Snapshot, params: EditorContextParams): Promise<void> {
  const { launch, loaded } = resolveEditorContext(snapshot, params);
  const checkpoint = createCheckpoint(snapshot.signal);
  for (const result of loaded) await warmCaches(launch, result, checkpoint);
}

/** Returns the workspace directory that `params` refers to, and the user's launch choice for it. */
export function getLaunchChoice(
  { workspace }: Snapshot,
  { filePath, lastDirectory, launchChoices }: EditorContextParams,
) {
  const findDirectory = (path?: string) => (path === undefined ? undefined : findWorkspaceDirectory(workspace, path));
  const directory = (findDirectory(filePath) ?? findDirectory(lastDirectory) ?? workspace.directories[0])?.path;
  return { directory, choice: launchChoices?.[directory ?? ''] };
}

function getLaunchDirectory(snapshot: Snapshot, params: EditorContextParams): string {
  const { host } = snapshot;
  const { directory, choice } = getLaunchChoice(snapshot, params);
  if (choice && choice !== 'package' && host.fs.getKind(choice) === 'directory') return choice;
  if (params.filePath === undefined) return directory ?? host.home;
  const root = directory ?? getRootDirectory(snapshot, params.filePath);
  return (choice === 'package' && findPackageDirectory(host, root, params.filePath)) || root;
}

/** Returns the innermost directory between `root` and `filePath` that has a manifest and is not a dependency. */
function findPackageDirectory(host: Host, root: string, filePath: string): string | undefined {
  const { fs, paths } = host;
  const getPackage = createPackageLookup(host, root, loadConfiguration(host, root));
  const isOwnPackage = (directory: string) =>
    paths.contains(root, directory) &&
    PACKAGE_MANIFEST_NAMES.some((name) => fs.getKind(paths.join(directory, name))) &&
    !getPackage(paths.join(directory, 'file'));
  return paths.getAncestors(paths.dirname(filePath)).findLast(isOwnPackage);
}
