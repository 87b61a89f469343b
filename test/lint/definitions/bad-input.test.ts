import { expect, test } from 'vitest';
import { getFindingFixes, lintProject } from '../../../server/src/lint/runner.ts';
import { createMemoryTree } from '../../support/memory.ts';
import { AGENTS, createSkill, SKILLS } from './support.ts';

const ALIAS_BOMB = Array.from(
  { length: 30 },
  (_, index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}, *a${index}]\n`,
).join('');
const BINARY = {
  base64: Buffer.from(Array.from({ length: 4096 }, (_, index) => (index * 37) % 256)).toString('base64'),
};

test('each bad file gets a reason, and hides no other finding', () => {
  const fixture = createMemoryTree({
    [`${SKILLS}/huge/SKILL.md`]: { repeat: 'a ', times: 600_000 },
    [`${SKILLS}/loop`]: { link: 'loop' },
    [`${SKILLS}/ops/parent`]: { link: '..' },
    [`${SKILLS}/bomb/SKILL.md`]: `---\na0: &a0 x\n${ALIAS_BOMB}description: *a30\n---\n`,
    [`${SKILLS}/binary/SKILL.md`]: BINARY,
    [`${SKILLS}/flat.md`]: createSkill(),
    [`${AGENTS}/binary.md`]: BINARY,
    [`${AGENTS}/nested.md`]: `---\nname: a\ndescription: ${'['.repeat(20_000)}\n---\n`,
    [`${AGENTS}/cycle`]: { link: '.' },
    'ws/.claudeignore': { repeat: `${'a '.repeat(20_000)}\n`, times: 20 },
  });
  const findings = lintProject(fixture.project());
  for (const finding of findings) getFindingFixes(finding);
  expect(Object.fromEntries(findings.map(({ path, message }) => [fixture.relative(path), message]))).toEqual({
    [`${SKILLS}/huge/SKILL.md`]: expect.stringContaining('larger than 1,000,000 bytes'),
    [`${SKILLS}/loop`]: expect.stringContaining('circular symlink'),
    [`${SKILLS}/bomb/SKILL.md`]: expect.stringContaining('not a string'),
    [`${SKILLS}/flat.md`]: expect.stringContaining('must be a directory'),
    [`${SKILLS}/binary/SKILL.md`]: expect.stringContaining('binary data'),
    [`${AGENTS}/binary.md`]: expect.stringContaining('binary data'),
    [`${AGENTS}/nested.md`]: expect.stringContaining('too complex'),
    'ws/.claudeignore': expect.stringMatching(/^.{100,500}$/),
  });
});
