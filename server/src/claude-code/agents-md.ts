import { memoizeWeak } from '../common/memoize.ts';
import {
  getImportRoot,
  isLoaded,
  mapLoadedResults,
  markSkipped,
  type Layer,
  type LoadResult,
  type SkipReason,
} from '../model/load-result.ts';
import { AGENTS_NAMES, getMainCheckoutReason, loadClaudeFiles, loadNamedFile } from './directory-files.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { loadUnlessSkipped, startPass, type LoadPass } from './load-pass.ts';
import { filterByScope, getEffectiveSetting } from './settings.ts';

const PLUGIN_IDS = ['cc-plugin-agents-md@builtin', 'agents-md@builtin'];

interface AgentsMode {
  /** Set if no AGENTS.md loads. */
  disabledReason?: SkipReason;
  /** Set if only managed files and auto memory load at launch. */
  managedOnlyReason?: SkipReason;
  /** True if AGENTS.md loads in addition to CLAUDE.md, and not only as its fallback. */
  loadsWithClaudeMd?: boolean;
}

export function getAgentsMode({ settings }: LaunchConfiguration): AgentsMode {
  const enabled = PLUGIN_IDS.map((id) => getEffectiveSetting(settings, 'enabledPlugins', id)).find(Boolean);
  if (enabled?.value === false) {
    const name = `enabledPlugins.${PLUGIN_IDS[0]}`;
    return { disabledReason: { kind: 'setting', name, value: 'false', settings: enabled.settings } };
  }
  const optionSources = filterByScope(settings, 'user', 'managed');
  const option = PLUGIN_IDS.map((id) =>
    getEffectiveSetting(optionSources, 'pluginConfigs', id, 'options', 'instructionFiles'),
  ).find(Boolean);
  if (typeof option?.value !== 'string') return {};
  const { value } = option;
  const reason: SkipReason = { kind: 'setting', name: 'instructionFiles', value, settings: option.settings };
  if (value === 'managed-only') return { disabledReason: reason, managedOnlyReason: reason };
  return value === 'claude-md'
    ? { disabledReason: reason }
    : { loadsWithClaudeMd: value === 'claude-md-and-agents-md' };
}

/** Returns the reason to skip every AGENTS.md of the session, including nested ones. */
export const getLaunchShadowReason = memoizeWeak((launch: LaunchConfiguration): SkipReason | undefined => {
  const { paths } = launch.host;
  const pass = startPass(launch, 'launch');
  const userFilePath = paths.join(launch.configDirectory, 'CLAUDE.md');
  const claudeFiles = launch.ancestorDirectories.flatMap((directory) =>
    loadClaudeFiles(pass, directory, 'project').filter(
      ({ path, layer }) =>
        !paths.isSame(path, userFilePath) && (layer === 'local' || !getMainCheckoutReason(launch, directory)),
    ),
  );
  return findShadowReason(launch, claudeFiles);
});

/** Returns the reason to skip AGENTS.md, given `claudeFiles`. It names a shared file in preference to a local one. */
function findShadowReason(launch: LaunchConfiguration, claudeFiles: readonly LoadResult[]): SkipReason | undefined {
  const { disabledReason, loadsWithClaudeMd } = getAgentsMode(launch);
  if (disabledReason || loadsWithClaudeMd) return disabledReason;
  const loadedFiles = claudeFiles.filter((result) => isLoaded(result) && result.role === 'claude-md');
  const shadowingFile = loadedFiles.findLast(({ layer }) => layer !== 'local') ?? loadedFiles.at(-1);
  return shadowingFile && { kind: 'shadowed', by: shadowingFile.path };
}

export function loadAgentsFiles(
  pass: LoadPass,
  directory: string,
  layer: Layer,
  skipReason?: SkipReason,
): LoadResult[] {
  const { host, configDirectory } = pass.launch;
  // An AGENTS.md that is a symlink to the user's CLAUDE.md never loads as a project file.
  pass.visitedPaths.add(host.paths.getKey(host.paths.join(configDirectory, 'CLAUDE.md')));
  return AGENTS_NAMES.flatMap((name) =>
    loadUnlessSkipped(pass, skipReason, (innerPass) => loadNamedFile(innerPass, directory, name, layer)),
  );
}

/** Loads the AGENTS.md files of `directories`, which are below the launch directory. */
export function loadNestedAgentsFiles(
  launch: LaunchConfiguration,
  directories: string[],
  launchResults: readonly LoadResult[],
): LoadResult[] {
  const pass = { ...startPass(launch, 'on-read'), usesApproval: true };
  // A CLAUDE.md shadows AGENTS.md even if a symlink or a worktree prevents it from loading.
  const claudeFiles = directories.map((directory) =>
    loadClaudeFiles(startPass(launch, 'on-read'), directory, 'nested'),
  );
  const results = directories.flatMap((directory, index) => {
    const skipReason = getLaunchShadowReason(launch) ?? findShadowReason(launch, claudeFiles[index]!);
    return loadAgentsFiles(pass, directory, 'nested', skipReason);
  });
  return skipDuplicateFiles(launch, results, [...launchResults, ...claudeFiles.flat()]);
}

/** Inserts `agentsFiles` before the first loaded file from a subdirectory of `directory`, or else at the end. */
export function insertAgentsFiles(
  { host: { paths } }: LaunchConfiguration,
  results: LoadResult[],
  directory: string,
  agentsFiles: LoadResult[],
): LoadResult[] {
  const index = results.findIndex((result) => {
    const { path } = getImportRoot(result);
    const claudeIndex = path.lastIndexOf(`${paths.sep}.claude${paths.sep}`);
    const parent = claudeIndex < 0 ? paths.dirname(path) : path.slice(0, claudeIndex);
    return isLoaded(result) && paths.getSubpath(directory, parent);
  });
  return index < 0
    ? [...results, ...agentsFiles]
    : [...results.slice(0, index), ...agentsFiles, ...results.slice(index)];
}

/** Marks a file in `results` as skipped if `context` has its path, or has a project file with the same text. */
export function skipDuplicateFiles(
  { host: { paths } }: LaunchConfiguration,
  results: LoadResult[],
  context: readonly LoadResult[],
): LoadResult[] {
  if (!results.some(isLoaded)) return results;
  const loadedFiles = context.filter(isLoaded);
  const loadedPaths = new Set(loadedFiles.map(({ path }) => paths.getKey(path)));
  const projectFiles = loadedFiles.filter(({ layer }) => !['managed', 'user', 'memory'].includes(layer));
  const pathsByText = new Map(projectFiles.map(({ text, path }) => [text, path]));
  return mapLoadedResults(results, (result) => {
    if (loadedPaths.has(paths.getKey(result.path))) return markSkipped(result, { kind: 'already-loaded' });
    const duplicatePath = pathsByText.get(result.text);
    return duplicatePath === undefined ? result : markSkipped(result, { kind: 'same-text', as: duplicatePath });
  });
}
