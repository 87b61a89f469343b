import { maskSecrets } from '../claude-code/secrets.ts';
import { runWithTimeout } from '../common/timeout.ts';
import { filterValidFixes } from '../fixes/fix.ts';
import type { HookFeedback, HookWarning } from '../format/hook-feedback.ts';
import { formatPath } from '../format/load-result.ts';
import { isFailure, type Finding } from '../lint/rule.ts';
import { RULES } from '../lint/rules/index.ts';
import { lintFile } from '../lint/runner.ts';
import { getConfiguredLevel } from '../workspace/configuration.ts';
import type { Project } from '../workspace/project.ts';
import { isThirdPartyFile, openFileProject, openScannedProject } from './hook-project.ts';
import { locateFindings } from './locate-findings.ts';
import type { Snapshot } from './snapshot.ts';

export interface HookParams {
  filePath: string;
  launchDirectory: string;
}

export type HookResult = HookFeedback;

const TIMEOUT_MS = 5000;
const MAX_WARNINGS = 5;
/** These rules give advice by default, and a warning in some cases. */
const ESCALATING_CODES = new Set(['agents-md-shadowed']);
/** A file in another directory can refute a warning of these rules, for example with an import. */
const PROJECT_WIDE_CODES = new Set(['agents-md-shadowed', 'exclude-has-no-effect', 'file-never-loads']);

const NO_FEEDBACK: HookResult = { label: '', warnings: [], warningCount: 0 };

/** Returns the warnings about one own file. Returns none if that takes longer than `TIMEOUT_MS`. */
export function getHookFeedback({ host }: Snapshot, { filePath, launchDirectory }: HookParams): HookResult {
  const lintWrittenFile = (): HookResult => {
    const directory = host.fs.getRealPath(host.paths.dirname(filePath));
    if (directory === undefined || host.fs.getKind(filePath) !== 'file') return NO_FEEDBACK;
    const path = host.paths.joinName(directory, host.paths.basename(filePath));
    const project = openFileProject(host, path, launchDirectory);
    if (isThirdPartyFile(project, path)) return NO_FEEDBACK;
    const findings = findWarnings(project, path);
    return {
      label: formatPath(project.launch, path),
      warnings: findings.slice(0, MAX_WARNINGS).map(createWarning),
      warningCount: findings.length,
    };
  };
  return runWithTimeout(TIMEOUT_MS, lintWrittenFile) ?? NO_FEEDBACK;
}

function findWarnings(project: Project, path: string): Finding[] {
  const codes = selectWarningCodes(project, path);
  const findings = lintFile(project, path, { codes }).filter(isFailure);
  if (!findings.some(({ code }) => PROJECT_WIDE_CODES.has(code))) return findings;
  return lintFile(openScannedProject(project), path, { codes }).filter(isFailure);
}

function selectWarningCodes({ host, root, config }: Project, path: string): string[] {
  const subpath = host.paths.getSubpath(root, path);
  return RULES.flatMap(({ meta: { code, severity } }) => {
    const defaultLevel = ESCALATING_CODES.has(code) ? 'warning' : severity;
    return isFailure({ severity: getConfiguredLevel(config, code, subpath) ?? defaultLevel }) ? code : [];
  });
}

function createWarning(finding: Finding): HookWarning {
  const { project, code, message, related = [] } = finding;
  const { line } = locateFindings(project.host, [finding])[0]!;
  if (related.some(({ path }) => isThirdPartyFile(project, path))) {
    const { summary } = RULES.find(({ meta }) => meta.code === code)!.meta;
    return { code, line, message: `${summary} It involves a dependency's file, which is not quoted here.` };
  }
  return { code, line, message, fix: getFixTitle(finding) };
}

/** Returns the title of the first valid fix. Validation runs the engine, so it stops there. */
function getFixTitle({ project, fixes }: Finding): string | undefined {
  const fix = (fixes?.() ?? [])
    .values()
    .filter(({ disabledReason }) => disabledReason === undefined)
    .flatMap((candidate) => filterValidFixes(project, [candidate]))
    .next().value;
  return fix && maskSecrets(fix.title);
}
