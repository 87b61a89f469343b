import { rowActionFixesRequest } from '../../protocol.ts';
import { toResolvedFix } from '../edits.ts';
import type { Server } from '../server.ts';

export function registerRowActions(server: Server): void {
  const { connection, uris } = server;
  connection.onRequest(rowActionFixesRequest, async ({ action, target, ...context }, token) => {
    const params = { ...uris.toContextParams(context), action, targetPath: uris.toPath(target) };
    const fixes = await server.queryIndex(token, (editor) => editor.getRowActionFixes(params));
    return fixes.map((fix) => toResolvedFix(server, fix));
  });
}
