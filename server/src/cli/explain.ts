import { InputError } from '../common/input-error.ts';
import { escapeControlCharactersInLines } from '../common/strings.ts';
import { FLAG, parseArguments } from './arguments.ts';
import { CONTEXT_OPTIONS, parseContextParams } from './context-options.ts';
import { formatContextReport } from './explain-text.ts';
import { printJson, printLines } from './output.ts';

export const HELP = `explain [FILE]
  Shows the instructions that Claude Code has in context after reading FILE, and what is missing.
  If FILE is a rule, it also lists the source files that the rule covers.
  --cwd DIR        Where Claude Code starts (default: here)
  --add-dir DIR    A directory added to the session; can be repeated
  --subagent NAME  The subagent that reads FILE (default: the main session)
  --via HOW        How FILE is accessed: read (default), write or shell
  --model NAME     The model, which sets the size limits (default: from the settings)
  --json           As JSON
  --text           As the assembled text
  --sections       Rank the sections of the loaded files by size
  --all            List every row, instead of folding long lists
  --show-secrets   Print imported files that are not Markdown, and do not mask keys`;

const OPTIONS = {
  ...CONTEXT_OPTIONS,
  json: FLAG,
  text: FLAG,
  sections: FLAG,
  all: FLAG,
  'show-secrets': FLAG,
} as const;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, OPTIONS, 1);
  if (values.json && values.text) throw new InputError('--json and --text cannot be combined.');
  if (values.sections && values.text) throw new InputError('--sections and --text cannot be combined.');
  const analysis = analysisHost.getSnapshot();
  const params = {
    ...parseContextParams(values, positionals[0]),
    showSecrets: values['show-secrets'],
    includeSections: values.sections,
    includeCoverage: true,
  };
  if (values.text) process.stdout.write(escapeControlCharactersInLines(await analysis.getAssembledContext(params)));
  else if (values.json) printJson(await analysis.getContext(params));
  else printLines(formatContextReport(await analysis.getContext(params), values.all));
  return 0;
}
