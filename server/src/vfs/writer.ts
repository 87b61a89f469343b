// The only module that changes files on disk.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { getSystemErrorMap } from 'node:util';
import lockfile from 'proper-lockfile';
import type { Host } from './host.ts';
import { planWrites, WriteError, type FileOperation, type FileWrite } from './operations.ts';

/** Applies all of `operations`, which were computed from `host.fs`, or throws a `WriteError` and changes nothing. */
export type FileWriter = (host: Host, operations: readonly FileOperation[]) => Promise<void>;

/** The file no longer has the content that the operations were computed from. */
export class WriteConflictError extends WriteError {
  constructor(path: string) {
    super(path, 'another program changed it during the command');
  }
}

/** Of several concurrent commands, at least one succeeds in each attempt. */
const MAX_ATTEMPTS = 50;
const MAX_RETRY_DELAY_MS = 50;
const STALE_LOCK_MS = 5000;
/** Waits for about 10 s, which is long enough for the lock of a killed process to become stale. */
const LOCK_RETRIES = { retries: 200, minTimeout: 5, maxTimeout: MAX_RETRY_DELAY_MS, randomize: true };

/** Calls `computeAndWrite` again after a `WriteConflictError`. Each call must read from a new snapshot. */
export async function retryOnConflict<Result>(computeAndWrite: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await computeAndWrite();
    } catch (error) {
      if (!(error instanceof WriteConflictError) || attempt === MAX_ATTEMPTS) throw error;
      await setTimeout(Math.random() * MAX_RETRY_DELAY_MS);
    }
  }
}

export const writeToDisk: FileWriter = async (host, operations) => {
  const writes = planWrites(host, operations);
  const paths = writes.flatMap(({ path, newPath }) => (newPath ? [path, newPath] : [path]));
  for (const path of paths) runFileOperation(path, () => assertWritable(path));
  const releases: (() => Promise<void>)[] = [];
  try {
    // A fixed order prevents deadlock between processes.
    for (const path of new Set(paths.map(resolveLinks).sort())) releases.push(await acquireLock(path));
    for (const write of writes) runFileOperation(write.path, () => assertUnchanged(write));
    commitWrites(writes);
  } finally {
    await Promise.allSettled(releases.map((release) => release()));
  }
};

/** Returns the real path of `path`, which need not exist. */
function resolveLinks(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path));
}

function assertWritable(path: string): void {
  if (fs.existsSync(path) && !isWritable(path)) throw new WriteError(path, 'it is read-only');
  let directory = dirname(resolveLinks(path));
  while (!fs.existsSync(directory) && dirname(directory) !== directory) directory = dirname(directory);
  if (!fs.statSync(directory).isDirectory()) throw new WriteError(path, `${directory} is not a directory`);
  if (!isWritable(directory)) throw new WriteError(path, `the directory ${directory} is read-only`);
}

function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    // `access` succeeds for root even if the mode has no write bit. Windows sets that mode on writable directories.
    return process.platform === 'win32' || (fs.statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

async function acquireLock(path: string): Promise<() => Promise<void>> {
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    return await lockfile.lock(path, {
      lockfilePath: `${path}.ec-lock`,
      realpath: false,
      stale: STALE_LOCK_MS,
      retries: LOCK_RETRIES,
      // The default handler throws from a timer. `assertUnchanged` still detects another process's write.
      onCompromised: () => undefined,
    });
  } catch (error) {
    throw convertToWriteError(path, error);
  }
}

function assertUnchanged({ path, oldBytes, newPath }: FileWrite): void {
  const isPresent = (candidate: string) => fs.lstatSync(candidate, { throwIfNoEntry: false }) !== undefined;
  const isUnchanged = oldBytes ? fs.existsSync(path) && fs.readFileSync(path).equals(oldBytes) : !isPresent(path);
  if (!isUnchanged) throw new WriteConflictError(path);
  if (newPath && isPresent(newPath)) throw new WriteConflictError(newPath);
}

/** If a write fails, as on a full disk, the earlier ones are reverted. */
function commitWrites(writes: readonly FileWrite[]): void {
  const undoSteps: (() => void)[] = [];
  try {
    for (const write of writes) runFileOperation(write.path, () => commitWrite(write, undoSteps));
  } catch (error) {
    for (const undo of undoSteps.toReversed()) undo();
    throw error;
  }
}

function commitWrite({ path, oldBytes, newBytes, newPath }: FileWrite, undoSteps: (() => void)[]): void {
  if (!oldBytes) {
    fs.closeSync(fs.openSync(path, 'wx'));
    undoSteps.push(() => fs.rmSync(path));
    fs.appendFileSync(path, newBytes);
  } else if (!oldBytes.equals(newBytes)) {
    replaceContent(path, oldBytes, newBytes);
    undoSteps.push(() => replaceContent(path, newBytes, oldBytes));
  }
  if (newPath) {
    fs.renameSync(path, newPath);
    undoSteps.push(() => fs.renameSync(newPath, path));
  }
}

/** Replaces `oldBytes` with `newBytes`, and keeps what a program that takes no lock appends meanwhile. */
function replaceContent(path: string, oldBytes: Buffer, newBytes: Buffer): void {
  const descriptor = fs.openSync(path, 'r+');
  try {
    const stats = fs.fstatSync(descriptor);
    // An atomic replacement is a new inode, which has neither the other hard links nor a different owner.
    // Windows, which has no `getuid`, cannot replace an open file.
    if (stats.nlink > 1 || stats.uid !== process.getuid?.() || stats.gid !== process.getgid?.()) {
      overwriteInPlace(descriptor, oldBytes, newBytes);
    } else {
      replaceAtomically(resolveLinks(path), newBytes, stats);
      fs.appendFileSync(path, readFromOffset(descriptor, oldBytes.length));
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The write-file-atomic package is unsuitable: on a full disk, it renames a partly written file over the original. */
function replaceAtomically(realPath: string, bytes: Buffer, { mode, uid, gid }: fs.Stats): void {
  const temporaryPath = `${realPath}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporaryPath, bytes, { flag: 'wx', mode, flush: true });
    fs.chownSync(temporaryPath, uid, gid);
    fs.chmodSync(temporaryPath, mode);
    fs.renameSync(temporaryPath, realPath);
  } finally {
    fs.rmSync(temporaryPath, { force: true });
  }
}

function overwriteInPlace(descriptor: number, oldBytes: Buffer, newBytes: Buffer): void {
  const appendedBytes = readFromOffset(descriptor, oldBytes.length);
  const overwrite = (bytes: Buffer) => {
    const content = Buffer.concat([bytes, appendedBytes]);
    for (let offset = 0; offset < content.length;)
      offset += fs.writeSync(descriptor, content, offset, content.length - offset, offset);
    fs.ftruncateSync(descriptor, content.length);
  };
  try {
    overwrite(newBytes);
  } catch (error) {
    overwrite(oldBytes);
    throw error;
  }
}

function readFromOffset(descriptor: number, offset: number): Buffer {
  const buffer = Buffer.alloc(Math.max(0, fs.fstatSync(descriptor).size - offset));
  return buffer.subarray(0, fs.readSync(descriptor, buffer, 0, buffer.length, offset));
}

function runFileOperation(path: string, operation: () => void): void {
  try {
    operation();
  } catch (error) {
    throw convertToWriteError(path, error);
  }
}

/** Converts a system error to a `WriteError` that names `path`. Returns any other error unchanged. */
function convertToWriteError(path: string, error: unknown): unknown {
  const { code, errno } = error as NodeJS.ErrnoException;
  if (code === 'EEXIST') return new WriteConflictError(path);
  if (code === 'ELOCKED') return new WriteError(path, 'another process holds its lock');
  const description = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return description ? new WriteError(path, description) : error;
}
