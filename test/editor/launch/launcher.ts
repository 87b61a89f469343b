import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { Page } from 'playwright-core';

/** Installs the .vsix, starts an editor and returns its window. */
export type Launcher = (launch: Launch) => Promise<Page>;

export interface Launch {
  vsix: string;
  directory?: string;
  file?: string;
  /** Flags for the scratch user data and extensions directories. */
  profile: string[];
  trusted: boolean;
  scale?: number;
  env: NodeJS.ProcessEnv;
  /** Registers a cleanup step. Steps run in reverse order, and also when this process exits. */
  onClose(step: () => unknown): void;
}

/** Starts a program that is killed with all its children on close, and waits for `ready` to capture from its output. */
export function startProgram(launch: Launch, command: string, args: string[], ready: RegExp): Promise<string> {
  const child = spawn(command, args, { env: launch.env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  launch.onClose(() => child.pid && killProcessTree(child.pid));
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = (reason: unknown) => reject(new Error(`${command} did not start (${reason}).\n${output}`));
    setTimeout(fail, 120_000, 'timed out').unref();
    child.on('error', fail).on('exit', (code) => fail(`exit code ${code}`));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (data) => {
        output = (output + data).slice(-10_000);
        const captured = ready.exec(output)?.[1];
        if (captured) resolve(captured);
      });
    }
  });
}

function killProcessTree(pid: number): void {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']);
  else {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch {
      // It has already exited.
    }
  }
}

export function findProgram(...names: string[]): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => directories.map((directory) => join(directory, name)))
    .find((path) => existsSync(path));
}
