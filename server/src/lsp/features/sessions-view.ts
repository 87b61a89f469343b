import type { FSWatcher } from 'node:fs';
import { pastFileRequest, sessionsChangedNotification, sessionsRequest } from '../../protocol.ts';
import type { Server } from '../server.ts';
import { watchPaths } from '../watcher.ts';

/** A running session appends to its transcript continuously, and each reload reads it again. */
const NOTIFY_DELAY_MS = 2000;

export function registerSessionsView(server: Server): void {
  const watcher = new SessionWatcher(server);
  server.connection.onRequest(sessionsRequest, async (params, token) => {
    watcher.enableNotification();
    const { rows, watchedPaths } = await server.query(token, (editor) => editor.getSessionsView(params));
    watcher.addPaths(watchedPaths);
    if (!params.parent) server.queryInBackground((editor) => editor.updateSessionLoads());
    return server.uris.toTreeRows(rows);
  });
  server.connection.onRequest(pastFileRequest, async (params, token) => {
    return (await server.query(token, (editor) => editor.getPastFile(params))) ?? null;
  });
}

/** Reports changes to the transcripts and files of earlier responses: once after each request, so a hidden view is free. */
class SessionWatcher {
  private readonly server: Server;
  private readonly paths = new Set<string>();
  private watchers: FSWatcher[] = [];
  private isNotificationEnabled = false;
  private timer?: NodeJS.Timeout;

  constructor(server: Server) {
    this.server = server;
  }

  enableNotification(): void {
    this.isNotificationEnabled = true;
  }

  addPaths(paths: string[]): void {
    const previousCount = this.paths.size;
    for (const path of paths) this.paths.add(path);
    // A directory that is replaced keeps its name but loses its watcher, so no watcher is reused.
    const previousWatchers = this.watchers;
    this.watchers = watchPaths([...this.paths], () => this.scheduleNotification());
    for (const watcher of previousWatchers) watcher.close();
    // A path can change between the query and the start of its watcher.
    if (this.paths.size > previousCount) this.scheduleNotification();
  }

  private scheduleNotification(): void {
    if (!this.isNotificationEnabled) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.isNotificationEnabled = false;
      void this.server.connection.sendNotification(sessionsChangedNotification);
    }, NOTIFY_DELAY_MS).unref();
  }
}
