// The skills that ship with Claude Code. They are not context items, but they use part of the listing budget.
import { getSettingReason } from '../customization-policy.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import releaseData from '../release-data.json' with { type: 'json' };
import { getVariableReason } from '../variables.ts';

export type BundledSkill = (typeof releaseData.bundledSkills)[number];

export function listBundledSkills({ settings, getVariable }: LaunchConfiguration): BundledSkill[] {
  const isDisabled = (setting: string, variable: string) =>
    getSettingReason(settings, setting) ?? getVariableReason(getVariable, variable);
  if (isDisabled('disableBundledSkills', 'CLAUDE_CODE_DISABLE_BUNDLED_SKILLS')) return [];
  const hasWorkflows = !isDisabled('disableWorkflows', 'CLAUDE_CODE_DISABLE_WORKFLOWS');
  return releaseData.bundledSkills.filter(({ requiresWorkflows }) => hasWorkflows || !requiresWorkflows);
}

/** Returns the names of the bundled skills and the built-in commands. */
export function listBuiltInNames(launch: LaunchConfiguration): string[] {
  const bundledNames = listBundledSkills(launch).map(({ name }) => name);
  const unlistedNames = bundledNames.length > 0 ? releaseData.unlistedBundledSkillNames : [];
  return [...bundledNames, ...unlistedNames, ...releaseData.builtInCommandNames];
}

/** Returns a placeholder with the length and display width of the skill's description. */
export function createPlaceholderDescription({ descriptionLength, lineBreakOffsets }: BundledSkill): string {
  const ends: number[] = [...lineBreakOffsets, descriptionLength];
  return ends.map((end, index) => 'x'.repeat(end - (ends[index - 1] ?? -1) - 1)).join('\n');
}
