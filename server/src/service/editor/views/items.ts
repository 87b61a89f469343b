// The rows for what is sent besides instruction files: the listings of skills, commands and subagents, and prompts.
import { ITEM_KIND_BY_PROMPT } from '../../../analysis/context-items.ts';
import { measureInvocation } from '../../../analysis/context-size.ts';
import { measureText } from '../../../analysis/size.ts';
import { formatSize, formatTokenNumber } from '../../../format/size.ts';
import { formatCount } from '../../../common/strings.ts';
import { formatOrigin, PROMPT_LABELS } from '../../../format/context-results.ts';
import { getDisplayableItemText, type ListedEntry, type PromptEntry } from '../../../format/explanation.ts';
import { formatPackage } from '../../../format/load-result.ts';
import type { ContextItemKind, ListedResult, PromptResult } from '../../../model/context.ts';
import type { LoadTrigger } from '../../../model/load-result.ts';
import { getJsonSpan } from '../../../syntax/json-edits.ts';
import { readEditableText } from '../../../vfs/operations.ts';
import type { Snapshot } from '../../snapshot.ts';
import { getLocation, type Location } from '../positions.ts';
import { formatReview, getReviewActions } from './foreign.ts';
import type { ViewState } from './loaded.ts';
import type { RowNode } from './rows.ts';

export const ITEM_ICONS: Record<ContextItemKind, string> = {
  instructions: 'repo',
  rule: 'law',
  import: 'mention',
  memory: 'database',
  skill: 'tools',
  command: 'terminal-cmd',
  subagent: 'hubot',
  'output-style': 'symbol-color',
  setting: 'gear',
  hook: 'zap',
  'mcp-server': 'plug',
  plugin: 'extensions',
};

const LISTING_GROUPS = { skill: 'Skills', command: 'Commands', subagent: 'Subagents' } as const;
const PROMPT_GROUPS = { hook: 'Hooks', 'mcp-server': 'MCP servers', 'preloaded-skill': 'Preloaded skills' } as const;

/** Returns a row for each kind of which a context can have many, and a row for each other prompt. */
export function createItemGroupNodes(state: ViewState, when: LoadTrigger): RowNode[] {
  const listed = state.explanation.listed.filter(({ result }) => result.when === when);
  const prompts = state.explanation.prompts.filter(({ result }) => result.when === when);
  const listingNodes = Object.entries(LISTING_GROUPS).flatMap(([kind, label]) => {
    const entries = listed.filter(({ result }) => result.definition.kind === kind);
    return createKindNodes(label, entries, (entry) => createListingNode(state, entry));
  });
  const promptNodes = Object.entries(PROMPT_GROUPS).flatMap(([kind, label]) => {
    const entries = prompts.filter(({ result }) => result.kind === kind);
    return createKindNodes(label, entries, (entry) => createPromptNode(state, entry));
  });
  const singlePrompts = prompts.filter(({ result }) => !(result.kind in PROMPT_GROUPS));
  return [...singlePrompts.map((entry) => createPromptNode(state, entry)), ...listingNodes, ...promptNodes];
}

export function foldItemGroups(nodes: RowNode[]): RowNode[] {
  if (nodes.length < 2) return nodes;
  return [
    {
      key: 'items',
      label: `${nodes.find(({ children }) => children)?.label ?? 'Prompts'} and more`,
      icon: 'extensions',
      tone: nodes.find(({ tone }) => tone)?.tone,
      tokens: nodes.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
      isSum: true,
      tooltip: [nodes.map(({ label }) => label).join(', ')],
      groupedFiles: nodes.flatMap(({ groupedFiles }) => groupedFiles ?? []),
      children: nodes,
    },
  ];
}

function createKindNodes<Entry extends ListedEntry | PromptEntry>(
  label: string,
  entries: Entry[],
  createNode: (entry: Entry) => RowNode,
): RowNode[] {
  if (entries.length === 0) return [];
  const texts = entries.flatMap(({ result }) => result.text ?? []);
  const foreignCount = entries.filter((entry) => entry.package).length;
  const getPriority = (entry: Entry) => Number(entry.package !== undefined || hasProblem(entry));
  return [
    {
      label,
      icon: getItemIcon(entries[0]!.result),
      tone: foreignCount > 0 ? 'foreign' : entries.some(hasProblem) ? 'warning' : undefined,
      tokens: texts.length > 0 ? texts.reduce((sum, text) => sum + measureText(text).tokens, 0) : undefined,
      isSum: true,
      details: [
        texts.length === 0 && 'size unknown',
        foreignCount > 0 && `${foreignCount} foreign`,
        'definition' in entries[0]!.result ? `${entries.length} listed` : formatCount(entries.length, 'item'),
      ],
      tooltip: [texts.length < entries.length && `The size of ${entries.length - texts.length} is unknown.`],
      groupedFiles: entries.flatMap(({ result, path }) => ('definition' in result ? [path] : [])),
      children: () => entries.toSorted((a, b) => getPriority(b) - getPriority(a)).map(createNode),
    },
  ];
}

/** A skill that `skillOverrides` lists by name alone is as its user wants it. */
function hasProblem({ result, warning }: ListedEntry | PromptEntry): boolean {
  return warning !== undefined && !('definition' in result && result.truncation?.cause === 'name-only');
}

export function getItemIcon(result: Pick<ListedResult, 'definition'> | PromptResult): string {
  return ITEM_ICONS['definition' in result ? result.definition.kind : ITEM_KIND_BY_PROMPT[result.kind]];
}

function createListingNode({ explanation: { context }, foreignReviews }: ViewState, entry: ListedEntry): RowNode {
  const { result, path, label, reason, warning, package: owner } = entry;
  const review = foreignReviews.get(path);
  const invocationSize = measureInvocation(context.launch, result.definition);
  return {
    label: result.name,
    path,
    icon: owner ? 'package' : getItemIcon(result),
    tone: owner ? 'foreign' : hasProblem(entry) ? 'warning' : undefined,
    showsWarnings: true,
    tokens: measureText(result.text).tokens,
    details: [
      warning && formatShortLoss(result),
      `${formatTokenNumber(invocationSize.tokens)} on use`,
      review ? formatReview(review) : formatOrigin(result.definition.origin),
    ],
    command: review?.diffCommand,
    actions: review && getReviewActions(review),
    tooltip: [
      `${label}: ${[reason, warning].filter(Boolean).join('; ')}.`,
      owner && `From the dependency ${formatPackage(owner)}. It was not written for this project.`,
      `Listed as: ${getDisplayableItemText(context.launch, entry)}`,
      `Its text loads when it is used: ${formatSize(invocationSize, ', ')}.`,
    ],
  };
}

function formatShortLoss({ truncation }: ListedResult): string {
  if (!truncation) return 'description lost';
  return truncation.listedLength === 0 ? 'name only' : 'description cut';
}

function createPromptNode({ snapshot }: ViewState, { result, path, label, reason, warning }: PromptEntry): RowNode {
  const { kind, name, text, origin } = result;
  return {
    label: name,
    ...locatePrompt(snapshot, result),
    key: `${kind} ${name} ${path}`,
    icon: getItemIcon(result),
    tone: warning ? 'warning' : undefined,
    tokens: text === undefined ? undefined : measureText(text).tokens,
    details: [
      text === undefined && 'size unknown',
      warning && 'truncated',
      kind in PROMPT_GROUPS ? formatOrigin(origin) : PROMPT_LABELS[kind],
    ],
    tooltip: [
      `${label}: ${[reason, warning].filter(Boolean).join('; ')}.`,
      text === undefined && 'Its size is unknown, since Effective Context runs nothing.',
    ],
  };
}

/** Returns the prompt's file, with the range of its declaration if that is in the same file. */
export function locatePrompt(snapshot: Snapshot, { path, declaration }: PromptResult): Location | { path: string } {
  if (declaration?.path !== path) return { path };
  if ('span' in declaration) return getLocation(snapshot, path, declaration.span);
  return getLocation(snapshot, path, getJsonSpan(readEditableText(snapshot.host, path) ?? '', declaration.jsonPath));
}
