// The project's files in the form that the rules on prose need.
import { createDirectiveSource, type LoadedSource } from '../analysis/file-directives.ts';
import { findMirrors } from '../analysis/mirrors.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { LoadedResult } from '../model/load-result.ts';
import { canLoad, type LoadedProjectFile, type Project } from '../workspace/project.ts';

/** A load result outlives the edits to other files, and so does its source. */
const sourcesByResult = new WeakMap<LoadedResult, LoadedSource>();

export function getDirectiveSource({ launch }: Project, { result, package: owner }: LoadedProjectFile): LoadedSource {
  const source = sourcesByResult.get(result) ?? createDirectiveSource(launch, result, owner !== undefined);
  sourcesByResult.set(result, source);
  return source;
}

export const getDirectiveSources = memoizeWeak((project: Project): LoadedSource[] =>
  project.files.filter(canLoad).map((file) => getDirectiveSource(project, file)),
);

export const getMirrors = memoizeWeak((project: Project) =>
  findMirrors(project.host.paths, getDirectiveSources(project)),
);

/** Returns the paths of the files that copy another file in a mirrored directory. Their findings would be repetitions. */
export const getMirroredPaths = memoizeWeak(
  (project: Project) => new Set(getMirrors(project).flatMap(({ pairs }) => pairs.map(({ copy }) => copy.path))),
);

/** Whether the file is about this project, and the whole project was scanned, so that an absence is certain. */
export function isVerifiableFile(project: Project, path: string): boolean {
  const { fileIndex, host, root } = project;
  return (
    fileIndex.sourceDirectories.has(root) && host.paths.contains(root, path) && !getMirroredPaths(project).has(path)
  );
}
