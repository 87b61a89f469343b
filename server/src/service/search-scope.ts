// The texts that one search covers, and the queries on them that the command line and the editor share.
import { findMatches, type Checkpoint, type Match } from '../analysis/search/matches.ts';
import { getPassageSentences, type Passage } from '../analysis/search/passages.ts';
import { extractQueryTerms, rerankByTopic, SentenceIndex, type IndexedSentence } from '../analysis/search/related.ts';
import {
  collectSkillFiles,
  collectSources,
  createSource,
  collectSentSources,
  getSentSentences,
  type SearchSource,
} from '../analysis/search/sources.ts';
import type { Context } from '../claude-code/context.ts';
import { isSecretFile } from '../claude-code/secrets.ts';
import { memoizeOnce, memoizeWeak, uniqueBy } from '../common/memoize.ts';
import { spansOverlap } from '../common/span.ts';
import type { SecretPolicy } from '../format/displayable-text.ts';
import { getImportFailures } from '../lint/import-failures.ts';
import { canLoad, type Project } from '../workspace/project.ts';

export interface SearchOptions {
  secretPolicy?: SecretPolicy;
  checkpoint?: Checkpoint;
}

const getSourceCache = memoizeWeak((project: Project) =>
  memoizeWeak((context: Context) =>
    uniqueBy([...collectSources(context, project), ...collectFailedImports(project)], ({ path }) =>
      project.host.paths.getKey(path),
    ),
  ),
);

export class SearchScope {
  readonly context: Context;
  readonly project: Project;
  readonly secretPolicy: SecretPolicy | undefined;
  private readonly checkpoint: Checkpoint;

  constructor(context: Context, project: Project, { secretPolicy, checkpoint }: SearchOptions) {
    this.context = context;
    this.project = project;
    this.secretPolicy = secretPolicy;
    this.checkpoint = checkpoint ?? (() => undefined);
  }

  /** A credentials file is not searched, since a match would confirm its content. */
  private readonly getSources = memoizeOnce((): SearchSource[] => {
    const { host } = this.context.launch;
    return getSourceCache(this.project)(this.context).filter(
      ({ path }) => this.secretPolicy === 'show' || path.endsWith('.md') || !isSecretFile(host, path),
    );
  });

  findSource(path: string): SearchSource | undefined {
    const { paths } = this.context.launch.host;
    return this.getSources().find((source) => paths.isSame(source.path, path));
  }

  /** Indexes the sentences that are sent in the context. */
  readonly getSentenceIndex = memoizeOnce(async (): Promise<SentenceIndex> => {
    const index = new SentenceIndex();
    for (const source of collectSentSources(this.context)) {
      await this.checkpoint();
      index.addSource(source, getSentSentences(this.context.launch, source));
    }
    return index;
  });

  /** The skills' supporting files are often most of the text, so they are read only if nothing else has every word. */
  async findMatches(text: string): Promise<Match[]> {
    const { host } = this.context.launch;
    const sources = this.getSources();
    let matches = await findMatches(sources, text, this.checkpoint);
    if (!matches.some(({ coverage }) => coverage === 1)) {
      const allSources = uniqueBy([...sources, ...collectSkillFiles(host, sources)], ({ path }) => path);
      if (allSources.length > sources.length) matches = await findMatches(allSources, text, this.checkpoint);
    }
    return uniqueBy(matches, ({ source: { path }, span }) => `${span.start} ${host.fs.getRealPath(path) ?? path}`);
  }

  /** Returns the passages in the context on the subject of `query`, best first, at most one for each list item. */
  async findRelated(query: Passage | string, maxCount: number): Promise<Passage[]> {
    const passage = typeof query === 'string' ? undefined : query;
    const isOwnSentence = ({ source, sentence }: IndexedSentence) =>
      passage?.source.path === source.path && spansOverlap(sentence.span, passage.span);
    const terms = extractQueryTerms(typeof query === 'string' ? query : query.text);
    const related = (await this.getSentenceIndex())
      .findRelated(terms, passage?.source)
      .filter((entry) => !isOwnSentence(entry));
    const distinct = uniqueBy(
      uniqueBy(rerankByTopic(related, passage ? getPassageSentences(passage) : []), ({ sentence }) => sentence.text),
      ({ sentence }) => sentence.block,
    );
    return distinct.slice(0, maxCount).map(toPassage);
  }
}

export function toPassage({ source, sentence: { span, text } }: IndexedSentence): Passage {
  return { source, span, text };
}

/** Returns the files that an own instruction file names in an import that Claude Code does not resolve. */
function collectFailedImports(project: Project): SearchSource[] {
  return project.files
    .filter(canLoad)
    .filter((file) => !file.package)
    .flatMap((file) =>
      getImportFailures(project, file).flatMap((failure) => {
        if (failure.kind === 'skipped') return [];
        const targets = failure.kind === 'misparsed' ? [failure.target] : failure.suggestions.files;
        const status = { kind: 'failed-import', importerPath: file.path, span: failure.span } as const;
        return targets.flatMap((path) => createSource(project.host, path, status));
      }),
    );
}
