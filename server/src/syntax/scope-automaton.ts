// Matches many `paths` scopes against a directory tree at once, one name at a time. Equal states are shared and cache
// their transitions, so the cost does not grow with files times scopes. A property test holds it to `PathScope.matches`.
import { memoizeByString, memoizeWeak } from '../common/memoize.ts';
import type { PathScope } from './path-scope.ts';

/** The state of all scopes in one directory. Scopes are identified by the numbers given to `addScopes`. */
export interface ScopeState {
  /** Returns the state with `scopes` added, whose patterns are relative to this directory. */
  addScopes(scopes: readonly NumberedScope[]): ScopeState;
  enterDirectory(name: string): ScopeState;
  /** Returns the ids of the scopes that match the file `name`, in ascending order. */
  matchFile(name: string): readonly number[];
}

export interface NumberedScope {
  id: number;
  /** Must satisfy `isSimpleScope`. */
  scope: PathScope;
}

/** One segment of a glob, which the next name has to match. */
interface Step {
  id: number;
  scopeId: number;
  segment: Segment;
  /** Set after `**`: the step also applies in every subdirectory. */
  isRecursive: boolean;
  /** Undefined for the last segment. */
  next?: Step;
  isNegated: boolean;
  isDirectoryOnly: boolean;
}

interface Segment {
  text: string;
  regex: RegExp;
  /** The extension of every matching name, if that is fixed. */
  extension?: string;
}

/** Brackets, escapes, comments, odd spacing, empty segments and unusual runs of `*` are left to the library. */
const COMPLEX_GLOB =
  /[[\\\n\r\uFEFF]|^!?[#\s]|\s$|^!?\/?$|\/\/|\*{3}|\/\*\*\/?$|^!?\*\*\/$|\*\*\/\*\*|(?:\*+[^*/]+){3}\*|.{200}/;

export const isSimpleScope = memoizeWeak(
  (scope: PathScope) => !listGlobs(scope).some((glob) => COMPLEX_GLOB.test(glob)),
);

/** Returns the initial state, which has no scopes. */
export function createScopeAutomaton(): ScopeState {
  const states = new Map<string, ScopeState>();
  const getSegment = memoizeByString(compileSegment);
  let stepCount = 0;

  function compileGlob(scopeId: number, glob: string): Step {
    const flags = { isNegated: glob.startsWith('!'), isDirectoryOnly: glob.endsWith('/') };
    const body = glob.replace(/^!|\/$/g, '');
    const texts = body.includes('/') ? body.replace(/^\//, '').split('/') : ['**', body.replace('**', '*')];
    let next: Step | undefined;
    for (const [index, text] of [...texts.entries()].reverse()) {
      if (text === '**') continue;
      const isRecursive = texts[index - 1] === '**';
      next = { id: stepCount++, scopeId, segment: getSegment(text), isRecursive, next, ...flags };
    }
    return next!;
  }

  /** `matchedIds` are the scopes that match the directory, and so everything below it. */
  function getState(candidateSteps: Step[], matchedIds: readonly number[]): ScopeState {
    const matched = new Set(matchedIds);
    const steps = [...new Set(candidateSteps)].filter(({ scopeId }) => !matched.has(scopeId));
    steps.sort((a, b) => a.id - b.id);
    const key = `${steps.map(({ id }) => id).join()}/${matchedIds.join()}`;
    if (!states.has(key)) states.set(key, createState(steps, matchedIds));
    return states.get(key)!;
  }

  function createState(steps: Step[], matchedIds: readonly number[]): ScopeState {
    const getSignature = createSignatureGetter(steps);
    const selectSteps = (signature: string) => {
      const texts = new Set(signature.split('/'));
      return steps.filter(({ segment }) => texts.has(segment.text));
    };
    const getChildState = memoizeByString((signature) => {
      const passed = selectSteps(signature);
      const remaining = [
        ...steps.filter(({ isRecursive }) => isRecursive),
        ...passed.flatMap(({ next }) => next ?? []),
      ];
      return getState(remaining, addMatches(matchedIds, passed));
    });
    const getFileMatches = memoizeByString((signature) => {
      const passed = selectSteps(signature).filter(({ isDirectoryOnly }) => !isDirectoryOnly);
      return addMatches(matchedIds, passed);
    });
    return {
      addScopes: (scopes) => {
        const added = scopes.flatMap(({ id, scope }) => listGlobs(scope).map((glob) => compileGlob(id, glob)));
        return getState([...steps, ...added], matchedIds);
      },
      enterDirectory: (name) => getChildState(getSignature(name)),
      matchFile: (name) => getFileMatches(getSignature(name)),
    };
  }

  return getState([], []);
}

/** Adds the scopes of which the last completed glob in `passedSteps` is not negated. */
function addMatches(matchedIds: readonly number[], passedSteps: readonly Step[]): number[] {
  const ids = new Set(matchedIds);
  for (const { scopeId, isNegated } of passedSteps.filter(({ next }) => !next)) {
    if (isNegated) ids.delete(scopeId);
    else ids.add(scopeId);
  }
  return [...ids].sort((a, b) => a - b);
}

/** A name's signature is the segments of `steps` that match it, joined by slashes. */
function createSignatureGetter(steps: readonly Step[]): (name: string) => string {
  const segments = [...new Set(steps.map(({ segment }) => segment))];
  const getCandidates = memoizeByString((extension) =>
    segments.filter((segment) => segment.extension === undefined || segment.extension === extension),
  );
  return (name) => {
    let signature = '';
    for (const { regex, text } of getCandidates(getExtension(name))) if (regex.test(name)) signature += `/${text}`;
    return signature;
  };
}

function compileSegment(text: string): Segment {
  const source = text
    .replace(/[$()+.^{|}\]]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  const hasFixedExtension = /^[\w-]*$|\.[\w-]*$/.test(text);
  return {
    text,
    regex: new RegExp(`^${source}$`, 'is'),
    extension: hasFixedExtension ? getExtension(text) : undefined,
  };
}

function getExtension(name: string): string {
  const index = name.lastIndexOf('.');
  return index < 0 ? '' : name.slice(index).toLowerCase();
}

function listGlobs({ patterns }: PathScope): string[] {
  return patterns.flatMap(({ globs }) => globs);
}
