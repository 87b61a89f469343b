import * as vscode from 'vscode';
import { DidChangeConfigurationNotification, LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import {
  changedNotification,
  dirtyStateNotification,
  DOCUMENT_PATTERNS,
  sessionsChangedNotification,
  statusNotification,
  type InitializationOptions,
  type ServerStatus,
} from '../../server/src/protocol.ts';
import { createDirtyStateMiddleware } from './dirty-state.ts';
import { createRenameMiddleware } from './rename.ts';
import { affectsSettings, readSettings, SETTINGS_SECTION } from './settings.ts';

/** The connection to the language server. The client library restarts the process if it exits. */
export class Connection {
  readonly log = vscode.window.createOutputChannel('Effective Context', { log: true });
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  /** Fires when earlier responses may be stale: the server reported a change, started or stopped. */
  readonly onDidChange = this.changeEmitter.event;
  private readonly statusEmitter = new vscode.EventEmitter<ServerStatus>();
  readonly onDidChangeStatus = this.statusEmitter.event;
  private readonly sessionsEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeSessions = this.sessionsEmitter.event;
  private readonly client: LanguageClient;

  constructor(context: vscode.ExtensionContext) {
    const run = { module: context.asAbsolutePath('dist/server.cjs'), transport: TransportKind.ipc };
    this.client = new LanguageClient(
      SETTINGS_SECTION,
      'Effective Context',
      { run, debug: { ...run, options: { execArgv: ['--nolazy', '--inspect=6009'] } } },
      {
        // Selected by path, because VS Code gives rules their own language id.
        documentSelector: DOCUMENT_PATTERNS.map((pattern) => ({ scheme: 'file', pattern })),
        initializationOptions: (): InitializationOptions => ({
          settings: readSettings(),
          hasCommands: true,
          isTrusted: vscode.workspace.isTrusted,
        }),
        middleware: {
          ...createDirtyStateMiddleware(context, (state) =>
            this.request((client) => client.sendNotification(dirtyStateNotification, state)),
          ),
          workspace: createRenameMiddleware(context),
        },
        outputChannel: this.log,
      },
    );
    context.subscriptions.push(
      this.log,
      this.changeEmitter,
      this.statusEmitter,
      this.sessionsEmitter,
      this.client.onNotification(sessionsChangedNotification, () => this.sessionsEmitter.fire()),
      this.client.onNotification(changedNotification, () => this.changeEmitter.fire()),
      this.client.onNotification(statusNotification, (status) => this.statusEmitter.fire(status)),
      this.client.onDidChangeState(({ newState }) => newState !== State.Starting && this.changeEmitter.fire()),
      vscode.workspace.onDidChangeConfiguration((event) => affectsSettings(event) && this.sendSettings()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
    );
  }

  /** Returns undefined if the server is not running or the request fails. `onDidChange` fires after a restart. */
  async request<Response>(send: (client: LanguageClient) => Promise<Response>): Promise<Response | undefined> {
    if (this.client.state !== State.Running && this.client.state !== State.Starting) return undefined;
    try {
      return await send(this.client);
    } catch (error) {
      this.log.error(error instanceof Error ? error : String(error));
      return undefined;
    }
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.client.start();
  }

  async stop(): Promise<void> {
    // `stop` rejects on a timeout, but still kills the process.
    if (this.client.isRunning()) await this.client.stop().catch(() => undefined);
  }

  private sendSettings(): Promise<void> {
    const settings = { [SETTINGS_SECTION]: readSettings() };
    return this.request((client) => client.sendNotification(DidChangeConfigurationNotification.type, { settings }));
  }
}
