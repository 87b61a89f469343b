// Initialization, shutdown, cancellation and the server status.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from 'vscode-languageserver-protocol/node';
import { createDiskTree } from '../support/tree.ts';
import { spawnServer } from './client.ts';
import { getServerCommand, startServer } from './serve.ts';

const INITIALIZE_PARAMS = { processId: null, rootUri: null, capabilities: {} };

test('before initialize, requests are rejected and notifications are dropped', async () => {
  const workspace = createDiskTree({});
  const client = spawnServer({ command: getServerCommand(workspace), env: workspace.env });
  onTestFinished(client.stop);
  for (const method of ['textDocument/hover', 'effectiveContext/context', 'shutdown', 'unknown'])
    await expect(client.request(method, {})).rejects.toMatchObject({ code: ErrorCodes.ServerNotInitialized });
  await client.openDocument(workspace.at('ws/CLAUDE.md'), '@./gone.md');
  await client.request('initialize', INITIALIZE_PARAMS);
  await client.notify('initialized', {});
  await client.waitUntilIdle();
  expect(client.getAllDiagnostics()).toEqual({});
});

test('a second initialize and every request after shutdown are invalid, and exit succeeds', async () => {
  const { client, getView } = await startServer({});
  const invalidRequest = { code: ErrorCodes.InvalidRequest };
  await expect(client.request('initialize', INITIALIZE_PARAMS)).rejects.toMatchObject(invalidRequest);
  expect(await client.request('shutdown')).toBeNull();
  await expect(getView()).rejects.toMatchObject(invalidRequest);
  await expect(client.request('shutdown')).rejects.toMatchObject(invalidRequest);
  const exit = once(client.child, 'exit');
  await client.notify('exit');
  expect(await exit).toEqual([0, null]);
});

test('the server exits quietly if stdout is closed', async () => {
  const workspace = createDiskTree({});
  const child = spawn(process.execPath, getServerCommand(workspace), { env: workspace.env });
  onTestFinished(() => void child.kill());
  child.stdout.destroy();
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params: INITIALIZE_PARAMS });
  child.stdin.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  expect(await Promise.all([once(child, 'exit'), text(child.stderr)])).toEqual([[0, null], '']);
});

test('a running request can be cancelled', async () => {
  const { client, getView } = await startServer({ 'ws/CLAUDE.md': 'A.' });
  const source = new CancellationTokenSource();
  const response = client.request('effectiveContext/rescan', source.token);
  source.cancel();
  await expect(response).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  expect((await getView()).rows).not.toEqual([]);
});

test('the status becomes idle after the diagnostics and the change notification', async () => {
  const { client, at } = await startServer({ 'ws/CLAUDE.md': '@./gone.md' });
  const takeEvents = async () => {
    await client.waitUntilIdle();
    const events = client.notifications.splice(0).filter(({ method }) => !/logMessage|progress/.test(method));
    return events.map(({ method, params }) => params?.state ?? method.split('/')[1]);
  };
  expect(await takeEvents()).toEqual(['indexing', 'linting', 'publishDiagnostics', 'changed', 'idle']);
  await client.openDocument(at('ws/CLAUDE.md'), 'Fixed.');
  expect((await takeEvents()).join(' ')).toMatch(/^linting .*publishDiagnostics.* changed idle$/);
});
