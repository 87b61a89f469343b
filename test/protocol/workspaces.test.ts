// The kinds of editor window, and their settings.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { createDiskTree } from '../support/tree.ts';
import { startServer, startServerOn } from './serve.ts';

test('each directory of a multi-root workspace is its own launch directory', async () => {
  const files = { 'one/CLAUDE.md': 'One. @./gone.md', 'two/CLAUDE.md': 'Two. @./gone.md' };
  const { client, getUri, getAssembledText, getWarningCodes } = await startServer(files, {
    git: ['one', 'two'],
    directories: ['one'],
  });
  const changeDirectories = (event) => client.notify('workspace/didChangeWorkspaceFolders', { event });
  await changeDirectories({ added: [{ uri: getUri('two'), name: 'two' }], removed: [] });
  expect(await getAssembledText('one/a.ts')).toMatch(/^(?![^]*Two)[^]*One/);
  expect(await getAssembledText('two/a.ts')).toMatch(/^(?![^]*One)[^]*Two/);
  expect(await getWarningCodes('two/CLAUDE.md')).toEqual(['import-not-found']);

  await changeDirectories({ added: [], removed: [{ uri: getUri('two'), name: 'two' }] });
  expect(await getWarningCodes('two/CLAUDE.md')).toEqual([]);
  expect(await getWarningCodes('one/CLAUDE.md')).toEqual(['import-not-found']);
});

test('without a workspace directory, a file is analysed from the root of its checkout', async () => {
  const files = { 'home/.claude/CLAUDE.md': 'Mine.', 'ws/CLAUDE.md': 'See @./gone.md', 'ws/src/CLAUDE.md': 'Nested.' };
  const { client, at, getLoadedLabels, getWarningCodes } = await startServer(files, { directories: [] });
  expect(await getLoadedLabels()).toEqual([expect.stringMatching(/\.claude\/CLAUDE\.md$/)]);
  expect(await getLoadedLabels('ws/src/a.ts')).toEqual(['~/.claude/CLAUDE.md', 'CLAUDE.md', 'src/CLAUDE.md']);
  await client.openDocument(at('ws/CLAUDE.md'));
  expect(await getWarningCodes('ws/CLAUDE.md')).toEqual(['import-not-found']);
});

test('an untitled document gets the launch context', async () => {
  const { client, getLoadedLabels } = await startServer({ 'ws/CLAUDE.md': 'A.' });
  const textDocument = { uri: 'untitled:Untitled-1', languageId: 'markdown', version: 0, text: '@a.md' };
  await client.notify('textDocument/didOpen', { textDocument });
  expect(await getLoadedLabels(undefined, { uri: textDocument.uri })).toEqual(['CLAUDE.md']);
  expect(await client.request('textDocument/codeLens', { textDocument })).toEqual([]);
});

test('a workspace that is opened through a symlink gets results under the editor’s paths', async () => {
  const files = { 'ws/CLAUDE.md': 'See @./gone.md', 'ws/src/CLAUDE.md': 'Nested.', alias: { link: 'ws' } };
  const { getLoadedLabels, getWarningCodes } = await startServer(files, { directories: ['alias'] });
  expect(await getLoadedLabels('alias/src/a.ts')).toEqual(['CLAUDE.md', 'src/CLAUDE.md']);
  expect(await getWarningCodes('alias/CLAUDE.md')).toEqual(['import-not-found']);
});

test('the launch directory can be chosen, or follow the package', async () => {
  const { getUri, getAssembledText } = await startServer({
    'ws/pkg/package.json': '{}',
    'ws/pkg/src/a.ts': '',
    'ws/pkg/CLAUDE.md': 'Package.',
  });
  const getTextFrom = (choice) => getAssembledText('ws/pkg/src/a.ts', { launch: { [getUri('ws')]: choice } });
  expect(await getTextFrom(undefined)).toContain('on read');
  expect(await getTextFrom('package')).toContain('every session');
  expect(await getTextFrom(getUri('ws/pkg/src'))).toContain('every session');
  expect(await getTextFrom(getUri('ws/gone'))).toContain('on read');
});

test('settings move the config and managed directories, add directories and set variables', async () => {
  const files = { 'cfg/CLAUDE.md': 'Moved.', 'org/CLAUDE.md': 'Managed.', 'lib/CLAUDE.md': 'Added.' };
  const { client, at, getAssembledText } = await startServer(files);
  const configure = (effectiveContext) =>
    client.notify('workspace/didChangeConfiguration', { settings: { effectiveContext } });
  await configure({
    configFolder: at('cfg'),
    managedFolder: at('org'),
    addedFolders: ['../lib'],
    environment: { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: 1 },
  });
  expect(await getAssembledText()).toMatch(/Managed\.[^]*Moved\.[^]*Added\./);
  await configure({ configFolder: 7, addedFolders: 'x', environment: [] });
  expect(await getAssembledText()).toMatch(/\nNo instructions load\.\n$/);
});

test('the variables of the Claude Code extension apply, unless the settings override them', async () => {
  const files = { 'one/CLAUDE.md': 'One.', 'two/CLAUDE.md': 'Two.' };
  const { client, at, getAssembledText } = await startServer(files);
  const claudeCodeEnvironment = [null, { name: 7 }, { name: 'CLAUDE_CONFIG_DIR', value: at('one') }];
  const configure = (settings) =>
    client.notify('workspace/didChangeConfiguration', {
      settings: { effectiveContext: { claudeCodeEnvironment, ...settings } },
    });
  await configure({});
  expect(await getAssembledText()).toContain('One.');
  await configure({ environment: { CLAUDE_CONFIG_DIR: at('two') } });
  expect(await getAssembledText()).toMatch(/^(?![^]*One)[^]*Two/);
});

test.each([true, false])('git is started only in a trusted workspace (isTrusted: %s)', async (isTrusted) => {
  const workspace = createDiskTree({
    'ws/CLAUDE.local.md': 'Mine.',
    'ws/.gitmodules': '[submodule "a"]\npath = a\n',
    'ws/a/b': '',
  });
  workspace.write('bin/git', `#!/bin/sh\n: > '${workspace.at('git-started')}'\nexit 1\n`);
  fs.chmodSync(workspace.at('bin/git'), 0o755);
  const env = { ...workspace.env, PATH: workspace.at('bin') };
  const { client, getWarningCodes } = await startServerOn(workspace, { env, options: { isTrusted } });
  await client.notify('workspace/didChangeConfiguration', { settings: { effectiveContext: {} } });
  expect(await getWarningCodes('ws/CLAUDE.local.md')).toEqual(['local-file-not-ignored']);
  expect(fs.existsSync(workspace.at('git-started'))).toBe(isTrusted);
});
