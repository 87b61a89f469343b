import { expect, test } from 'vitest';
import { createDiskTree } from '../support/tree.ts';

const createWorkspace = () =>
  createDiskTree({
    'home/.claude/CLAUDE.md': 'Keep answers short.\n',
    'ws/CLAUDE.md': '# Project\n\n- Explain your reasoning in detail.\n- Use \x1b[31mtabs.\n',
    'ws/db/CLAUDE.md': 'Never run `git stash`.\n',
    'ws/db/a.sql': '',
  });

test('the text output has the four steps in order', () => {
  const { stdout, status } = createWorkspace().cli('why', 'short answers', 'db/a.sql');
  expect([status, stdout]).toEqual([
    0,
    `~/.claude/CLAUDE.md:1  Keep answers short.
  1. Loaded when Claude reads db/a.sql. User instructions.
  2. It is not in a stripped or truncated part. Survives compaction: Claude Code reads it again from disk.
  3. On the same subject in this context:
     CLAUDE.md:3  Explain your reasoning in detail.
  4. It competes with 3 other instructions.
     No deny rule follows from its wording. A hook could enforce it if a script can check it.
`,
  ]);
});

test('--json has absolute paths, lines from 1 and no display fields', () => {
  const { cli, at } = createWorkspace();
  const { json, stdout } = cli('why', 'short answers', '--json');
  expect(json()).toMatchObject({
    schemaVersion: 1,
    matches: [
      {
        path: at('home/.claude/CLAUDE.md'),
        line: 1,
        text: 'Keep answers short.',
        loaded: true,
        reason: 'user instructions',
      },
    ],
  });
  expect(json().matches[0].related).toEqual([
    { path: at('ws/CLAUDE.md'), line: 3, text: 'Explain your reasoning in detail.' },
  ]);
  expect(stdout).not.toContain('display');
});

test("explain's options select the context", () => {
  const { cli } = createWorkspace();
  const isLoaded = (...args) => cli('why', 'stash', '--json', ...args).json().matches[0].loaded;
  expect([isLoaded(), isLoaded('--cwd', 'db'), isLoaded('--cwd', 'db', '--subagent', 'Explore')]).toEqual([
    false,
    true,
    false,
  ]);
});

test('--text prints only the quotes, with terminal codes escaped', () => {
  expect(createWorkspace().cli('why', 'use 31mtabs', '--text').stdout).toBe('CLAUDE.md:4: Use \\u001b[31mtabs.\n');
});

test('without a match it names the file to add the instruction to', () => {
  const { stdout, status } = createWorkspace().cli('why', 'kubernetes manifests');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^No instruction matches.*\n.*add it to:\n {2}CLAUDE\.md {2}loads in every session\n/);
});

test('--pairs quotes both sides', () => {
  const { cli, at } = createWorkspace();
  expect(cli('why', '--pairs').stdout).toBe(
    '~/.claude/CLAUDE.md:1  Keep answers short.\nCLAUDE.md:3  Explain your reasoning in detail.\n',
  );
  expect(cli('why', '--pairs', 'db/a.sql', '--json').json().pairs).toMatchObject([
    { a: { line: 1 }, b: { path: at('ws/CLAUDE.md'), line: 3 } },
  ]);
});

test.each([
  [[], 'why requires TEXT'],
  [['never', 'run', 'stash'], 'Put TEXT in quotes'],
  [['stash', '--json', '--text'], 'cannot be combined'],
])('the arguments %j are an error', (args, message) => {
  expect(createWorkspace().cli('why', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
