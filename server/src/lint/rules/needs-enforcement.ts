import { isEnforced, isPartlyDenied } from '../../analysis/enforcement.ts';
import { getDirectives } from '../../analysis/file-directives.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { memoizeWeak, uniqueBy } from '../../common/memoize.ts';
import { formatList } from '../../common/strings.ts';
import { findEnforcement, removeArgumentValues, type Enforcement } from '../../directives/enforcement.ts';
import type { Directive } from '../../directives/sentences.ts';
import type { Fix } from '../../fixes/fix.ts';
import { createSettingsFix, getSettingsPath, type WritableScope } from '../../fixes/settings-file.ts';
import { getImportRoot, type Layer, type LoadedResult } from '../../model/load-result.ts';
import { addJsonItems } from '../../syntax/json-edits.ts';
import { getMirroredPaths } from '../directive-sources.ts';
import { defineRule } from '../rule.ts';

/** The settings scope that applies to the same users as a file of each layer. */
const SETTINGS_SCOPES: Partial<Record<Layer, WritableScope>> = {
  user: 'user',
  project: 'project',
  local: 'local',
  memory: 'local',
};

export const needsEnforcement = defineRule({
  meta: {
    code: 'needs-enforcement',
    severity: 'hint',
    summary: 'A "never run" or "never read" belongs in `permissions.deny` or a hook.',
    help: `An instruction is a request, and Claude can still run the command or read the file. A permission rule or a hook blocks it.
The rule is quiet if a \`deny\` or \`ask\` rule covers the target, or if a \`PreToolUse\` hook names it in its \`if\`, its command or its script.

The quick fix adds a deny rule, if the prohibition has no condition and its file loads at launch.`,
    messages: {
      unenforced:
        'An instruction cannot prevent Claude from {{action}} {{targets}}. Add a rule to permissions.deny or permissions.ask, or a PreToolUse hook.',
    },
  },
  checkProse(project, { path, result }) {
    const { launch } = project;
    if (getMirroredPaths(project).has(path)) return [];
    return getProhibitions(getDirectives(launch, result)).flatMap(({ span, action, targets }) => {
      const unenforced = targets.filter(
        ({ written, denyRule }) =>
          !isEnforced(launch, action, written) && (denyRule ?? !isPartlyDenied(launch, written)),
      );
      if (unenforced.length === 0 && targets.length > 0) return [];
      const names = formatList(unenforced.map(({ written }) => `\`${removeArgumentValues(written)}\``));
      return {
        span,
        messageId: 'unenforced',
        data: { action: action === 'run' ? 'running' : 'reading', targets: names || 'this' },
        fixes: () => createDenyFix(launch, result, unenforced),
      };
    });
  },
});

/** Returns each prohibition of a file once, preferring the occurrence that has a deny rule. */
const getProhibitions = memoizeWeak((directives: readonly Directive[]) => {
  const prohibitions = directives.flatMap((directive) => {
    const enforcement = findEnforcement(directive);
    return enforcement ? { ...enforcement, span: directive.span } : [];
  });
  const getRank = ({ targets }: Enforcement) => (targets.some(({ denyRule }) => denyRule) ? 0 : 1);
  return uniqueBy(
    prohibitions.toSorted((a, b) => getRank(a) - getRank(b)),
    ({ action, targets, span }) => `${action} ${targets.map(({ written }) => written).join('\n') || span.start}`,
  );
});

function createDenyFix(launch: LaunchConfiguration, result: LoadedResult, targets: Enforcement['targets']): Fix[] {
  const scope = SETTINGS_SCOPES[getImportRoot(result).layer];
  const rules = targets.flatMap(({ denyRule }) => denyRule ?? []);
  // A deny rule applies everywhere, but a file that loads on a read applies to some paths only.
  if (!scope || rules.length === 0 || result.when !== 'launch') return [];
  const title = `Add ${formatList(rules)} to permissions.deny in ${scope} settings`;
  const file = { path: getSettingsPath(launch, scope), scope };
  return [createSettingsFix(launch, file, title, (text) => addJsonItems(text, ['permissions', 'deny'], rules))];
}
