// Selects among the sources of managed settings. Only the files are recorded; the rest follows the documentation.
import { getDefaultManagedDirectory, type Host } from '../vfs/host.ts';
import { parseSettings, readSettings, type SettingsFile } from './settings.ts';
import { parseBooleanVariable, type VariableLookup } from './variables.ts';

/** A managed source that exists but whose policy is missing from the result, or inexact. */
export type ManagedSourceProblem = { path: string } & (
  { kind: 'unreadable' | 'undecodable' | 'policy-helper' } | { kind: 'overridden'; by: string }
);

export interface ManagedSettings {
  /** In ascending precedence. */
  files: SettingsFile[];
  problems: ManagedSourceProblem[];
}

/** One delivery mechanism. A source that is absent has no files and no problems. */
type ManagedSource = ManagedSettings;

const CONTROL_KEYS = ['managedSourcesBehavior', 'wslInheritsWindowsSettings'];
const PROVIDER_VARIABLES = ['BEDROCK', 'VERTEX', 'FOUNDRY', 'ANTHROPIC_AWS', 'MANTLE'].map(
  (provider) => `CLAUDE_CODE_USE_${provider}`,
);
const MANAGED_PREFERENCES_DIRECTORY = '/Library/Managed Preferences';
const PLIST_NAME = 'com.anthropic.claudecode.plist';

/** `getVariable` must not include managed `env`: Claude Code chooses the sources before it applies that. */
export function loadManagedSettings(host: Host, configDirectory: string, getVariable: VariableLookup): ManagedSettings {
  const serverCachePath = host.paths.join(configDirectory, 'remote-settings.json');
  const adminSources = [
    createSource(usesAnthropicApi(getVariable) ? readSettings(host, serverCachePath, 'managed') : undefined),
    host.paths.platform === 'darwin' ? readPlistSource(host) : readRegistrySource(host, 'HKLM'),
    readFileSource(host),
  ];
  const isPresent = (source: ManagedSource) =>
    hasPolicy(source) || source.problems.length > 0 || source.files.some(({ ignored }) => ignored);
  return combineSources(adminSources.some(isPresent) ? adminSources : [readRegistrySource(host, 'HKCU')]);
}

/** `sources` are in descending precedence. The first with a policy applies, and the others contribute only `env`. */
function combineSources(sources: ManagedSource[]): ManagedSettings {
  const selected = sources.find(hasPolicy);
  const getBehavior = ({ files }: ManagedSource) =>
    files.map(({ values }) => values.managedSourcesBehavior).findLast(Boolean);
  const decidingSource = sources.find((source) => source === selected || getBehavior(source));
  const mergesSources = decidingSource && getBehavior(decidingSource) === 'merge';
  const selectedPath = selected?.files.find(hasPolicyKey)?.path;

  const combined: ManagedSettings = { files: [], problems: sources.flatMap(({ problems }) => problems) };
  for (const source of sources.toReversed()) {
    const isApplied = mergesSources ? hasPolicy(source) : source === selected;
    for (const file of source.files) {
      const { path, values } = file;
      combined.files.push(isApplied ? file : { ...file, values: { env: values.env } });
      if (isApplied && values.policyHelper) combined.problems.push({ kind: 'policy-helper', path });
      if (!isApplied && selectedPath && hasPolicyKey(file)) {
        combined.problems.push({ kind: 'overridden', path, by: selectedPath });
      }
    }
  }
  return combined;
}

function hasPolicy({ files }: ManagedSource): boolean {
  return files.some(hasPolicyKey);
}

function hasPolicyKey({ values }: SettingsFile): boolean {
  return Object.entries(values).some(([key, value]) => value !== null && !CONTROL_KEYS.includes(key));
}

/** Claude Code uses server-managed settings only when it connects directly to Anthropic's API. */
function usesAnthropicApi(getVariable: VariableLookup): boolean {
  const baseUrl = getVariable('ANTHROPIC_BASE_URL')?.value;
  if (baseUrl && URL.parse(baseUrl)?.host !== 'api.anthropic.com') return false;
  return !PROVIDER_VARIABLES.some((name) => parseBooleanVariable(getVariable(name)));
}

function createSource(file: SettingsFile | undefined): ManagedSource {
  if (file?.ignored) return { files: [], problems: [{ kind: 'unreadable', path: file.path }] };
  return { files: file ? [file] : [], problems: [] };
}

/** A custom managed directory replaces the computer's policy, including its plist and registry values. */
function getSystemPolicy({ paths, managedDirectory, systemPolicy }: Host) {
  return managedDirectory === getDefaultManagedDirectory(paths.platform) ? systemPolicy : undefined;
}

/** A profile for the user takes precedence over one for the device. */
function readPlistSource(host: Host): ManagedSource {
  const { fs, paths } = host;
  const systemPolicy = getSystemPolicy(host);
  if (!systemPolicy) return createSource(undefined);
  const path = [systemPolicy.userName ?? '', '']
    .map((subdirectory) => paths.join(MANAGED_PREFERENCES_DIRECTORY, subdirectory, PLIST_NAME))
    .find((candidate) => fs.getKind(candidate));
  return createSource(path ? parseSettings(systemPolicy.readPlist(path), path, 'managed') : undefined);
}

function readRegistrySource(host: Host, hive: 'HKLM' | 'HKCU'): ManagedSource {
  const systemPolicy = getSystemPolicy(host);
  if (host.paths.platform !== 'win32' || !systemPolicy) return createSource(undefined);
  const key = `${hive}\\SOFTWARE\\Policies\\ClaudeCode`;
  const content = systemPolicy.readRegistryString(key, 'Settings');
  const source = createSource(parseSettings(content, `<${key}>`, 'managed'));
  if (!content.problem && content.rawBytes) source.problems.push({ kind: 'undecodable', path: `<${key}>` });
  return source;
}

/** Reads `managed-settings.json` and its drop-in files. An invalid file stays in the list, marked as `ignored`. */
function readFileSource(host: Host): ManagedSource {
  const { fs, paths, managedDirectory } = host;
  const dropInDirectory = paths.join(managedDirectory, 'managed-settings.d');
  const entries = fs.readDirectory(dropInDirectory);
  const dropInNames = (entries ?? []).map(({ name }) => name).filter((name) => /^[^.].*\.json$/.test(name));
  const files = [
    paths.join(managedDirectory, 'managed-settings.json'),
    ...dropInNames.sort().map((name) => paths.join(dropInDirectory, name)),
  ].flatMap((path) => readSettings(host, path, 'managed') ?? []);
  const isUnreadable = !entries && fs.getKind(dropInDirectory) === 'directory';
  return { files, problems: isUnreadable ? [{ kind: 'unreadable', path: dropInDirectory }] : [] };
}
