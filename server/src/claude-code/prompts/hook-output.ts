// Predicts what a hook adds to the context, for commands that only print files or literal text. Nothing is run.
import type { PromptResult } from '../../model/context.ts';
import { getStringAt, getStringsAt, getValueAt } from '../../syntax/json.ts';
import { expandVariables, splitShellWords } from '../../syntax/shell-words.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import releaseData from '../release-data.json' with { type: 'json' };
import { createOutputPreview } from '../truncation.ts';

export type HookOutput = Pick<PromptResult, 'text' | 'truncation' | 'sourceFiles' | 'skipReason'>;

/** For the other events, only `additionalContext` in JSON output reaches the model. */
const PLAIN_TEXT_EVENTS = ['SessionStart', 'UserPromptSubmit'];
const DISCARDS_ERRORS = / 2> ?\/dev\/null$/;
const IGNORES_FAILURE = / \|\| (?:true|:|exit 0)$/;

/** Returns undefined if the output of `hook` cannot be known without running it. */
export function predictHookOutput(
  launch: LaunchConfiguration,
  event: string,
  hook: unknown,
  pluginRoot?: string,
): HookOutput | undefined {
  const command = getStringAt(hook, 'command')?.trim() ?? '';
  const [program, ...args] = parseCommand(launch, hook, command, pluginRoot) ?? [];
  if (args.length === 0 || args[0]?.startsWith('-')) return undefined;
  // Shells differ in whether `echo` interprets escapes.
  if (program === 'echo') return command.includes('\\') ? undefined : extractContext(event, args.join(' '));
  if (program !== 'cat' || args.some((argument) => argument.startsWith('-'))) return undefined;

  const sourceFiles = args.map((argument) => launch.host.paths.resolve(launch.cwd, argument));
  let output = '';
  for (const file of sourceFiles) {
    const content = launch.host.fs.readFile(file);
    if (!content.problem) output += content.text;
    else if (content.problem === 'too-large' || content.problem === 'special') return undefined;
    else if (!IGNORES_FAILURE.test(command)) return { sourceFiles, skipReason: { kind: 'hook-file-unreadable', file } };
  }
  return { sourceFiles, ...extractContext(event, output) };
}

function parseCommand({ host, cwd }: LaunchConfiguration, hook: unknown, command: string, pluginRoot?: string) {
  const variables = new Map(Object.entries({ HOME: host.home, PWD: cwd, CLAUDE_PROJECT_DIR: cwd }));
  if (pluginRoot) variables.set('CLAUDE_PLUGIN_ROOT', pluginRoot);
  if (getValueAt(hook, 'args') === undefined) {
    return splitShellWords(command.replace(IGNORES_FAILURE, '').replace(DISCARDS_ERRORS, ''), variables);
  }
  const words = [command, ...getStringsAt(hook, 'args')].map((word) => expandVariables(word, variables));
  return words.every((word) => word !== undefined) ? words : undefined;
}

function extractContext(event: string, output: string): HookOutput {
  const text = getContextText(event, output.trim());
  if (!text) return { skipReason: { kind: 'no-hook-output' } };
  const limit = releaseData.hookOutputLimit;
  if (text.length <= limit) return { text };
  return { text: createOutputPreview(text), truncation: { fullLength: text.length, limit } };
}

/** Output in braces is parsed as JSON, and is discarded if that fails. */
function getContextText(event: string, output: string): string | undefined {
  if (!output.startsWith('{') || !output.endsWith('}')) return PLAIN_TEXT_EVENTS.includes(event) ? output : undefined;
  try {
    const specific = getValueAt(JSON.parse(output), 'hookSpecificOutput');
    return getStringAt(specific, 'hookEventName') === event ? getStringAt(specific, 'additionalContext') : undefined;
  } catch {
    return undefined;
  }
}
