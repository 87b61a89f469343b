import { diagnosisRequest, relatedRequest, searchRequest, type SearchRow } from '../../protocol/search.ts';
import type { Location } from '../../service/editor/positions.ts';
import type { EditorSearchRow } from '../../service/editor/search.ts';
import { toResolvedFix } from '../edits.ts';
import type { Server } from '../server.ts';

export function registerSearch(server: Server): void {
  const { connection, uris } = server;
  const toLocation = ({ path, range }: Location) => ({ uri: uris.toUri(path), range });
  const toRow = ({ fix, location, locations, ...row }: EditorSearchRow): SearchRow => ({
    ...row,
    fix: fix && toResolvedFix(server, fix),
    location: location && toLocation(location),
    locations: locations?.map(toLocation),
  });

  connection.onRequest(searchRequest, async ({ text, ...context }, token) => {
    const params = { ...uris.toContextParams(context), text };
    return (await server.queryIndex(token, (editor) => editor.listMatches(params))).map(toRow);
  });
  connection.onRequest(diagnosisRequest, async ({ text, matchId, ...context }, token) => {
    const params = { ...uris.toContextParams(context), text, matchId };
    return (await server.queryIndex(token, (editor) => editor.diagnoseMatch(params))).map(toRow);
  });
  connection.onRequest(relatedRequest, async ({ target, position, ...context }, token) => {
    const path = uris.toPath(target);
    if (path === undefined) return [];
    const params = { ...uris.toContextParams(context), path, position };
    return (await server.queryIndex(token, (editor) => editor.findRelatedLocations(params))).map(toLocation);
  });
}
