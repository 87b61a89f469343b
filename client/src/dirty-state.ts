import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient';
import type { DirtyState } from '../../server/src/protocol.ts';

/**
 * VS Code keeps the documents of closed editors, even if their files change or are deleted. The server would treat
 * their text as unsaved changes, so this middleware sends a document's dirty state when it opens and when it changes.
 */
export function createDirtyStateMiddleware(
  context: vscode.ExtensionContext,
  sendState: (state: DirtyState) => Promise<void>,
): Middleware {
  const reportState = ({ uri, isDirty }: vscode.TextDocument) => sendState({ uri: uri.toString(), isDirty });
  const listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    // A change of the dirty state is an event without content changes.
    if (document.uri.scheme === 'file' && contentChanges.length === 0) void reportState(document);
  });
  context.subscriptions.push(listener);
  return {
    async didOpen(document, next) {
      await next(document);
      await reportState(document);
    },
    async didChange(event, next) {
      await next(event);
      // The document was reloaded from its file, which may have changed again before the server compares them.
      if (!event.document.isDirty) await reportState(event.document);
    },
  };
}
