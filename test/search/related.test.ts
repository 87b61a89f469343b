import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createMemoryTree } from '../support/memory.ts';
import { createDefinition, findBestMatch, formatLocation } from './support.ts';

/** Model-labelled contradictions, most of them without a common word. */
const PAIRS = JSON.parse(readFileSync(join(import.meta.dirname, 'contradictions.json'), 'utf8'));
const toList = (lines) => lines.map((line) => `- ${line}\n`).join('');

// Each half covers most subjects once, so the other lines of a half serve as unrelated instructions.
test.each([[PAIRS.slice(0, 50)], [PAIRS.slice(50)]])(
  '90% of the contradictions have the other side among the first three related instructions (%#)',
  async (pairs) => {
    const projectText = toList(pairs.map(([, projectLine]) => projectLine));
    const misses = [];
    for (const [userLine, projectLine] of pairs) {
      const { related } = await findBestMatch(
        { 'home/.claude/CLAUDE.md': toList([userLine]), 'ws/CLAUDE.md': projectText },
        userLine,
      );
      if (!related.slice(0, 3).some(({ text }) => projectLine.includes(text))) misses.push(userLine);
    }
    expect(misses.length, misses.join('\n')).toBeLessThanOrEqual(pairs.length / 10);
  },
);

test.each([
  '每完成一个任务就立即提交。',
  'Sempre faça commit ao terminar uma tarefa.',
  'Commit altijd zodra je klaar bent.',
])('“%s” is related to an English instruction', async (line) => {
  const files = { 'home/.claude/CLAUDE.md': line, 'ws/CLAUDE.md': toList(['Use tabs.', 'Never commit unless I ask.']) };
  expect((await findBestMatch(files, line)).related.map(formatLocation)).toEqual(['CLAUDE.md:2']);
});

test('a sentence is read in its own language, not that of its file', async () => {
  const english = toList(['Use the logger for all of the output.', 'Keep the tests next to the code that they cover.']);
  const line = 'Antwoord altijd in het Nederlands.';
  const files = {
    'home/.claude/CLAUDE.md': english + toList([line]),
    'ws/CLAUDE.md': english + toList(['Geef alle antwoorden in het Engels.']),
  };
  expect((await findBestMatch(files, line)).related.map(formatLocation)[0]).toBe('CLAUDE.md:3');
});

test('the output style is related to an instruction file', async () => {
  const files = {
    'ws/CLAUDE.md': 'Keep answers short.',
    'ws/.claude/output-styles/tutor.md': createDefinition('tutor', 'Explain your reasoning in detail.'),
    'ws/.claude/settings.json': '{"outputStyle":"tutor"}',
  };
  expect((await findBestMatch(files, 'short')).related.map(formatLocation)).toEqual([
    '.claude/output-styles/tutor.md:5',
  ]);
});

test('pairs omit copies, neighbors in one section, and text that is not loaded', async () => {
  const { analysis, cwd } = createMemoryTree({
    'home/.claude/CLAUDE.md': toList(['Use tabs, not spaces.', 'Always mock the database.']),
    'ws/CLAUDE.md': toList(['Use spaces, not tabs.', 'Always mock the database.', 'Never rebase.', 'Always rebase.']),
    'ws/a/CLAUDE.md': 'Indent with tabs.',
  });
  const { pairs } = await analysis().getRelatedPairs({ launchDirectory: cwd });
  expect(pairs.map(({ a, b }) => [a, b].map(formatLocation))).toEqual([['~/.claude/CLAUDE.md:1', 'CLAUDE.md:1']]);
});
