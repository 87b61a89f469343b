// The rows of the Context Comparison view. Labels are short, and tooltips have the command line's sentences.
import { formatCount, formatNumber } from '../../common/strings.ts';
import {
  explainChange,
  formatChangeTag,
  formatComparedPath,
  formatCoverage,
  formatDifference,
  formatDirectoryLabel,
  formatFileCount,
  formatLaunchChange,
  formatTokenChange,
  isIndirect,
  PLAIN_STYLE,
} from '../../format/comparison.ts';
import type { ComparedFinding, Comparison, ItemChange, ItemIdentity, ItemTrigger } from '../../model/comparison.ts';
import { SHOW_COMPARED_TEXT_COMMAND, type ComparedContext } from '../../protocol/diff.ts';
import { abbreviatePath } from './views/row-layout.ts';
import { DIRECTORY_ICON, type RowNode } from './views/rows.ts';

const STATUS_ICONS = { added: 'diff-added', removed: 'diff-removed', modified: 'diff-modified', unchanged: 'link' };
const SEVERITY_ICONS = { error: 'error', warning: 'warning', info: 'info', hint: 'lightbulb' };
const TRIGGER_LABELS: Record<ItemTrigger, string> = {
  launch: 'now every session',
  read: 'now on read',
  invocation: 'now manual',
  never: 'now unused',
};
const DIFF_HINT = 'Click to compare the assembled text.';

export function createComparisonNodes(comparison: Comparison): RowNode[] {
  const { changes, findings, notes } = comparison;
  const createChangeNodes = (selected: ItemChange[]) => selected.map((change) => createChangeNode(comparison, change));
  const createFindingNodes = (selected: ComparedFinding[]) =>
    selected.map((finding) => createFindingNode(comparison, finding));
  // The lines of a removed finding are those of the base.
  const removedNodes = createFindingNodes(findings.removed).map((node) => ({ ...node, path: undefined }));
  const groups = [
    ...createGroup('Findings added', createFindingNodes(findings.added)),
    ...createGroup('Changed files', createChangeNodes(changes.filter((change) => !isIndirect(change)))),
    ...createGroup('Indirect changes', createChangeNodes(changes.filter(isIndirect))),
    ...createGroup('Findings removed', removedNodes, false),
  ];
  return [
    createLaunchNode(comparison),
    ...(groups.length > 0 ? groups : [{ label: 'No context changes', icon: 'check' }]),
    ...notes.map((note): RowNode => ({ label: note, tooltip: [note], icon: 'warning', tone: 'warning' })),
  ];
}

function createGroup(label: string, children: RowNode[], expanded = children.length <= 20): RowNode[] {
  return children.length > 0 ? [{ label, details: [formatNumber(children.length)], children, expanded }] : [];
}

function createLaunchNode(comparison: Comparison): RowNode {
  const { root, launch } = comparison;
  const { tokensBefore, tokensAfter } = launch;
  const command = createDiffCommand(comparison);
  return {
    label: 'Every session',
    details: [tokensBefore === tokensAfter ? 'same size' : `${formatDifference(tokensBefore, tokensAfter)} tokens`],
    tooltip: [`Every session: ${formatLaunchChange(launch)}`, launch.items.length === 0 && DIFF_HINT],
    expanded: launch.items.length <= 5,
    command: launch.items.length === 0 ? command : undefined,
    children: launch.items.map((item) => ({
      ...createItemLabels(root, item),
      details: [formatDifference(item.tokensBefore, item.tokensAfter)],
      tooltip: [formatComparedPath(root, item.path), formatTokenChange(item.tokensBefore, item.tokensAfter), DIFF_HINT],
      icon: item.tokensAfter > item.tokensBefore ? 'arrow-up' : 'arrow-down',
      command,
    })),
  };
}

function createChangeNode(comparison: Comparison, change: ItemChange): RowNode {
  const { root } = comparison;
  const { path, status, kind, before, after, changed, exampleFile } = change;
  // The assembled text has no bodies of skills, commands and subagents, and nothing of a file that does not load.
  const isOnlyBodyChanged = after?.bodyTokens !== undefined && changed.join() === 'text';
  const isSent = [before, after].some((state) => state?.trigger === 'launch' || (state?.fileCount ?? 0) > 0);
  const showsDiff = isSent && !isOnlyBodyChanged && kind !== 'settings';
  const isOnRead = before?.trigger === 'read' || after?.trigger === 'read';
  return {
    ...createItemLabels(root, change),
    details: [summarizeChange(change, isOnRead)],
    tooltip: [
      `${formatComparedPath(root, path)} (${formatChangeTag(change)})`,
      ...explainChange(change, PLAIN_STYLE),
      isOnRead && formatCoverage(change),
      showsDiff && DIFF_HINT,
    ],
    icon: STATUS_ICONS[status],
    path: status === 'removed' ? undefined : path,
    command: showsDiff ? createDiffCommand(comparison, exampleFile) : undefined,
    children: isOnRead ? createCoverageNodes(root, change) : [],
  };
}

/** Returns the most important aspect of `change` in a few words. */
function summarizeChange(change: ItemChange, isOnRead: boolean): string {
  const { kind, before, after, changed, filesGained, filesLost } = change;
  if (kind === 'settings') return after?.trigger === 'never' ? 'now ignored' : 'no longer ignored';
  if (after && changed.includes('trigger')) return TRIGGER_LABELS[after.trigger];
  if (isOnRead && filesGained + filesLost > 0) {
    const counts = [filesGained, -filesLost].filter(Boolean).map((count) => formatDifference(0, count));
    return `${counts.join(' ')} ${filesGained + filesLost === 1 ? 'file' : 'files'}`;
  }
  if (!before || !after) return after ? 'added' : 'removed';
  if (changed.includes('scope')) return 'same files';
  if (changed.includes('listing')) return after.descriptionLoss ? 'description cut' : 'description';
  if (changed.includes('options')) return 'options';
  const [oldTokens, newTokens] = [before.bodyTokens ?? before.tokens, after.bodyTokens ?? after.tokens];
  return oldTokens === newTokens ? 'text' : `${formatDifference(oldTokens, newTokens)} tokens`;
}

function createCoverageNodes(root: string, change: ItemChange): RowNode[] {
  const sides = [
    { verb: 'lose', icon: 'remove', total: change.filesLost, counts: change.lostByDirectory },
    { verb: 'gain', icon: 'add', total: change.filesGained, counts: change.gainedByDirectory },
  ] as const;
  return sides
    .filter(({ total }) => total > 0)
    .map(({ verb, icon, total, counts }) => ({
      key: verb,
      label: formatFileCount(total, verb),
      icon,
      expanded: true,
      children: counts.map(({ path, fileCount }) => ({
        label: formatDirectoryLabel(root, path),
        abbreviations: abbreviatePath(formatDirectoryLabel(root, path)),
        details: [formatNumber(fileCount)],
        tooltip: [`${formatCount(fileCount, 'file')} in ${formatDirectoryLabel(root, path)}`],
        icon: DIRECTORY_ICON,
      })),
    }));
}

function createFindingNode({ root }: Comparison, finding: ComparedFinding): RowNode {
  const { path, line, column, code, severity, message } = finding;
  const position = { line: line - 1, character: column - 1 };
  return {
    key: `${code} ${path}`,
    label: code,
    details: [`${formatComparedPath(root, path).split('/').at(-1)}:${line}`],
    tooltip: [`${formatComparedPath(root, path)}:${line}`, message],
    icon: SEVERITY_ICONS[severity],
    tone: severity === 'error' || severity === 'warning' ? 'warning' : undefined,
    path,
    range: { start: position, end: position },
  };
}

function createItemLabels(root: string, { path, kind, name }: ItemIdentity): RowNode {
  const label = formatComparedPath(root, path);
  return { key: `${kind} ${path}`, label: name ?? label, abbreviations: name ? undefined : abbreviatePath(label) };
}

function createDiffCommand({ root, base }: Comparison, filePath?: string): RowNode['command'] {
  const argument: ComparedContext = { root, baseName: base.name, baseCommit: base.commit!, filePath };
  return { command: SHOW_COMPARED_TEXT_COMMAND, arguments: [argument] };
}
