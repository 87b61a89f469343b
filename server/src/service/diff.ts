import { isDeepStrictEqual } from 'node:util';
import { diffContexts as diffProjects, type CoveringItem } from '../analysis/diff/diff-contexts.ts';
import { measureText } from '../analysis/size.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { maskSecrets } from '../claude-code/secrets.ts';
import { formatSettingsFailure } from '../format/context-notes.ts';
import { formatDescriptionLoss, formatListingResult, formatPromptResult } from '../format/context-results.ts';
import { formatLoadReason, formatSkippedResult } from '../format/load-result.ts';
import { compareFindings } from '../lint/compare-findings.ts';
import { isFailure, type Finding } from '../lint/rule.ts';
import type { ComparedFinding, Comparison, ItemState } from '../model/comparison.ts';
import { isListed } from '../model/context.ts';
import type { Host } from '../vfs/host.ts';
import { createFileIndex, type FileIndex } from '../workspace/file-index.ts';
import { openProject, type Project } from '../workspace/project.ts';
import { scanToCompletion } from '../workspace/scanner.ts';
import { locateFindings } from './locate-findings.ts';
import { openRevisions, type RevisionPair, type RevisionParams } from './revisions.ts';
import type { Snapshot } from './snapshot.ts';

export type DiffParams = RevisionParams;

export interface DiffResult extends Comparison {
  display: { hasFailures: boolean };
}

export function diffContexts(snapshot: Snapshot, params: DiffParams): DiffResult {
  return compareRevisions(openRevisions(snapshot.host, params), snapshot.signal);
}

export function compareRevisions(revisions: RevisionPair, signal?: AbortSignal): DiffResult {
  const { root, base, head, notes } = revisions;
  const before = openRevisionProject(revisions.before, root);
  const after = openRevisionProject(revisions.after, root, before.fileIndex);
  const diff = diffProjects(before, after);
  const changes = diff.changes.map((change) => ({
    ...change,
    before: change.before && createItemState(before.launch, change.before),
    after: change.after && createItemState(after.launch, change.after),
  }));
  const { added, removed } = compareFindings(before, after, signal);
  const findings = { added: locateAndSort(after.host, added), removed: locateAndSort(before.host, removed) };
  const display = { hasFailures: findings.added.some(isFailure) };
  return { root, base, head, launch: diff.launch, changes, findings, notes, display };
}

/** If both revisions have the same file names, they share `otherIndex`, and with it the results of pattern searches. */
function openRevisionProject(host: Host, root: string, otherIndex?: FileIndex): Project {
  const fileIndex = scanToCompletion(host, createFileIndex(host, root));
  const sharedIndex = otherIndex && isDeepStrictEqual(fileIndex, otherIndex) ? otherIndex : fileIndex;
  return openProject(host, sharedIndex, { repositoryOnly: true });
}

function createItemState(launch: LaunchConfiguration, item: CoveringItem): ItemState {
  const { trigger, patterns, fileCount, source, text } = item;
  const listing = source.kind === 'listing' ? source.result : undefined;
  return {
    trigger,
    patterns: patterns.map((pattern) => maskSecrets(pattern)),
    tokens: item.getTokens(),
    bodyTokens: listing && measureText(text).tokens,
    fileCount,
    reason: maskSecrets(formatReason(launch, item)),
    options: item.options?.map((option) => maskSecrets(option)),
    descriptionLoss: listing && isListed(listing) ? formatDescriptionLoss(listing) : undefined,
  };
}

function formatReason(launch: LaunchConfiguration, { source: { kind, result } }: CoveringItem): string {
  switch (kind) {
    case 'file':
      return result.skipReason ? formatSkippedResult(launch, result) : formatLoadReason(launch, result);
    case 'listing':
      return formatListingResult(launch, result);
    case 'prompt':
      return formatPromptResult(launch, result);
    case 'settings':
      return result.ignored ? `it ${formatSettingsFailure(result)}` : `${result.scope} settings`;
  }
}

/** Failures come first. */
function locateAndSort(host: Host, findings: Finding[]): ComparedFinding[] {
  return locateFindings(host, findings).sort(
    (a, b) => Number(isFailure(b)) - Number(isFailure(a)) || Number(a.path > b.path) - Number(a.path < b.path),
  );
}
