// Past sessions, from Claude Code's transcripts. These are streamed from the disk, not read through `host.fs`.
import { createFileComparer, resolveInMainCheckout, resolveRemovedWorktree } from '../analysis/sessions/past-files.ts';
import { createMismatchFinder } from '../analysis/sessions/prediction-mismatches.ts';
import { buildTimeline } from '../analysis/sessions/timeline.ts';
import { resolveLaunchConfiguration, type LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import {
  getChangeTime,
  readSessionTranscript,
  readSubagentTranscripts,
} from '../claude-code/transcripts/session-files.ts';
import {
  findSessionDirectories,
  findSessions,
  getProjectsDirectory,
  type SessionSummary,
} from '../claude-code/transcripts/session-list.ts';
import { InputError } from '../common/input-error.ts';
import { memoizeByString } from '../common/memoize.ts';
import { getDisplayableText } from '../format/displayable-text.ts';
import { formatPath } from '../format/load-result.ts';
import { formatTranscriptNotes } from '../format/timeline.ts';
import { listWorktrees } from '../vfs/git-checkout.ts';
import { resolveDirectory } from './directories.ts';
import { classifyPastFile, createEventId, createSessionEvents, type LoadedSession } from './sessions-events.ts';
import type * as api from './sessions-types.ts';
import type { Snapshot } from './snapshot.ts';

export type * from './sessions-types.ts';

/** Lists the sessions of a project, including those started in its subdirectories and worktrees. */
export async function listSessions(snapshot: Snapshot, params: api.SessionListParams): Promise<api.SessionList> {
  const project = resolveProject(snapshot, params);
  const sessions = await findProjectSessions(project);
  return {
    root: project.root,
    configDirectory: project.configDirectory,
    sessions: sessions.map((session) => ({
      ...session,
      display: { directory: `${formatPath(project, session.cwd)}/` },
    })),
  };
}

/** Returns the directories whose entries change when a session of the project starts or continues. */
export async function listTranscriptDirectories(snapshot: Snapshot, params: api.SessionListParams): Promise<string[]> {
  const project = resolveProject(snapshot, params);
  const { host, configDirectory } = project;
  const directories = await findSessionDirectories(host, configDirectory, listProjectRoots(project));
  return [getProjectsDirectory(configDirectory), ...directories];
}

export async function getSessionTimeline(
  snapshot: Snapshot,
  params: api.SessionTimelineParams,
): Promise<api.SessionTimeline> {
  const session = await loadSession(snapshot, params);
  const { transcript } = session.main;
  const { id, cwd, started, versions, recorded } = transcript;
  const notes = formatTranscriptNotes(transcript);
  return { id, cwd, started, versions, recorded, events: createSessionEvents(session), notes };
}

/** Returns a file's text at an event and now, or undefined if the event did not involve the file. */
export async function getPastFileVersions(
  snapshot: Snapshot,
  params: api.PastFileParams,
): Promise<api.PastFileVersions | undefined> {
  const { launch, main, subagents } = await loadSession(snapshot, params);
  const file = [main, ...subagents]
    .flatMap(({ transcript, events }) =>
      events.filter((_, index) => createEventId(transcript, index) === params.eventId),
    )
    .flatMap(({ files, dropped }) => [...files, ...dropped])
    .find(({ path }) => path === params.path);
  if (!file) return undefined;
  const { role } = classifyPastFile(launch, file);
  const maskText = (text: string) =>
    getDisplayableText(launch.host, { path: file.currentPath, role, text }, 'withhold-detected');
  return {
    label: formatPath(launch, file.path),
    pastText: maskText(file.text),
    currentText: maskText(file.currentText ?? ''),
  };
}

/** Returns when each instruction file last loaded in the main conversation of a session. */
export async function getSessionLoads(snapshot: Snapshot, params: api.SessionLoadsParams): Promise<api.SessionLoads> {
  const { host, checkout } = resolveProject(snapshot, params);
  const { steps, recorded, cwd = '' } = await readSessionTranscript(params.file);
  const resolvePath = memoizeByString((path) => resolveInMainCheckout(host, checkout, path));
  const entries = steps.flatMap((step) =>
    step.kind === 'compaction' ? [] : step.files.map(({ path }) => [resolvePath(path), step.time] as const),
  );
  const isComplete = recorded.launch && recorded.onRead && steps.some(({ kind }) => kind === 'launch');
  return { cwd, isComplete, loadTimes: Object.fromEntries(entries) };
}

function resolveProject({ host }: Snapshot, { launchDirectory }: api.SessionListParams): LaunchConfiguration {
  return resolveLaunchConfiguration(host, { cwd: resolveDirectory(host, launchDirectory) });
}

function listProjectRoots({ host, checkout, root }: LaunchConfiguration): string[] {
  return checkout ? listWorktrees(host, checkout) : [root];
}

function findProjectSessions(project: LaunchConfiguration): Promise<SessionSummary[]> {
  return findSessions(project.host, project.configDirectory, listProjectRoots(project));
}

async function findSessionById(project: LaunchConfiguration, id: string): Promise<SessionSummary> {
  const sessions = await findProjectSessions(project);
  const exactMatch = sessions.find((session) => session.id === id);
  const matches = exactMatch ? [exactMatch] : sessions.filter((session) => session.id.startsWith(id));
  if (matches.length === 1) return matches[0]!;
  const subject =
    matches.length === 0 ? `No session of ${project.root} has` : `Several sessions of ${project.root} have`;
  throw new InputError(`${subject} an id that starts with “${id}”.`);
}

async function loadSession(snapshot: Snapshot, params: api.SessionTimelineParams): Promise<LoadedSession> {
  const project = resolveProject(snapshot, params);
  const { host, checkout } = project;
  const { file, cwd } = await findSessionById(project, params.id);
  const [transcript, subagents] = [await readSessionTranscript(file), await readSubagentTranscripts(file)];
  snapshot.signal?.throwIfAborted();
  const launch = resolveLaunchConfiguration(host, { cwd });
  const currentCwd = resolveRemovedWorktree(host, checkout, cwd);
  const currentLaunch = currentCwd === cwd ? launch : resolveLaunchConfiguration(host, { cwd: currentCwd });
  const compareFile = createFileComparer(currentLaunch, checkout);
  const findMismatches = createMismatchFinder(launch, transcript, memoizeByString(getChangeTime));
  return {
    launch,
    main: { transcript, events: buildTimeline(transcript.steps, compareFile, findMismatches) },
    subagents: subagents.map((subagent) => ({
      transcript: subagent,
      events: buildTimeline(subagent.steps, compareFile),
    })),
  };
}
