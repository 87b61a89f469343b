import { join } from 'node:path';
import { callBridge, run } from '../harness.ts';

export function activate(): void {
  void runSuite()
    .catch((error) => callBridge('reportFailure', 'The suite loads', formatError(error)))
    .then(() => callBridge('reportEnd'));
}

async function runSuite(): Promise<void> {
  const { default: Mocha } = await import('mocha');
  // Reports go out one at a time, and before the next test starts, so that a failure's screenshot shows the failure.
  let reported: Promise<unknown> = Promise.resolve();
  const report = (name: string, ...args: string[]) => (reported = reported.then(() => callBridge(name, ...args)));
  const mocha = new Mocha({
    timeout: 90_000,
    grep: run.grep,
    forbidOnly: true,
    rootHooks: { beforeEach: () => reported },
  });
  mocha.addFile(join(__dirname, 'suite.js'));
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', (test) => report('reportPass', test.fullTitle()))
      .on('fail', (test, error) => report('reportFailure', test.fullTitle(), formatError(error)))
      .on('pending', (test) => report('reportFailure', test.fullTitle(), 'A skipped test counts as a failure.'));
  });
  await reported;
}

function formatError(error: unknown): string {
  return (error instanceof Error && error.stack) || String(error);
}
