// Fixes that take input, fixes with an effect, and renames.
import { expect, test } from 'vitest';
import { startServer } from './serve.ts';

const FILE = 'ws/CLAUDE.md';
const FILES = { [FILE]: '# Project\n\nBe brief.\n\n## Queries\n\nName every column.\n', 'ws/db/a.sql': '' };
const HEADING = { start: { line: 4, character: 3 }, end: { line: 4, character: 3 } };

test('a move is recomputed for the value that the user enters', async () => {
  const { client, at, getCodeActions } = await startServer(FILES);
  await client.waitUntilIdle();
  await client.openDocument(at(FILE));
  const { command } = (await getCodeActions(FILE, HEADING)).find(({ title }) => title.includes('a rule'));
  const { fixId } = command.arguments[0].input;
  const resolveFix = (value) => client.request('effectiveContext/resolveFix', { fixId, value });

  const fix = await resolveFix('db/**');
  expect([fix.disabledReason, fix.input]).toEqual([undefined, undefined]);
  expect(JSON.stringify(fix.edit)).toMatch(/paths:.*db\/\*\*.*Name every column/);
  expect((await resolveFix('')).disabledReason).toMatch(/pattern/i);
  await client.changeDocument(at(FILE), 'Be brief.\n');
  expect((await resolveFix('db/**')).disabledReason).toContain('has changed');
});

test('a client without prompts gets the proposed value, or a disabled action if there is none', async () => {
  const { client, getCodeActions } = await startServer(FILES, { options: null });
  await client.waitUntilIdle();
  expect(await getCodeActions(FILE, HEADING)).toMatchObject([
    { title: expect.stringContaining('a rule'), disabled: { reason: expect.stringContaining('needs a value') } },
    { title: expect.stringMatching(/a skill.*by itself/), edit: expect.anything() },
  ]);
});

test.each([{ hasCommands: true }, null])('a fix states what it activates (options: %j)', async (options) => {
  const settings = 'ws/.claude/settings.json';
  const files = { [settings]: '{ "permissions": { "defaultMode": "bypassPermissions" }, }' };
  const { client, getCodeActions } = await startServer(files, { options });
  await client.waitUntilIdle();
  const [{ title, isPreferred }] = await getCodeActions(settings);
  expect(title).toMatch(/bypassPermissions|defaultMode/);
  expect(isPreferred).toBeFalsy();
});

test.each([
  ['ws/docs/a.md', 'ws/docs/b.md', '@docs/b.md'],
  ['ws/docs', 'ws/manual', '@manual/a.md'],
  ['ws/other.md', 'ws/b.md', undefined],
])('renaming %s to %s updates the import', async (oldName, newName, expectedText) => {
  const { client, getUri } = await startServer({ [FILE]: 'See @docs/a.md\n', 'ws/docs/a.md': 'A.', 'ws/other.md': '' });
  const files = [{ oldUri: getUri(oldName), newUri: getUri(newName) }];
  const edit = await client.request('workspace/willRenameFiles', { files });
  expect(edit?.documentChanges).toEqual(
    expectedText && [
      {
        textDocument: { uri: getUri(FILE), version: null },
        edits: [expect.objectContaining({ newText: expectedText })],
      },
    ],
  );
  expect(client.serverCapabilities.workspace.fileOperations.willRename.filters).toHaveLength(1);
});

test('a move creates its file before all text edits, so that one Undo reverts both edits', async () => {
  const { client, at, getCodeActions } = await startServer(FILES);
  await client.waitUntilIdle();
  await client.openDocument(at(FILE));
  const { command } = (await getCodeActions(FILE, HEADING)).find(({ title }) => title.includes('a rule'));
  const { fixId } = command.arguments[0].input;
  const { edit } = await client.request('effectiveContext/resolveFix', { fixId, value: 'db/**' });
  expect(edit.documentChanges.map(({ kind = 'edit' }) => kind)).toEqual(['create', 'edit', 'edit']);
});
