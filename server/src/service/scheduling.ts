import { setImmediate } from 'node:timers/promises';

/** Short enough that a request never waits a frame for background work. */
const TIME_SLICE_MS = 1;
/** The protocol library needs several event loop iterations to read a request and write its response. */
const ITERATIONS_PER_YIELD = 6;

/** Returns a function for a long loop to await. It lets requests run after each time slice, and throws on abort. */
export function createCheckpoint(signal?: AbortSignal): () => Promise<void> {
  let sliceEnd = 0;
  return async () => {
    if (performance.now() > sliceEnd) {
      for (let count = 0; count < ITERATIONS_PER_YIELD; count += 1) await setImmediate();
      sliceEnd = performance.now() + TIME_SLICE_MS;
    }
    signal?.throwIfAborted();
  };
}
