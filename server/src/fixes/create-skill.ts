// The parts of a fix that creates a skill: its path, its text, and the prompt for its description.
import { detectLineEnding } from '../common/line-index.ts';
import { truncateText } from '../common/strings.ts';
import type { Host } from '../vfs/host.ts';
import { createDisabledFix, type FileOperation, type Fix } from './fix.ts';
import { formatFrontMatter } from './front-matter.ts';
import { createSlug } from './relocate.ts';
import { findUnusedName } from './unused-name.ts';

/** In a skill, Claude Code runs "!`command`" and substitutes `$ARGUMENTS`, `$1` and `${CLAUDE_…}`. */
const SKILL_SYNTAX = /(?<!\S)!`|```!|\$(?:ARGUMENTS|\d|\{CLAUDE_)/;
const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_EXCERPT_LENGTH = 200;

/** Whether `text` keeps its meaning in a skill. */
export function canBeSkillBody(text: string): boolean {
  return !SKILL_SYNTAX.test(text);
}

/** Returns the SKILL.md path of a new skill below `claudeDirectory`. Its name hides no existing skill or command. */
export function getNewSkillPath({ fs, paths }: Host, claudeDirectory: string, title: string): string {
  const asciiTitle = title.normalize('NFD').replace(/[^ -~]/g, '');
  const skillName = findUnusedName(fs, createSlug(asciiTitle), 'procedure', (name) => [
    paths.join(claudeDirectory, 'skills', name),
    paths.join(claudeDirectory, 'commands', `${name}.md`),
  ]);
  return paths.join(claudeDirectory, 'skills', skillName, 'SKILL.md');
}

export function createSkillFile(
  { paths }: Host,
  path: string,
  description: string,
  body: string,
  lineEnding = detectLineEnding(body),
): FileOperation {
  const name = paths.basename(paths.dirname(path));
  const frontMatter = formatFrontMatter({ name, description }, lineEnding);
  return { kind: 'create', path, text: frontMatter + body.trimEnd() + lineEnding };
}

/** Proposes a description that names the skill's subject and quotes its first instruction. */
export function proposeSkillDescription(title: string, firstInstruction = ''): string {
  const subject = toPlainText(title);
  const summary = toPlainText(firstInstruction);
  return `Use when working on or asked about: ${subject}. ${summary}`.trim();
}

function toPlainText(markdown: string): string {
  const text = markdown.replace(/!?\[([^[\]]*)\]\([^()]*\)|\*\*|`/g, '$1').replace(/\s+/g, ' ');
  return truncateText(text, MAX_EXCERPT_LENGTH);
}

/** Returns `createFix(proposedDescription)`, with a prompt that lets the user edit the description. */
export function withDescriptionInput(proposedDescription: string, createFix: (description: string) => Fix): Fix {
  const fix = createFix(proposedDescription);
  const createValidatedFix = (value: string) => {
    const description = value.replace(/\s+/g, ' ').trim();
    return description !== '' && description.length <= MAX_DESCRIPTION_LENGTH
      ? createFix(description)
      : createDisabledFix(fix.title, `Enter a description of at most ${MAX_DESCRIPTION_LENGTH} characters.`);
  };
  const prompt =
    'Describe when Claude should use this skill. The text will no longer load by itself: Claude decides from this description whether to load it.';
  return { ...fix, input: { prompt, value: proposedDescription, createFix: createValidatedFix } };
}
