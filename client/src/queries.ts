// The read-only commands.
import * as vscode from 'vscode';
import {
  ClientCommand,
  instructionFilesRequest,
  matchesRequest,
  whyRequest,
  type FileItem,
} from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import { escapeMarkup } from './escape-markup.ts';
import type { ContextSelection } from './context-selection.ts';

export function registerQueries(
  context: vscode.ExtensionContext,
  server: Connection,
  selection: ContextSelection,
): void {
  context.subscriptions.push(
    vscode.commands.registerCommand('effectiveContext.why', async (argument?: unknown) => {
      const params = selection.params;
      const title = 'Choose an instruction file';
      // The view's title button passes the focused row, which is unrelated to the query.
      const target =
        argument instanceof vscode.Uri
          ? argument.toString()
          : await pickFile(
              title,
              server.request((client) => client.sendRequest(instructionFilesRequest, params)),
            );
      const response =
        target && (await server.request((client) => client.sendRequest(whyRequest, { ...params, target })));
      if (!response) return;
      const openButton: vscode.MessageItem = { title: 'Open File' };
      const chosen = await vscode.window.showInformationMessage(
        escapeMarkup(response.message),
        { modal: true, detail: escapeMarkup(response.detail) },
        openButton,
        { title: 'Close', isCloseAffordance: true },
      );
      if (chosen === openButton) await vscode.window.showTextDocument(vscode.Uri.parse(target));
    }),
    vscode.commands.registerCommand(ClientCommand.showMatches, async (uri: string) => {
      const picked = await pickFile(
        'Files that this rule matches',
        server.request((client) => client.sendRequest(matchesRequest, { uri })),
      );
      if (picked) await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(picked));
    }),
  );
}

/** The list opens at once, and fills when the response arrives. */
async function pickFile(title: string, response: Promise<FileItem[] | undefined>): Promise<string | undefined> {
  const items = response.then((files = []) =>
    files.map(({ uri, label, description = '' }) => ({
      uri,
      label: escapeMarkup(label),
      description: escapeMarkup(description),
    })),
  );
  return (await vscode.window.showQuickPick(items, { title, placeHolder: 'Type to filter' }))?.uri;
}
