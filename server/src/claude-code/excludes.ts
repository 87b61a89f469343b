import { memoizeWeak } from '../common/memoize.ts';
import type { FileCandidate } from '../model/load-result.ts';
import { createGlobMatcher } from '../syntax/glob-matcher.ts';
import type { JsonObject } from '../syntax/json.ts';
import type { Host } from '../vfs/host.ts';
import type { SettingsFile } from './settings.ts';

/** One entry of `claudeMdExcludes`. */
export interface ExcludeEntry {
  pattern: string;
  /** The path of the settings file that contains `pattern`. */
  settings: string;
  matches(path: string): boolean;
  tooComplex(): boolean;
}

export function getExcludeEntries(host: Host, settings: readonly SettingsFile[]): ExcludeEntry[] {
  return settings.flatMap(({ path, values }) =>
    compileExcludes(values).map((compiled) => ({
      pattern: compiled.pattern,
      settings: path,
      matches: createPathMatcher(host, compiled),
      tooComplex: () => compiled.matcher.tooComplex === true,
    })),
  );
}

/** Returns whether `entry` matches the file's path or the symlink that led to the file. */
export function isExcludedBy(entry: Pick<ExcludeEntry, 'matches'>, { path, source }: FileCandidate): boolean {
  return entry.matches(path) || (source !== undefined && entry.matches(source));
}

/** Creates a matcher for a `pattern` that does not have to be in a settings file. */
export function createExcludeMatcher(host: Host, pattern: string): Pick<ExcludeEntry, 'matches'> {
  return { matches: createPathMatcher(host, compileExclude(pattern)) };
}

/** Cached, so that a pattern that has timed out is not tried again while its file is unchanged. */
const compileExcludes = memoizeWeak(({ claudeMdExcludes: patterns }: JsonObject) => {
  // Only a managed file can get here with an entry that is not a string. Claude Code then drops the whole list.
  const isValid = Array.isArray(patterns) && patterns.every((pattern) => typeof pattern === 'string');
  return isValid ? patterns.map(compileExclude) : [];
});

function compileExclude(pattern: string) {
  const glob = pattern.replaceAll('\\', '/');
  return { pattern, glob, matcher: createGlobMatcher(glob) };
}

function createPathMatcher(host: Host, { glob, matcher }: ReturnType<typeof compileExclude>) {
  const resolvedGlob = resolvePrefixLinks(host, glob);
  const matchers = resolvedGlob ? [matcher, createGlobMatcher(resolvedGlob)] : [matcher];
  return (path: string) => matchers.some((matches) => matches(host.paths.toForwardSlashes(path)));
}

/** Resolves the symlinks in an absolute glob's literal prefix. Returns undefined if it has none. */
function resolvePrefixLinks({ fs, paths }: Host, glob: string): string | undefined {
  if (!glob.startsWith('/')) return undefined;
  const wildcardIndex = glob.search(/[*?{[]/);
  const prefix = paths.dirname(wildcardIndex < 0 ? glob : glob.slice(0, wildcardIndex));
  const realPrefix = fs.getRealPath(prefix);
  return realPrefix && realPrefix !== prefix
    ? paths.toForwardSlashes(realPrefix) + glob.slice(prefix.length)
    : undefined;
}
