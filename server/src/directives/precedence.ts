// Statements that one file takes precedence over another.
import { memoizeWeak } from '../common/memoize.ts';
import { getClaims } from './claims.ts';
import { detectSentenceLanguage } from './language.ts';
import { MAX_SENTENCE_LENGTH, normalizeSentence, type Sentence } from './sentences.ts';
import type { Side, Source } from './sources.ts';
import { findCandidateTopics, getAllTopics, type Topic } from './topics.ts';
import { ENGLISH, fillTemplate, hasCue, LANGUAGES, type Language } from './vocabulary.ts';

interface Precedence {
  /** The file gives precedence to the project's files, and claims none. */
  isDeferral: boolean;
  /** The path in the sentence's code span, if it has one. */
  targetPath: string | undefined;
  coversTopic: (topic: Topic) => boolean;
}

const DEFERRAL =
  /^(?!.*\b(?:this|these)\b.*\b(?:project|repo))(?=.*\b(?:project|repo|repository|local)\b.*\b(?:overrides?|precedence|priority|wins?|supersedes?)\b)|\b(?:defer to|overridden by|follow the (?:project|repo))/i;

function getTopicName({ name, kind }: Topic, language: Language): string {
  if (language === ENGLISH) return name;
  const words = kind === 'plain' ? name.split('"')[1]! : name;
  return language.topicNames[name] ?? fillTemplate(language.sentences.quotedTopic, { topic: words });
}

/** Returns the line that settles the topic in favor of `winner`, in the language of its sentence. */
export function createPrecedenceSentence({ claim, directive }: Side, otherFileLabel: string): string {
  const language = detectSentenceLanguage(directive.text, directive.outline);
  return fillTemplate(language.sentences.precedence, {
    topic: getTopicName(claim.topic, language),
    file: `\`${otherFileLabel.replaceAll('`', "'")}\``,
  });
}

/** Returns a test for the topics that a precedence statement applies to. */
function createTopicFilter(sentence: Sentence, previous: Sentence | undefined): (topic: Topic) => boolean {
  const { text } = sentence;
  const isNamed = (topic: Topic) =>
    Object.values<Language>(LANGUAGES).some((language) => text.includes(getTopicName(topic, language)));
  if (getAllTopics().some((topic) => topic.name.includes(' ') && isNamed(topic))) return isNamed;
  const neighbors = previous?.block === sentence.block ? [sentence, previous] : [sentence];
  const claimedIds = neighbors.flatMap(getClaims).map(({ topic }) => topic.id);
  const subject = /["“]([^"”]+)["”]|\b(?:on|for|regarding|about) ([^,.;]+)/i.exec(text)?.slice(1).find(Boolean);
  if (claimedIds.length === 0 && (subject === undefined || /conflict|this|every|all/.test(subject))) return () => true;
  const mentioned = findCandidateTopics(normalizeSentence({ ...sentence, text: subject ?? '' }).split(/[ ./]/));
  const words = (subject ?? '')
    .toLowerCase()
    .split(' ')
    .map((word) => word.replace(/(?:s|ing)$/, ''));
  return (topic) =>
    isNamed(topic) ||
    claimedIds.includes(topic.id) ||
    mentioned.has(topic) ||
    (topic.kind === 'tool' && topic.words.split(' ').some((word) => words.includes(word)));
}

const getPrecedences = memoizeWeak((sentences: readonly Sentence[]): Precedence[] =>
  sentences.flatMap((sentence, index) => {
    const text = sentence.text.slice(0, MAX_SENTENCE_LENGTH);
    if (!hasCue(text, 'precedence') || !hasCue(text, 'instructionFile')) return [];
    if (/\b(?:not|never|n't) (?:override|take|ignore|supersede)/i.test(text)) return [];
    return {
      isDeferral: DEFERRAL.test(text),
      targetPath: /`([^`]+)`[^`]*$/.exec(text)?.[1],
      coversTopic: createTopicFilter({ ...sentence, text }, sentences[index - 1]),
    };
  }),
);

function namesFile({ targetPath }: Precedence, { path }: Source): boolean {
  return (
    targetPath !== undefined &&
    `/${path.replaceAll('\\', '/')}`.endsWith(`/${targetPath.replace(/^(?:~|\.\.)?\//, '')}`)
  );
}

/** Returns the statements by which `own`'s file claims precedence over `other`'s on their topic. */
function findClaimsOfPrecedence(own: Side, other: Side): Precedence[] {
  return getPrecedences(own.source.sentences).filter((precedence) => {
    const namesAnotherFile = precedence.targetPath?.endsWith('.md') && !namesFile(precedence, other.source);
    const isWider = own.source.specificity < other.source.specificity;
    return (
      !(precedence.isDeferral && isWider) && !(namesAnotherFile && isWider) && precedence.coversTopic(own.claim.topic)
    );
  });
}

/** Whether a statement in `own`'s file is enough to decide the conflict. */
function isDecisive(precedence: Precedence, own: Source, other: Source): boolean {
  if (own.specificity >= other.specificity) return true;
  // A relative path in a global file would match a file in every project.
  const isAbsolute = /^(?:~?\/|[a-z]:)/i.test(precedence.targetPath ?? '');
  return namesFile(precedence, other) && (isAbsolute || !own.isGlobal || other.isGlobal === true);
}

/** Whether exactly one of the two files has precedence on their topic. */
export function isSettledByPrecedence(a: Side, b: Side): boolean {
  const [wide, narrow] = a.source.specificity <= b.source.specificity ? [a, b] : [b, a];
  const narrowClaims = findClaimsOfPrecedence(narrow, wide);
  if (a.source === b.source) return false;
  const wideClaims = findClaimsOfPrecedence(wide, narrow);
  if (narrowClaims.length > 0) return wideClaims.length === 0;
  if (wideClaims.length > 0) return wideClaims.some((precedence) => isDecisive(precedence, wide.source, narrow.source));
  const isWider = wide.source.specificity < narrow.source.specificity;
  return (
    isWider &&
    getPrecedences(wide.source.sentences).some(
      ({ isDeferral, coversTopic }) => isDeferral && coversTopic(wide.claim.topic),
    )
  );
}
