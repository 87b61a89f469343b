import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { toUri } from './client.ts';
import { flattenRows, startServer } from './serve.ts';

const [CREATED, CHANGED, DELETED] = [1, 2, 3];

describe('A response', () => {
  test('includes and marks unsaved edits until the document closes', async () => {
    const { client, at, getLoadedLabels, getView } = await startServer({
      'ws/.claude/rules/api.md': createRule('api/**'),
    });
    const file = at('ws/.claude/rules/api.md');
    await client.openDocument(file);
    expect(await getLoadedLabels('ws/web/a.ts')).toEqual([]);

    await client.changeDocument(file, createRule('web/**'));
    expect(await getLoadedLabels('ws/web/a.ts')).toEqual(['.claude/rules/api.md']);
    const row = flattenRows((await getView('ws/web/a.ts')).rows).find(({ label }) => label.endsWith('api.md'));
    expect(row.description).toContain('unsaved');

    await client.closeDocument(file);
    expect(await getLoadedLabels('ws/web/a.ts')).toEqual([]);
  });

  test('is not marked unsaved once the edit is undone', async () => {
    const { client, at, getAssembledText } = await startServer({ 'ws/CLAUDE.md': '\uFEFFOne.\r\n' });
    await client.openDocument(at('ws/CLAUDE.md'));
    await client.changeDocument(at('ws/CLAUDE.md'), 'Two.\r\n');
    expect(await getAssembledText()).toMatch(/unsaved[^]*Two/);
    await client.changeDocument(at('ws/CLAUDE.md'), 'One.\r\n');
    expect(await getAssembledText()).not.toContain('unsaved');
  });

  test('is not marked unsaved once the disk has the same text, even without a didSave notification', async () => {
    const { client, at, getAssembledText, write } = await startServer({ 'ws/CLAUDE.md': 'One.\n' });
    await client.openDocument(at('ws/CLAUDE.md'));
    await client.changeDocument(at('ws/CLAUDE.md'), 'Two.\n');
    expect(await getAssembledText()).toContain('unsaved');
    write('ws/CLAUDE.md', 'Two.\n');
    expect(await getAssembledText()).not.toContain('unsaved');
  });

  test('counts a document whose file does not exist yet', async () => {
    const { client, at, getLoadedLabels } = await startServer({});
    await client.openDocument(at('ws/.claude/rules/new.md'), 'New.');
    expect(await getLoadedLabels()).toEqual(['.claude/rules/new.md']);
  });

  test('ignores the text of a document while the client reports that it is not dirty', async () => {
    const { client, at, getLoadedLabels } = await startServer({});
    const file = at('ws/.claude/rules/deleted.md');
    const sendState = (isDirty) => client.notify('effectiveContext/dirtyState', { uri: toUri(file), isDirty });
    await sendState(true);
    await client.openDocument(file, 'Old.');
    await sendState(false);
    expect(await getLoadedLabels()).toEqual([]);
    await sendState(true);
    expect(await getLoadedLabels()).toEqual(['.claude/rules/deleted.md']);
  });

  test('is never stale, even without file events', async () => {
    const { at, write, getLoadedLabels, getAssembledText } = await startServer({ 'ws/CLAUDE.md': 'Aaa.' });
    expect(await getAssembledText('ws/a/b/c.ts')).toContain('Aaa.');
    write('ws/CLAUDE.md', 'Bbb.');
    expect(await getAssembledText('ws/a/b/c.ts')).toContain('Bbb.');

    write('ws/a/b/CLAUDE.md', 'Nested.');
    write('home/.claude/rules/mine.md', 'Mine.');
    expect(await getLoadedLabels('ws/a/b/c.ts')).toEqual(['~/.claude/rules/mine.md', 'CLAUDE.md', 'a/b/CLAUDE.md']);

    fs.renameSync(at('ws/a'), at('ws/z'));
    write('home/.claude/settings.json', '{"claudeMdExcludes":["**/mine.md"]}');
    expect(await getLoadedLabels('ws/a/b/c.ts')).toEqual(['CLAUDE.md']);
  });

  test('is invalidated by a notification when a file outside the workspace appears', async () => {
    const { client, write, getView, rescan, getLoadedLabels } = await startServer({ 'ws/CLAUDE.md': 'A.' });
    await rescan();
    await getView('ws/a.ts');
    await client.waitUntilIdle();
    const changed = client.waitForNotification('effectiveContext/changed');
    write('home/.claude/CLAUDE.md', 'Mine.');
    await changed;
    expect(await getLoadedLabels()).toEqual(['~/.claude/CLAUDE.md', 'CLAUDE.md']);
  });
});

describe('The index', () => {
  test('reports its progress, and publishes findings for files that are not open', async () => {
    const { client, getWarningCodes } = await startServer({ 'ws/pkg/CLAUDE.md': 'See @./gone.md\n' });
    expect(await getWarningCodes('ws/pkg/CLAUDE.md')).toEqual(['import-not-found']);
    const progress = client.notifications.filter(({ method }) => method === '$/progress');
    expect(progress.map(({ params }) => params.value.kind)).toEqual(['begin', 'end']);
  });

  test('follows files that are created, modified and deleted', async () => {
    const { client, at, write, getWarningCodes, rescan } = await startServer({ 'ws/CLAUDE.md': 'A.' });
    await rescan();
    write('ws/a/b/c/CLAUDE.md', 'See @./gone.md\n');
    // Editors report only the first of several new directories.
    await client.sendFileEvents({ path: at('ws/a'), type: CREATED });
    expect(await getWarningCodes('ws/a/b/c/CLAUDE.md')).toEqual(['import-not-found']);

    write('ws/a/b/c/CLAUDE.md', 'Fine.\n');
    await client.sendFileEvents({ path: at('ws/a/b/c/CLAUDE.md'), type: CHANGED });
    expect(await getWarningCodes('ws/a/b/c/CLAUDE.md')).toEqual([]);

    write('ws/a/b/c/CLAUDE.md', 'See @./gone.md\n');
    await client.sendFileEvents({ path: at('ws/a/b/c/CLAUDE.md'), type: CHANGED });
    expect(await getWarningCodes('ws/a/b/c/CLAUDE.md')).toEqual(['import-not-found']);

    fs.rmSync(at('ws/a'), { recursive: true });
    await client.sendFileEvents({ path: at('ws/a'), type: DELETED });
    await client.waitUntilIdle();
    expect(client.getAllDiagnostics()).toEqual({});
  });

  test.each(['ws/a', 'ws/a/CLAUDE.md'])('finds a new file, though %s was only reported as changed', async (name) => {
    const { client, at, write, getWarningCodes, rescan } = await startServer({ 'ws/a/x.ts': '' });
    await rescan();
    write('ws/a/CLAUDE.md', 'See @./gone.md\n');
    await client.sendFileEvents({ path: at(name), type: CHANGED });
    expect(await getWarningCodes('ws/a/CLAUDE.md')).toEqual(['import-not-found']);
  });

  test('clears a finding that a new file resolves', async () => {
    const { client, at, write, getWarningCodes } = await startServer({
      'ws/.claude/rules/api.md': createRule('api/**'),
      'ws/a.ts': '',
    });
    expect(await getWarningCodes('ws/.claude/rules/api.md')).toEqual(['pattern-matches-nothing']);
    write('ws/api/a.ts', '');
    await client.sendFileEvents({ path: at('ws/api/a.ts'), type: CREATED });
    expect(await getWarningCodes('ws/.claude/rules/api.md')).toEqual([]);
  });

  test('scans once for an install of 50,000 files', async () => {
    const { client, at, write, getWarningCodes, rescan } = await startServer({
      'ws/package.json': '{"dependencies":{"dep":"1"}}',
    });
    await rescan();
    const countScans = () => client.notifications.filter(({ params }) => params?.value?.kind === 'begin').length;
    const initialCount = countScans();
    write('ws/node_modules/dep/package.json', '{"name":"dep","version":"1.0.0"}');
    write('ws/node_modules/dep/CLAUDE.md', 'Always use Bun.');
    const createBatch = (n) =>
      Array.from({ length: 500 }, (_, i) => ({ path: at(`ws/node_modules/${n}/${i}`), type: 1 }));
    await Promise.all(
      Array.from({ length: 100 }, (_, n) => createBatch(n)).map((events) => client.sendFileEvents(events)),
    );
    expect(await getWarningCodes('ws/package.json')).toEqual(['foreign-instructions']);
    expect(countScans() - initialCount).toBe(1);
  });

  test('shows advice for open files only', async () => {
    const { client, at } = await startServer({ 'ws/CLAUDE.md': '- Write clean code.\n' });
    const getCodes = async () => {
      await client.waitUntilIdle();
      return client.getDiagnostics(at('ws/CLAUDE.md')).map(({ code }) => code);
    };
    expect(await getCodes()).toEqual([]);
    await client.openDocument(at('ws/CLAUDE.md'));
    expect(await getCodes()).toEqual(['vague-instruction']);
    await client.closeDocument(at('ws/CLAUDE.md'));
    expect(await getCodes()).toEqual([]);
  });
});

test('the diagnostics of an edit use the current disk, even without file events', async () => {
  const { client, at, getUri, write } = await startServer({ 'ws/CLAUDE.md': 'See @a.md' });
  await client.openDocument(at('ws/CLAUDE.md'));
  await client.waitUntilIdle();
  write('ws/a.md', 'A.');
  const published = client.waitForNotification('textDocument/publishDiagnostics');
  await client.changeDocument(at('ws/CLAUDE.md'), 'Read @a.md');
  expect(await published).toEqual({ uri: getUri('ws/CLAUDE.md'), diagnostics: [] });
});
