import { expect, test } from 'vitest';
import { openEditor } from './support.ts';

const RULE = 'ws/.claude/rules/a.md';

/** Returns the text of the completion `label` at the `|` in `markedText`. */
async function complete(name, markedText, label = 'src/**') {
  const { editor, at } = await openEditor({ [name]: markedText.replace('|', ''), 'ws/src/a.ts': '' });
  const lines = markedText.split('|')[0].split('\n');
  const position = { line: lines.length - 1, character: lines.at(-1).length };
  return (await editor.getCompletions({ path: at(name), position })).find((item) => item.label === label)?.text;
}

test.each([
  ['---\npaths:\n  - |', 'src/**'],
  ['---\r\nname: a\r\npaths:\r\n  - "s|\r\n\r\n# Title', 'src/**"'],
  ["---\npaths: 's|", "src/**'"],
  ['---\npaths:\n  - "s|"', 'src/**'],
  ['---\npaths:\n  - "|\n---\nText.', 'src/**"'],
  ['---\npaths: ["s|, "b"]\n---\nText.', 'src/**"'],
  ['---\npaths: ["s|", "b"]\n---\nText.', 'src/**'],
  ['# Title\npaths:\n  - |', undefined],
  ['---\nSome prose.\npaths:\n  - |', undefined],
  ['---\nglobs:\n  - |', undefined],
])('the completion in %j inserts %j', async (markedText, expected) => {
  expect(await complete(RULE, markedText)).toBe(expected);
});

test('a skill has patterns completed, but no imports, which it does not follow', async () => {
  const skill = 'ws/.claude/skills/a/SKILL.md';
  expect(await complete(skill, '---\ndescription: A\npaths:\n  - "|')).toBe('src/**"');
  expect(await complete(skill, '---\npaths: |\n---\nText.', '**/*.ts')).toBe('"**/*.ts"');
  expect(await complete(skill, 'See @|', '../')).toBeUndefined();
  expect(await complete('ws/.claude/agents/a.md', '---\npaths: |\n---\nText.')).toBeUndefined();
});
