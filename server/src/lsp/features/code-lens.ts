import type { ServerCapabilities } from 'vscode-languageserver';
import { escapeIcons } from '../../format/markdown.ts';
import { ClientCommand, matchesRequest, unsentRequest } from '../../protocol.ts';
import type { Server } from '../server.ts';

export function registerCodeLens(server: Server): ServerCapabilities {
  const { connection, uris } = server;
  connection.onCodeLens(async ({ textDocument }, token) => {
    const lenses = await server.queryFile(textDocument, token, (editor, path) => editor.getCodeLenses({ path }));
    const showMatches = { command: ClientCommand.showMatches, arguments: [textDocument.uri] };
    return (lenses ?? []).map(({ range, title, hasMatches }) => ({
      range,
      command: { title: escapeIcons(title), command: '', ...(hasMatches && server.hasCommands && showMatches) },
    }));
  });
  connection.onRequest(matchesRequest, async (document, token) => {
    const files = await server.queryFile(document, token, (editor, path) => editor.getMatchingFiles({ path }));
    return (files ?? []).map(({ path, label }) => ({ uri: uris.toUri(path), label }));
  });
  connection.onRequest(unsentRequest, async (document, token) => {
    return (await server.queryFile(document, token, (editor, path) => editor.getUnsentRanges({ path }))) ?? [];
  });
  return { codeLensProvider: {} };
}
