// Finds the hooks that add context. They are never run.
import { MATCH_TIMEOUT_MS } from '../../common/limits.ts';
import { runWithTimeout } from '../../common/timeout.ts';
import type { ItemSkipReason, Origin } from '../../model/context-definition.ts';
import {
  markPromptSkipped,
  type AccessMethod,
  type Declaration,
  type PromptResult,
  type Reader,
} from '../../model/context.ts';
import { getStringAt, getValueAt } from '../../syntax/json.ts';
import {
  getCustomizationDisabledReason,
  getManagedSettings,
  getPluginOnlyReason,
  getSettingReason,
  getSimpleModeReason,
} from '../customization-policy.ts';
import { findField } from '../definitions/definition-document.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { listJsonComponents, type Plugin } from '../plugins/plugin-manifest.ts';
import { resolvePlugins } from '../plugins/plugins.ts';
import { predictHookOutput } from './hook-output.ts';

const TOOL_BY_ACCESS_METHOD = { read: 'Read', write: 'Write', shell: 'Bash' };
/** The hook types whose output can reach the model as context. */
const OUTPUT_TYPES = ['command', 'http', 'mcp_tool'];

interface HookEvent {
  name: string;
  when: PromptResult['when'];
  /** The value that a matcher is tested against; undefined if the event ignores matchers. */
  subject?: string;
}

interface HookSource {
  /** The object that maps events to lists of matcher groups. */
  hooks: unknown;
  origin: Origin;
  plugin?: Plugin;
  skipReason?: ItemSkipReason;
  getDeclaration(jsonPath: (string | number)[]): Declaration;
}

/** Returns the hooks that add context for `reader`: at its start, and after a file access if `via` is defined. */
export function resolveHooks(launch: LaunchConfiguration, reader: Reader, via?: AccessMethod): PromptResult[] {
  const events: HookEvent[] = reader.subagent
    ? [{ name: 'SubagentStart', when: 'launch', subject: reader.subagent }]
    : [
        { name: 'SessionStart', when: 'launch', subject: 'startup' },
        { name: 'UserPromptSubmit', when: 'launch' },
      ];
  for (const name of via ? ['PreToolUse', 'PostToolUse'] : []) {
    events.push({ name, when: 'on-read', subject: TOOL_BY_ACCESS_METHOD[via ?? 'read'] });
  }
  const sources = listHookSources(launch, reader);
  return events.flatMap((event) => {
    const commands = new Set<string>();
    return sources.flatMap((source) => resolveEventHooks(launch, source, event, commands));
  });
}

function listHookSources(launch: LaunchConfiguration, { definition }: Reader): HookSource[] {
  const fromSettings = launch.settings.map(({ path, scope, values }): HookSource => ({
    hooks: values.hooks,
    origin: { layer: scope },
    getDeclaration: (jsonPath) => ({ path, jsonPath: ['hooks', ...jsonPath] }),
  }));
  const fromPlugins = resolvePlugins(launch).enabled.flatMap((plugin) =>
    listJsonComponents(launch.host, plugin, 'hooks', 'hooks/hooks.json').map((source): HookSource => ({
      hooks: source.value,
      origin: { layer: 'plugin', plugin: plugin.name },
      plugin,
      getDeclaration: (jsonPath) => ({ path: source.path, jsonPath: [...source.jsonPath, ...jsonPath] }),
    })),
  );
  const field = findField(definition?.document, 'hooks');
  if (!definition || !field || definition.origin.plugin) return [...fromSettings, ...fromPlugins];
  const needsTrust = definition.origin.layer !== 'user' && definition.origin.layer !== 'managed';
  const fromSubagent: HookSource = {
    hooks: field.value,
    origin: definition.origin,
    skipReason: needsTrust && !launch.isTrusted ? { kind: 'untrusted-directory' } : undefined,
    getDeclaration: () => ({ path: definition.path, span: field.keySpan }),
  };
  return [...fromSettings, ...fromPlugins, fromSubagent];
}

/** `commands` holds the hooks that already run for `event`; Claude Code runs an identical hook once. */
function resolveEventHooks(launch: LaunchConfiguration, source: HookSource, event: HookEvent, commands: Set<string>) {
  const results: PromptResult[] = [];
  for (const [groupIndex, group] of getListAt(source.hooks, event.name).entries()) {
    const matcher = getStringAt(group, 'matcher') ?? '';
    const isMatch = event.subject === undefined || matchesSubject(matcher, event.subject);
    // A SessionStart hook for `resume` or `compact` is reported, because it adds context later in the session.
    if (!isMatch && event.name !== 'SessionStart') continue;
    for (const [hookIndex, hook] of getListAt(group, 'hooks').entries()) {
      if (!OUTPUT_TYPES.includes(getStringAt(hook, 'type') ?? '')) continue;
      const output = predictHookOutput(launch, event.name, hook, source.plugin?.root);
      if (event.when === 'on-read' && !output?.text && !mentionsAdditionalContext(hook)) continue;

      const identity = JSON.stringify([
        source.plugin?.root,
        ...['command', 'args', 'url', 'tool'].map((key) => getValueAt(hook, key)),
      ]);
      const skipReason: ItemSkipReason | undefined =
        getPolicyReason(launch, source) ??
        (isMatch ? getOptionReason(hook, event) : { kind: 'hook-matcher', matcher }) ??
        (commands.has(identity) ? { kind: 'duplicate-hook' } : undefined);
      if (!skipReason) commands.add(identity);
      const declaration = source.getDeclaration([event.name, groupIndex, 'hooks', hookIndex]);
      const { name, when } = event;
      const prompt = { kind: 'hook', name, when, path: declaration.path, origin: source.origin, declaration } as const;
      results.push(markPromptSkipped({ ...prompt, command: getStringAt(hook, 'command'), ...output }, skipReason));
    }
  }
  return results;
}

function getListAt(value: unknown, key: string): unknown[] {
  const list = getValueAt(value, key);
  return Array.isArray(list) ? list : [];
}

/** Most tool hooks format or guard and add no context, so one with unknown output is reported only on this evidence. */
function mentionsAdditionalContext(hook: unknown): boolean {
  return getStringAt(hook, 'command')?.includes('additionalContext') ?? false;
}

/** A matcher is `*`, a list of exact names, or a regular expression. */
function matchesSubject(matcher: string, subject: string): boolean {
  if (matcher === '' || matcher === '*') return true;
  if (/^[\w\s,|-]+$/.test(matcher)) return matcher.split(/[,|]/).some((name) => name.trim() === subject);
  try {
    return runWithTimeout(MATCH_TIMEOUT_MS, () => new RegExp(matcher).test(subject)) ?? false;
  } catch {
    return false;
  }
}

function getOptionReason(hook: unknown, { when }: HookEvent): ItemSkipReason | undefined {
  if (getValueAt(hook, 'async') === true) return { kind: 'hook-option', option: 'async' };
  return when === 'launch' && getStringAt(hook, 'if') ? { kind: 'hook-option', option: 'if' } : undefined;
}

function getPolicyReason(launch: LaunchConfiguration, { origin, plugin, skipReason }: HookSource) {
  const managedSettings = getManagedSettings(launch);
  const allDisabledReason = getSimpleModeReason(launch) ?? getSettingReason(managedSettings, 'disableAllHooks');
  if (allDisabledReason || origin.layer === 'managed' || plugin?.isEnabledByPolicy) return allDisabledReason;
  return (
    getCustomizationDisabledReason(launch) ??
    getSettingReason(managedSettings, 'allowManagedHooksOnly') ??
    launch.settings.map((file) => getSettingReason([file], 'disableAllHooks')).findLast(Boolean) ??
    getPluginOnlyReason(launch, 'hooks', origin) ??
    skipReason
  );
}
