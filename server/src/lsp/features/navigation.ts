import type { ServerCapabilities } from 'vscode-languageserver';
import { START_RANGE } from '../../common/line-index.ts';
import { assembledDocumentRequest } from '../../protocol.ts';
import type { Server } from '../server.ts';

export function registerNavigation(server: Server): ServerCapabilities {
  const { connection, uris } = server;
  connection.onDocumentLinks(async ({ textDocument }, token) => {
    const links = await server.queryFile(textDocument, token, (editor, path) => editor.getDocumentLinks({ path }));
    return (links ?? []).map(({ range, targetPath }) => ({ range, target: uris.toUri(targetPath) }));
  });
  connection.onDefinition(async ({ textDocument, position }, token) => {
    const target = await server.queryFile(textDocument, token, (editor, path) =>
      editor.getDefinition({ path, position }),
    );
    return target === undefined ? null : { uri: uris.toUri(target), range: START_RANGE };
  });
  connection.onReferences(async ({ textDocument, position }, token) => {
    const path = uris.toPath(textDocument.uri);
    const locations = path ? await server.queryIndex(token, (editor) => editor.getReferences({ path, position })) : [];
    return locations.map((location) => ({ uri: uris.toUri(location.path), range: location.range }));
  });
  connection.onRequest(assembledDocumentRequest, async (params, token) => {
    const document = await server.query(token, (editor) => editor.getAssembledDocument(uris.toContextParams(params)));
    return { ...document, sources: document.sources.map(({ path, label }) => ({ uri: uris.toUri(path), label })) };
  });
  return { documentLinkProvider: {}, definitionProvider: true, referencesProvider: true };
}
