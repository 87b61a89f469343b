// The tools that instructions prescribe, and the tools that a project's files show.
import { memoizeWeak, uniqueBy } from '../common/memoize.ts';
import type { Outline } from '../syntax/outline.ts';
import { getTopicClaims } from './claims.ts';
import { getCandidates } from './prefilter.ts';
import type { Sentence } from './sentences.ts';
import { fillTemplate, joinAlternatives, splitPhrases, TOOL_FAMILIES } from './vocabulary.ts';
import type { Language, Tool, ToolFamily } from './vocabulary.ts';

export interface ToolChoice {
  family: ToolFamily;
  tool: Tool;
  /** The topic's name, such as "test runner". */
  topic: string;
  sentence: Sentence;
}

export interface ToolEvidence {
  hasFile(name: string): boolean;
  dependencies: ReadonlySet<string>;
  /** The manifest's `packageManager` field, such as "pnpm@9.1.0". */
  packageManager?: string;
}

/** Returns the tools that a file requires without a condition, each once. */
export const findToolChoices = memoizeWeak((sentences: readonly Sentence[]): ToolChoice[] => {
  const claims = getCandidates(sentences).flatMap(({ sentence, topics }) =>
    topics.flatMap((topic) => (topic.kind === 'tool' ? getTopicClaims(sentence, topic) : [])),
  );
  const choices = claims.flatMap(({ topic, position, polarity, conditions, sentence }) => {
    const family = TOOL_FAMILIES.find(({ id }) => id === topic.id);
    const tool = family?.tools.find(({ name }) => name === position);
    if (!family || !tool || polarity !== 'require' || conditions.length > 0) return [];
    return { family, tool, topic: topic.name, sentence };
  });
  return uniqueBy(choices, ({ tool }) => tool);
});

const getNamePattern = memoizeWeak(({ tools }: ToolFamily) => {
  const names = tools.flatMap(({ names, shared, usual }) => [names, usual ? shared : undefined].flatMap(splitPhrases));
  return new RegExp(`(?<![\\w-])(?:${joinAlternatives(names)})(?![\\w-])`, 'i');
});

/** Whether a file names a tool of `family` anywhere, including its code blocks and headings. */
export function namesToolOfFamily(outline: Outline, family: ToolFamily): boolean {
  return getNamePattern(family).test(outline.maskedText);
}

/** Whether `evidence` shows that the project uses `tool`. */
export function isToolPresent({ name, files, packages }: Tool, evidence: ToolEvidence): boolean {
  return (
    evidence.packageManager?.split('@')[0] === name.toLowerCase() ||
    splitPhrases(files).some((file) => evidence.hasFile(file)) ||
    splitPhrases(packages).some((packageName) => evidence.dependencies.has(packageName))
  );
}

/** Returns the project's tool of `family`, or undefined if `evidence` shows none or several. */
export function detectTool({ job, tools }: ToolFamily, evidence: ToolEvidence): Tool | undefined {
  const declaredName = job === 'package-manager' ? evidence.packageManager?.split('@')[0] : undefined;
  const present = tools.filter((tool) => isToolPresent(tool, evidence));
  return present.length === 1 ? present[0] : present.find(({ name }) => name.toLowerCase() === declaredName);
}

/** Returns a line that names `usedTool`, or that rejects the prescribed tool if `usedTool` is undefined. */
export function createChoiceSentence(
  { topic, tool }: ToolChoice,
  usedTool: Tool | undefined,
  language: Language,
): string {
  const { sentences, topicNames } = language;
  return fillTemplate(usedTool ? sentences.choice : sentences.refusal, {
    tool: (usedTool ?? tool).name,
    topic: topicNames[topic] ?? topic,
  });
}
