// Groups claims by topic. Claims are extracted only for a topic on which two sentences can be opposed.
import { memoizeOnce, memoizeWeak, uniqueBy } from '../common/memoize.ts';
import { getPossiblePhrasings, getPlainClaims, getStanceKey, getTopicClaims, type Claim } from './claims.ts';
import { canNegate } from './polarity.ts';
import { getCandidates } from './prefilter.ts';
import type { Sentence } from './sentences.ts';
import type { Side, Source } from './sources.ts';
import type { Topic } from './topics.ts';

/** A table topic, or the first significant stem of a plain order. */
type Subject = Topic | string;

/** The sentences of one file that may take a position on `subject`. */
interface FileMentions {
  subject: Subject;
  /** `isNegated` is set for a plain order. */
  items: { sentence: Sentence; isNegated?: boolean }[];
  getPositions: () => string[];
  /** Without repetitions. */
  getClaims: () => Claim[];
}

type Mentions<S extends Source = Source> = FileMentions & { source: S };

/** The possible position of a sentence that can be negated, or that states a value. */
const ANY_POSITION = '*';

/** The result is kept while the file is unchanged. */
const getFileMentions = memoizeWeak((sentences: readonly Sentence[]): FileMentions[] => {
  const items = getCandidates(sentences).flatMap(({ sentence, topics, orders }) => [
    ...topics.map((subject: Subject) => ({ subject, sentence })),
    ...orders.map(({ stem, isNegated }) => ({ subject: stem, sentence, isNegated })),
  ]);
  const groups = Map.groupBy(items, ({ subject }) => subject);
  return Array.from(groups, ([subject, group]) => ({
    subject,
    items: group,
    getPositions: memoizeOnce(() => group.flatMap((item) => listPossiblePositions(item, subject))),
    getClaims: memoizeOnce(() => {
      const claims = group.flatMap(({ sentence }) => getSubjectClaims(sentence, subject));
      return uniqueBy(claims, getRepetitionKey);
    }),
  }));
});

const getMentions = memoizeWeak((source: Source): Mentions[] =>
  getFileMentions(source.sentences).map((mentions) => ({ ...mentions, source })),
) as <S extends Source>(source: S) => Mentions<S>[];

function getSubjectClaims(sentence: Sentence, subject: Subject): Claim[] {
  return typeof subject === 'string' ? getPlainClaims(sentence) : getTopicClaims(sentence, subject);
}

/** Uses only the words of the sentence, and compiles no phrasing. */
function listPossiblePositions({ sentence, isNegated }: Mentions['items'][number], subject: Subject): string[] {
  if (typeof subject === 'string') return [String(isNegated)];
  return getPossiblePhrasings(sentence, subject).map(({ position, isInverted, hasValue }) =>
    isInverted || hasValue || canNegate(sentence) ? ANY_POSITION : position,
  );
}

function getRepetitionKey(claim: Claim): string {
  const { topic, conditions, languages, timing, isAbsolute, isImplicit } = claim;
  return [topic.id, getStanceKey(claim), conditions, languages, timing, isAbsolute, isImplicit].join('|');
}

/** Whether the words of the mentions allow two opposed stances in different blocks. */
function canBeOpposed(files: readonly Mentions[]): boolean {
  const firstBlock = files[0]?.items[0]!.sentence.block;
  if (files.every(({ items }) => items.every(({ sentence }) => sentence.block === firstBlock))) return false;
  let first: string | undefined;
  for (const { getPositions } of files) {
    for (const position of getPositions()) {
      if (first !== undefined && (position !== first || position === ANY_POSITION)) return true;
      first = position;
    }
  }
  return false;
}

/** Returns the files to compare. A subagent's prompt counts only if a file without a scope takes a position. */
function selectFiles<S extends Source>(all: Mentions<S>[]): Mentions<S>[] {
  const files = all.filter(({ source }) => !source.isSubagentPrompt);
  const unscoped = files.length < all.length ? files.filter(({ source }) => source.scope.length === 0) : [];
  const includesPrompts =
    unscoped.some(({ getPositions }) => getPositions().length > 0) &&
    canBeOpposed(all) &&
    unscoped.some(({ getClaims }) => getClaims().length > 0);
  if (includesPrompts) return all;
  return canBeOpposed(files) ? files : [];
}

/**
 * Returns a function that lists the claims on each disputable topic, in the order of `sources`. Given a path, it lists
 * only the topics on which that file takes a position. A topic has the same array in every call.
 */
export function createDisputeFinder<S extends Source>(sources: readonly S[]): (path?: string) => Side<S>[][] {
  const groups = new Map<Subject, { rank: number; files: Mentions<S>[] }>();
  for (const source of sources) {
    for (const mentions of getMentions(source)) {
      const { subject } = mentions;
      if (!groups.get(subject)?.files.push(mentions)) groups.set(subject, { rank: groups.size, files: [mentions] });
    }
  }
  const sourcesByPath = Map.groupBy(sources, ({ path }) => path);
  const getComparedFiles = memoizeWeak(selectFiles<S>);
  const getSidesByTopic = memoizeWeak((files: Mentions<S>[]) => {
    const sides = getComparedFiles(files).flatMap(({ source, getClaims }) =>
      getClaims().map((claim) => ({ source, claim, directive: claim.sentence })),
    );
    return Map.groupBy(sides, ({ claim }) => claim.topic.id);
  });
  const listDisputes = (files: Mentions<S>[], topicIds: Iterable<string>) =>
    [...new Set(topicIds)].sort().map((id) => getSidesByTopic(files).get(id) ?? []);

  return (path) => {
    if (path === undefined)
      return [...groups.values()].flatMap(({ files }) => listDisputes(files, getSidesByTopic(files).keys()));
    const ownMentions = (sourcesByPath.get(path) ?? []).flatMap((source) => getMentions(source));
    // Both files of a conflict must see the topics in the same order, to report the same pair of sentences.
    ownMentions.sort((a, b) => groups.get(a.subject)!.rank - groups.get(b.subject)!.rank);
    return ownMentions.flatMap(({ subject, getClaims }) => {
      const { files } = groups.get(subject)!;
      const claims = getComparedFiles(files).length > 0 ? getClaims() : [];
      return listDisputes(
        files,
        claims.map(({ topic }) => topic.id),
      );
    });
  };
}
