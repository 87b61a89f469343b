/** The default of Windows and macOS. */
export const DOUBLE_CLICK_MS = 500;

/**
 * VS Code runs a button's command for each click of a double click. Returns a function that runs `action`, unless an
 * action with the same `key` is still running or started less than `DOUBLE_CLICK_MS` ago.
 */
export function createClickGuard(): (key: string, action: () => unknown) => Promise<void> {
  const runningKeys = new Set<string>();
  let lastClick = { key: '', time: -Infinity };
  return async (key, action) => {
    const time = performance.now();
    if (runningKeys.has(key) || (key === lastClick.key && time - lastClick.time < DOUBLE_CLICK_MS)) return;
    lastClick = { key, time };
    runningKeys.add(key);
    try {
      await action();
    } finally {
      runningKeys.delete(key);
    }
  };
}
