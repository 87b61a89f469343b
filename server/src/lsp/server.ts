import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type InitializeParams,
} from 'vscode-languageserver/node';
import { changedNotification, statusNotification, type InitializationOptions, type ServerStatus } from '../protocol.ts';
import { AnalysisHost } from '../service/analysis-host.ts';
import type { EditorAnalysis } from '../service/editor/index.ts';
import { BackgroundTasks } from './background-tasks.ts';
import { startScanProgress } from './progress.ts';
import { UriConverter } from './uris.ts';

const NOTIFY_DELAY_MS = 20;

type Query<Result> = (editor: EditorAnalysis) => Promise<Result>;

/** The state that all features share, and the way in which they query the analysis. */
export class Server {
  readonly connection: Connection;
  readonly capabilities: ClientCapabilities;
  /** The client implements `ClientCommand`. */
  readonly hasCommands: boolean;
  readonly analysisHost: AnalysisHost;
  readonly uris: UriConverter;
  readonly tasks = new BackgroundTasks(
    () => this.reportStatus(),
    (error) => this.logError(error),
  );
  /** Called when a file has changed without an event from the client. */
  onStale?: () => void;
  /** Called after each request, which may have read more files. */
  onQuery?: () => void;
  /** Settles with the first request that does not wait for a scan. Undefined until one arrives. */
  firstQuery?: Promise<unknown>;
  private state: ServerStatus['state'] = 'idle';
  private readonly scheduleNotification = this.tasks.debounce(() => this.sendChangeNotifications());

  constructor(connection: Connection, params: InitializeParams, managedDirectory: string | undefined) {
    const options = (params.initializationOptions ?? {}) as InitializationOptions;
    this.connection = connection;
    this.capabilities = params.capabilities;
    this.hasCommands = options.hasCommands === true;
    this.analysisHost = new AnalysisHost({
      managedDirectory,
      isWorkspaceTrusted: options.isTrusted !== false,
      onStale: () => this.onStale?.(),
      onScan: () => startScanProgress(connection, params.capabilities),
    });
    this.analysisHost.applyChange({ kind: 'settings', settings: options.settings });
    this.uris = new UriConverter(this.analysisHost);
  }

  /** Runs `query` on a new snapshot, without waiting for a scan. */
  query<Result>(token: CancellationToken, query: Query<Result>): Promise<Result> {
    const result = runCancellable(token, (signal) => this.runQuery(signal, query));
    this.firstQuery ??= Promise.allSettled([result]);
    return result;
  }

  /** Like `query`, for results that depend on the whole index. Runs the pending scans and a validation first. */
  queryIndex<Result>(token: CancellationToken, query: Query<Result>): Promise<Result> {
    return runCancellable(token, async (signal) => {
      await this.analysisHost.updateIndex();
      if (await this.analysisHost.validateCaches()) this.onStale?.();
      return this.runQuery(signal, query);
    });
  }

  /** Like `query`, about the document at `uri`. Returns undefined if the document is not a file. */
  async queryFile<Result>(
    { uri }: { uri: string },
    token: CancellationToken,
    query: (editor: EditorAnalysis, path: string) => Promise<Result>,
  ): Promise<Result | undefined> {
    const path = this.uris.toPath(uri);
    return path === undefined ? undefined : this.query(token, (editor) => query(editor, path));
  }

  /** Runs `query` as a background task, which outlives the request that started it. */
  queryInBackground(query: Query<unknown>): void {
    this.tasks.run(() => query(this.analysisHost.getProvisionalSnapshot().editor));
  }

  /** Tells the client that earlier responses may be out of date. */
  notifyChanged(): void {
    this.scheduleNotification(NOTIFY_DELAY_MS);
  }

  logError(error: unknown): void {
    if (!(error instanceof Error)) this.connection.console.error(String(error));
    else if (error.name !== 'AbortError') this.connection.console.error(error.stack ?? error.message);
  }

  reportStatus(): void {
    const busyState = this.analysisHost.isIndexing ? 'indexing' : 'linting';
    const state = this.tasks.isIdle ? 'idle' : busyState;
    if (this.hasCommands && state !== this.state) void this.connection.sendNotification(statusNotification, { state });
    this.state = state;
  }

  private runQuery<Result>(signal: AbortSignal, query: Query<Result>): Promise<Result> {
    return query(this.analysisHost.getProvisionalSnapshot(signal).editor).finally(() => this.onQuery?.());
  }

  private sendChangeNotifications(): void {
    if (this.hasCommands) void this.connection.sendNotification(changedNotification);
    if (this.capabilities.workspace?.codeLens?.refreshSupport)
      this.connection.sendRequest('workspace/codeLens/refresh').catch((error: unknown) => this.logError(error));
  }
}

/** Rejects with `RequestCancelled` as soon as `token` is cancelled, and aborts the signal that `work` receives. */
export function runCancellable<Result>(
  token: CancellationToken,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const controller = new AbortController();
    const cancel = () => {
      reject(new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.'));
      controller.abort();
    };
    if (token.isCancellationRequested) return cancel();
    token.onCancellationRequested(cancel);
    work(controller.signal).then(resolve, reject);
  });
}
