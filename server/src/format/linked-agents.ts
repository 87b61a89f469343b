import type { Context } from '../claude-code/context.ts';
import type { LoadedResult, LoadResult } from '../model/load-result.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { NotLoadedEntry, Explanation } from './explanation.ts';

const getLoadedByRealPath = memoizeWeak(
  ({ launch, loaded }: Context) =>
    new Map(loaded.toReversed().map((result) => [launch.host.fs.getRealPath(result.path), result])),
);

/** Returns the loaded CLAUDE.md that is a symlink to a shadowed AGENTS.md. */
export function findLoadedAlias(context: Context, { path, skipReason }: LoadResult): LoadedResult | undefined {
  const realPath = skipReason?.kind === 'shadowed' ? context.launch.host.fs.getRealPath(path) : undefined;
  return realPath === undefined ? undefined : getLoadedByRealPath(context).get(realPath);
}

/** Returns the entries of `notLoaded` whose text does not load through a symlink. */
export function getNotLoadedEntries({ context, notLoaded }: Explanation): NotLoadedEntry[] {
  return notLoaded.filter(({ result }) => !findLoadedAlias(context, result));
}
