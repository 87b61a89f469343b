import { TextDocumentSyncKind, type InitializeResult, type ServerCapabilities } from 'vscode-languageserver/node';
import { registerCodeActions } from './features/code-actions.ts';
import { registerCodeLens } from './features/code-lens.ts';
import { registerCompletion } from './features/completion.ts';
import { registerContextView } from './features/context-view.ts';
import { registerHover } from './features/hover.ts';
import { registerNavigation } from './features/navigation.ts';
import { registerRename } from './features/rename.ts';
import { registerRowActions } from './features/row-actions.ts';
import { registerSessionsView } from './features/sessions-view.ts';
import { registerSearch } from './features/search.ts';
import { registerComparison } from './features/comparison.ts';
import { registerContextMap } from './features/context-map.ts';
import { registerWhy } from './features/why.ts';
import { registerWorkspaceView } from './features/workspace-view.ts';
import { createServerConnection } from './lifecycle.ts';
import { Server } from './server.ts';
import { synchronizeWorkspace } from './synchronization.ts';

declare const VERSION: string;

/** A feature registers its request handlers, and returns the standard capabilities that they provide, if any. */
const FEATURES: ((server: Server) => ServerCapabilities | void)[] = [
  registerCodeActions,
  registerCodeLens,
  registerCompletion,
  registerContextView,
  registerHover,
  registerNavigation,
  registerRename,
  registerRowActions,
  registerSessionsView,
  registerSearch,
  registerComparison,
  registerContextMap,
  registerWhy,
  registerWorkspaceView,
];

export function startServer(managedDirectory: string | undefined): void {
  const connection = createServerConnection();
  connection.onInitialize((params): InitializeResult => {
    const server = new Server(connection, params, managedDirectory);
    // An error in one request or background task must not end the process.
    const logError = (error: unknown) => server.logError(error);
    process.on('unhandledRejection', logError).on('uncaughtException', logError);
    synchronizeWorkspace(server, params);

    const capabilities: ServerCapabilities = {};
    for (const registerFeature of FEATURES) Object.assign(capabilities, registerFeature(server));
    capabilities.textDocumentSync = { openClose: true, change: TextDocumentSyncKind.Incremental, save: true };
    const workspaceFolders = { supported: true, changeNotifications: true };
    capabilities.workspace = { ...capabilities.workspace, workspaceFolders };
    return { capabilities, serverInfo: { name: 'effective-context', version: VERSION } };
  });
  connection.listen();
}
