import type { ClientCapabilities, Connection } from 'vscode-languageserver';
import { formatCount } from '../common/strings.ts';
import type { ScanProgress } from '../service/indexer.ts';

const DIRECTORIES_PER_REPORT = 5000;

/** Logs the duration of a scan, and shows its progress if the client supports that. */
export function startScanProgress(connection: Connection, capabilities: ClientCapabilities): ScanProgress {
  const startTime = Date.now();
  const reporter = capabilities.window?.workDoneProgress ? connection.window.createWorkDoneProgress() : undefined;
  void reporter?.then((progress) => progress.begin('Indexing instruction files'));
  return {
    report(directoryCount) {
      if (directoryCount % DIRECTORIES_PER_REPORT !== 0) return;
      void reporter?.then((progress) => progress.report(formatCount(directoryCount, 'directory', 'directories')));
    },
    end() {
      void reporter?.then((progress) => progress.done());
      connection.console.info(`Indexed the workspace in ${Date.now() - startTime} ms.`);
    },
  };
}
