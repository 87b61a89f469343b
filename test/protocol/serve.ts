// Runs the built server on a project on disk, for one test.
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { DIST, createDiskTree } from '../support/tree.ts';
import { connect, toUri } from './client.ts';

export const getServerCommand = (workspace) => [
  path.join(DIST, 'cli.js'),
  ...['lsp', '--stdio', '--managed-dir', workspace.at('managed')],
];

export async function startServer(files, { directories, options, capabilities, ...layout } = {}) {
  const workspace = createDiskTree(files, layout);
  return { ...workspace, ...(await startServerOn(workspace, { directories, options, capabilities })) };
}

export async function startServerOn(workspace, { directories = ['ws'], nodeFlags = [], ...settings } = {}) {
  const client = await connect({
    command: [...nodeFlags, ...getServerCommand(workspace)],
    env: workspace.env,
    directories: directories.map(workspace.at),
    ...settings,
  });
  onTestFinished(() => {
    client.stop();
    const logMessages = client.notifications.filter(({ method }) => method === 'window/logMessage');
    expect(logMessages.filter(({ params }) => params.type === 1)).toEqual([]);
  });
  const getUri = (name) => toUri(workspace.at(name));
  const requestContext = (method, name, params) => client.request(method, { uri: name && getUri(name), ...params });
  const getAssembledText = async (name?, params?) =>
    (await requestContext('effectiveContext/assembledDocument', name, params)).text;
  return {
    client,
    getUri,
    getAssembledText,
    /** Returns the labels of the files in context, in order. */
    getLoadedLabels: async (name?, params?) => {
      const headings = (await getAssembledText(name, params)).matchAll(/^===== (.*?) \((?:every session|on read)/gm);
      return Array.from(headings, ([, label]) => label);
    },
    getView: (name?, params?) => requestContext('effectiveContext/context', name, params),
    rescan: () => client.request('effectiveContext/rescan'),
    /** Returns the codes of a file's warnings and errors once the server is idle. */
    getWarningCodes: async (name) => {
      await client.waitUntilIdle();
      const diagnostics = client.getDiagnostics(workspace.at(name));
      return diagnostics.filter(({ severity }) => severity <= 2).map(({ code }) => code);
    },
    /** Returns the code actions for the whole document, or for `range`. */
    getCodeActions: (name, range = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } }) =>
      client.requestAt('textDocument/codeAction', workspace.at(name), undefined, {
        range,
        context: { diagnostics: [] },
      }),
  };
}

export const flattenRows = (rows) => rows.flatMap((row) => [row, ...flattenRows(row.children ?? [])]);
