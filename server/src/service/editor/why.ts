// "Why Is This Not Loaded?": explains the load result of any instruction file or definition in the active file's context.
import { getLoadResult, type Context } from '../../claude-code/context.ts';
import { classifyInstructionPath } from '../../claude-code/instruction-paths.ts';
import { uniqueBy } from '../../common/memoize.ts';
import { capitalizeText, escapeControlCharacters } from '../../common/strings.ts';
import { formatListingResult, formatPromptResult } from '../../format/context-results.ts';
import { formatListingNotes, formatListingTrigger } from '../../format/definition-status.ts';
import { formatReadTrigger, formatSentence, formatSkipInContext } from '../../format/diagnosis.ts';
import { findLoadedAlias } from '../../format/linked-agents.ts';
import { formatCompactionBehavior, formatLoadReason, formatLoadTrigger, formatPath } from '../../format/load-result.ts';
import { isListed } from '../../model/context.ts';
import { POLICY_PATH, type LoadResult } from '../../model/load-result.ts';
import type { LoadExplanation } from '../../protocol.ts';
import type { Snapshot } from '../snapshot.ts';
import { resolveEditorContext, type EditorContextParams } from './context.ts';
import {
  findDefinitionFile,
  getDefinitionPath,
  listDefinitionResults,
  selectDefinitionResult,
  type DefinitionResult,
} from './definition-files.ts';
import { getProject, getWorkspaceProjects } from './projects.ts';

const OTHER_LAUNCH_REASON = 'it belongs to a session that starts in another directory';

export function explainLoad(snapshot: Snapshot, params: EditorContextParams & { targetPath: string }): LoadExplanation {
  const { targetPath } = params;
  const project = getProject(snapshot, targetPath);
  const context = resolveEditorContext(snapshot, params);
  const isImported = context.loaded.some(({ path }) => path === targetPath);
  const definitionResult = isImported ? undefined : findDefinitionFile(project, targetPath)?.result;
  const { message, detail } = definitionResult
    ? explainDefinition(context, targetPath, definitionResult)
    : createExplanation(context, targetPath, project.getFile(targetPath)?.result);
  return { message: escapeControlCharacters(message), detail: escapeControlCharacters(detail) };
}

/** Returns every instruction file and definition in the workspace. Those that are not in the context come first. */
export function listInstructionFiles(snapshot: Snapshot, params: EditorContextParams) {
  const { paths } = snapshot.host;
  const statusesByPath = getSentStatuses(resolveEditorContext(snapshot, params));
  const projects = getWorkspaceProjects(snapshot);
  const items = projects.flatMap((project) => {
    const {
      files,
      launch,
      fileIndex: { scanRoot },
    } = project;
    return [...files.map(({ path }) => path), ...listDefinitionResults(project).map(getDefinitionPath)].map((path) => {
      const checkoutName = projects.length > 1 && paths.contains(scanRoot, path) && paths.basename(scanRoot);
      const details = [checkoutName, statusesByPath.get(path)];
      return {
        path,
        label: escapeControlCharacters(formatPath(launch, path)),
        description: escapeControlCharacters(details.filter(Boolean).join(' · ')),
      };
    });
  });
  return uniqueBy(items, ({ path }) => path)
    .filter(({ path }) => path !== POLICY_PATH)
    .sort((a, b) => Number(statusesByPath.has(a.path)) - Number(statusesByPath.has(b.path)));
}

function getSentStatuses({ loaded, listings, prompts }: Context): Map<string, string> {
  const sentFiles = [...loaded, ...prompts.filter(({ skipReason }) => !skipReason)];
  return new Map([
    ...listings.filter(isListed).map(({ definition }) => [definition.path, 'listed'] as const),
    ...sentFiles.map(({ path }) => [path, 'loaded'] as const),
  ]);
}

/** `projectResult` is the definition's best result over all the reads that a session could make. */
function explainDefinition(context: Context, path: string, projectResult: DefinitionResult): LoadExplanation {
  const { launch, listings, prompts } = context;
  const label = formatPath(launch, path);
  const trigger = formatReadTrigger(context);
  // A subagent's own prompt and its preloaded skills are sent in full.
  const sentPrompts = prompts.filter(({ kind, skipReason }) => !skipReason || kind === 'output-style');
  const result = selectDefinitionResult(launch.host, [...sentPrompts, ...listings], path);
  const effective = result ?? projectResult;
  if (!('definition' in effective)) {
    const isLoaded = result !== undefined && !result.skipReason;
    const reason = result ? formatPromptResult(launch, effective) : OTHER_LAUNCH_REASON;
    return { message: `${label} is ${isLoaded ? '' : 'not '}loaded ${trigger}.`, detail: formatSentence(reason) };
  }
  if (result && !effective.skipReason) {
    const detail = [formatSentence(formatListingResult(launch, effective)), ...formatListingNotes(launch, effective)];
    const when = effective.when === 'launch' && !context.reader.subagent ? 'in every session' : trigger;
    return { message: `${label} is listed ${when}.`, detail: detail.join(' ') };
  }
  const message = `${label} is not listed ${trigger}.`;
  if (effective.skipReason) return { message, detail: formatSentence(formatListingResult(launch, effective)) };
  const reason =
    effective.when === 'launch' ? OTHER_LAUNCH_REASON : `it is listed only ${formatListingTrigger(launch, effective)}`;
  return { message, detail: formatSentence(reason) };
}

/** `projectResult` is the file's best result over all the reads that a session could make. */
function createExplanation(context: Context, path: string, projectResult: LoadResult | undefined): LoadExplanation {
  const { launch, file } = context;
  const label = formatPath(launch, path);
  const directResult = getLoadResult(context, path, projectResult ?? classifyInstructionPath(launch.host.paths, path));
  const result = findLoadedAlias(context, directResult) ?? directResult;
  const trigger = formatReadTrigger(context);
  if (!result.skipReason) {
    const alias = result === directResult ? '' : `, as ${formatPath(launch, result.path)}`;
    return {
      message: `${label} is loaded ${result.when === 'launch' ? 'in every session' : trigger}${alias}.`,
      detail: `${capitalizeText(formatLoadReason(launch, result))}. ${formatCompactionBehavior(result)}`,
    };
  }
  // For the active file itself, report when it loads instead of what reading it loads.
  if (path === file && projectResult && !projectResult.skipReason && projectResult.when === 'on-read') {
    return {
      message: `${label} loads only ${formatLoadTrigger(launch, projectResult)}.`,
      detail: formatCompactionBehavior(projectResult),
    };
  }
  const detail = formatSentence(formatSkipInContext(context, result, projectResult));
  return { message: `${label} is not loaded ${trigger}.`, detail };
}
