// Diff editors of texts that are not on disk, such as a file of a past session or a kept dependency file.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { ClientCommand, pastFileRequest, type KeptChange, type PastFileId } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import { escapeMarkup } from './escape-markup.ts';

const SCHEME = 'effective-context-diff';
const KEPT_TEXTS_KEY = 'keptTexts';
const MAX_KEPT_TEXTS = 50;
const MAX_KEPT_TEXT_LENGTH = 200_000;

/** The texts of the open diff editors, by the path of their URIs. */
const texts = new Map<string, string>();

export function showTextDiff(title: string, oldText: string, newText: string): Thenable<unknown> {
  const uris = [oldText, newText].map((text) => {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${randomUUID()}.txt` });
    texts.set(uri.path, text);
    return uri;
  });
  return vscode.commands.executeCommand('vscode.diff', ...uris, title);
}

/** Returns a function that stores the texts of kept files by hash. */
export function registerDiffs(
  context: vscode.ExtensionContext,
  server: Connection,
): (kept: Record<string, string>) => void {
  const getKeptTexts = () => context.workspaceState.get<Record<string, string>>(KEPT_TEXTS_KEY, {});

  context.subscriptions.push(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ path }) =>
        texts.get(path) ?? 'This comparison ended when the window was reloaded.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.path)),
    vscode.commands.registerCommand(ClientCommand.showPastChange, async (id: PastFileId) => {
      const file = await server.request((client) => client.sendRequest(pastFileRequest, id));
      if (file) await showTextDiff(`${file.label} (then ↔ now)`, file.then, file.now);
    }),
    vscode.commands.registerCommand(ClientCommand.showKeptChange, async ({ label, hashes, now }: KeptChange) => {
      const kept = hashes.map((hash) => getKeptTexts()[hash]).find((text) => typeof text === 'string');
      if (kept !== undefined) await showTextDiff(`${label} (kept ↔ now)`, kept, now);
      else
        void vscode.window.showInformationMessage(
          escapeMarkup(`Cannot show the difference: this editor has no copy of the kept version of ${label}.`),
        );
    }),
  );
  return (kept) => {
    const newEntries = Object.entries(kept).filter(
      ([hash, text]) => !(hash in getKeptTexts()) && text.length <= MAX_KEPT_TEXT_LENGTH,
    );
    const entries = [...Object.entries(getKeptTexts()), ...newEntries];
    if (newEntries.length > 0)
      void context.workspaceState.update(KEPT_TEXTS_KEY, Object.fromEntries(entries.slice(-MAX_KEPT_TEXTS)));
  };
}
