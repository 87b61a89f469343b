import { uniqueBy } from '../common/memoize.ts';
import type { SkipReason } from '../model/load-result.ts';
import { getStringsAt, getValueAt, readJson } from '../syntax/json.ts';
import { findCheckout, type Checkout } from '../vfs/git-checkout.ts';
import { isTrackedByGit } from '../vfs/git-queries.ts';
import { expandHome, type Host } from '../vfs/host.ts';
import { createDenyRuleMatcher, type DenyRule } from './deny-rules.ts';
import { getExcludeEntries, type ExcludeEntry } from './excludes.ts';
import { loadManagedSettings, type ManagedSourceProblem } from './managed-settings.ts';
import {
  filterByScope,
  getLocalSettingsPath,
  readSettings,
  type SettingsFile,
  type SettingsScope,
} from './settings.ts';
import { createVariableLookup, getVariableReason, type VariableLookup } from './variables.ts';

export interface LaunchOptions {
  cwd: string;
  /** The values of `--add-dir`. */
  addDirs?: readonly string[];
  /** The value of `--model`. */
  model?: string;
  /** Ignores the directories above this one, so that a result does not depend on a repository's location. */
  top?: string;
  /** Treats the project as trusted, whether or not the user has accepted Claude Code's trust dialog. */
  assumeTrust?: boolean;
}

/** The settings and paths that Claude Code resolves before it loads any instructions. */
export interface LaunchConfiguration extends Pick<LaunchOptions, 'model' | 'assumeTrust'> {
  host: Host;
  /** The launch directory, with symlinks resolved. */
  cwd: string;
  /** From the file system root, or `top`, down to and including `cwd`. */
  ancestorDirectories: string[];
  addDirs: readonly string[];
  /** The entries of `permissions.additionalDirectories` with their settings files, trusted or not. */
  additionalDirectories: { path: string; settings: string }[];
  configDirectory: string;
  /** The path of `.claude.json`. */
  stateFile: string;
  checkout?: Checkout;
  /** The checkout's root, or `cwd` outside a checkout. */
  root: string;
  /** In ascending precedence. */
  settings: SettingsFile[];
  managedSourceProblems: ManagedSourceProblem[];
  getVariable: VariableLookup;
  excludes: ExcludeEntry[];
  findDenyRule(path: string): DenyRule | undefined;
  /** Returns whether `path` is in `cwd`, `addDirs` or `additionalDirectories`. */
  isInWorkingDirectories(path: string): boolean;
  isTrusted: boolean;
  /** Whether the user has approved imports from outside `cwd`. */
  approvesExternalFiles: boolean;
  /** Set if no instructions load at all. */
  disabledReason?: SkipReason;
  /** Set if symlinks and imports that leave the working directories are not followed. */
  outsideReadReason?: SkipReason;
}

const DISABLING_VARIABLES = ['CLAUDE_CODE_DISABLE_CLAUDE_MDS', 'CLAUDE_CODE_SIMPLE', 'CLAUDE_CODE_SAFE_MODE'];

export function resolveLaunchConfiguration(host: Host, options: LaunchOptions): LaunchConfiguration {
  const { fs, paths } = host;
  const { addDirs = [], model, top, assumeTrust } = options;
  const cwd = fs.getRealPath(options.cwd) ?? options.cwd;
  const checkout = findCheckout(host, cwd);

  // User settings can set CLAUDE_CONFIG_DIR, and are then read again from that directory.
  const initial = loadConfiguration(host, cwd, checkout, host.env.CLAUDE_CONFIG_DIR);
  const configOverride = initial.getVariable('CLAUDE_CONFIG_DIR');
  const configuration = configOverride?.settings
    ? loadConfiguration(host, cwd, checkout, configOverride.value)
    : initial;
  const { settings, stateFile, getVariable } = configuration;

  const projectPath = checkout?.main ?? cwd;
  const isTrusted = assumeTrust === true || hasProjectFlag(host, stateFile, projectPath, 'hasTrustDialogAccepted');
  const additionalDirectories = getAdditionalDirectories(host, cwd, settings, isTrusted);
  const effectiveDirectories = additionalDirectories.filter(({ isInEffect }) => isInEffect).map(({ path }) => path);
  const addedDirectories = [...addDirs, ...effectiveDirectories];
  const workingDirectories = [cwd, ...addedDirectories].flatMap((path) => [path, fs.getRealPath(path) ?? path]);
  return {
    ...configuration,
    host,
    cwd,
    model,
    assumeTrust,
    ancestorDirectories: paths.getAncestors(cwd).filter((path) => top === undefined || paths.contains(top, path)),
    addDirs,
    additionalDirectories,
    checkout,
    root: checkout?.root ?? cwd,
    excludes: getExcludeEntries(host, settings),
    findDenyRule: createDenyRuleMatcher(host, settings, cwd, addedDirectories),
    isInWorkingDirectories: (path) => workingDirectories.some((directory) => paths.contains(directory, path)),
    isTrusted,
    approvesExternalFiles: hasProjectFlag(host, stateFile, projectPath, 'hasClaudeMdExternalIncludesApproved'),
    disabledReason: DISABLING_VARIABLES.map((name) => getVariableReason(getVariable, name)).find(Boolean),
    outsideReadReason: getOutsideReadReason(settings),
  };
}

/** Loads all settings files. `configOverride` is the value of CLAUDE_CONFIG_DIR. */
function loadConfiguration(host: Host, cwd: string, checkout: Checkout | undefined, configOverride?: string) {
  const { paths, home } = host;
  const configDirectory = configOverride ? paths.resolve(cwd, configOverride) : paths.join(home, '.claude');
  const stateFile = paths.join(configOverride ? configDirectory : home, '.claude.json');
  const locations = [
    { scope: 'user', path: paths.join(configDirectory, 'settings.json') },
    { scope: 'project', path: paths.join(cwd, '.claude', 'settings.json') },
    { scope: 'local', path: paths.join(cwd, '.claude', 'settings.local.json') },
    { scope: 'local', path: getLocalSettingsPath(host, cwd, checkout) },
  ] as const;
  const unmanagedFiles = uniqueBy(locations, ({ path }) => paths.getKey(path)).flatMap(
    ({ scope, path }) => readSettings(host, path, scope) ?? [],
  );
  const getUserVariable = createVariableLookup(host, filterByScope(unmanagedFiles, 'user'), stateFile);
  const managed = loadManagedSettings(host, configDirectory, getUserVariable);
  const settings = [...unmanagedFiles, ...managed.files];
  const getVariable = createVariableLookup(host, settings, stateFile);
  return { configDirectory, stateFile, settings, managedSourceProblems: managed.problems, getVariable };
}

/** Returns whether `projects[projectPath][flag]` is true in `stateFile`. A parent directory's entry does not apply. */
function hasProjectFlag({ fs, paths }: Host, stateFile: string, projectPath: string, flag: string): boolean {
  const key = paths.toForwardSlashes(projectPath);
  const keys = [key];
  // Sessions in VS Code write the drive letter in lower case, and others in upper case.
  if (paths.platform === 'win32')
    keys.push(...[key[0]!.toLowerCase(), key[0]!.toUpperCase()].map((drive) => drive + key.slice(1)));
  if (paths.platform === 'darwin') keys.push(key.normalize('NFC'));
  const projects = getValueAt(readJson(fs, stateFile), 'projects');
  return keys.some((candidate) => getValueAt(projects, candidate, flag) === true);
}

function getAdditionalDirectories(host: Host, cwd: string, settings: SettingsFile[], isTrusted: boolean) {
  return settings.flatMap((file) => {
    const entries = getStringsAt(file.values, 'permissions', 'additionalDirectories');
    if (entries.length === 0) return [];
    const isInEffect = isTrusted || !requiresTrust(host, file.scope, settings);
    return entries.map((entry) => ({
      path: host.paths.resolve(cwd, expandHome(host, entry)),
      settings: file.path,
      isInEffect,
    }));
  });
}

/** All local settings need trust if the repository can have supplied one of them, through git's index or a symlink. */
function requiresTrust(host: Host, scope: SettingsScope, settings: SettingsFile[]): boolean {
  if (scope !== 'local') return scope === 'project';
  const { fs, paths } = host;
  return filterByScope(settings, 'local').some(
    ({ path }) => fs.isLink(path) || fs.isLink(paths.dirname(path)) || isTrackedByGit(host, path),
  );
}

function getOutsideReadReason(settings: SettingsFile[]): SkipReason | undefined {
  const name = 'blockReadsOutsideWorkingDirectories';
  const file = settings.find(({ values }) => getValueAt(values, 'permissions', name) === true);
  return file && { kind: 'setting', name, value: 'true', settings: file.path };
}
