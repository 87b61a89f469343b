import type { ServerCapabilities } from 'vscode-languageserver';
import { toWorkspaceEdit } from '../edits.ts';
import type { Server } from '../server.ts';

export function registerRename(server: Server): ServerCapabilities {
  const { connection, uris } = server;
  connection.workspace.onWillRenameFiles(async ({ files }, token) => {
    const renames = files.flatMap(({ oldUri, newUri }) => {
      const [oldPath, newPath] = [uris.toPath(oldUri), uris.toPath(newUri)];
      return oldPath && newPath ? [{ oldPath, newPath }] : [];
    });
    const edits = await server.queryIndex(token, (editor) => editor.getRenameEdits(renames));
    return edits.length > 0 ? toWorkspaceEdit(server, edits) : null;
  });
  // An import's target can have any name, and a directory can contain one.
  const filters = [{ scheme: 'file', pattern: { glob: '**/*' } }];
  return { workspace: { fileOperations: { willRename: { filters } } } };
}
