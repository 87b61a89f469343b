// The rows that say what the view describes: the file, the launch directory and the reader.
import type { Context } from '../../../claude-code/context.ts';
import { formatPath } from '../../../format/load-result.ts';
import { CLAUDE_CODE_VERSION } from '../../../model/version.ts';
import { ClientCommand } from '../../../protocol.ts';
import { findFileIndex, type Snapshot } from '../../snapshot.ts';
import { abbreviatePath } from './row-layout.ts';
import type { RowNode } from './rows.ts';

export const VERSION_NOTE = `Models Claude Code ${CLAUDE_CODE_VERSION}.`;

const ACCESS_LABELS = { read: undefined, write: 'write', shell: 'shell read' };

/** The file that the view describes. */
export interface Subject {
  path: string;
  /** The path from the project root. */
  label: string;
  name: string;
  /** The directory, in ever shorter forms. The last one still tells the file from all others of its name. */
  directories: string[];
  isMissing: boolean;
}

export function resolveSubject({ workspace, host }: Snapshot, { launch, file }: Context): Subject | undefined {
  if (file === undefined) return undefined;
  const { paths } = host;
  const name = paths.basename(file);
  const label = formatPath(launch, file);
  const segments = label.split(/[\\/]/).slice(0, -1);
  const sourceDirectories = findFileIndex(workspace, file)?.sourceDirectories ?? [];
  const otherDirectories = [...sourceDirectories]
    .filter(([directory, names]) => names.includes(name) && !paths.isSame(directory, paths.dirname(file)))
    .map(([directory]) => directory.replaceAll('\\', '/'));
  const directories = segments
    .map((_, index) => segments.slice(index).join('/'))
    .filter((suffix, index) => index === 0 || !otherDirectories.some((other) => other.endsWith(`/${suffix}`)))
    .map((suffix, index) => (index === 0 ? suffix : `…/${suffix}`));
  return { path: file, label, name, directories, isMissing: !host.fs.getKind(file) };
}

/** Returns the shortest path that identifies the file. */
export function formatSubject({ directories, name }: Subject): string {
  return [...directories.slice(-1), name].join('/');
}

export function createSubjectNode({ path, label, name, directories, isMissing }: Subject, isPinned = false): RowNode {
  const node = { key: 'subject', label: name, icon: isPinned ? 'pinned' : 'file-code' };
  const pinNote = isPinned && 'The view is pinned to this file.';
  if (!isMissing) return { ...node, path, details: [directories], tooltip: [label, pinNote] };
  return {
    ...node,
    tone: 'warning',
    details: ['file not found', directories.at(-1)],
    tooltip: [`${label} does not exist. This is the context for a file at that path.`, pinNote],
  };
}

export function createLaunchNode({ launch }: Context, followsPackage: boolean): RowNode {
  const isHome = launch.host.paths.isSame(launch.cwd, launch.host.home);
  const directory = `${isHome ? '~' : formatPath(launch, launch.cwd)}/`;
  const formatLabel = (path: string) => `Started in ${path}`;
  return {
    key: 'launch',
    label: formatLabel(directory),
    abbreviations: { preferred: abbreviatePath(directory).preferred.map(formatLabel), fallbacks: [] },
    icon: 'terminal',
    tooltip: [
      `This is the context of Claude Code started in ${launch.cwd}${followsPackage ? ", the file's package" : ''}.`,
      'The launch directory affects which files load. Click to choose another.',
      VERSION_NOTE,
    ],
    command: { command: ClientCommand.chooseLaunchFolder },
  };
}

export function createReaderNode({ reader: { subagent, unknownSubagent, model }, via }: Context): RowNode {
  return {
    key: 'reader',
    label: subagent ?? 'Main session',
    icon: subagent === undefined ? 'comment-discussion' : 'hubot',
    tone: unknownSubagent === undefined ? undefined : 'warning',
    details: [unknownSubagent && `${unknownSubagent} not found`, ACCESS_LABELS[via], model.id.replace(/^claude-/, '')],
    tooltip: [
      unknownSubagent && `This project has no subagent named ${unknownSubagent}.`,
      `This is the context of ${subagent === undefined ? 'the main session' : `the ${subagent} subagent`} on ${model.id}.`,
      'Click to choose another reader or access method.',
    ],
    command: { command: ClientCommand.chooseReader },
    actions: ['choose-model'],
  };
}
