import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type Handlers = Record<string, (...args: never[]) => unknown>;

/** Lets the suite, which runs in the extension host, call functions in this process. Calls wait for `serve`. */
export async function openBridge() {
  let serve!: (handlers: Handlers) => void;
  const handlers = new Promise<Handlers>((resolve) => (serve = resolve));
  const path = `/${randomUUID()}`;

  const server = createServer(async (request, response) => {
    // An idle connection could time out while the suite blocks its event loop, and then fail the next call.
    response.setHeader('Connection', 'close');
    if (request.url !== path) return void response.writeHead(404).end();
    try {
      const { name, args } = (await json(request)) as { name: string; args: never[] };
      response.end(JSON.stringify({ value: await (await handlers)[name](...args) }));
    } catch (error) {
      response.end(JSON.stringify({ error: error instanceof Error ? error.message : String(error) }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}${path}`, serve, close: () => void server.close() };
}
