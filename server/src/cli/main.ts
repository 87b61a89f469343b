import { InputError } from '../common/input-error.ts';
import { escapeControlCharactersInLines } from '../common/strings.ts';
import { CLAUDE_CODE_VERSION } from '../model/version.ts';
import { printLines } from './output.ts';
import { formatSuggestion } from './suggestion.ts';

declare const VERSION: string;

const EXIT_ERROR = 2;

const COMMON_HELP = `Every command takes --managed-dir DIR, and honours HOME and Claude Code's variables.
Exit 0 is success, 1 is findings, 2 is an error.
Results match recordings of Claude Code ${CLAUDE_CODE_VERSION}.`;

interface Command {
  HELP: string;
  /** Returns the exit code: 0 for success, 1 for findings, or undefined if the process keeps running. */
  runCommand(args: string[]): Promise<number | undefined>;
}

/** Each command is a separate chunk, so that none loads the code of the others. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ['explain', () => import('./explain.ts')],
  ['why', () => import('./why.ts')],
  ['check', () => import('./check.ts')],
  ['diff', () => import('./diff.ts')],
  ['map', () => import('./map.ts')],
  ['audit', () => import('./audit.ts')],
  ['exclude', () => import('./exclude.ts')],
  ['sessions', () => import('./sessions.ts')],
  ['hook', () => import('./hook.ts')],
  ['lsp', () => import('./lsp.ts')],
]);

async function runCommandLine([name = 'help', ...args]: string[]): Promise<number | undefined> {
  const printText = (text: string) => (printLines([text]), 0);
  if (name === '--version' || name === '-v') return printText(VERSION);
  if (['help', '--help', '-h'].includes(name)) return printText(await formatHelp(args[0]));

  const loadCommand = COMMANDS.get(name);
  if (!loadCommand) throw new InputError(`Unknown command “${name}”. ${formatSuggestion(name, [...COMMANDS.keys()])}`);
  if (args.includes('--help') || args.includes('-h')) return printText(await formatHelp(name));
  return (await loadCommand()).runCommand(args);
}

/** Returns the help of the command `name`, or of all commands if there is no such command. */
async function formatHelp(name = ''): Promise<string> {
  const loadCommand = COMMANDS.get(name);
  const commands = await Promise.all((loadCommand ? [loadCommand] : [...COMMANDS.values()]).map((load) => load()));
  const prefix = loadCommand ? '' : 'COMMAND [OPTIONS]\n\n';
  return `Usage: effective-context ${prefix}${commands.map(({ HELP }) => HELP).join('\n\n')}\n\n${COMMON_HELP}`;
}

function printError(error: NodeJS.ErrnoException): void {
  const isExpected = error instanceof InputError || error.code !== undefined;
  const text = (isExpected ? error.message : error.stack) ?? '';
  process.stderr.write(`effective-context: ${escapeControlCharactersInLines(text)}\n`);
}

// A reader such as `head` may close the pipe before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  process.exitCode = await runCommandLine(process.argv.slice(2));
} catch (error) {
  printError(error as NodeJS.ErrnoException);
  process.exitCode = EXIT_ERROR;
}
