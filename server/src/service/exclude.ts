// The `exclude` command: adds patterns to `claudeMdExcludes`, or removes them.
import { isExcludedBy } from '../claude-code/excludes.ts';
import { InputError } from '../common/input-error.ts';
import { uniqueBy } from '../common/memoize.ts';
import { formatList } from '../common/strings.ts';
import { computeFixEffect, type FixEffect } from '../fixes/effect.ts';
import { isNegation } from '../fixes/exclude-errors.ts';
import { getDependencyPatterns, getRevocableDependencyPatterns } from '../fixes/exclude-patterns.ts';
import { excludePatterns, removeExcludes } from '../fixes/exclude.ts';
import type { Fix } from '../fixes/fix.ts';
import { findSettingsEntries, formatRemainingExcludes } from '../fixes/include.ts';
import { getSettingsPath, type WritableScope } from '../fixes/settings-file.ts';
import { formatPackage, formatPath } from '../format/load-result.ts';
import { findPlanError, type FileOperation } from '../vfs/operations.ts';
import { retryOnConflict, writeToDisk } from '../vfs/writer.ts';
import { createFileIndex } from '../workspace/file-index.ts';
import { openProject, type LoadedProjectFile, type Project } from '../workspace/project.ts';
import { scanToCompletion } from '../workspace/scanner.ts';
import type { AnalysisHost } from './analysis-host.ts';
import { findProjectRoot, resolveDirectory } from './directories.ts';
import { findUninstalledPackageEntries, getPatternsByPackageName, resolveArgument } from './exclude-arguments.ts';
import type { Snapshot } from './snapshot.ts';

export { WRITABLE_SCOPES } from '../fixes/settings-file.ts';

export interface ExcludeParams {
  launchDirectory?: string;
  scope: WritableScope;
  /** Patterns, paths or package names. */
  targets?: string[];
  packageNames?: string[];
  allDependencies?: boolean;
  remove?: boolean;
  /** Allows patterns that exclude instructions which load at launch. */
  force?: boolean;
}

export interface ExcludePlan {
  /** The settings file, as display text. */
  settingsLabel: string;
  /** The patterns that the request stands for. */
  patterns: string[];
  /** The entries that `changes` add or remove. */
  changedPatterns: string[];
  changes: FileOperation[];
  /** The files that stop or start loading. */
  stops: AffectedFile[];
  starts: AffectedFile[];
  /** One sentence for each target that is written as other patterns. */
  rewrites: string[];
  notes: string[];
}

export interface AffectedFile {
  label: string;
  /** Undefined for the user's own files. */
  packageLabel?: string;
  /** The user wrote or imports the file. */
  isUnintended: boolean;
}

const MAX_LISTED_ITEMS = 10;

/** Plans the change and writes it. If another process changes the settings meanwhile, it plans again. */
export function applyExclusion(analysisHost: AnalysisHost, params: ExcludeParams): Promise<ExcludePlan> {
  return retryOnConflict(async () => {
    const snapshot = analysisHost.createSnapshot();
    const plan = planExclusion(snapshot, params);
    await writeToDisk(snapshot.host, plan.changes);
    return plan;
  });
}

/** Throws an InputError if the request is invalid, or needs `params.force`. */
export function planExclusion({ host }: Snapshot, params: ExcludeParams): ExcludePlan {
  const directory = resolveDirectory(host, params.launchDirectory);
  const fileIndex = scanToCompletion(host, createFileIndex(host, findProjectRoot(host, directory)));
  const project = openProject(host, fileIndex, { cwd: directory });
  const { launch } = project;
  // Local and user settings also apply to a session that starts at the root of the checkout.
  const rootProject = launch.cwd === fileIndex.scanRoot ? project : openProject(host, fileIndex);
  const projects = [...new Set([project, rootProject])];

  const { patterns, rewrites } = resolveRequest(project, rootProject, params);
  const settingsPath = getSettingsPath(launch, params.scope);
  const removable = [
    ...patterns,
    ...(params.remove && params.allDependencies ? getRevocableDependencyPatterns(rootProject) : []),
  ];
  const entries = findSettingsEntries(launch, settingsPath, removable);
  const fix = params.remove
    ? removeExcludes(launch, settingsPath, entries)
    : excludePatterns(launch, patterns, params.scope, '');
  if (fix.disabledReason) throw new InputError(fix.disabledReason);
  const planError = findPlanError(host, fix.changes);
  if (planError) throw planError;

  const effect = computeCombinedEffect(projects, fix);
  if (!params.force && !params.remove && fix.changes.length > 0) assertKeepsLaunchFiles(project, effect, patterns);
  const unintendedPaths = new Set(effect.unintended.map(({ path }) => path));
  const describeFile = ({ path, package: dependency }: LoadedProjectFile): AffectedFile => ({
    label: formatPath(launch, path),
    packageLabel: dependency && formatPackage(dependency),
    isUnintended: unintendedPaths.has(path),
  });
  return {
    settingsLabel: formatPath(launch, settingsPath),
    patterns,
    changedPatterns: params.remove ? entries : patterns.filter((pattern) => !entries.includes(pattern)),
    changes: fix.changes,
    stops: effect.stops.map(describeFile),
    starts: effect.starts.map(describeFile),
    rewrites,
    notes: params.remove
      ? getRemainingExcludeNotes(projects, settingsPath, patterns, entries)
      : fix.note
        ? [fix.note]
        : [],
  };
}

function resolveRequest(project: Project, rootProject: Project, params: ExcludeParams) {
  const { scope, remove, targets = [], packageNames = [] } = params;
  const entries = project.launch.excludes.map(({ pattern }) => pattern);
  const findStaleEntries = (name: string) => (remove ? findUninstalledPackageEntries(rootProject, entries, name) : []);
  const rewrites: string[] = [];

  const resolveTarget = (target: string): string[] => {
    const { patterns, reason } = resolveArgument(project, target, scope);
    if (!remove) {
      if (patterns.length === 0) throw new InputError(`Cannot exclude “${target}”: ${reason}.`);
      if (reason) rewrites.push(`${target} is written as ${formatList(patterns)}, because ${reason}.`);
      return patterns;
    }
    if (entries.includes(target)) return patterns[0] === target ? patterns : [target];
    if (findSettingsEntries(project.launch, getSettingsPath(project.launch, scope), patterns).length > 0)
      return patterns;
    // The same target can have been written in the form of another scope.
    const otherForms = resolveArgument(project, target, 'local').patterns.filter((pattern) =>
      entries.includes(pattern),
    );
    return [otherForms, findStaleEntries(target), patterns].find((candidates) => candidates.length > 0) ?? [target];
  };
  const resolvePackageName = (name: string): string[] => {
    const otherForms = remove ? getPatternsByPackageName(rootProject, name, 'local') : [];
    const patterns = [...getPatternsByPackageName(rootProject, name, scope), ...otherForms, ...findStaleEntries(name)];
    if (patterns.length > 0) return patterns;
    throw new InputError(`No dependency named ${name} has instructions here. Run audit to list those that do.`);
  };

  const patterns = [
    ...targets.flatMap(resolveTarget),
    ...packageNames.flatMap(resolvePackageName),
    ...(params.allDependencies ? getDependencyPatterns(rootProject, scope) : []),
  ];
  if (patterns.length === 0) throw new InputError('Specify a pattern, --package or --dependencies. See --help.');
  return { patterns: [...new Set(patterns)], rewrites };
}

function computeCombinedEffect(projects: Project[], fix: Fix): FixEffect {
  const effects = projects.map((project) => computeFixEffect(project, fix));
  return {
    stops: uniqueBy(
      effects.flatMap(({ stops }) => stops),
      ({ path }) => path,
    ),
    starts: uniqueBy(
      effects.flatMap(({ starts }) => starts),
      ({ path }) => path,
    ),
    unintended: effects.flatMap(({ unintended }) => unintended),
  };
}

function assertKeepsLaunchFiles({ launch }: Project, { unintended }: FixEffect, patterns: string[]): void {
  const labels = unintended
    .filter(({ result }) => result.when === 'launch')
    .map((file) => formatPath(launch, file.path) + (file.package ? ' (which you import)' : ''));
  if (labels.length === 0 && !patterns.some(isNegation)) return;
  const excluded =
    labels.length > 0
      ? `instructions that load at launch: ${formatList([...new Set(labels)], MAX_LISTED_ITEMS)}`
      : 'every file that does not match the pattern after the !';
  throw new InputError(`That would exclude ${excluded}. Nothing was changed. Use --force to proceed.`);
}

/** Names the entries that stay and are among `patterns`, or exclude a file that a removed entry excluded. */
function getRemainingExcludeNotes(
  projects: Project[],
  settingsPath: string,
  patterns: string[],
  removedPatterns: string[],
): string[] {
  const { launch } = projects[0]!;
  const removed = launch.excludes.filter(
    ({ settings, pattern }) => settings === settingsPath && removedPatterns.includes(pattern),
  );
  const results = projects
    .flatMap(({ files }) => files.map(({ result }) => result))
    .filter((result) => removed.some((entry) => isExcludedBy(entry, result)));
  const remaining = launch.excludes.filter(
    (entry) =>
      !removed.includes(entry) &&
      (patterns.includes(entry.pattern) || results.some((result) => isExcludedBy(entry, result))),
  );
  return formatRemainingExcludes(launch, remaining);
}
