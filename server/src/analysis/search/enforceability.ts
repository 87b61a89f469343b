// Whether the settings enforce a matched instruction, or could.
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { findEnforcement } from '../../directives/enforcement.ts';
import { isEnforced } from '../enforcement.ts';
import { getPassageSentences, type Passage } from './passages.ts';

export interface Enforceability {
  /** `deny-rule` and `hook` name what could enforce it. `none`: it forbids no specific command or file. */
  status: 'enforced' | 'deny-rule' | 'hook' | 'none';
  /** The rules for `permissions.deny` that would forbid exactly the same. */
  denyRules: string[];
}

export function getEnforceability(launch: LaunchConfiguration, passage: Passage): Enforceability {
  const enforcement = getPassageSentences(passage).map(findEnforcement).find(Boolean);
  if (!enforcement) return { status: 'none', denyRules: [] };
  const { action, targets } = enforcement;
  const unenforced = targets.filter(({ written }) => !isEnforced(launch, action, written));
  if (targets.length > 0 && unenforced.length === 0) return { status: 'enforced', denyRules: [] };
  const denyRules = unenforced.flatMap(({ denyRule }) => denyRule ?? []);
  return { status: denyRules.length > 0 ? 'deny-rule' : 'hook', denyRules };
}
