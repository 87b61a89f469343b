import type { Snapshot } from '../snapshot.ts';

export type EditorAnalysis = ReturnType<typeof createEditorAnalysis>;

/** Returns the editor's queries on `snapshot`. Each feature is imported on first use, which keeps startup fast. */
export function createEditorAnalysis(snapshot: Snapshot) {
  const bindQuery =
    <Params extends unknown[], Result>(load: () => Promise<(snapshot: Snapshot, ...params: Params) => Result>) =>
    async (...params: Params): Promise<Awaited<Result>> => {
      const query = await load();
      snapshot.signal?.throwIfAborted();
      return await query(snapshot, ...params);
    };

  return {
    getQuickFixes: bindQuery(async () => (await import('./code-actions.ts')).getQuickFixes),
    getRefactorings: bindQuery(async () => (await import('./code-actions.ts')).getRefactorings),
    resolveFixInput: bindQuery(async () => (await import('./code-actions.ts')).resolveFixInput),
    getCodeLenses: bindQuery(async () => (await import('./code-lens.ts')).getCodeLenses),
    getMatchingFiles: bindQuery(async () => (await import('./code-lens.ts')).getMatchingFiles),
    getUnsentRanges: bindQuery(async () => (await import('./code-lens.ts')).getUnsentRanges),
    getCompletions: bindQuery(async () => (await import('./completion.ts')).getCompletions),
    listRevisions: bindQuery(async () => (await import('./comparison.ts')).listRevisions),
    getComparisonView: bindQuery(async () => (await import('./comparison.ts')).getComparisonView),
    getComparedText: bindQuery(async () => (await import('./comparison.ts')).getComparedText),
    getAssembledDocument: bindQuery(async () => (await import('./assembled.ts')).getAssembledDocument),
    warmContext: bindQuery(async () => (await import('./context.ts')).warmContext),
    getDiagnostics: bindQuery(async () => (await import('./diagnostics.ts')).getDiagnostics),
    getDiagnosticPaths: bindQuery(async () => (await import('./diagnostics.ts')).getDiagnosticPaths),
    getHover: bindQuery(async () => (await import('./hover.ts')).getHover),
    getFileTooltip: bindQuery(async () => (await import('./hover.ts')).getFileTooltip),
    getDocumentLinks: bindQuery(async () => (await import('./navigation.ts')).getDocumentLinks),
    getDefinition: bindQuery(async () => (await import('./navigation.ts')).getDefinition),
    getReferences: bindQuery(async () => (await import('./navigation.ts')).getReferences),
    getRenameEdits: bindQuery(async () => (await import('./rename.ts')).getRenameEdits),
    getRowActionFixes: bindQuery(async () => (await import('./row-actions.ts')).getRowActionFixes),
    getSyncedPaths: bindQuery(async () => (await import('./synced-paths.ts')).getSyncedPaths),
    getContextView: bindQuery(async () => (await import('./views/context.ts')).getContextView),
    getSessionsView: bindQuery(async () => (await import('./views/sessions.ts')).getSessionsView),
    getPastFile: bindQuery(async () => (await import('./views/sessions.ts')).getPastFile),
    updateSessionLoads: bindQuery(async () => (await import('./views/sessions.ts')).updateSessionLoads),
    listMatches: bindQuery(async () => (await import('./search.ts')).listMatches),
    diagnoseMatch: bindQuery(async () => (await import('./search.ts')).diagnoseMatch),
    findRelatedLocations: bindQuery(async () => (await import('./search.ts')).findRelatedLocations),
    getMapView: bindQuery(async () => (await import('./context-map.ts')).getMapView),
    getWorkspaceView: bindQuery(async () => (await import('./views/workspace.ts')).getWorkspaceView),
    explainLoad: bindQuery(async () => (await import('./why.ts')).explainLoad),
    listInstructionFiles: bindQuery(async () => (await import('./why.ts')).listInstructionFiles),
  };
}
