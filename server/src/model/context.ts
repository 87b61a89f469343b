// The parts of a context besides instruction files, and the uniform view of all parts.
import type { Span } from '../common/span.ts';
import type { JsonPath } from '../syntax/json-edits.ts';
import type { PathPattern } from '../syntax/path-scope.ts';
import type { ItemSkipReason, Origin, SkillDefinition, SubagentDefinition } from './context-definition.ts';
import type { LoadResult, LoadTrigger } from './load-result.ts';

export const ACCESS_METHODS = ['read', 'write', 'shell'] as const;
export type AccessMethod = (typeof ACCESS_METHODS)[number];

export interface ReaderOptions {
  /** The default is the main agent. */
  subagent?: string;
  /** How the file is accessed. The default is `read`. */
  via?: AccessMethod;
  /** The main agent's model, as for Claude Code's `--model`. */
  model?: string;
}

export interface ContextQuery extends ReaderOptions {
  launchDirectory: string;
  filePath?: string;
}

export interface Model {
  id: string;
  /** In tokens. */
  contextWindow: number;
  /** The ratio by which Claude Code converts the window to characters. */
  charactersPerToken: number;
  isSmallWindow: boolean;
}

/** The agent whose context is resolved. */
export interface Reader {
  /** Undefined for the main agent. */
  subagent?: string;
  /** A requested subagent that does not exist. The reader is then the main agent. */
  unknownSubagent?: string;
  /** The custom subagent, or the one that the `agent` setting selects for the main agent. */
  definition?: SubagentDefinition;
  model: Model;
  launchFiles: 'all' | 'managed' | 'none';
  /** Why the reader gets no skill listing. */
  skillToolReason?: ItemSkipReason;
  /** Why the reader gets no subagent listing. */
  agentToolReason?: ItemSkipReason;
}

export type ListingDefinition = SkillDefinition | SubagentDefinition;

/** Whether a skill, command or subagent is listed to the model, and why. */
export type ListingResult<Of = ListingDefinition> = ListedResult<Of> | UnlistedResult<Of>;

export interface ListedResult<Of = ListingDefinition> {
  skipReason?: undefined;
  definition: Of;
  /** The definition's name, qualified by its directory if another skill has the same name. */
  name: string;
  when: LoadTrigger;
  /** The exact listing entry. */
  text: string;
  truncation?: DescriptionTruncation;
  /** The pattern of `paths` that matched the file. */
  pattern?: PathPattern;
}

export interface UnlistedResult<Of = ListingDefinition> {
  skipReason: ItemSkipReason;
  definition: Of;
  name: string;
}

export interface DescriptionTruncation {
  /** `name-only` is the value in `skillOverrides`. */
  cause: 'length-limit' | 'budget' | 'name-only';
  /** The length of the description with `when_to_use`, in characters. */
  fullLength: number;
  /** 0 if only the name is listed. */
  listedLength: number;
}

/** The skill listing's budget at launch, in display columns. */
export interface ListingBudget {
  limit: number;
  /** The listing's size with every description within `maxDescriptionLength`, including the bundled skills. */
  required: number;
  /** The bundled skills' share of `required`. */
  bundled: number;
  maxDescriptionLength: number;
}

/** Where a setting, hook or list item is written: a span in a Markdown file, or a path in a JSON file. */
export type Declaration = { path: string } & ({ span: Span } | { jsonPath: JsonPath });

export type PromptKind =
  'output-style' | 'language' | 'agent-prompt' | 'preloaded-skill' | 'agent-memory' | 'hook' | 'mcp-server' | 'plugin';

/** Text that reaches the model by another route than an instruction file or a listing, or the reason why it does not. */
export interface PromptResult {
  kind: PromptKind;
  name: string;
  /** The file that supplies the text; otherwise the file that declares the item. */
  path: string;
  origin: Origin;
  when: LoadTrigger;
  declaration?: Declaration;
  skipReason?: ItemSkipReason;
  /** Undefined if the item is skipped or its size is unknown. */
  text?: string;
  /** Set if only the start of the text is sent. The lengths are in characters. */
  truncation?: { fullLength: number; limit: number };
  /** A hook's command. It can contain credentials. */
  command?: string;
  /** The files that a hook prints. */
  sourceFiles?: string[];
}

export type ContextItemKind =
  | 'instructions'
  | 'rule'
  | 'import'
  | 'memory'
  | 'skill'
  | 'command'
  | 'subagent'
  | 'output-style'
  | 'setting'
  | 'hook'
  | 'mcp-server'
  | 'plugin';

/** One source of context, in the same shape for every kind. */
export interface ContextItem {
  /** Stable across revisions and checkouts of a project. */
  id: string;
  kind: ContextItemKind;
  name?: string;
  path: string;
  origin: Origin;
  parts: ContextPart[];
}

export interface ContextPart {
  role: 'listing' | 'body';
  trigger: 'launch' | 'read' | 'invocation';
  /** `result.skipReason` is undefined if the part is sent. */
  result: LoadResult | ListingResult | PromptResult;
  /** Undefined if the part is not sent or its size is unknown. */
  text?: string;
}

export function isListed<Of>(result: ListingResult<Of>): result is ListedResult<Of> {
  return !result.skipReason;
}

export function isUnlisted<Of>(result: ListingResult<Of>): result is UnlistedResult<Of> {
  return result.skipReason !== undefined;
}

/** Returns `results` with every listed entry skipped for `skipReason`, if that is defined. */
export function markResultsUnlisted<Of>(
  results: ListingResult<Of>[],
  skipReason: ItemSkipReason | undefined,
): ListingResult<Of>[] {
  if (!skipReason) return results;
  return results.map((result) =>
    result.skipReason ? result : { definition: result.definition, name: result.name, skipReason },
  );
}

/** Returns `prompt` skipped for `skipReason`, if that is defined. */
export function markPromptSkipped(prompt: PromptResult, skipReason: ItemSkipReason | undefined): PromptResult {
  return skipReason ? { ...prompt, skipReason, text: undefined } : prompt;
}
