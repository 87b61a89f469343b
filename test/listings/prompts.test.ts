import { expect, test } from 'vitest';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { getDeclarationSpan } from '../../server/src/claude-code/definitions/definition-document.ts';
import { createDocument, createPluginFiles, createProject } from './support.ts';

function createHookSettings(command, event = 'SessionStart') {
  return {
    'ws/.claude/settings.json': JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } }),
  };
}

test.each(['short', 'terse', 'short.md'])(
  'the output style %s is not found, and the right name is suggested',
  (name) => {
    const { getLaunch, getSpanText, fs } = createProject({
      'ws/.claude/output-styles/short.md': createDocument('name: Terse'),
      'ws/.claude/settings.json': JSON.stringify({ outputStyle: name }),
    });
    const { skipReason, declaration } = resolveContext(getLaunch()).prompts.at(-1);
    expect(skipReason).toEqual({ kind: 'not-found', similarName: 'Terse' });
    expect(getSpanText(declaration.path, getDeclarationSpan(fs, declaration))).toBe(`"${name}"`);
  },
);

test.each([
  ['cat notes.md', 'Notes.'],
  ['cat "$CLAUDE_PROJECT_DIR"/notes.md ~/mine.md', 'Notes.\nMine.'],
  ['cat gone.md notes.md 2>/dev/null || true', 'Notes.'],
  ["echo 'Use  $pnpm.'", 'Use  $pnpm.'],
  ['cat notes.md | head -1', null],
  ['cat $(ls)', null],
  ['cat $OTHER/notes.md', null],
  ['cat *.md', null],
  ['cat -n notes.md', null],
  ['cat notes.md\nrm notes.md', null],
  ['./start.sh', null],
])('the hook %j adds %j', async (command, text) => {
  const project = createProject({ ...createHookSettings(command), 'ws/notes.md': 'Notes.\n', 'home/mine.md': 'Mine.' });
  const { prompts, totals } = await project.getReport();
  expect(prompts).toMatchObject([{ kind: 'hook', name: 'SessionStart', text }]);
  expect(totals.unknownCount).toBe(text === null ? 1 : 0);
});

test('a hook that prints more than the limit has its file, size and limit', () => {
  const { getLaunch, at } = createProject({
    ...createHookSettings('cat notes.md'),
    'ws/notes.md': { repeat: 'line\n', times: 3000 },
  });
  expect(resolveContext(getLaunch()).prompts).toMatchObject([
    {
      sourceFiles: [at('ws/notes.md')],
      truncation: { fullLength: 14_999, limit: 10_000 },
      text: expect.stringMatching(/^(line\n){399}line$/),
    },
  ]);
});

test('a secret file that a hook prints is sized but withheld', async () => {
  const { getReport, getText } = createProject({ ...createHookSettings('cat .env'), 'ws/.env': 'A=internal\nB=2\n' });
  expect((await getReport()).prompts).toMatchObject([{ lines: 2, text: expect.stringContaining('hidden') }]);
  expect(await getText()).not.toContain('internal');
});

test('a tool hook with unknown output is not reported', async () => {
  const { getReport } = createProject(createHookSettings('prettier --write .', 'PostToolUse'));
  expect(await getReport({ filePath: 'ws/a.ts' })).toMatchObject({ prompts: [], notSent: [] });
});

test('MCP servers are named with unknown size, without their configuration', async () => {
  const server = { command: 'serve', env: { TOKEN: 'internal' } };
  const report = await createProject({
    ...createPluginFiles(),
    'market/kit/.mcp.json': JSON.stringify({ search: server }),
    'home/.claude.json': JSON.stringify({ mcpServers: { db: server, mail: server } }),
    'ws/.mcp.json': JSON.stringify({ mcpServers: { db: server, off: server } }),
    'ws/.claude/settings.json': '{"disabledMcpjsonServers": ["off"]}',
  }).getReport();
  expect(report.prompts.map(({ name, layer, tokens }) => [name, layer, tokens])).toEqual([
    ['plugin:kit:search', 'plugin', null],
    ['mail', 'user', null],
    ['db', 'project', null],
  ]);
  expect(report.notSent.map(({ name, cause }) => [name, cause.kind])).toEqual([
    ['off', 'setting'],
    ['db', 'name-taken'],
  ]);
  expect(JSON.stringify(report)).not.toContain('internal');
});

test.each([
  ['./start.sh --token s3cr3tvalue', './start.sh'],
  ['node "$CLAUDE_PROJECT_DIR"/hooks/start.mjs s3cr3t', '$CLAUDE_PROJECT_DIR/hooks/start.mjs'],
  ['TOKEN=s3cr3t curl -u me:s3cr3t https://example.com/s3cr3t', 'curl -u'],
  ['TOKEN="a s3cr3t" notify', 'notify'],
  ['"$CLAUDE_PROJECT_DIR/bin/notify" s3cr3t', '$CLAUDE_PROJECT_DIR/bin/notify'],
])('the hook %s is identified without its argument values', async (command, expectedName) => {
  const { prompts } = await createProject(createHookSettings(command)).getReport();
  expect(prompts[0].reason).toBe(`project hook that runs ${expectedName}`);
});
