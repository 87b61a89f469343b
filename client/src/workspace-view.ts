import * as vscode from 'vscode';
import { workspaceRequest } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import { RowTree } from './row-tree.ts';

/** The Instruction Files view. It also updates while hidden, for its badge. */
export function registerWorkspaceView(
  context: vscode.ExtensionContext,
  server: Connection,
  storeKeptTexts: (textsByHash: Record<string, string>) => void,
): void {
  const requestView = (parent?: string) => server.request((client) => client.sendRequest(workspaceRequest, { parent }));
  const { view, model } = new RowTree(
    context,
    'effectiveContext.workspace',
    server,
    async (parent) => (await requestView(parent))?.rows,
  );
  let requestCount = 0;
  const refresh = async () => {
    const requestNumber = (requestCount += 1);
    const response = await requestView();
    if (!response || requestNumber !== requestCount) return;
    const { rows, badge, message, kept } = response;
    const tooltip = `${badge} foreign instruction ${badge === 1 ? 'file' : 'files'} can load`;
    view.message = message;
    view.badge = badge > 0 ? { value: badge, tooltip } : undefined;
    model.setRows(rows);
    void vscode.commands.executeCommand('setContext', 'effectiveContext.indexed', message === undefined);
    storeKeptTexts(kept);
  };
  // The request covers the whole workspace, so it is not sent while the server is still handling edits.
  context.subscriptions.push(server.onDidChangeStatus(({ state }) => state !== 'linting' && refresh()));
}
