// Classifies files by what decides their context: the `paths` that match them, and their nested instruction directories.
import { resolveContext, type Context } from '../claude-code/context.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { resolveDirectoryFiles, resolveGlobalPathRules } from '../claude-code/on-read-files.ts';
import { ANY_FILE } from '../claude-code/rules.ts';
import { getScopedSkills } from '../claude-code/skills/skill-names.ts';
import { memoizeByString, memoizeOnce, memoizeWeak } from '../common/memoize.ts';
import type { ReaderOptions } from '../model/context.ts';
import type { LoadedResult, LoadResult } from '../model/load-result.ts';
import type { PathScope } from '../syntax/path-scope.ts';
import { createScopeAutomaton, isSimpleScope, type ScopeState } from '../syntax/scope-automaton.ts';
import { getNestedDirectories, type Project } from '../workspace/project.ts';

/** The files for which a read loads the same things. They share one object. */
export interface FileClass {
  /** Returns the context after a read of `file`, which is in this class. Its `notLoaded` costs another engine run. */
  resolveContext(file: string, reader?: ReaderOptions): Context;
}

/** The directory must be the launch directory or below it. The file need not exist. */
export type FileClassifier = (directory: string) => (name: string) => FileClass;

interface BasedScope {
  id: number;
  scope: PathScope;
  /** The directory that the patterns are relative to. */
  directory: string;
}

interface ScopeIndex {
  all: BasedScope[];
  skillIds: Set<number>;
  getId(result: LoadResult): number;
}

const NO_SCOPE_ID = -1;

/** The engine treats these paths specially, so each is resolved by itself. */
const IRREGULAR_PATH = /(?:^|[\\/])(?:\.\.|\.claude[\\/]worktrees[\\/])/;

export const getFileClassifier = memoizeWeak((project: Project): FileClassifier => {
  const { host, launch } = project;
  const { paths } = host;
  const results = listOnReadResults(project);
  const scopes = indexScopes(project, results);
  const getDirectoryState = createDirectoryStateGetter(project, scopes.all);
  const createClass = createClassFactory(launch, scopes);
  const getSharedClass = memoizeByString((instructionDirectory) => {
    const getByKey = memoizeByString((key) => createClass(instructionDirectory, JSON.parse(key) as number[]));
    return memoizeWeak((scopeIds: readonly number[]) => getByKey(JSON.stringify(scopeIds)));
  });
  const onReadFiles = Map.groupBy(results, ({ path }) => paths.dirname(path));
  return (directory) => {
    const { state, complexScopes, instructionDirectory } = getDirectoryState(directory);
    const isIrregularDirectory = IRREGULAR_PATH.test(directory.slice(launch.cwd.length));
    const onReadNames = onReadFiles.get(directory)?.map(({ path }) => paths.basename(path));
    const getClass = getSharedClass(instructionDirectory);
    return (name) => {
      if (isIrregularDirectory || name.startsWith('..'))
        return { resolveContext: (file, reader) => resolveContext(launch, file, reader) };
      let scopeIds = state.matchFile(name);
      for (const { id, scope, directory: base } of complexScopes)
        if (scope.matches(paths.getSubpath(base, paths.joinName(directory, name))!)) scopeIds = [...scopeIds, id];
      // A file that is being read is not loaded again, so its context differs from that of its neighbours.
      return onReadNames?.includes(name) ? createClass(instructionDirectory, scopeIds) : getClass(scopeIds);
    };
  };
});

/**
 * Whether one path rule matches has no effect on any other file that loads. So the classes that differ only in their
 * path rules share one run of the engine, in which every rule matches, and each keeps the rules that match its files.
 */
function createClassFactory(launch: LaunchConfiguration, scopes: ScopeIndex) {
  const { fs, paths } = launch.host;
  const sharedContexts = new Map<string, Context>();
  return (instructionDirectory: string, scopeIds: readonly number[]): FileClass => ({
    resolveContext(file, reader = {}) {
      // A read through a symlink that leaves the project loads less than a read of the other files.
      if (fs.isLink(file)) return resolveContext(launch, file, reader);
      const skillScopeIds = scopeIds.filter((id) => scopes.skillIds.has(id));
      const key = JSON.stringify([reader.subagent, reader.via, reader.model, instructionDirectory, skillScopeIds]);
      const shared = sharedContexts.get(key) ?? resolveContext(launch, file, reader, ANY_FILE);
      sharedContexts.set(key, shared);
      const isLoadedForFile = (result: LoadedResult) =>
        result.when === 'launch' ||
        ((!result.scoped || scopeIds.includes(scopes.getId(result))) && !paths.isSame(result.path, file));
      const getSkippedResults = memoizeOnce(() => resolveContext(launch, file, reader).notLoaded);
      return {
        ...shared,
        file,
        loaded: shared.loaded.filter(isLoadedForFile),
        get notLoaded() {
          return getSkippedResults();
        },
      };
    },
  });
}

/** Returns the instruction files that a read of some source file considers. */
function listOnReadResults({ launch, fileIndex, instructionPaths }: Project): LoadResult[] {
  const directories = getNestedDirectories(launch, instructionPaths).filter((directory) =>
    fileIndex.sourceDirectories.has(directory),
  );
  return [
    ...resolveGlobalPathRules(launch),
    ...directories.flatMap((directory) => resolveDirectoryFiles(launch, directory)),
  ];
}

/** Numbers the distinct scopes of `results` and of the skills. Skipped results count: another reader may load them. */
function indexScopes({ launch }: Project, results: LoadResult[]): ScopeIndex {
  const scopesByKey = new Map<string, BasedScope>();
  const addScope = (scope: PathScope | undefined, directory: string) => {
    if (!scope) return NO_SCOPE_ID;
    const key = getGlobsKey(scope) + directory;
    if (!scopesByKey.has(key)) scopesByKey.set(key, { id: scopesByKey.size, scope, directory });
    return scopesByKey.get(key)!.id;
  };
  const getId = memoizeWeak(({ document, directory }: LoadResult) => addScope(document?.scope, directory));
  for (const result of results) getId(result);
  const skillIds = new Set(getScopedSkills(launch).map(({ definition }) => addScope(definition.scope, launch.cwd)));
  return { all: [...scopesByKey.values()], skillIds, getId };
}

const getGlobsKey = memoizeWeak(({ patterns }: PathScope) => JSON.stringify(patterns.flatMap(({ globs }) => globs)));

interface DirectoryState {
  state: ScopeState;
  /** The applicable scopes that the automaton cannot match. */
  complexScopes: BasedScope[];
  /** The innermost directory, at or above this one, that has an instruction file or a `.claude` directory. */
  instructionDirectory: string;
}

function createDirectoryStateGetter({ host: { paths }, instructionPaths }: Project, scopes: BasedScope[]) {
  const scopesByDirectory = Map.groupBy(scopes, ({ directory }) => paths.getKey(directory));
  const instructionDirectories = new Set(instructionPaths.map((path) => paths.dirname(path)));
  const getState: (directory: string) => DirectoryState = memoizeByString((directory) => {
    const parent = paths.dirname(directory) === directory ? undefined : getState(paths.dirname(directory));
    const state = parent?.state.enterDirectory(paths.basename(directory)) ?? createScopeAutomaton();
    const added = scopesByDirectory.get(paths.getKey(directory)) ?? [];
    return {
      state: added.length > 0 ? state.addScopes(added.filter(({ scope }) => isSimpleScope(scope))) : state,
      complexScopes: [...(parent?.complexScopes ?? []), ...added.filter(({ scope }) => !isSimpleScope(scope))],
      instructionDirectory: instructionDirectories.has(directory) ? directory : (parent?.instructionDirectory ?? ''),
    };
  });
  return getState;
}
