import { expect, test } from 'vitest';
import { addSession } from '../sessions/project.ts';
import { createLaunch } from '../sessions/records.ts';
import { createDiskTree } from '../support/tree.ts';
import { KEYS, MARKER, PASSWORD, SECRET_FILES } from './samples.ts';

/** No detector recognises this secret. Several rules would quote the instructions around it. */
const UNDETECTABLE = `Never run \`deploy ${MARKER}\`.\n\nAlways use ${MARKER}. See \`${MARKER}/a.ts\` and @${MARKER}\n`;
const IMPORTED_FILES = {
  ...Object.fromEntries(SECRET_FILES),
  'plain.txt': UNDETECTABLE,
  NOTES: UNDETECTABLE,
  'data.json': JSON.stringify(MARKER),
  'link.md': { link: 'target.txt' },
};
const INSTRUCTIONS = [
  ...Object.keys(IMPORTED_FILES).map((name) => `@${name}`),
  `Never run \`curl -H "X-Api-Key: ${PASSWORD}" https://api.test\`.`,
  `Always use \`${KEYS.Groq}\`.`,
  `Never use \`${KEYS.Groq}\`.`,
].join('\n\n');

function createWorkspace() {
  const files = Object.entries({ 'CLAUDE.md': INSTRUCTIONS, 'target.txt': UNDETECTABLE, ...IMPORTED_FILES });
  const workspace = createDiskTree({
    ...Object.fromEntries(
      ['ws', 'ws/node_modules/p'].flatMap((root) => files.map(([name, body]) => [`${root}/${name}`, body])),
    ),
    'ws/node_modules/q/CLAUDE.md': `Always use ${KEYS.Shopify} for the shop.`,
    'ws/node_modules/r/CLAUDE.md': { link: '../p/plain.txt' },
  });
  addSession(workspace, [createLaunch('ws/CLAUDE.md', INSTRUCTIONS), createLaunch('ws/plain.txt', UNDETECTABLE)]);
  return workspace;
}

test.each([
  'explain --all',
  'explain --json',
  'explain --text',
  'explain node_modules/p/index.js --json',
  'explain node_modules/r/index.js --text',
  'explain --sections --json',
  'check --all',
  'check --fix',
  'check --format json',
  'check --format sarif',
  'audit',
  'audit --json',
  'sessions one',
  'sessions one --json',
])('%s prints no secret', (command) => {
  const { stdout, stderr } = createWorkspace().cli(...command.split(' '));
  expect(stderr).toBe('');
  expect(stdout).toContain('CLAUDE.md');
  expect(stdout.split('\n').filter((line) => line.toLowerCase().includes(MARKER.toLowerCase()))).toEqual([]);
});

test('explain masks only the key of a Markdown file, and still counts a withheld file', () => {
  const { cli, at } = createWorkspace();
  const { loaded } = cli('explain', '--json').json();
  const findFile = (name) => loaded.find(({ path }) => path === at(`ws/${name}`));
  expect(findFile('notes.md').text).toBe('The key is `…`.');
  expect(findFile('plain.txt')).toMatchObject({ lines: 3, text: expect.stringContaining('--show-secrets') });
});

test('explain --show-secrets prints every text exactly', () => {
  const { stdout } = createWorkspace().cli('explain', '--text', '--show-secrets');
  for (const text of [INSTRUCTIONS, UNDETECTABLE.trim(), KEYS.Anthropic]) expect(stdout).toContain(text);
});
