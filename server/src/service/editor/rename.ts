import { uniqueBy } from '../../common/memoize.ts';
import { getImportRenameEdits, type Rename } from '../../fixes/rename-imports.ts';
import type { Snapshot } from '../snapshot.ts';
import { createEditorOperations, isOutdatedEdit, type EditorOperation } from './fixes.ts';
import { getWorkspaceProjects } from './projects.ts';

/** Returns the edits that keep imports valid, to be applied before `renames`. */
export function getRenameEdits(snapshot: Snapshot, renames: Rename[]): EditorOperation[] {
  const host = snapshot.getWorkspaceHost();
  const edits = getWorkspaceProjects(snapshot)
    .flatMap((project) => getImportRenameEdits(project, renames))
    .filter((edit) => !isOutdatedEdit(snapshot, host, edit));
  // User files are part of every project.
  return createEditorOperations(
    snapshot,
    host,
    uniqueBy(edits, ({ path }) => host.fs.getRealPath(path)),
  );
}
