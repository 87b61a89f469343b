import * as vscode from 'vscode';
import { unsentRequest } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';

/** Dims the text that never reaches the model. */
export function registerDimming(context: vscode.ExtensionContext, server: Connection): void {
  const dimmedDecoration = vscode.window.createTextEditorDecorationType({ opacity: '0.6' });
  const dimEditor = async (editor: vscode.TextEditor) => {
    const { uri, version } = editor.document;
    const ranges = await server.request(async (client) => {
      // Skip documents that are not synchronised with the server.
      if (!client.getFeature('textDocument/didOpen').getProvider(editor.document)) return [];
      return client.protocol2CodeConverter.asRanges(await client.sendRequest(unsentRequest, { uri: uri.toString() }));
    });
    if (editor.document.version === version) editor.setDecorations(dimmedDecoration, ranges ?? []);
  };
  const dimVisibleEditors = () => vscode.window.visibleTextEditors.forEach((editor) => void dimEditor(editor));
  context.subscriptions.push(
    dimmedDecoration,
    server.onDidChange(dimVisibleEditors),
    vscode.window.onDidChangeVisibleTextEditors(dimVisibleEditors),
  );
}
