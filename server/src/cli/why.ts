import { InputError } from '../common/input-error.ts';
import { formatCount } from '../common/strings.ts';
import type { InstructionMatch, InstructionQuote, PairsResult, SearchResult } from '../service/search.ts';
import { FLAG, parseArguments } from './arguments.ts';
import { CONTEXT_OPTIONS, parseContextParams } from './context-options.ts';
import { formatText, printJson, printLines } from './output.ts';

export const HELP = `why "TEXT" [FILE]
why --pairs [FILE]
  Finds the instruction with the words of TEXT, loaded or not, and shows why Claude may ignore it after reading FILE.
  --pairs          List the loaded instructions that speak of the same subject, in pairs
  --json           As JSON
  --text           Only the quotes, as PATH:LINE: TEXT
  --all            List more matches, related instructions and pairs
  --cwd, --add-dir, --subagent, --via, --model and --show-secrets are as for explain.`;

const OPTIONS = {
  ...CONTEXT_OPTIONS,
  pairs: FLAG,
  json: FLAG,
  text: FLAG,
  all: FLAG,
  'show-secrets': FLAG,
} as const;

const STEP_INDENT = '     ';

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, OPTIONS);
  if (values.json && values.text) throw new InputError('--json and --text cannot be combined.');
  const text = values.pairs ? '' : positionals.shift();
  if (text === undefined) throw new InputError('why requires TEXT: a few words of the instruction, in quotes.');
  const [filePath, extra] = positionals;
  if (extra !== undefined) throw new InputError(`Unexpected argument “${extra}”. Put TEXT in quotes, or see --help.`);
  const analysis = analysisHost.getSnapshot();
  const params = {
    ...parseContextParams(values, filePath),
    showSecrets: values['show-secrets'],
    showAll: values.all,
  };
  const result = await (values.pairs
    ? analysis.getRelatedPairs(params)
    : analysis.searchInstructions({ ...params, text }));
  if (values.json) printJson(result);
  else if (values.text) printLines(formatQuotesOnly(result));
  else
    printLines([
      ...result.notes.map(({ message }) => formatText(`! ${message}`, 'yellow')),
      ...formatResult(result, values.all),
    ]);
  return 0;
}

function formatQuotesOnly(result: SearchResult | PairsResult): string[] {
  const format = (quote: InstructionQuote) => formatText(`${formatLocation(quote)}: ${quote.text}`);
  if ('pairs' in result) return result.pairs.flatMap(({ a, b }) => [format(a), format(b), '']).slice(0, -1);
  return result.matches.map(format);
}

function formatResult(result: SearchResult | PairsResult, showsAll: boolean): string[] {
  const isPairs = 'pairs' in result;
  const blocks = isPairs
    ? result.pairs.map(({ a, b }) => [formatQuote(a), formatQuote(b)])
    : result.matches.map(formatMatch);
  if (blocks.length === 0)
    return isPairs ? ['No two instructions in this context speak of the same subject.'] : formatNoMatch(result);
  const omitted = isPairs
    ? formatCount(result.omittedCount, 'more pair')
    : formatCount(result.omittedCount, 'more match', 'more matches');
  if (result.omittedCount > 0) blocks.push([formatText(`${omitted}${showsAll ? '' : ' (--all lists more)'}`, 'dim')]);
  return blocks.flatMap((lines, index) => (index === 0 ? lines : ['', ...lines]));
}

function formatMatch(match: InstructionMatch): string[] {
  const { display, related } = match;
  const fixes = match.fixes.map((fix) => `${STEP_INDENT}Fix: ${formatText(fix)}`);
  const loadStatus = formatText(display.loadStatus, display.isFileLoaded ? 'green' : 'yellow');
  return [
    `${formatText(formatLocation(match), 'bold')}  ${formatText(match.text)}`,
    `  1. ${loadStatus} ${formatText(display.loadReason)}`,
    ...(display.isFileLoaded ? [] : fixes),
    `  2. ${formatText(display.part, display.isStripped ? 'yellow' : undefined)} ${display.compaction ?? ''}`.trimEnd(),
    ...(display.isFileLoaded ? fixes : []),
    `  3. ${related.length > 0 ? 'On the same subject in this context:' : 'Nothing else in this context speaks of the same subject.'}`,
    ...related.map((quote) => STEP_INDENT + formatQuote(quote)),
    `  4. ${display.competition}`,
    `${STEP_INDENT}${formatText(display.enforcement)}`,
  ];
}

function formatNoMatch({ related, suggestedFiles }: SearchResult): string[] {
  return [
    formatText('No instruction matches, loaded or not.', 'bold'),
    'To give Claude this instruction, add it to:',
    ...suggestedFiles.map(
      ({ display, reason }) => `  ${formatText(display.label)}  ${formatText(`loads ${reason}`, 'dim')}`,
    ),
    ...(related.length > 0 ? ['', 'On the same subject in this context:'] : []),
    ...related.map((quote) => `  ${formatQuote(quote)}`),
  ];
}

function formatQuote(quote: InstructionQuote): string {
  return `${formatText(formatLocation(quote), 'dim')}  ${formatText(quote.text)}`;
}

function formatLocation({ display, line }: InstructionQuote): string {
  return `${display.label}:${line}`;
}
