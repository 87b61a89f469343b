// Names the configured MCP servers. They are never started, so the size of their tools and instructions is unknown.
import { MAX_JSON_BYTES } from '../../common/limits.ts';
import type { ItemSkipReason, Origin } from '../../model/context-definition.ts';
import type { PromptResult } from '../../model/context.ts';
import { getStringsAt, isObject } from '../../syntax/json.ts';
import { readText } from '../../vfs/file-system.ts';
import { getCustomizationDisabledReason, getPluginOnlyReason } from '../customization-policy.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { listJsonComponents, readJsonSource, type JsonSource } from '../plugins/plugin-manifest.ts';
import { resolvePlugins } from '../plugins/plugins.ts';

/** The state file can have megabytes, so it is parsed only if it names a server. */
const NAMES_A_SERVER = /"(?:mcpServers|disabledMcpServers)"\s*:\s*[{[]\s*"/;

export function resolveMcpServers(launch: LaunchConfiguration): PromptResult[] {
  const { host, stateFile, ancestorDirectories, checkout, cwd } = launch;
  const { fs, paths } = host;
  const projectKey = ['projects', paths.toForwardSlashes(checkout?.main ?? cwd)];
  const hasState = NAMES_A_SERVER.test(readText(fs, stateFile, MAX_JSON_BYTES) ?? '');
  const readState = (...keys: string[]) => (hasState ? [readJsonSource(host, stateFile, ...keys)] : []);
  const managed = readJsonSource(host, paths.joinName(host.managedDirectory, 'managed-mcp.json'), 'mcpServers');

  // From lowest to highest precedence.
  const servers = [
    ...resolvePlugins(launch).enabled.flatMap((plugin) =>
      listServers(listJsonComponents(host, plugin, 'mcpServers', '.mcp.json'), {
        layer: 'plugin',
        plugin: plugin.name,
      }),
    ),
    ...listServers(readState('mcpServers'), { layer: 'user' }),
    ...listServers(
      ancestorDirectories.map((directory) =>
        readJsonSource(host, paths.joinName(directory, '.mcp.json'), 'mcpServers'),
      ),
      { layer: 'project' },
    ),
    ...listServers(readState(...projectKey, 'mcpServers'), { layer: 'local' }),
    ...listServers([managed], { layer: 'managed' }),
  ];
  const disabledNames = readState(...projectKey).flatMap(({ value }) => getStringsAt(value, 'disabledMcpServers'));
  const serversByName = new Map(servers.map((server) => [server.name, server]));

  const getSkipReason = (server: PromptResult): ItemSkipReason | undefined => {
    const { name, origin } = server;
    const createReason = (setting: string, value: string, settings: string) =>
      ({ kind: 'setting', name: setting, value, settings }) as const;
    const used = serversByName.get(name) ?? server;
    if (used !== server) return { kind: 'name-taken', by: used.path };
    if (managed.value && origin.layer !== 'managed') return createReason('mcpServers', 'exclusive', managed.path);
    if (disabledNames.includes(name)) return createReason('disabledMcpServers', name, stateFile);
    const rejecting = launch.settings.find(({ values }) =>
      getStringsAt(values, 'disabledMcpjsonServers').includes(name),
    );
    if (rejecting && origin.layer === 'project') return createReason('disabledMcpjsonServers', name, rejecting.path);
    return getCustomizationDisabledReason(launch) ?? getPluginOnlyReason(launch, 'mcp', origin);
  };
  return servers.map((server) => ({ ...server, skipReason: getSkipReason(server) }));
}

function listServers(sources: JsonSource[], origin: Origin): PromptResult[] {
  return sources.flatMap(({ path, jsonPath, value }) =>
    Object.keys(isObject(value) ? value : {}).map((key) => ({
      kind: 'mcp-server',
      name: origin.plugin ? `plugin:${origin.plugin}:${key}` : key,
      path,
      origin,
      when: 'launch',
      declaration: { path, jsonPath: [...jsonPath, key] },
    })),
  );
}
