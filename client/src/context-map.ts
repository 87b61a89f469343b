import { setTimeout } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { ContextParams } from '../../server/src/protocol.ts';
import { mapRequest, type MapMessage, type MapUpdate } from '../../server/src/protocol/context-map.ts';
import page from '../../webview/index.html';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';

const VIEW_TYPE = 'effectiveContext.map';
const WEBVIEW_OPTIONS = { enableScripts: true, localResourceRoots: [] };
/** The map depends on the whole project, so it is not recomputed for each keystroke. */
const MIN_REFRESH_INTERVAL_MS = 300;

export function registerContextMap(
  context: vscode.ExtensionContext,
  server: Connection,
  selection: ContextSelection,
): void {
  let mapPanel: MapPanel | undefined;
  const attachPanel = (panel: vscode.WebviewPanel) => {
    mapPanel = new MapPanel(panel, server, selection);
    panel.onDidDispose(() => (mapPanel = undefined));
  };
  const showMap = () => {
    if (mapPanel) return mapPanel.panel.reveal();
    const hasEditor = vscode.window.tabGroups.activeTabGroup.tabs.length > 0;
    const column = hasEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
    attachPanel(vscode.window.createWebviewPanel(VIEW_TYPE, 'Context Map', column, WEBVIEW_OPTIONS));
  };
  context.subscriptions.push(
    vscode.commands.registerCommand('effectiveContext.showMap', showMap),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => Promise.resolve(mapPanel ? void panel.dispose() : attachPanel(panel)),
    }),
    server.onDidChange(() => mapPanel?.refresh()),
    selection.onDidChange(() => mapPanel?.refresh()),
  );
}

class MapPanel {
  readonly panel: vscode.WebviewPanel;
  private readonly server: Connection;
  private readonly selection: ContextSelection;
  private uris = new Map<string, string>();
  /** The files that the map has opened. While one is active, the map keeps describing `subjectUri`. */
  private readonly openedUris = new Set<string>();
  private subjectUri: string | undefined;
  private isStale = false;
  private isRefreshing = false;
  private isDisposed = false;

  constructor(panel: vscode.WebviewPanel, server: Connection, selection: ContextSelection) {
    this.panel = panel;
    this.server = server;
    this.selection = selection;
    panel.onDidDispose(() => (this.isDisposed = true));
    panel.onDidChangeViewState(() => this.isStale && this.refresh());
    // The editor discards a hidden page, and the new one sends `ready`.
    panel.webview.onDidReceiveMessage((message: MapMessage) =>
      message.type === 'open' ? this.openSource(message.id, message.line) : this.refresh(),
    );
    panel.webview.html = page;
  }

  /** Sends one request at a time, and none while the panel is hidden. */
  async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isRefreshing) return;
    this.isRefreshing = true;
    while (this.isStale && !this.isDisposed && this.panel.visible) {
      this.isStale = false;
      const response = await this.server.request((client) => client.sendRequest(mapRequest, this.resolveParams()));
      this.uris = new Map(Object.entries(response?.uris ?? {}));
      const update: MapUpdate = { type: 'update', data: response?.data };
      if (!this.isDisposed) void this.panel.webview.postMessage(update);
      await setTimeout(MIN_REFRESH_INTERVAL_MS);
    }
    this.isRefreshing = false;
  }

  private resolveParams(): ContextParams {
    const { params, isPinned } = this.selection;
    if (isPinned || params.uri === undefined || !this.openedUris.has(params.uri)) {
      if (params.uri !== this.subjectUri) this.openedUris.clear();
      this.subjectUri = params.uri;
    }
    return { ...params, uri: this.subjectUri };
  }

  /** `line` counts from 1. */
  private async openSource(id: string, line: number): Promise<void> {
    const source = this.uris.get(id);
    if (source === undefined) return;
    const uri = vscode.Uri.parse(source);
    this.openedUris.add(uri.toString());
    const { One, Beside } = vscode.ViewColumn;
    const options: vscode.TextDocumentShowOptions = {
      viewColumn: this.panel.viewColumn === One ? Beside : One,
      selection: new vscode.Range(line - 1, 0, line - 1, 0),
    };
    await vscode.commands.executeCommand('vscode.open', uri, options);
  }
}
