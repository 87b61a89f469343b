import { formatSarifLog } from '../format/sarif.ts';
import { computeFingerprints, resolveReportedPath } from '../lint/fingerprint.ts';
import { isFailure, type Finding } from '../lint/rule.ts';
import { RULES } from '../lint/rules/index.ts';
import { selectSafeFixes } from '../lint/select-safe-fixes.ts';
import type { Host } from '../vfs/host.ts';
import type { FileWriter } from '../vfs/writer.ts';
import { CONFIG_NAME } from '../workspace/configuration.ts';
import { assertValidBaselines, countStaleEntries, planBaselineUpdate, type BaselineUpdate } from './check-baseline.ts';
import { createBudgetReports, type BudgetReport } from './check-budgets.ts';
import { lintDirectory, type LintParams, type LintRun, type PathError } from './lint-directory.ts';
import { locateFindings, type LocatedFinding } from './locate-findings.ts';
import type { Fixed } from './safe-fixes.ts';
import type { Snapshot } from './snapshot.ts';

/** Validating a fix runs the engine, so `hasSafeFixes` considers only this many findings. */
const MAX_PROBED_FINDINGS = 20;

export const FINDING_CODES = RULES.map(({ meta }) => meta.code);

export interface CheckParams extends LintParams {
  /** Omits info and hint findings. */
  quiet?: boolean;
  /** Computes `display.hasSafeFixes`. */
  probeFixes?: boolean;
  /** Computes `sarif`. */
  sarif?: boolean;
}

export interface CheckResult {
  root: string;
  findings: LocatedFinding[];
  budgets: BudgetReport[];
  /** `acceptedCount` findings are omitted from `findings`, and `staleCount` entries match no finding. */
  baseline: { acceptedCount: number; staleCount: number; updates: BaselineUpdate[] };
  fixed: Fixed[];
  notFixed: PathError[];
  skipped: PathError[];
  /** The findings as a SARIF log. */
  sarif?: object;
  display: { hasFailures: boolean; hasSafeFixes: boolean };
}

export function getFindings(snapshot: Snapshot, params: CheckParams): CheckResult {
  return createCheckResult(runLint(snapshot, params), params);
}

/** Applies the safe fixes with `write`, by default to the disk, and returns the findings that remain. Baselined findings are fixed too. */
export async function fixFindings(
  createSnapshot: () => Snapshot,
  params: CheckParams,
  write?: FileWriter,
): Promise<CheckResult> {
  // The writer's libraries patch `fs` and install signal handlers, so only a command that writes loads them.
  const { applySafeFixes } = await import('./safe-fixes.ts');
  const lint = () => {
    const run = runLint(createSnapshot(), params);
    return { ...run, findings: [...run.findings, ...run.baselined], run };
  };
  const { result, fixed, notFixed } = await applySafeFixes(lint, write);
  return { ...createCheckResult(result.run, params), fixed, notFixed };
}

/** Writes the findings that `params` selects to the baseline files with `write`, and keeps all other entries. */
export async function updateBaseline(
  createSnapshot: () => Snapshot,
  params: CheckParams,
  write?: FileWriter,
): Promise<CheckResult> {
  const { retryOnConflict, writeToDisk } = await import('../vfs/writer.ts');
  const updates = await retryOnConflict(async () => {
    const run = runLint(createSnapshot(), params, Infinity);
    const { operations, updates } = planBaselineUpdate(run, params.quiet);
    await (write ?? writeToDisk)(run.host, operations);
    return updates;
  });
  const result = getFindings(createSnapshot(), params);
  return { ...result, baseline: { ...result.baseline, updates } };
}

function runLint(snapshot: Snapshot, params: LintParams, maxPerCode?: number): LintRun {
  const run = lintDirectory(snapshot, params, maxPerCode);
  assertValidBaselines(run);
  return run;
}

function createCheckResult(run: LintRun, params: CheckParams): CheckResult {
  const { host, root, findings, baselined, checkouts, skipped } = run;
  const failures = findings.filter(isFailure);
  const reported = params.quiet ? failures : findings;
  const budgetedProjects = checkouts
    .map(({ project }) => project)
    .filter((project) => run.covers({ path: host.paths.joinName(project.root, CONFIG_NAME), code: 'budget-exceeded' }));
  return {
    root,
    findings: locateFindings(host, reported),
    budgets: budgetedProjects.flatMap(createBudgetReports),
    baseline: {
      acceptedCount: (params.quiet ? baselined.filter(isFailure) : baselined).length,
      staleCount: countStaleEntries(run),
      updates: [],
    },
    sarif: params.sarif ? createSarifLog(host, root, reported) : undefined,
    fixed: [],
    notFixed: [],
    skipped,
    display: {
      hasFailures: failures.length > 0,
      hasSafeFixes: params.probeFixes === true && selectSafeFixes(failures.slice(0, MAX_PROBED_FINDINGS)).length > 0,
    },
  };
}

function createSarifLog(host: Host, root: string, findings: Finding[]): object {
  const fingerprints = computeFingerprints(host, root, findings);
  const addRealPath = <Location extends { path: string }>(location: Location) => ({
    ...location,
    realPath: resolveReportedPath(host, root, location.path),
  });
  return formatSarifLog({
    root,
    rules: RULES.map(({ meta }) => meta),
    findings: locateFindings(host, findings).map((finding, index) => ({
      ...addRealPath(finding),
      related: finding.related.map(addRealPath),
      fingerprint: fingerprints[index]!,
    })),
  });
}
