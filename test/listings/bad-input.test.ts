import { expect, test } from 'vitest';
import { createProject } from './support.ts';

test('a skill and an output style that are not UTF-8 get a note', async () => {
  const utf16File = { base64: Buffer.from('\uFEFFBe terse.', 'utf16le').toString('base64') };
  const { getReport, at } = createProject({
    'ws/.claude/settings.json': '{"outputStyle": "terse"}',
    'ws/.claude/output-styles/terse.md': utf16File,
    'ws/.claude/skills/a/SKILL.md': utf16File,
  });
  expect((await getReport()).notes.map(({ path }) => path)).toEqual([
    at('ws/.claude/skills/a/SKILL.md'),
    at('ws/.claude/output-styles/terse.md'),
  ]);
});

test('an output style that cannot be read is not suggested', async () => {
  const { getReport } = createProject({
    'ws/.claude/settings.json': '{"outputStyle": "terse"}',
    'ws/.claude/output-styles/terse.md': 'x'.repeat(2 ** 20 + 1),
  });
  expect((await getReport()).notSent.map(({ reason }) => reason)).toContain('nothing has this name');
});
