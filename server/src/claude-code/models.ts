import type { Model } from '../model/context.ts';
import { getStringAt } from '../syntax/json.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import releaseData from './release-data.json' with { type: 'json' };
import { getEffectiveSetting } from './settings.ts';
import { getVariableReason } from './variables.ts';

const SMALL_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
const LARGE_WINDOW_SUFFIX = /\[1m\]$/i;

const MODEL_ALIASES = new Map(Object.entries(releaseData.modelAliases));
/** Longest id first, because an id also matches with a date, a version or a provider's prefix added. */
const MODELS = Object.entries(releaseData.models).sort(([a], [b]) => b.length - a.length);

/** Returns the ids of the recorded models. */
export function listModelIds(): string[] {
  return Object.keys(releaseData.models);
}

export function findRecordedModel(name: string) {
  return MODELS.find(([id]) => name.toLowerCase().includes(id))?.[1];
}

/** Resolves the alias or id `name`. The default is the model that the environment or the settings select. */
export function resolveModel(launch: LaunchConfiguration, name = launch.model): Model {
  const { getVariable, settings } = launch;
  const selected =
    name ?? getVariable('ANTHROPIC_MODEL')?.value ?? getStringAt(getEffectiveSetting(settings, 'model'), 'value');
  const alias = (selected || 'default').trim().replace(LARGE_WINDOW_SUFFIX, '');
  const target =
    getVariable(`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`)?.value ??
    MODEL_ALIASES.get(alias.toLowerCase()) ??
    alias;
  const recorded = findRecordedModel(target);

  const getContextWindow = () => {
    const declared = recorded ? 0 : Number(getVariable('CLAUDE_CODE_MAX_CONTEXT_TOKENS')?.value);
    if (declared > 0) return declared;
    if (getVariableReason(getVariable, 'CLAUDE_CODE_DISABLE_1M_CONTEXT')) return SMALL_WINDOW;
    const hasSuffix = LARGE_WINDOW_SUFFIX.test(selected ?? '') || LARGE_WINDOW_SUFFIX.test(target);
    return hasSuffix ? LARGE_WINDOW : (recorded ?? releaseData.unknownModel).contextWindow;
  };
  const contextWindow = getContextWindow();
  return {
    id: target.replace(LARGE_WINDOW_SUFFIX, ''),
    contextWindow,
    charactersPerToken: (recorded ?? releaseData.unknownModel).charactersPerToken,
    isSmallWindow: contextWindow <= SMALL_WINDOW,
  };
}
