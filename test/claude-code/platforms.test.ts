// Windows and macOS have no recordings. These tests check their path rules in memory.
import { describe, expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { getPlatformContext } from './platform-fixture.ts';

const { raw } = String;

describe('on Windows', () => {
  const getContext = (files, filePath?, cwd?) => getPlatformContext('win32', files, { filePath, cwd });

  test('every layer loads in order', async () => {
    const files = {
      [raw`C:\Program Files\ClaudeCode\CLAUDE.md`]: 'Managed.',
      [raw`C:\Users\me\.claude\CLAUDE.md`]: 'User. @~/notes/a.md',
      [raw`C:\Users\me\notes\a.md`]: 'Note.',
      [raw`C:\CLAUDE.md`]: 'Top.',
      [raw`C:\src\app\CLAUDE.md`]: 'Project. @docs/a.md',
      [raw`C:\src\app\docs\a.md`]: 'Imported.',
      [raw`C:\src\app\.claude\rules\plain.md`]: 'Plain.',
      [raw`C:\src\app\CLAUDE.local.md`]: 'Local.',
      [raw`C:\Users\me\.claude\projects\C--src-app\memory\MEMORY.md`]: 'Memory.',
      [raw`C:\src\app\lib\CLAUDE.md`]: 'Nested.',
      [raw`C:\src\app\.claude\rules\sub\lib.md`]: createRule('lib/db/*.ts'),
    };
    const { paths, labels } = await getContext(files, raw`C:\src\app\lib\db\a.ts`);
    expect(paths).toEqual(Object.keys(files));
    expect(labels).toEqual(expect.arrayContaining(['~/.claude/CLAUDE.md', '.claude/rules/sub/lib.md']));
  });

  test('the letter case of the file path is ignored', async () => {
    const { labels } = await getContext({ [raw`C:\src\app\lib\CLAUDE.md`]: 'A.' }, raw`c:\SRC\app\lib\a.ts`);
    expect(labels).toEqual(['lib/CLAUDE.md']);
  });

  test.each([
    ['c:/src/app', raw`C:\src\app`],
    ['C:/src/app', raw`c:\src\app`],
    ['C:/src/app', raw`C:\src\app`],
  ])('trust and approval under the key %s apply in %s', async (key, cwd) => {
    const files = {
      [raw`${cwd}\CLAUDE.md`]: '@../shared.md',
      [raw`${cwd}\.claude\settings.json`]: { permissions: { additionalDirectories: ['../lib'] } },
      [raw`C:\src\shared.md`]: 'Shared.',
      [raw`C:\src\lib\a.ts`]: '',
      [raw`C:\src\.claude\rules\a.md`]: createRule('*.ts'),
      [raw`C:\Users\me\.claude.json`]: {
        projects: { [key]: { hasTrustDialogAccepted: true, hasClaudeMdExternalIncludesApproved: true } },
      },
    };
    const { texts } = await getContext(files, raw`C:\src\lib\a.ts`, cwd);
    expect(texts).toEqual(['@../shared.md', 'Shared.', 'A rule.']);
  });

  test('another drive is outside the launch directory', async () => {
    const files = { [raw`C:\src\app\.claude\rules\a.md`]: createRule('*.ts'), [raw`D:\src\app\lib\CLAUDE.md`]: 'A.' };
    const { skipped } = await getContext(files, raw`D:\src\app\lib\a.ts`);
    expect(skipped).toEqual([['.claude/rules/a.md', 'read-outside']]);
  });

  test('files on a network share load', async () => {
    const files = { [raw`\\host\share\CLAUDE.md`]: 'Top.', [raw`\\host\share\app\lib\CLAUDE.md`]: 'Nested.' };
    const { paths } = await getContext(files, raw`\\host\share\app\lib\a.ts`, raw`\\host\share\app`);
    expect(paths).toEqual(Object.keys(files));
  });

  test.each(['**/old/**', 'C:/src/app/old/CLAUDE.md', raw`C:\src\app\old\**`])(
    'the exclude pattern %s matches',
    async (pattern) => {
      const files = {
        [raw`C:\src\app\.claude\settings.json`]: { claudeMdExcludes: [pattern] },
        [raw`C:\src\app\old\CLAUDE.md`]: 'A.',
      };
      expect((await getContext(files, raw`C:\src\app\old\a.ts`)).skipped).toEqual([['old/CLAUDE.md', 'excluded']]);
    },
  );

  test('a deny rule writes the drive as a directory', async () => {
    const files = {
      [raw`C:\src\app\.claude\settings.json`]: { permissions: { deny: ['Read(//c/src/app/a.md)'] } },
      [raw`C:\src\app\CLAUDE.md`]: '@a.md',
      [raw`C:\src\app\a.md`]: 'A.',
    };
    expect((await getContext(files)).skipped).toEqual([['a.md', 'denied']]);
  });

  test("a dependency's file is attributed to its package", async () => {
    const files = {
      [raw`C:\src\app\node_modules\@a\b\CLAUDE.md`]: 'A.',
      [raw`C:\src\app\node_modules\@a\b\package.json`]: { name: '@a/b' },
    };
    const { loaded } = await getContext(files, raw`C:\src\app\node_modules\@a\b\index.js`);
    expect(loaded).toMatchObject([{ origin: 'foreign', package: { name: '@a/b' } }]);
  });
});

describe('on macOS', () => {
  test('the managed directory is in /Library', async () => {
    const files = { '/Library/Application Support/ClaudeCode/CLAUDE.md': 'A.', '/etc/claude-code/CLAUDE.md': 'B.' };
    expect((await getPlatformContext('darwin', files)).texts).toEqual(['A.']);
  });

  test('claude.md loads, unlike on Linux', async () => {
    const macOs = await getPlatformContext('darwin', { '/Users/me/app/claude.md': 'A.' });
    const linux = await getPlatformContext('linux', { '/home/me/app/claude.md': 'A.' });
    expect(macOs).toMatchObject({ labels: ['CLAUDE.md'], skipped: [] });
    expect(linux).toMatchObject({ labels: [], skipped: [['claude.md', 'misnamed']] });
  });

  test('two imports that differ in letter case load once', async () => {
    const files = { '/Users/me/app/CLAUDE.md': '@Docs/a.md @docs/A.md', '/Users/me/app/docs/a.md': 'A.' };
    expect((await getPlatformContext('darwin', files)).paths).toHaveLength(2);
  });

  test('the project directory name comes from the NFC path', async () => {
    const files = {
      '/Users/me/.claude/projects/-Users-me-caf-/memory/MEMORY.md': 'Composed.',
      '/Users/me/.claude/projects/-Users-me-cafe-/memory/MEMORY.md': 'Decomposed.',
    };
    const { texts } = await getPlatformContext('darwin', files, { cwd: '/Users/me/cafe\u0301' });
    expect(texts).toEqual(['Composed.']);
  });
});
