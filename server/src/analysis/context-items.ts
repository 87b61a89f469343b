// A context as a flat list of items with one shape, for totals and comparisons.
import type { Context } from '../claude-code/context.ts';
import { getDefinitionBody } from '../claude-code/definitions/definition-document.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { getSkillBody } from '../claude-code/skills/skill-definition.ts';
import type {
  ContextItem,
  ContextItemKind,
  ContextPart,
  ListingDefinition,
  ListingResult,
  PromptKind,
  PromptResult,
} from '../model/context.ts';
import type { FileRole, LoadResult, LoadTrigger } from '../model/load-result.ts';

export const ITEM_KIND_BY_ROLE: Record<FileRole, ContextItemKind> = {
  'claude-md': 'instructions',
  'agents-md': 'instructions',
  policy: 'instructions',
  rule: 'rule',
  import: 'import',
  memory: 'memory',
};

export const ITEM_KIND_BY_PROMPT: Record<PromptKind, ContextItemKind> = {
  'output-style': 'output-style',
  language: 'setting',
  'agent-prompt': 'subagent',
  'preloaded-skill': 'skill',
  'agent-memory': 'memory',
  hook: 'hook',
  'mcp-server': 'mcp-server',
  plugin: 'plugin',
};

/** Returns an item for everything that `context` considered, whether or not it is sent. Ids are unique. */
export function listContextItems({ launch, loaded, notLoaded, listings, prompts }: Context): ContextItem[] {
  const items = [
    ...[...loaded, ...notLoaded].map((result) => createFileItem(launch, result)),
    ...listings.map((result) => createListingItem(launch, result)),
    ...prompts.map((result) => createPromptItem(launch, result)),
  ];
  const countsById = new Map<string, number>();
  return items.map((item) => {
    const count = (countsById.get(item.id) ?? 0) + 1;
    countsById.set(item.id, count);
    return count === 1 ? item : { ...item, id: `${item.id}#${count}` };
  });
}

/** Returns the text that invoking a skill or command adds, or the prompt with which a subagent starts. */
export function getInvocationText({ cwd }: LaunchConfiguration, definition: ListingDefinition): string {
  return definition.kind === 'subagent' ? getDefinitionBody(definition.document) : getSkillBody(definition, cwd);
}

function createFileItem(launch: LaunchConfiguration, result: LoadResult): ContextItem {
  const { path, role, layer, document } = result;
  const kind = ITEM_KIND_BY_ROLE[role];
  const part: ContextPart = result.skipReason
    ? { role: 'body', trigger: layer === 'nested' || document?.scope ? 'read' : 'launch', result }
    : { role: 'body', trigger: getTrigger(result.when), result, text: result.text };
  return { id: createId(launch, kind, path), kind, path, origin: { layer }, parts: [part] };
}

function createListingItem(launch: LaunchConfiguration, result: ListingResult): ContextItem {
  const { definition, name } = result;
  const { kind, path, origin } = definition;
  const isConditional = origin.layer === 'nested' || (definition.kind === 'skill' && definition.scope);
  const parts: ContextPart[] = result.skipReason
    ? [{ role: 'listing', trigger: isConditional ? 'read' : 'launch', result }]
    : [
        { role: 'listing', trigger: getTrigger(result.when), result, text: result.text },
        { role: 'body', trigger: 'invocation', result, text: getInvocationText(launch, definition) },
      ];
  return { id: createId(launch, kind, path), kind, name, path, origin, parts };
}

function createPromptItem(launch: LaunchConfiguration, result: PromptResult): ContextItem {
  const { name, path, origin, when, text } = result;
  const id = `${createId(launch, result.kind, path)}:${name}`;
  const parts: ContextPart[] = [{ role: 'body', trigger: getTrigger(when), result, text }];
  return { id, kind: ITEM_KIND_BY_PROMPT[result.kind], name, path, origin, parts };
}

export function getTrigger(when: LoadTrigger): 'launch' | 'read' {
  return when === 'launch' ? 'launch' : 'read';
}

function createId({ host, root }: LaunchConfiguration, kind: string, path: string): string {
  return `${kind}:${host.paths.getSubpath(root, path) ?? host.paths.toForwardSlashes(path)}`;
}
