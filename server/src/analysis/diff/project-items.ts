// Everything that a project can send over all reads, in one shape for comparison.
import { resolveContext, type Context } from '../../claude-code/context.ts';
import { getFieldNames } from '../../claude-code/definitions/definition-document.ts';
import { resolvePrompts } from '../../claude-code/prompts/prompts.ts';
import type { SettingsFile } from '../../claude-code/settings.ts';
import type { ItemIdentity, ItemTrigger } from '../../model/comparison.ts';
import type { SubagentDefinition } from '../../model/context-definition.ts';
import type { ListingResult, PromptResult } from '../../model/context.ts';
import type { LoadResult } from '../../model/load-result.ts';
import type { PathScope } from '../../syntax/path-scope.ts';
import type { Project, ProjectFile } from '../../workspace/project.ts';
import { getInvocationText, getTrigger, ITEM_KIND_BY_PROMPT, ITEM_KIND_BY_ROLE } from '../context-items.ts';
import { getProjectListings } from '../definitions.ts';
import { measureDocument, measureResult, measureText } from '../size.ts';

export interface ProjectItem extends ItemIdentity {
  trigger: ItemTrigger;
  source:
    | { kind: 'file'; result: LoadResult }
    | { kind: 'listing'; result: ListingResult }
    | { kind: 'prompt'; result: PromptResult }
    | { kind: 'settings'; result: SettingsFile };
  patterns: string[];
  /** The body, whether or not it is sent. */
  text: string;
  listingText?: string;
  /** The fields that select a subagent's own context, each as `key: value`. */
  options?: string[];
  /** The size of what `trigger` sends. For an instruction file that never loads, the size that it would have. */
  getTokens(): number;
}

/** Returns the items by a key that is the same in every revision. */
export function listProjectItems(project: Project): Map<string, ProjectItem> {
  const { launch, files } = project;
  const listings = getProjectListings(project).listings.filter(({ definition }) => !definition.isDeliberate);
  const prompts = resolvePrompts(launch, resolveContext(launch).reader, 'read');
  const promptKeys = getPromptKeys(prompts);
  // Of several results for one definition, a listed one takes precedence.
  listings.sort((a, b) => Number(!a.skipReason) - Number(!b.skipReason));
  return new Map([
    ...files.filter((file) => !isUnusedAlias(project, file)).map((file) => [file.path, createFileItem(file)] as const),
    ...listings.map((result) => [getListingKey(result), createListingItem(project, result)] as const),
    ...prompts.map((result, index) => [promptKeys[index]!, createPromptItem(result)] as const),
    ...launch.settings.map((file) => [`settings:${file.path}`, createSettingsItem(file)] as const),
  ]);
}

/** Returns the keys of the items that the read in `context` adds to the launch context. */
export function listOnReadKeys({ loaded, listings, prompts }: Context): string[] {
  const isSent = (result: LoadResult | ListingResult | PromptResult) => !result.skipReason && result.when === 'on-read';
  return [
    ...loaded.filter(isSent).map(({ path }) => path),
    ...listings.filter(isSent).map(getListingKey),
    ...getPromptKeys(prompts).filter((_, index) => isSent(prompts[index]!)),
  ];
}

/** An AGENTS.md that is a symlink to the CLAUDE.md that shadows it would repeat each change to that file. */
function isUnusedAlias({ host: { fs } }: Project, { path, result: { skipReason } }: ProjectFile): boolean {
  return skipReason?.kind === 'shadowed' && fs.getRealPath(path) === fs.getRealPath(skipReason.by);
}

function getListingKey({ definition }: ListingResult): string {
  return `${definition.kind}:${definition.path}`;
}

/** Hooks of one event are told apart by their commands, and then by number. */
function getPromptKeys(prompts: readonly PromptResult[]): string[] {
  const keys = prompts.map(({ kind, path, name, command }) => JSON.stringify([kind, path, name, command]));
  return keys.map((key, index) => (keys.indexOf(key) === index ? key : `${key}${index - keys.indexOf(key)}`));
}

function createFileItem({ path, result, document }: ProjectFile): ProjectItem {
  return {
    path,
    kind: ITEM_KIND_BY_ROLE[result.role],
    trigger: result.skipReason ? 'never' : getTrigger(result.when),
    source: { kind: 'file', result },
    patterns: result.skipReason || result.scoped ? listPatterns(document?.scope) : [],
    text: document?.text.trim() ?? '',
    getTokens: () => (result.skipReason ? document && measureDocument(document) : measureResult(result))?.tokens ?? 0,
  };
}

function createListingItem({ launch }: Project, result: ListingResult): ProjectItem {
  const { definition, name, skipReason } = result;
  const isUserOnly =
    skipReason?.kind === 'model-invocation-disabled' ||
    (skipReason?.kind === 'setting' && skipReason.value === 'user-invocable-only');
  const listingText = result.skipReason ? undefined : result.text;
  return {
    path: definition.path,
    kind: definition.kind,
    name,
    trigger: result.skipReason ? (isUserOnly ? 'invocation' : 'never') : getTrigger(result.when),
    source: { kind: 'listing', result },
    patterns: listPatterns(definition.kind === 'subagent' ? undefined : definition.scope),
    text: getInvocationText(launch, definition),
    listingText,
    options: definition.kind === 'subagent' ? listSubagentOptions(definition) : undefined,
    getTokens: () => measureText(listingText ?? '').tokens,
  };
}

function listSubagentOptions({ document, omitsClaudeMd, memory, model }: SubagentDefinition): string[] {
  const skills = getFieldNames(document, 'skills')?.join(', ');
  return Object.entries({ omitClaudeMd: omitsClaudeMd, skills, memory, model }).flatMap(([key, value]) =>
    value ? `${key}: ${value}` : [],
  );
}

function createPromptItem(result: PromptResult): ProjectItem {
  const { path, kind, name, skipReason, when, text = '' } = result;
  return {
    path,
    kind: ITEM_KIND_BY_PROMPT[kind],
    name,
    trigger: skipReason ? 'never' : getTrigger(when),
    source: { kind: 'prompt', result },
    patterns: [],
    text,
    getTokens: () => measureText(text).tokens,
  };
}

function createSettingsItem(file: SettingsFile): ProjectItem {
  return {
    path: file.path,
    kind: 'settings',
    trigger: file.ignored ? 'never' : 'launch',
    source: { kind: 'settings', result: file },
    patterns: [],
    text: '',
    getTokens: () => 0,
  };
}

function listPatterns(scope: PathScope | undefined): string[] {
  return scope?.patterns.map(({ written }) => written) ?? [];
}
