import { expect, test } from 'vitest';
import { checkRule } from '../check.ts';
import { createSkill, markFirstLine, SKILLS } from './support.ts';

test.each([
  [['backend'], true],
  [['backend', 'frontend'], false],
])('moving the skill testing out of the categories %j is safe: %s', (categories, isSafe) => {
  const entries = categories.map((category) => [
    `ws/.claude/skills/${category}/testing/SKILL.md`,
    `«---»\ndescription: Tests the ${category}.\n---\nRun the tests.\n`,
  ]);
  expect(checkRule('skill-not-listed', Object.fromEntries(entries)).fixes()[0]).toMatchObject({
    title: 'Move to .claude/skills/testing/SKILL.md',
    isSafe,
  });
});

test('moving a SKILL.md that has no name is not safe', () => {
  const result = checkRule('skill-not-listed', { [`${SKILLS}/SKILL.md`]: markFirstLine(createSkill()) });
  expect(result.fixes()[0]).toMatchObject({ isSafe: false, note: expect.stringContaining('Rename its directory') });
});
