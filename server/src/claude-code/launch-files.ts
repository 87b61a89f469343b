import { memoizeWeak } from '../common/memoize.ts';
import { isLoaded, markResultsSkipped, POLICY_PATH, type Layer, type LoadResult } from '../model/load-result.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import {
  getAgentsMode,
  getLaunchShadowReason,
  insertAgentsFiles,
  loadAgentsFiles,
  skipDuplicateFiles,
} from './agents-md.ts';
import { loadAutoMemory } from './auto-memory.ts';
import {
  findMisnamedFiles,
  getAddedDirectoryReason,
  getAddedRulesDirectory,
  getLaunchLayer,
  getMainCheckoutReason,
  getManagedRulesDirectory,
  getProjectRulesDirectory,
  getUserRulesDirectory,
  loadNamedFile,
  LOCAL_NAME,
  SHARED_NAMES,
} from './directory-files.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { loadFile, loadUnlessSkipped, startPass, type LoadPass } from './load-pass.ts';
import { loadUnscopedRules } from './rules.ts';
import { getManagedPolicy } from './settings.ts';

/** Returns a result for every file that a session considers at launch, in load order. */
export const resolveLaunchFiles = memoizeWeak((launch: LaunchConfiguration): LoadResult[] => {
  const { host, cwd, configDirectory, ancestorDirectories } = launch;
  const pass = startPass(launch, 'launch');
  const loadClaudeMd = (directory: string, layer: Layer) =>
    loadFile(pass, { path: host.paths.join(directory, 'CLAUDE.md'), layer, role: 'claude-md', directory: cwd });

  const managedFiles = [
    ...loadClaudeMd(host.managedDirectory, 'managed'),
    ...loadManagedPolicy(launch),
    ...loadUnscopedRules(pass, getManagedRulesDirectory(launch)),
  ];
  const userFiles = [
    ...loadClaudeMd(configDirectory, 'user'),
    ...loadUnscopedRules(pass, getUserRulesDirectory(launch)),
  ];
  const claudeFiles = [
    ...ancestorDirectories.flatMap((directory) => loadProjectDirectory(pass, directory)),
    ...launch.addDirs.flatMap((directory) => loadAddedDirectory(pass, directory)),
  ];
  const projectFiles = addAgentsFiles(launch, claudeFiles, [...managedFiles, ...userFiles, ...claudeFiles]);
  const misnamedFiles = ancestorDirectories
    .filter((directory) => getLaunchLayer(launch, directory) === 'project')
    .flatMap((directory) => findMisnamedFiles(launch, directory, 'project'));

  const { managedOnlyReason } = getAgentsMode(launch);
  const unmanagedFiles = markResultsSkipped([...userFiles, ...projectFiles, ...misnamedFiles], managedOnlyReason);
  const memoryFiles = loadAutoMemory(launch).filter(
    ({ path }) => !unmanagedFiles.some((result) => isLoaded(result) && result.path === path),
  );
  return markResultsSkipped([...managedFiles, ...unmanagedFiles, ...memoryFiles], launch.disabledReason);
});

/** The `claudeMd` setting is sent verbatim: its comments stay, and its imports are not followed. */
function loadManagedPolicy({ settings, cwd }: LaunchConfiguration): LoadResult[] {
  const policy = getManagedPolicy(settings);
  if (!policy?.text) return [];
  const document = parseInstructions({ text: policy.text, bom: false });
  return [{ ...policy, path: POLICY_PATH, layer: 'managed', role: 'policy', directory: cwd, when: 'launch', document }];
}

function loadProjectDirectory(pass: LoadPass, directory: string): LoadResult[] {
  const { launch } = pass;
  const layer = getLaunchLayer(launch, directory);
  return [
    ...loadUnlessSkipped(pass, getMainCheckoutReason(launch, directory), (innerPass) =>
      SHARED_NAMES.flatMap((name) => loadNamedFile(innerPass, directory, name, layer)),
    ),
    ...loadUnscopedRules(pass, getProjectRulesDirectory(launch, directory)),
    ...loadNamedFile(pass, directory, LOCAL_NAME, layer),
  ];
}

function loadAddedDirectory(pass: LoadPass, directory: string): LoadResult[] {
  const results = loadUnlessSkipped(pass, getAddedDirectoryReason(pass.launch), (innerPass) => [
    ...SHARED_NAMES.flatMap((name) => loadNamedFile(innerPass, directory, name, 'added')),
    ...loadUnscopedRules(innerPass, getAddedRulesDirectory(pass.launch, directory)),
    ...loadNamedFile(innerPass, directory, LOCAL_NAME, 'added'),
  ]);
  return results.map((result) => ({ ...result, layer: 'added' }));
}

/** Returns `claudeFiles` with each ancestor's AGENTS.md files inserted. `context` is used to detect duplicates. */
function addAgentsFiles(launch: LaunchConfiguration, claudeFiles: LoadResult[], context: LoadResult[]): LoadResult[] {
  const pass = startPass(launch, 'launch');
  let results = claudeFiles;
  for (const directory of launch.ancestorDirectories) {
    const skipReason = getMainCheckoutReason(launch, directory) ?? getLaunchShadowReason(launch);
    const agentsFiles = loadAgentsFiles(pass, directory, getLaunchLayer(launch, directory), skipReason);
    results = insertAgentsFiles(launch, results, directory, skipDuplicateFiles(launch, agentsFiles, context));
  }
  return results;
}
