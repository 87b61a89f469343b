import { LOCAL_NAME, SHARED_NAMES } from '../claude-code/directory-files.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { resolveLaunchFiles } from '../claude-code/launch-files.ts';
import { formatPath } from '../format/load-result.ts';
import { isLoaded } from '../model/load-result.ts';
import { getLaunchConfiguration } from '../workspace/project.ts';
import { createDisabledFix, type FileOperation, type Fix } from './fix.ts';
import { formatImport } from './path-syntax.ts';
import { addToGitExclude, type WritableScope } from './settings-file.ts';

/** For each scope, the new file's heading and the names that count as an existing file. The first name is created. */
const TEMPLATES = {
  project: { heading: 'Project instructions', names: SHARED_NAMES },
  local: { heading: 'My instructions for this project', names: [LOCAL_NAME] },
  user: { heading: 'My instructions', names: ['CLAUDE.md'] },
};

/**
 * Creates the first CLAUDE.md of `scope`. A project or local file goes into the project root, or into
 * `workspaceDirectory` if the root is outside it.
 */
export function createInstructionFile(
  launch: LaunchConfiguration,
  scope: WritableScope,
  workspaceDirectory?: string,
): Fix {
  if (scope === 'user') return createInDirectory(launch, scope, launch.configDirectory);
  if (workspaceDirectory === undefined)
    return createDisabledFix(`Create ${TEMPLATES[scope].names[0]}`, 'No workspace folder is open. Open one first.');
  const { host, root } = launch;
  const cwd = host.paths.contains(workspaceDirectory, root) ? root : workspaceDirectory;
  return createInDirectory(getLaunchConfiguration(host, { cwd }), scope, cwd);
}

function createInDirectory(launch: LaunchConfiguration, scope: WritableScope, directory: string): Fix {
  const { host } = launch;
  const { heading, names } = TEMPLATES[scope];
  const candidates = names.map((name) => host.paths.join(directory, name));
  const path = candidates[0]!;
  const title = `Create ${formatPath(launch, path)}`;
  const existingPath = candidates.find((candidate) => host.fs.getKind(candidate) ?? host.fs.isLink(candidate));
  if (existingPath) return createDisabledFix(title, `${formatPath(launch, existingPath)} already exists.`);

  // The new file would shadow the AGENTS.md files of its directory, so it imports them.
  const imports = resolveLaunchFiles(launch)
    .filter((result) => isLoaded(result) && result.role === 'agents-md' && result.directory === directory)
    .map((agentsFile) => `${formatImport(host, path, agentsFile.path)}\n\n`);
  const creation: FileOperation = { kind: 'create', path, text: `# ${heading}\n\n${imports.join('')}` };
  const changes = scope === 'local' ? [...addToGitExclude(launch, path, LOCAL_NAME), creation] : [creation];
  return { title, changes, saveImmediately: true };
}
