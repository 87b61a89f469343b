import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { flattenRows, startServerOn } from '../protocol/serve.ts';
import { DIST, createDiskTree } from '../support/tree.ts';
import { INPUTS } from './inputs.ts';

/** Limits that only an infinite loop or runaway memory use reaches. */
const HEAP_LIMIT_FLAG = '--max-old-space-size=768';
const TIMEOUT_SECONDS = 40;

const VALID_FILES = { 'ws/.claude/CLAUDE.md': 'The good file. @./gone.md' };
// eslint-disable-next-line no-control-regex
const TERMINAL_CODE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]/;
const MARKUP = /(?<!\\)\[[^\]]*(?<!\\)\]\(|(?<!\\)<img/;

function createWorkspace({ files, setUp, read = 'ws/src/a.ts' }) {
  const workspace = createDiskTree({ ...VALID_FILES, ...files }, { reads: [read] });
  setUp?.(workspace);
  return { workspace, read };
}

function runCli(workspace, args, options = {}) {
  const command = [
    HEAP_LIMIT_FLAG,
    path.join(options.dist ?? DIST, 'cli.js'),
    ...args,
    '--managed-dir',
    workspace.at('managed'),
  ];
  const limits = { timeout: TIMEOUT_SECONDS * 1000, maxBuffer: 2 ** 28, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    cwd: workspace.cwd,
    env: workspace.env,
    ...limits,
    ...options,
  });
  expect(stderr, args[0]).not.toMatch(/^\s+at /m);
  expect(status, `${args[0]}: ${stderr}`).toBeOneOf(stderr ? [2] : [0, 1]);
  expect(TERMINAL_CODE.exec(stdout + stderr), args[0]).toBeNull();
  return stdout + stderr;
}

describe.each(Object.entries(INPUTS))('With %s,', { timeout: 4 * TIMEOUT_SECONDS * 1000 }, (_, input) => {
  test('every command ends, names the cause and still shows the other files', () => {
    const { workspace, read } = createWorkspace(input);
    const explained = runCli(workspace, ['explain', workspace.at(read), '--all']);
    expect(explained).toContain('.claude/CLAUDE.md');
    if (input.expectedMessage) expect(explained).toMatch(input.expectedMessage);
    expect(runCli(workspace, ['check'])).toContain('gone.md');
    runCli(workspace, ['audit']);
    runCli(workspace, ['exclude', '--dependencies', '--dry-run']);
    expect(fs.existsSync(workspace.at('ran'))).toBe(false);
  });

  test('the server stays up and still serves the other files', async () => {
    const { workspace, read } = createWorkspace(input);
    const { client, getView, getAssembledText, rescan, getWarningCodes, getUri } = await startServerOn(workspace, {
      nodeFlags: [HEAP_LIMIT_FLAG],
    });
    await rescan();
    expect(await getWarningCodes('ws/.claude/CLAUDE.md')).toContain('import-not-found');
    expect(await getAssembledText(read)).toContain('The good file.');

    const views = [await getView(read), await client.request('effectiveContext/workspace', {})];
    const markdown = flattenRows(views.flatMap(({ rows }) => rows)).map(({ tooltip }) => tooltip ?? '');
    for (const name of Object.keys(input.files ?? {}).slice(0, 20)) {
      await client.requestAt('textDocument/codeLens', workspace.at(name));
      await client.requestAt('textDocument/documentLink', workspace.at(name));
      const hover = await client.requestAt('textDocument/hover', workspace.at(name), { line: 0, character: 1 });
      markdown.push(
        hover?.contents.value ?? '',
        (await client.request('effectiveContext/describe', { uri: getUri(name) })) ?? '',
      );
    }
    const outsideCode = markdown.map((text) => text.replace(/(?<!\\)(`+).*?(?<!`)\1(?!`)/g, ''));
    expect(outsideCode.filter((text) => MARKUP.test(text))).toEqual([]);
    expect(fs.existsSync(workspace.at('ran'))).toBe(false);
  });
});

test('unreadable files and directories are named, and hide no others', () => {
  const { workspace } = createWorkspace({ files: { 'ws/CLAUDE.md': 'A.', 'ws/node_modules/dep/CLAUDE.md': 'B.' } });
  // Root reads everything, so it runs a copy of the program as nobody.
  fs.cpSync(DIST, workspace.at('dist'), { recursive: true });
  fs.chmodSync(workspace.root, 0o755);
  const options = { dist: workspace.at('dist'), ...(process.getuid() === 0 && { uid: 65534, gid: 65534 }) };
  const locked = ['ws/CLAUDE.md', 'ws/node_modules/dep'].map(workspace.at);
  for (const lockedPath of locked) fs.chmodSync(lockedPath, 0);
  try {
    expect(runCli(workspace, ['explain'], options)).toMatch(/\.claude\/CLAUDE\.md[^]*CLAUDE\.md.*cannot be read/);
    expect(runCli(workspace, ['audit'], options)).toMatch(/node_modules\/dep.*no permission/);
    expect(runCli(workspace, ['check'], options)).toContain('gone.md');
  } finally {
    for (const lockedPath of locked) fs.chmodSync(lockedPath, 0o755);
  }
});
