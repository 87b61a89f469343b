import { resolve } from 'node:path';
import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import { InputError } from '../common/input-error.ts';
import { AnalysisHost } from '../service/analysis-host.ts';
import { formatSuggestion } from './suggestion.ts';

export const FLAG = { type: 'boolean', default: false } as const;

/** Parses a command's arguments, and creates the analysis host for `--managed-dir`, which every command accepts. */
export function parseArguments<Options extends ParseArgsOptionsConfig>(
  args: string[],
  commandOptions: Options,
  maxPositionals = Infinity,
) {
  const options = { ...commandOptions, 'managed-dir': { type: 'string' } } as const;
  validateOptions(args, options);
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const extra = positionals[maxPositionals];
  if (extra !== undefined) throw new InputError(`Unexpected argument “${extra}”. See --help.`);
  const managedDirectory = (values as { 'managed-dir'?: string })['managed-dir'];
  const machine = managedDirectory ? { managedDirectory: resolve(managedDirectory) } : {};
  return { values, positionals, analysisHost: new AnalysisHost({ machine }) };
}

export function parseChoice<Choice extends string>(option: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value);
  if (!choice) throw new InputError(`--${option} must be one of ${choices.join(', ')}, not “${value}”.`);
  return choice;
}

/** Reports the errors that `parseArgs` would, with messages that name the remedy. */
function validateOptions(args: string[], options: ParseArgsOptionsConfig): void {
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value, inlineValue } = token;
    if (!Object.hasOwn(options, name)) {
      const suggestion = formatSuggestion(
        rawName,
        Object.keys(options).map((known) => `--${known}`),
      );
      throw new InputError(`Unknown option ${rawName}. ${suggestion}`);
    }
    if (options[name]?.type === 'boolean') {
      if (value !== undefined) throw new InputError(`${rawName} takes no value.`);
    } else if (value === undefined || (!inlineValue && /^-./.test(value))) {
      throw new InputError(`${rawName} requires a value.`);
    }
  }
}
