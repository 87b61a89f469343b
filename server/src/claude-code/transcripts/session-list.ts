import fs from 'node:fs';
import path from 'node:path';
import type { Machine } from '../../vfs/host.ts';
import {
  MAX_DIRECTORY_NAME_LENGTH,
  getProjectDirectoryName,
  getProjectDirectoryOverride,
} from '../project-directory.ts';
import { readLines, toText, toTimestamp } from './transcript-lines.ts';

export interface SessionSummary {
  id: string;
  file: string;
  cwd: string;
  /** ISO 8601. */
  started: string;
  /** The time of the last record, in ISO 8601. */
  lastActive: string;
  version: string;
}

type Environment = Pick<Machine, 'paths' | 'env'>;

/** Returns the readable sessions that started in or below one of `roots`, most recently active first. */
export async function findSessions(
  machine: Environment,
  configDirectory: string,
  roots: string[],
): Promise<SessionSummary[]> {
  const allRoots = await resolveRoots(machine, roots);
  const isInProject = ({ cwd }: SessionSummary) =>
    allRoots.some((root) => machine.paths.contains(root, normalizePath(machine, cwd)));
  const sessions: SessionSummary[] = [];
  for (const directory of await findSessionDirectories(machine, configDirectory, roots)) {
    for (const name of await listNames(directory)) {
      if (!name.endsWith('.jsonl')) continue;
      const session = await readSummary(path.join(directory, name)).catch(() => undefined);
      if (session && isInProject(session)) sessions.push(session);
    }
  }
  return sessions.sort((a, b) => Date.parse(b.lastActive) - Date.parse(a.lastActive) || a.id.localeCompare(b.id));
}

/** Returns the directory that has one subdirectory of transcripts for each launch directory. */
export function getProjectsDirectory(configDirectory: string): string {
  return path.join(configDirectory, 'projects');
}

/** Returns the directories that can hold sessions of `roots`. `/a/b-c`, `/a/b/c` and `/a/b.c` all share one. */
export async function findSessionDirectories(
  machine: Environment,
  configDirectory: string,
  roots: string[],
): Promise<string[]> {
  const prefixes = (await resolveRoots(machine, roots)).map((root) =>
    getProjectDirectoryName(root, machine.paths.platform).slice(0, MAX_DIRECTORY_NAME_LENGTH),
  );
  const isCandidate = (name: string) =>
    name === getProjectDirectoryOverride(machine.env) ||
    prefixes.some((prefix) => name.toLowerCase().startsWith(prefix.toLowerCase()));
  const projectsDirectory = getProjectsDirectory(configDirectory);
  return (await listNames(projectsDirectory)).filter(isCandidate).map((name) => path.join(projectsDirectory, name));
}

/** Adds the real paths, after which Claude Code names a session's directory. */
async function resolveRoots(machine: Environment, roots: string[]): Promise<string[]> {
  const realRoots = await Promise.all(roots.map((root) => fs.promises.realpath(root).catch(() => root)));
  return [...roots, ...realRoots].map((root) => normalizePath(machine, path.resolve(root)));
}

function normalizePath({ paths }: Environment, text: string): string {
  return paths.platform === 'darwin' ? text.normalize('NFC') : text;
}

const SUMMARY_OPTIONS = { fields: ['cwd', 'timestamp', 'version', 'isSidechain'], limit: 64 * 1024 };
const MAX_HEAD_LINES = 1000;
const TAIL_BYTES = [64 * 1024, 2 * 1024 * 1024];

async function readSummary(file: string): Promise<SessionSummary | undefined> {
  let started: string | undefined;
  let lineCount = 0;
  for await (const record of readLines(file, SUMMARY_OPTIONS)) {
    // Older versions put each subagent's transcript beside the sessions.
    if (++lineCount > MAX_HEAD_LINES || record?.isSidechain === true) break;
    started ??= toTimestamp(record?.timestamp);
    const cwd = toText(record?.cwd);
    if (!cwd || !started) continue;
    const [id, version] = [path.basename(file, '.jsonl'), toText(record?.version) ?? ''];
    return { id, file, cwd, started, lastActive: await readLastActivity(file), version };
  }
  return undefined;
}

/** Copying a file changes its modification time, so that is used only if the last lines are too long to search. */
async function readLastActivity(file: string): Promise<string> {
  for (const tailBytes of TAIL_BYTES) {
    const records = await Array.fromAsync(readLines(file, { ...SUMMARY_OPTIONS, tailBytes }));
    const times = records.flatMap((record) => toTimestamp(record?.timestamp) ?? []);
    if (times.length > 0) return times.sort().at(-1)!;
  }
  return (await fs.promises.stat(file)).mtime.toISOString();
}

function listNames(directory: string): Promise<string[]> {
  return fs.promises.readdir(directory).catch(() => []);
}
