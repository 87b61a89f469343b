// Finds where a session loaded other files than the engine predicts. The engine sees the current files, so a mismatch is
// reported only if every file that it depends on is known to be unchanged: by its recorded text, or by its change time.
import { resolveLaunchFiles } from '../../claude-code/launch-files.ts';
import { classifyInstructionPath } from '../../claude-code/instruction-paths.ts';
import { resolveOnReadFiles } from '../../claude-code/on-read-files.ts';
import { parseInstructions } from '../../syntax/instruction-document.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import {
  isLoaded,
  POLICY_PATH,
  type FileCandidate,
  type LoadedResult,
  type LoadResult,
} from '../../model/load-result.ts';
import { memoizeWeak, memoizeOnce } from '../../common/memoize.ts';
import type { PastFile } from './past-files.ts';
import type { Step, Transcript } from '../../claude-code/transcripts/transcript-types.ts';

export interface PredictionMismatch {
  path: string;
  kind: 'unexpected' | 'absent';
}

export type MismatchFinder = (
  step: Step,
  files: PastFile[],
  inContext: ReadonlyMap<string, PastFile>,
) => PredictionMismatch[];

/** The returned function takes the steps in order. It checks the first launch and plain reads, and reports a file once. */
export function createMismatchFinder(
  launch: LaunchConfiguration,
  transcript: Transcript,
  getChangeTime: (path: string) => number,
): MismatchFinder {
  const evidence = createEvidence(launch, Date.parse(transcript.started ?? ''), getChangeTime);
  const predict = createPredictor(launch, transcript);
  const [reportedPaths, readPaths] = [new Set<string>(), new Set<string>()];
  // A changed or deleted file may have caused any other file to load or to be skipped.
  let hasChanged = launch.host.fs.getKind(launch.cwd) !== 'directory';

  return (step, files, inContext) => {
    hasChanged ||= files.some(({ changedSince, type }) => changedSince && type !== 'AutoMem');
    if (hasChanged) return [];
    for (const file of files) evidence.recordLoad(file);
    // Claude Code does not send a file that the model has read for itself.
    if (step.kind === 'read') for (const trigger of step.triggers) readPaths.add(trigger);
    const expected = predict(step);
    if (!expected) return [];

    const isComplete = transcript.skippedLines === 0 && !(step.kind === 'read' && step.unanswered);
    const includesPath = (list: readonly { path: string }[], path: string) => list.some((file) => file.path === path);
    // The engine answers for a fresh session. This one may have the text already, under another name too.
    const isMissing = ({ path, text }: LoadedResult) =>
      !inContext.has(path) &&
      !includesPath(files, path) &&
      !readPaths.has(path) &&
      !reportedPaths.has(path) &&
      ![...inContext.values(), ...files].some((file) => file.text === text);
    const isUnpredicted = ({ path }: PastFile) => !includesPath(expected, path) && !reportedPaths.has(path);
    const unexpected = files.filter((file) => isUnpredicted(file) && evidence.wasSkippedThen(file, step));
    const absent = isComplete ? expected.filter((result) => isMissing(result) && evidence.wasExpectedThen(result)) : [];
    return [
      ...unexpected.map(({ path }): PredictionMismatch => ({ path, kind: 'unexpected' })),
      ...absent.map(({ path }): PredictionMismatch => ({ path, kind: 'absent' })),
    ].filter(({ path }) => reportedPaths.size < reportedPaths.add(path).size);
  };
}

/** Each file costs one run of the engine. */
const MAX_PREDICTED_READS = 1000;

/** The returned function gives the files that the engine loads in a step, or undefined if it cannot predict the step. */
function createPredictor(
  launch: LaunchConfiguration,
  { recorded }: Transcript,
): (step: Step) => LoadedResult[] | undefined {
  const resultsByFile = new Map<string, LoadedResult[]>();
  const predictRead = (file: string) => {
    // A transcript does not say which directories were added to the session.
    if (!resultsByFile.has(file) && resultsByFile.size < MAX_PREDICTED_READS && launch.isInWorkingDirectories(file))
      resultsByFile.set(file, resolveOnReadFiles(launch, file).filter(isLoaded));
    return resultsByFile.get(file);
  };
  return (step) => {
    if (step.kind === 'launch')
      return step.cause === 'start' && recorded.launch ? resolveLaunchFiles(launch).filter(isLoaded) : undefined;
    if (step.kind === 'compaction' || step.cause !== 'read' || !recorded.onRead) return undefined;
    const lists = step.triggers.map(predictRead);
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  };
}

function createEvidence(launch: LaunchConfiguration, started: number, getChangeTime: (path: string) => number) {
  const { host, cwd, root, configDirectory, settings } = launch;
  const { fs, paths } = host;
  const predatesSession = (path: string) => getChangeTime(path) <= started;
  /** The files that the session has loaded so far, with the text and the `paths` that they have today. */
  const verifiedPaths = new Set<string>();
  const isUnchanged = (path: string) => verifiedPaths.has(path) || predatesSession(path);
  const isImportChainUnchanged = ({ path, source, importSite }: FileCandidate): boolean =>
    (path === POLICY_PATH ? predatesSession(source ?? path) : isUnchanged(path)) &&
    (!importSite || isImportChainUnchanged(importSite.importer));
  // Deleting a file updates only its directory's change time.
  const hasNoDeletions = (directory: string) => !fs.getKind(directory) || predatesSession(directory);
  const areSettingsUnchanged = memoizeOnce(() => {
    // These two directories change for many reasons, so they count only if they have no settings today.
    const directoriesWithoutSettings = [configDirectory, host.managedDirectory].filter(
      (directory) => !settings.some(({ path }) => paths.contains(directory, path)),
    );
    const directories = [
      ...directoriesWithoutSettings,
      ...[cwd, root].map((parent) => paths.joinName(parent, '.claude')),
    ];
    return settings.every(({ path }) => predatesSession(path)) && directories.every(hasNoDeletions);
  });
  const areRulesUnchanged = memoizeOnce(
    () =>
      resolveLaunchFiles(launch).every((result) => result.role !== 'rule' || isUnchanged(result.path)) &&
      [configDirectory, paths.joinName(cwd, '.claude')].every((parent) =>
        hasNoDeletions(paths.joinName(parent, 'rules')),
      ),
  );
  const hasSameScope = memoizeWeak(({ path, globs = [] }: PastFile) => {
    const content = fs.readFile(path);
    const patterns = content.problem ? [] : (parseInstructions(content).scope?.patterns ?? []);
    return patterns.flatMap((pattern) => pattern.globs).join('\n') === globs.join('\n');
  });

  return {
    recordLoad(file: PastFile): void {
      if (!file.changedSince && hasSameScope(file)) verifiedPaths.add(file.path);
    },
    /** Returns whether the engine would have expected this file at the time of the session too. */
    wasExpectedThen: (result: LoadedResult) =>
      isImportChainUnchanged(result) &&
      result.layer !== 'memory' &&
      (verifiedPaths.has(result.path) || areSettingsUnchanged()),
    /** Returns whether the engine's reason to skip this file applied at the time of the session too. */
    wasSkippedThen({ path, type }: PastFile, step: Step): boolean {
      if (type === 'AutoMem' || !isUnchanged(path)) return false;
      const results = step.kind === 'read' ? step.triggers.flatMap((file) => resolveOnReadFiles(launch, file)) : [];
      const fileResults = [...results, ...resolveLaunchFiles(launch)].filter((result) => result.path === path);
      if (fileResults.length > 0)
        return fileResults.every(
          (result) => isImportChainUnchanged(result) && isSkipReasonUnchanged(result, predatesSession, isUnchanged),
        );
      // Flags and variables can add other directories, and a rule that never loaded can have imported any file.
      const directory = classifyInstructionPath(paths, path)?.directory;
      if (directory === undefined) return paths.contains(cwd, path) && areRulesUnchanged();
      return (paths.contains(cwd, directory) || paths.contains(directory, cwd)) && ['Project', 'Local'].includes(type);
    },
  };
}

function isSkipReasonUnchanged(
  result: LoadResult,
  predatesSession: (path: string) => boolean,
  isUnchanged: (path: string) => boolean,
): boolean {
  const reason = result.skipReason;
  if (!reason) return true;
  if (reason.kind === 'shadowed') return isUnchanged(reason.by);
  if (reason.kind === 'same-text') return isUnchanged(reason.as);
  if ('settings' in reason && reason.settings !== undefined) return predatesSession(reason.settings);
  // These depend on the environment and on approvals, whose history is not recorded.
  return !['variable', 'external', 'config-moved'].includes(reason.kind);
}
