// The closed table of topics on which two instructions can conflict.
import { memoizeWeak, memoizeOnce } from '../common/memoize.ts';
import code from './data/topics/code.json' with { type: 'json' };
import communication from './data/topics/communication.json' with { type: 'json' };
import git from './data/topics/git.json' with { type: 'json' };
import workflow from './data/topics/workflow.json' with { type: 'json' };
import { compilePhrasing, expandMacros, getStem, type Pattern } from './patterns.ts';
import { GRAMMAR, splitPhrases, TOOL_FAMILIES, TOOLS, type Tool, type ToolFamily } from './vocabulary.ts';

/** One entry in data/topics. docs/directives.md describes the fields. */
export interface Topic {
  id: string;
  /** Completes "On the …", such as "test runner". */
  name: string;
  /** `tool`, `style`, `choice`, `practice`, `object`, `action` or `behavior`: selects how strictly a clause is read. */
  kind: string;
  /** Instructions for different stages of the work do not conflict. This always holds unless `kind` is `behavior`. */
  isTimed?: boolean;
  /** An instruction applies to the programming languages that its file is about. */
  isAboutCode?: boolean;
  triggers: string;
  words: string;
  /** The phrasings of each position. Positions exclude each other. */
  positions: Readonly<Record<string, readonly string[] | undefined>>;
}

export interface Phrasing {
  topic: Topic;
  position: string;
  /** The phrasing states the opposite of `position`. */
  isInverted: boolean;
  /** The anchor captures the position, as "4" in "4 spaces". */
  hasValue: boolean;
  /** Must match in the clause. A capture group supplies the position's value. */
  anchor: Pattern;
  /** Each must match in the sentence or its heading. */
  requirements: Pattern[];
  /** None may match in the clause. */
  exclusions: Pattern[];
}

/** A phrase in a clause's body that names a position. */
export interface Match {
  topic: Topic;
  position: string;
  isInverted: boolean;
  start: number;
  end: number;
}

const JOBS: Readonly<Record<string, { name: string; context: string; words: string }>> = TOOLS.jobs;
/** After one of these words, a tool's name is part of a script command or of another noun. */
const NOT_A_CHOICE =
  '(?! (run|test|build|dev|start|(?<=(npm|yarn) )(format|lint|check|typecheck)|g|global|install (g|global)|deps|dependencies|scripts?|packages?(?! manage)|style|naming|syntax|conventions?|config|rules?|files?|version))(?<!(from|under|publish+ (to|on)) npm)';
const INVERSION_PREFIX = 'NOT ';

/** Converts a list of tool names to a pattern over normalized text. */
function toNamePattern(names: string | undefined): string {
  return splitPhrases(names)
    .filter((name) => !/^\w+ run$/.test(name))
    .sort((a, b) => b.length - a.length)
    .map((name) =>
      name
        .replace(/^\.\/|'s/g, '')
        .replace(/[-: ]+/g, ' ')
        .replaceAll('.', '[.]'),
    )
    .join('|');
}

function createToolPhrasings({ names, ambiguous, shared, usual }: Tool, jobContext: string): string[] {
  const phrasings = names ? [`(${toNamePattern(names)})${NOT_A_CHOICE}`] : [];
  const needsContext = toNamePattern(ambiguous ?? shared);
  if (needsContext) phrasings.push(`(${needsContext})${NOT_A_CHOICE} & ${jobContext}`);
  if (ambiguous ?? usual)
    phrasings.push(
      `(?<=(use|using|prefer|insteadof|default to) )(${needsContext})${NOT_A_CHOICE}${shared ? ' & !format+|test+|packages?|install+' : ''}`,
    );
  return phrasings;
}

function createToolTopic({ id, job, tools }: ToolFamily): Topic {
  const { name, context, words } = JOBS[job]!;
  const names = tools.flatMap((tool) => [tool.names, tool.ambiguous, tool.shared].flatMap(splitPhrases));
  const triggers = new Set(names.map((each) => /\w+/.exec(each)![0]));
  const positions = Object.fromEntries(tools.map((tool) => [tool.name, createToolPhrasings(tool, context)]));
  return { id, name, kind: 'tool', triggers: [...triggers].join(', '), words, positions };
}

export const getAllTopics = memoizeOnce((): Topic[] => [
  ...TOOL_FAMILIES.map(createToolTopic),
  ...git,
  ...workflow,
  ...communication,
  ...code.map((topic) => ({ ...topic, isAboutCode: true })),
]);

/** Returns the words that make a sentence a candidate for `topic`. */
export function getTriggerWords({ triggers }: Topic): string[] {
  if (!triggers.startsWith('{')) return splitPhrases(triggers);
  const [, values, suffix] = /<value>([^)]+)\)(\w*)/.exec(expandMacros(triggers))!;
  return values!.split('|').map((value) => value + suffix!);
}

/** Returns the words from which normalization produces `trigger`, as it produces "noverify" from "no verify". */
function getTriggerSources(trigger: string): string[] {
  const tables: Record<string, string>[] = [GRAMMAR.synonyms, GRAMMAR.codeSpans];
  const phrases = tables.flatMap((table) => splitPhrases(table[trigger]));
  return phrases.flatMap((phrase) => phrase.match(/[a-z]+/g)?.sort((a, b) => b.length - a.length)[0] ?? []);
}

const getTopicsByTriggerStem = memoizeOnce(() => {
  const topicsByStem = new Map<string, Topic[]>();
  for (const topic of getAllTopics()) {
    for (const trigger of getTriggerWords(topic)) {
      for (const stem of [trigger, ...getTriggerSources(trigger)].map(getStem))
        topicsByStem.set(stem, [...(topicsByStem.get(stem) ?? []), topic]);
    }
  }
  return topicsByStem;
});

/** Returns the topics with a trigger among the lower-case `words`. */
export function findCandidateTopics(words: readonly string[]): Set<Topic> {
  const topicsByStem = getTopicsByTriggerStem();
  const candidates = new Set<Topic>();
  for (const word of words) {
    const topics =
      topicsByStem.get(getStem(word)) ??
      (word.endsWith('ly') ? topicsByStem.get(getStem(word.slice(0, -2))) : undefined);
    if (topics) for (const topic of topics) candidates.add(topic);
  }
  return candidates;
}

export const getPhrasings = memoizeWeak((topic: Topic): Phrasing[] =>
  Object.entries(topic.positions).flatMap(([position, phrasings = []]) =>
    phrasings.map((phrasing) => {
      const [anchor, ...terms] = phrasing.replace(INVERSION_PREFIX, '').split(' & ');
      return {
        topic,
        position,
        isInverted: phrasing.startsWith(INVERSION_PREFIX),
        hasValue: expandMacros(anchor!).includes('<value>'),
        anchor: compilePhrasing(anchor!),
        requirements: terms.filter((term) => !term.startsWith('!')).map((term) => compilePhrasing(term)),
        exclusions: terms.filter((term) => term.startsWith('!')).map((term) => compilePhrasing(term.slice(1))),
      };
    }),
  ),
);

/** Returns the stems of the words that belong to `topic`, and so do not narrow an instruction on it. */
export const getTopicStems = memoizeWeak(({ kind, positions, words }: Topic): ReadonlySet<string> => {
  const phrasings = kind === 'tool' ? '' : Object.values(positions).flat().join(' & ');
  const included = expandMacros(phrasings).replace(/ & ![^&]*(?= &|$)|\(\?<?!(?:[^()]|\([^()]*\))*\)/g, ' ');
  const topicWords = new Set(`${included.replaceAll('[.]', '.')} ${words}`.match(/[\w@][\w.]*/g));
  return new Set([...topicWords].map(getStem));
});
