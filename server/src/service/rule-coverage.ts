// Lists the source files for which a rule loads.
import { summarizeByDirectory } from '../analysis/diff/coverage.ts';
import { findMatchingFiles } from '../analysis/pattern-matches.ts';
import { getScopeGroups } from '../analysis/scope-groups.ts';
import { getLoadResult, type Context } from '../claude-code/context.ts';
import { findGlobError } from '../claude-code/glob-errors.ts';
import { formatDirectoryLabel } from '../format/comparison.ts';
import { formatPath, formatSkippedResult } from '../format/load-result.ts';
import type { DirectoryCount } from '../model/comparison.ts';
import type { ReaderOptions } from '../model/context.ts';
import type { LoadResult, LoadTrigger } from '../model/load-result.ts';
import { createFileIndex } from '../workspace/file-index.ts';
import { openProject } from '../workspace/project.ts';
import { scanToCompletion } from '../workspace/scanner.ts';

export interface RuleCoverage {
  /** Null if the rule loads for no file. */
  when: LoadTrigger | null;
  /** Why the rule cannot load. */
  reason?: string;
  /** The source files below the launch directory for which the rule is in context, sorted. */
  files: string[];
  fileCount: number;
  sourceFileCount: number;
  /** The directories with the most of `files`. */
  directories: (DirectoryCount & { display: { label: string } })[];
  /** The number of files that each pattern of `paths` matches by itself. Negated patterns are omitted. `reason` is a syntax error. */
  patterns: { pattern: string; fileCount: number; reason?: string }[];
  display: { fileLabels: string[] };
}

/** Scans the launch directory of `context`. `rule` is the result of the rule's file in that context. */
export function getRuleCoverage({ launch }: Context, rule: LoadResult, reader: ReaderOptions): RuleCoverage {
  const { host, cwd, addDirs } = launch;
  const project = openProject(host, scanToCompletion(host, createFileIndex(host, cwd)), { cwd, addDirs });
  const groups = getScopeGroups(project);
  const covered = groups
    .map((group) => ({ files: group.files, result: getLoadResult(group.getContext(reader), rule.path, rule) }))
    .flatMap(({ files, result }) => (result.skipReason ? [] : { files, when: result.when }));
  const fileLists = covered.map(({ files }) => files);
  const files = fileLists.flat().sort();
  const { result = rule, document } = project.getFile(rule.path) ?? {};
  const patterns = document?.scope?.patterns.filter(({ written }) => !written.startsWith('!')) ?? [];
  return {
    when: covered[0]?.when ?? null,
    reason: result.skipReason && files.length === 0 ? formatSkippedResult(launch, result) : undefined,
    files,
    fileCount: files.length,
    sourceFileCount: groups.reduce((sum, group) => sum + group.files.length, 0),
    directories: summarizeByDirectory(host.paths, fileLists).map((directory) => ({
      ...directory,
      display: { label: formatDirectoryLabel(launch.root, directory.path) },
    })),
    patterns: patterns.flatMap((pattern) => {
      const matches = findMatchingFiles(project, result.directory, pattern);
      if (!matches) return [];
      const error = matches.length === 0 ? findGlobError(launch, result.directory, pattern.written) : undefined;
      return { pattern: pattern.written, fileCount: matches.length, reason: error?.reason };
    }),
    display: { fileLabels: files.map((path) => formatPath(launch, path)) },
  };
}
