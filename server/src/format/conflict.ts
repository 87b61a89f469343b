import type { LoadedSource } from '../analysis/file-directives.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { maskSecrets } from '../claude-code/secrets.ts';
import { truncateText } from '../common/strings.ts';
import type { Conflict } from '../directives/conflicts.ts';
import { removeArgumentValues } from '../directives/enforcement.ts';
import type { Side } from '../directives/sources.ts';
import { formatPath } from './load-result.ts';

const MAX_QUOTATION_LENGTH = 240;
const COMMAND_WITH_VALUE = /^\S+ (?:.* )?(?:["']|--?[\w-]+[= ][^-]|\w+:\/\/)|^\w+=\S+ /;

/** Returns a sentence as written, without secrets and without the argument values of its commands. */
export function formatQuotation(text: string): string {
  const withoutValues = maskSecrets(text).replace(/`([^`]*)`/g, (span, code: string) =>
    COMMAND_WITH_VALUE.test(code) ? `\`${removeArgumentValues(code)} …\`` : span,
  );
  return truncateText(withoutValues, MAX_QUOTATION_LENGTH);
}

/** Describes a conflict from the point of view of `own`. */
export function formatConflict(
  launch: LaunchConfiguration,
  { topic }: Conflict<LoadedSource>,
  own: Side<LoadedSource>,
  other: Side<LoadedSource>,
): string {
  const location = other.source === own.source ? 'this file' : formatPath(launch, other.source.path);
  return `Conflict on the ${topic}: “${formatQuotation(own.directive.text)}” contradicts “${formatQuotation(other.directive.text)}” in ${location}.`;
}
