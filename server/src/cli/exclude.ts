import { formatList } from '../common/strings.ts';
import {
  applyExclusion,
  planExclusion,
  WRITABLE_SCOPES,
  type AffectedFile,
  type ExcludePlan,
} from '../service/exclude.ts';
import { FLAG, parseArguments, parseChoice } from './arguments.ts';
import { formatText, printLines } from './output.ts';

export const HELP = `exclude [PATTERN...]
  Adds patterns to claudeMdExcludes, and shows what stops and starts loading.
  --package NAME   Exclude this dependency; can be repeated
  --dependencies   Exclude all dependency directories
  --scope SCOPE    local (default), project or user settings
  --cwd DIR        Where Claude Code starts (default: here)
  --remove         Remove the patterns
  --dry-run        Change nothing
  --force          Even if it turns off the project's own launch files`;

const OPTIONS = {
  cwd: { type: 'string' },
  scope: { type: 'string', default: 'local' },
  package: { type: 'string', multiple: true },
  dependencies: FLAG,
  remove: FLAG,
  'dry-run': FLAG,
  force: FLAG,
} as const;
const MAX_LISTED_PATTERNS = 10;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, OPTIONS);
  const { remove, force, 'dry-run': isDryRun } = values;
  const params = {
    launchDirectory: values.cwd,
    scope: parseChoice('scope', values.scope, WRITABLE_SCOPES),
    targets: positionals,
    packageNames: values.package,
    allDependencies: values.dependencies,
    remove,
    force,
  };
  const plan = isDryRun
    ? planExclusion(analysisHost.createSnapshot(), params)
    : await applyExclusion(analysisHost, params);
  printLines([
    ...(plan.changes.length === 0 ? formatUnchanged(plan, remove) : formatChanges(plan, remove, isDryRun)),
    ...plan.notes.map((note) => formatText(note, remove ? 'yellow' : 'dim')),
  ]);
  return 0;
}

function formatUnchanged({ settingsLabel, patterns }: ExcludePlan, isRemoval: boolean): string[] {
  const verb = isRemoval ? 'does not hold' : 'already holds';
  return [formatText(`${settingsLabel} ${verb} ${formatList(patterns, MAX_LISTED_PATTERNS)}.`)];
}

function formatChanges(plan: ExcludePlan, isRemoval: boolean, isDryRun: boolean): string[] {
  const { settingsLabel, changedPatterns, changes, rewrites, stops, starts } = plan;
  const [verb, pastTense, preposition] = isRemoval ? ['remove', 'Removed', 'from'] : ['add', 'Added', 'to'];
  const patternList = formatList(changedPatterns, isRemoval ? Infinity : MAX_LISTED_PATTERNS);
  const effect = [...formatFiles('Stops loading', stops), ...formatFiles('Starts loading', starts)];
  const updatesGitExclude = changes.length > 1 && !isDryRun;
  return [
    ...rewrites.map((rewrite) => formatText(rewrite, 'yellow')),
    formatText(`${isDryRun ? `Would ${verb}` : pastTense} ${patternList} ${preposition} ${settingsLabel}.`),
    ...(effect.length > 0 ? effect : ['No instruction file in this project is affected.']),
    ...(updatesGitExclude
      ? [formatText(`${settingsLabel} is new, and git's info/exclude keeps it out of commits.`, 'dim')]
      : []),
  ];
}

function formatFiles(heading: string, files: AffectedFile[]): string[] {
  const rows = files.map(({ label, packageLabel, isUnintended }) => {
    const owner = packageLabel ? packageLabel + (isUnintended ? ', which you import' : '') : 'your own';
    return `  ${formatText(label)}  ${formatText(owner, isUnintended ? 'yellow' : 'dim')}`;
  });
  return rows.length === 0 ? [] : [formatText(heading, 'bold'), ...rows];
}
