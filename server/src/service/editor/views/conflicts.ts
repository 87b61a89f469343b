// The rows for instructions that contradict each other in one context.
import { findContextConflicts } from '../../../analysis/conflicts.ts';
import { createDirectiveSource } from '../../../analysis/file-directives.ts';
import { createPromptSource } from '../../../analysis/prompt-sources.ts';
import { formatConflict, formatQuotation } from '../../../format/conflict.ts';
import type { Explanation } from '../../../format/explanation.ts';
import { formatPath } from '../../../format/load-result.ts';
import { filterReportedConflicts } from '../../../lint/rules/conflict.ts';
import type { Snapshot } from '../../snapshot.ts';
import { getLocation } from '../positions.ts';
import { createFileNode, type RowNode } from './rows.ts';

export function createConflictNodes(
  snapshot: Snapshot,
  { context: { launch, prompts }, loaded }: Explanation,
): RowNode[] {
  const sources = [
    ...prompts.flatMap((prompt) => createPromptSource(launch, prompt)),
    ...loaded.map((entry) => createDirectiveSource(launch, entry.result, entry.package !== undefined)),
  ];
  const packagesByPath = new Map(loaded.map((entry) => [entry.result.path, entry.package]));
  return filterReportedConflicts(launch, findContextConflicts(launch, sources)).map((conflict) => {
    const { topic, a, b } = conflict;
    return {
      label: `Conflict: ${topic}`,
      icon: 'warning',
      tone: 'warning',
      details: [`“${formatQuotation(a.directive.text)}” or “${formatQuotation(b.directive.text)}”`],
      tooltip: [`${formatPath(launch, a.source.path)}: ${formatConflict(launch, conflict, a, b)} Claude picks one.`],
      children: [a, b].map(({ source, directive }) => ({
        ...createFileNode(launch, source.result, packagesByPath.get(source.path)),
        ...getLocation(snapshot, source.path, directive.span),
        showsWarnings: false,
        details: [`“${formatQuotation(directive.text)}”`],
        tooltip: [`${formatPath(launch, source.path)}: “${formatQuotation(directive.text)}”`],
      })),
    };
  });
}
