import {
  getLaunchUsage,
  getReadUsages,
  type BudgetItem,
  type BudgetUsage,
  type ReadUsage,
} from '../../analysis/budgets.ts';
import { formatCount, formatList, formatNumber } from '../../common/strings.ts';
import { ITEM_KIND_LABELS } from '../../format/context-size.ts';
import { formatPath } from '../../format/load-result.ts';
import { getJsonSpan } from '../../syntax/json-edits.ts';
import type { Project } from '../../workspace/project.ts';
import { defineRule, type Report } from '../rule.ts';

const MAX_NAMED_ITEMS = 3;

export const budgetExceeded = defineRule({
  meta: {
    code: 'budget-exceeded',
    severity: 'error',
    summary: 'A context has more tokens than `budgets` allows.',
    dependsOnLaunch: true,
    help: `\`budgets.launchTokens\` limits what the project adds to every session, and \`budgets.readTokens\` what a read of one source file adds to that. Instruction files, listings and prompts all [count](configuration.md#budgets). The finding is on the budget's line in \`.effective-context.json\`. Reads that have the same largest item share one finding.

\`effective-context explain FILE --sections\` ranks the text by size. Move sections to path rules or skills, narrow a rule's \`paths\`, or raise the budget.`,
    messages: {
      launch:
        'Every session starts with ~{{tokens}} tokens, {{excess}} over budgets.launchTokens ({{limit}}). Largest: {{items}}.',
      read: 'A read of {{file}} adds ~{{tokens}} tokens, {{excess}} over budgets.readTokens ({{limit}}). Largest: {{items}}.{{otherFiles}}',
    },
  },
  checkConfiguration: (project) => [...checkLaunchBudget(project), ...checkReadBudget(project)],
});

function checkLaunchBudget(project: Project): Report<'launch'>[] {
  const usage = getLaunchUsage(project);
  if (!usage || usage.headroom >= 0) return [];
  const directory = project.host.paths.getSubpath(project.root, project.launch.cwd);
  const subject = directory ? `launch in ${directory}` : 'launch';
  return [
    { ...createReport(project, usage), messageId: 'launch', subject, tokenCounts: new Map([[subject, usage.tokens]]) },
  ];
}

function checkReadBudget(project: Project): Report<'read'>[] {
  // A session that starts in a subdirectory has loaded more at launch, so its reads add less.
  if (project.launch.cwd !== project.root) return [];
  const exceeded = getReadUsages(project).filter(({ headroom }) => headroom < 0);
  return Array.from(
    Map.groupBy(exceeded, ({ items }) => getReadName(project, items[0]!)),
    ([subject, usages]) => {
      const [file = '', ...otherFiles] = usages
        .flatMap(({ files }) => files)
        .map((path) => formatPath(project.launch, path));
      const report = createReport(project, usages[0]!);
      const data = {
        ...report.data,
        file,
        otherFiles: otherFiles.length > 0 ? ` Also over budget: ${formatList(otherFiles)}.` : '',
      };
      return { ...report, messageId: 'read', data, subject, tokenCounts: getMaxCountByItem(project, usages) };
    },
  );
}

function createReport(project: Project, { budget, limit, tokens, headroom, items }: BudgetUsage) {
  return {
    span: getJsonSpan(project.config.text, ['budgets', budget]),
    data: {
      tokens: formatNumber(tokens),
      excess: formatNumber(-headroom),
      limit: formatNumber(limit),
      items: formatLargestItems(project, items),
    },
    related: items.slice(0, MAX_NAMED_ITEMS).map((item) => ({
      path: item.path,
      span: { start: 0, end: 0 },
      message: `~${formatCount(item.tokens, 'token')}`,
    })),
  };
}

/** Many listing entries of one kind count as one item, since each is small. */
function formatLargestItems({ launch }: Project, items: BudgetItem[]): string {
  const formatItem = ({ path, isListing, tokens }: BudgetItem) => ({
    label: `${isListing ? 'the listing of ' : ''}${formatPath(launch, path)}`,
    tokens,
  });
  const groups = Map.groupBy(items, (item) => (item.isListing ? item.kind : item)).values();
  const rows = groups.flatMap((group) => {
    if (group.length <= MAX_NAMED_ITEMS) return group.map(formatItem);
    const label = `the listing of ${formatCount(group.length, ITEM_KIND_LABELS[group[0]!.kind])}`;
    return [{ label, tokens: group.reduce((sum, { tokens }) => sum + tokens, 0) }];
  });
  const largest = [...rows].sort((a, b) => b.tokens - a.tokens).slice(0, MAX_NAMED_ITEMS);
  return formatList(largest.map(({ label, tokens }) => `${label} (~${formatNumber(tokens)})`));
}

/** Returns the size of the heaviest read that has each item, so that a baseline detects growth in the lighter reads too. */
function getMaxCountByItem(project: Project, usages: ReadUsage[]): Map<string, number> {
  const lightestFirst = usages.toReversed();
  return new Map(
    lightestFirst.flatMap(({ items, tokens }) => items.map((item) => [getReadName(project, item), tokens] as const)),
  );
}

function getReadName({ launch }: Project, { path }: BudgetItem): string {
  return `read with ${formatPath(launch, path)}`;
}
