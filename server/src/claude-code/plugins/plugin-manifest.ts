// Locates a plugin's components from its manifest, its marketplace entry and the default directories.
import type { ItemSkipReason } from '../../model/context-definition.ts';
import type { JsonPath } from '../../syntax/json-edits.ts';
import { getStringAt, getValueAt, isObject, readJson } from '../../syntax/json.ts';
import type { Host } from '../../vfs/host.ts';
import type { DefinitionDirectory } from '../definitions/definition-directories.ts';

/** A value in a JSON file. */
export interface JsonSource {
  path: string;
  jsonPath: JsonPath;
  value: unknown;
}

export interface Plugin {
  /** The manifest's name, which is the prefix of the plugin's entries. */
  name: string;
  root: string;
  manifest: JsonSource;
  marketplaceEntry?: JsonSource;
  isEnabledByPolicy: boolean;
  /** Whether the plugin is a directory in a `skills` directory. */
  isInSkillsDirectory?: boolean;
}

const DEFAULT_DIRECTORIES = { skills: 'skills', commands: 'commands', agents: 'agents', outputStyles: 'output-styles' };
type Component = keyof typeof DEFAULT_DIRECTORIES;

export function readJsonSource({ fs }: Host, path: string, ...jsonPath: string[]): JsonSource {
  return { path, jsonPath, value: getValueAt(readJson(fs, path), ...jsonPath) };
}

export function getChildSource({ path, jsonPath, value }: JsonSource, key: string): JsonSource {
  return { path, jsonPath: [...jsonPath, key], value: getValueAt(value, key) };
}

export function readManifest(host: Host, root: string): JsonSource {
  return readJsonSource(host, host.paths.join(root, '.claude-plugin', 'plugin.json'));
}

/** Returns why Claude Code rejects the whole plugin. The manifest itself is optional. */
export function findManifestDefect({ fs }: Host, { path, value }: JsonSource): ItemSkipReason | undefined {
  if (fs.readFile(path).problem === 'missing') return undefined;
  if (!isObject(value)) return { kind: 'invalid-manifest' };
  if (!/^\S+$/.test(getStringAt(value, 'name') ?? '')) return { kind: 'invalid-manifest', field: 'name' };
  const isValidPath = (field: string, written: string) =>
    (written.startsWith('./') || written === '.') && (field !== 'agents' || written.endsWith('.md'));
  const field = Object.keys(DEFAULT_DIRECTORIES).find((key) =>
    listStrings(value[key]).some((written) => !isValidPath(key, written)),
  );
  return field ? { kind: 'invalid-manifest', field } : undefined;
}

function listStrings(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === 'string');
}

/** Resolves the paths in `value`. Claude Code ignores a path that leaves the plugin. */
export function resolvePluginPaths({ paths }: Host, { root }: Plugin, value: unknown): string[] {
  return listStrings(value)
    .map((written) => paths.resolve(root, written))
    .filter((path) => paths.contains(root, path));
}

export function createPluginDirectory({ name, root }: Plugin, path: string): DefinitionDirectory {
  return { path, directory: root, origin: { layer: 'plugin', plugin: name } };
}

/** Returns the files and directories that contain the plugin's `component`. */
export function listComponentPaths(host: Host, plugin: Plugin, component: Component): DefinitionDirectory[] {
  const declared = getValueAt(plugin.manifest.value, component);
  const entry = plugin.marketplaceEntry?.value;
  const fromEntry = getValueAt(entry, component);
  // Declared skills add to the default directory, unless several plugins share the marketplace's root.
  const replacesDefault =
    component === 'skills'
      ? fromEntry !== undefined && /^\.\/?$/.test(getStringAt(entry, 'source') ?? '')
      : declared !== undefined;
  const written = [replacesDefault ? [] : DEFAULT_DIRECTORIES[component], declared, fromEntry].flat();
  return [...new Set(resolvePluginPaths(host, plugin, written))].map((path) => createPluginDirectory(plugin, path));
}

/** Returns the plugin's `hooks` or `mcpServers` objects: from `defaultFile`, from declared files, and inline. */
export function listJsonComponents(
  host: Host,
  plugin: Plugin,
  component: 'hooks' | 'mcpServers',
  defaultFile: string,
): JsonSource[] {
  const fromEntry = plugin.marketplaceEntry && getChildSource(plugin.marketplaceEntry, component);
  if (fromEntry && isObject(fromEntry.value)) return [fromEntry];
  const declared = getChildSource(plugin.manifest, component);
  const files = new Set(resolvePluginPaths(host, plugin, [defaultFile, declared.value].flat()));
  const fromFiles = [...files].map((path) => {
    const wrapped = readJsonSource(host, path, component);
    // `.mcp.json` may omit the `mcpServers` key.
    return wrapped.value === undefined && component === 'mcpServers' ? readJsonSource(host, path) : wrapped;
  });
  return [...fromFiles, declared].filter(({ value }) => isObject(value));
}
