// Resolves who reads: the main agent or a subagent, with its model and the listings that its tools bring.
import type { ItemSkipReason, SubagentDefinition } from '../model/context-definition.ts';
import { isListed, type Model, type Reader, type ReaderOptions } from '../model/context.ts';
import { findToolDenyReason, getSimpleModeReason } from './customization-policy.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { resolveModel } from './models.ts';
import { readJsonSource } from './plugins/plugin-manifest.ts';
import { resolvePlugins } from './plugins/plugins.ts';
import releaseData from './release-data.json' with { type: 'json' };
import { getEffectiveSetting } from './settings.ts';
import { resolveSubagents } from './subagents.ts';
import { getVariableReason } from './variables.ts';

/** `Task` is the former name of the `Agent` tool. */
const TOOL_NAMES = { Skill: ['Skill'], Agent: ['Agent', 'Task'] };

interface Agent {
  name: string;
  definition?: SubagentDefinition;
  /** An alias, an id or `inherit`. */
  model?: string | null;
  launchFiles: Reader['launchFiles'];
  hasSkillTool: boolean;
  hasAgentTool: boolean;
}

/** Returns the names that `ReaderOptions.subagent` accepts: the built-in subagents, then the custom ones. */
export function listSubagentNames(launch: LaunchConfiguration): string[] {
  const subagents = [...releaseData.builtInSubagents, ...resolveSubagents(launch).filter(isListed)];
  return [...new Set(subagents.map(({ name }) => name))];
}

export function resolveReader(launch: LaunchConfiguration, options: ReaderOptions = {}): Reader {
  const agentSetting = findAgentSetting(launch);
  const mainAgent = agentSetting && findAgent(launch, agentSetting.name);
  const mainModel = resolveModel(launch, options.model ?? launch.model ?? getDeclaredModel(mainAgent));
  const subagent = options.subagent === undefined ? undefined : findAgent(launch, options.subagent);
  const agent = subagent ?? mainAgent;
  const getToolReason = (tool: keyof typeof TOOL_NAMES, isAvailable = true): ItemSkipReason | undefined =>
    getSimpleModeReason(launch) ??
    findToolDenyReason(
      launch,
      TOOL_NAMES[tool].flatMap((name) => [name, `${name}(*)`]),
    ) ??
    (agent && !isAvailable ? { kind: 'tool-unavailable', tool, subagent: agent.name } : undefined);
  return {
    subagent: subagent?.name,
    unknownSubagent: subagent ? undefined : options.subagent,
    definition: agent?.definition,
    model: subagent ? resolveSubagentModel(launch, subagent, mainModel) : mainModel,
    launchFiles: subagent?.launchFiles ?? 'all',
    skillToolReason:
      getToolReason('Skill', agent?.hasSkillTool) ??
      getVariableReason(launch.getVariable, 'CLAUDE_CODE_DISABLE_ATTACHMENTS'),
    agentToolReason: getToolReason('Agent', agent?.hasAgentTool),
  };
}

/** Returns the `agent` setting, or that of an enabled plugin's settings.json. */
export function findAgentSetting(launch: LaunchConfiguration): { name: string; path: string } | undefined {
  const { host, settings } = launch;
  const setting = getEffectiveSetting(settings, 'agent');
  if (typeof setting?.value === 'string') return { name: setting.value, path: setting.settings };
  for (const plugin of resolvePlugins(launch).enabled.toReversed()) {
    const { path, value } = readJsonSource(host, host.paths.joinName(plugin.root, 'settings.json'), 'agent');
    if (typeof value === 'string') return { name: value, path };
  }
  return undefined;
}

/** A plugin's subagent is also found by its name without the plugin's prefix. */
function findAgent(launch: LaunchConfiguration, name: string): Agent | undefined {
  const custom = resolveSubagents(launch).filter(isListed);
  const exact = custom.find((result) => result.name === name);
  const builtIn = exact ? undefined : releaseData.builtInSubagents.find((subagent) => subagent.name === name);
  if (builtIn) return { ...builtIn, launchFiles: builtIn.receivesLaunchFiles ? 'all' : 'none' };
  const definition = (exact ?? custom.find((result) => result.name.endsWith(`:${name}`)))?.definition;
  if (!definition) return undefined;
  return {
    name: definition.name,
    definition,
    model: definition.model,
    launchFiles: definition.omitsClaudeMd ? 'managed' : 'all',
    hasSkillTool: hasTool(definition, TOOL_NAMES.Skill),
    hasAgentTool: hasTool(definition, TOOL_NAMES.Agent),
  };
}

function hasTool({ tools, disallowedTools }: SubagentDefinition, names: string[]): boolean {
  const containsTool = (list: string[]) => list.some((entry) => names.includes(entry.replace(/\(.*/s, '')));
  return (!tools || containsTool(tools)) && !containsTool(disallowedTools);
}

/** Returns the subagents to which `tools: Agent(a, b)` limits the main agent; undefined if there is no limit. */
export function getAllowedSubagents({ subagent, definition }: Reader): string[] | undefined {
  const lists = definition?.tools?.flatMap((entry) => /^(?:Agent|Task)\((.+)\)$/.exec(entry)?.[1] ?? []) ?? [];
  return subagent || lists.length === 0 ? undefined : lists.flatMap((list) => list.trim().split(/\s*,\s*/));
}

function getDeclaredModel(agent: Agent | undefined): string | undefined {
  const model = agent?.definition?.model;
  return model === 'inherit' ? undefined : model;
}

/** A subagent inherits the main model if it names none, or if it names the family of that model. */
function resolveSubagentModel(launch: LaunchConfiguration, subagent: Agent, mainModel: Model): Model {
  const name = subagent.model ?? launch.getVariable('CLAUDE_CODE_SUBAGENT_MODEL')?.value ?? 'inherit';
  const isInherited = name === 'inherit' || mainModel.id.includes(`-${name}-`);
  return isInherited ? mainModel : resolveModel(launch, name);
}
