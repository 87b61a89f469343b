import { findJsonNode, getNodeSpan } from '../syntax/json-edits.ts';
import { getStringsAt } from '../syntax/json.ts';
import type { SettingsFile } from '../claude-code/settings.ts';
import type { Span } from '../common/span.ts';

/** Returns the entries of `claudeMdExcludes` that satisfy `predicate`. `span` includes the quotes. */
export function locateExcludeEntries(
  { text, values }: SettingsFile,
  predicate: (pattern: string) => boolean = () => true,
): { pattern: string; span: Span }[] {
  // The ranges need a second parse, which most files can skip.
  if (!getStringsAt(values, 'claudeMdExcludes').some(predicate)) return [];
  const nodes = findJsonNode(text, ['claudeMdExcludes'])?.children ?? [];
  return nodes.flatMap((node) =>
    node.type === 'string' && predicate(node.value as string)
      ? [{ pattern: node.value as string, span: getNodeSpan(node) }]
      : [],
  );
}
