// The root instruction files, which load in every session.
import { AGENTS_NAMES, SHARED_NAMES } from '../claude-code/directory-files.ts';
import { getImportRoot } from '../model/load-result.ts';
import { canLoad, type Project } from '../workspace/project.ts';
import { appendToFile, createLoadCheck, type FileOperation } from './fix.ts';
import { formatImport } from './path-syntax.ts';

export interface RootFile {
  path: string;
  add: (text: string) => FileOperation[];
}

/**
 * Returns the files to append to, in order of preference. A new CLAUDE.md imports the root AGENTS.md but would shadow
 * nested ones, so AGENTS.md is the fallback.
 */
export function getRootInstructionFiles(project: Project): RootFile[] {
  const { host, root } = project;
  const filterLoading = (names: string[]) =>
    names.map((name) => host.paths.join(root, name)).filter((path) => createLoadCheck(path)(project));
  const createRootFile = (path: string) => ({ path, add: (text: string) => appendToFile(host, path, text) });
  const [sharedPath] = filterLoading(SHARED_NAMES);
  if (sharedPath) return [createRootFile(sharedPath)];
  const path = host.paths.joinName(root, 'CLAUDE.md');
  const agents = filterLoading(AGENTS_NAMES);
  const imports = agents.map((file) => `${formatImport(host, path, file)}\n\n`).join('');
  return [
    { path, add: (text) => appendToFile(host, path, imports + text) },
    createRootFile(agents[0] ?? host.paths.joinName(root, 'AGENTS.md')),
  ];
}

/** Whether every own file that could load still can, except those for which `mayUnload` is true. */
export function keepsLoading(before: Project, after: Project, mayUnload?: (path: string) => boolean): boolean {
  const ownFiles = before.files.filter(canLoad).filter(({ result }) => !before.getPackage(getImportRoot(result).path));
  return ownFiles.every(({ path }) => createLoadCheck(path)(after) || mayUnload?.(path));
}
