import { formatList } from '../common/strings.ts';
import { formatTime } from '../format/timeline.ts';
import type { FilesEvent, SessionEvent, SessionList, SessionTimeline } from '../service/sessions.ts';
import { FLAG, parseArguments } from './arguments.ts';
import { formatText, printJson, printLines } from './output.ts';

export const HELP = `sessions [ID]
  Lists this project's past Claude Code sessions, or shows what one had in context.
  --cwd DIR        A directory of the project (default: here)
  --json           As JSON`;

const INDENT = '    ';
const MAX_LISTED_NAMES = 20;

export async function runCommand(args: string[]): Promise<number> {
  const { values, positionals, analysisHost } = parseArguments(args, { cwd: { type: 'string' }, json: FLAG }, 1);
  const analysis = analysisHost.getSnapshot();
  const [id] = positionals;
  if (id === undefined) {
    const list = await analysis.listSessions({ launchDirectory: values.cwd });
    if (values.json) printJson({ sessions: list.sessions });
    else printLines(formatSessionList(list));
  } else {
    const timeline = await analysis.getSessionTimeline({ launchDirectory: values.cwd, id });
    if (values.json) printJson({ ...timeline, ...serializeEvents(timeline.events) });
    else printLines(formatTimeline(timeline));
  }
  return 0;
}

function formatSessionList({ root, configDirectory, sessions }: SessionList): string[] {
  if (sessions.length === 0) return [formatText(`No sessions of ${root} are in ${configDirectory}.`)];
  return sessions.map(({ id, lastActive, display, version }) => {
    const details = `${display.directory}${version && ` · Claude Code ${version}`}`;
    return `${formatText(id)}  ${formatTime(lastActive, 'date')}  ${formatText(details, 'dim')}`;
  });
}

function serializeEvents(events: SessionEvent[]): object {
  const filesEvents = events.filter((event) => event.kind !== 'listing' && event.kind !== 'subagent');
  return {
    events: filesEvents.flatMap(serializeFilesEvent),
    surprises: filesEvents.flatMap(({ mismatches, time, version }) =>
      mismatches.map(({ path, kind, message }) => ({ path, kind, time, version, message })),
    ),
    listings: events
      .filter((event) => event.kind === 'listing')
      .map(({ type, time, isInitial, names, removedNames }) => ({ kind: type, time, isInitial, names, removedNames })),
    subagents: events
      .filter((event) => event.kind === 'subagent')
      .map(({ id, agentType, time, events }) => ({ id, name: agentType, started: time, ...serializeEvents(events) })),
  };
}

function serializeFilesEvent({ kind, time, cause, triggers, files, dropped }: FilesEvent): object[] {
  if (kind === 'compaction') {
    const getPaths = (list: { path: string }[]) => list.map(({ path }) => path);
    const reloaded = getPaths(dropped.filter((file) => file.reloaded));
    const notReloaded = getPaths(dropped.filter((file) => !file.reloaded));
    return [{ kind, time, stayed: getPaths(files), dropped: getPaths(dropped), reloaded, notReloaded }];
  }
  return files.map((file) => ({
    kind: kind === 'launch' ? 'launch' : 'on-read',
    path: file.path,
    changedSince: file.changedSince,
    time,
    cause,
    triggers,
    truncated: file.truncated,
    origin: file.package ? 'foreign' : 'own',
    package: file.package,
  }));
}

function formatTimeline({ id, started = '', cwd = '', versions, events, notes }: SessionTimeline): string[] {
  const isEmpty = events.length + notes.length === 0;
  return [
    formatText(`Session ${id}`, 'bold'),
    formatText(`Started ${formatTime(started, 'date')} in ${cwd}, with Claude Code ${versions.join(', ')}`),
    ...notes.map((note) => formatText(note, 'yellow')),
    '',
    ...(isEmpty ? ['This transcript did not record what loaded.'] : formatEvents(events, started)),
  ];
}

/** Prints the date in front of the first event of each new day. */
function formatEvents(events: SessionEvent[], startTime: string): string[] {
  return events.flatMap((event, index) => {
    const day = formatTime(event.time, 'day');
    const isNewDay = day !== formatTime(events[index - 1]?.time ?? startTime, 'day');
    return [
      ...(isNewDay ? [formatText(day, 'dim')] : []),
      `${formatText(formatTime(event.time, 'clock'), 'dim')} ${formatText(event.title, 'bold')}`,
      ...formatEventRows(event).map((row) => INDENT + row),
    ];
  });
}

function formatEventRows(event: SessionEvent): string[] {
  if (event.kind === 'subagent') return formatEvents(event.events, event.time);
  if (event.kind === 'listing')
    return event.names.length > 0 ? [formatText(formatList(event.names, MAX_LISTED_NAMES))] : [];
  const { kind, files, dropped, mismatches } = event;
  const formatRow = (label: string, marks: string[], style: 'dim' | 'yellow' | 'red' = 'yellow') =>
    marks.length > 0 ? `${formatText(label)}  ${formatText(marks.join(' · '), style)}` : formatText(label);
  return [
    ...(kind === 'launch' && files.length === 0 ? [formatText('no instructions', 'dim')] : []),
    ...files.map(({ label, marks }) => formatRow(label, kind === 'compaction' ? ['stayed', ...marks] : marks)),
    ...dropped.map(({ label, marks, reloaded }) =>
      reloaded ? formatRow(label, ['came back', ...marks], 'dim') : formatRow(label, ['did not come back', ...marks]),
    ),
    ...mismatches.map(({ label, message }) => formatRow(label, [message], 'red')),
  ];
}
