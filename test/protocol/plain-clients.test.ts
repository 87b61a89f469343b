// Editors other than VS Code, which lack the extension's commands and some capabilities.
import { expect, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { createRule } from '../support/tree.ts';
import { CAPABILITIES } from './client.ts';
import { startServer } from './serve.ts';

const PLAIN = {
  options: null,
  capabilities: { ...CAPABILITIES, workspace: { workspaceEdit: CAPABILITIES.workspace.workspaceEdit } },
};
const findAction = async ({ getCodeActions }, name, title) =>
  (await getCodeActions(name)).find((action) => action.title.includes(title));
const applyEdits = (text, edits) => TextDocument.applyEdits(TextDocument.create('', '', 0, text), edits);

test('a change of encoding is disabled', async () => {
  const server = await startServer(
    { 'ws/CLAUDE.md': { base64: Buffer.from('\uFEFFHi', 'utf16le').toString('base64') } },
    PLAIN,
  );
  await server.client.openDocument(server.at('ws/CLAUDE.md'), 'Hi');
  const { edit, disabled } = await findAction(server, 'ws/CLAUDE.md', 'UTF-8');
  expect([edit, disabled.reason]).toEqual([undefined, expect.stringContaining('Save the file as UTF-8')]);
});

test('a fix is disabled for an open document whose file has changed on disk', async () => {
  const server = await startServer({ 'ws/CLAUDE.md': '# Title\n\n(@a.md)\n', 'ws/a.md': 'A' }, PLAIN);
  await server.client.openDocument(server.at('ws/CLAUDE.md'));
  const [{ textDocument }] = (await findAction(server, 'ws/CLAUDE.md', 'Write it as')).edit.documentChanges;
  expect(textDocument.version).toBe(0);
  server.write('ws/CLAUDE.md', '(@a.md)\n');
  const { edit, disabled } = await findAction(server, 'ws/CLAUDE.md', 'Write it as');
  expect([edit, disabled.reason]).toEqual([undefined, expect.stringContaining('changed on disk')]);
});

test('edit ranges count a byte order mark that the client sends', async () => {
  const text = '\uFEFF见 (@a.md) now\n';
  const server = await startServer({ 'ws/CLAUDE.md': text, 'ws/a.md': 'A' }, PLAIN);
  await server.client.openDocument(server.at('ws/CLAUDE.md'), text);
  const [{ edits }] = (await findAction(server, 'ws/CLAUDE.md', 'Write it as')).edit.documentChanges;
  expect(applyEdits(text, edits)).toBe('\uFEFF见 ( @a.md) now\n');
});

test('a file keeps its warnings when the client encodes its URI differently', async () => {
  const { client, getUri, getWarningCodes } = await startServer({ 'ws/(café)/CLAUDE.md': '@gone.md' }, PLAIN);
  expect(await getWarningCodes('ws/(café)/CLAUDE.md')).toEqual(['import-not-found']);
  const clientUri = getUri('ws/(café)/CLAUDE.md').replace('%28caf%C3%A9%29', '(caf%c3%a9)');
  const getLastPublished = async () => {
    await client.waitUntilIdle();
    return client.notifications.findLast(({ method }) => method === 'textDocument/publishDiagnostics').params;
  };
  const textDocument = { uri: clientUri, languageId: 'markdown', version: 0, text: '@gone.md' };
  await client.notify('textDocument/didOpen', { textDocument });
  expect(await getLastPublished()).toMatchObject({ uri: clientUri, diagnostics: [{ code: 'import-not-found' }] });
  await client.notify('textDocument/didClose', { textDocument });
  expect(await getLastPublished()).toMatchObject({
    uri: getUri('ws/(café)/CLAUDE.md'),
    diagnostics: [{ code: 'import-not-found' }],
  });
});

test('without file events, opening a rule indexes new files and keeps the indexed dependencies', async () => {
  const [RULE, FOREIGN] = ['ws/.claude/rules/a.md', 'ws/node_modules/a/CLAUDE.md'];
  const { client, at, write, getWarningCodes } = await startServer(
    { [RULE]: createRule('src/*.py'), [FOREIGN]: 'Theirs.' },
    PLAIN,
  );
  expect(await getWarningCodes(RULE)).toEqual(['pattern-matches-nothing']);
  write('ws/src/a.py', '');
  await client.openDocument(at(RULE));
  expect(await getWarningCodes(RULE)).toEqual([]);
  expect(await getWarningCodes(FOREIGN)).toEqual(['foreign-instructions']);
});

test('without file events, a change to a known file is detected', async () => {
  const { client, write, getWarningCodes } = await startServer({ 'ws/pkg/CLAUDE.md': 'A.' }, PLAIN);
  await client.waitUntilIdle();
  const published = client.waitForNotification('textDocument/publishDiagnostics');
  write('ws/pkg/CLAUDE.md', 'See @./gone.md');
  await published;
  expect(await getWarningCodes('ws/pkg/CLAUDE.md')).toEqual(['import-not-found']);
});

test.each([
  ['paths:\n  - ', '@types', 'paths:\n  - "@types/**"'],
  ['paths: src/**, ', '.ts', 'paths: src/**, **/*.ts'],
  ['paths: [', '.ts', 'paths: ["**/*.ts"'],
  ['paths: ["a", "my docs/', '.ts', 'paths: ["a", "my docs/**/*.ts"'],
  ['paths: "src/*.{ts,', '', undefined],
])('completion after %j keeps the YAML valid', async (typed, label, expected) => {
  const RULE = 'ws/.claude/rules/a.md';
  const { client, at, rescan } = await startServer({ [RULE]: 'A', 'ws/@types/a.ts': '', 'ws/my docs/a.ts': '' }, PLAIN);
  await rescan();
  const text = `---\n${typed}\n---\nA`;
  await client.openDocument(at(RULE), text);
  const position = TextDocument.create('', '', 0, text).positionAt(4 + typed.length);
  const item = (await client.requestAt('textDocument/completion', at(RULE), position)).find((candidate) =>
    candidate.label.includes(label),
  );
  expect(item && applyEdits(text, [item.textEdit]).slice(4, -6)).toBe(expected);
});
