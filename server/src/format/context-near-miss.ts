// Explains why a path rule did not match, where its pattern has an error or nearly matches.
import { findGlobError, getLiteralDirectories } from '../claude-code/glob-errors.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { compilePatterns, type PathPattern } from '../syntax/path-scope.ts';

export interface NearMiss {
  rank: 'fault' | 'near-miss';
  reason: string;
}

/** Returns the error in the first of `patterns`, if all of them have an error. */
export function findErrorInAllPatterns(
  launch: LaunchConfiguration,
  base: string,
  patterns: readonly PathPattern[],
): NearMiss | undefined {
  const [first] = patterns;
  const error = first && findGlobError(launch, base, first.written);
  if (!error || !patterns.every(({ written }) => findGlobError(launch, base, written))) return undefined;
  return { rank: 'fault', reason: `${first.written} ${error.reason}` };
}

/** `relativePath` is relative to `base`, from which the pattern matches. */
export function findNearMiss(
  launch: LaunchConfiguration,
  base: string,
  { written }: PathPattern,
  relativePath: string,
): NearMiss | undefined {
  const error = findGlobError(launch, base, written);
  const isNegated = written.startsWith('!');
  const intended = (error?.corrections ?? (isNegated ? [written] : [])).map((pattern) => pattern.replace(/^!/, ''));
  const isIntended = intended.length > 0 && compilePatterns(...intended).matches(relativePath);
  if (isNegated) return isIntended ? { rank: 'near-miss', reason: `excluded by the pattern ${written}` } : undefined;
  if (error && isIntended) return { rank: 'fault', reason: `${written} ${error.reason}` };
  // One common directory is not enough, because every pattern of a project can start with `src/`.
  const directories = getLiteralDirectories(written);
  const isInDirectory = relativePath.toLowerCase().startsWith(`${directories.join('/').toLowerCase()}/`);
  if (directories.length < 2 || !isInDirectory) return undefined;
  return { rank: 'near-miss', reason: `in the directory of ${written}, but the rest does not match` };
}
