import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { getProjectDirectoryName } from '../../server/src/claude-code/project-directory.ts';
import { findSessions } from '../../server/src/claude-code/transcripts/session-list.ts';
import { createPaths } from '../../server/src/vfs/paths.ts';
import { formatRecords, createPrompt } from './records.ts';
import { createScratchDirectory } from './scratch.ts';

let configDirectory;
beforeEach(() => {
  configDirectory = createScratchDirectory();
});

function addSession(id, directory, fields = {}) {
  const cwd = path.resolve(directory);
  const file = path.join(configDirectory, 'projects', getProjectDirectoryName(cwd), `${id}.jsonl`);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  // A session that changes directory later still belongs where it started.
  fs.writeFileSync(
    file,
    formatRecords([
      { type: 'queue-operation' },
      { ...createPrompt(), cwd, ...fields },
      { ...createPrompt(), ...fields },
    ]),
  );
  return file;
}

const listSessionIds = async (...roots) =>
  (await findSessions({ paths: createPaths(process.platform), env: {} }, configDirectory, roots)).map(({ id }) => id);

it('lists the sessions of a checkout, its subdirectories and its worktrees, newest first', async () => {
  addSession('root', '/work/shop', { timestamp: '2026-01-02T00:00:00Z' });
  addSession('subfolder', '/work/shop/..api', { timestamp: '2026-01-03T00:00:00Z' });
  addSession('worktree', '/trees/fix', { timestamp: '2026-01-01T00:00:00Z' });
  expect(await listSessionIds('/work/shop/', '/trees/fix', '/work/shop/..api')).toEqual([
    'subfolder',
    'root',
    'worktree',
  ]);
});

it('sorts by the last record, not by the start or the modification time', async () => {
  const resumed = addSession('resumed', '/work/shop', { timestamp: '2026-01-01T00:00:00Z' });
  const lastRecords = [
    { ...createPrompt(), timestamp: '2026-01-03T00:00:00Z' },
    { type: 'last-prompt', text: 'x'.repeat(100_000) },
  ];
  fs.appendFileSync(resumed, formatRecords(lastRecords));
  addSession('newer', '/work/shop', { timestamp: '2026-01-02T00:00:00Z' });
  expect(await listSessionIds('/work/shop')).toEqual(['resumed', 'newer']);
});

it('finds the sessions of a decomposed path on macOS, where Claude Code uses the NFC form', async () => {
  addSession('own', '/work/caf\u00e9s');
  const sessions = await findSessions({ paths: createPaths('darwin'), env: {} }, configDirectory, [
    '/work/cafe\u0301s',
  ]);
  expect(sessions).toMatchObject([{ id: 'own' }]);
});

it('leaves out projects whose directory has the same name or prefix', async () => {
  addSession('own', '/work/my/shop');
  for (const [index, cwd] of ['/work/my-shop', '/work/my/shop-api', '/work/my/shop2', '/work/my'].entries()) {
    addSession(`other${index}`, cwd);
  }
  expect(await listSessionIds('/work/my/shop')).toEqual(['own']);
});

it('finds sessions whose directory name was truncated', async () => {
  const long = `/work/${'deep/'.repeat(45)}`;
  addSession('a', `${long}shop`);
  addSession('b', `${long}shop/api`);
  addSession('c', `${long}blog`);
  expect(await listSessionIds(`${long}shop`)).toEqual(['a', 'b']);
  expect(await listSessionIds('/work/deep')).toEqual(['a', 'b', 'c']);
});

it('finds sessions when the root is reached through a link', async () => {
  const [real, link] = [path.join(configDirectory, 'real'), path.join(configDirectory, 'link')];
  fs.mkdirSync(real);
  fs.symlinkSync(real, link, 'junction');
  addSession('own', real);
  expect(await listSessionIds(link)).toEqual(['own']);
});

it('finds a session that starts with a long pasted prompt', async () => {
  addSession('own', '/work/shop', { message: { content: 'x'.repeat(1_000_000) } });
  expect(await listSessionIds('/work/shop')).toEqual(['own']);
});

it("skips subagents' transcripts and whatever is not a transcript", async () => {
  const directory = path.dirname(addSession('own', '/work/shop'));
  addSession('agent-1', '/work/shop', { isSidechain: true });
  fs.writeFileSync(path.join(directory, 'empty.jsonl'), '');
  fs.writeFileSync(path.join(directory, 'broken.jsonl'), '{"cwd":');
  fs.writeFileSync(`${directory}-file`, '');
  fs.mkdirSync(path.join(directory, 'directory.jsonl'));
  if (process.platform !== 'win32') execFileSync('mkfifo', [path.join(directory, 'pipe.jsonl')]);
  expect(await listSessionIds('/work/shop')).toEqual(['own']);
});

it('lists nothing when Claude Code has never run', async () => {
  expect(await listSessionIds('/work/shop')).toEqual([]);
});
