// Runs the rules over a project's files, and applies the configuration, the suppression comments and the baseline.
import {
  findDeclaredPrompts,
  findOwnDefinition,
  getDeclaredPrompts,
  getOwnDefinitions,
} from '../analysis/definitions.ts';
import { isProse } from '../analysis/file-directives.ts';
import { findForeignSkill, getForeignFile, getForeignPackages, needsReview } from '../analysis/foreign-files.ts';
import { isSecretFile, maskSecrets } from '../claude-code/secrets.ts';
import { readSettings, type SettingsFile } from '../claude-code/settings.ts';
import { memoizeWeak, uniqueBy } from '../common/memoize.ts';
import { formatCount } from '../common/strings.ts';
import { filterValidFixes, type Fix } from '../fixes/fix.ts';
import { formatPath } from '../format/load-result.ts';
import { POLICY_PATH } from '../model/load-result.ts';
import { BASELINE_NAME, loadBaseline } from '../workspace/baseline-file.ts';
import { CONFIG_NAME, getConfiguredLevel } from '../workspace/configuration.ts';
import { findDependents, isManifestName } from '../workspace/dependents.ts';
import {
  canLoad,
  getPackageLookup,
  memoizeOnBaseHost,
  openProject,
  type Project,
  type ProjectFile,
} from '../workspace/project.ts';
import { matchBaseline, type BaselineMatch } from './baseline.ts';
import type { Finding, Report, Rule, RuleMeta } from './rule.ts';
import { RULES } from './rules/index.ts';
import { createSuppressionFix, filterSuppressed, getOwnDocument } from './suppression.ts';

/** The limit for one code in one file. */
const MAX_FINDINGS_PER_CODE = 100;

const IGNORE_FILE_NAME = '.claudeignore';

const DEFINITION_DIRECTORY = /[\\/](?:skills|commands|agents)[\\/]/;

const RULE_CODES = RULES.map(({ meta }) => meta.code);

export interface LintOptions {
  /** Runs only the rules with these codes. */
  codes?: readonly string[];
  /** Also returns the findings that the baseline accepts, with `isBaselined`. No limit applies to them. */
  includeBaselined?: boolean;
  maxPerCode?: number;
}

/** A finding whose message is not formatted yet. */
type PendingFinding = Report<string> &
  BaselineMatch &
  Pick<Finding, 'code' | 'severity' | 'path' | 'project'> & { messageSuffix?: string };

export function lintProject(project: Project, signal?: AbortSignal, options?: LintOptions): Finding[] {
  return getLintedPaths(project).flatMap((path) => {
    signal?.throwIfAborted();
    return lintFile(project, path, options);
  });
}

/** Returns every file that can have a finding, each under one of its names. */
export function getLintedPaths(project: Project): string[] {
  const { fs, paths } = project.host;
  const foreignPackages = getForeignPackages(project);
  const manifestPaths = foreignPackages
    .filter(({ files, skills }) => [...files, ...skills].some(needsReview))
    .flatMap((foreign) => findDependents(project, foreign.package).map(({ path }) => path));
  const candidates = [
    ...[project, ...getLaunchProjects(project)].flatMap(({ files }) => files.map(getReportedPath)),
    ...getProjectSettingsFiles(project).map(({ path }) => path),
    ...getOwnDefinitions(project).map(({ definition }) => definition.path),
    ...getDeclaredPrompts(project).map(({ declaration }) => declaration.path),
    ...foreignPackages.flatMap(({ skills }) => skills.map(({ path }) => path)),
    ...findIgnoreFiles(project),
    ...manifestPaths,
    paths.joinName(project.root, CONFIG_NAME),
    ...(loadBaseline(project.host, project.root).error ? [paths.joinName(project.root, BASELINE_NAME)] : []),
  ];
  const isLinted = (path: string) =>
    path !== POLICY_PATH && (!project.options.repositoryOnly || paths.contains(project.root, path));
  const getIdentity = (path: string) =>
    paths.getKey(project.getFile(path)?.result.skipReason ? path : (fs.getRealPath(path) ?? path));
  return uniqueBy(candidates.filter(isLinted), getIdentity);
}

/** Returns the findings of one file, for the project's root and for each of the configured `launchFolders`. */
export function lintFile(project: Project, path: string, options: LintOptions = {}): Finding[] {
  const { codes, includeBaselined, maxPerCode = MAX_FINDINGS_PER_CODE } = options;
  const relativePath = project.host.paths.getSubpath(project.root, path);
  if (relativePath !== undefined && project.config.ignore(relativePath)) return [];
  const runInRoot = createRuleRunner(project, path);
  const launchRunners = getLaunchProjects(project).map((launchProject) => {
    const suffix = `(In a session started in ${formatPath(project.launch, launchProject.launch.cwd)}/.)`;
    return createRuleRunner(launchProject, path, suffix);
  });
  const findings = RULES.filter(({ meta }) => codes?.includes(meta.code) ?? true).flatMap((rule) => {
    const launchFindings = rule.meta.dependsOnLaunch ? launchRunners.flatMap((run) => run(rule)) : [];
    const pending = mergeLaunchFindings(runInRoot(rule), launchFindings);
    const compared = matchBaseline(project, pending);
    const added = compared.filter(({ isBaselined }) => !isBaselined);
    const create = (finding: PendingFinding) => createFinding(rule.meta, finding);
    const listed = added.slice(0, maxPerCode).map(create);
    const omittedCount = added.length - listed.length;
    if (omittedCount > 0)
      listed.at(-1)!.message += ` (${formatCount(omittedCount, 'more is', 'more are')} not listed.)`;
    return includeBaselined ? [...listed, ...compared.filter(({ isBaselined }) => isBaselined).map(create)] : listed;
  });
  return findings.sort((a, b) => a.span.start - b.span.start);
}

/** Returns every finding of one rule in one file, regardless of the baseline and of the limit for each code. */
export function lintFileForCode(project: Project, path: string, code: string): Finding[] {
  const rule = RULES.find(({ meta }) => meta.code === code);
  return rule ? createRuleRunner(project, path)(rule).map((pending) => createFinding(rule.meta, pending)) : [];
}

/** Returns the fixes that resolve `finding` when applied to an overlay, followed by the fix that suppresses it. */
export function getFindingFixes(finding: Finding): Fix[] {
  const rule = RULES.find(({ meta }) => meta.code === finding.code);
  // A fix that quotes a secret would copy it into another file.
  const fixes = finding.fixes?.().filter(({ title }) => maskSecrets(title) === title) ?? [];
  return [...filterValidFixes(finding.project, fixes), ...(rule ? createSuppressionFix(finding, rule) : [])];
}

/** Returns the settings files of the session, and those of sessions started in the project's own subdirectories. */
export function getProjectSettingsFiles(project: Project): SettingsFile[] {
  const { host, launch } = project;
  return uniqueBy([...launch.settings, ...readNestedSettings(project).values()], ({ path }) => host.paths.getKey(path));
}

/** Returns the settings files in the project's own `.claude` directories, by path key. */
const readNestedSettings = memoizeOnBaseHost((host, fileIndex) => {
  const { paths } = host;
  const getPackage = getPackageLookup({ host, fileIndex });
  const files = [...fileIndex.instructionPaths]
    .filter((path) => paths.basename(path) === '.claude' && !getPackage(path))
    .flatMap((directory) => [
      readSettings(host, paths.joinName(directory, 'settings.json'), 'project') ?? [],
      readSettings(host, paths.joinName(directory, 'settings.local.json'), 'local') ?? [],
    ]);
  return new Map(files.flat().map((file) => [paths.getKey(file.path), file]));
});

function findSettingsFile(project: Project, path: string): SettingsFile | undefined {
  const { paths } = project.host;
  const launchFile = project.launch.settings.find((file) => paths.isSame(file.path, path));
  return launchFile ?? readNestedSettings(project).get(paths.getKey(path));
}

/** Returns the project as seen from each of the configured `launchFolders`. */
export const getLaunchProjects = memoizeWeak(({ host, root, fileIndex, options, config }: Project): Project[] =>
  [...new Set(config.launchFolders.map((directory) => host.paths.resolve(root, directory)))]
    .filter((cwd) => host.paths.getSubpath(root, cwd) && host.fs.getKind(cwd) === 'directory')
    .map((cwd) => openProject(host, fileIndex, { ...options, cwd })),
);

function findIgnoreFiles({ host, fileIndex }: Project): string[] {
  return [...fileIndex.sourceDirectories]
    .filter(([, names]) => names.includes(IGNORE_FILE_NAME))
    .map(([directory]) => host.paths.joinName(directory, IGNORE_FILE_NAME));
}

/** A symlink that Claude Code does not follow is reported at the link, not at its target. */
function getReportedPath({ path, result: { skipReason, source } }: ProjectFile): string {
  return (skipReason && source) || path;
}

/** Returns a function that runs one rule on the file at `path`, with the configured severity and the suppressions. */
function createRuleRunner(project: Project, path: string, messageSuffix?: string): (rule: Rule) => PendingFinding[] {
  const visitors = selectVisitors(project, path);
  const subpath = project.host.paths.getSubpath(project.root, path);
  return (rule) => {
    const { code, severity } = rule.meta;
    const level = getConfiguredLevel(project.config, code, subpath);
    if (level === 'off') return [];
    const reports = visitors.flatMap((visit) => visit(rule) ?? []);
    if (reports.length === 0) return [];
    return filterSuppressed(getOwnDocument(project, path), rule, reports).map((report) => ({
      ...report,
      code,
      severity: level ?? report.severity ?? severity,
      path,
      project,
      messageSuffix,
    }));
  };
}

/** Omits the findings of other launch directories that the root has too. */
function mergeLaunchFindings(rootFindings: PendingFinding[], launchFindings: PendingFinding[]): PendingFinding[] {
  if (launchFindings.length === 0) return rootFindings;
  const getKey = ({ span, subject }: PendingFinding) => subject ?? span.start;
  const reportedKeys = new Set(rootFindings.map(getKey));
  return [...rootFindings, ...launchFindings.filter((finding) => !reportedKeys.has(getKey(finding)))];
}

type Visitor = (rule: Rule) => Report<string>[] | undefined;

/** Returns a call for each of the rule visitors that apply to the file at `path`. */
function selectVisitors(project: Project, path: string): Visitor[] {
  const { paths } = project.host;
  const file = project.getFile(path);
  if (file?.package) {
    const foreign = getForeignFile(project, file);
    return canLoad(file) ? [(rule) => rule.checkForeignFile?.(project, file, foreign)] : [];
  }

  const foreignSkill = findForeignSkill(project, path);
  if (foreignSkill) return [(rule) => rule.checkForeignSkill?.(project, foreignSkill)];

  const visitors: Visitor[] = [];
  if (file) visitors.push((rule) => rule.checkOwnFile?.(project, file));
  if (file && canLoad(file) && !isSecretFile(project.host, file.path)) {
    visitors.push((rule) => rule.checkLoadedFile?.(project, file));
    if (isProse(project.launch, file.result)) visitors.push((rule) => rule.checkProse?.(project, file));
  }
  // Finding a definition parses every skill and subagent, which only a run over many files amortizes.
  const isInstructionFile = file && file.result.role !== 'import' && !DEFINITION_DIRECTORY.test(path);
  if (isInstructionFile && project.options.lintedPath !== undefined) return visitors;

  const definition = findOwnDefinition(project, path);
  if (definition) visitors.push((rule) => rule.checkDefinition?.(project, definition));
  for (const prompt of findDeclaredPrompts(project, path)) visitors.push((rule) => rule.checkPrompt?.(project, prompt));
  if (paths.basename(path) === IGNORE_FILE_NAME && !project.getPackage(path))
    visitors.push((rule) => rule.checkIgnoreFile?.(project, path));
  const settingsFile = findSettingsFile(project, path);
  if (settingsFile) visitors.push((rule) => rule.checkSettings?.(project, settingsFile));
  if (isManifestName(paths.basename(path))) visitors.push((rule) => rule.checkManifest?.(project, path));
  if (paths.isSame(path, paths.joinName(project.root, CONFIG_NAME)))
    visitors.push((rule) => rule.checkConfiguration?.(project, RULE_CODES));
  if (paths.isSame(path, paths.joinName(project.root, BASELINE_NAME)))
    visitors.push((rule) => rule.checkBaseline?.(project));
  return visitors;
}

function createFinding(meta: RuleMeta, pending: PendingFinding): Finding {
  const { messageId, data = {}, related, messageSuffix, growthNote, ...rest } = pending;
  const message = meta.messages[messageId]!.replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(data[name]));
  return {
    ...rest,
    message: [maskSecrets(message), messageSuffix, growthNote].filter(Boolean).join(' '),
    related: related?.map((other) => ({ ...other, message: maskSecrets(other.message) })),
  };
}
