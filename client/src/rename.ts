import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient';

/**
 * VS Code leaves the import edits of a rename unsaved, but Claude Code reads the disk. This middleware saves the edited
 * files after the rename, except those that already had unsaved changes.
 */
export function createRenameMiddleware(context: vscode.ExtensionContext): Middleware['workspace'] {
  let urisToSave: vscode.Uri[] = [];
  const listener = vscode.workspace.onDidRenameFiles(({ files }) => {
    for (const uri of urisToSave.splice(0)) {
      const rename = files.find(({ oldUri }) => `${uri.path}/`.startsWith(`${oldUri.path}/`));
      const path = rename ? rename.newUri.path + uri.path.slice(rename.oldUri.path.length) : uri.path;
      void findDirtyDocument(uri.with({ path }))?.save();
    }
  });
  context.subscriptions.push(listener);
  return {
    async willRenameFiles(event, next) {
      const edit = await next(event);
      urisToSave = (edit?.entries() ?? []).map(([uri]) => uri).filter((uri) => !findDirtyDocument(uri));
      return edit;
    },
  };
}

function findDirtyDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find(
    (document) => document.isDirty && document.uri.toString() === uri.toString(),
  );
}
