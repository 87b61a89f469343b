// Groups a project's source files by what decides their context, so that each group is resolved only once.
import type { Context } from '../claude-code/context.ts';
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import type { ReaderOptions } from '../model/context.ts';
import type { Project } from '../workspace/project.ts';
import { getFileClassifier, type FileClass } from './file-classes.ts';

/** Source files that match the same `paths` scopes and have the same nested instruction directories. */
export interface ScopeGroup {
  /** Absolute and never empty, sorted by directory and then by name. */
  files: string[];
  /** Returns the context after a read of any of `files`. It is resolved on first use, once for each reader.
   * Its `notLoaded` costs another run of the engine. */
  getContext(reader?: ReaderOptions): Context;
}

/** Returns the groups of all files below the launch directory and outside dependencies. Each file is in one group. */
export const getScopeGroups = memoizeWeak((project: Project): ScopeGroup[] => {
  const { host, launch, fileIndex } = project;
  const filesByClass = new Map<FileClass, string[]>();
  for (const directory of [...fileIndex.sourceDirectories.keys()].sort()) {
    if (!host.paths.contains(launch.cwd, directory)) continue;
    const classifyFile = getFileClassifier(project)(directory);
    for (const name of fileIndex.sourceDirectories.get(directory)!.toSorted()) {
      const fileClass = classifyFile(name);
      if (!filesByClass.has(fileClass)) filesByClass.set(fileClass, []);
      filesByClass.get(fileClass)!.push(host.paths.joinName(directory, name));
    }
  }
  return Array.from(filesByClass, ([fileClass, files]) => {
    const resolve = memoizeByString((key) =>
      fileClass.resolveContext(
        files.find((path) => !host.fs.isLink(path)) ?? files[0]!,
        JSON.parse(key) as ReaderOptions,
      ),
    );
    return { files, getContext: ({ subagent, via, model } = {}) => resolve(JSON.stringify({ subagent, via, model })) };
  });
});

/** Returns the group of the source file at `path`, or undefined if it is not a source file. */
export function findScopeGroup(project: Project, path: string): ScopeGroup | undefined {
  return getGroupsByPath(project).get(path);
}

const getGroupsByPath = memoizeWeak(
  (project: Project) => new Map(getScopeGroups(project).flatMap((group) => group.files.map((path) => [path, group]))),
);
