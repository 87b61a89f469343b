// "Why Was This Ignored?" and "Find Related Instructions".
import { findLoadingReads } from '../../analysis/distinct-reads.ts';
import { getPassages, type Passage } from '../../analysis/search/passages.ts';
import { splitWords } from '../../analysis/search/terms.ts';
import { resolveContext, type Context } from '../../claude-code/context.ts';
import { containsOffset } from '../../common/span.ts';
import { START_RANGE } from '../../common/line-index.ts';
import { memoizeByString, memoizeOnce, memoizeWeak } from '../../common/memoize.ts';
import { escapeControlCharacters } from '../../common/strings.ts';
import type { Fix } from '../../fixes/fix.ts';
import { formatSentence } from '../../format/diagnosis.ts';
import { formatPath } from '../../format/load-result.ts';
import { POLICY_PATH } from '../../model/load-result.ts';
import type { SearchRow } from '../../protocol/search.ts';
import type { Host } from '../../vfs/host.ts';
import { canLoad, openProject, type Project } from '../../workspace/project.ts';
import { createCheckpoint } from '../scheduling.ts';
import { createQuote, diagnosePassage, explainPassage, getTargetFiles } from '../search-diagnosis.ts';
import { getEnforcementFixes } from '../search-fixes.ts';
import { SearchScope } from '../search-scope.ts';
import type { Snapshot } from '../snapshot.ts';
import { resolveEditorContext, type EditorContextParams } from './context.ts';
import { createEditorFix, type EditorFix } from './fixes.ts';
import { getLineIndex, getLocation, type Location, type PositionParams } from './positions.ts';
import { getProject } from './projects.ts';

export type EditorSearchRow = SearchRow<Location, EditorFix>;
export type EditorSearchParams = EditorContextParams & { text: string };

const MAX_LISTED_MATCHES = 20;
const MAX_RELATED_COUNT = 5;
/** With more rows, step 4 would need scrolling. */
const MAX_RELATED_ROWS = 3;

export async function listMatches(snapshot: Snapshot, params: EditorSearchParams): Promise<EditorSearchRow[]> {
  if (splitWords(params.text).length === 0) return [];
  const scope = createScope(snapshot, params);
  const matches = (await scope.findMatches(params.text)).slice(0, MAX_LISTED_MATCHES);
  if (matches.length === 0) return escapeRows(createAdditionRows(snapshot, scope, params.text));
  return escapeRows(
    matches.map((match) => {
      const { text, line, display } = createQuote(scope, match);
      const { loaded, reason } = explainPassage(scope, match);
      return {
        label: text,
        detail: `${display.label}:${line} · ${loaded ? 'loaded' : `not loaded: ${reason}`}`,
        icon: loaded ? 'check' : 'circle-slash',
        matchId: getMatchId(match),
      };
    }),
  );
}

export async function diagnoseMatch(
  snapshot: Snapshot,
  params: EditorSearchParams & { matchId: string },
): Promise<EditorSearchRow[]> {
  const scope = createScope(snapshot, params);
  const passage = (await scope.findMatches(params.text)).find((match) => getMatchId(match) === params.matchId);
  if (!passage) return [];
  const { match, fixes, advice, related } = await diagnosePassage(scope, passage, MAX_RELATED_COUNT);
  const { display, enforcement } = match;
  const location = locatePassage(snapshot, passage);
  const locations = related.map((relatedPassage) => locatePassage(snapshot, relatedPassage));
  const createFixRow = (fix: Fix) => ({
    label: fix.title,
    icon: 'lightbulb',
    fix: createEditorFix(snapshot, scope.project, fix),
  });
  const remedyRows = [...fixes.map(createFixRow), ...advice.map((label) => ({ label, icon: 'lightbulb', location }))];
  const enforcementFixes = enforcement.status === 'deny-rule' ? getEnforcementFixes(scope.project, passage) : [];
  const getIcon = (isProblem: boolean) => (isProblem ? 'warning' : 'check');
  const [enforcementLabel, enforcementDetail] = display.enforcement.split(/(?<=[.:;]) /, 2);
  return escapeRows([
    { label: match.text, detail: `${display.label}:${match.line}`, icon: 'quote', location },
    { label: '1. Loading', isSeparator: true },
    { label: display.loadStatus, detail: display.loadReason, icon: getIcon(!display.isFileLoaded), location },
    ...(display.isFileLoaded ? [] : remedyRows),
    { label: '2. Delivery', isSeparator: true },
    { label: display.part, detail: display.compaction, icon: getIcon(display.isStripped), location },
    ...(display.isFileLoaded ? remedyRows : []),
    { label: '3. Same subject', isSeparator: true },
    related.length === 0
      ? { label: 'Nothing else in this context speaks of the same subject.', icon: 'check' }
      : { label: 'Show side by side', icon: 'references', location, locations },
    ...match.related.slice(0, MAX_RELATED_ROWS).map((quote, index) => ({
      label: quote.text,
      detail: `${quote.display.label}:${quote.line}`,
      icon: 'quote',
      location: locations[index],
    })),
    { label: '4. Competition', isSeparator: true },
    { label: display.competition, icon: 'list-unordered' },
    { label: enforcementLabel!, detail: enforcementDetail, icon: 'shield' },
    ...enforcementFixes.map(createFixRow),
  ]);
}

/** Searches the context of a read that loads the file at `path`. */
export async function findRelatedLocations(
  snapshot: Snapshot,
  { path, position, ...params }: PositionParams & EditorContextParams,
): Promise<Location[]> {
  const { launch } = resolveEditorContext(snapshot, { ...params, filePath: path });
  const project = getLaunchProject(snapshot, launch.cwd);
  const file = project.getFile(path);
  const loadsOnRead = file && canLoad(file) && file.result.when === 'on-read';
  const readPath = loadsOnRead ? selectLoadingRead(project, file.path) : undefined;
  const context = resolveContext(launch, readPath, params);
  const scope = createScopeForContext(snapshot, context, project);
  const source = scope.findSource(file?.path ?? path);
  const offset = getLineIndex(snapshot, path).getOffset(position);
  const passages = source ? getPassages(source, offset) : [];
  const passage = passages.find(({ span }) => containsOffset(span, offset)) ?? passages[0];
  const related = passage ? await scope.findRelated(passage, MAX_RELATED_COUNT) : [];
  return related.map((relatedPassage) => locatePassage(snapshot, relatedPassage));
}

/** Prefers a read of a source file, because a read of an instruction file does not load that file. */
function selectLoadingRead(project: Project, path: string): string | undefined {
  const readPaths = findLoadingReads(project, path).map(({ file }) => file);
  return readPaths.find((readPath) => !project.getFile(readPath)) ?? readPaths[0];
}

/** While an instruction file is active, the question is about its text and not about a read of it. */
function createScope(snapshot: Snapshot, params: EditorContextParams): SearchScope {
  const { context, getLaunchContext } = getCachedContexts(snapshot, params);
  const project = getLaunchProject(snapshot, context.launch.cwd);
  const scope = createScopeForContext(snapshot, context, project);
  const isInstructionFile = context.file !== undefined && scope.findSource(context.file);
  return isInstructionFile ? createScopeForContext(snapshot, getLaunchContext(), project) : scope;
}

interface CachedContexts {
  context: Context;
  getLaunchContext: () => Context;
}

const getContextCache = memoizeWeak<Host, Map<string, CachedContexts>>(() => new Map());

/** Each keystroke repeats the search in the same context. */
function getCachedContexts(snapshot: Snapshot, params: EditorContextParams): CachedContexts {
  const cache = getContextCache(snapshot.host);
  const key = JSON.stringify({ ...params, text: undefined, matchId: undefined });
  if (!cache.has(key)) {
    const context = resolveEditorContext(snapshot, params);
    cache.set(key, { context, getLaunchContext: memoizeOnce(() => resolveContext(context.launch, undefined, params)) });
  }
  return cache.get(key)!;
}

function createScopeForContext({ signal }: Snapshot, context: Context, project: Project): SearchScope {
  return new SearchScope(context, project, { secretPolicy: 'withhold-detected', checkpoint: createCheckpoint(signal) });
}

const getProjectsByLaunchDirectory = memoizeWeak((project: Project) =>
  memoizeByString((cwd) =>
    cwd === project.launch.cwd ? project : openProject(project.host, project.fileIndex, { ...project.options, cwd }),
  ),
);

function getLaunchProject(snapshot: Snapshot, cwd: string): Project {
  return getProjectsByLaunchDirectory(getProject(snapshot, snapshot.host.paths.joinName(cwd, '_')))(cwd);
}

function createAdditionRows(snapshot: Snapshot, scope: SearchScope, text: string): EditorSearchRow[] {
  const line = `- ${text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^[-*+] /, '')}`;
  const rows = getTargetFiles(scope).map(({ path, reason, add }) => {
    const title = `Add it to ${formatPath(scope.context.launch, path)}`;
    const fix = createEditorFix(snapshot, scope.project, { title, changes: add(line) });
    return { label: title, detail: formatSentence(`loads ${reason}`), icon: 'add', fix };
  });
  return [{ label: 'No instruction matches, loaded or not.', icon: 'search-stop' }, ...rows];
}

function getMatchId({ source, span }: Passage): string {
  return `${span.start}:${source.path}`;
}

/** The policy's text is a JSON string in a settings file, so it has no range there. */
function locatePassage(snapshot: Snapshot, { source: { path, status }, span }: Passage): Location {
  if (path !== POLICY_PATH || status.kind !== 'file') return getLocation(snapshot, path, span);
  return { path: status.result.source ?? path, range: START_RANGE };
}

function escapeRows(rows: EditorSearchRow[]): EditorSearchRow[] {
  return rows.map(({ label, detail, ...row }) => ({
    ...row,
    label: escapeControlCharacters(label),
    detail: detail && escapeControlCharacters(detail),
  }));
}
