import { isSecretContent, isSecretFile, isWithheldFile, maskKeys } from '../claude-code/secrets.ts';
import { countLines } from '../common/line-index.ts';
import { formatCount } from '../common/strings.ts';
import type { LoadedResult } from '../model/load-result.ts';
import type { Host } from '../vfs/host.ts';

/**
 * - `withhold-non-markdown`: for output that can reach a log. It does not depend on detecting the secret.
 * - `withhold-detected`: for the editor, where the user can open the file anyway.
 * - `show`: `--show-secrets`.
 */
export type SecretPolicy = 'withhold-non-markdown' | 'withhold-detected' | 'show';

/** Returns a file's text for display. Every output that shows an instruction file's text gets it from here. */
export function getDisplayableText(
  host: Host,
  file: Pick<LoadedResult, 'path' | 'role' | 'text'>,
  policy: SecretPolicy = 'withhold-non-markdown',
): string {
  if (policy === 'show') return file.text;
  const formatPlaceholder = (reason: string) => `[${formatCount(countLines(file.text), 'line')} hidden: ${reason}]`;
  // The text of a past session can differ from the file on disk.
  if (isSecretFile(host, file.path) || isSecretContent(host.paths.toForwardSlashes(file.path), file))
    return formatPlaceholder('this file holds keys or credentials');
  if (policy === 'withhold-non-markdown' && isWithheldFile(host, file))
    return formatPlaceholder('this file is not Markdown; --show-secrets prints it');
  return maskKeys(file.text);
}
