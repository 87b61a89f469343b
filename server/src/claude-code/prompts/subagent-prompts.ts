// What a custom subagent's definition adds to its context: its prompt, its preloaded skills and its memory.
import { MEMORY_CHARACTERS, MEMORY_LINES } from '../../common/limits.ts';
import type { Span } from '../../common/span.ts';
import type { SubagentDefinition } from '../../model/context-definition.ts';
import type { PromptResult } from '../../model/context.ts';
import { getMemoryDisabledReason } from '../auto-memory.ts';
import { findField, getDefinitionBody, getFieldNames } from '../definitions/definition-document.ts';
import type { LaunchConfiguration } from '../launch-configuration.ts';
import { listBuiltInNames } from '../skills/bundled-skills.ts';
import { getSkillBody } from '../skills/skill-definition.ts';
import { nameLaunchSkills, nameOnReadSkills, type NamedSkill } from '../skills/skill-names.ts';
import { truncateAtLine } from '../truncation.ts';

export function getSubagentPrompt({ name, path, origin, document, directory }: SubagentDefinition): PromptResult {
  const body = getDefinitionBody(document);
  const text = origin.plugin ? body.replaceAll('${CLAUDE_PLUGIN_ROOT}', () => directory) : body;
  return { kind: 'agent-prompt', name, path, origin, when: 'launch', text };
}

/** Returns a result for each name in the subagent's `skills`. Its declaration is the span of that name. */
export function resolvePreloadedSkills(launch: LaunchConfiguration, subagent: SubagentDefinition): PromptResult[] {
  const names = [...new Set(getFieldNames(subagent.document, 'skills'))];
  if (names.length === 0) return [];
  const skills = [...nameLaunchSkills(launch), ...nameOnReadSkills(launch, undefined)];
  return names.map((name) => {
    const declaration = { path: subagent.path, span: findNameSpan(subagent, name) };
    const prompt = { kind: 'preloaded-skill', name, path: subagent.path, when: 'launch', declaration } as const;
    const skill = findSkill(skills, name, subagent);
    if (skill && !skill.skipReason) {
      const { definition } = skill;
      return {
        ...prompt,
        path: definition.path,
        origin: definition.origin,
        text: getSkillBody(definition, launch.cwd),
      };
    }
    if (listBuiltInNames(launch).includes(name)) return { ...prompt, origin: { layer: 'built-in' } };
    if (skill)
      return { ...prompt, path: skill.definition.path, origin: skill.definition.origin, skipReason: skill.skipReason };
    const similarName = skills.find((each) => normalizeName(each.name) === normalizeName(name))?.name;
    return { ...prompt, origin: subagent.origin, skipReason: { kind: 'not-found', similarName } };
  });
}

/** Looks `name` up as a name or an alias, then in the subagent's own plugin, then with any prefix. */
function findSkill(skills: NamedSkill[], name: string, { origin }: SubagentDefinition): NamedSkill | undefined {
  const predicates = [
    (skill: NamedSkill) => [skill.name, skill.alias, skill.unprefixedAlias].includes(name),
    (skill: NamedSkill) => origin.plugin !== undefined && skill.name === `${origin.plugin}:${name}`,
    (skill: NamedSkill) => skill.name.endsWith(`:${name}`),
  ];
  const matches = predicates.flatMap((predicate) => skills.filter(predicate));
  return matches.find(({ skipReason }) => !skipReason) ?? matches[0];
}

function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function findNameSpan({ document }: SubagentDefinition, name: string): Span {
  const valueSpan = findField(document, 'skills')?.valueSpan ?? { start: 0, end: 0 };
  const source = document?.content.text.slice(valueSpan.start, valueSpan.end) ?? '';
  const match = source.matchAll(/[^\s,[\]"']+/g).find(([word]) => word === name);
  if (!match) return valueSpan;
  const start = valueSpan.start + match.index;
  return { start, end: start + name.length };
}

/** Returns the subagent's MEMORY.md, if it declares `memory` and the file exists. */
export function resolveSubagentMemory(
  launch: LaunchConfiguration,
  { name, memory }: SubagentDefinition,
): PromptResult[] {
  if (!memory) return [];
  const { fs, paths } = launch.host;
  const parent = memory === 'user' ? launch.configDirectory : paths.joinName(launch.cwd, '.claude');
  const directoryName = memory === 'local' ? 'agent-memory-local' : 'agent-memory';
  const path = paths.join(parent, directoryName, name.replace(/[^\w-]/g, '-'), 'MEMORY.md');
  const content = fs.readFile(path);
  if (content.problem === 'missing') return [];
  const prompt = { kind: 'agent-memory', name, path, origin: { layer: memory }, when: 'launch' } as const;
  if (content.problem) return [{ ...prompt, skipReason: { kind: content.problem } }];
  const skipReason = getMemoryDisabledReason(launch);
  if (skipReason) return [{ ...prompt, skipReason }];
  const fullText = content.text.trim().replaceAll('\r\n', '\n');
  const text = truncateAtLine(fullText.split('\n', MEMORY_LINES).join('\n'), MEMORY_CHARACTERS).trim();
  const truncation = text.length < fullText.length ? { fullLength: fullText.length, limit: text.length } : undefined;
  return [{ ...prompt, text, truncation }];
}
