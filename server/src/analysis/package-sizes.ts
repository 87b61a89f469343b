import { resolveContext } from '../claude-code/context.ts';
import { classifyInstructionPath, PACKAGE_MANIFEST_NAMES } from '../claude-code/instruction-paths.ts';
import { resolveLaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Project } from '../workspace/project.ts';
import { findScopeGroup, type ScopeGroup } from './scope-groups.ts';
import { sumSizes, type Size } from './size.ts';

export interface PackageSize {
  directory: string;
  /** What a session started in `directory` loads at launch. */
  launch: Size;
  /** What reading `heaviestPath` adds to a session started at the root. */
  read: Size;
  /** The file, outside nested packages, whose read adds the most tokens. Undefined if no read adds any. */
  heaviestPath?: string;
}

/** Lazily measures each own directory that has a manifest or instruction files. */
export function* measurePackages(project: Project): Generator<PackageSize> {
  const { host, launch, options, root } = project;
  const top = options.repositoryOnly ? root : undefined;
  for (const [directory, subdirectories] of groupDirectoriesByPackage(project)) {
    const packageLaunch = resolveLaunchConfiguration(host, { cwd: directory, addDirs: launch.addDirs, top });
    yield {
      directory,
      launch: sumSizes(resolveContext(packageLaunch).loaded),
      ...findHeaviestRead(project, subdirectories),
    };
  }
}

function findHeaviestRead(project: Project, directories: string[]): Pick<PackageSize, 'read' | 'heaviestPath'> {
  let heaviest: Pick<PackageSize, 'read' | 'heaviestPath'> = { read: sumSizes([]) };
  for (const directory of directories.toSorted()) {
    for (const name of project.fileIndex.sourceDirectories.get(directory)!.toSorted()) {
      const path = project.host.paths.joinName(directory, name);
      const group = findScopeGroup(project, path);
      const read = group && measureRead(group);
      if (read && read.tokens > heaviest.read.tokens) heaviest = { read, heaviestPath: path };
    }
  }
  return heaviest;
}

const measureRead = memoizeWeak((group: ScopeGroup) =>
  sumSizes(group.getContext().loaded.filter(({ when }) => when === 'on-read')),
);

/** Assigns each directory that is not hidden to its innermost package. */
function groupDirectoriesByPackage({ host: { paths }, fileIndex, files, getPackage, root }: Project) {
  const { sourceDirectories } = fileIndex;
  const instructionDirectories = new Set(files.map(({ path }) => classifyInstructionPath(paths, path)?.directory));
  const isPackage = (directory: string) =>
    instructionDirectories.has(directory) ||
    sourceDirectories.get(directory)?.some((name) => PACKAGE_MANIFEST_NAMES.includes(name));
  const packages = new Map<string, string[]>();
  for (const directory of sourceDirectories.keys())
    if (isPackage(directory) && !getPackage(paths.join(directory, 'CLAUDE.md'))) packages.set(directory, []);
  for (const directory of sourceDirectories.keys()) {
    let owner = directory;
    while (!isPackage(owner) && owner.length > root.length) owner = paths.dirname(owner);
    if (!/(?:^|\/)\./.test(paths.getSubpath(owner, directory) ?? '')) packages.get(owner)?.push(directory);
  }
  return packages;
}
