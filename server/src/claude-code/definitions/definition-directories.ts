// The directories in which Claude Code looks for skills, commands, subagents and output styles.
import { uniqueBy } from '../../common/memoize.ts';
import type { Definition, Origin } from '../../model/context-definition.ts';
import type { Host } from '../../vfs/host.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';

export type DefinitionDirectoryName = 'skills' | 'commands' | 'agents' | 'output-styles';

/** A directory such as `.claude/skills`, with the properties that its definitions inherit. */
export interface DefinitionDirectory extends Pick<Definition, 'origin' | 'directory'> {
  path: string;
}

export function getDefinitionDirectory(
  { paths }: Host,
  directory: string,
  name: DefinitionDirectoryName,
  layer: Origin['layer'],
): DefinitionDirectory {
  return { path: paths.join(directory, '.claude', name), directory, origin: { layer } };
}

/** Returns the managed, user, project (nearest first) and added directories named `name`, in that order. */
export function listLaunchDirectories(launch: LaunchConfiguration, name: DefinitionDirectoryName) {
  const { host, configDirectory, addDirs } = launch;
  const directories: DefinitionDirectory[] = [
    getDefinitionDirectory(host, host.managedDirectory, name, 'managed'),
    { path: host.paths.join(configDirectory, name), directory: configDirectory, origin: { layer: 'user' } },
    ...listProjectDirectories(launch, name).map((each) => getDefinitionDirectory(host, each, name, 'project')),
    ...addDirs.map((each) => getDefinitionDirectory(host, each, name, 'added')),
  ];
  return uniqueBy(directories, ({ path }) => host.paths.getKey(path));
}

/**
 * Returns the launch directory and its ancestors, up to the checkout's root and below the home directory. A worktree
 * whose root has no `.claude/NAME` uses that of its main checkout.
 */
function listProjectDirectories({ host, checkout, ancestorDirectories, cwd }: LaunchConfiguration, name: string) {
  const { fs, paths, home } = host;
  const directories = ancestorDirectories
    .filter((directory) => !checkout || paths.contains(checkout.root, directory))
    .filter((directory) => !paths.contains(home, cwd) || !paths.contains(directory, home))
    .reverse();
  const usesMainCheckout = checkout && checkout.main !== checkout.root;
  return usesMainCheckout && !fs.getKind(paths.join(checkout.root, '.claude', name))
    ? [...directories, checkout.main]
    : directories;
}

export interface MarkdownFile {
  path: string;
  /** The names of the directories between the search root and the file. */
  parents: string[];
  fileName: string;
}

/** Limits a search that a link leads into a large tree. */
const MAX_SEARCHED_DIRECTORIES = 2000;

/** Returns the files below `root` that end in `.md` in any letter case, sorted by path. Follows links once each. */
export function findMarkdownFiles({ fs, paths }: Host, root: string, maxDepth = Infinity): MarkdownFile[] {
  const files: MarkdownFile[] = [];
  const visited = new Set<string>();
  const searchDirectory = (directory: string, parents: string[]) => {
    const entries = fs.readDirectory(directory);
    const realPath = entries && fs.getRealPath(directory);
    if (!entries || !realPath || visited.has(realPath) || visited.size >= MAX_SEARCHED_DIRECTORIES) return;
    visited.add(realPath);
    for (const { name, kind } of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = paths.joinName(directory, name);
      if ((kind === 'link' ? fs.getKind(path) : kind) !== 'directory') {
        if (/\.md$/i.test(name)) files.push({ path, parents, fileName: name });
      } else if (name !== 'node_modules' && parents.length < maxDepth) searchDirectory(path, [...parents, name]);
    }
  };
  searchDirectory(root, []);
  return files;
}

const MISSPELLINGS = {
  skills: /^(?:skill?s?|sills|skiils|skillls|skilss|\.skills)$/i,
  commands: /^(?:comm?ands?|commmands|slash-commands)$/i,
  agents: /^(?:sub-?)?agents?$/i,
};

/** Returns the siblings of `expected` whose name is a misspelling of `name`. */
function findMisspelledDirectories(
  { fs, paths }: Host,
  expected: DefinitionDirectory,
  name: keyof typeof MISSPELLINGS,
): DefinitionDirectory[] {
  const parent = paths.dirname(expected.path);
  return (fs.readDirectory(parent) ?? [])
    .filter((entry) => entry.name !== name && MISSPELLINGS[name].test(entry.name))
    .map((entry) => ({ ...expected, path: paths.joinName(parent, entry.name) }))
    .filter(({ path }) => fs.getRealPath(path) !== fs.getRealPath(expected.path));
}

/** Returns the definitions that `read` finds in `source`, and those in misspelled siblings with a defect. */
export function readWithMisspellings<Of extends Definition>(
  host: Host,
  source: DefinitionDirectory,
  name: keyof typeof MISSPELLINGS,
  read: (source: DefinitionDirectory) => Of[],
): Of[] {
  const misplaced = findMisspelledDirectories(host, source, name).flatMap((misspelled) =>
    read(misspelled).map((definition): Of => {
      const correctPath = definition.defect?.kind === 'misplaced' ? definition.defect.expected : definition.path;
      const expected = source.path + correctPath.slice(misspelled.path.length);
      return { ...definition, defect: { kind: 'misplaced', mistake: 'directory-name', expected } };
    }),
  );
  return [...read(source), ...misplaced];
}
