import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import type { Model } from '../model/context.ts';
import {
  getImportRoot,
  isLoaded,
  mapLoadedResults,
  markResultsSkipped,
  markSkipped,
  type LoadedResult,
  type LoadResult,
  type SkipReason,
} from '../model/load-result.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import { getLaunchShadowReason, loadNestedAgentsFiles } from './agents-md.ts';
import {
  findMisnamedFiles,
  findMisplacedRules,
  getAddedDirectoryReason,
  getAddedRulesDirectory,
  getManagedRulesDirectory,
  getProjectRulesDirectory,
  getRulesDirectory,
  getUserRulesDirectory,
  loadClaudeFiles,
} from './directory-files.ts';
import { createEditCache } from './edit-cache.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { resolveLaunchFiles } from './launch-files.ts';
import { loadUnlessSkipped, startPass, type LoadPass } from './load-pass.ts';
import { ANY_FILE, loadPathRules, loadUnscopedRules, type ReadTarget, type RulesDirectory } from './rules.ts';
import { escapeHookOutput, escapeReservedTags } from './text-escaping.ts';
import { getOnReadLimit, truncateHookOutput, truncateOnRead } from './truncation.ts';
import { getVariableReason } from './variables.ts';

/** A subagent that reads a file, with the launch files and the model that it has in place of the main agent's. */
export interface Reader {
  launchResults: readonly LoadResult[];
  model: Model;
}

/**
 * Returns a result for every file that a new session considers when it reads `filePath`, in load order. If `target` is
 * `ANY_FILE`, only the directory of `filePath` counts, and every path rule matches.
 */
export function resolveOnReadFiles(
  launch: LaunchConfiguration,
  filePath: string,
  reader?: Reader,
  target: ReadTarget = filePath,
): LoadResult[] {
  const { host, cwd } = launch;
  const { paths } = host;
  if (!launch.isInWorkingDirectories(filePath)) {
    const pathRules = resolveLaunchFiles(launch).filter(({ skipReason }) => skipReason?.kind === 'awaits-read');
    return markResultsSkipped(pathRules, { kind: 'read-outside', throughLink: false });
  }
  const directories = paths.getAncestors(paths.dirname(filePath)).filter((path) => paths.getSubpath(cwd, path));
  const worktree = findNestedWorktree(launch, cwd, filePath);
  const getTarget = (directory: string) =>
    worktree && !paths.contains(worktree.root, directory) ? worktree.pathInMainCheckout : target;
  const pass = startPass(launch, 'on-read');
  const claudeFiles = [
    ...loadManagedAndUserRules(pass, getTarget(cwd)),
    ...directories.flatMap((directory) =>
      loadNestedDirectory(pass, directory, getTarget(directory), worktree?.getSkipReason(directory)),
    ),
    ...loadProjectRules(pass, target),
  ];
  const reachableFiles = markResultsSkipped(claudeFiles, getLinkedOutsideReason(launch, filePath));
  const results = mapLoadedResults(completeResults(launch, reachableFiles, directories, reader), (result) =>
    target !== ANY_FILE && paths.isSame(result.path, filePath) ? markSkipped(result, { kind: 'being-read' }) : result,
  );
  return [...results, ...directories.flatMap((directory) => findMisnamedFiles(launch, directory, 'nested'))];
}

/** Returns the path rules that some read can load, except those of directories below the launch directory. */
export const resolveGlobalPathRules = memoizeWeak((launch: LaunchConfiguration): LoadResult[] => {
  const pass = startPass(launch, 'on-read');
  return completeResults(launch, [...loadManagedAndUserRules(pass, ANY_FILE), ...loadProjectRules(pass, ANY_FILE)], []);
});

/** The properties of the launch files on which the results of a nested directory depend. */
const summarizeLaunch = memoizeWeak((launch: LaunchConfiguration) => {
  const loaded = resolveLaunchFiles(launch).filter(isLoaded);
  return {
    key: JSON.stringify([loaded.map(({ path }) => path), getLaunchShadowReason(launch)]),
    texts: loaded.map(({ text }) => text),
  };
});

/** An AGENTS.md is skipped if a launch file has the same text. */
function dependsOnLaunchText(launch: LaunchConfiguration, result: LoadResult): boolean {
  if (result.skipReason) return result.skipReason.kind === 'same-text';
  const isFromAgentsFile = getImportRoot(result).role === 'agents-md';
  return isFromAgentsFile && summarizeLaunch(launch).texts.includes(result.document.text.trim());
}

const getCachedDirectory = createEditCache<{ results: LoadResult[]; launchKey: string }>(
  ({ results, launchKey }, launch) =>
    launchKey === summarizeLaunch(launch).key && !results.some((result) => dependsOnLaunchText(launch, result)),
);

/** Returns the files of `directory`, which is below the launch directory, that some read in it can load. */
export function resolveDirectoryFiles(launch: LaunchConfiguration, directory: string): readonly LoadResult[] {
  // The launch files are resolved outside `compute`, so that an edit to their prose invalidates no directory.
  const { key: launchKey } = summarizeLaunch(launch);
  const compute = () => ({ results: loadDirectoryFiles(launch, directory), launchKey });
  return getCachedDirectory(launch, directory, compute).results;
}

function loadDirectoryFiles(launch: LaunchConfiguration, directory: string): LoadResult[] {
  const worktree = findNestedWorktree(launch, launch.cwd, launch.host.paths.join(directory, 'file'));
  const skipReason = worktree?.getSkipReason(directory) ?? getLinkedOutsideReason(launch, directory);
  const claudeFiles = loadNestedDirectory(startPass(launch, 'on-read'), directory, ANY_FILE, skipReason);
  // The workspace scanner finds the other misnamed files.
  return [...completeResults(launch, claudeFiles, [directory]), ...findMisplacedRules(launch, directory, 'nested')];
}

function loadManagedAndUserRules(pass: LoadPass, target: ReadTarget): LoadResult[] {
  const rulesDirectories = [getManagedRulesDirectory(pass.launch), getUserRulesDirectory(pass.launch)];
  return rulesDirectories.flatMap((rules) => loadPathRules(pass, rules, target));
}

function loadNestedDirectory(pass: LoadPass, directory: string, target: ReadTarget, skipReason?: SkipReason) {
  return loadUnlessSkipped(pass, skipReason, (innerPass) => {
    const claudeFiles = loadClaudeFiles(innerPass, directory, 'nested');
    const rules = getRulesDirectory(pass.launch, directory, 'nested');
    // Both traversals of the rules start from the same visited paths, which are merged afterwards.
    const unscopedPass = { ...innerPass, visitedPaths: new Set(innerPass.visitedPaths) };
    const ruleFiles = [...loadUnscopedRules(unscopedPass, rules), ...loadPathRules(innerPass, rules, target)];
    for (const path of unscopedPass.visitedPaths) innerPass.visitedPaths.add(path);
    return [...claudeFiles, ...ruleFiles];
  });
}

/** Loads the path rules of the launch directory, its ancestors and added directories. The user's approval applies. */
function loadProjectRules(pass: LoadPass, target: ReadTarget): LoadResult[] {
  const { launch } = pass;
  const loadRules = (rules: RulesDirectory, workingDirectory: string) => {
    const worktree = target === ANY_FILE ? undefined : findNestedWorktree(launch, workingDirectory, target);
    return loadPathRules({ ...pass, usesApproval: true }, rules, worktree?.pathInMainCheckout ?? target);
  };
  const addedDirectories = getAddedDirectoryReason(launch) ? [] : launch.addDirs;
  return [
    ...launch.ancestorDirectories.flatMap((path) => loadRules(getProjectRulesDirectory(launch, path), launch.cwd)),
    ...addedDirectories.flatMap((path) => loadRules(getAddedRulesDirectory(launch, path), path)),
  ];
}

/** A rule is escaped again for each read and after each edit to another file. */
const getEscaper = memoizeWeak<InstructionDocument, typeof escapeReservedTags>(() =>
  memoizeByString(escapeReservedTags),
);

/** Skips the files that loaded at launch, appends the AGENTS.md files of `directories`, and truncates and escapes. */
function completeResults(
  launch: LaunchConfiguration,
  claudeFiles: LoadResult[],
  directories: string[],
  reader?: Reader,
) {
  const launchResults = reader?.launchResults ?? resolveLaunchFiles(launch);
  const launchPaths = new Set(launchResults.filter(isLoaded).map(({ path }) => launch.host.paths.getKey(path)));
  const limit = getOnReadLimit(launch, reader?.model);
  const results = [
    ...mapLoadedResults(claudeFiles, (result) => {
      if (isLoadedAtLaunch(launch, result, launchPaths)) return markSkipped(result, { kind: 'already-loaded' });
      const truncated = truncateOnRead(result, limit);
      return { ...truncated, text: getEscaper(result.document)(truncated.text) };
    }),
    ...mapLoadedResults(loadNestedAgentsFiles(launch, directories, resolveLaunchFiles(launch)), (result) =>
      truncateHookOutput({ ...result, text: escapeHookOutput(result.text) }),
    ),
  ];
  const attachmentsReason = getVariableReason(launch.getVariable, 'CLAUDE_CODE_DISABLE_ATTACHMENTS');
  return markResultsSkipped(results, launch.disabledReason ?? attachmentsReason);
}

/**
 * A CLAUDE.md is also compared under the real path of the directory that it applies to. Other symlinks, such as a
 * linked `.claude` or one in an import's path, are not resolved, so the same file can load twice.
 */
function isLoadedAtLaunch({ host }: LaunchConfiguration, result: LoadedResult, launchPaths: ReadonlySet<string>) {
  const { fs, paths } = host;
  const { path, role, directory } = result;
  const aliases = [path];
  if (role === 'claude-md')
    aliases.push(paths.join(fs.getRealPath(directory) ?? directory, paths.relative(directory, path)));
  return aliases.some((alias) => launchPaths.has(paths.getKey(alias)));
}

/** A read through a symlink that leaves the working directories loads no CLAUDE.md and no rule. */
function getLinkedOutsideReason(launch: LaunchConfiguration, path: string): SkipReason | undefined {
  const { fs, paths } = launch.host;
  const existingPath = paths.getAncestors(path).findLast((ancestor) => fs.getKind(ancestor));
  const realPath = existingPath && fs.getRealPath(existingPath);
  return realPath && !launch.isInWorkingDirectories(realPath) ? { kind: 'read-outside', throughLink: true } : undefined;
}

/**
 * Finds the outermost `.claude/worktrees/NAME` between `workingDirectory` and `filePath`, by name alone. Claude Code
 * skips the files of those three directories, and matches outer rules as if `filePath` were in the main checkout.
 */
function findNestedWorktree({ host: { paths } }: LaunchConfiguration, workingDirectory: string, filePath: string) {
  const [, prefix, worktreePath, suffix] =
    /^((?:.*?\/)??)(\.claude\/worktrees\/[^/]+)\/(.+)$/s.exec(paths.getSubpath(workingDirectory, filePath) ?? '') ?? [];
  if (prefix === undefined || !worktreePath || !suffix) return undefined;
  const mainRoot = paths.resolve(workingDirectory, prefix);
  const root = paths.join(mainRoot, worktreePath);
  const getSkipReason = (directory: string): SkipReason | undefined =>
    paths.getSubpath(mainRoot, directory) && paths.contains(directory, root) ? { kind: 'worktree-root' } : undefined;
  return { root, pathInMainCheckout: paths.join(mainRoot, suffix), getSkipReason };
}
