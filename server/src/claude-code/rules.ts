import { MAX_UNLOADABLE_LINKED_ENTRIES } from '../common/limits.ts';
import {
  isLoaded,
  markSkipped,
  type FileCandidate,
  type Layer,
  type LoadResult,
  type SkipReason,
} from '../model/load-result.ts';
import { findMatchingPattern } from '../syntax/path-scope.ts';
import { createEditCache } from './edit-cache.ts';
import { isImportableExtension } from './importable-extensions.ts';
import { getExternalFileReason, loadFile, loadUnlessSkipped, type LoadPass } from './load-pass.ts';

export interface RulesDirectory {
  path: string;
  layer: Layer;
  /** The directory that the rules' patterns are relative to. */
  base: string;
  /** The base for a file that is outside `base`. */
  fallbackBase?: string;
  /** Set if Claude Code does not load these rules. */
  skipReason?: SkipReason;
}

/** A read target that matches every pattern, to determine whether a rule can load at all. */
export const ANY_FILE = Symbol('any file');
export type ReadTarget = string | typeof ANY_FILE;

/** Files that are reported as skipped if they are not valid rules. Others are not reported. */
const RULE_LIKE_NAME = /\.(?:md|mdc|mdx|markdown|txt)$/i;

/** Loads the rules that have no `paths`. For an imported file, its own front matter applies and not its importer's. */
export function loadUnscopedRules(pass: LoadPass, rules: RulesDirectory): LoadResult[] {
  return loadAllRules(pass, rules).map((result) =>
    isLoaded(result) && result.document.scope ? markSkipped(result, { kind: 'awaits-read' }) : result,
  );
}

/** Loads the rules whose `paths` match `target`. */
export function loadPathRules(pass: LoadPass, rules: RulesDirectory, target: ReadTarget): LoadResult[] {
  const relativePath = target === ANY_FILE ? undefined : getMatchablePath(pass, rules, target);
  return loadAllRules(pass, rules).flatMap((result): LoadResult[] => {
    if (result.skipReason) return [result];
    const { scope } = result.document;
    if (!scope) return [];
    const pattern = relativePath === undefined ? undefined : findMatchingPattern(scope, relativePath);
    if (!pattern && target !== ANY_FILE) return [markSkipped(result, { kind: 'pattern-missed' })];
    return [{ ...result, scoped: { pattern } }];
  });
}

function getMatchablePath({ launch }: LoadPass, { base, fallbackBase = base }: RulesDirectory, path: string) {
  const { paths } = launch.host;
  const relativePath = paths.getSubpath(base, path) ?? paths.getSubpath(fallbackBase, path);
  // Claude Code treats every relative path that starts with `..` as outside the base, even a name such as `..a.ts`.
  return relativePath?.startsWith('..') ? undefined : relativePath;
}

function loadAllRules(pass: LoadPass, rules: RulesDirectory): LoadResult[] {
  if (pass.launch.host.fs.getKind(rules.path) !== 'directory') return [];
  return loadUnlessSkipped(pass, rules.skipReason, (innerPass) => walkWithCache(innerPass, rules));
}

/** A walk that started with no visited paths. */
interface RulesWalk {
  results: LoadResult[];
  visitedPaths: Set<string>;
  /** The walk has the same results in any pass that has visited none of these paths. */
  consideredPaths: Set<string>;
}

const getCachedWalk = createEditCache<RulesWalk>();

/** Every read walks the same directories, and a project has thousands of distinct reads. */
function walkWithCache(pass: LoadPass, rules: RulesDirectory): LoadResult[] {
  const key = JSON.stringify([rules.path, rules.layer, rules.base, pass.when, pass.usesApproval]);
  const walk = getCachedWalk(pass.launch, key, () => walkFromStart(pass, rules));
  if (!walk.consideredPaths.isDisjointFrom(pass.visitedPaths)) return walkRulesDirectory(pass, rules);
  for (const path of walk.visitedPaths) pass.visitedPaths.add(path);
  return walk.results;
}

function walkFromStart(pass: LoadPass, rules: RulesDirectory): RulesWalk {
  const { fs, paths } = pass.launch.host;
  const visitedPaths = new Set<string>();
  const results = walkRulesDirectory({ ...pass, visitedPaths }, rules);
  const consideredPaths = new Set(
    results.flatMap(({ path }) => [path, fs.getRealPath(path) ?? path]).map(paths.getKey),
  );
  return { results, visitedPaths, consideredPaths };
}

/** Loads every `.md` file below `rules.path`, in file system order and under its real path. */
function walkRulesDirectory(pass: LoadPass, rules: RulesDirectory): LoadResult[] {
  const { host, cwd } = pass.launch;
  const { fs, paths } = host;
  const externalReason = rules.layer === 'user' ? undefined : getExternalFileReason(pass);
  const visitedDirectories = new Set<string>();
  let externalEntryCount = 0;

  const createCandidate = (path: string, source = path): FileCandidate => ({
    path,
    source: source === path ? undefined : source,
    layer: rules.layer,
    directory: rules.base,
    role: 'rule',
  });

  /** `isExternal` is true if a symlink has led out of the launch directory. */
  function walkDirectory(path: string, realPath: string, isExternal: boolean): LoadResult[] {
    if (visitedDirectories.has(paths.getKey(realPath))) return [];
    visitedDirectories.add(paths.getKey(realPath));
    const entries = fs.readDirectory(realPath);
    if (!entries) return [markSkipped(createCandidate(path), { kind: 'unreadable' })];
    return entries.flatMap(({ name, kind }) => {
      if (isExternal && externalReason && ++externalEntryCount > MAX_UNLOADABLE_LINKED_ENTRIES) return [];
      const source = paths.join(path, name);
      const target = kind === 'link' ? fs.getRealPath(source) : paths.join(realPath, name);
      if (target === undefined) return [markSkipped(createCandidate(source), { kind: 'broken-link' })];
      const isTargetExternal = (kind === 'link' || isExternal) && !paths.contains(cwd, target);
      if (fs.getKind(target) !== 'directory') return loadRule(createCandidate(target, source), name, isTargetExternal);
      return isTargetExternal && !isExternal
        ? walkExternalDirectory(source, target)
        : walkDirectory(source, target, isTargetExternal);
    });
  }

  /** A symlink can point to an entire disk. Past the limit, one result for the symlink replaces the skipped files. */
  function walkExternalDirectory(path: string, realPath: string): LoadResult[] {
    const results = walkDirectory(path, realPath, true);
    if (!externalReason || externalEntryCount <= MAX_UNLOADABLE_LINKED_ENTRIES) return results;
    return [...results.filter(isLoaded), markSkipped(createCandidate(path), externalReason)];
  }

  function loadRule(rule: FileCandidate, name: string, isExternal: boolean): LoadResult[] {
    if (!name.endsWith('.md') || !isImportableExtension(paths.extname(rule.path))) {
      return RULE_LIKE_NAME.test(name) ? [markSkipped(rule, { kind: 'not-markdown' })] : [];
    }
    return isExternal && externalReason ? [markSkipped(rule, externalReason)] : loadFile(pass, rule);
  }

  const realPath = fs.getRealPath(rules.path) ?? rules.path;
  const isExternal = !paths.isSame(realPath, rules.path) && !paths.contains(cwd, realPath);
  return isExternal ? walkExternalDirectory(rules.path, realPath) : walkDirectory(rules.path, realPath, false);
}
