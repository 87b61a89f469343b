import * as vscode from 'vscode';
import { sessionsRequest } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import { RowTree } from './row-tree.ts';

/** The Past Sessions view. It requests rows only while it is visible, so no transcript is read before that. */
export function registerSessionsView(context: vscode.ExtensionContext, server: Connection): void {
  let hasRequestFailed = false;
  const { view, model } = new RowTree(context, 'effectiveContext.sessions', server, async (parent) => {
    const rows = await server.request((client) => client.sendRequest(sessionsRequest, { parent }));
    hasRequestFailed = rows === undefined;
    return rows;
  });
  const reloadIfVisible = () => view.visible && model.reload();
  context.subscriptions.push(
    vscode.commands.registerCommand('effectiveContext.refreshSessions', reloadIfVisible),
    view.onDidChangeVisibility(reloadIfVisible),
    server.onDidChangeSessions(reloadIfVisible),
    vscode.workspace.onDidChangeWorkspaceFolders(reloadIfVisible),
    server.onDidChange(() => hasRequestFailed && reloadIfVisible()),
  );
}
