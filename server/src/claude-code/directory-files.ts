// The instruction files and rules that Claude Code looks for in one directory.
import { markSkipped, type FileCandidate, type Layer, type LoadResult, type SkipReason } from '../model/load-result.ts';
import { isIntendedAsInstructions } from './author-intent.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { loadFile, loadUnlessSkipped, type LoadPass } from './load-pass.ts';
import type { RulesDirectory } from './rules.ts';
import { getVariableReason } from './variables.ts';

export const SHARED_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md'];
export const LOCAL_NAME = 'CLAUDE.local.md';
export const AGENTS_NAMES = ['AGENTS.md', '.claude/AGENTS.md'];

/** Loads the file `name` in `directory`, with its imports. */
export function loadNamedFile(pass: LoadPass, directory: string, name: string, layer: Layer): LoadResult[] {
  const { fs, paths } = pass.launch.host;
  const path = paths.join(directory, name);
  if (fs.getKind(path) === 'directory') return [];
  const role = name.endsWith('AGENTS.md') ? 'agents-md' : 'claude-md';
  const skipReason = name.startsWith('.claude/') ? getMovedConfigReason(pass.launch, directory) : undefined;
  return loadUnlessSkipped(pass, skipReason, (innerPass) =>
    loadFile(innerPass, { path, directory, role, layer: name === LOCAL_NAME ? 'local' : layer }),
  );
}

export function loadClaudeFiles(pass: LoadPass, directory: string, layer: Layer): LoadResult[] {
  return [...SHARED_NAMES, LOCAL_NAME].flatMap((name) => loadNamedFile(pass, directory, name, layer));
}

export function getRulesDirectory(launch: LaunchConfiguration, directory: string, layer: Layer): RulesDirectory {
  const path = launch.host.paths.join(directory, '.claude', 'rules');
  return { path, layer, base: directory, skipReason: getMovedConfigReason(launch, directory) };
}

export function getManagedRulesDirectory(launch: LaunchConfiguration): RulesDirectory {
  return { ...getRulesDirectory(launch, launch.host.managedDirectory, 'managed'), base: launch.cwd };
}

export function getUserRulesDirectory({ host, configDirectory, cwd }: LaunchConfiguration): RulesDirectory {
  return { path: host.paths.join(configDirectory, 'rules'), layer: 'user', base: cwd };
}

/**
 * Returns the rules of the launch directory or one of its ancestors. A worktree inside its main checkout uses the
 * main checkout's root rules only if it has no rules directory. Their patterns are then relative to the worktree.
 */
export function getProjectRulesDirectory(launch: LaunchConfiguration, directory: string): RulesDirectory {
  const { host, checkout, root } = launch;
  const rules = getRulesDirectory(launch, directory, getLaunchLayer(launch, directory));
  const skipReason = getMainCheckoutReason(launch, directory);
  if (!checkout || !skipReason) return rules;
  const hasOwnRules = host.fs.getKind(host.paths.join(root, '.claude', 'rules')) === 'directory';
  if (hasOwnRules || !host.paths.isSame(directory, checkout.main)) return { ...rules, skipReason };
  return { ...rules, base: root, fallbackBase: directory };
}

export function getAddedRulesDirectory(launch: LaunchConfiguration, directory: string): RulesDirectory {
  const realDirectory = launch.host.fs.getRealPath(directory) ?? directory;
  return { ...getRulesDirectory(launch, realDirectory, 'added'), fallbackBase: directory };
}

/** Returns the reason to skip the files of `--add-dir` directories, unless the variable that enables them is set. */
export function getAddedDirectoryReason({ getVariable }: LaunchConfiguration): SkipReason | undefined {
  const isEnabled = getVariableReason(getVariable, 'CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD');
  return isEnabled ? undefined : { kind: 'added-off' };
}

/** Returns the layer of the launch directory or one of its ancestors. */
export function getLaunchLayer({ host, root }: LaunchConfiguration, directory: string): Layer {
  return host.paths.contains(root, directory) ? 'project' : 'ancestor';
}

/** A worktree inside its main checkout has its own copy of the shared files, so the main checkout's are skipped. */
export function getMainCheckoutReason(
  { host: { paths }, checkout }: LaunchConfiguration,
  directory: string,
): SkipReason | undefined {
  if (!checkout || !paths.getSubpath(checkout.main, checkout.root)) return undefined;
  const isInMainCheckout = paths.contains(checkout.main, directory) && !paths.contains(checkout.root, directory);
  return isInMainCheckout ? { kind: 'main-checkout' } : undefined;
}

/** If CLAUDE_CONFIG_DIR points elsewhere, the files in `~/.claude` do not load as those of an ancestor directory. */
function getMovedConfigReason(
  { host: { paths, home }, configDirectory, cwd }: LaunchConfiguration,
  directory: string,
): SkipReason | undefined {
  const isHomeAncestor = paths.isSame(directory, home) && !paths.isSame(directory, cwd);
  const isConfigMoved = !paths.isSame(configDirectory, paths.join(home, '.claude'));
  return isHomeAncestor && isConfigMoved ? { kind: 'config-moved' } : undefined;
}

/** Common wrong names, each with the name that Claude Code expects. */
const MISNAMED_FILES = Object.entries({
  'claude.md': 'CLAUDE.md',
  'Claude.md': 'CLAUDE.md',
  'CLAUDE.MD': 'CLAUDE.md',
  '.claude/claude.md': '.claude/CLAUDE.md',
  '.claude/Claude.md': '.claude/CLAUDE.md',
  'claude.local.md': LOCAL_NAME,
  '.claude/CLAUDE.local.md': LOCAL_NAME,
  'agents.md': 'AGENTS.md',
  'Agents.md': 'AGENTS.md',
});
const MISNAMED_RULES_DIRECTORIES = ['Rules', 'RULES', 'rule'];

/** Probes each wrong name and does not list `directory`, so that the cost is independent of its size. */
export function findMisnamedFiles(launch: LaunchConfiguration, directory: string, layer: Layer): LoadResult[] {
  const { fs, paths } = launch.host;
  const results = MISNAMED_FILES.flatMap(([name, expectedName]) => {
    const path = paths.join(directory, name);
    if (fs.getKind(path) !== 'file') return [];
    const role = expectedName === 'AGENTS.md' ? 'agents-md' : 'claude-md';
    return skipMisnamedFile(launch, { path, directory, layer, role }, paths.join(directory, expectedName));
  });
  return [
    ...results.filter(({ path }) => isIntendedAsInstructions(launch, path)),
    ...findMisplacedRules(launch, directory, layer),
  ];
}

export function findMisplacedRules(launch: LaunchConfiguration, directory: string, layer: Layer): LoadResult[] {
  const { fs, paths } = launch.host;
  const claudeDirectory = paths.join(directory, '.claude');
  return MISNAMED_RULES_DIRECTORIES.flatMap((directoryName) =>
    (fs.readDirectory(paths.join(claudeDirectory, directoryName)) ?? []).flatMap(({ name }) => {
      const path = paths.join(claudeDirectory, directoryName, name);
      if (!name.endsWith('.md') || fs.getKind(path) !== 'file') return [];
      const expectedPath = paths.join(claudeDirectory, 'rules', name);
      return skipMisnamedFile(launch, { path, directory, layer, role: 'rule' }, expectedPath);
    }),
  );
}

/** Returns no result if `expectedPath` is the same file, through a symlink or a case-insensitive file system. */
export function skipMisnamedFile(
  { host: { fs } }: LaunchConfiguration,
  candidate: FileCandidate,
  expectedPath: string,
): LoadResult[] {
  const isSameFile = fs.getRealPath(expectedPath) === fs.getRealPath(candidate.path);
  return isSameFile ? [] : [markSkipped(candidate, { kind: 'misnamed', expected: expectedPath })];
}
