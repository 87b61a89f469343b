import { CompletionItemKind, type ServerCapabilities } from 'vscode-languageserver/node';
import type { Server } from '../server.ts';

export const COMPLETION_TRIGGERS = ['@', '/', '"'];
const TRIGGER_SUGGEST = { title: '', command: 'editor.action.triggerSuggest' };

export function registerCompletion(server: Server): ServerCapabilities {
  // A client without `valueSet` knows only the kinds of the first LSP version, which lacks `Folder`.
  const hasFolderKind = server.capabilities.textDocument?.completion?.completionItemKind?.valueSet !== undefined;
  server.connection.onCompletion(async ({ textDocument, position }, token) => {
    const items = await server.queryFile(textDocument, token, (editor, path) =>
      editor.getCompletions({ path, position }),
    );
    return (items ?? []).map(({ label, detail, range, text, isDirectory }) => ({
      label,
      detail,
      kind: isDirectory && hasFolderKind ? CompletionItemKind.Folder : CompletionItemKind.File,
      textEdit: { range, newText: text },
      command: text.endsWith('/') && server.hasCommands ? TRIGGER_SUGGEST : undefined,
    }));
  });
  return { completionProvider: { triggerCharacters: COMPLETION_TRIGGERS } };
}
