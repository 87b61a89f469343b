// Applies the client's notifications to the analysis, and schedules the scans and diagnostics that they require.
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  DidChangeWatchedFilesNotification,
  DidChangeWorkspaceFoldersNotification,
  FileChangeType,
  TextDocuments,
  type InitializeParams,
} from 'vscode-languageserver/node';
import { dirtyStateNotification, rescanRequest, waitUntilIdleRequest } from '../protocol.ts';
import type { WorkspaceChange } from '../service/analysis-host.ts';
import type { DocumentChange } from '../service/open-documents.ts';
import { DiagnosticsPublisher } from './diagnostics.ts';
import { registerDocuments } from './registration.ts';
import { runCancellable, type Server } from './server.ts';
import { Watcher } from './watcher.ts';

/** Lets the client's first request arrive before the first scan starts. */
const STARTUP_DELAY_MS = 20;
const FILE_EVENT_DELAY_MS = 150;
const TYPING_DELAY_MS = 400;
/** An install pauses between its steps, and should still cause only one scan. */
const INSTALL_DELAY_MS = 1000;
const FILE_EVENT_KINDS = {
  [FileChangeType.Created]: 'create',
  [FileChangeType.Changed]: 'modify',
  [FileChangeType.Deleted]: 'delete',
} as const;

/** Applies `change`, and schedules a refresh of the index, the diagnostics and the views after `delayMs`. */
type ApplyChange = (change: WorkspaceChange, delayMs: number) => void;

export function synchronizeWorkspace(server: Server, params: InitializeParams): void {
  const { connection, analysisHost, tasks } = server;
  const hasFileEvents = server.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  const diagnostics = new DiagnosticsPublisher(server);
  const watcher = new Watcher(server, hasFileEvents);
  /** Aborted when its results become outdated. Another refresh is always scheduled then. */
  let currentRefresh = new AbortController();

  const scheduleRefresh = tasks.debounce(async () => {
    // The first request loads its modules asynchronously, and would otherwise compete with the first scan and lint.
    await server.firstQuery;
    await analysisHost.updateIndex();
    server.reportStatus();
    currentRefresh.abort();
    const { signal } = (currentRefresh = new AbortController());
    // Otherwise the snapshot would report the changes that this refresh handles, and schedule another.
    await analysisHost.validateCaches(signal);
    const { editor } = analysisHost.getProvisionalSnapshot(signal);
    await diagnostics.publishAll(editor, signal);
    registerDocuments(server, await editor.getSyncedPaths());
    watcher.scheduleUpdate();
    server.notifyChanged();
  });
  const applyChange: ApplyChange = (change, delayMs) => {
    if (!analysisHost.applyChange(change)) return;
    currentRefresh.abort();
    scheduleRefresh(analysisHost.isOverloaded ? INSTALL_DELAY_MS : delayMs);
  };

  server.onQuery = () => watcher.scheduleUpdate();
  server.onStale = () => {
    scheduleRefresh(analysisHost.isOverloaded ? INSTALL_DELAY_MS : FILE_EVENT_DELAY_MS);
    server.notifyChanged();
  };
  connection.onInitialized(() => {
    // An import can have any name, and a pattern can match any file.
    const options = { watchers: [{ globPattern: '**/*' }] };
    if (hasFileEvents) void connection.client.register(DidChangeWatchedFilesNotification.type, options);
    scheduleRefresh(STARTUP_DELAY_MS);
  });
  connection.onShutdown(() => {
    tasks.stop();
    currentRefresh.abort();
  });
  connection.onRequest(waitUntilIdleRequest, (token) => runCancellable(token, () => tasks.waitUntilIdle()));
  connection.onRequest(rescanRequest, (token) => {
    applyChange({ kind: 'rescan', scope: 'all' }, 0);
    return runCancellable(token, () => tasks.waitUntilIdle());
  });
  connection.onDidChangeConfiguration(({ settings }: { settings?: { effectiveContext?: unknown } }) => {
    if (settings?.effectiveContext) applyChange({ kind: 'settings', settings: settings.effectiveContext }, 0);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri, type } of changes) {
      const path = server.uris.toPath(uri);
      if (path !== undefined) applyChange({ kind: FILE_EVENT_KINDS[type], path }, FILE_EVENT_DELAY_MS);
    }
  });
  synchronizeDirectories(server, params, applyChange);
  synchronizeDocuments(server, (change) => {
    const { kind, path } = change;
    // Without file events, opening or saving a document is the only sign that files may have been added.
    if (!hasFileEvents && (kind === 'open' || kind === 'save'))
      analysisHost.applyChange({ kind: 'rescan', scope: 'sources' });
    if (kind === 'save') analysisHost.applyChange({ kind: hasFileEvents ? 'modify' : 'create', path });
    applyChange(change, kind === 'edit' ? TYPING_DELAY_MS : FILE_EVENT_DELAY_MS);
    if (kind !== 'close') diagnostics.scheduleFile(path);
    server.notifyChanged();
  });
}

function synchronizeDirectories(server: Server, params: InitializeParams, applyChange: ApplyChange): void {
  const toEditorPaths = (directories: { uri: string }[]) =>
    directories.flatMap(({ uri }) => server.uris.toEditorPath(uri) ?? []);
  let editorPaths = toEditorPaths(params.workspaceFolders ?? (params.rootUri ? [{ uri: params.rootUri }] : []));
  server.analysisHost.applyChange({ kind: 'directories', editorPaths });
  server.connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
    const removedPaths = toEditorPaths(event.removed);
    editorPaths = [...editorPaths.filter((path) => !removedPaths.includes(path)), ...toEditorPaths(event.added)];
    applyChange({ kind: 'directories', editorPaths }, 0);
  });
}

function synchronizeDocuments(
  { connection, uris, analysisHost }: Server,
  onChange: (change: DocumentChange | { kind: 'close'; path: string }) => void,
): void {
  const documents = new TextDocuments(TextDocument);
  const handleEvent = (kind: DocumentChange['kind'] | 'close', document: TextDocument) => {
    const path = uris.toPath(document.uri);
    if (path === undefined) return;
    uris.setOpenUri(path, kind === 'close' ? undefined : document.uri);
    onChange({ kind, path, text: document.getText(), version: document.version });
  };
  // The library reports the opening of a document as its first change.
  const openDocuments = new WeakSet<TextDocument>();
  documents.onDidChangeContent(({ document }) => {
    handleEvent(openDocuments.has(document) ? 'edit' : 'open', document);
    openDocuments.add(document);
  });
  documents.onDidSave(({ document }) => handleEvent('save', document));
  documents.onDidClose(({ document }) => handleEvent('close', document));
  connection.onNotification(dirtyStateNotification, ({ uri, isDirty }) => {
    const [document, path] = [documents.get(uri), uris.toPath(uri)];
    if (!document || path === undefined) return;
    const { documents: documentsByKey, machine } = analysisHost.workspace;
    const isUnsaved = documentsByKey.get(machine.paths.getKey(path))?.unsavedContent !== undefined;
    if (isDirty !== isUnsaved) handleEvent(isDirty ? 'edit' : 'clean', document);
  });
  documents.listen(connection);
}
