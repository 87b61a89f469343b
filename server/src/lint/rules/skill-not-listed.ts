import { findReferrers, isSupportingFile, lacksMetadata } from '../../analysis/definition-intent.ts';
import { findOwnDefinition, getProjectListings } from '../../analysis/definitions.ts';
import { getDefinitionBody } from '../../claude-code/definitions/definition-document.ts';
import { moveDefinition } from '../../fixes/move-definition.ts';
import { formatItemSkipReason } from '../../format/context-results.ts';
import type { ItemSkipReason } from '../../model/context-definition.ts';
import type { ListingDefinition } from '../../model/context.ts';
import type { Project } from '../../workspace/project.ts';
import { createRepairFixes, getDefinitionSpan } from '../definition-reports.ts';
import { defineRule, type Severity } from '../rule.ts';

export const skillNotListed = defineRule({
  meta: {
    code: 'skill-not-listed',
    severity: 'warning',
    summary: 'A skill or command is not listed to the model because of its location, name or size.',
    wholeFile: true,
    help: `Claude Code finds a [skill](skills.md#skills-and-commands) only at \`.claude/skills/NAME/SKILL.md\`. It does not list:

- a flat file, such as \`.claude/skills/deploy.md\`
- a skill in a category directory, such as \`.claude/skills/ops/deploy/SKILL.md\`
- \`skill.md\` on a case-sensitive file system
- a file in a misspelled directory, such as \`.claude/skill\` or \`.claude/command\`
- a skill whose name another layer takes, or that is unreadable or too large

Skills that you [hide](skills.md#hiding-a-skill), supporting files, READMEs, templates and archived skills are not reported. These are info: a broken symlink, an outdated copy of a listed skill, and a plain Markdown file whose path your instructions name.

The fix moves the skill with its supporting files. \`--fix\` moves a single file, unless that would break a reference or activate a key such as \`allowed-tools\`.`,
    messages: {
      notListed: 'The {{kind}} {{name}} is not listed to the model, because {{reason}}.',
      letterCase:
        'The {{kind}} {{name}} is not listed to the model on a case-sensitive file system, as on Linux, because {{reason}}.',
    },
  },
  checkDefinition(project, { definition, name, skipReason }) {
    if (definition.kind === 'subagent' || !skipReason) return [];
    const severity = getSeverity(project, definition, skipReason);
    if (!severity || (definition.defect && isSupportingFile(project, definition))) return [];
    const differsInCase =
      skipReason.kind === 'misplaced' && skipReason.expected.toLowerCase() === definition.path.toLowerCase();
    return [
      {
        span: getDefinitionSpan(definition),
        severity,
        messageId: differsInCase ? 'letterCase' : 'notListed',
        data: { kind: definition.kind, name, reason: formatItemSkipReason(project.launch, skipReason, definition) },
        fixes: () => {
          if (skipReason.kind === 'misplaced') return moveDefinition(project, definition, skipReason.expected);
          return skipReason.kind === 'invalid-front-matter' ? createRepairFixes(definition) : [];
        },
      },
    ];
  },
});

/** Returns undefined for a reason that the author chose, such as a setting. */
function getSeverity(project: Project, definition: ListingDefinition, reason: ItemSkipReason): Severity | undefined {
  switch (reason.kind) {
    case 'misplaced':
      return findOwnDefinition(project, reason.expected) || isReadByPath(project, definition) ? 'info' : 'warning';
    case 'name-taken':
      return getPrecedenceSeverity(project, definition, reason.by);
    // An installer can create the target, and a plugin's command without a description is often a supporting file.
    case 'broken-link':
    case 'missing-field':
      return 'info';
    case 'built-in-name':
    case 'invalid-name':
    case 'invalid-front-matter':
    case 'size-limit':
    case 'special':
    case 'unreadable':
      return 'warning';
    default:
      return undefined;
  }
}

function isReadByPath(project: Project, definition: ListingDefinition): boolean {
  return lacksMetadata(definition) && findReferrers(project, definition).length > 0;
}

/** Within one layer, a skill usually replaces the command of the same name on purpose. */
function getPrecedenceSeverity(project: Project, definition: ListingDefinition, usedPath: string) {
  const used = getProjectListings(project).listings.find((result) => result.definition.path === usedPath)?.definition;
  if (getDefinitionBody(used?.document) === getDefinitionBody(definition.document)) return undefined;
  return used?.origin.layer === definition.origin.layer ? 'info' : 'warning';
}
