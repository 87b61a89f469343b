// An LSP client for the built server, used by the protocol tests and the benchmark.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { URI } from 'vscode-uri';

export const toUri = (path) => URI.file(path).toString();

const DYNAMIC = { dynamicRegistration: true };

/** The capabilities of VS Code that the server uses. */
export const CAPABILITIES = {
  window: { workDoneProgress: true },
  workspace: {
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
    didChangeWatchedFiles: DYNAMIC,
  },
  textDocument: {
    synchronization: DYNAMIC,
    publishDiagnostics: { relatedInformation: true },
    hover: { ...DYNAMIC, contentFormat: ['markdown', 'plaintext'] },
    codeAction: {
      ...DYNAMIC,
      codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix', 'refactor.extract'] } },
      disabledSupport: true,
      isPreferredSupport: true,
    },
  },
};

/** Starts `node` with the arguments in `command`, without initializing the server. */
export function spawnServer({ command, env }) {
  const child = spawn(process.execPath, command, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const reader = new StreamMessageReader(child.stdout);
  // This timer would keep the process alive if the server is killed in the middle of a message.
  reader.partialMessageTimeout = 0;
  const connection = createProtocolConnection(reader, new StreamMessageWriter(child.stdin));
  const diagnosticsByUri = new Map();
  const notifications = [];
  const serverRequests = [];
  const listeners = new Set();
  const recordNotification = (method, params) => {
    if (method === 'textDocument/publishDiagnostics') diagnosticsByUri.set(params.uri, params.diagnostics);
    notifications.push({ method, params });
    for (const listener of listeners) listener(method, params);
  };
  connection.onNotification(recordNotification);
  connection.onUnhandledProgress((params) => recordNotification('$/progress', params));
  connection.onRequest((method, params) => {
    serverRequests.push({ method, params });
    return null;
  });
  connection.listen();

  let version = 0;
  const request = (method, ...args) => connection.sendRequest(method, ...args);
  const notify = (method, params) => connection.sendNotification(method, params);
  return {
    child,
    notifications,
    serverRequests,
    request,
    notify,
    requestAt: (method, path, position, params) =>
      request(method, { textDocument: { uri: toUri(path) }, position, ...params }),
    getRegistrations: () => serverRequests.flatMap(({ params }) => params?.registrations ?? []),
    getDiagnostics: (path) => diagnosticsByUri.get(toUri(path)) ?? [],
    getAllDiagnostics: () => Object.fromEntries([...diagnosticsByUri].filter(([, list]) => list.length > 0)),
    waitUntilIdle: () => request('effectiveContext/waitUntilIdle'),
    waitForNotification: (expectedMethod, predicate = () => true) =>
      new Promise((resolve) => {
        listeners.add(function listener(method, params) {
          if (method !== expectedMethod || !predicate(params)) return;
          listeners.delete(listener);
          resolve(params);
        });
      }),
    openDocument: (path, text = fs.readFileSync(path, 'utf8')) =>
      notify('textDocument/didOpen', { textDocument: { uri: toUri(path), languageId: 'markdown', version: 0, text } }),
    /** Replaces `range`, or the whole text. */
    changeDocument: (path, text, range) =>
      notify('textDocument/didChange', {
        textDocument: { uri: toUri(path), version: (version += 1) },
        contentChanges: [{ text, ...(range && { range }) }],
      }),
    closeDocument: (path) => notify('textDocument/didClose', { textDocument: { uri: toUri(path) } }),
    sendFileEvents: (...events) =>
      notify('workspace/didChangeWatchedFiles', {
        changes: events.flat().map(({ path, type }) => ({ uri: toUri(path), type })),
      }),
    stop: () => {
      connection.dispose();
      child.kill();
    },
  };
}

/** Starts and initializes the server. */
export async function connect({ directories, options = { hasCommands: true }, capabilities = CAPABILITIES, ...rest }) {
  const client = spawnServer(rest);
  const initializeResult = await client.request('initialize', {
    processId: process.pid,
    rootUri: null,
    workspaceFolders: directories.map((directory) => ({ uri: toUri(directory), name: directory })),
    capabilities,
    initializationOptions: options,
  });
  await client.notify('initialized', {});
  return { ...client, serverCapabilities: initializeResult.capabilities };
}
