import { mapRequest } from '../../protocol/context-map.ts';
import type { Server } from '../server.ts';

export function registerContextMap(server: Server): void {
  const { connection, uris } = server;
  connection.onRequest(mapRequest, async (params, token) => {
    const { data, sources } = await server.queryIndex(token, (editor) =>
      editor.getMapView(uris.toContextParams(params)),
    );
    return { data, uris: Object.fromEntries(sources.map(({ id, path }) => [id, uris.toUri(path)])) };
  });
}
