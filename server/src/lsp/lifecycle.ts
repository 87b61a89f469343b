// The connection, and the rules of LSP for messages before `initialize` and after `shutdown`.
import {
  createConnection,
  ErrorCodes,
  Message,
  ResponseError,
  type Connection,
  type MessageStrategy,
  type RequestMessage,
} from 'vscode-languageserver/node';

/** The library cannot respond from a message strategy, so a rejected request is routed to this method's handler. */
const REJECT_METHOD = '$/effectiveContext/reject';

type Phase = 'uninitialized' | 'running' | 'shut-down';

export function createServerConnection(): Connection {
  let phase: Phase = 'uninitialized';
  const messageStrategy: MessageStrategy = {
    handleMessage(message, next) {
      if (Message.isNotification(message) && phase !== 'running' && message.method !== 'exit') return undefined;
      if (!Message.isRequest(message)) return next(message);
      const error = getLifecycleError(phase, message.method);
      if (error) return next({ ...message, method: REJECT_METHOD, params: { error } } as RequestMessage);
      if (message.method === 'initialize') phase = 'running';
      if (message.method === 'shutdown') phase = 'shut-down';
      return next(message);
    },
  };
  const connection = createConnection({ messageStrategy });
  connection.onRequest(REJECT_METHOD, ({ error }: { error: ResponseError }) => error);
  // The client has closed the pipe, so nothing can be reported.
  process.stdout.prependListener('error', () => process.exit(0));
  return connection;
}

function getLifecycleError(phase: Phase, method: string): ResponseError | undefined {
  if (phase === 'shut-down') return new ResponseError(ErrorCodes.InvalidRequest, `Received ${method} after shutdown.`);
  if (phase === 'running' && method === 'initialize')
    return new ResponseError(ErrorCodes.InvalidRequest, 'The server is already initialized.');
  if (phase === 'uninitialized' && method !== 'initialize')
    return new ResponseError(ErrorCodes.ServerNotInitialized, `Received ${method} before initialize.`);
  return undefined;
}
