// Display text for the steps of "Why Was This Ignored?". It formats the engine's results for one passage.
import type { Enforceability } from '../analysis/search/enforceability.ts';
import type { FilePart, Passage } from '../analysis/search/passages.ts';
import type { SourceStatus } from '../analysis/search/sources.ts';
import { getLoadResult, type Context } from '../claude-code/context.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { maskKeys, maskSecrets } from '../claude-code/secrets.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { capitalizeText, formatCount, formatList, formatNumber, truncateText } from '../common/strings.ts';
import type { ListedResult } from '../model/context.ts';
import type { LoadResult, SkippedResult } from '../model/load-result.ts';
import type { FileContent } from '../vfs/file-system.ts';
import {
  formatDescriptionLoss,
  formatListingResult,
  formatPromptResult,
  formatPromptTruncation,
} from './context-results.ts';
import { getDisplayableText, type SecretPolicy } from './displayable-text.ts';
import { explainSkippedResult } from './explanation.ts';
import {
  formatCompactionBehavior,
  formatLoadReason,
  formatLoadTrigger,
  formatPath,
  formatSkippedResult,
} from './load-result.ts';

const MAX_QUOTE_LENGTH = 600;

const STRIPPED_PARTS: Partial<Record<FilePart, { reason: string; remedy: string }>> = {
  comment: {
    reason: 'it is in an HTML comment, which Claude Code strips',
    remedy: 'Move it out of the comment.',
  },
  'front-matter': {
    reason: 'it is in the front matter, which Claude Code strips',
    remedy: 'Move it below the front matter.',
  },
  truncated: {
    reason: 'it is in the truncated part, which Claude Code does not send',
    remedy: 'Move it nearer to the start, or shorten the text before it.',
  },
};

const getMaskedText = memoizeWeak(({ text }: FileContent) => maskKeys(text));

/** Returns the passage's text for display, or a placeholder if it must be withheld. */
export function formatQuote({ host }: LaunchConfiguration, passage: Passage, policy?: SecretPolicy): string {
  const { source, span, text } = passage;
  if (policy === 'show') return truncateText(text, MAX_QUOTE_LENGTH);
  const { path, content, status } = source;
  const result = status.kind === 'file' || status.kind === 'project-file' ? status.result : undefined;
  if (result?.skipReason?.kind === 'denied') return '[hidden: a deny rule covers this file]';
  const displayable = getDisplayableText(host, { path, role: result?.role ?? 'import', text }, policy);
  // The label of a secret can be outside the passage.
  const isFullyMasked = getMaskedText(content).includes(maskKeys(content.text.slice(span.start, span.end)));
  return isFullyMasked
    ? truncateText(maskSecrets(displayable), MAX_QUOTE_LENGTH)
    : '[hidden: this text holds a secret]';
}

/** Describes the reader and the access, such as "when Claude reads src/a.ts". */
export function formatReadTrigger({ launch, file, reader, via }: Context): string {
  if (file === undefined) return reader.subagent ? `when ${reader.subagent} starts` : 'at launch';
  const verb = { read: 'reads', write: 'writes', shell: 'runs a shell command that reads' }[via];
  return `when ${reader.subagent ?? 'Claude'} ${verb} ${formatPath(launch, file)}`;
}

/** `projectResult` is the file's best result over all reads. It is more specific than `other-folder` for an import. */
export function formatSkipInContext(context: Context, result: SkippedResult, projectResult?: LoadResult): string {
  const { launch } = context;
  if (projectResult && result.skipReason.kind === 'other-folder') {
    if (projectResult.skipReason) return formatSkippedResult(launch, projectResult);
    if (projectResult.importSite)
      return `it is ${formatLoadReason(launch, projectResult)}, and loads only ${formatLoadTrigger(launch, projectResult)}`;
    if (projectResult.scoped)
      return `it loads only ${formatLoadTrigger(launch, projectResult)} from ${formatPath(launch, projectResult.directory)}/`;
  }
  return explainSkippedResult(context, result).reason;
}

/** Returns whether the file, or for a listed definition the given part of it, loads in `context`, and why. */
export function formatSourceStatus(
  context: Context,
  status: SourceStatus,
  part: FilePart,
): { isLoaded: boolean; reason: string } {
  const { launch } = context;
  const skip = (reason: string) => ({ isLoaded: false, reason });
  switch (status.kind) {
    case 'file':
    case 'project-file': {
      const result = status.kind === 'file' ? status.result : getLoadResult(context, status.result.path, status.result);
      if (result.skipReason) return skip(formatSkipInContext(context, result, status.result));
      return { isLoaded: true, reason: formatLoadReason(launch, result) };
    }
    case 'listing':
    case 'project-listing': {
      const { result } = status;
      const reason = formatListingResult(launch, result);
      if (result.skipReason) return skip(reason);
      if (status.kind === 'project-listing') return skip(`${reason}, which is listed only after a read there`);
      return part === 'body' ? skip(formatInvocation(result)) : { isLoaded: true, reason: `listing of a ${reason}` };
    }
    case 'prompt':
      return { isLoaded: !status.result.skipReason, reason: formatPromptResult(launch, status.result) };
    case 'failed-import':
      return skip(`${formatPath(launch, status.importerPath)} means to import it, but the import does not work`);
    case 'supporting-file':
      return skip(`Claude reads it only if it follows a reference from ${formatPath(launch, status.ownerPath)}`);
  }
}

function formatInvocation({ name, definition: { kind } }: ListedResult): string {
  return kind === 'subagent'
    ? `it is in the prompt of the ${name} subagent, which only that subagent gets`
    : `it is in the body of the ${name} ${kind}, which loads only when the ${kind} is invoked`;
}

/** Returns why the part is not sent even if its file loads, and the remedy. */
export function formatStrippedPart(status: SourceStatus, part: FilePart) {
  const stripped = STRIPPED_PARTS[part];
  if (part !== 'truncated' || !stripped) return stripped;
  const detail =
    (status.kind === 'prompt' && formatPromptTruncation(status.result)) ||
    (status.kind === 'listing' && !status.result.skipReason && formatDescriptionLoss(status.result));
  return detail ? { ...stripped, reason: `${stripped.reason} (${detail})` } : stripped;
}

/** Returns the remedy for a passage whose file does not load. `targetLabel` names a file that does. */
export function formatRemedy(status: SourceStatus, targetLabel: string): string {
  const skipKind = 'result' in status ? status.result.skipReason?.kind : undefined;
  if (skipKind === 'subagent' || skipKind === 'main-agent-only')
    return "Repeat it in the subagent's prompt, or in the task that the subagent gets.";
  const hasPatterns = skipKind === 'pattern-missed' || skipKind === 'awaits-read';
  if (skipKind === 'not-selected')
    return `Select this style with the outputStyle setting, or move it to ${targetLabel}.`;
  return `If it should apply here, ${hasPatterns ? 'change paths in its file, or ' : ''}move it to ${targetLabel}.`;
}

/** Returns undefined if no recording shows what compaction does to this kind of text. */
export function formatCompaction(status: SourceStatus): { survives: boolean; text: string } | undefined {
  if (!('result' in status) || status.result.skipReason) return undefined;
  if (status.kind === 'file' || status.kind === 'project-file') {
    const { result } = status;
    return result.skipReason
      ? undefined
      : { survives: result.when === 'launch', text: formatCompactionBehavior(result) };
  }
  const isSystemPrompt = status.kind === 'prompt' && ['output-style', 'agent-prompt'].includes(status.result.kind);
  return isSystemPrompt ? { survives: true, text: 'Survives compaction: it is sent with every request.' } : undefined;
}

/** Capitalizes a reason, unless it starts with a file name or a pattern. */
export function formatSentence(reason: string): string {
  return `${reason.replace(/^[a-z]+ /, capitalizeText)}.`;
}

export function formatCompetition(count: number, threshold: number, isSent: boolean): string {
  const excess = count > threshold ? `, more than the threshold of ${formatNumber(threshold)}` : '';
  return `It ${isSent ? 'competes' : 'would compete'} with ${formatCount(count, 'other instruction')}${excess}.`;
}

export function formatEnforceability({ status, denyRules }: Enforceability): string {
  switch (status) {
    case 'enforced':
      return 'A permission rule or a PreToolUse hook already covers it.';
    case 'deny-rule':
      return `A deny rule could enforce it: add ${formatList(denyRules)} to permissions.deny.`;
    case 'hook':
      return 'A PreToolUse hook or a rule in permissions.ask could enforce it; no deny rule matches it exactly.';
    case 'none':
      return 'No deny rule follows from its wording. A hook could enforce it if a script can check it.';
  }
}
