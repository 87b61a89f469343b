import { isExampleOrArchive } from '../../analysis/definition-intent.ts';
import { findBudgetOverrun, type BudgetOverrun } from '../../analysis/listing-overrun.ts';
import { getProjectListings } from '../../analysis/definitions.ts';
import { findField } from '../../claude-code/definitions/definition-document.ts';
import { getEffectiveSetting } from '../../claude-code/settings.ts';
import { formatCount, formatNumber } from '../../common/strings.ts';
import type { Fix } from '../../fixes/fix.ts';
import { createSettingsFix, getSettingsPath } from '../../fixes/settings-file.ts';
import { DESCRIPTION_FALLBACK_LABELS } from '../../format/context-results.ts';
import type { SkillDefinition } from '../../model/context-definition.ts';
import type { ListedResult } from '../../model/context.ts';
import { setJsonValue } from '../../syntax/json-edits.ts';
import type { Project } from '../../workspace/project.ts';
import { createRepairFixes, formatYamlError, getDefinitionSpan } from '../definition-reports.ts';
import { defineRule, type Report } from '../rule.ts';

const MAX_NAMED_ENTRIES = 3;
const LENGTH_SETTING = 'skillListingMaxDescChars';

const messages = {
  replaced: 'Claude Code lists {{name}} with the first line of its body instead of its description: {{reason}}.',
  closedEarly:
    'Claude Code cuts the description of {{name}} here: front matter ends at the first ---, even inside a line.',
  tooLong:
    'Claude Code cuts the description of {{name}} from {{length}} to {{limit}} characters. Shorten it, and put when to use it first.',
  overBudget:
    'On {{model}}, the skill listing needs {{required}} characters{{bundled}} and its budget is {{limit}}, so Claude Code {{effect}}. The largest entries are {{largest}}. Shorten descriptions, or set disable-model-invocation on skills that only you invoke.',
};
type DescriptionReport = Report<keyof typeof messages>;

export const skillDescriptionLost = defineRule({
  meta: {
    code: 'skill-description-lost',
    severity: 'warning',
    summary: "The model gets only a part of a skill's description, or none of it.",
    wholeFile: true,
    help: `The model decides from a skill's description whether to invoke it.

| Cause | Result | Fix |
| --- | --- | --- |
| Front matter that is invalid, not closed or not on line 1 | The body's first line is listed, and the other keys are lost | Repair the front matter |
| \`---\` inside the description | The rest is lost | Repair the front matter |
| Over 1,536 characters, including \`when_to_use\` | The end is cut | Shorten it, or raise \`skillListingMaxDescChars\` |
| The listing exceeds its [budget](skills.md#the-listing-budget) | Descriptions are shortened or dropped | Shorten or hide skills, or raise \`skillListingBudgetFraction\` |

The budget has one finding for the project, on its largest entry. It is info if the listing fits the selected model, which is the default model unless settings name another, and exceeds only a smaller model's budget.

\`--fix\` repairs front matter, unless that would activate a key such as \`allowed-tools\` or \`hooks\`. The quick fix names those keys in its title.`,
    messages,
  },
  checkDefinition(project, result) {
    const { definition } = result;
    if (result.skipReason || definition.kind === 'subagent') return [];
    const overrun = findBudgetOverrun(project);
    const overrunReports =
      overrun?.reportedPath === definition.path ? [reportOverrun(project, definition, overrun)] : [];
    const fileReports = [...checkFrontMatter(definition, result.name), ...checkLength(project, result)];
    return isExampleOrArchive(project, definition) ? overrunReports : [...fileReports, ...overrunReports];
  },
});

function checkFrontMatter(definition: SkillDefinition, name: string): DescriptionReport[] {
  const { descriptionFallback, document } = definition;
  const fixes = () => createRepairFixes(definition);
  if (descriptionFallback && descriptionFallback !== 'no-description') {
    const reason = DESCRIPTION_FALLBACK_LABELS[descriptionFallback] + formatYamlError(definition);
    return [
      { span: getDefinitionSpan(definition, 'description'), messageId: 'replaced', data: { name, reason }, fixes },
    ];
  }
  const end = document?.frontMatter?.yaml.end ?? 0;
  const isClosedEarly =
    findField(document, 'description')?.valueSpan.end === end && /^-+ *[^\s-]/.test(document!.content.text.slice(end));
  return isClosedEarly ? [{ span: { start: end, end: end + 3 }, messageId: 'closedEarly', data: { name }, fixes }] : [];
}

function checkLength(project: Project, { definition, name, truncation }: ListedResult): DescriptionReport[] {
  const limit = getProjectListings(project).budget.maxDescriptionLength;
  if (!truncation || truncation.cause === 'name-only' || truncation.fullLength <= limit) return [];
  return [
    {
      span: getDefinitionSpan(definition, 'description'),
      // A user who sets the limit accepts that descriptions are cut.
      severity: getEffectiveSetting(project.launch.settings, LENGTH_SETTING) ? 'info' : undefined,
      messageId: 'tooLong',
      subject: 'length-limit',
      data: { name, length: formatNumber(truncation.fullLength), limit: formatNumber(limit) },
      fixes: () => [
        {
          ...setProjectSetting(project, LENGTH_SETTING, truncation.fullLength),
          isResolved: (after) => getProjectListings(after).budget.maxDescriptionLength >= truncation.fullLength,
        },
      ],
    },
  ];
}

function reportOverrun(project: Project, definition: SkillDefinition, overrun: BudgetOverrun): DescriptionReport {
  const { model, isSelected, budget, entries } = overrun;
  const droppedCount = entries.filter(({ listedLength }) => listedLength === 0).length;
  const largest = entries
    .slice(0, MAX_NAMED_ENTRIES)
    .map(({ name, fullLength }) => `${name} (${formatNumber(fullLength)})`);
  const fraction = Math.ceil((1000 * (budget.required + 1)) / (model.contextWindow * model.charactersPerToken)) / 1000;
  return {
    span: getDefinitionSpan(definition, 'description'),
    severity: isSelected ? undefined : 'info',
    messageId: 'overBudget',
    subject: 'listing-budget',
    isProjectWide: true,
    data: {
      model: isSelected ? model.id : `${model.id}, which this project does not select`,
      required: formatNumber(budget.required),
      bundled: budget.bundled > 0 ? ` (${formatNumber(budget.bundled)} for the bundled skills)` : '',
      limit: formatNumber(budget.limit),
      effect: `${droppedCount === entries.length ? 'drops' : 'shortens'} ${formatCount(entries.length, 'description')}`,
      largest: largest.join(', '),
    },
    fixes: () => [
      {
        ...setProjectSetting(project, 'skillListingBudgetFraction', fraction),
        note: `Every session then gets a listing of ${formatNumber(budget.required)} characters.`,
        isResolved: (after) => findBudgetOverrun(after)?.model.id !== model.id,
      },
    ],
  };
}

function setProjectSetting({ launch }: Project, key: string, value: number): Fix {
  const file = { path: getSettingsPath(launch, 'project'), scope: 'project' } as const;
  const title = `Set ${key} to ${value} in project settings`;
  return createSettingsFix(launch, file, title, (text) => [setJsonValue(text, [key], value)]);
}
