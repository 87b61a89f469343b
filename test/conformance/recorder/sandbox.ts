// Claude Code runs with an empty environment in a network namespace that has only loopback, so it uses no account.
import { spawnSync } from 'node:child_process';
import os from 'node:os';

const PACKAGE_BY_PROGRAM = { ip: 'iproute2', unshare: 'util-linux', mount: 'mount', git: 'git' };

/** Throws an error that names the remedy if this machine cannot create the sandbox. */
export function assertSandboxSupported(): void {
  if (process.platform !== 'linux') {
    throw new Error('Recording requires Linux network and mount namespaces. Use a Linux container or machine.');
  }
  if (process.getuid?.() !== 0) {
    throw new Error('Recording requires root to create namespaces. Run it again with: sudo env "PATH=$PATH" …');
  }
  for (const [program, packageName] of Object.entries(PACKAGE_BY_PROGRAM)) {
    if (spawnSync(program, ['-V']).error) throw new Error(`Recording requires \`${program}\`. Install ${packageName}.`);
  }
  if (spawnSync('unshare', ['-n', '-m', 'true']).status !== 0) {
    throw new Error('Recording requires namespaces, and `unshare` failed. A container needs CAP_SYS_ADMIN.');
  }
}

/** Runs `script` in the sandbox with this process's Node options, and returns its exit code. */
export function runInSandbox(script: string, args: string[]): number {
  const command = [process.execPath, ...process.execArgv, script, ...args];
  const { status } = spawnSync('unshare', ['-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...command], {
    stdio: 'inherit',
    env: { PATH: process.env.PATH },
  });
  return status ?? 1;
}

export function assertInSandbox(): void {
  const addresses = Object.values(os.networkInterfaces()).flatMap((list) => list ?? []);
  if (addresses.some(({ internal }) => !internal)) {
    throw new Error('Claude Code must run without a network. Start the recorder with `npm run conformance:record`.');
  }
}
