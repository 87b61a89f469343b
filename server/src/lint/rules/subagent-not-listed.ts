import { findReferrers, isSupportingFile, lacksMetadata } from '../../analysis/definition-intent.ts';
import { findOwnDefinition } from '../../analysis/definitions.ts';
import { getDefinitionBody, getScalarText } from '../../claude-code/definitions/definition-document.ts';
import { truncateText } from '../../common/strings.ts';
import { createDisabledFix, editFile, type Fix } from '../../fixes/fix.ts';
import { isAccepted, moveDefinition } from '../../fixes/move-definition.ts';
import { createSlug } from '../../fixes/relocate.ts';
import { setDefinitionFields } from '../../fixes/repair-definition.ts';
import { DESCRIPTION_FALLBACK_LABELS, formatItemSkipReason } from '../../format/context-results.ts';
import type { DefinitionDocument, ItemSkipReason, SubagentDefinition } from '../../model/context-definition.ts';
import type { Project } from '../../workspace/project.ts';
import { createRepairFixes, formatYamlError, getDefinitionSpan } from '../definition-reports.ts';
import { defineRule, type Severity } from '../rule.ts';

const MAX_PROPOSAL_LENGTH = 200;

export const subagentNotListed = defineRule({
  meta: {
    code: 'subagent-not-listed',
    severity: 'warning',
    summary: "Claude Code rejects a subagent's file.",
    wholeFile: true,
    help: `A [subagent](skills.md#subagents) needs valid front matter with a \`name\` and a \`description\`, in a file below \`.claude/agents\`. Claude Code drops any other file without a message, and cannot delegate to it.

READMEs, templates, and files without front matter that are in a subdirectory or that a command names by path are not reported. Two files of one layer with the same \`name\` are info.

The fixes repair the front matter, add the missing fields, or move the file out of a misspelled directory. \`--fix\` never writes a description, and never activates a key such as \`permissionMode\` or \`hooks\`.`,
    messages: {
      notListed: 'The subagent {{name}} is not listed to the model, because {{reason}}.',
    },
  },
  checkDefinition(project, { definition, name, skipReason }) {
    if (definition.kind !== 'subagent' || !skipReason) return [];
    const severity = getSeverity(project, definition, skipReason);
    if (!severity) return [];
    return [
      {
        span: getDefinitionSpan(definition, 'field' in skipReason ? skipReason.field : 'name'),
        severity,
        messageId: 'notListed',
        data: { name, reason: formatReason(project, definition, skipReason) },
        fixes: () => createFixes(project, definition, skipReason),
      },
    ];
  },
});

function getSeverity(project: Project, definition: SubagentDefinition, reason: ItemSkipReason): Severity | undefined {
  // Overriding another layer's subagent is a documented feature.
  if (reason.kind === 'name-taken') {
    const used = findOwnDefinition(project, reason.by)?.definition;
    return used?.directory === definition.directory ? 'info' : undefined;
  }
  // Front matter that exceeds a limit of the parser gets `limit-reached`.
  if (reason.kind === 'missing-field' && definition.document?.frontMatter?.tooComplex) return undefined;
  if (!definition.defect || isSupportingFile(project, definition)) return undefined;
  const isPlainDocument =
    lacksMetadata(definition) && (reason.kind === 'misplaced' || findReferrers(project, definition).length > 0);
  return isPlainDocument || reason.kind === 'broken-link' ? 'info' : 'warning';
}

function formatReason({ launch }: Project, definition: SubagentDefinition, reason: ItemSkipReason): string {
  if (reason.kind !== 'missing-field' || definition.document?.frontMatter)
    return formatItemSkipReason(launch, reason, definition) + formatYamlError(definition);
  return lacksMetadata(definition)
    ? 'it has no front matter with a name and a description'
    : DESCRIPTION_FALLBACK_LABELS['unrecognized-front-matter'];
}

function createFixes(project: Project, definition: SubagentDefinition, reason: ItemSkipReason): Fix[] {
  const { document } = definition;
  if (reason.kind === 'misplaced') return moveDefinition(project, definition, reason.expected);
  if (!document || reason.kind === 'name-taken') return [];
  const isParsed = document.frontMatter !== undefined || lacksMetadata(definition);
  if (reason.kind === 'missing-field' && isParsed) return [addMissingFields(definition, document)];
  return reason.kind === 'invalid-name' ? [] : createRepairFixes(definition);
}

function addMissingFields({ path, name: fileName }: SubagentDefinition, document: DefinitionDocument): Fix {
  const name = createSlug(fileName);
  const nameField: Record<string, string> = getScalarText(document, 'name') ? {} : { name };
  const createFix = (title: string, values: Record<string, string>, isSafe: boolean): Fix => ({
    title,
    changes: editFile(path, ...setDefinitionFields(document, values)),
    isSafe,
    isResolved: (after) => isAccepted(after, path),
  });
  if (getScalarText(document, 'description')) return createFix(`Add name: ${name}`, nameField, true);

  const title = nameField.name ? 'Add a name and a description' : 'Add a description';
  const createDescriptionFix = (description: string) =>
    description.trim() === ''
      ? createDisabledFix(title, 'Enter a description.')
      : createFix(title, { ...nameField, description: description.trim() }, false);
  const firstLine = /^\p{L}.*/mu.exec(getDefinitionBody(document))?.[0] ?? name;
  const value = truncateText(firstLine, MAX_PROPOSAL_LENGTH);
  const prompt = 'Describe when Claude should delegate to this subagent.';
  return { ...createDescriptionFix(value), input: { prompt, value, createFix: createDescriptionFix } };
}
