// Reads the policies that an administrator deploys through the operating system and not as JSON files.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { win32 } from 'node:path';
import { decodeContent, type FileContent, type ReadFailure } from './file-system.ts';

export interface SystemPolicyReader {
  /** The account name, under which macOS stores per-user managed preferences. */
  userName?: string;
  /** Returns the property list at `path` as JSON text. */
  readPlist(path: string): FileContent | ReadFailure;
  readRegistryString(key: string, valueName: string): FileContent | ReadFailure;
}

/** Runs a program without a shell, and returns its stdout, or undefined if it fails. */
export type ProgramRunner = (program: string, args: string[]) => Buffer | undefined;

const TIMEOUT_MS = 5000;
/** The registry has no change time to compare, so a value is read again after this interval. */
const REGISTRY_CACHE_MS = 60_000;

export function createSystemPolicyReader(runProgram: ProgramRunner = spawnProgram): SystemPolicyReader {
  const cache = new Map<string, { version: number | undefined; content: FileContent | ReadFailure }>();
  const readCached = (key: string, version: number | undefined, read: () => FileContent | ReadFailure) => {
    const cached = cache.get(key);
    const content = cached && cached.version === version ? cached.content : read();
    cache.set(key, { version, content });
    return content;
  };
  return {
    userName: process.env.USER,
    readPlist: (path) =>
      readCached(path, statSync(path, { throwIfNoEntry: false })?.ctimeMs, () => {
        const json = runProgram('/usr/bin/plutil', ['-convert', 'json', '-o', '-', '--', path]);
        return json ? decodeContent(json) : { problem: 'unreadable' };
      }),
    readRegistryString: (key, valueName) =>
      readCached(`${key}\0${valueName}`, Math.floor(Date.now() / REGISTRY_CACHE_MS), () =>
        queryRegistry(runProgram, key, valueName),
      ),
  };
}

function queryRegistry(runProgram: ProgramRunner, key: string, valueName: string): FileContent | ReadFailure {
  const program = win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'reg.exe');
  // reg.exe has one exit code for a missing key and for denied access, so the parent key's listing decides.
  const parentListing = runProgram(program, ['query', win32.dirname(key)])?.toString();
  if (parentListing === undefined) return { problem: 'unreadable' };
  const keySuffix = `\\${win32.basename(key)}`.toLowerCase();
  if (!parentListing.split(/\r?\n/).some((line) => line.toLowerCase().endsWith(keySuffix)))
    return { problem: 'missing' };

  const listing = runProgram(program, ['query', key])?.toString('latin1');
  if (listing === undefined) return { problem: 'unreadable' };
  // Each value is printed as `    NAME    TYPE    DATA`, where DATA can span lines. Subkeys follow the values.
  const values = listing.matchAll(/^ {4}(.+?) {4}(REG_\w+) *([^]*?)(?=^ {4}.+? {4}REG_|^HKEY_|(?![^]))/gm);
  const [, , type, data = ''] = values.find(([, name]) => name?.toLowerCase() === valueName.toLowerCase()) ?? [];
  if (!type) return { problem: 'missing' };
  return type === 'REG_SZ' || type === 'REG_EXPAND_SZ'
    ? decodeContent(Buffer.from(data, 'latin1'))
    : { problem: 'unreadable' };
}

function spawnProgram(program: string, args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync(program, args, { timeout: TIMEOUT_MS, windowsHide: true });
  return status === 0 ? stdout : undefined;
}
