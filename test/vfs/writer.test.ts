import { execFile, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import lockfile from 'proper-lockfile';
import { afterEach, expect, test, vi } from 'vitest';
import { retryOnConflict, WriteConflictError, writeToDisk } from '../../server/src/vfs/writer.ts';
import { DIST, createDiskTree } from '../support/tree.ts';

afterEach(() => vi.restoreAllMocks());

function createFixture(files) {
  const fixture = createDiskTree(files);
  return {
    ...fixture,
    prepend: (name, text = 'New ') => ({
      kind: 'edit',
      path: fixture.at(name),
      edits: [{ span: { start: 0, end: 0 }, text }],
    }),
    apply: (...operations) => writeToDisk(fixture.host(), operations),
  };
}

const encodeUtf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const asFile = (bytes) => ({ base64: bytes.toString('base64') });

test('keeps hard links, symlinks and permissions, and leaves no temporary file', async () => {
  const { apply, prepend, at, read } = createFixture({ 'ws/d/a': 'A', 'ws/d/b': 'B', 'ws/d/link': { link: 'b' } });
  fs.linkSync(at('ws/d/a'), at('ws/d/hard'));
  fs.chmodSync(at('ws/d/b'), 0o640);
  await apply(prepend('ws/d/a'), prepend('ws/d/link'));
  expect([read('ws/d/hard'), read('ws/d/b'), fs.readlinkSync(at('ws/d/link'))]).toEqual(['New A', 'New B', 'b']);
  expect(fs.statSync(at('ws/d/b')).mode & 0o777).toBe(0o640);
  expect(fs.readdirSync(at('ws/d'))).toEqual(['a', 'b', 'hard', 'link']);
});

test('keeps a BOM, and UTF-16 in settings', async () => {
  const { apply, prepend, at, read } = createFixture({ 'ws/a.md': '\uFEFFA', 'ws/a.json': asFile(encodeUtf16('{}')) });
  await apply(prepend('ws/a.md'), prepend('ws/a.json', ' '));
  expect([read('ws/a.md'), fs.readFileSync(at('ws/a.json'))]).toEqual(['\uFEFFNew A', encodeUtf16(' {}')]);
});

test.each([
  ['an edit of a read-only file', 'b', 'it is read-only', { kind: 'edit', edits: [] }],
  ['re-encoding a read-only file', 'b', 'it is read-only', { kind: 'recode', text: 'B' }],
  [
    'an edit of a Latin-1 file',
    'latin1',
    'it is not UTF-8 text',
    { kind: 'edit', edits: [{ span: { start: 0, end: 0 }, text: 'a' }] },
  ],
  [
    'a new file in a read-only directory',
    'locked/new/c',
    'the directory .*locked is read-only',
    { kind: 'create', text: 'C' },
  ],
  ['a new file below a file', 'a/c', '.*a is not a directory', { kind: 'create', text: 'C' }],
  ['a new file at a broken symlink', 'broken', 'it is a broken symlink', { kind: 'create', text: 'C' }],
])('%s names the file and the cause, and no other file changes', async (_, name, reason, operation) => {
  const { apply, prepend, at, read } = createFixture({
    'ws/a': 'A',
    'ws/b': asFile(encodeUtf16('B')),
    'ws/latin1': asFile(Buffer.from('café', 'latin1')),
    'ws/broken': { link: 'missing' },
  });
  fs.chmodSync(at('ws/b'), 0o444);
  fs.mkdirSync(at('ws/locked'), 0o555);
  await expect(apply(prepend('ws/a'), { ...operation, path: at(`ws/${name}`) })).rejects.toThrow(
    new RegExp(`^Cannot write .*ws/${name}: ${reason}\\.$`),
  );
  expect([read('ws/a'), fs.readFileSync(at('ws/b'))]).toEqual(['A', encodeUtf16('B')]);
});

test('a failure during the writes reverts the earlier ones', async () => {
  const { apply, prepend, at, read } = createFixture({ 'ws/d/a': 'A', 'ws/d/b': 'B' });
  const { renameSync } = fs;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) =>
    renameSync(from, to === at('ws/d/c') ? at('missing/c') : to),
  );
  const creation = { kind: 'create', path: at('ws/d/new'), text: 'N' };
  await expect(
    apply(prepend('ws/d/a'), creation, { kind: 'rename', path: at('ws/d/b'), to: at('ws/d/c') }),
  ).rejects.toThrow('no such file');
  expect([read('ws/d/a'), fs.readdirSync(at('ws/d'))]).toEqual(['A', ['a', 'b']]);
});

test.each([false, true])('a partial write leaves the file unchanged (hard link: %s)', (hasHardLink) => {
  const text = '(@a.md)\n'.padEnd(1024, 'x');
  const { at, read, cwd, env } = createFixture({ 'ws/CLAUDE.md': text, 'ws/a.md': 'A' });
  if (hasHardLink) fs.linkSync(at('ws/CLAUDE.md'), at('ws/hard'));
  const command = [process.execPath, path.join(DIST, 'cli.js'), 'check', '--fix', '--managed-dir', at('managed')];
  // The fix adds one byte, and `ulimit -f 1` limits files to 1024 bytes.
  spawnSync('bash', ['-c', 'ulimit -f 1; exec "$@"', 'bash', ...command], { cwd, env });
  expect(read('ws/CLAUDE.md')).toBe(text);
  spawnSync(command[0], command.slice(1), { cwd, env });
  expect(read('ws/CLAUDE.md')).toBe(`( ${text.slice(1)}`);
});

test('a file that changed or appeared since the snapshot is not overwritten', async () => {
  const { host, prepend, at, read, write } = createFixture({ 'ws/a': 'A', 'ws/b': 'B' });
  const snapshot = host();
  for (const name of ['ws/a', 'ws/new']) snapshot.fs.readFile(at(name));
  for (const name of ['ws/a', 'ws/new']) write(name, 'Theirs');
  for (const operation of [
    prepend('ws/a'),
    { kind: 'create', path: at('ws/new'), text: 'Ours' },
    { kind: 'rename', path: at('ws/b'), to: at('ws/new') },
  ])
    await expect(writeToDisk(snapshot, [operation])).rejects.toThrow(WriteConflictError);
  expect([read('ws/a'), read('ws/new')]).toEqual(['Theirs', 'Theirs']);
});

test.each([false, true])(
  'text that is appended after the verification survives (hard link: %s)',
  async (hasHardLink) => {
    const { apply, prepend, at, read } = createFixture({ 'ws/a': 'A' });
    if (hasHardLink) fs.linkSync(at('ws/a'), at('ws/hard'));
    const { fstatSync } = fs;
    vi.spyOn(fs, 'fstatSync').mockImplementationOnce((descriptor) => {
      fs.appendFileSync(at('ws/a'), ' appended');
      return fstatSync(descriptor);
    });
    await apply(prepend('ws/a'));
    expect(read('ws/a')).toBe('New A appended');
  },
);

test('waits for the lock, and recomputes from what its holder wrote', async () => {
  const { apply, prepend, at, read, write } = createFixture({ 'ws/a': 'A' });
  const release = await lockfile.lock(at('ws/a'), { lockfilePath: at('ws/a.ec-lock') });
  const attempt = vi.fn(() => apply(prepend('ws/a')));
  const completion = retryOnConflict(attempt);
  write('ws/a', 'Theirs');
  await release();
  await completion;
  expect([read('ws/a'), attempt.mock.calls.length]).toEqual(['New Theirs', 2]);
});

test('does not write while another process holds the lock', async () => {
  const { apply, prepend, read } = createFixture({ 'ws/a': 'A' });
  vi.spyOn(lockfile, 'lock').mockRejectedValue(Object.assign(new Error('Held'), { code: 'ELOCKED' }));
  await expect(apply(prepend('ws/a'))).rejects.toThrow('another process holds its lock');
  expect(read('ws/a')).toBe('A');
});

test('concurrent exclude commands all take effect', async () => {
  const { at, read, cwd, env } = createFixture({ 'ws/CLAUDE.md': 'A' });
  const patterns = ['**/a/**', '**/b/**', '**/c/**', '**/d/**'];
  const command = [path.join(DIST, 'cli.js'), 'exclude', '--managed-dir', at('managed')];
  await Promise.all(
    patterns.map((pattern) => promisify(execFile)(process.execPath, [...command, pattern], { cwd, env })),
  );
  expect(JSON.parse(read('ws/.claude/settings.local.json')).claudeMdExcludes.sort()).toEqual(patterns);
});

test("the command line prints a write error's message without a stack trace", () => {
  const { cli, at } = createFixture({ 'ws/.git/info/exclude': asFile(Buffer.from('# café\n', 'latin1')) });
  expect(cli('exclude', '**/a/**')).toMatchObject({
    status: 2,
    stderr: `effective-context: Cannot write ${at('ws/.git/info/exclude')}: it is not UTF-8 text.\n`,
  });
});
