// The short reason in the row of a file that loads.
import type { Context } from '../../../claude-code/context.ts';
import { LAYER_LABELS } from '../../../format/load-result.ts';
import { formatShortPatterns } from '../../../format/short-reason.ts';
import type { LoadedResult } from '../../../model/load-result.ts';
import { classifyMissingScope } from '../../../syntax/declared-trigger.ts';

const MISSING_SCOPE_LABELS = { none: 'no paths', all: 'all paths', broken: 'broken paths' };

export function getShortLoadReason(context: Pick<Context, 'launch' | 'file'>, result: LoadedResult): string | string[] {
  const { importSite, role, layer, scoped, directory, document } = result;
  if (scoped)
    return formatShortPatterns(
      context,
      directory,
      scoped.pattern ? [scoped.pattern] : (document.scope?.patterns ?? []),
    );
  if (importSite) return 'imported';
  if (role === 'agents-md') return 'fallback';
  return role === 'rule' ? MISSING_SCOPE_LABELS[classifyMissingScope(document)] : LAYER_LABELS[layer];
}
