import { getLoadResult, resolveContext, type Context } from '../claude-code/context.ts';
import { classifyInstructionPath } from '../claude-code/instruction-paths.ts';
import { resolveLaunchConfiguration, type LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { findRecordedModel, resolveModel } from '../claude-code/models.ts';
import { listSubagentNames } from '../claude-code/reader.ts';
import { InputError } from '../common/input-error.ts';
import { formatAssembledContext } from '../format/assembled-context.ts';
import { formatListingResult } from '../format/context-results.ts';
import { explainContext, type Explanation, type Note } from '../format/explanation.ts';
import { formatPath } from '../format/load-result.ts';
import type { ContextQuery } from '../model/context.ts';
import { createContextReport, type ContextReport } from './context-report.ts';
import { resolveDirectory } from './directories.ts';
import type { RuleCoverage } from './rule-coverage.ts';
import type { Snapshot } from './snapshot.ts';

export type { ContextReport };

/** `launchDirectory` defaults to the working directory. The file at `filePath` need not exist. */
export interface ContextParams extends Partial<ContextQuery> {
  addedDirectories?: string[];
  showSecrets?: boolean;
  /** Computes `sections`. */
  includeSections?: boolean;
  /** Computes `coverage` if `filePath` is a rule. This scans the launch directory. */
  includeCoverage?: boolean;
}

export async function getContext(snapshot: Snapshot, params: ContextParams): Promise<ContextReport> {
  const explanation = resolveExplanation(snapshot, params);
  const { context } = explanation;
  const report = createContextReport(explanation, params.showSecrets ? 'show' : undefined);
  return {
    ...report,
    sections: params.includeSections ? (await import('./section-report.ts')).rankSections(context) : undefined,
    coverage: params.includeCoverage ? await findRuleCoverage(context, params) : undefined,
  };
}

export function getAssembledContext(snapshot: Snapshot, params: ContextParams): string {
  return formatAssembledContext(resolveExplanation(snapshot, params), params.showSecrets ? 'show' : undefined);
}

function resolveExplanation(snapshot: Snapshot, params: ContextParams): Explanation {
  const context = resolveQuery(snapshot, params);
  const explanation = explainContext(context);
  explanation.notes.push(...getQueryNotes(context, params));
  return explanation;
}

/** Validates `params`, and runs the engine. */
export function resolveQuery({ host }: Snapshot, params: ContextParams): Context {
  const launch = resolveLaunchConfiguration(host, {
    cwd: resolveDirectory(host, params.launchDirectory),
    addDirs: params.addedDirectories?.map((directory) => resolveDirectory(host, directory)),
  });
  const path = params.filePath === undefined ? undefined : resolveFilePath(launch, params.filePath);
  const context = resolveContext(launch, path, params);
  const { unknownSubagent } = context.reader;
  if (unknownSubagent !== undefined) throw new InputError(formatUnknownSubagent(context, unknownSubagent));
  return context;
}

function formatUnknownSubagent({ launch, listings }: Context, name: string): string {
  const rejected = listings.find((result) => result.definition.kind === 'subagent' && result.name === name);
  if (rejected) {
    const label = formatPath(launch, rejected.definition.path);
    return `The subagent “${name}” in ${label} is not available: ${formatListingResult(launch, rejected)}.`;
  }
  return `There is no subagent named “${name}”. The available subagents are: ${listSubagentNames(launch).join(', ')}.`;
}

/** Returns notes on the arguments that are valid but may be mistyped. */
export function getQueryNotes({ launch, file: path }: Context, { model }: ContextParams): Note[] {
  const notes: Note[] = [];
  // Without this note, a mistyped path would look like a file that no rule matches.
  if (path !== undefined && !launch.host.fs.getKind(path)) {
    const message = `${formatPath(launch, path)} does not exist. This is the context for a file at that path.`;
    notes.push({ path, message });
  }
  // A gateway can have any model name, so a mistyped one is not an error.
  if (model !== undefined && !findRecordedModel(resolveModel(launch, model).id)) {
    const message = `“${model}” is not a known model. These are Claude Code's limits for an unknown model.`;
    notes.push({ path: launch.cwd, message });
  }
  return notes;
}

async function findRuleCoverage(context: Context, params: ContextParams): Promise<RuleCoverage | undefined> {
  const { file, launch } = context;
  if (file === undefined || !launch.host.fs.getKind(file)) return undefined;
  const result = getLoadResult(context, file, classifyInstructionPath(launch.host.paths, file));
  if (result.role !== 'rule') return undefined;
  return (await import('./rule-coverage.ts')).getRuleCoverage(context, result, params);
}

/** Resolves a relative path from the working directory, or from the launch directory if only that contains the file. */
function resolveFilePath({ host: { fs, paths }, cwd }: LaunchConfiguration, filePath: string): string {
  const fromWorkingDirectory = paths.resolve(filePath);
  const fromLaunchDirectory = paths.resolve(cwd, filePath);
  const usesWorkingDirectory =
    fs.getKind(fromWorkingDirectory) ?? (!fs.getKind(fromLaunchDirectory) && paths.contains(cwd, fromWorkingDirectory));
  const path = usesWorkingDirectory ? fromWorkingDirectory : fromLaunchDirectory;
  if (fs.getKind(path) === 'directory')
    throw new InputError(`${path} is a directory. Name a file in it, or pass it to --cwd.`);
  return path;
}
