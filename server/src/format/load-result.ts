// Formats load results as display text, for all views and commands.
import { MAX_IMPORT_HOPS } from '../common/limits.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import type { ManagedSourceProblem } from '../claude-code/managed-settings.ts';
import {
  POLICY_PATH,
  getImportRoot,
  type FileCandidate,
  type SkipReason,
  type LoadedResult,
  type SkippedResult,
  type LoadResult,
} from '../model/load-result.ts';
import { formatAlternatives } from '../common/strings.ts';
import { classifyMissingScope } from '../syntax/declared-trigger.ts';
import type { Package } from '../workspace/packages.ts';

/** Formats `path` relative to the project root, else relative to `~`, else as an absolute path. */
export function formatPath({ host: { paths, home }, root }: LaunchConfiguration, path: string): string {
  if (paths.isSame(path, root)) return paths.basename(root) || root;
  return paths.getSubpath(root, path) ?? paths.getSubpath(home, path)?.replace(/^/, '~/') ?? path;
}

/** Completes a sentence that starts with the path of the managed source. */
export function formatManagedSourceProblem(launch: LaunchConfiguration, problem: ManagedSourceProblem): string {
  switch (problem.kind) {
    case 'unreadable':
      return 'cannot be read or parsed, so this result omits any managed policy in it. Run /status in Claude Code to see which source applies';
    case 'undecodable':
      return 'contains characters that cannot be decoded, so its text in this result can differ from the actual policy';
    case 'policy-helper':
      return 'sets policyHelper, and this result omits the managed settings that the helper program computes';
    case 'overridden':
      return `is ignored, apart from env, because the managed source ${formatPath(launch, problem.by)} takes precedence`;
  }
}

export function formatPackage({ name, version }: Package): string {
  return version ? `${name}@${version}` : name;
}

export const LAYER_LABELS = {
  managed: 'managed',
  user: 'user',
  ancestor: 'parent directory',
  project: 'project',
  local: 'personal',
  nested: 'nested',
  added: 'added directory',
  memory: 'auto memory',
};

const MISSING_SCOPE_LABELS = {
  none: 'without paths',
  all: 'whose paths match every file',
  broken: 'whose paths Claude Code cannot read',
};

/** Returns a short phrase that says why the file loads. */
export function formatLoadReason(launch: LaunchConfiguration, result: LoadedResult): string {
  const { role, layer, importSite, scoped, when, directory } = result;
  const importer = importSite && `imported by ${formatPath(launch, importSite.importer.path)}`;
  if (scoped) {
    const patterns = scoped.pattern ? [scoped.pattern] : (result.document.scope?.patterns ?? []);
    const match = `matches ${formatAlternatives(patterns.map(({ written }) => written))}`;
    return importer ? `${importer}, and ${match}` : match;
  }
  if (importer) return importer;
  if (result.path === POLICY_PATH) return 'claudeMd in managed settings';
  if (role === 'memory') return LAYER_LABELS.memory;
  if (when === 'on-read') return `covers ${formatPath(launch, directory)}/`;
  if (role === 'agents-md') return `${LAYER_LABELS[layer]} AGENTS.md`;
  return role === 'rule'
    ? `${LAYER_LABELS[layer]} rule ${MISSING_SCOPE_LABELS[classifyMissingScope(result.document)]}`
    : `${LAYER_LABELS[layer]} instructions`;
}

/** Describes when a file loads, independent of any particular read. */
export function formatLoadTrigger(launch: LaunchConfiguration, result: LoadedResult): string {
  if (result.when === 'launch') return 'in every session';
  if (!result.scoped) return `when Claude reads a file in ${formatPath(launch, getImportRoot(result).directory)}/`;
  return `when Claude reads a file that ${formatLoadReason(launch, { ...result, importSite: undefined })}`;
}

/** Describes when a file loads, or why it never does. */
export function formatLoadResult(launch: LaunchConfiguration, result: LoadResult): string {
  return result.skipReason ? formatSkippedResult(launch, result) : formatLoadTrigger(launch, result);
}

export function formatCompactionBehavior({ when }: Pick<LoadedResult, 'when'>): string {
  return when === 'launch'
    ? 'Survives compaction: Claude Code reads it again from disk.'
    : 'Dropped at compaction, until the next read that loads it.';
}

/** The reasons for which a path that an author referenced cannot be loaded. */
export const UNLOADABLE_REASONS: SkipReason['kind'][] = [
  'missing',
  'broken-link',
  'folder',
  'special',
  'too-large',
  'unreadable',
  'too-deep',
  'file-type',
  'external',
];

/** The reasons that are formatted together with the importing file. */
const IMPORT_FAILURE_REASONS = [...UNLOADABLE_REASONS, 'denied'];

/** Describes why a file is skipped, as a phrase that can follow its name. */
export function formatSkippedResult(launch: LaunchConfiguration, result: SkippedResult): string {
  const importer = formatFailedImporter(launch, result);
  return (importer ? `${importer}, but ` : '') + formatSkipReason(launch, result);
}

/** Returns "imported by …" for a failed import. */
export function formatFailedImporter(
  launch: LaunchConfiguration,
  { importSite, skipReason }: SkippedResult,
): string | undefined {
  return importSite && IMPORT_FAILURE_REASONS.includes(skipReason.kind)
    ? `imported by ${formatPath(launch, importSite.importer.path)}`
    : undefined;
}

/** Like `formatSkippedResult`, but without the importing file. */
export function formatSkipReason(launch: LaunchConfiguration, result: SkippedResult): string {
  const reason = result.skipReason;
  const formatLabel = (path: string) => formatPath(launch, path);
  const formatPatterns = () => formatAlternatives(result.document?.scope?.patterns.map(({ written }) => written) ?? []);
  switch (reason.kind) {
    case 'missing':
      return 'there is no such file';
    case 'broken-link':
      return 'it is a broken or circular symlink';
    case 'folder':
      return 'it is a directory, and only files load';
    case 'special':
      return 'it is a pipe, socket or device, not a regular file';
    case 'too-large':
      return 'it is over 4 MiB, and Claude Code skips larger files entirely';
    case 'unreadable':
      return 'it cannot be read';
    case 'empty':
      return 'it has no text apart from front matter and comments';
    case 'too-deep':
      return `Claude Code follows imports only to a depth of ${MAX_IMPORT_HOPS}`;
    case 'file-type':
      return `Claude Code does not import ${launch.host.paths.extname(result.path)} files`;
    case 'already-loaded':
      return 'it is already in context through another path';
    case 'being-read':
      return 'it is the file being read, so Claude sees it as a tool result';
    case 'variable':
      return `${reason.name} is set${reason.settings ? ` in ${formatLabel(reason.settings)}` : ''}`;
    case 'setting':
      return `${reason.name} is ${reason.value} in ${formatLabel(reason.settings)}`;
    case 'excluded':
      return `excluded by ${reason.pattern} in ${formatLabel(reason.settings)}`;
    case 'denied':
      return `denied by ${reason.rule} in ${formatLabel(reason.settings)}`;
    case 'external':
      return `it is outside the launch directory, ${formatExternalRestriction(result, reason.approvable)}`;
    case 'shadowed':
      return `shadowed by ${formatLabel(reason.by)}: AGENTS.md is only a fallback`;
    case 'same-text':
      return `the same text is in context from ${formatLabel(reason.as)}`;
    case 'awaits-read':
      return `waits for a read that matches ${formatPatterns()}`;
    case 'pattern-missed':
      return `only for ${formatPatterns()}${launch.host.paths.isSame(result.directory, launch.root) ? '' : ` from ${formatLabel(result.directory)}/`}`;
    case 'read-outside':
      return `the file being read is outside the launch directory${reason.throughLink ? ' once symlinks are resolved' : ''}`;
    case 'other-folder':
      return `it loads only when Claude reads a file in ${formatLabel(result.directory)}/`;
    case 'outside-launch-folder':
      return `${formatLabel(result.directory)}/ is neither in nor above the launch directory, ${formatLabel(launch.cwd)}/`;
    case 'not-instructions':
      return 'it is not a CLAUDE.md, an AGENTS.md or a rule, and nothing in this context imports it';
    case 'main-checkout':
      return 'it belongs to the main checkout, and this session runs in a worktree inside it';
    case 'worktree-root':
      return 'it belongs to the root of a worktree under .claude/worktrees';
    case 'config-moved':
      return `CLAUDE_CONFIG_DIR moves the user's files to ${formatLabel(launch.configDirectory)}`;
    case 'added-off':
      return 'added directories load only with CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1';
    case 'not-markdown':
      return result.source?.endsWith('.md')
        ? `it is linked as a rule, but Claude Code does not load ${launch.host.paths.extname(result.path)} files`
        : 'only files that end in .md are rules';
    case 'subagent':
      return `the ${reason.name} subagent does not get the files that load at launch`;
    case 'access-method':
      return `the Read tool loads it, but ${reason.via === 'write' ? 'a write' : 'a shell command'} does not`;
    case 'additional-directory':
      return `additionalDirectories in ${formatLabel(reason.settings)} loads no instructions; use --add-dir with CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1`;
    case 'misnamed':
      return `Claude Code looks only for ${formatLabel(reason.expected)}`;
  }
}

function formatExternalRestriction({ importSite }: FileCandidate, approvable: boolean): string {
  if (approvable) return 'and external imports are not approved for this project';
  return importSite
    ? 'and nested files and managed path rules cannot import external files'
    : 'and nested rules and managed path rules cannot be symlinks to external files';
}
