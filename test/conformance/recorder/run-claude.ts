// The only module that starts Claude Code.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';
import type { CaseTree } from './layout.ts';
import { assertInSandbox } from './sandbox.ts';
import { type RequestHandler, startStubApi } from './stub-api.ts';

export const MANAGED_DIRECTORY = '/etc/claude-code';
const TIMEOUT_MS = 60_000;

export interface RunOptions {
  program: string;
  tree: CaseTree;
  args: string[];
  /** The next prompt is requested when the previous turn has ended. */
  prompts: Iterable<string>;
  handleRequest: RequestHandler;
}

/** Mounts the case's managed directory ($1) in an overlay ($0) that only the child process sees. */
const MOUNT_SCRIPT = `mkdir "$0/up" "$0/work" &&
  mount -t overlay overlay -o "lowerdir=/etc,upperdir=$0/up,workdir=$0/work" /etc &&
  mkdir -p ${MANAGED_DIRECTORY} && mount --bind "$1" ${MANAGED_DIRECTORY} && shift && exec "$@"`;

const STREAMING_ARGS = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

/** Runs one Claude Code process against the stub API until `prompts` is exhausted. */
export async function runClaude({ program, tree, args, prompts, handleRequest }: RunOptions): Promise<void> {
  assertInSandbox();
  const api = await startStubApi(handleRequest);
  const overlay = fs.mkdtempSync('/dev/shm/etc-');
  try {
    const command = [program, ...STREAMING_ARGS, ...args];
    const child = spawn('unshare', ['-m', 'sh', '-c', MOUNT_SCRIPT, overlay, tree.at('managed'), ...command], {
      cwd: tree.cwd,
      timeout: TIMEOUT_MS,
      env: {
        ...tree.env,
        ANTHROPIC_BASE_URL: api.url,
        ANTHROPIC_API_KEY: 'stub',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      },
    });
    let stderr = '';
    child.stderr.on('data', (chunk) => (stderr += String(chunk)));
    // A process that exits before it reads its prompt is reported by its exit code.
    child.stdin.on('error', () => {});

    const remaining = prompts[Symbol.iterator]();
    const sendPrompt = () => {
      const next = remaining.next();
      if (next.done) child.stdin.end();
      else child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: next.value } })}\n`);
    };
    readline.createInterface(child.stdout).on('line', (line) => line.includes('"type":"result"') && sendPrompt());
    sendPrompt();

    const [code, signal] = await once(child, 'close');
    if (code !== 0) throw new Error(`Claude Code exited with ${code ?? signal}. ${stderr}`.trim());
  } finally {
    api.close();
    fs.rmSync(overlay, { recursive: true, force: true });
  }
}

/** Runs a shell command that may start the `claude` in the tree's PATH, without an API. Returns its standard output. */
export function runShellCommand(tree: CaseTree, command: string): string {
  assertInSandbox();
  const overlay = fs.mkdtempSync('/dev/shm/etc-');
  try {
    const args = ['-m', 'sh', '-c', MOUNT_SCRIPT, overlay, tree.at('managed'), 'sh', '-c', command];
    const env = { ...tree.env, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' };
    return execFileSync('unshare', args, { cwd: tree.cwd, env, encoding: 'utf8', stdio: 'pipe', timeout: TIMEOUT_MS });
  } finally {
    fs.rmSync(overlay, { recursive: true, force: true });
  }
}

export function getClaudeVersion(program: string): string {
  assertInSandbox();
  const env = { PATH: process.env.PATH, HOME: '/nonexistent' };
  return execFileSync(program, ['--version'], { encoding: 'utf8', env }).replace(/\s.*/s, '');
}
