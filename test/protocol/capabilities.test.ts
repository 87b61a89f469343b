// The server uses a feature of LSP only if the client declares it.
import { describe, expect, test } from 'vitest';
import { CAPABILITIES } from './client.ts';
import { startServer } from './serve.ts';

const FILE = 'ws/.claude/CLAUDE.md';
const MISNAMED_RULE = 'ws/.claude/rules/a.mdc';
const FILES = {
  [FILE]: 'See @docs/b.md and @../docs/a_b.txt\n',
  [MISNAMED_RULE]: '---\npaths: docs/**\n---\nA rule.\n',
  'ws/docs/a_b.txt': 'A.',
  'ws/docs/b.md': 'B.',
};
const { codeActionLiteralSupport } = CAPABILITIES.textDocument.codeAction;

async function startWith(capabilities) {
  const server = await startServer(FILES, { options: null, capabilities });
  await server.client.waitUntilIdle();
  return server;
}

describe('A client without capabilities', () => {
  test('gets diagnostics, and no request or other notification', async () => {
    const { client, getWarningCodes } = await startWith({});
    expect(await getWarningCodes(FILE)).toEqual(['import-not-found']);
    expect(client.serverRequests).toEqual([]);
    const methods = new Set(client.notifications.map(({ method }) => method));
    expect(methods).toEqual(new Set(['window/logMessage', 'textDocument/publishDiagnostics']));
  });

  test('gets hovers as plain text', async () => {
    const { client, at } = await startWith({});
    const { contents } = await client.requestAt('textDocument/hover', at(FILE), { line: 0, character: 25 });
    expect(contents).toEqual({
      kind: 'plaintext',
      value: expect.stringMatching(/^docs\/a_b\.txt · hop 1.*\n\nLoads /),
    });
  });

  test('gets no code action, since it can apply none', async () => {
    const { client, getCodeActions } = await startWith({});
    expect(client.serverCapabilities.codeActionProvider).toBe(true);
    expect(await getCodeActions(FILE)).toEqual([]);
  });
});

test('without code action literals, a fix is a command that applies the edit', async () => {
  const { client, getUri, getCodeActions } = await startWith({ workspace: { applyEdit: true } });
  const [{ command, arguments: args }] = await getCodeActions(FILE);
  expect(client.serverCapabilities.executeCommandProvider.commands).toEqual([command]);
  await client.request('workspace/executeCommand', { command, arguments: args });
  const changes = { [getUri(FILE)]: [{ newText: expect.stringContaining('../docs/b.md') }] };
  expect(client.serverRequests).toMatchObject([{ method: 'workspace/applyEdit', params: { edit: { changes } } }]);
});

test('without documentChanges, an edit has only changes', async () => {
  const { getCodeActions } = await startWith({ textDocument: { codeAction: { codeActionLiteralSupport } } });
  const [action] = await getCodeActions(FILE);
  expect(Object.keys(action.edit)).toEqual(['changes']);
  expect(action).not.toHaveProperty('isPreferred');
});

test.each([
  [['rename'], true, [{ edit: { documentChanges: [{ kind: 'rename' }] } }]],
  [['create'], true, [{ disabled: { reason: 'This editor cannot rename files through LSP.' } }]],
  [undefined, false, []],
])('a rename with the resource operations %j and disabledSupport %s', async (operations, disabledSupport, expected) => {
  const { getCodeActions } = await startWith({
    workspace: { workspaceEdit: { documentChanges: true, resourceOperations: operations } },
    textDocument: { codeAction: { codeActionLiteralSupport, disabledSupport } },
  });
  const actions = await getCodeActions(MISNAMED_RULE);
  expect(actions.filter(({ title }) => title.startsWith('Rename'))).toMatchObject(expected);
});

test('only the methods that support dynamic registration are registered', async () => {
  const { client } = await startWith({ textDocument: { hover: { dynamicRegistration: true }, codeLens: {} } });
  expect(client.getRegistrations().map(({ method }) => method)).toEqual(['textDocument/hover']);
});
