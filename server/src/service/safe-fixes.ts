// Applies the safe fixes for `check --fix`.
import { uniqueBy } from '../common/memoize.ts';
import type { Finding } from '../lint/rule.ts';
import { lintFileForCode } from '../lint/runner.ts';
import { createRecurrenceCheck, selectSafeFixes, type SelectedFix } from '../lint/select-safe-fixes.ts';
import { WriteError } from '../vfs/operations.ts';
import { WriteConflictError, writeToDisk, type FileWriter } from '../vfs/writer.ts';
import type { LintRun, PathError } from './lint-directory.ts';

export interface Fixed {
  title: string;
  /** The file of the finding. */
  path: string;
}

/** Bounds the retries for a file that keeps changing. A round applies any number of fixes. */
const MAX_ROUNDS = 20;

/**
 * Applies the safe fixes in rounds, because one fix can reveal the next finding. `lint` must read a new snapshot on
 * each call. A file that changed since its snapshot is retried in the next round.
 */
export async function applySafeFixes<Run extends LintRun>(
  lint: () => Run,
  write: FileWriter = writeToDisk,
): Promise<{ result: Run; fixed: Fixed[]; notFixed: PathError[] }> {
  let fixed: Fixed[] = [];
  const failures = new Map<string, string>();
  const conflicts = new Map<string, string>();
  let result = lint();
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const batch = selectSafeFixes(includeUnlistedFindings(result.findings)).filter(({ path }) => !failures.has(path));
    conflicts.clear();
    if (batch.length === 0) break;
    const written = [];
    for (const file of batch) {
      try {
        await write(
          result.host,
          file.fixes.flatMap(({ fix }) => fix.changes),
        );
        written.push(file);
      } catch (error) {
        if (!(error instanceof WriteError)) throw error;
        (error instanceof WriteConflictError ? conflicts : failures).set(file.path, error.reason);
      }
    }

    result = lint();
    const isStillReported = createResultCheck(result);
    for (const { path, fixes } of written)
      if (fixes.some(isStillReported)) failures.set(path, 'the finding is still reported after the fix');
    const resolved = written.flatMap(({ fixes }) => fixes).filter((entry) => !isStillReported(entry));
    fixed = fixed.concat(resolved.map(({ fix, finding }) => ({ title: fix.title, path: finding.path })));
  }
  return { result, fixed, notFixed: [...failures, ...conflicts].map(([path, reason]) => ({ path, reason })) };
}

/** A lint run lists a limited number of findings for each code and file. */
function includeUnlistedFindings(findings: readonly Finding[]): Finding[] {
  const fixable = findings.filter(({ fixes }) => fixes);
  return uniqueBy(fixable, ({ project, path, code }) => `${code} ${project.launch.cwd} ${path}`).flatMap(
    ({ project, path, code }) => lintFileForCode(project, path, code),
  );
}

function createResultCheck({ findings }: LintRun): (entry: SelectedFix) => boolean {
  const groups = Map.groupBy(findings, ({ path, code }) => `${code} ${path}`);
  return createRecurrenceCheck((path, code) => groups.get(`${code} ${path}`) ?? []);
}
