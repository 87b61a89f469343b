import type {
  AccessMethod,
  ListingBudget,
  ListingResult,
  PromptResult,
  Reader,
  ReaderOptions,
} from '../model/context.ts';
import {
  getImportRoot,
  isLoaded,
  isSkipped,
  markSkipped,
  type FileCandidate,
  type LoadedResult,
  type LoadResult,
  type SkippedResult,
  type SkipReason,
} from '../model/load-result.ts';
import { isMention } from './author-intent.ts';
import { SHARED_NAMES } from './directory-files.ts';
import type { LaunchConfiguration } from './launch-configuration.ts';
import { resolveLaunchFiles } from './launch-files.ts';
import { resolveListings } from './listings.ts';
import { resolveOnReadFiles } from './on-read-files.ts';
import { resolvePrompts } from './prompts/prompts.ts';
import { resolveReader } from './reader.ts';
import type { ReadTarget } from './rules.ts';

/** What a reader has in context after it accesses `file`, or at launch if `file` is undefined. */
export interface Context {
  launch: LaunchConfiguration;
  file?: string;
  via: AccessMethod;
  reader: Reader;
  /** The instruction files that are sent, in order. */
  loaded: LoadedResult[];
  /** One result for each instruction file that was considered and is not in `loaded`. */
  notLoaded: SkippedResult[];
  /** One result for each skill, command and subagent file that was considered. */
  listings: ListingResult[];
  budget: ListingBudget;
  /** One result for each output style, hook, MCP server and other source of text that was considered. */
  prompts: PromptResult[];
}

/** With `ANY_FILE` as `target`, every path rule that applies in the directory of `file` loads. */
export function resolveContext(
  launch: LaunchConfiguration,
  file?: string,
  options: ReaderOptions = {},
  target?: ReadTarget,
): Context {
  const { via = 'read' } = options;
  const reader = resolveReader(launch, options);
  const launchResults = resolveLaunchFiles(launch).map((result) => filterForReader(result, reader));
  const onReadResults =
    file === undefined ? [] : resolveOnReadFiles(launch, file, { launchResults, model: reader.model }, target);
  const results = [
    ...launchResults,
    ...onReadResults.map((result) => filterForAccessMethod(result, via)),
    ...findAdditionalDirectoryFiles(launch),
  ];
  return {
    launch,
    file,
    via,
    reader,
    loaded: results.filter(isLoaded),
    notLoaded: selectSkippedResults(launch, results),
    ...resolveListings(launch, reader, file, via),
    prompts: resolvePrompts(launch, reader, file === undefined ? undefined : via),
  };
}

/** Returns whether `reader` gets a file of `layer` that the main agent gets at launch. */
export function receivesLaunchFile({ launchFiles }: Reader, { layer }: Pick<FileCandidate, 'layer'>): boolean {
  return launchFiles === 'all' || (launchFiles === 'managed' && layer === 'managed');
}

function filterForReader(result: LoadResult, reader: Reader): LoadResult {
  if (result.skipReason || receivesLaunchFile(reader, result)) return result;
  return markSkipped(result, { kind: 'subagent', name: reader.subagent ?? '' });
}

/** Only the Read tool loads a nested AGENTS.md. */
function filterForAccessMethod(result: LoadResult, via: AccessMethod): LoadResult {
  if (via === 'read' || result.skipReason || getImportRoot(result).role !== 'agents-md') return result;
  return markSkipped(result, { kind: 'access-method', via });
}

/** `permissions.additionalDirectories` grants access to files, but loads no instructions. */
function findAdditionalDirectoryFiles({ host: { fs, paths }, additionalDirectories, cwd }: LaunchConfiguration) {
  return additionalDirectories
    .filter(({ path }) => !paths.contains(cwd, path))
    .flatMap(({ path: directory, settings }) =>
      SHARED_NAMES.map((name) => paths.join(directory, name))
        .filter((path) => fs.getKind(path) === 'file')
        .map((path) =>
          markSkipped(
            { path, directory, layer: 'added', role: 'claude-md' },
            { kind: 'additional-directory', settings },
          ),
        ),
    );
}

/** Returns one result for each path that never loads. Its first reason is kept, unless a later one is more specific. */
function selectSkippedResults(launch: LaunchConfiguration, results: LoadResult[]): SkippedResult[] {
  const { getKey } = launch.host.paths;
  const loadedKeys = new Set(results.filter(isLoaded).map(({ path }) => getKey(path)));
  const resultsByKey = new Map<string, SkippedResult>();
  for (const result of results.filter(isSkipped)) {
    const key = getKey(result.path);
    const previousKind = resultsByKey.get(key)?.skipReason.kind;
    const isMoreSpecific =
      !previousKind ||
      previousKind === 'already-loaded' ||
      (previousKind === 'awaits-read' && result.skipReason.kind !== 'already-loaded');
    if (isMoreSpecific && !loadedKeys.has(key) && !isMention(launch, result)) resultsByKey.set(key, result);
  }
  return [...resultsByKey.values()];
}

/** Returns the result for `path`. `candidate` classifies a file that the context did not consider. */
export function getLoadResult(context: Context, path: string, candidate: FileCandidate | undefined): LoadResult {
  const { paths } = context.launch.host;
  const result = [...context.loaded, ...context.notLoaded].find(
    (considered) => paths.isSame(considered.path, path) || paths.isSame(considered.source ?? '', path),
  );
  const fallback: FileCandidate = { path, layer: 'nested', role: 'import', directory: paths.dirname(path) };
  return result ?? markSkipped(candidate ?? fallback, getUnconsideredReason(context, candidate));
}

function getUnconsideredReason({ launch }: Context, candidate: FileCandidate | undefined): SkipReason {
  if (!candidate) return { kind: 'not-instructions' };
  const isBelowLaunchDirectory = launch.host.paths.contains(launch.cwd, candidate.directory);
  return { kind: isBelowLaunchDirectory ? 'other-folder' : 'outside-launch-folder' };
}
