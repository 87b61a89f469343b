// The output style and the subagents' prompts, in the form that the comparison of instructions needs.
import { getDefinitionBody, readDefinitionFile } from '../claude-code/definitions/definition-document.ts';
import type { LaunchConfiguration } from '../claude-code/launch-configuration.ts';
import { resolveOutputStyles } from '../claude-code/prompts/output-styles.ts';
import { isWithheldFile } from '../claude-code/secrets.ts';
import { resolveSubagents } from '../claude-code/subagents.ts';
import { memoizeWeak } from '../common/memoize.ts';
import { parseSentences, type Sentence } from '../directives/sentences.ts';
import { hasCue } from '../directives/vocabulary.ts';
import type { DefinitionDocument } from '../model/context-definition.ts';
import { isListed, type PromptResult } from '../model/context.ts';
import type { LoadedResult } from '../model/load-result.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import { parseOutline } from '../syntax/outline.ts';
import type { LoadedSource } from './file-directives.ts';

const parsePromptSentences = memoizeWeak(({ content, frontMatter }: DefinitionDocument) =>
  parseSentences(parseOutline(content.text, frontMatter ? [frontMatter.span] : [])),
);

/** Most of a subagent's prompt lists the steps of its task, which do not compete with an instruction file. */
const selectStandingRules = memoizeWeak((sentences: readonly Sentence[]) =>
  sentences.filter(({ text }) => /^\W*use /i.test(text) || hasCue(text, 'modal')),
);

/** Returns a source for an output style or a subagent's prompt that is sent, and none for any other prompt. */
export function createPromptSource(
  launch: LaunchConfiguration,
  { kind, path, origin, skipReason }: Pick<PromptResult, 'kind' | 'path' | 'origin' | 'skipReason'>,
): LoadedSource[] {
  if ((kind !== 'output-style' && kind !== 'agent-prompt') || skipReason || origin.layer === 'built-in') return [];
  const { document } = readDefinitionFile(launch.host.fs, path);
  if (!document || isWithheldFile(launch.host, { path, role: 'import' })) return [];
  const layer = origin.layer === 'plugin' ? 'user' : origin.layer;
  const result: LoadedResult = {
    path,
    layer,
    role: 'import',
    directory: launch.root,
    when: 'launch',
    text: getDefinitionBody(document),
    // Only a prompt with a conflict needs the full parse, for its suppression comments.
    get document() {
      return parseInstructions(document.content);
    },
  };
  const allSentences = parsePromptSentences(document);
  const sentences = kind === 'agent-prompt' ? selectStandingRules(allSentences) : allSentences;
  const isGlobal = layer === 'user' || layer === 'managed';
  return [
    {
      result,
      path,
      sentences,
      directives: [],
      specificity: 0,
      scope: [],
      isForeign: false,
      isGlobal,
      promptKind: kind,
      isSubagentPrompt: kind === 'agent-prompt',
    },
  ];
}

/** Returns the selected output style, and the prompt of each own subagent that receives the instruction files. */
export function getPromptSources(launch: LaunchConfiguration): LoadedSource[] {
  const subagentPrompts = resolveSubagents(launch)
    .filter(isListed)
    .filter(({ definition }) => !definition.omitsClaudeMd && definition.origin.layer !== 'plugin')
    .map(({ definition: { path, origin } }) => ({ kind: 'agent-prompt', path, origin }) as const);
  return [...resolveOutputStyles(launch), ...subagentPrompts].flatMap((prompt) => createPromptSource(launch, prompt));
}
