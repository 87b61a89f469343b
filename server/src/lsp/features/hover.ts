import { MarkupKind, type ServerCapabilities } from 'vscode-languageserver/node';
import { convertToPlainText } from '../../format/markdown.ts';
import { describeRequest } from '../../protocol.ts';
import type { Server } from '../server.ts';

export function registerHover(server: Server): ServerCapabilities {
  const prefersMarkdown = server.capabilities.textDocument?.hover?.contentFormat?.[0] === MarkupKind.Markdown;
  server.connection.onHover(async ({ textDocument, position }, token) => {
    const hover = await server.queryFile(textDocument, token, (editor, path) => editor.getHover({ path, position }));
    if (!hover) return null;
    const contents = prefersMarkdown
      ? { kind: MarkupKind.Markdown, value: hover.markdown }
      : { kind: MarkupKind.PlainText, value: convertToPlainText(hover.markdown) };
    return { contents, range: hover.range };
  });
  server.connection.onRequest(describeRequest, async (document, token) => {
    return (await server.queryFile(document, token, (editor, path) => editor.getFileTooltip({ path }))) || null;
  });
  return { hoverProvider: true };
}
