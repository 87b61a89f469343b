import { createContextMap, type ContextMap, type ResolvedGroup } from '../analysis/token-map.ts';
import { measureContext, type ContextSize } from '../analysis/context-size.ts';
import { getScopeGroups } from '../analysis/scope-groups.ts';
import type { Context } from '../claude-code/context.ts';
import type { AccessMethod, ReaderOptions } from '../model/context.ts';
import { CLAUDE_CODE_VERSION } from '../model/version.ts';
import { createFileIndex } from '../workspace/file-index.ts';
import { openProject, type Project } from '../workspace/project.ts';
import { scanToCompletion } from '../workspace/scanner.ts';
import { resolveQuery, type ContextParams } from './context.ts';
import { findProjectRoot } from './directories.ts';
import { createCheckpoint } from './scheduling.ts';
import type { Snapshot } from './snapshot.ts';

export type ContextMapParams = Omit<ContextParams, 'showSecrets'>;

/** The output of `map --json`. */
export interface ContextMapResult extends ContextMap {
  claudeCodeVersion: string;
  root: string;
  cwd: string;
  file: string | null;
  reader: { subagent: string | null; via: AccessMethod; model: string; contextWindow: number };
  totals: ContextSize;
}

export async function getContextMap(snapshot: Snapshot, params: ContextMapParams): Promise<ContextMapResult> {
  const { host } = snapshot;
  const context = resolveQuery(snapshot, params);
  const { cwd, addDirs } = context.launch;
  const fileIndex = scanToCompletion(host, createFileIndex(host, findProjectRoot(host, cwd)));
  return await mapProject(snapshot, openProject(host, fileIndex, { cwd, addDirs }), context, params);
}

/** `project` and `context` have the same launch directory, and `options` selects the reader of `context`. */
export async function mapProject(
  { signal }: Snapshot,
  project: Project,
  context: Context,
  options: ReaderOptions,
): Promise<ContextMapResult> {
  const checkpoint = createCheckpoint(signal);
  const groups: ResolvedGroup[] = [];
  for (const group of getScopeGroups(project)) {
    await checkpoint();
    groups.push({ files: group.files, context: group.getContext(options) });
  }
  const { launch, file, via, reader } = context;
  return {
    claudeCodeVersion: CLAUDE_CODE_VERSION,
    root: project.root,
    cwd: launch.cwd,
    file: file ?? null,
    reader: {
      subagent: reader.subagent ?? null,
      via,
      model: reader.model.id,
      contextWindow: reader.model.contextWindow,
    },
    totals: measureContext(context),
    ...createContextMap(project, context, groups),
  };
}
