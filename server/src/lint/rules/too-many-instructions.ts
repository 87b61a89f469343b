import { getDistinctReads } from '../../analysis/distinct-reads.ts';
import type { LoadedSource } from '../../analysis/file-directives.ts';
import { memoizeByString, memoizeWeak, uniqueBy } from '../../common/memoize.ts';
import { formatCount, formatList, formatNumber } from '../../common/strings.ts';
import { formatPath } from '../../format/load-result.ts';
import type { Project } from '../../workspace/project.ts';
import { getDirectiveSources } from '../directive-sources.ts';
import { defineRule, getFirstLineSpan } from '../rule.ts';

interface OversizedContext {
  /** The own file that gets the finding. */
  reportedPath: string | undefined;
  sources: LoadedSource[];
}

const MAX_REPORTED_CONTEXTS = 5;
const MAX_LISTED_FILES = 3;

export const tooManyInstructions = defineRule({
  meta: {
    code: 'too-many-instructions',
    severity: 'info',
    summary: 'A context has more instructions than `thresholds.instructions`.',
    help: `The more instructions a context has, the more of them Claude misses. The default threshold is 150, and the [count](directives.md#what-counts-as-an-instruction) is an estimate.
The rule reports the launch context, or else the five largest contexts that a read takes over the threshold.

Remove instructions, or move sections to path rules and skills, which load only when needed.`,
    messages: {
      launch:
        'Every session starts with {{count}} instructions; the threshold is {{threshold}}. The largest files: {{files}}.',
      read: 'With this file, the context has {{count}} instructions; the threshold is {{threshold}}. The largest files: {{files}}.',
    },
    wholeFile: true,
  },
  checkProse(project, file) {
    const findContexts = file.result.when === 'launch' ? findOversizedLaunch : findOversizedReads;
    const sources = findContexts(project).find(({ reportedPath }) => reportedPath === file.path)?.sources;
    if (!sources) return [];
    const largest = sortBySize(sources)
      .slice(0, MAX_LISTED_FILES)
      .filter(({ directives }) => directives.length > 0);
    const labels = largest.map(
      ({ path, directives }) => `${formatPath(project.launch, path)} (${formatNumber(directives.length)})`,
    );
    return [
      {
        span: getFirstLineSpan(file),
        messageId: file.result.when === 'launch' ? 'launch' : 'read',
        data: {
          count: formatNumber(countDirectives(sources)),
          threshold: formatNumber(project.config.thresholds.instructions),
          files: formatList(labels),
        },
        related: largest
          .filter(({ path }) => path !== file.path)
          .map(({ path, result, directives }) => ({
            path,
            span: getFirstLineSpan(result),
            message: formatCount(directives.length, 'instruction'),
          })),
      },
    ];
  },
});

function getLaunchSources(project: Project): LoadedSource[] {
  return getDirectiveSources(project).filter(({ result }) => result.when === 'launch');
}

const findOversizedLaunch = memoizeWeak((project: Project): OversizedContext[] => {
  const sources = getLaunchSources(project);
  const isOversized = countDirectives(sources) > project.config.thresholds.instructions;
  return isOversized ? [{ reportedPath: findLargestOwnPath(project, sources), sources }] : [];
});

const findOversizedReads = memoizeWeak((project: Project): OversizedContext[] => {
  const launchSources = getLaunchSources(project);
  const readSources = getDirectiveSources(project).filter(
    ({ result, isForeign }) => result.when === 'on-read' && !isForeign,
  );
  const remainingCount = project.config.thresholds.instructions - countDirectives(launchSources);
  if (remainingCount < 0 || getMaxReadCount(project, readSources) <= remainingCount) return [];

  const sourcesByPath = new Map(readSources.map((source) => [source.path, source]));
  const countLoadedDirectives = (paths: ReadonlySet<string>) =>
    paths.values().reduce((sum, path) => sum + (sourcesByPath.get(path)?.directives.length ?? 0), 0);
  const contexts = getDistinctReads(project)
    .filter(({ loadedPaths }) => countLoadedDirectives(loadedPaths) > remainingCount)
    .map(({ loadedPaths }) => [...loadedPaths].flatMap((path) => sourcesByPath.get(path) ?? []))
    .sort((a, b) => countDirectives(b) - countDirectives(a))
    .map((added) => ({
      reportedPath: findLargestOwnPath(project, takeUntilExceeded(added, remainingCount)),
      sources: [...launchSources, ...added],
    }));
  return uniqueBy(contexts, ({ reportedPath }) => reportedPath).slice(0, MAX_REPORTED_CONTEXTS);
});

/** Returns an upper bound for the instructions that one read adds, without resolving any read. */
function getMaxReadCount({ host: { paths }, getFile }: Project, sources: readonly LoadedSource[]): number {
  const countsByDirectory = new Map<string, number>();
  for (const { path, directives } of sources)
    for (const directory of new Set(getFile(path)!.directories.map(paths.getKey)))
      countsByDirectory.set(directory, (countsByDirectory.get(directory) ?? 0) + directives.length);
  const getTotal: (directory: string) => number = memoizeByString((directory) => {
    const parent = paths.dirname(directory);
    return (countsByDirectory.get(directory) ?? 0) + (parent === directory ? 0 : getTotal(parent));
  });
  return countsByDirectory.keys().reduce((max, directory) => Math.max(max, getTotal(directory)), 0);
}

/** Returns the least specific sources that together exceed `maxCount`, so that a large parent file is reported once. */
function takeUntilExceeded(sources: readonly LoadedSource[], maxCount: number): LoadedSource[] {
  const taken: LoadedSource[] = [];
  let count = 0;
  for (const source of sources.toSorted((a, b) => a.specificity - b.specificity)) {
    taken.push(source);
    count += source.directives.length;
    if (count > maxCount) break;
  }
  return taken;
}

function findLargestOwnPath({ host, root }: Project, sources: readonly LoadedSource[]): string | undefined {
  const ownSources = sortBySize(sources).filter(({ isForeign }) => !isForeign);
  return (ownSources.find(({ path }) => host.paths.contains(root, path)) ?? ownSources[0])?.path;
}

function countDirectives(sources: readonly LoadedSource[]): number {
  return sources.reduce((sum, { directives }) => sum + directives.length, 0);
}

function sortBySize(sources: readonly LoadedSource[]): LoadedSource[] {
  return sources.toSorted((a, b) => b.directives.length - a.directives.length);
}
