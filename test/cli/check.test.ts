import { expect, test } from 'vitest';
import { createDiskTree } from '../support/tree.ts';

const LONG_TEXT = 'Line.\n'.repeat(201);
const FILES = {
  'ws/.effective-context.json': JSON.stringify({
    overrides: [{ paths: ['z'], severity: { 'import-not-found': 'error' } }],
  }),
  'ws/a/CLAUDE.md': LONG_TEXT,
  'ws/b/CLAUDE.md': LONG_TEXT,
  'ws/y/CLAUDE.md': '@./gone.md',
  'ws/z/CLAUDE.md': '@./gone.md',
};

test('the text has errors, then warnings, then advice by code, and ends with a summary', () => {
  const { cli } = createDiskTree(FILES);
  expect(cli('check').stdout).toMatch(
    /^z\/CLAUDE.md:1:1 error .*\n.*\ny\/CLAUDE.md:1:1 warning .*\n.*\n\nAdvice .*\n {2}2 {2}file-too-long {2}in 2 files\n\n1 error, 1 warning, 2 info\.\n$/,
  );
  expect(cli('check', '--all').stdout).toMatch(/warning[^]*a\/CLAUDE.md:1:1 info file-too-long/);
});

test('--code lists only its findings, and they decide the exit code', () => {
  const { cli } = createDiskTree(FILES);
  expect(cli('check', '--code', 'file-too-long')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^a\/CLAUDE.md:1:1 info file-too-long[^]*\n2 info\.\n$/),
  });
  expect(cli('check', '--json', '--code', 'conflict,import-not-found').json().findings).toHaveLength(2);
});

test.each([
  [['--code', 'file-to-long'], 'Unknown finding code “file-to-long”. Did you mean file-too-long?'],
  [['--updatebaseline'], 'Unknown option --updatebaseline. Did you mean --update-baseline?'],
  [['--all', '--quiet'], '--all and --quiet cannot be combined.'],
])('%j is refused with its cause', (args, message) => {
  expect(createDiskTree({}).cli('check', ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
