// Display text for the file of a skill, command, subagent or output style: when it is sent, and what that costs.
import { getInvocationText } from '../analysis/context-items.ts';
import { measureText } from '../analysis/size.ts';
import { formatSize, formatTokens } from './size.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { capitalizeText, formatList } from '../common/strings.ts';
import type { ListedResult, ListingResult, PromptResult } from '../model/context.ts';
import { formatDescriptionLoss, formatListingResult, formatPromptResult } from './context-results.ts';
import { formatPath } from './load-result.ts';

/** Returns one line for a CodeLens. */
export function formatDefinitionSummary(launch: LaunchConfiguration, result: ListingResult | PromptResult): string {
  if (!('definition' in result)) {
    const reason = formatPromptResult(launch, result);
    if (result.skipReason) return `Not loaded: ${reason}`;
    return `${formatSize(measureText(result.text ?? ''))} · loads in every session · ${reason}`;
  }
  if (result.skipReason) return `Not listed: ${formatListingResult(launch, result)}`;
  const parts = [
    `${formatTokens(measureText(result.text).tokens)} listed ${formatListingTrigger(launch, result, true)}`,
    formatInvocationCost(launch, result),
    formatDescriptionLoss(result),
  ];
  return parts.filter(Boolean).join(' · ');
}

/** Completes "listed …" for a result that is not specific to one read. `isBrief` omits the patterns. */
export function formatListingTrigger(
  launch: LaunchConfiguration,
  { when, definition }: ListedResult,
  isBrief = false,
): string {
  if (when === 'launch') return 'in every session';
  const scope = definition.kind === 'skill' && definition.origin.layer !== 'nested' ? definition.scope : undefined;
  if (scope && isBrief) return 'on a matching read';
  return scope
    ? `when Claude reads a file that matches ${formatList(scope.patterns.map(({ written }) => written))}`
    : `when Claude reads a file in ${formatPath(launch, definition.directory)}/`;
}

export function formatInvocationCost(launch: LaunchConfiguration, { definition }: ListingResult): string {
  const tokens = formatTokens(measureText(getInvocationText(launch, definition)).tokens);
  return definition.kind === 'subagent' ? `${tokens} in its own context` : `${tokens} on invocation`;
}

/** Returns the sentences that follow a listed entry: how its description was changed, and what its body costs. */
export function formatListingNotes(launch: LaunchConfiguration, result: ListedResult): string[] {
  const loss = formatDescriptionLoss(result);
  const body = result.definition.kind === 'subagent' ? 'prompt' : 'body';
  return [...(loss ? [`${capitalizeText(loss)}.`] : []), `Its ${body} adds ${formatInvocationCost(launch, result)}.`];
}
