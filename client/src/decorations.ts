// A decoration is the only way to colour a row's label. The file's own URI would add those of git and other linters.
import * as vscode from 'vscode';
import { DIAGNOSTIC_SOURCE, type TreeRow } from '../../server/src/protocol.ts';

export const TONE_COLORS = {
  warning: 'list.warningForeground',
  foreign: 'effectiveContext.foreignForeground',
  muted: 'disabledForeground',
};
const SCHEME = 'effective-context-row';
const FOREIGN_FRAGMENT = 'foreign';

/**
 * Returns the `resourceUri` of a row. Its query lists the files whose warnings the row counts. VS Code shows its path as
 * the tooltip if the row is redrawn under the pointer.
 */
export function getDecorationUri({ label, tone, uri, showsWarnings, groupedFiles }: TreeRow): vscode.Uri | undefined {
  const rowUri = vscode.Uri.from({ scheme: SCHEME, path: label.replace(/^\/+/, '/') });
  if (tone === 'foreign') return rowUri.with({ fragment: FOREIGN_FRAGMENT });
  const files = [...(showsWarnings && uri ? [uri] : []), ...(groupedFiles ?? [])];
  return files.length > 0 ? rowUri.with({ query: files.join(' ') }) : undefined;
}

export function registerDecorations(context: vscode.ExtensionContext): void {
  const changeEmitter = new vscode.EventEmitter<vscode.Uri[]>();
  const decoratedRows = new Map<string, { uri: vscode.Uri; warningCount: number }>();
  const provideFileDecoration = (uri: vscode.Uri): vscode.FileDecoration | undefined => {
    if (uri.scheme !== SCHEME) return undefined;
    if (uri.fragment === FOREIGN_FRAGMENT) return { color: new vscode.ThemeColor(TONE_COLORS.foreign) };
    const warningCount = countWarnings(uri);
    decoratedRows.set(uri.toString(), { uri, warningCount });
    const badge = warningCount > 9 ? '9+' : String(warningCount);
    return warningCount > 0 ? { badge, color: new vscode.ThemeColor(TONE_COLORS.warning) } : undefined;
  };
  const refreshStaleDecorations = () => {
    const stale = [...decoratedRows.values()].filter(({ uri, warningCount }) => countWarnings(uri) !== warningCount);
    for (const { uri } of stale) decoratedRows.delete(uri.toString());
    if (stale.length > 0) changeEmitter.fire(stale.map(({ uri }) => uri));
  };
  context.subscriptions.push(
    changeEmitter,
    vscode.languages.onDidChangeDiagnostics(refreshStaleDecorations),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changeEmitter.event,
      provideFileDecoration,
    }),
  );
}

function countWarnings({ query }: vscode.Uri): number {
  return query
    .split(' ')
    .flatMap((file) => vscode.languages.getDiagnostics(vscode.Uri.parse(file)))
    .filter(({ source, severity }) => source === DIAGNOSTIC_SOURCE && severity <= vscode.DiagnosticSeverity.Warning)
    .length;
}
