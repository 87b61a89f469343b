import { spawnSync } from 'node:child_process';
import { statSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';

/** The read-only plumbing commands that may be run. `config` is only used to read. */
type GitSubcommand = 'cat-file' | 'config' | 'ls-files' | 'ls-tree' | 'merge-base' | 'rev-list' | 'rev-parse';

export interface GitRequest {
  directory: string;
  args: [GitSubcommand, ...string[]];
  /** Text for git's stdin. */
  input?: string;
  /** Lists the files that the result depends on. With it, the result is cached until one of those files changes. */
  getDependencies?: (stdout: Buffer) => string[];
}

export interface GitResult {
  /** Undefined if git could not be started, timed out, or printed more than `MAX_OUTPUT_BYTES`. */
  exitCode?: number;
  stdout: Buffer;
  /** Git's stderr, or the reason why git has no exit code. */
  errorMessage: string;
}

export type GitRunner = (request: GitRequest) => GitResult;

const TIMEOUT_MS = 30_000;
/** For a request with dependencies, which reads only a few files. A FIFO that a config file includes would block it. */
const QUERY_TIMEOUT_MS = 5000;
const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;
const MAX_CACHED_RESULTS = 1000;
const NO_OUTPUT = Buffer.alloc(0);
const REPOSITORY_FILES = [
  '.git/HEAD',
  '.git/config',
  '.git/index',
  '.git/info/exclude',
  '.git/packed-refs',
  '.gitignore',
];

/** Other variables are dropped. A git hook, for example, sets `GIT_DIR` and `GIT_INDEX_FILE` for its own repository. */
const INHERITED_VARIABLE = /^(?:PATH|SYSTEMROOT|HOME|USERPROFILE|XDG_CONFIG_HOME|GIT_CONFIG_\w+)$/i;

/** With these and `SAFE_OPTIONS`, git writes no file, fetches no object and runs no program from the repository. */
const SAFE_VARIABLES = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' };
const SAFE_OPTIONS = ['--no-pager', '-c', 'core.fsmonitor='];

/** Creates a runner for the user's own `git`, which it starts without a shell. */
export function createGitRunner(environment: Readonly<Record<string, string | undefined>>): GitRunner {
  const inherited = Object.entries(environment).filter(([name]) => INHERITED_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), ...SAFE_VARIABLES };
  const cache = new Map<string, { result: GitResult; dependencies: string[]; changeTimes: string }>();

  return (request) => {
    if (!request.getDependencies) return refuseFifo(request) ?? spawnGit(request, env, TIMEOUT_MS);
    const key = JSON.stringify([request.directory, request.args, request.input]);
    const cached = cache.get(key);
    if (cached && cached.changeTimes === cached.dependencies.map(getChangeTime).join()) return cached.result;

    const refusal = refuseFifo(request);
    if (refusal) return refusal;
    const startTime = Date.now();
    const result = spawnGit(request, env, QUERY_TIMEOUT_MS);
    const dependencies = request.getDependencies(result.stdout);
    const changeTimes = dependencies.map(getChangeTime);
    const hasChangedDuringRun = changeTimes.some((time) => time > startTime + 1 && time <= Date.now());
    if (cache.size >= MAX_CACHED_RESULTS) cache.clear();
    if (!hasChangedDuringRun) cache.set(key, { result, dependencies, changeTimes: changeTimes.join() });
    return result;
  };
}

/** Returns a failure if a file that git is known to read is a FIFO, on which it would block until the timeout. */
function refuseFifo({ directory, getDependencies }: GitRequest): GitResult | undefined {
  const paths = [...REPOSITORY_FILES.map((name) => join(directory, name)), ...(getDependencies?.(NO_OUTPUT) ?? [])];
  const fifo = paths.find((path) => readStats(path)?.isFIFO());
  return fifo === undefined ? undefined : createFailure(`${fifo} is not a regular file.`);
}

function spawnGit({ directory, args, input }: GitRequest, env: NodeJS.ProcessEnv, timeoutMs: number): GitResult {
  const { status, stdout, stderr, error } = spawnSync('git', [...SAFE_OPTIONS, '-C', directory, ...args], {
    // Windows searches the working directory for git.exe first, so it must not be the repository.
    cwd: dirname(process.execPath),
    env,
    input,
    timeout: timeoutMs,
    maxBuffer: MAX_OUTPUT_BYTES,
    windowsHide: true,
  });
  if (error && 'code' in error && error.code === 'ENOENT') return createFailure('it is not on the PATH. Install git.');
  if (error) return createFailure(error.message);
  return { exitCode: status ?? undefined, stdout, errorMessage: stderr.toString().trim() };
}

function createFailure(cause: string): GitResult {
  return { stdout: NO_OUTPUT, errorMessage: `Cannot run git: ${cause}` };
}

/** Returns 0 for a missing or inaccessible file. */
function getChangeTime(path: string): number {
  return readStats(path)?.ctimeMs ?? 0;
}

function readStats(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
