// Compares the context and the settings before and after a change, to find what it does beyond its purpose.
import { findDeclaredPrompts, findOwnDefinition } from '../analysis/definitions.ts';
import { isIgnoredByGit } from '../claude-code/git-ignore.ts';
import { containsSecrets } from '../claude-code/secrets.ts';
import { readSettings } from '../claude-code/settings.ts';
import { formatList } from '../common/strings.ts';
import { formatPath } from '../format/load-result.ts';
import { getImportRoot, type FileCandidate } from '../model/load-result.ts';
import { isObject, type JsonObject } from '../syntax/json.ts';
import {
  canLoad,
  startsInOwnFile,
  type LoadedProjectFile,
  type Project,
  type ProjectFile,
} from '../workspace/project.ts';

export interface SideEffect {
  verb: 'activates' | 'loads' | 'stops loading';
  /** Display text: a settings key, or a file with the reason why it needs review. */
  subject: string;
  /** The locations at which a change can have caused this effect. */
  causes: EffectCause[];
  unloadedFile?: LoadedProjectFile;
}

export interface EffectCause {
  path: string;
  /** The offset of an import in the changed text. */
  offset?: number;
  /** A `claudeMdExcludes` entry. */
  pattern?: string;
}

/** These keys only restrict Claude or change the terminal's display. Any other key, including an unknown one, needs review. */
const HARMLESS_SETTINGS = new Set([
  '$schema',
  'permissions.ask',
  'permissions.deny',
  'prefersReducedMotion',
  'showTurnDuration',
  'spinnerTipsEnabled',
  'theme',
  'verbose',
]);

/** These front matter keys only describe or restrict a skill or subagent. Any other key needs review. */
const HARMLESS_FIELDS = new Set([
  ...['name', 'description', 'when_to_use', 'argument-hint', 'color', 'model', 'skills'],
  ...['author', 'category', 'compatibility', 'license', 'metadata', 'tags', 'version'],
  ...['disable-model-invocation', 'disallowedTools', 'paths', 'tools', 'user-invocable'],
]);
/** Claude Code runs these when a skill is invoked. */
const SHELL_SUBSTITUTION = /(?<!\S)!`|```!/;

const MAX_LISTED_SUBJECTS = 10;

/** `changedPaths` are the files that the change edits or renames. Their own load triggers are expected to differ. */
export function findSideEffects(before: Project, after: Project, changedPaths: ReadonlySet<string>): SideEffect[] {
  const getWiderFiles = (project: Project, other: Project) =>
    project.files.filter(canLoad).filter((file) => getReach(file) > getReach(other.getFile(file.path)));
  const changedFiles = new Set([...changedPaths].flatMap((path) => [before.getFile(path), after.getFile(path)]));
  const isOtherFile = (file: ProjectFile) => !changedFiles.has(file) || file.result.importSite !== undefined;
  return [
    ...[...changedPaths].flatMap((path) => findActivatedSettings(before, after, path)),
    ...findActivatedFields(before, after, changedPaths),
    ...getWiderFiles(after, before)
      .filter((file) => isOtherFile(file) || containsSecrets(after.host, file.path))
      .flatMap((file) => describeLoadedFile(after, file)),
    ...getWiderFiles(before, after)
      .filter(isOtherFile)
      .map((file) => describeUnloadedFile(after, file)),
  ];
}

/** Returns whether the user wrote or imports `file`, and `mayUnload` accepts neither it nor the file that imports it. */
export function isUnintendedUnload(
  project: Project,
  { result, importedAs }: LoadedProjectFile,
  mayUnload: (path: string) => boolean = () => false,
): boolean {
  const isRequested = [result, ...importedAs].some(
    (loadResult) => startsInOwnFile(project, loadResult) && !mayUnload(getImportRoot(loadResult).path),
  );
  return isRequested && !mayUnload(result.path);
}

/** For example "activates hooks and env; stops loading AGENTS.md". */
export function formatSideEffects(effects: readonly SideEffect[]): string {
  const groups = Map.groupBy(effects, ({ verb }) => verb);
  return Array.from(groups, ([verb, group]) => {
    const subjects = group.map(({ subject }) => subject);
    return `${verb} ${formatList(subjects, MAX_LISTED_SUBJECTS)}`;
  }).join('; ');
}

/** Orders files by how often they load: never, for matching files, for one directory, or at launch. */
function getReach(file: ProjectFile | undefined): number {
  if (!file || !canLoad(file)) return 0;
  if (file.result.scoped) return 1;
  return file.result.when === 'launch' ? 3 : 2;
}

function findActivatedSettings(before: Project, after: Project, path: string): SideEffect[] {
  if (!path.endsWith('.json') || !readSettings(before.host, path, 'project')?.ignored) return [];
  return flattenSettings(readSettings(after.host, path, 'project')?.values ?? {})
    .filter(([key, value]) => !HARMLESS_SETTINGS.has(key) && !isEmptyCollection(value))
    .map(([key, value]) => ({
      verb: 'activates',
      // Other values can be secrets.
      subject: key === 'permissions.defaultMode' ? `${key}: ${String(value)}` : key,
      causes: [{ path }],
    }));
}

/** Returns the capabilities that a changed skill, command or subagent gains because Claude Code now accepts them. */
function findActivatedFields(before: Project, after: Project, changedPaths: ReadonlySet<string>): SideEffect[] {
  return [...changedPaths].flatMap((path) => {
    const oldCapabilities = listCapabilities(before, path);
    return listCapabilities(after, path)
      .filter((capability) => !oldCapabilities.includes(capability))
      .map((subject): SideEffect => ({ verb: 'activates', subject, causes: [{ path }] }));
  });
}

/** Includes the capabilities of the skills that a subagent preloads. */
function listCapabilities(project: Project, path: string): string[] {
  const preloaded = findDeclaredPrompts(project, path)
    .filter(({ kind, text }) => kind === 'preloaded-skill' && text !== undefined)
    .flatMap((skill) =>
      listFileCapabilities(project, skill.path).map((capability) => `${capability} in ${skill.name}`),
    );
  return [...listFileCapabilities(project, path), ...preloaded];
}

function listFileCapabilities(project: Project, path: string): string[] {
  const definition = findOwnDefinition(project, path)?.definition;
  if (!definition?.document || definition.defect) return [];
  const { frontMatter, content } = definition.document;
  const keys = (frontMatter?.fields ?? []).map(({ key }) => key).filter((key) => !HARMLESS_FIELDS.has(key));
  const runsCommands = definition.kind !== 'subagent' && SHELL_SUBSTITUTION.test(content.text);
  return [...new Set(keys), ...(runsCommands ? ['shell commands'] : [])];
}

function flattenSettings({ permissions, ...others }: JsonObject): [key: string, value: unknown][] {
  const permissionEntries = Object.entries(isObject(permissions) ? permissions : {});
  return [
    ...permissionEntries.map(([key, value]): [string, unknown] => [`permissions.${key}`, value]),
    ...Object.entries(others),
  ];
}

function isEmptyCollection(value: unknown): boolean {
  return typeof value === 'object' && Object.keys(value ?? {}).length === 0;
}

function describeLoadedFile(after: Project, file: LoadedProjectFile): SideEffect[] {
  const chain = getImportChain(file.result);
  const risk = getLoadRisk(after, file, chain);
  if (risk === undefined) return [];
  const causes: EffectCause[] = chain.flatMap(({ importSite }) =>
    importSite ? { path: importSite.importer.path, offset: importSite.written.span.start } : [],
  );
  if (causes.length === 0) causes.push({ path: file.path });
  return [{ verb: 'loads', subject: `${formatPath(after.launch, file.path)}${risk}`, causes }];
}

/** Returns undefined for an import of the project's own shared Markdown, and otherwise a suffix for the file's name. */
function getLoadRisk(project: Project, file: LoadedProjectFile, chain: FileCandidate[]): string | undefined {
  const { host } = project;
  const names = [file.path, host.fs.getRealPath(file.path) ?? file.path];
  if (containsSecrets(host, file.path)) return ', which holds a secret';
  if (names.some((path) => project.getPackage(path))) return ' from a dependency';
  if (names.some((path) => isIgnoredByGit(host, path))) return ', which git ignores';
  if (!file.result.scoped && chain.some(({ path }) => project.getFile(path)?.document?.scope))
    return ' regardless of paths';
  return file.result.importSite && names.every((path) => path.endsWith('.md')) ? undefined : '';
}

function describeUnloadedFile(after: Project, file: LoadedProjectFile): SideEffect {
  const causes = getImportChain(file.result).flatMap(({ path }): EffectCause[] => {
    const reason = after.getFile(path)?.result.skipReason;
    if (reason?.kind === 'shadowed') return [{ path: reason.by }];
    if (reason?.kind === 'excluded') return [{ path: reason.settings, pattern: reason.pattern }];
    return reason?.kind === 'denied' ? [{ path: reason.settings }] : [];
  });
  return { verb: 'stops loading', subject: formatPath(after.launch, file.path), causes, unloadedFile: file };
}

/** Returns `candidate`, its importer, that file's importer, and so on. */
function getImportChain(candidate: FileCandidate): FileCandidate[] {
  return [candidate, ...(candidate.importSite ? getImportChain(candidate.importSite.importer) : [])];
}
