// Determines which files can be in one context, over all the files that a session could read.
import type { Paths } from '../vfs/paths.ts';
import type { PathScope } from '../syntax/path-scope.ts';
import type { LoadedResult } from '../model/load-result.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Project } from '../workspace/project.ts';
import { findLoadingReads } from './distinct-reads.ts';
import type { LoadedSource } from './file-directives.ts';

/** Whether work on one file can load both. Any work on a package may read its dependencies. */
export function canLoadTogether(paths: Paths, a: LoadedSource, b: LoadedSource): boolean {
  if (a.result.when === 'launch' || b.result.when === 'launch') return true;
  const [first, second] = [getScopeDirectory(paths, a), getScopeDirectory(paths, b)];
  const areNested =
    first === undefined || second === undefined || paths.contains(first, second) || paths.contains(second, first);
  return areNested && (a.isForeign || b.isForeign || canMatchSameName(getPathScope(a.result), getPathScope(b.result)));
}

function getScopeDirectory({ sep }: Paths, { isForeign, path, result }: LoadedSource): string | undefined {
  if (!isForeign) return result.directory;
  const dependencyIndex = path.indexOf(`${sep}node_modules${sep}`);
  return dependencyIndex > 0 ? path.slice(0, dependencyIndex) : undefined;
}

const getPathScope = ({ scoped, document }: LoadedResult) => (scoped ? document.scope : undefined);

/** Whether one file name can match both scopes. None ends in both `.test.ts` and `.e2e.ts`. */
function canMatchSameName(a: PathScope | undefined, b: PathScope | undefined): boolean {
  return (
    !a ||
    !b ||
    getNameSuffixes(a).some((first) =>
      getNameSuffixes(b).some((second) => first.endsWith(second) || second.endsWith(first)),
    )
  );
}

const MAX_GLOBS = 100;
const getPositiveGlobs = ({ patterns }: PathScope) =>
  patterns.flatMap(({ globs }) => globs).filter((glob) => !glob.startsWith('!'));
const getLastSegment = (glob: string) => glob.slice(glob.lastIndexOf('/') + 1);
const isFileGlob = (glob: string) => /.\.|\*/.test(getLastSegment(glob));

const getNameSuffixes = memoizeWeak((scope: PathScope): string[] => {
  const suffixes = getPositiveGlobs(scope).map((glob) =>
    isFileGlob(glob)
      ? getLastSegment(glob)
          .split(/[*?\]]/)
          .at(-1)!
      : '',
  );
  return suffixes.length > MAX_GLOBS ? [''] : suffixes.map((suffix) => suffix.toLowerCase());
});

/** Whether `wide` is in context whenever `narrow` is: for any possible file, or else for all the existing ones. */
export function coversScope(project: Project, wide: LoadedResult, narrow: LoadedResult): boolean {
  if (wide.when === 'launch' || narrow.when === 'launch') return wide.when === 'launch';
  if (containsScope(project.host.paths, wide, narrow)) return true;
  if (!canShareRead(project, wide, narrow)) return false;
  const reads = findLoadingReads(project, narrow.path);
  return reads.length > 0 && reads.every(({ file, loadedPaths }) => file === wide.path || loadedPaths.has(wide.path));
}

/** A test by directory alone, which saves resolving every read of a project whose packages repeat an instruction. */
function canShareRead({ host: { paths }, getFile }: Project, wide: LoadedResult, narrow: LoadedResult): boolean {
  const getDirectories = ({ path, directory }: LoadedResult) => getFile(path)?.directories ?? [directory];
  return [wide.path, ...getDirectories(wide)].some((a) =>
    getDirectories(narrow).some((b) => paths.contains(a, b) || paths.contains(b, a)),
  );
}

/** Whether each pattern of `narrow` is one of `wide`, or stays in a directory that `wide` covers entirely. */
function containsScope(paths: Paths, wide: LoadedResult, narrow: LoadedResult): boolean {
  const [wideScope, narrowScope] = [getPathScope(wide), getPathScope(narrow)];
  if (wideScope?.patterns.some(({ written }) => written.startsWith('!'))) return false;
  const coversDirectory = (directory: string) => {
    const subpath = paths.getSubpath(wide.directory, directory);
    return wideScope
      ? subpath !== undefined && wideScope.matches(`${subpath}/`)
      : paths.contains(wide.directory, directory);
  };
  if (!narrowScope) return coversDirectory(narrow.directory);
  const sharedGlobs = new Set(
    wideScope && paths.isSame(wide.directory, narrow.directory) ? getPositiveGlobs(wideScope) : [],
  );
  const narrowGlobs = getPositiveGlobs(narrowScope);
  return (
    narrowGlobs.length > 0 &&
    narrowGlobs.every(
      (glob) => sharedGlobs.has(glob) || coversDirectory(paths.resolve(narrow.directory, getAnchoredDirectory(glob))),
    )
  );
}

/** Returns the literal directory in which all matches of `glob` are. A glob without a slash matches at any depth. */
function getAnchoredDirectory(glob: string): string {
  return /^\/?((?:[^*?[\\/]+\/)*)/.exec(glob)![1]!;
}
