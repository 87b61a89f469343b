import assert from 'node:assert/strict';
import fs from 'node:fs';
import { getRows, waitUntil } from '../harness.ts';
import { CONTEXT, FILES, LENS } from '../selectors.ts';
import {
  executeCommand,
  waitForFinding,
  openFile,
  ORDERS,
  replaceText,
  resolvePath,
  waitForText,
  waitForRows,
  createChildPattern,
  writeFile,
} from '../actions.ts';

/** The suite shares the extension host, whose child the server is. */
function findServerProcess() {
  return waitUntil(() => {
    const child = process
      ._getActiveHandles()
      .find(
        ({ spawnargs, killed }) => !killed && spawnargs?.some((word) => /effective-context.*server\.cjs$/.test(word)),
      );
    assert.ok(child, 'No server is running.');
    return child;
  });
}

async function assertRecovery(stopServer: (server) => unknown): Promise<void> {
  // The editor keeps this document, and sends it to the new server.
  writeFile('.claude/rules/deleted.md', 'Be brief.\n');
  await openFile('.claude/rules/deleted.md');
  fs.rmSync(resolvePath('.claude/rules/deleted.md'));
  await openFile(ORDERS);
  await executeCommand('effectiveContext.pin');
  await replaceText(await openFile('.claude/rules/payments.md'), './packages', 'packages');
  const oldServer = await findServerProcess();
  await stopServer(oldServer);
  writeFile('CLAUDE.local.md', 'See @./missing.md\n');

  await waitForRows(CONTEXT, createChildPattern('Every session', 'CLAUDE.local.md'));
  await waitForRows(CONTEXT, createChildPattern('When Claude reads this file', 'payments.md · .* unsaved'));
  await waitUntil(async () => assert.doesNotMatch(await getRows(CONTEXT), /deleted\.md/));
  await waitForRows(FILES, /^Personal · .* 1 file/m);
  await waitForFinding('CLAUDE.local.md', 'import-not-found');
  await waitForText(LENS, /2 files match/);
  assert.notEqual((await findServerProcess()).pid, oldServer.pid);
}

describe('The views recover, with the unsaved text,', () => {
  it('after the server is killed', () => assertRecovery((server) => server.kill('SIGKILL')));
  it('after Restart Language Server', () => assertRecovery(() => executeCommand('effectiveContext.restart')));
});
