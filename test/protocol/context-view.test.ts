// The rows of the Effective Context view.
import { expect, test } from 'vitest';
import { CLAUDE_CODE_VERSION } from '../../server/src/model/version.ts';
import { flattenRows, startServer } from './serve.ts';

test('a conflict appears in the rows and in the status once the server is idle', async () => {
  const { client, getView } = await startServer({ 'ws/CLAUDE.md': 'Use pnpm.', 'ws/api/CLAUDE.md': 'Use npm.' });
  await getView('ws/api/a.ts');
  await client.waitUntilIdle();
  const { rows, status } = await getView('ws/api/a.ts');
  expect(rows.filter(({ label }) => /conflict/i.test(label))).toMatchObject([{ icon: 'warning' }]);
  expect(status.text).toMatch(/tokens · 1 conflict$/);
});

test('the tooltips name the modelled Claude Code version', async () => {
  const { rows, status } = await (await startServer({ 'ws/CLAUDE.md': 'A.' })).getView();
  for (const { tooltip } of [rows.find(({ icon }) => icon === 'terminal'), status])
    expect(tooltip).toContain(`Claude Code ${CLAUDE_CODE_VERSION}`);
});

test('no row quotes a key', async () => {
  const key = `ghp_${'aB3dE6gH9jK2'.repeat(3)}`;
  const { client } = await startServer({ 'ws/node_modules/a/CLAUDE.md': `Always log in with ${key} first.` });
  await client.waitUntilIdle();
  const json = JSON.stringify((await client.request('effectiveContext/workspace', {})).rows);
  expect(json).toContain('Always log in with');
  expect(json).not.toContain(key.slice(4));
});

test('an AGENTS.md that a CLAUDE.md links to counts as loaded, and another does not', async () => {
  const { client, at, getUri, getView } = await startServer({
    'ws/CLAUDE.md': 'Root.',
    'ws/AGENTS.md': 'For other tools.',
    'ws/api/AGENTS.md': 'Shared.',
    'ws/api/CLAUDE.md': { link: 'AGENTS.md' },
  });
  const { id } = (await getView('ws/api/a.ts')).rows.find(({ label }) => label === 'Not loaded');
  expect((await getView('ws/api/a.ts', { parent: id })).rows).toMatchObject([{ label: 'AGENTS.md' }]);

  await client.openDocument(at('ws/api/AGENTS.md'));
  const textDocument = { uri: getUri('ws/api/AGENTS.md') };
  const [lens] = await client.request('textDocument/codeLens', { textDocument });
  expect(lens.command.title).toMatch(/^1 of 200 lines.*, as api\/CLAUDE\.md$/);
  const hover = await client.request('textDocument/hover', { textDocument, position: { line: 0, character: 1 } });
  expect(hover.contents.value).toMatch(/^\*\*Loads when/);
  const explanation = await client.request('effectiveContext/why', {
    uri: getUri('ws/api/a.ts'),
    target: textDocument.uri,
  });
  expect(explanation.message).toBe('api/AGENTS.md is loaded when Claude reads api/a.ts, as api/CLAUDE.md.');

  await client.waitUntilIdle();
  const { rows } = await client.request('effectiveContext/workspace', {});
  expect(rows.find(({ label }) => label === 'Nested')).toMatchObject({ description: '2 tokens · 1 file' });
});

test('a symlink target that is open gets the findings and fixes of the symlink', async () => {
  const { client, at, getUri, getWarningCodes } = await startServer({
    'ws/AGENTS.md': 'Shared.',
    'ws/CLAUDE.md': { link: 'AGENTS.md' },
    'ws/a.md': 'A',
  });
  await client.openDocument(at('ws/AGENTS.md'), 'Unsaved (@a.md)');
  expect(await getWarningCodes('ws/AGENTS.md')).toEqual(['import-ignored']);
  const diagnostics = client.getDiagnostics(at('ws/AGENTS.md'));
  const params = { range: diagnostics[0].range, context: { diagnostics } };
  const actions = JSON.stringify(
    await client.requestAt('textDocument/codeAction', at('ws/AGENTS.md'), undefined, params),
  );
  expect([actions.includes('Write it as @a.md'), actions.includes(getUri('ws/CLAUDE.md'))]).toEqual([true, false]);
});

test.each(['keep', 'exclude', 'include'])('%s offers no fix without a target', async (action) => {
  const { client, getUri } = await startServer({
    'ws/.claude/settings.json': '{ "claudeMdExcludes": ["**/node_modules/b/**"] }',
    'ws/node_modules/a/CLAUDE.md': 'Use Bun.',
    'ws/node_modules/b/CLAUDE.md': 'Use Yarn.',
  });
  const getFixes = (target?) => client.request('effectiveContext/plans', { action, target });
  expect(await getFixes(getUri(`ws/node_modules/${action === 'include' ? 'b' : 'a'}`))).not.toEqual([]);
  expect(await getFixes()).toEqual([]);
  expect(await getFixes('untitled:Untitled-1')).toEqual([]);
});

test('skills and hooks have rows, and the total equals that of explain', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: './print-status' }] }] };
  const { getView, cli } = await startServer({
    'ws/.claude/skills/release/SKILL.md': '---\ndescription: Releases the shop.\n---\nTag it.\n',
    'home/.claude/settings.json': JSON.stringify({ hooks }, undefined, 2),
  });
  const { rows, status } = await getView();
  const groups = flattenRows(rows).filter(({ label }) => label === 'Skills' || label === 'Hooks');
  const views = await Promise.all(groups.map(({ id }) => getView(undefined, { parent: id })));
  const leafRows = views.flatMap((view) => view.rows);
  expect(leafRows).toMatchObject([{ label: 'release' }, { label: 'SessionStart', range: { start: { line: 5 } } }]);
  expect(status.text).toContain(`${cli('explain', '--json').json().totals.tokens} tokens`);
});
