import * as vscode from 'vscode';
import { contextRequest, type ContextView as ContextResponse } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';
import { escapeMarkup } from './escape-markup.ts';
import { RowTree } from './row-tree.ts';

const VIEW_ID = 'effectiveContext.context';

/** The Effective Context view, and the status bar item with its totals. */
export class ContextView {
  private readonly tree: RowTree;
  private readonly statusItem = vscode.window.createStatusBarItem(VIEW_ID, vscode.StatusBarAlignment.Right, 50);
  private readonly server: Connection;
  private readonly selection: ContextSelection;
  private requestCount = 0;

  constructor(context: vscode.ExtensionContext, server: Connection, selection: ContextSelection) {
    this.server = server;
    this.selection = selection;
    this.tree = new RowTree(context, VIEW_ID, server, async (parent) => (await this.requestContext(parent))?.rows);
    this.statusItem.name = 'Effective Context';
    this.statusItem.command = `${VIEW_ID}.focus`;
    context.subscriptions.push(
      this.statusItem,
      server.onDidChange(() => this.refresh()),
      selection.onDidChange(() => this.refresh()),
    );
  }

  async refresh(): Promise<void> {
    const requestNumber = (this.requestCount += 1);
    const response = await this.requestContext();
    if (requestNumber !== this.requestCount) return;
    if (response) this.showResponse(response);
    else this.clear();
  }

  private showResponse({ rows, title, status }: ContextResponse): void {
    // The header is too narrow for a path.
    const fileName = title.slice(title.lastIndexOf('/') + 1);
    this.tree.view.description = this.selection.isPinned ? `pinned: ${fileName}` : fileName;
    this.tree.model.setRows(rows);
    setWelcomeState('answered');
    const icons = [status.hasWarning && '$(warning)', this.selection.isPinned && '$(pinned)'].filter(Boolean);
    this.statusItem.text = `${icons.join(' ') || '$(layers)'} ${escapeMarkup(status.text)}`;
    this.statusItem.tooltip = status.tooltip;
    this.statusItem.backgroundColor = status.hasWarning
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
    this.statusItem.show();
  }

  /** After a failed request, the previous rows may describe another file. */
  private clear(): void {
    this.tree.view.description = undefined;
    this.tree.model.setRows([]);
    setWelcomeState('unanswered');
    this.statusItem.hide();
  }

  private requestContext(parent?: string) {
    const { params, isPinned } = this.selection;
    return this.server.request((client) => client.sendRequest(contextRequest, { ...params, isPinned, parent }));
  }
}

/** Selects the welcome text of the empty view. */
function setWelcomeState(state: 'answered' | 'unanswered'): void {
  void vscode.commands.executeCommand('setContext', 'effectiveContext.state', state);
}
