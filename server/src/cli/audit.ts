import { formatCount } from '../common/strings.ts';
import { FLAG, parseArguments } from './arguments.ts';
import { formatAuditResult, needsReview } from './audit-text.ts';
import { printJson, printLines } from './output.ts';
import { ProgressLine } from './progress-line.ts';

export const HELP = `audit [DIR...]
  Finds every checkout below the directories, with the instructions that its dependencies bring.
  Exits 1 when a foreign file or skill can load and was not kept.
  --json           As JSON`;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, { json: FLAG });
  const progress = new ProgressLine();
  const result = await analysisHost.getSnapshot().auditDependencies({
    directories: positionals.length > 0 ? positionals : ['.'],
    onProgress: (count, directory) =>
      progress.update(() => `Scanned ${formatCount(count, 'directory', 'directories')}: ${directory}`),
  });
  progress.clear();

  if (values.json) printJson(result);
  else printLines(formatAuditResult(result));
  return needsReview(result) ? 1 : 0;
}
