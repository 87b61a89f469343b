import { contextRequest } from '../../protocol.ts';
import { registerDocuments } from '../registration.ts';
import type { Server } from '../server.ts';

export function registerContextView(server: Server): void {
  const { connection, uris } = server;
  connection.onRequest(contextRequest, async (params, token) => {
    const contextParams = { ...uris.toContextParams(params), parent: params.parent, isPinned: params.isPinned };
    const view = await server.query(token, (editor) => editor.getContextView(contextParams));
    registerDocuments(server, view.syncedPaths);
    if (!view.isComplete)
      server.queryInBackground((editor) => editor.warmContext(contextParams).then(() => server.notifyChanged()));
    return {
      rows: uris.toTreeRows(view.rows),
      title: view.fileLabel ?? (params.uri === undefined ? 'no file open' : 'not a file on disk'),
      directory: view.directory && uris.toUri(view.directory),
      choices: view.choices,
      status: view.status,
    };
  });
}
