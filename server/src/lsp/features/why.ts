import { instructionFilesRequest, whyRequest } from '../../protocol.ts';
import type { Server } from '../server.ts';

const NOT_A_FILE = {
  message: 'This document is not a file on disk.',
  detail: 'Claude Code reads instructions only from files.',
};

export function registerWhy(server: Server): void {
  const { connection, uris } = server;
  connection.onRequest(whyRequest, async (params, token) => {
    const explanation = await server.queryFile({ uri: params.target }, token, (editor, targetPath) =>
      editor.explainLoad({ ...uris.toContextParams(params), targetPath }),
    );
    return explanation ?? NOT_A_FILE;
  });
  connection.onRequest(instructionFilesRequest, async (params, token) => {
    const files = await server.queryIndex(token, (editor) => editor.listInstructionFiles(uris.toContextParams(params)));
    return files.map(({ path, ...item }) => ({ ...item, uri: uris.toUri(path) }));
  });
}
