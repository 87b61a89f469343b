import { createMemoryTree } from '../support/memory.ts';

/** Returns the editor's queries on an indexed workspace in memory. */
export async function openEditor(files) {
  const workspace = createMemoryTree(files);
  const analysisHost = workspace.createAnalysisHost();
  analysisHost.applyChange({ kind: 'directories', editorPaths: [workspace.at('ws')] });
  await analysisHost.updateIndex();
  return { ...workspace, editor: analysisHost.getSnapshot().editor };
}
