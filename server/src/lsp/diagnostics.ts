import { setImmediate } from 'node:timers/promises';
import { DiagnosticSeverity, type Diagnostic } from 'vscode-languageserver/node';
import { DIAGNOSTIC_SOURCE } from '../protocol.ts';
import type { EditorDiagnostic } from '../service/editor/diagnostics.ts';
import type { EditorAnalysis } from '../service/editor/index.ts';
import { createCheckpoint } from '../service/scheduling.ts';
import type { Server } from './server.ts';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** Keeps the client's diagnostics equal to the findings. */
export class DiagnosticsPublisher {
  /** The non-empty diagnostics that the client has, by path key. A file's URI can change when it opens or closes. */
  private readonly published = new Map<string, { uri: string; json: string }>();
  private readonly scheduledPaths = new Set<string>();
  private readonly server: Server;

  constructor(server: Server) {
    this.server = server;
  }

  /** Publishes the diagnostics of an edited file after the queued messages, so that a burst of edits is linted once. */
  scheduleFile(path: string): void {
    if (this.scheduledPaths.has(path)) return;
    this.scheduledPaths.add(path);
    this.server.tasks.run(async () => {
      await setImmediate();
      this.scheduledPaths.delete(path);
      const { editor } = this.server.analysisHost.getProvisionalSnapshot();
      this.publishFile(path, await editor.getDiagnostics({ path }), true);
    });
  }

  /** Publishes the diagnostics that have changed in any file, in time slices. */
  async publishAll(editor: EditorAnalysis, signal: AbortSignal): Promise<void> {
    const checkpoint = createCheckpoint(signal);
    const paths = await editor.getDiagnosticPaths();
    for (const path of paths) {
      await checkpoint();
      const diagnostics = await editor.getDiagnostics({ path }).catch((error: unknown) => this.server.logError(error));
      signal.throwIfAborted();
      if (diagnostics) this.publishFile(path, diagnostics, false);
    }
    const currentKeys = new Set(paths.map((path) => this.server.uris.getKey(path)));
    for (const [key, { uri }] of this.published) {
      if (currentKeys.has(key)) continue;
      this.published.delete(key);
      void this.server.connection.sendDiagnostics({ uri, diagnostics: [] });
    }
  }

  private publishFile(path: string, results: EditorDiagnostic[], evenIfUnchanged: boolean): void {
    const { connection, uris } = this.server;
    const diagnostics = results.map((result) => toDiagnostic(this.server, result));
    const key = uris.getKey(path);
    const uri = uris.toUri(path);
    const json = JSON.stringify(diagnostics);
    const previous = this.published.get(key) ?? { uri, json: '[]' };
    if (previous.uri !== uri) void connection.sendDiagnostics({ uri: previous.uri, diagnostics: [] });
    else if (previous.json === json && !evenIfUnchanged) return;
    if (diagnostics.length > 0) this.published.set(key, { uri, json });
    else this.published.delete(key);
    void connection.sendDiagnostics({ uri, diagnostics });
  }
}

export function toDiagnostic({ capabilities, uris }: Server, diagnostic: EditorDiagnostic): Diagnostic {
  const { range, severity, code, message } = diagnostic;
  const related = capabilities.textDocument?.publishDiagnostics?.relatedInformation ? diagnostic.related : undefined;
  const relatedInformation = related?.map((other) => ({
    location: { uri: uris.toUri(other.path), range: other.range },
    message: other.message,
  }));
  return { range, severity: SEVERITIES[severity], code, source: DIAGNOSTIC_SOURCE, message, relatedInformation };
}
