// The Past Sessions view.
import { uniqueBy } from '../../../common/memoize.ts';
import { escapeControlCharacters, formatCount } from '../../../common/strings.ts';
import { formatTime } from '../../../format/timeline.ts';
import { ClientCommand, type PastFileId, type TreeParams } from '../../../protocol.ts';
import { getLaunchConfiguration } from '../../../workspace/project.ts';
import type { FilesEvent, ListingEvent, PastFileReport, SessionEvent } from '../../sessions-types.ts';
import {
  getPastFileVersions,
  getSessionLoads,
  getSessionTimeline,
  listSessions,
  listTranscriptDirectories,
} from '../../sessions.ts';
import type { Snapshot } from '../../snapshot.ts';
import { createFileNode, resolveRows, type Row, type RowNode } from './rows.ts';

/** The number of recent transcripts that are read for hovers. */
const MAX_HISTORY_SESSIONS = 20;
const MAX_EXPANDED_EVENTS = 12;
const EVENT_ICONS = { launch: 'history', read: 'eye', compaction: 'fold', listing: 'tools', subagent: 'hubot' };
const MISMATCH_NOTE =
  'The files have not changed since. That release may use other rules, or the session had other flags or variables.';

type Session = Awaited<ReturnType<typeof listWorkspaceSessions>>[number];

/** A directory in `watchedPaths` ends with a separator. The rows are outdated once one of these paths changes. */
export async function getSessionsView(
  snapshot: Snapshot,
  { parent }: TreeParams,
): Promise<{ rows: Row[]; watchedPaths: string[] }> {
  const { fs, paths } = snapshot.getSavedHost();
  const sessions = await listWorkspaceSessions(snapshot);
  const rows = await resolveRows(
    sessions.map((session) => createSessionNode(snapshot, session)),
    parent,
  );
  const directoryLists = await Promise.all(
    listLaunchDirectories(snapshot).map((launchDirectory) => listTranscriptDirectories(snapshot, { launchDirectory })),
  );
  const directories = directoryLists.flat().map((directory) => directory + paths.sep);
  const files = listRowPaths(rows).flatMap((path) => [path, fs.getRealPath(path) ?? path]);
  return { rows, watchedPaths: [...directories, ...files] };
}

function listRowPaths(rows: Row[]): string[] {
  return rows.flatMap(({ path, children = [] }) => [...(path ? [path] : []), ...listRowPaths(children)]);
}

/** The label is the last activity, by which the sessions are sorted. */
function createSessionNode(snapshot: Snapshot, session: Session): RowNode {
  const { id, started, lastActive, cwd, version, launchDirectory, display } = session;
  const startTime = formatTime(started, 'date');
  return {
    key: id,
    label: formatTime(lastActive, 'date'),
    icon: 'comment-discussion',
    details: [
      !snapshot.host.paths.isSame(cwd, launchDirectory) && display.directory,
      spansSeveralDays(session) && `since ${formatTime(started, 'day')}`,
      version && `v${version}`,
    ],
    tooltip: [`Session ${id}`, `Started ${startTime} in ${cwd}${version && `, with Claude Code ${version}`}.`],
    children: () => createTimelineNodes(withoutUnsavedText(snapshot), session),
  };
}

function spansSeveralDays({ started, lastActive }: Session): boolean {
  return formatTime(started, 'day') !== formatTime(lastActive, 'day');
}

export async function getPastFile(snapshot: Snapshot, { session: id, eventId, path }: PastFileId) {
  const session = (await listWorkspaceSessions(snapshot)).find((candidate) => candidate.id === id);
  const versions = session && (await getPastFileVersions(withoutUnsavedText(snapshot), { ...session, eventId, path }));
  if (!versions) return undefined;
  const { label, pastText, currentText } = versions;
  return { label: escapeControlCharacters(label), then: `${pastText}\n`, now: `${currentText}\n` };
}

/** Reads the most recent transcripts into `hints.sessionLoads`, skipping those that are unchanged or unreadable. */
export async function updateSessionLoads(snapshot: Snapshot): Promise<void> {
  const { sessionLoads } = snapshot.hints;
  const sessions = (await listWorkspaceSessions(snapshot)).slice(0, MAX_HISTORY_SESSIONS);
  for (const file of sessionLoads.keys())
    if (!sessions.some((session) => session.file === file)) sessionLoads.delete(file);
  for (const session of sessions) {
    const { file, lastActive } = session;
    if (sessionLoads.get(file)?.lastActive === lastActive) continue;
    const loads = await getSessionLoads(snapshot, session).catch(() => undefined);
    if (loads) sessionLoads.set(file, { ...loads, lastActive });
  }
}

/** Claude Code reads the disk, so past sessions are compared with the disk. */
function withoutUnsavedText(snapshot: Snapshot): Snapshot {
  return { ...snapshot, host: snapshot.getSavedHost() };
}

function listLaunchDirectories({ workspace, host }: Snapshot): string[] {
  return workspace.directories.map(({ path }) => path).filter((path) => host.fs.getKind(path));
}

async function listWorkspaceSessions(snapshot: Snapshot) {
  const lists = await Promise.all(
    listLaunchDirectories(snapshot).map(async (launchDirectory) => {
      const { sessions } = await listSessions(snapshot, { launchDirectory });
      return sessions.map((session) => ({ ...session, launchDirectory }));
    }),
  );
  return uniqueBy(lists.flat(), ({ file }) => file).sort((a, b) => Date.parse(b.lastActive) - Date.parse(a.lastActive));
}

async function createTimelineNodes(snapshot: Snapshot, session: Session): Promise<RowNode[]> {
  const { notes, events } = await getSessionTimeline(snapshot, session);
  const nodes = [
    ...notes.map((label): RowNode => ({ label, icon: 'info', tooltip: [label] })),
    ...events.map((event) => ({
      ...createEventNode(snapshot, session, event),
      expanded: 'files' in event && events.length <= MAX_EXPANDED_EVENTS,
    })),
  ];
  return nodes.length > 0 ? nodes : [{ label: 'This transcript did not record what loaded', icon: 'info' }];
}

function createEventNode(snapshot: Snapshot, session: Session, event: SessionEvent): RowNode {
  const time = formatTime(event.time, spansSeveralDays(session) ? 'date' : 'clock');
  const node = {
    key: event.id,
    label: event.title,
    abbreviations: { preferred: abbreviateTitle(snapshot, event), fallbacks: [] },
    icon: EVENT_ICONS[event.kind],
    details: [time],
    tooltip: [event.title, formatTime(event.time, 'date')],
  };
  if (event.kind === 'listing') return { ...node, children: createListingNodes(event) };
  if (event.kind === 'subagent')
    return { ...node, children: event.events.map((child) => createEventNode(snapshot, session, child)) };
  return { ...node, details: [time, describeOutcome(event)], children: createFileNodes(snapshot, session, event) };
}

/** Returns shorter titles, which leave room for the time. */
function abbreviateTitle({ host: { paths } }: Snapshot, event: SessionEvent): string[] {
  if (event.kind === 'subagent') return event.agentType ? [event.agentType] : [];
  if (event.kind === 'listing')
    return [formatCount(event.names.length, event.isInitial ? event.type : `more ${event.type}`)];
  if (event.cause === 'compaction') return [event.kind === 'launch' ? 'Reloaded' : 'Restored'];
  const [firstPath, ...otherPaths] = event.triggers ?? [];
  if (firstPath === undefined) return [];
  const name = paths.basename(firstPath) + (otherPaths.length > 0 ? ` +${otherPaths.length}` : '');
  return [`${event.cause === 'read' ? 'Read' : 'Worked on'} ${name}`, name];
}

function createListingNodes({ names, removedNames }: ListingEvent): RowNode[] {
  return [...names.map((label) => ({ label })), ...removedNames.map((label) => ({ label, details: ['removed'] }))];
}

function describeOutcome({ kind, files, dropped }: FilesEvent): string | false {
  if (kind !== 'compaction') return files.length === 0 ? 'nothing loaded' : formatCount(files.length, 'file');
  const reloadedCount = dropped.filter(({ reloaded }) => reloaded).length;
  return dropped.length > 0 && `${dropped.length} dropped, ${reloadedCount} came back`;
}

function createFileNodes({ host }: Snapshot, session: Session, event: FilesEvent): RowNode[] {
  const launch = getLaunchConfiguration(host, { cwd: session.cwd });
  const createNode = (file: PastFileReport, outcome?: string): RowNode => {
    const id: PastFileId = { session: session.id, eventId: event.id, path: file.path };
    return {
      ...createFileNode(launch, file),
      path: file.currentPath,
      showsWarnings: false,
      details: [outcome, ...file.marks, formatCount(file.lines, 'line')],
      tooltip: [file.label, file.changedSince && 'Click to compare the text that loaded then with the current text.'],
      ...(file.package && { icon: 'package', tone: 'foreign' }),
      ...(file.changedSince && { icon: 'diff', command: { command: ClientCommand.showPastChange, arguments: [id] } }),
    };
  };
  return [
    ...event.mismatches.map(({ path, message }): RowNode => {
      const text = { details: [message], tooltip: [`${message}. ${MISMATCH_NOTE}`] };
      return { ...createFileNode(launch, { path }), ...text, showsWarnings: false, icon: 'warning', tone: 'warning' };
    }),
    ...event.files.map((file) => createNode(file, event.kind === 'compaction' ? 'stayed' : undefined)),
    ...event.dropped
      .filter(({ reloaded }) => !reloaded)
      .map((file): RowNode => ({ ...createNode(file, 'not reloaded'), tone: 'warning' })),
    ...event.dropped.filter(({ reloaded }) => reloaded).map((file) => createNode(file, 'came back')),
  ];
}
