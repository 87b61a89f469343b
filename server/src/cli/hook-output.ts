import { resolve } from 'node:path';
import { formatHookFeedback } from '../format/hook-feedback.ts';
import { parseArguments } from './arguments.ts';
import { printDocument } from './output.ts';

/** Prints the hook's JSON if the file at `filePath`, which is absolute or relative to `cwd`, has warnings. */
export async function printFeedback(args: string[], filePath: string, cwd: string): Promise<void> {
  const feedback = await parseArguments(args, {}, 0)
    .analysisHost.getSnapshot()
    .getHookFeedback({
      filePath: resolve(cwd, filePath),
      // `cwd` follows Claude's `cd` commands, and the variable does not.
      launchDirectory: resolve(process.env.CLAUDE_PROJECT_DIR || cwd),
    });
  if (feedback.warnings.length === 0) return;
  // Claude Code closes the pipe when the user interrupts the turn.
  process.stdout.on('error', () => {});
  printDocument({
    hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: formatHookFeedback(feedback) },
  });
}
