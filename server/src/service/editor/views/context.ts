// The Effective Context view: what Claude Code has in context for one file.
import { isWarm } from '../../../analysis/conflicts.ts';
import { hasOwnInstructions } from '../../../analysis/foreign-files.ts';
import { formatSize, formatTokens } from '../../../format/size.ts';
import { escapeControlCharacters, formatCount } from '../../../common/strings.ts';
import { explainContext, type Explanation, type Note } from '../../../format/explanation.ts';
import { ClientCommand, type ContextView, type ContextViewParams } from '../../../protocol.ts';
import type { Snapshot } from '../../snapshot.ts';
import { getLaunchChoice, resolveEditorContext, type EditorContextParams } from '../context.ts';
import { getWorkspaceProjects } from '../projects.ts';
import { listSyncedPaths } from '../synced-paths.ts';
import { listChoices } from './choices.ts';
import { createConflictNodes } from './conflicts.ts';
import { getForeignReviews } from './foreign.ts';
import { createGroupNodes } from './groups.ts';
import { isApproved, type ViewState } from './loaded.ts';
import { createMemoryGroupNode } from './memory.ts';
import { createNotLoadedNodes } from './not-loaded.ts';
import { resolveRows, type Row, type RowNode } from './rows.ts';
import {
  createLaunchNode,
  createReaderNode,
  createSubjectNode,
  formatSubject,
  resolveSubject,
  VERSION_NOTE,
  type Subject,
} from './subject.ts';

/** More warnings of one kind than this are grouped, so that the loaded files stay visible. */
const MAX_UNGROUPED_WARNINGS = 2;
const PROJECT_LAYERS = ['project', 'local', 'nested'];

export interface ContextViewResult {
  rows: Row[];
  fileLabel?: string;
  /** The workspace directory to which a launch choice applies. */
  directory?: string;
  choices: ContextView['choices'];
  status: ContextView['status'];
  /** False if instruction counts and conflicts were omitted to respond quickly. `warmContext` computes them. */
  isComplete: boolean;
  syncedPaths: string[];
}

export async function getContextView(
  snapshot: Snapshot,
  params: EditorContextParams & ContextViewParams,
): Promise<ContextViewResult> {
  const context = resolveEditorContext(snapshot, params);
  const { launch, loaded, notLoaded } = context;
  const { directory, choice } = getLaunchChoice(snapshot, params);
  const explanation = explainContext(context);
  const subject = resolveSubject(snapshot, context);
  const isComplete = isWarm(loaded);
  const conflicts = isComplete ? createConflictNodes(snapshot, explanation) : [];
  const foreignReviews = getForeignReviews(snapshot, explanation);
  const state = { snapshot, explanation, foreignReviews, countsInstructions: isComplete };
  const nodes = [
    ...(subject ? [createSubjectNode(subject, params.isPinned)] : []),
    createLaunchNode(context, choice === 'package'),
    createReaderNode(context),
    ...(directory === undefined || hasProjectFile(explanation) ? [] : [createOfferNode()]),
    ...groupWarnings('warning', explanation.notes.map(createNoteNode)),
    ...groupWarnings('conflict', conflicts),
    ...createGroupNodes(state),
    ...createNotLoadedNodes(snapshot, explanation),
    createMemoryGroupNode(explanation),
  ];
  const showsWelcome = !params.isPinned && params.subagent === undefined && isEmpty(state);
  return {
    rows: showsWelcome ? [] : await resolveRows(nodes, params.parent),
    fileLabel: subject && escapeControlCharacters(subject.label),
    directory,
    choices: listChoices(launch),
    status: createStatus(state, conflicts.length, params.isPinned ? subject : undefined),
    isComplete,
    syncedPaths: listSyncedPaths(launch, [...loaded, ...notLoaded.filter(({ document }) => document)]),
  };
}

/** Returns whether neither the context nor the Instruction Files view has any of the user's instructions to show. */
function isEmpty({ snapshot, explanation }: ViewState): boolean {
  const { loaded, notLoaded, listed, notListed, prompts, notes } = explanation;
  const hasEntries = [loaded, notLoaded, listed, notListed, prompts, notes].some(({ length }) => length > 0);
  return !hasEntries && !getWorkspaceProjects(snapshot).some(hasOwnInstructions);
}

/** A file in a parent directory counts if it is in the same checkout. */
function hasProjectFile({ context: { launch }, loaded, notLoaded }: Explanation): boolean {
  return [...loaded, ...notLoaded].some(
    ({ result: { layer }, path, package: owner }) =>
      !owner && (layer === 'ancestor' ? launch.host.paths.contains(launch.root, path) : PROJECT_LAYERS.includes(layer)),
  );
}

function createOfferNode(): RowNode {
  return {
    label: 'Create project instructions',
    icon: 'new-file',
    tooltip: ['This project has no CLAUDE.md. Click to create one for everyone who works on it.'],
    command: { command: ClientCommand.createProjectFile },
  };
}

function createNoteNode({ path, message }: Note): RowNode {
  return { label: message, icon: 'warning', tone: 'warning', path, tooltip: [`${message}.`] };
}

function groupWarnings(noun: string, children: RowNode[]): RowNode[] {
  if (children.length <= MAX_UNGROUPED_WARNINGS) return children;
  return [{ key: noun, label: formatCount(children.length, noun), icon: 'warning', tone: 'warning', children }];
}

function createStatus({ explanation, foreignReviews }: ViewState, conflictCount: number, pinnedSubject?: Subject) {
  const { context, loaded, size } = explanation;
  const fileCount = formatCount(loaded.length, 'file');
  const totals = loaded.length + size.tokens === 0 ? ['No instructions'] : [fileCount, formatTokens(size.tokens)];
  const details = [
    pinnedSubject && formatSubject(pinnedSubject) + (pinnedSubject.isMissing ? ' (not found)' : ''),
    context.reader.subagent,
    ...totals,
    foreignReviews.size > 0 && `${foreignReviews.size} foreign`,
    conflictCount > 0 && formatCount(conflictCount, 'conflict'),
  ];
  const scope = context.file === undefined ? 'in every session' : `for ${pinnedSubject?.label ?? 'this file'}`;
  const tooltip = `Claude Code's instructions ${scope}: ${fileCount}, ${formatSize(size, ', ')} (estimate). ${VERSION_NOTE}`;
  return {
    text: escapeControlCharacters(details.filter(Boolean).join(' · ')),
    tooltip: escapeControlCharacters(tooltip),
    hasWarning: !foreignReviews.values().every(({ status }) => isApproved(status)),
  };
}
