import { describe, expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { startServer } from './serve.ts';

const createPosition = (line, character) => ({ line, character });
const createRange = (line, start, end) => ({ start: createPosition(line, start), end: createPosition(line, end) });
const FILES = {
  'ws/CLAUDE.md': '\uFEFF# 规则\r\n\r\n😀\t@docs/style.txt and @alice\r\n\r\n<!-- note -->\r\n',
  'ws/docs/style.txt': 'One.\nTwo.\n',
  'ws/pkg/CLAUDE.md': '@../docs/style.txt\n',
  'ws/.claude/rules/api.md': createRule('src/api/**', '**/*.sql'),
  'ws/.claude/settings.json': '{ "claudeMdExcludes": ["**/old/**"] }',
  'ws/old/CLAUDE.md': 'Old.',
  'ws/src/api/orders.ts': '',
  'ws/src/web/page.tsx': '',
  'ws/db/a.sql': '',
  'ws/.env': 'KEY=1',
};

async function startIndexedServer() {
  const server = await startServer(FILES);
  await server.client.waitUntilIdle();
  const request = (method, name, ...args) =>
    server.client.requestAt(`textDocument/${method}`, server.at(name), ...args);
  return { ...server, request };
}

describe('An import', () => {
  test('is a link with an exact range, and has a definition', async () => {
    const { request, getUri } = await startIndexedServer();
    expect(await request('documentLink', 'ws/CLAUDE.md')).toEqual([
      { range: createRange(2, 3, 18), target: getUri('ws/docs/style.txt') },
    ]);
    expect(await request('definition', 'ws/CLAUDE.md', createPosition(2, 6))).toMatchObject({
      uri: getUri('ws/docs/style.txt'),
    });
    expect(await request('definition', 'ws/CLAUDE.md', createPosition(2, 26))).toBeNull();
  });

  test('has its importers as references', async () => {
    const { request, getUri } = await startIndexedServer();
    expect(await request('references', 'ws/docs/style.txt', createPosition(0, 0), { context: {} })).toEqual([
      { uri: getUri('ws/CLAUDE.md'), range: createRange(2, 3, 18) },
      { uri: getUri('ws/pkg/CLAUDE.md'), range: createRange(0, 0, 18) },
    ]);
  });

  test('has a hover and a lens with its size', async () => {
    const { request } = await startIndexedServer();
    expect((await request('hover', 'ws/CLAUDE.md', createPosition(2, 6))).contents.value).toContain('2 lines');
    const lens = (await request('codeLens', 'ws/CLAUDE.md')).find(({ range }) => range.start.line === 2);
    expect(lens.command.title).toContain('2 lines');
  });

  test('makes the server register the imported document with the client', async () => {
    const { client, at } = await startIndexedServer();
    const patterns = client
      .getRegistrations()
      .filter(({ method }) => method === 'textDocument/didChange')
      .flatMap(({ registerOptions }) => registerOptions.documentSelector.map(({ pattern }) => pattern));
    expect(patterns).toEqual([at('ws/docs/style.txt')]);
  });

  test('is completed from the directory from which Claude Code resolves it, without secrets', async () => {
    const { request, client, at } = await startIndexedServer();
    await client.openDocument(at('ws/pkg/CLAUDE.md'), '@../\n@../docs/s');
    const getLabels = async (...args) =>
      (await request('completion', 'ws/pkg/CLAUDE.md', createPosition(...args))).map(({ label }) => label);
    expect(await getLabels(0, 4)).toEqual(expect.arrayContaining(['docs/', 'CLAUDE.md']));
    expect(await getLabels(0, 4)).not.toContain('.env');
    expect(await getLabels(1, 10)).toEqual(['style.txt']);
  });
});

describe('A rule', () => {
  test('shows the number of matching files, and lists them', async () => {
    const { request, client, getUri } = await startIndexedServer();
    const titles = (await request('codeLens', 'ws/.claude/rules/api.md')).map(({ command }) => command.title);
    expect(titles).toContainEqual(expect.stringContaining('2 files'));
    const matches = await client.request('effectiveContext/matches', { uri: getUri('ws/.claude/rules/api.md') });
    expect(matches.map(({ label }) => label)).toEqual(['db/a.sql', 'src/api/orders.ts']);
  });

  test('shows what one pattern matches', async () => {
    const { request } = await startIndexedServer();
    const { value } = (await request('hover', 'ws/.claude/rules/api.md', createPosition(3, 7))).contents;
    expect(value).toMatch(/a\\?\.sql/);
    expect(value).not.toContain('orders');
  });

  test('has its patterns completed, in quotes where YAML needs them', async () => {
    const { request, client, at } = await startIndexedServer();
    await client.openDocument(at('ws/.claude/rules/api.md'), '---\npaths:\n  - \n  - "src/"\n---\nA.');
    const getTexts = async (...args) =>
      (await request('completion', 'ws/.claude/rules/api.md', createPosition(...args))).map(
        ({ textEdit }) => textEdit.newText,
      );
    expect(await getTexts(2, 4)).toEqual(expect.arrayContaining(['src/**', '"**/*.sql"']));
    expect(await getTexts(3, 9)).toEqual(expect.arrayContaining(['src/api/**', 'src/**/*.tsx']));
  });
});

test('the hover of an exclude pattern lists the files that it removes', async () => {
  const { request } = await startIndexedServer();
  expect((await request('hover', 'ws/.claude/settings.json', createPosition(0, 27))).contents.value).toMatch(
    /old\\?\/CLAUDE/,
  );
});

test('the hover of an exclude pattern resolves symlinks', async () => {
  const { client, at, rescan } = await startServer({
    via: { link: 'ws' },
    'ws/old/CLAUDE.md': 'Old.',
    'ws/.claude/settings.json': '{ "claudeMdExcludes": ["${ROOT}/via/old/CLAUDE.md"] }',
  });
  await rescan();
  const { contents } = await client.requestAt(
    'textDocument/hover',
    at('ws/.claude/settings.json'),
    createPosition(0, 27),
  );
  expect(contents.value).toContain('Removes 1 file');
});

test('text that never reaches the model is marked', async () => {
  const { client, getUri } = await startIndexedServer();
  expect(await client.request('effectiveContext/unsent', { uri: getUri('ws/CLAUDE.md') })).toEqual([
    createRange(4, 0, 13),
  ]);
});

test('a finding appears and disappears as the user types', async () => {
  const { client, at, getWarningCodes } = await startIndexedServer();
  await client.openDocument(at('ws/CLAUDE.md'));
  await client.changeDocument(at('ws/CLAUDE.md'), 'x', createRange(2, 9, 10));
  expect(await getWarningCodes('ws/CLAUDE.md')).toEqual(['import-not-found']);
  expect(client.getDiagnostics(at('ws/CLAUDE.md'))[0].range).toEqual(createRange(2, 3, 18));
  await client.changeDocument(at('ws/CLAUDE.md'), 's', createRange(2, 9, 10));
  expect(await getWarningCodes('ws/CLAUDE.md')).toEqual([]);
});
