import type { Context } from '../claude-code/context.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { isListed, type ContextItemKind, type ListingDefinition } from '../model/context.ts';
import type { LoadTrigger } from '../model/load-result.ts';
import { getInvocationText, ITEM_KIND_BY_PROMPT, ITEM_KIND_BY_ROLE } from './context-items.ts';
import { measureResult, measureText, type Size } from './size.ts';

export interface ContextSize extends Size {
  /** Only the kinds of which something is sent. */
  byKind: Partial<Record<ContextItemKind, Size & { count: number }>>;
  /** The number of hooks, MCP servers and built-in prompts that are sent but are not in the total. */
  unknownCount: number;
}

/** Returns the size of all that `context` sends, or of what it sends at `when`. Bodies that await invocation are omitted. */
export function measureContext({ loaded, listings, prompts }: Context, when?: LoadTrigger): ContextSize {
  const total: ContextSize = { lines: 0, tokens: 0, byKind: {}, unknownCount: 0 };
  const addSize = (kind: ContextItemKind, { lines, tokens }: Size) => {
    const subtotal = (total.byKind[kind] ??= { count: 0, lines: 0, tokens: 0 });
    subtotal.count += 1;
    for (const size of [subtotal, total]) {
      size.lines += lines;
      size.tokens += tokens;
    }
  };
  const isIncluded = (result: { when: LoadTrigger }) => when === undefined || result.when === when;

  for (const result of loaded.filter(isIncluded)) addSize(ITEM_KIND_BY_ROLE[result.role], measureResult(result));
  for (const { definition, text } of listings.filter(isListed).filter(isIncluded)) {
    addSize(definition.kind, measureText(text));
  }
  for (const { kind, text } of prompts.filter((prompt) => !prompt.skipReason && isIncluded(prompt))) {
    if (text === undefined) total.unknownCount += 1;
    else addSize(ITEM_KIND_BY_PROMPT[kind], measureText(text));
  }
  return total;
}

/** Returns the size of the body that loads when a skill, command or subagent is invoked. */
export function measureInvocation(launch: LaunchConfiguration, definition: ListingDefinition): Size {
  return measureText(getInvocationText(launch, definition));
}
