// Compares findings with the baseline file, and converts findings to its entries.
import { memoizeWeak } from '../common/memoize.ts';
import { escapeControlCharacters, formatNumber, truncateText } from '../common/strings.ts';
import { loadBaseline, type Baseline, type BaselineEntry } from '../workspace/baseline-file.ts';
import type { Project } from '../workspace/project.ts';
import { computeFingerprints, resolveReportedPath } from './fingerprint.ts';
import { isFailure, type Finding } from './rule.ts';

/** An invalid configuration can disable budgets and severities, so it must always fail. */
const UNACCEPTABLE_CODE = 'config-invalid';
const MAX_MESSAGE_LENGTH = 200;
const PERSONAL_FILE = /\.local\.(?:md|json)$/i;

type ComparedFinding = Pick<
  Finding,
  'code' | 'path' | 'span' | 'severity' | 'subject' | 'isProjectWide' | 'tokenCounts'
>;

export interface BaselineMatch {
  isBaselined?: boolean;
  /** A sentence about the token count that exceeds the baseline's. */
  growthNote?: string;
}

/** Marks those of `findings` that the baseline accepts. They must be all the findings of one code in one file. */
export function matchBaseline<Item extends ComparedFinding>(
  project: Project,
  findings: Item[],
): (Item & BaselineMatch)[] {
  const entries = findings[0] && indexEntries(loadBaseline(project.host, project.root)).get(findings[0].code);
  if (!entries) return findings;
  const { entriesByFingerprint, acceptedCounts } = entries;
  return computeFingerprints(project.host, project.root, findings).map((fingerprint, index) => {
    const finding = findings[index]!;
    if (finding.tokenCounts) return { ...finding, ...matchTokenCounts(finding.tokenCounts, acceptedCounts) };
    const entry = entriesByFingerprint.get(fingerprint);
    // Advice that has become a warning is a new finding.
    return { ...finding, isBaselined: entry !== undefined && (isFailure(entry) || !isFailure(finding)) };
  });
}

/** Returns an entry for each of `findings` that a baseline can accept. `findings` must be a complete, unlimited list. */
export function createBaselineEntries(project: Project, findings: readonly Finding[]): Map<Finding, BaselineEntry> {
  const fingerprints = computeFingerprints(project.host, project.root, findings);
  const entries = new Map<Finding, BaselineEntry>();
  for (const [index, finding] of findings.entries()) {
    const { code, severity, tokenCounts } = finding;
    const path = getEntryPath(project, finding.path);
    if (path === undefined || code === UNACCEPTABLE_CODE) continue;
    const tokens = tokenCounts && Object.fromEntries([...tokenCounts].sort(([a], [b]) => (a < b ? -1 : 1)));
    entries.set(finding, {
      path,
      code,
      severity,
      message: getEntryMessage(finding),
      fingerprint: fingerprints[index]!,
      tokens,
    });
  }
  return entries;
}

/** Returns the entries of each code. A fingerprint includes the path, unless its finding is about the project. */
const indexEntries = memoizeWeak((baseline: Baseline) => {
  const entriesByCode = Map.groupBy(baseline.entries, ({ code }) => code);
  entriesByCode.delete(UNACCEPTABLE_CODE);
  return new Map(
    Array.from(entriesByCode, ([code, entries]) => {
      const entriesByFingerprint = new Map(entries.map((entry) => [entry.fingerprint, entry]));
      return [code, { entriesByFingerprint, acceptedCounts: getAcceptedCounts(entries) }];
    }),
  );
});

function getEntryPath({ host, root }: Project, path: string): string | undefined {
  return host.paths.getSubpath(root, resolveReportedPath(host, root, path));
}

/** The baseline is committed, so it omits a message that could quote a personal file. */
function getEntryMessage({ path, related = [], message, tokenCounts }: Finding): string | undefined {
  const isPersonal = [{ path }, ...related].some((location) => PERSONAL_FILE.test(location.path));
  return isPersonal || tokenCounts ? undefined : escapeControlCharacters(truncateText(message, MAX_MESSAGE_LENGTH));
}

function getAcceptedCounts(entries: readonly BaselineEntry[]): Map<string, number> {
  const counts = entries.flatMap(({ tokens = {} }) => Object.entries(tokens));
  // The last, and so the largest, value of a repeated key is kept.
  return new Map(counts.sort(([, a], [, b]) => a - b));
}

function matchTokenCounts(
  counts: ReadonlyMap<string, number>,
  acceptedCounts: ReadonlyMap<string, number>,
): BaselineMatch {
  const exceeded = counts.entries().find(([name, count]) => count > (acceptedCounts.get(name) ?? 0));
  if (!exceeded) return { isBaselined: true };
  const [name, count] = exceeded;
  const accepted = acceptedCounts.get(name);
  const growthNote =
    accepted === undefined
      ? `The baseline has no entry for a ${name}.`
      : `The baseline accepts ${formatNumber(accepted)} tokens for a ${name}, which now has ${formatNumber(count)}.`;
  return { isBaselined: false, growthNote };
}
