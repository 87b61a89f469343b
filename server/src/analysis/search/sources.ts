// Every text that an author may have meant as an instruction, whether or not it loads.
import { getMemoryDirectory } from '../../claude-code/auto-memory.ts';
import type { Context } from '../../claude-code/context.ts';
import type { LaunchConfiguration } from '../../claude-code/launch-configuration.ts';
import { isWithheldFile } from '../../claude-code/secrets.ts';
import { memoizeWeak, uniqueBy } from '../../common/memoize.ts';
import type { Span } from '../../common/span.ts';
import { parseSentences, type Sentence } from '../../directives/sentences.ts';
import type { ListingResult, PromptResult } from '../../model/context.ts';
import type { LoadResult } from '../../model/load-result.ts';
import { parseFrontMatter } from '../../syntax/front-matter.ts';
import { parseOutline, type Outline } from '../../syntax/outline.ts';
import type { FileContent } from '../../vfs/file-system.ts';
import type { Host } from '../../vfs/host.ts';
import type { Project } from '../../workspace/project.ts';
import { getProjectListings } from '../definitions.ts';
import { getOutline, getSentences } from '../file-directives.ts';

/** The engine's result for a searched file. The `project-` kinds are results for other reads than the context's. */
export type SourceStatus =
  | { kind: 'file' | 'project-file'; result: LoadResult }
  | { kind: 'listing' | 'project-listing'; result: ListingResult }
  | { kind: 'prompt'; result: PromptResult }
  | { kind: 'failed-import'; importerPath: string; span: Span }
  /** A file that Claude reads only if it follows a pointer from `ownerPath`, a MEMORY.md or a SKILL.md. */
  | { kind: 'supporting-file'; ownerPath: string };

export interface SearchSource {
  path: string;
  content: FileContent;
  status: SourceStatus;
  /** The file applies to every project, as the user's own file does. */
  isGlobal: boolean;
}

const MAX_SUPPORTING_FILE_DEPTH = 3;

/** Returns no source if the file is unreadable or is not text. */
export function createSource({ fs }: Host, path: string, status: SourceStatus): SearchSource[] {
  const document = status.kind === 'file' || status.kind === 'project-file' ? status.result.document : undefined;
  const content = document?.content ?? fs.readFile(path);
  return content.problem || content.text.includes('\0')
    ? []
    : [{ path, content, status, isGlobal: 'result' in status && isGlobal(status) }];
}

/** Returns the instruction files and the prompts' files whose text is sent. */
export function collectSentSources({ launch: { host }, loaded, prompts }: Context): SearchSource[] {
  const sources = [
    ...loaded.flatMap((result) => createSource(host, result.path, { kind: 'file', result })),
    ...prompts.filter(({ skipReason }) => !skipReason).flatMap((result) => createPromptSources(host, result)),
  ];
  return uniqueBy(sources, ({ path }) => host.paths.getKey(path));
}

/** Returns every source. A file can appear several times, first with the status that is closest to being sent. */
export function collectSources(context: Context, project: Project): SearchSource[] {
  const { launch, notLoaded, listings, prompts } = context;
  const { host } = launch;
  return [
    ...collectSentSources(context),
    ...listings.flatMap((result) => createSource(host, result.definition.path, { kind: 'listing', result })),
    ...notLoaded.flatMap((result) => createSource(host, result.path, { kind: 'file', result })),
    ...prompts.flatMap((result) => createPromptSources(host, result)),
    ...project.files.flatMap(({ path, result }) => createSource(host, path, { kind: 'project-file', result })),
    ...getProjectListings(project).listings.flatMap((result) =>
      createSource(host, result.definition.path, { kind: 'project-listing', result }),
    ),
    ...collectSupportingFiles(host, host.paths.joinName(getMemoryDirectory(launch), 'MEMORY.md')),
  ];
}

/** Returns the Markdown files that are in or below the directory of each skill in `sources`. */
export function collectSkillFiles(host: Host, sources: readonly SearchSource[]): SearchSource[] {
  return sources
    .filter(({ path }) => host.paths.basename(path) === 'SKILL.md')
    .flatMap(({ path }) => collectSupportingFiles(host, path));
}

function collectSupportingFiles(host: Host, ownerPath: string): SearchSource[] {
  const listMarkdownFiles = (directory: string, depth: number): string[] =>
    (host.fs.readDirectory(directory) ?? []).flatMap(({ name, kind }) => {
      const path = host.paths.joinName(directory, name);
      if (kind !== 'directory') return name.endsWith('.md') && path !== ownerPath ? path : [];
      return depth < MAX_SUPPORTING_FILE_DEPTH && name !== 'node_modules' ? listMarkdownFiles(path, depth + 1) : [];
    });
  return listMarkdownFiles(host.paths.dirname(ownerPath), 1).flatMap((path) =>
    createSource(host, path, { kind: 'supporting-file', ownerPath }),
  );
}

/** Returns the files that supply a prompt's text. A settings file that only declares the prompt is not among them. */
function createPromptSources(host: Host, result: PromptResult): SearchSource[] {
  const { path, sourceFiles, origin, skipReason } = result;
  const isOwnText = path.endsWith('.md') && origin.layer !== 'built-in' && skipReason?.kind !== 'not-found';
  const paths = sourceFiles ?? (isOwnText && result.kind !== 'hook' ? [path] : []);
  return paths.flatMap((sourcePath) => createSource(host, sourcePath, { kind: 'prompt', result }));
}

/** Outside instruction files, Claude Code keeps HTML comments. */
const getBodyOutline = memoizeWeak(({ text }: FileContent): Outline => {
  const frontMatter = parseFrontMatter(text);
  return parseOutline(text, frontMatter ? [frontMatter.span] : []);
});

export function getSourceOutline({ content, status }: SearchSource): Outline {
  const document = status.kind === 'file' || status.kind === 'project-file' ? status.result.document : undefined;
  return document ? getOutline(document) : getBodyOutline(content);
}

/** Whether `sentText`, which Claude Code has shortened and reformatted, contains the end of `text`. */
export function containsEnding(sentText: string, text: string): boolean {
  const removePunctuation = (value: string) => value.replace(/[\s!-/:-@[-`{-~]+/g, '');
  return removePunctuation(sentText).includes(removePunctuation(text).slice(-24));
}

/** Returns the source's sentences that are sent and may be quoted. */
export function getSentSentences(launch: LaunchConfiguration, source: SearchSource): readonly Sentence[] {
  const { path, status } = source;
  if (status.kind === 'file' && !status.result.skipReason) return getSentences(launch, status.result);
  if (status.kind !== 'prompt' || isWithheldFile(launch.host, { path, role: 'import' })) return [];
  const { truncation, text: sentText = '' } = status.result;
  const sentences = parseSentences(getSourceOutline(source));
  return truncation ? sentences.filter(({ text }) => containsEnding(sentText, text)) : sentences;
}

function isGlobal({ result }: Extract<SourceStatus, { result: unknown }>): boolean {
  const { layer } = 'layer' in result ? result : ('definition' in result ? result.definition : result).origin;
  return layer === 'user' || layer === 'managed';
}
