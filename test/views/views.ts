// Renders the tree views of a project in memory as indented lines.
import { createMemoryTree } from '../support/memory.ts';

export async function openViews(files, { directories = ['ws'], ...layout } = {}) {
  const tree = createMemoryTree(files, layout);
  const host = tree.createAnalysisHost();
  host.applyChange({ kind: 'directories', editorPaths: directories.map(tree.at) });
  await host.updateIndex();
  const { editor } = host.getSnapshot();
  const getContextView = (name?, params?) => editor.getContextView({ filePath: name && tree.at(name), ...params });
  return {
    ...tree,
    editor,
    getContextView,
    /** `expandedLabels` are the rows to expand, besides those that start expanded. */
    getContextRows: (name?, params?, expandedLabels = []) =>
      listRows((parent) => getContextView(name, { ...params, parent }), expandedLabels),
    getWorkspaceRows: (expandedLabels = []) =>
      listRows((parent) => editor.getWorkspaceView({ parent }), expandedLabels),
  };
}

async function listRows(getView, expandedLabels, rows?, depth = 0) {
  const listed = [];
  for (const row of rows ?? (await getView()).rows) {
    listed.push({ ...row, text: '  '.repeat(depth) + [row.label, row.description].filter(Boolean).join(' | ') });
    if (!row.expanded && !expandedLabels.includes(row.label)) continue;
    const children = row.hasMore ? (await getView(row.id)).rows : (row.children ?? []);
    listed.push(...(await listRows(getView, expandedLabels, children, depth + 1)));
  }
  return listed;
}

export const formatRows = (rows) => rows.map(({ text }) => text).join('\n');
export const findRow = (rows, label) => rows.find((row) => row.label === label);
