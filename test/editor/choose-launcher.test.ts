import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, test, vi } from 'vitest';
import { chooseLauncher, isReachable } from './launch/choose-launcher.ts';
import { launchDesktop } from './launch/desktop.ts';

afterEach(() => vi.unstubAllEnvs());

test('a download that is refused is tried once', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.writeHead(++requests === 1 ? 403 : 200).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  expect([await isReachable(url), await isReachable(url)]).toEqual([false, true]);
  server.close();
});

test('TEST_EDITOR chooses the editor, and a wrong value names the right ones', async () => {
  vi.stubEnv('TEST_EDITOR', 'vscode');
  expect(await chooseLauncher()).toBe(launchDesktop);
  vi.stubEnv('TEST_EDITOR', 'vim');
  await expect(chooseLauncher()).rejects.toThrow('Use vscode or code-server');
});
