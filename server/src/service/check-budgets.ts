import { getLaunchUsage, getReadUsages, type BudgetItem, type BudgetUsage } from '../analysis/budgets.ts';
import { getLaunchProjects } from '../lint/runner.ts';
import type { Project } from '../workspace/project.ts';

const MAX_ITEMS = 5;

export interface BudgetReport extends Omit<BudgetUsage, 'items'> {
  /** The launch directory. */
  cwd: string;
  /** For `readTokens`, a source file whose read adds the most. */
  file?: string;
  largestItems: BudgetItem[];
}

/** Returns the headroom of each budget that `project` sets, for each launch directory that it is checked in. */
export function createBudgetReports(project: Project): BudgetReport[] {
  const createReport = (cwd: string, { budget, limit, tokens, headroom, items }: BudgetUsage, file?: string) => ({
    budget,
    cwd,
    file,
    limit,
    tokens,
    headroom,
    largestItems: items.slice(0, MAX_ITEMS),
  });
  const launchReports = [project, ...getLaunchProjects(project)].flatMap((launchProject) => {
    const usage = getLaunchUsage(launchProject);
    return usage ? createReport(launchProject.launch.cwd, usage) : [];
  });
  const [read] = getReadUsages(project);
  if (!read) return launchReports;
  return [...launchReports, createReport(project.root, read, read.tokens > 0 ? read.files[0] : undefined)];
}
