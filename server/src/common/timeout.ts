import { Script } from 'node:vm';
import { PARSE_TIMEOUT_MS } from './limits.ts';
import { memoizeOnce } from './memoize.ts';

const TASK_KEY = Symbol.for('effective-context.task');
const getScript = memoizeOnce(() => new Script(`globalThis[Symbol.for(${JSON.stringify(TASK_KEY.description)})]()`));

/** Each timeout halves the timeouts of the next `BACKOFF_MS`, so that hundreds of bad files do not each use the full time. */
const MIN_TIMEOUT_FACTOR = 1 / 32;
const BACKOFF_MS = 5000;
let backoff = { factor: 1, endTime: 0 };

/**
 * Returns the result of `task`, or undefined if it times out or throws a RangeError. Untrusted input can cause either in
 * a parser or a glob library, and only V8's watchdog can stop a regular expression that backtracks.
 */
export function runWithTimeout<Result>(timeoutMs: number, task: () => Result): Result | undefined {
  const factor = Date.now() < backoff.endTime ? backoff.factor : 1;
  Reflect.set(globalThis, TASK_KEY, () => catchRangeError(task));
  try {
    return getScript().runInThisContext({ timeout: Math.ceil(timeoutMs * factor) }) as Result | undefined;
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    backoff = { factor: Math.max(MIN_TIMEOUT_FACTOR, factor / 2), endTime: Date.now() + BACKOFF_MS };
    return undefined;
  } finally {
    Reflect.deleteProperty(globalThis, TASK_KEY);
  }
}

/** The watchdog starts a thread. Up to this length, marked's worst case, which is cubic, ends far below the timeout. */
const MAX_UNGUARDED_LENGTH = 1000;

/** Like `runWithTimeout`, for a function that parses `text`. */
export function parseWithTimeout<Result>(text: string, parse: () => Result): Result | undefined {
  return text.length <= MAX_UNGUARDED_LENGTH ? catchRangeError(parse) : runWithTimeout(PARSE_TIMEOUT_MS, parse);
}

function catchRangeError<Result>(task: () => Result): Result | undefined {
  try {
    return task();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
