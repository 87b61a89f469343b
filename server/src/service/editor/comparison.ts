// "Compare Context with…". Like the command line, it compares a commit with the saved files.
import { resolveContext } from '../../claude-code/context.ts';
import { InputError } from '../../common/input-error.ts';
import { formatAssembledContext } from '../../format/assembled-context.ts';
import { formatComparedPath } from '../../format/comparison.ts';
import { explainContext } from '../../format/explanation.ts';
import type { ComparedContext, ComparedText, RevisionChoice } from '../../protocol/diff.ts';
import { listRefs } from '../../vfs/git-repository.ts';
import type { Host } from '../../vfs/host.ts';
import { getLaunchConfiguration } from '../../workspace/project.ts';
import { compareRevisions } from '../diff.ts';
import { openRepository, openRevisions } from '../revisions.ts';
import { findFileIndex, findWorkspaceDirectory, type Snapshot } from '../snapshot.ts';
import { createComparisonNodes } from './comparison-rows.ts';
import { resolveRows, type Row } from './views/rows.ts';

interface RepositoryParams {
  filePath?: string;
}

const REF_DESCRIPTIONS = { branches: 'branch', remotes: 'remote branch', tags: 'tag' } as const;

export function listRevisions(snapshot: Snapshot, params: RepositoryParams): RevisionChoice[] {
  const { repository } = openRepository(snapshot.host, getComparedDirectory(snapshot, params));
  const refs = (['branches', 'remotes', 'tags'] as const).flatMap((kind) =>
    listRefs(repository, kind).map((name) => ({ name, description: REF_DESCRIPTIONS[kind] })),
  );
  return [{ name: 'HEAD', description: 'uncommitted changes' }, ...refs];
}

export async function getComparisonView(
  snapshot: Snapshot,
  params: RepositoryParams & { base: string },
): Promise<{ title: string; rows: Row[] }> {
  const directory = getComparedDirectory(snapshot, params);
  const revisions = openRevisions(snapshot.getSavedHost(), { directory, base: params.base });
  if (revisions.head.commit !== undefined)
    throw new InputError(`“${params.base}” names two revisions. Name one to compare with the working tree.`);
  const comparison = compareRevisions(revisions, snapshot.signal);
  return { title: comparison.base.name, rows: await resolveRows(createComparisonNodes(comparison)) };
}

export function getComparedText(snapshot: Snapshot, params: ComparedContext): ComparedText {
  const { root, baseName, baseCommit, filePath } = params;
  const { before, after } = openRevisions(snapshot.getSavedHost(), { directory: root, base: baseCommit });
  const assembleText = (host: Host) => {
    const launch = getLaunchConfiguration(host, { cwd: root, top: root, assumeTrust: true });
    return formatAssembledContext(explainContext(resolveContext(launch, filePath)), 'withhold-detected');
  };
  const subject = filePath === undefined ? 'at launch' : `for ${formatComparedPath(root, filePath)}`;
  const title = `Context ${subject} (${baseName} ↔ working tree)`;
  return { title, before: assembleText(before), after: assembleText(after) };
}

function getComparedDirectory({ workspace }: Snapshot, { filePath }: RepositoryParams): string {
  const directoryOfFile =
    filePath && (findFileIndex(workspace, filePath)?.root ?? findWorkspaceDirectory(workspace, filePath)?.path);
  const directory = directoryOfFile ?? workspace.directories[0]?.path;
  if (!directory) throw new InputError('Open a git repository first.');
  return directory;
}
