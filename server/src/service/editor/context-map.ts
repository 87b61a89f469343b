import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import type { MapData } from '../../protocol/context-map.ts';
import { openProject, type Project } from '../../workspace/project.ts';
import { createMapData } from '../map-page.ts';
import { mapProject } from '../context-map.ts';
import type { Snapshot } from '../snapshot.ts';
import { resolveEditorContext, type EditorContextParams } from './context.ts';
import { getFileIndex, getWorkspaceProjects } from './projects.ts';

export interface MapView {
  data: MapData;
  /** The id and path of each item that has a file. */
  sources: { id: string; path: string }[];
}

export async function getMapView(snapshot: Snapshot, params: EditorContextParams): Promise<MapView> {
  const { host } = snapshot;
  const context = resolveEditorContext(snapshot, params);
  const map = await mapProject(snapshot, getLaunchProject(snapshot, context.launch), context, params);
  const data = createMapData(host, map);
  const sources = data.items.map(({ id }, index) => ({ id, path: map.items[index]!.path }));
  return { data, sources: sources.filter(({ path }) => host.paths.isAbsolute(path)) };
}

/** Returns a project with all indexed files below the launch directory, including those of nested checkouts. */
function getLaunchProject(snapshot: Snapshot, { cwd, addDirs }: LaunchConfiguration): Project {
  const host = snapshot.getWorkspaceHost();
  const outerIndex = getFileIndex(snapshot, cwd);
  const projects = getWorkspaceProjects(snapshot).filter(
    ({ fileIndex }) => fileIndex === outerIndex || host.paths.contains(cwd, fileIndex.scanRoot),
  );
  if (projects.length === 1 && projects[0]?.launch.cwd === cwd) return projects[0];
  const sourceDirectories = new Map(projects.flatMap(({ fileIndex }) => [...fileIndex.sourceDirectories]));
  const instructionPaths = projects.flatMap((project) => project.instructionPaths);
  return openProject(host, { ...outerIndex, sourceDirectories }, { cwd, addDirs, instructionPaths });
}
