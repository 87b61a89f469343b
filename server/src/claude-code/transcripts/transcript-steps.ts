// Converts a transcript's entries into steps. No record says which read loaded a file, so a file is attributed to the
// tool calls of the preceding reply.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { memoizeByString } from '../../common/memoize.ts';
import type { LaunchStep, ReadStep, Stamp, Step, TranscriptFile } from './transcript-types.ts';
import type { ToolCall, Entry } from './transcript-records.ts';

/** The record that an entry came from. */
export interface Source extends Stamp {
  uuid: string | undefined;
  cwd: string;
}

/** What happens between one request to the model and the next. */
interface Round {
  replyId?: string;
  afterCompaction?: boolean;
  stamp?: Stamp;
  calls: ToolCall[];
  succeeded: Set<unknown>;
  readsAgentsMd?: boolean;
  nested: TranscriptFile[];
  /** Recorded before the nested files, but sent after them. */
  agentsMd: TranscriptFile[];
}

export interface StepCollector {
  add: (entry: Entry, source: Source) => void;
  finish: () => Step[];
}

export function createStepCollector(): StepCollector {
  const steps: Step[] = [];
  const { internText, internFile } = createInterner();
  const isDuplicate = createDuplicateDetector();
  /** On-read files since the last compaction, by their record, which the next one may preserve. */
  const onReadFiles = new Map<unknown, TranscriptFile[]>();
  let round = createRound();
  let launchFiles: TranscriptFile[] = [];
  let pendingLaunchCause: LaunchStep['cause'] | undefined = 'start';

  function add(entry: Entry, { uuid, cwd, ...stamp }: Source): void {
    if (uuid && createsStep(entry) && isDuplicate(uuid)) return;
    switch (entry.kind) {
      case 'prompt':
        return endRound();
      case 'reply':
        if (entry.id === undefined || entry.id !== round.replyId) endRound(true);
        round.replyId = entry.id;
        for (const call of entry.calls) addCall(call, cwd);
        return;
      case 'results':
        for (const id of entry.succeeded) round.succeeded.add(id);
        round.stamp ??= stamp;
        return;
      case 'attached':
        return addCall({ id: undefined, isRead: false, path: entry.path }, cwd);
      case 'nested':
      case 'plugin-context': {
        const files = (entry.kind === 'nested' ? entry.files : selectAgentsMdFiles(entry.files, round)).map(internFile);
        round.stamp ??= stamp;
        for (const file of files) (entry.kind === 'nested' ? round.nested : round.agentsMd).push(file);
        if (uuid) onReadFiles.set(uuid, files);
        return;
      }
      case 'instructions':
        return addLaunch(entry, stamp);
      case 'launched':
        if (pendingLaunchCause) addLaunch({ files: [], onlyChanges: false, removed: [] }, stamp);
        return;
      case 'compaction': {
        endRound();
        const preserved = new Set(entry.preserved);
        for (const record of onReadFiles.keys()) if (!preserved.has(record)) onReadFiles.delete(record);
        steps.push({ kind: 'compaction', ...stamp, kept: [...onReadFiles.values()].flat() });
        round.afterCompaction = true;
        pendingLaunchCause = 'compaction';
        return;
      }
    }
  }

  function addCall(call: ToolCall, cwd: string): void {
    round.calls.push({ ...call, path: call.path && resolveToolPath(call.path, cwd) });
    round.readsAgentsMd ||= isAgentsMd(call);
  }

  function addLaunch(entry: { files: TranscriptFile[]; onlyChanges: boolean; removed: string[] }, stamp: Stamp): void {
    endRound();
    const sent = entry.files.map(internFile);
    const files = new Map((entry.onlyChanges ? launchFiles : []).map((file) => [file.path, file]));
    for (const removed of entry.removed) files.delete(removed);
    for (const file of sent) files.set(file.path, file);
    launchFiles = [...files.values()];
    const changes = entry.onlyChanges && { changes: { sent: sent.map((file) => file.path), removed: entry.removed } };
    steps.push({ kind: 'launch', ...stamp, cause: pendingLaunchCause ?? 'resume', files: launchFiles, ...changes });
    pendingLaunchCause = undefined;
  }

  function endRound(isAnswered = false): void {
    const { calls, succeeded, stamp, afterCompaction } = round;
    const files = round.nested.concat(round.agentsMd);
    round = createRound();
    const reads = calls.filter((call) => call.isRead && succeeded.has(call.id));
    if (!stamp || reads.length + files.length === 0) return;
    const onlyReads = files.length === 0 || (reads.length > 0 && reads.length === calls.length);
    const cause: ReadStep['cause'] = onlyReads ? 'read' : afterCompaction ? 'compaction' : 'other';
    const paths = new Set((onlyReads ? reads : calls).flatMap((call) => call.path ?? []));
    const { time, version } = stamp;
    const step: ReadStep = { kind: 'read', time, version, cause, triggers: [...paths].map(internText), files };
    steps.push(isAnswered ? step : { ...step, unanswered: true });
  }

  function finish(): Step[] {
    endRound();
    return steps;
  }

  return { add, finish };
}

function createRound(): Round {
  return { calls: [], succeeded: new Set(), nested: [], agentsMd: [] };
}

function createsStep(entry: Entry): boolean {
  return entry.kind === 'reply' ? entry.calls.length > 0 : entry.kind !== 'results' && entry.kind !== 'prompt';
}

/** Returns an AGENTS.md and its imports, which follow it. Reading an AGENTS.md itself loads only its imports. */
function selectAgentsMdFiles(files: TranscriptFile[], round: Round): TranscriptFile[] {
  const first = round.readsAgentsMd ? 0 : files.findIndex(isAgentsMd);
  return first === -1 ? [] : files.slice(first);
}

function isAgentsMd(file: { path: string | undefined }): boolean {
  return /(?:^|[/\\])AGENTS\.md$/i.test(file.path ?? '');
}

function resolveToolPath(file: string, cwd: string): string {
  return file.startsWith('~') ? file : path.resolve(cwd, file);
}

const MAX_RECENT_IDS = 2000;

/** Some versions write their last few records twice. Only recent ids are kept, to bound the memory. */
function createDuplicateDetector(): (uuid: string) => boolean {
  let [olderIds, recentIds] = [new Set<string>(), new Set<string>()];
  return (uuid) => {
    if (recentIds.has(uuid) || olderIds.has(uuid)) return true;
    if (recentIds.add(uuid).size === MAX_RECENT_IDS) [olderIds, recentIds] = [recentIds, new Set()];
    return false;
  };
}

/** A long session loads the same files many times. Interning keeps one copy of each. */
function createInterner() {
  const internText = memoizeByString((text) => text);
  const filesByPath = new Map<string, TranscriptFile>();
  const internFile = (file: TranscriptFile) => {
    const previous = filesByPath.get(file.path);
    if (previous && isDeepStrictEqual(previous, file)) return previous;
    const interned = { ...file, path: internText(file.path), text: internText(file.text) };
    filesByPath.set(interned.path, interned);
    return interned;
  };
  return { internText, internFile };
}
