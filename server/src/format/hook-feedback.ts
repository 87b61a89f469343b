// The text that the model gets after it has written a file with warnings.
import { escapeControlCharacters, formatCount, truncateText } from '../common/strings.ts';

export interface HookFeedback {
  /** The file's path for display. */
  label: string;
  /** The first few warnings, in the file's order. */
  warnings: HookWarning[];
  warningCount: number;
}

export interface HookWarning {
  code: string;
  line: number;
  message: string;
  /** The title of the preferred fix. */
  fix?: string;
}

const MAX_MESSAGE_LENGTH = 400;
const MAX_TITLE_LENGTH = 200;

export function formatHookFeedback({ label, warnings, warningCount }: HookFeedback): string {
  const omittedCount = warningCount - warnings.length;
  const lines = [
    `effective-context found ${formatCount(warningCount, 'warning')} in ${label}. Correct those that your edit caused, and tell the user about the others.`,
    ...warnings.map(formatWarning),
    ...(omittedCount > 0 ? [`\`effective-context check\` lists the other ${omittedCount}.`] : []),
  ];
  // Claude Code wraps this text in a tag, which a quotation must not close.
  return lines.map((line) => escapeControlCharacters(line).replaceAll('</', '<\\/')).join('\n');
}

function formatWarning({ code, line, message, fix }: HookWarning): string {
  const remedy = fix ? ` Fix: ${truncateText(fix, MAX_TITLE_LENGTH)}` : '';
  return `- Line ${line} (${code}): ${truncateText(message, MAX_MESSAGE_LENGTH)}${remedy}`;
}
