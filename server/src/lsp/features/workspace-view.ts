import { workspaceRequest } from '../../protocol.ts';
import type { Server } from '../server.ts';

export function registerWorkspaceView(server: Server): void {
  server.connection.onRequest(workspaceRequest, async (params, token) => {
    const view = await server.query(token, (editor) => editor.getWorkspaceView(params));
    return { ...view, rows: server.uris.toTreeRows(view.rows) };
  });
}
