// A stub of the Messages API. It passes each request to a callback and streams the callback's reply.
import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ModelRequest {
  model: string;
  system?: string | Block[];
  messages: Message[];
  tools?: { name: string }[];
}

export interface Message {
  role: string;
  content: string | Block[];
}

export interface Block {
  type: string;
  text?: string;
  content?: string | Block[];
  is_error?: boolean;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

export type RequestHandler = (request: ModelRequest) => Reply;

export interface Reply {
  /** An empty list ends the turn. */
  calls: ToolCall[];
  /** Reports a nearly full context window, which triggers automatic compaction. */
  isContextFull?: boolean;
}

export async function startStubApi(handleRequest: RequestHandler): Promise<{ url: string; close: () => void }> {
  const server = http.createServer(async (request, response) => {
    if (request.url?.split('?')[0] !== '/v1/messages') return void response.writeHead(404).end('{}');
    const body = (await json(request)) as ModelRequest;
    sendReply(response, body.model, handleRequest(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}

/** Shared by all servers, because a resumed session contains the message ids of an earlier server. */
let replyCount = 0;

function sendReply(response: http.ServerResponse, model: string, { calls, isContextFull }: Reply): void {
  const id = `m${++replyCount}`;
  const usage = { input_tokens: isContextFull ? 990_000 : 1, output_tokens: 1 };
  const sendEvent = (type: string, data: object) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const sendBlock = (index: number, start: object, delta: object) => {
    sendEvent('content_block_start', { index, content_block: start });
    sendEvent('content_block_delta', { index, delta });
    sendEvent('content_block_stop', { index });
  };

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  sendEvent('message_start', { message: { id, type: 'message', role: 'assistant', model, content: [], usage } });
  if (calls.length === 0) sendBlock(0, { type: 'text', text: '' }, { type: 'text_delta', text: 'ok' });
  for (const [index, { name, input }] of calls.entries()) {
    const start = { type: 'tool_use', id: `${id}t${index}`, name, input: {} };
    sendBlock(index, start, { type: 'input_json_delta', partial_json: JSON.stringify(input) });
  }
  sendEvent('message_delta', { delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage });
  sendEvent('message_stop', {});
  response.end();
}
