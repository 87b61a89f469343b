// Finds the enabled plugins on disk. Nothing is installed or fetched.
import { isDeepStrictEqual } from 'node:util';
import { memoizeWeak } from '../../common/memoize.ts';
import type { ItemSkipReason } from '../../model/context-definition.ts';
import type { PromptResult } from '../../model/context.ts';
import { getStringAt, getValueAt, isObject, readJson } from '../../syntax/json.ts';
import { getCustomizationDisabledReason, getManagedSettings } from '../customization-policy.ts';
import { listLaunchDirectories } from '../definitions/definition-directories.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { getEffectiveSetting } from '../settings.ts';
import { findManifestDefect, readJsonSource, readManifest, type Plugin } from './plugin-manifest.ts';

export interface PluginSet {
  enabled: Plugin[];
  skipped: PromptResult[];
  /** The directories in a `skills` directory that are plugins and that `enabledPlugins` turns off. */
  disabledSkillDirectories: Map<string, ItemSkipReason>;
}

type PluginResult = { id: string; path: string } & ({ plugin: Plugin } | { skipReason: ItemSkipReason });

export const resolvePlugins = memoizeWeak((launch: LaunchConfiguration): PluginSet => {
  const ids = launch.settings.flatMap(({ values: { enabledPlugins } }) =>
    isObject(enabledPlugins) ? Object.keys(enabledPlugins) : [],
  );
  const plugins: PluginSet = { enabled: [], skipped: [], disabledSkillDirectories: new Map() };
  const results = [
    ...[...new Set(ids)].filter((id) => !/@(?:builtin|skills-dir)$/.test(id)).map((id) => resolvePlugin(launch, id)),
    ...findSkillsDirectoryPlugins(launch, plugins.disabledSkillDirectories),
  ];
  for (const result of results) {
    const skipReason = 'skipReason' in result ? result.skipReason : getCustomizationDisabledReason(launch);
    const { id: name, path } = result;
    if (skipReason)
      plugins.skipped.push({ kind: 'plugin', name, path, origin: { layer: 'plugin' }, when: 'launch', skipReason });
    else if ('plugin' in result) plugins.enabled.push(result.plugin);
  }
  return plugins;
});

function getDisabledReason({ settings }: LaunchConfiguration, id: string): ItemSkipReason | undefined {
  const setting = getEffectiveSetting(settings, 'enabledPlugins', id);
  if (!setting || setting.value === true) return undefined;
  const value = JSON.stringify(setting.value);
  return { kind: 'setting', name: `enabledPlugins.${id}`, value, settings: setting.settings };
}

function resolvePlugin(launch: LaunchConfiguration, id: string): PluginResult {
  const { host, settings } = launch;
  const path = getEffectiveSetting(settings, 'enabledPlugins', id)?.settings ?? launch.configDirectory;
  const skip = (skipReason: ItemSkipReason) => ({ id, path, skipReason });
  const disabledReason = getDisabledReason(launch, id);
  if (disabledReason) return skip(disabledReason);

  const [entryName = '', marketplaceName = ''] = id.split('@');
  const marketplace = findMarketplace(launch, marketplaceName);
  if (!marketplace) return skip({ kind: 'unknown-marketplace' });
  const blockedReason = getBlockedReason(launch, marketplace.source);
  if (blockedReason) return skip(blockedReason);
  const marketplaceEntry = findMarketplaceEntry(launch, marketplace.manifestPath, entryName);
  if (!marketplaceEntry) return skip({ kind: 'not-in-marketplace' });

  // A local marketplace's plugins load in place; any other plugin loads from its installed copy.
  const relativeSource = marketplace.isLocal ? getStringAt(marketplaceEntry.value, 'source') : undefined;
  const root = relativeSource ? host.paths.resolve(marketplace.root, relativeSource) : findInstallPath(launch, id);
  if (!root || host.fs.getKind(root) !== 'directory') return skip({ kind: 'not-installed' });
  const manifest = readManifest(host, root);
  const defect = findManifestDefect(host, manifest);
  if (defect) return { id, path: manifest.path, skipReason: defect };
  const name = getStringAt(manifest.value, 'name') ?? entryName;
  const isEnabledByPolicy = getEffectiveSetting(getManagedSettings(launch), 'enabledPlugins', id)?.value === true;
  return { id, path, plugin: { name, root, manifest, marketplaceEntry, isEnabledByPolicy } };
}

function readPluginRegistry({ host, configDirectory, getVariable }: LaunchConfiguration, fileName: string): unknown {
  const directory = getVariable('CLAUDE_CODE_PLUGIN_CACHE_DIR')?.value || 'plugins';
  return readJson(host.fs, host.paths.resolve(configDirectory, directory, fileName));
}

function findMarketplace(launch: LaunchConfiguration, name: string) {
  const { paths } = launch.host;
  const userAndManaged = launch.settings.filter(({ scope }) => scope === 'user' || scope === 'managed');
  const record =
    getValueAt(readPluginRegistry(launch, 'known_marketplaces.json'), name) ??
    getEffectiveSetting(userAndManaged, 'extraKnownMarketplaces', name)?.value;
  const source = getValueAt(record, 'source');
  const sourceKind = getStringAt(source, 'source');
  const isLocal = sourceKind === 'directory' || sourceKind === 'file';
  const location = getStringAt(record, 'installLocation') ?? (isLocal ? getStringAt(source, 'path') : undefined);
  if (!location) return undefined;
  const path = paths.resolve(launch.cwd, location);
  if (launch.host.fs.getKind(path) === 'file') {
    return { source, isLocal, root: paths.resolve(path, '..', '..'), manifestPath: path };
  }
  return { source, isLocal, root: path, manifestPath: paths.join(path, '.claude-plugin', 'marketplace.json') };
}

/** Applies the managed allowlist and blocklist. An allowlist entry that is a pattern is assumed to match. */
function getBlockedReason(launch: LaunchConfiguration, source: unknown): ItemSkipReason | undefined {
  const isPattern = (entry: unknown) => getStringAt(entry, 'source')?.endsWith('Pattern');
  const isBlocked = {
    strictKnownMarketplaces: (list: unknown[]) =>
      !list.some((entry) => isPattern(entry) || isDeepStrictEqual(entry, source)),
    blockedMarketplaces: (list: unknown[]) => list.some((entry) => isDeepStrictEqual(entry, source)),
  };
  for (const [name, test] of Object.entries(isBlocked)) {
    const setting = getEffectiveSetting(getManagedSettings(launch), name);
    if (Array.isArray(setting?.value) && test(setting.value)) {
      return { kind: 'setting', name, value: 'set', settings: setting.settings };
    }
  }
  return undefined;
}

function findMarketplaceEntry({ host }: LaunchConfiguration, path: string, name: string) {
  const { value } = readJsonSource(host, path, 'plugins');
  const entries: unknown[] = Array.isArray(value) ? value : [];
  const index = entries.findIndex((entry) => getStringAt(entry, 'name') === name);
  return index < 0 ? undefined : { path, jsonPath: ['plugins', index], value: entries[index] };
}

function findInstallPath(launch: LaunchConfiguration, id: string): string | undefined {
  const { host, cwd, root, checkout } = launch;
  const installations = [getValueAt(readPluginRegistry(launch, 'installed_plugins.json'), 'plugins', id)].flat();
  const installation = installations.find((each) => {
    const projectPath = getStringAt(each, 'projectPath');
    return !projectPath || [cwd, root, checkout?.main].some((path) => path && host.paths.isSame(path, projectPath));
  });
  const installPath = getStringAt(installation, 'installPath');
  return installPath && host.paths.resolve(cwd, installPath);
}

/** Finds the directories with a manifest in the user's and the launch directory's `skills` directories. */
function findSkillsDirectoryPlugins(
  launch: LaunchConfiguration,
  disabledDirectories: Map<string, ItemSkipReason>,
): PluginResult[] {
  const { host } = launch;
  const { fs, paths } = host;
  return listLaunchDirectories(launch, 'skills')
    .filter(({ origin, directory }) => origin.layer === 'user' || directory === launch.cwd)
    .flatMap(({ path, origin }) =>
      (fs.readDirectory(path) ?? []).map(({ name }) => ({ root: paths.joinName(path, name), layer: origin.layer })),
    )
    .filter(({ root }) => fs.getKind(paths.joinName(root, '.claude-plugin')) && readManifest(host, root).value)
    .map(({ root, layer }) => {
      const manifest = readManifest(host, root);
      const name = getStringAt(manifest.value, 'name') ?? paths.basename(root);
      const id = `${name}@skills-dir`;
      const disabledReason = getDisabledReason(launch, id);
      if (disabledReason) disabledDirectories.set(root, disabledReason);
      const trustReason = layer === 'user' || launch.isTrusted ? undefined : { kind: 'untrusted-directory' as const };
      const skipReason = disabledReason ?? findManifestDefect(host, manifest) ?? trustReason;
      const plugin = { name, root, manifest, isEnabledByPolicy: false, isInSkillsDirectory: true };
      return { id, path: manifest.path, ...(skipReason ? { skipReason } : { plugin }) };
    });
}
