import { InputError } from '../common/input-error.ts';
import { FINDING_CODES, fixFindings, updateBaseline } from '../service/check.ts';
import { FLAG, parseArguments, parseChoice } from './arguments.ts';
import { formatCheckResult } from './check-text.ts';
import { printDocument, printJson, printLines } from './output.ts';
import { formatSuggestion } from './suggestion.ts';

export const HELP = `check [DIR]
  Lints the instruction files and settings, and checks the budgets. Exits 1 on warnings and errors.
  --format FORMAT    text (default), json or sarif
  --json             Short for --format json
  --fix              Apply the safe fixes
  --all              List info and hints too, which the text otherwise counts by code
  --quiet            Leave out info and hints
  --code CODE        Only the findings with this code; can be repeated, or a list with commas
  --update-baseline  Accept the current findings, so that only new ones are reported
  --no-baseline      Also report the findings that the baseline accepts
  --include-user     Also lint your user and managed files, and the directories above the repository`;

const OPTIONS = {
  format: { type: 'string', default: 'text' },
  json: FLAG,
  fix: FLAG,
  all: FLAG,
  quiet: FLAG,
  code: { type: 'string', multiple: true },
  'update-baseline': FLAG,
  'no-baseline': FLAG,
  'include-user': FLAG,
} as const;

const EXCLUSIVE_OPTIONS = [
  ['all', 'quiet'],
  ['update-baseline', 'no-baseline'],
  ['update-baseline', 'include-user'],
] as const;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, OPTIONS, 1);
  for (const [a, b] of EXCLUSIVE_OPTIONS)
    if (values[a] && values[b]) throw new InputError(`--${a} and --${b} cannot be combined.`);
  const format = values.json ? 'json' : parseChoice('format', values.format, ['text', 'json', 'sarif']);
  const params = {
    directory: positionals[0],
    includeUser: values['include-user'],
    codes: values.code?.flatMap((list) => list.split(',')).map(parseCode),
    ignoreBaseline: values['no-baseline'],
    quiet: values.quiet,
    sarif: format === 'sarif',
  };
  const createSnapshot = () => analysisHost.createSnapshot();
  const fixResult = values.fix ? await fixFindings(createSnapshot, params) : undefined;
  const result = values['update-baseline']
    ? {
        ...(await updateBaseline(createSnapshot, params)),
        fixed: fixResult?.fixed ?? [],
        notFixed: fixResult?.notFixed ?? [],
      }
    : (fixResult ?? (await analysisHost.getSnapshot().getFindings({ ...params, probeFixes: format === 'text' })));

  if (result.sarif) printDocument(result.sarif);
  else if (format === 'json') printJson(result);
  else printLines(formatCheckResult(result, values.all || params.codes !== undefined));
  return result.display.hasFailures ? 1 : 0;
}

function parseCode(text: string): string {
  const code = text.trim();
  if (FINDING_CODES.includes(code)) return code;
  throw new InputError(
    `Unknown finding code “${code}”. ${formatSuggestion(code, FINDING_CODES)}\nThe codes are: ${FINDING_CODES.join(', ')}.`,
  );
}
