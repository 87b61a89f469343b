// The files whose unsaved text affects results. Imports, symlink targets and moved settings can have any name.
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { POLICY_PATH } from '../../model/load-result.ts';
import type { Snapshot } from '../snapshot.ts';
import { getDefinitionPath, listDefinitionResults } from './definition-files.ts';
import { getWorkspaceProjects } from './projects.ts';

export function getSyncedPaths(snapshot: Snapshot): string[] {
  return getWorkspaceProjects(snapshot).flatMap((project) => {
    const definitions = listDefinitionResults(project).map((result) => ({ path: getDefinitionPath(result) }));
    return listSyncedPaths(project.launch, [...project.files, ...definitions]);
  });
}

export function listSyncedPaths({ host: { fs }, settings }: LaunchConfiguration, files: { path: string }[]): string[] {
  return [...settings, ...files]
    .filter(({ path }) => path !== POLICY_PATH)
    .flatMap(({ path }) => (fs.isLink(path) ? [path, fs.getRealPath(path) ?? path] : [path]));
}
