import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TreeModel } from '../../client/src/tree-model.ts';

const createRow = (id, fields = {}) => ({ id, label: id, ...fields });

/** `server` holds the responses, and `changes` collects the ids of the reported elements. */
function createModel(rows) {
  const server = { rows: [], details: '' };
  const changes = [];
  const model = new TreeModel({
    requestRows: async () => server.rows,
    requestDetails: async () => server.details,
    notifyChanged: (element) => changes.push(element?.row.id ?? 'root'),
  });
  const update = async (newRows) => {
    changes.length = 0;
    model.setRows(structuredClone(newRows));
    await setImmediate();
    return changes;
  };
  model.setRows(rows);
  return { model, server, update };
}

test('only changed rows are reported, and elements keep their identity', async () => {
  const getRows = (...children) => [createRow('a', { children }), createRow('b')];
  const { model, update } = createModel(getRows(createRow('x')));
  const [parent] = await model.getChildren();
  const [child] = await model.getChildren(parent);

  expect(await update(getRows(createRow('x')))).toEqual([]);
  expect(await update(getRows(createRow('x', { description: 'new' })))).toEqual(['x']);
  expect(child.row.description).toBe('new');
  expect(await update(getRows(child.row, createRow('y')))).toEqual(['a']);
  expect(await update([createRow('c'), parent.row])).toEqual(['root']);
  expect((await model.getChildren())[1]).toBe(parent);
  expect((await model.getChildren(parent))[0]).toBe(child);
});

test('children and details that were loaded on demand are reported only if they changed', async () => {
  const rows = [createRow('a', { hasMore: true })];
  const { model, server, update } = createModel(rows);
  const [parent] = await model.getChildren();
  server.rows = [createRow('x')];
  const [child] = await model.getChildren(parent);
  await model.getDetails(child);

  expect(await update(rows)).toEqual([]);
  server.details = '1 warning';
  expect(await update(rows)).toEqual(['x']);
  expect(await model.getDetails(child)).toBe('1 warning');
  server.rows = [];
  expect(await update(rows)).toEqual(['a']);
});

test('a slow response does not replace newer rows', async () => {
  const { model, server } = createModel([]);
  const { promise, resolve } = Promise.withResolvers();
  server.rows = promise;
  const reload = model.reload();
  model.setRows([createRow('new')]);
  resolve([createRow('old')]);
  await reload;
  expect((await model.getChildren()).map(({ row }) => row.id)).toEqual(['new']);
});
