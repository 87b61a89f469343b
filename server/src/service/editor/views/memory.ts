// The rows for auto memory and compaction, which decide what a later session has.
import { getOutline, isProse } from '../../../analysis/file-directives.ts';
import { getMemoryDirectory, getMemoryDisabledReason } from '../../../claude-code/auto-memory.ts';
import type { LaunchConfiguration } from '../../../claude-code/launch-configuration.ts';
import { formatCount } from '../../../common/strings.ts';
import { hasCompactionInstructions } from '../../../directives/compaction.ts';
import type { Explanation } from '../../../format/explanation.ts';
import { formatPath, formatSkippedResult } from '../../../format/load-result.ts';
import type { RowNode } from './rows.ts';

export function createMemoryGroupNode(explanation: Explanation): RowNode {
  return {
    label: 'Memory and compaction',
    icon: 'database',
    children: () => [createMemoryNode(explanation.context.launch), createCompactionNode(explanation)],
  };
}

function createMemoryNode(launch: LaunchConfiguration): RowNode {
  const { fs, paths } = launch.host;
  const directory = getMemoryDirectory(launch);
  const skipReason = getMemoryDisabledReason(launch);
  const topics = (fs.readDirectory(directory) ?? [])
    .map(({ name }) => name)
    .filter((name) => name.endsWith('.md') && name !== 'MEMORY.md');
  const reason =
    skipReason &&
    formatSkippedResult(launch, { path: directory, directory, layer: 'memory', role: 'memory', skipReason });
  return {
    label: 'Auto memory',
    icon: 'database',
    details: [skipReason ? 'off' : 'on', formatCount(topics.length, 'topic file')],
    tooltip: [
      reason && `Off: ${reason}.`,
      `In ${formatPath(launch, directory)}. Claude reads a topic file when it finds it relevant.`,
    ],
    actions: ['memory'],
    children: topics
      .sort()
      .map((name) => ({ label: name, path: paths.join(directory, name), icon: 'note', details: ['read on demand'] })),
  };
}

function createCompactionNode({ context: { launch, loaded } }: Explanation): RowNode {
  const source = loaded.find(
    (result) =>
      result.when === 'launch' && isProse(launch, result) && hasCompactionInstructions(getOutline(result.document)),
  );
  return {
    label: 'Compaction instructions',
    icon: 'fold',
    path: source?.path,
    details: [source ? `in ${formatPath(launch, source.path)}` : 'none'],
    tooltip: ['A “Compact instructions” section in the root CLAUDE.md tells Claude what a summary must keep.'],
  };
}
