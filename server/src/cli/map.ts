import page from '../../../webview/index.html';
import { InputError } from '../common/input-error.ts';
import { exportContextMap } from '../service/map-export.ts';
import { FLAG, parseArguments } from './arguments.ts';
import { CONTEXT_OPTIONS, parseContextParams } from './context-options.ts';
import { formatRelativePath, formatText, printJson, printLines } from './output.ts';

export const HELP = `map [FILE]
  Draws what fills the context after reading FILE, and what a read adds in each directory.
  --html OUTPUT    Write one self-contained page; replaces only an earlier export
  --json           Print the numbers as JSON
  Takes --cwd, --add-dir, --subagent, --via and --model, as explain does.`;

const OPTIONS = { ...CONTEXT_OPTIONS, html: { type: 'string' }, json: FLAG } as const;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, OPTIONS, 1);
  if (values.html === '') throw new InputError('--html requires a value.');
  if (!values.html && !values.json)
    throw new InputError('Specify --html OUTPUT for the page, or --json for the numbers.');
  const map = await analysisHost.getSnapshot().getContextMap(parseContextParams(values, positionals[0]));
  const outputPath = values.html && (await exportContextMap(analysisHost, map, page, values.html));
  if (values.json) printJson(map);
  else if (outputPath) printLines([formatText(`Wrote ${formatRelativePath(outputPath)}.`)]);
  return 0;
}
