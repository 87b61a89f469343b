// Display text for the results of skills, commands, subagents, output styles, hooks, MCP servers and plugins.
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { formatAlternatives, formatList, formatNumber } from '../common/strings.ts';
import type { DescriptionFallback, ItemSkipReason, Origin, PlacementMistake } from '../model/context-definition.ts';
import type {
  DescriptionTruncation,
  ListedResult,
  ListingDefinition,
  ListingResult,
  PromptKind,
  PromptResult,
} from '../model/context.ts';
import { formatCommandName } from './command.ts';
import { formatPath, formatSkipReason, LAYER_LABELS } from './load-result.ts';

export const PROMPT_LABELS: Record<PromptKind, string> = {
  'output-style': 'output style',
  language: 'setting',
  'agent-prompt': 'agent prompt',
  'preloaded-skill': 'preloaded skill',
  'agent-memory': 'agent memory',
  hook: 'hook',
  'mcp-server': 'MCP server',
  plugin: 'plugin',
};

export const PLACEMENT_MISTAKE_LABELS: Record<PlacementMistake, string> = {
  'flat-file': 'a skill must be a directory that contains SKILL.md',
  'category-directory': 'a skill must be directly in the skills directory',
  'file-name': "a skill's file must be named SKILL.md",
  'directory-name': "its directory's name is misspelled",
};

export const DESCRIPTION_FALLBACK_LABELS: Record<DescriptionFallback, string> = {
  'broken-front-matter': 'its front matter is not valid YAML',
  'unrecognized-front-matter': 'its front matter does not start on line 1 or is not closed',
  'wrong-type': 'its description is not a string',
  'no-description': 'it has no description',
};

export function formatOrigin({ layer, plugin }: Origin): string {
  if (layer === 'plugin') return plugin ? `${plugin} plugin` : 'plugin';
  return layer === 'built-in' ? layer : LAYER_LABELS[layer];
}

/** Returns why the entry is listed, or why it is not, as a phrase that can follow its name. */
export function formatListingResult(launch: LaunchConfiguration, result: ListingResult): string {
  const { definition, skipReason } = result;
  if (skipReason) return formatItemSkipReason(launch, skipReason, definition);
  const source = `${formatOrigin(definition.origin)} ${definition.kind}`;
  const patterns = result.pattern ? [result.pattern.written] : listPatterns(definition);
  if (definition.origin.layer === 'nested') return `${source} for ${formatPath(launch, definition.directory)}/`;
  return result.when === 'on-read' && patterns.length > 0
    ? `${source} that matches ${formatAlternatives(patterns)}`
    : source;
}

/** Returns how the listed description differs from the one that its author wrote, if it does. */
export function formatDescriptionLoss({ definition, truncation }: ListedResult): string | undefined {
  if (truncation) return formatDescriptionTruncation(truncation);
  const fallback = definition.kind === 'subagent' ? undefined : definition.descriptionFallback;
  if (!fallback || fallback === 'no-description') return undefined;
  return `the body's first line replaces the description, because ${DESCRIPTION_FALLBACK_LABELS[fallback]}`;
}

function formatDescriptionTruncation({ cause, fullLength, listedLength }: DescriptionTruncation): string {
  if (cause === 'name-only') return 'name only, as set in skillOverrides';
  const limit = cause === 'budget' ? 'the listing budget' : 'the length limit';
  if (listedLength === 0) return `description dropped by ${limit}`;
  return `description cut from ${formatNumber(fullLength)} to ${formatNumber(listedLength)} characters by ${limit}`;
}

/** Returns why the prompt is sent, or why it is not, as a phrase that can follow its name. */
export function formatPromptResult(launch: LaunchConfiguration, prompt: PromptResult): string {
  const { kind, name, path, origin, declaration, skipReason } = prompt;
  if (skipReason) return formatItemSkipReason(launch, skipReason, { path, directory: launch.cwd });
  const source = `${formatOrigin(origin)} ${PROMPT_LABELS[kind]}`;
  const declaredIn = declaration && formatPath(launch, declaration.path);
  if (kind === 'hook')
    return source + formatHookAction(launch, prompt) + (name === 'UserPromptSubmit' ? ', with every prompt' : '');
  if (kind === 'output-style' && !declaredIn) return `${source}, forced by the plugin`;
  return declaredIn && declaration.path !== path ? `${source}, selected in ${declaredIn}` : source;
}

function formatHookAction(launch: LaunchConfiguration, { sourceFiles, command, text }: PromptResult): string {
  if (sourceFiles) return ` that prints ${formatList(sourceFiles.map((file) => formatPath(launch, file)))}`;
  return command && text === undefined ? ` that runs ${formatCommandName(command)}` : '';
}

export function formatPromptTruncation({ truncation, text }: PromptResult): string | undefined {
  if (!truncation || text === undefined) return undefined;
  return `truncated from ${formatNumber(truncation.fullLength)} to ${formatNumber(text.length)} characters`;
}

function listPatterns(definition: Pick<ListingDefinition, 'path'> | ListingDefinition): string[] {
  return ('scope' in definition && definition.scope?.patterns.map(({ written }) => written)) || [];
}

export function formatItemSkipReason(
  launch: LaunchConfiguration,
  reason: ItemSkipReason,
  item: Pick<ListingDefinition, 'path' | 'directory'>,
): string {
  const formatLocation = (path: string) => formatPath(launch, path);
  switch (reason.kind) {
    case 'misplaced':
      return `${PLACEMENT_MISTAKE_LABELS[reason.mistake]}: Claude Code expects ${formatLocation(reason.expected)}`;
    case 'name-taken':
      return `${formatLocation(reason.by)} has the same name and takes precedence`;
    case 'same-file':
      return `it is the same file as ${formatLocation(reason.by)}`;
    case 'beside-skill-file':
      return `${formatLocation(reason.by)} makes its directory a single command`;
    case 'built-in-name':
      return 'a built-in command has the same name';
    case 'invalid-name':
      return 'its name is reserved or contains a character that Claude Code rejects';
    case 'invalid-front-matter':
      return DESCRIPTION_FALLBACK_LABELS['broken-front-matter'];
    case 'model-invocation-disabled':
      return 'disable-model-invocation is set, so only the user can invoke it';
    case 'missing-field':
      return `its front matter has no ${reason.field}`;
    case 'invalid-field':
      return reason.field === 'hooks' ? 'its hooks are malformed' : `its ${reason.field} is not a string`;
    case 'size-limit':
      return reason.part === 'file'
        ? `it is larger than ${formatNumber(reason.limit)} bytes`
        : `its front matter is longer than ${formatNumber(reason.limit)} characters`;
    case 'git-ignored':
      return `git ignores ${formatLocation(item.directory)}/`;
    case 'launch-directory-only':
      return `it is listed only in a session that starts in ${formatLocation(item.directory)}/`;
    case 'awaits-tool-call':
      return 'a subagent gets this listing after its first tool call';
    case 'main-agent-only':
      return 'only the main agent gets it';
    case 'not-selected':
      return 'the outputStyle setting does not select it';
    case 'tool-unavailable':
      return `the tools of ${reason.subagent} do not include ${reason.tool}`;
    case 'not-found':
      return `nothing has this name${reason.similarName ? `; did you mean ${reason.similarName}?` : ''}`;
    case 'forced-style':
      return `the ${reason.plugin} plugin forces its own output style`;
    case 'hook-matcher':
      return `its matcher ${reason.matcher} does not match a new session`;
    case 'hook-option':
      return reason.option === 'if' ? 'a hook with "if" runs only for tool calls' : 'it runs in the background';
    case 'hook-file-unreadable':
      return `its command fails, because ${formatLocation(reason.file)} cannot be read`;
    case 'no-hook-output':
      return 'its output contains no context for this event';
    case 'duplicate-hook':
      return 'an identical hook already runs';
    case 'untrusted-directory':
      return 'the project is not trusted in Claude Code yet';
    case 'unknown-marketplace':
      return 'its marketplace has not been added on this machine';
    case 'not-in-marketplace':
      return "its marketplace's marketplace.json does not list it";
    case 'not-installed':
      return 'it is enabled, but is not installed for this project';
    case 'invalid-manifest':
      return reason.field ? `"${reason.field}" in its plugin.json is invalid` : 'its plugin.json is not a JSON object';
    case 'awaits-read':
    case 'pattern-missed':
      return `listed only after a read that matches ${formatAlternatives(listPatterns(item))}`;
    default: {
      const { path, directory } = item;
      return formatSkipReason(launch, { path, directory, layer: 'project', role: 'import', skipReason: reason });
    }
  }
}
