import * as vscode from 'vscode';
import { rescanRequest, waitUntilIdleRequest } from '../../server/src/protocol.ts';
import { registerAssembledContext } from './assembled.ts';
import { Connection } from './connection.ts';
import { ContextSelection } from './context-selection.ts';
import { ContextView } from './context-view.ts';
import { registerDecorations } from './decorations.ts';
import { registerDiffs } from './diffs.ts';
import { registerDimming } from './dimming.ts';
import { registerFixes } from './fixes.ts';
import { registerPickers } from './pickers.ts';
import { registerQueries } from './queries.ts';
import { registerSessionsView } from './sessions-view.ts';
import { registerSearch } from './search.ts';
import { registerComparison } from './comparison.ts';
import { registerContextMap } from './context-map.ts';
import { registerWorkspaceView } from './workspace-view.ts';

/** Focusing the window rescans for changes that file events missed, at most once in this interval. */
const MIN_RESCAN_INTERVAL_MS = 30_000;

export interface ExtensionApi {
  /** Resolves when the server has handled all earlier changes and published their diagnostics. */
  waitUntilIdle(): Promise<unknown>;
}

let connection: Connection | undefined;

export function activate(context: vscode.ExtensionContext): ExtensionApi {
  const server = (connection = new Connection(context));
  const selection = new ContextSelection(context);
  const contextView = new ContextView(context, server, selection);
  registerWorkspaceView(context, server, registerDiffs(context, server));
  registerSessionsView(context, server);
  registerAssembledContext(context, server, selection);
  registerFixes(context, server, selection);
  registerQueries(context, server, selection);
  registerSearch(context, server, selection);
  registerComparison(context, server, selection);
  registerContextMap(context, server, selection);
  registerPickers(context, server, selection);
  registerDimming(context, server);
  registerDecorations(context);

  let lastRescanTime = Date.now();
  const rescan = () => {
    lastRescanTime = Date.now();
    return server.request((client) => client.sendRequest(rescanRequest));
  };
  context.subscriptions.push(
    vscode.commands.registerCommand('effectiveContext.refresh', rescan),
    vscode.commands.registerCommand('effectiveContext.restart', () => server.restart()),
    vscode.commands.registerCommand('effectiveContext.showLog', () => server.log.show()),
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (!focused) return;
      void contextView.refresh();
      if (Date.now() - lastRescanTime > MIN_RESCAN_INTERVAL_MS) void rescan();
    }),
  );
  void server.restart();
  return { waitUntilIdle: () => server.request((client) => client.sendRequest(waitUntilIdleRequest)) };
}

export function deactivate(): Promise<void> | undefined {
  return connection?.stop();
}
