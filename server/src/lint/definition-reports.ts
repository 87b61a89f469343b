// The ranges and fixes that the rules about skills, commands and subagents share.
import { findOwnDefinition } from '../analysis/definitions.ts';
import { findField } from '../claude-code/definitions/definition-document.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import { editFile, type Fix } from '../fixes/fix.ts';
import { repairDefinitionFrontMatter } from '../fixes/repair-definition.ts';
import type { ListingDefinition } from '../model/context.ts';

/** Returns the line of the YAML error, or else the key `field`, or else the first non-blank line. */
export function getDefinitionSpan({ document }: ListingDefinition, field?: string): Span {
  const text = document?.content.text ?? '';
  const frontMatter = document?.frontMatter;
  if (frontMatter?.broken) return getLineSpan(text, Math.min(frontMatter.broken.offset, frontMatter.yaml.end - 1));
  const keySpan = field === undefined ? undefined : findField(document, field)?.keySpan;
  return keySpan ?? getLineSpan(text, text.length - text.trimStart().length);
}

/** Returns the YAML parser's message in parentheses, or an empty string for valid front matter. */
export function formatYamlError({ document }: ListingDefinition): string {
  const message = document?.frontMatter?.broken?.message;
  return message ? ` (${message.replace(/\.? *(?:\n|: ).*/s, '')})` : '';
}

export function createRepairFixes({ path, document }: ListingDefinition): Fix[] {
  const repair = document && repairDefinitionFrontMatter(document.content.text);
  if (!repair) return [];
  return [
    {
      title: 'Repair the front matter',
      changes: editFile(path, repair.edit),
      isSafe: repair.isCertain,
      needsPreview: !repair.isCertain,
      isResolved: (after) =>
        findField(findOwnDefinition(after, path)?.definition.document, 'description') !== undefined,
    },
  ];
}
