// Collects the text that reaches a reader by other routes than instruction files and listings.
import { markPromptSkipped, type AccessMethod, type PromptResult, type Reader } from '../../model/context.ts';
import { getSimpleModeReason } from '../customization-policy.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { resolvePlugins } from '../plugins/plugins.ts';
import { listSubagentNames } from '../reader.ts';
import { resolveHooks } from './hooks.ts';
import { resolveMcpServers } from './mcp-servers.ts';
import { resolveOutputStyles } from './output-styles.ts';
import { findSettingDeclaration } from './setting-declaration.ts';
import { getSubagentPrompt, resolvePreloadedSkills, resolveSubagentMemory } from './subagent-prompts.ts';

/** `via` is undefined if no file is accessed. */
export function resolvePrompts(launch: LaunchConfiguration, reader: Reader, via?: AccessMethod): PromptResult[] {
  const mainAgentPrompts = [...resolveOutputStyles(launch), ...resolveLanguage(launch)].map((prompt) =>
    reader.subagent && !prompt.skipReason ? markPromptSkipped(prompt, { kind: 'main-agent-only' }) : prompt,
  );
  return [
    ...resolveAgentPrompts(launch, reader),
    ...mainAgentPrompts,
    ...resolveHooks(launch, reader, via),
    ...resolveMcpServers(launch),
    ...resolvePlugins(launch).skipped,
  ];
}

function resolveAgentPrompts(launch: LaunchConfiguration, { subagent, definition }: Reader): PromptResult[] {
  const setting = subagent ? undefined : findSettingDeclaration(launch, 'agent');
  if (definition) {
    return [
      { ...getSubagentPrompt(definition), declaration: setting?.declaration },
      ...resolveSubagentMemory(launch, definition),
      // The `agent` setting does not preload skills.
      ...(subagent ? resolvePreloadedSkills(launch, definition) : []),
    ];
  }
  if (!setting) return [];
  const { value: name, origin, declaration } = setting;
  const prompt = { kind: 'agent-prompt', name, path: declaration.path, when: 'launch', declaration } as const;
  const similarName = listSubagentNames(launch).find((each) => each.toLowerCase() === name.toLowerCase());
  if (similarName === name) return [{ ...prompt, origin: { layer: 'built-in' } }];
  return [{ ...prompt, origin, skipReason: { kind: 'not-found', similarName } }];
}

/** The text is the setting's value. Claude Code wraps it in a few sentences of its own. */
function resolveLanguage(launch: LaunchConfiguration): PromptResult[] {
  const setting = findSettingDeclaration(launch, 'language');
  if (!setting) return [];
  const { value, origin, declaration } = setting;
  const prompt = { kind: 'language', name: 'language', path: declaration.path, when: 'launch' } as const;
  return [markPromptSkipped({ ...prompt, origin, declaration, text: value }, getSimpleModeReason(launch))];
}
