import { InputError } from '../../common/input-error.ts';
import { comparedTextRequest, comparisonRequest, revisionsRequest, type Fallible } from '../../protocol/diff.ts';
import type { Server } from '../server.ts';

export function registerComparison(server: Server): void {
  const { connection, uris } = server;
  connection.onRequest(revisionsRequest, ({ uri }, token) =>
    catchInputError(server.query(token, (editor) => editor.listRevisions({ filePath: uris.toPath(uri) }))),
  );
  connection.onRequest(comparisonRequest, ({ uri, base }, token) => {
    const view = server.query(token, (editor) => editor.getComparisonView({ filePath: uris.toPath(uri), base }));
    return catchInputError(view.then(({ title, rows }) => ({ title, rows: uris.toTreeRows(rows) })));
  });
  connection.onRequest(comparedTextRequest, (params, token) =>
    catchInputError(server.query(token, (editor) => editor.getComparedText(params))),
  );
}

async function catchInputError<Result>(query: Promise<Result>): Promise<Fallible<Result>> {
  try {
    return { result: await query };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}
