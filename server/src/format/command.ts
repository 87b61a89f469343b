import { maskSecrets } from '../claude-code/secrets.ts';
import { truncateText } from '../common/strings.ts';
import { removeArgumentValues } from '../directives/enforcement.ts';

const SCRIPT_PATH = /^[\w$~{}./\\-]+\.(?:sh|bash|zsh|py|rb|php|ps1|[cm]?[jt]s)$/;

/** Identifies a shell command by its script, or else by its program and options. Argument values may be secrets. */
export function formatCommandName(command: string): string {
  const words = command.replace(/["']/g, '').split(/[\s;]+/);
  return truncateText(maskSecrets(words.find((word) => SCRIPT_PATH.test(word)) ?? removeArgumentValues(command)));
}
