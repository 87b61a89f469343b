import { describe, expect, test } from 'vitest';
import { computeFixEffect } from '../../server/src/fixes/effect.ts';
import { checkRule } from './check.ts';

const SETTINGS = 'ws/.claude/settings.json';
const FILES = { 'ws/CLAUDE.md': 'Root.', 'ws/old/app/CLAUDE.md': 'Old.' };
const READ = 'ws/old/app/a.ts';

describe('settings-ignored', () => {
  const CODE = 'settings-ignored';

  test.each([
    ['{ "claudeMdExcludes": ["**/old/**"«,»]«,» }'],
    ['{\r\n\t«// Legacy»\r\n\t"claudeMdExcludes": ["**/old/**"] «/* a */»\r\n}'],
    ['{\n  "claudeMdExcludes": ["**/old/**"]«,» «// one \n  // two»\n}'],
    ['{ "claudeMdExcludes": «"**/old/**"» }'],
    ['{ "claudeMdExcludes": ["**/old/**"], "cleanupPeriodDays": «"30"», "verbose": «"true"» }'],
  ])('once %j is repaired, its exclude applies, as the title states', (text) => {
    const result = checkRule(CODE, { ...FILES, [SETTINGS]: text });
    expect(result.messages[0]).toContain('ignores this whole file, including its excludes');
    const after = result.fix('');
    expect([after.fix.isSafe, after.findings, after.loaded(READ)]).toEqual([false, [], ['ws/CLAUDE.md']]);
    expect(after.fix.title).toMatch(/activates claudeMdExcludes.*; stops loading old\/app\/CLAUDE.md/);
  });

  test('the title lists the settings that become active, without their values', () => {
    const text = '{ "permissions": { "defaultMode": "bypassPermissions" }, "env": { "KEY": "hunter2" }«,» }';
    expect(checkRule(CODE, { [SETTINGS]: text }).fixes()[0].title).toBe(
      'Remove the trailing commas (activates permissions.defaultMode: bypassPermissions and env)',
    );
  });

  test.each([
    '{ "permissions": { "deny": «"Read(./.env) and the rest"» } }',
    '{ "permissions": { "deny": «"Bash(rm"» } }',
    '{ "permissions": { "deny": «""» } }',
    '{ "claudeMdExcludes": «"**/a/** **/b/**"» }',
    '{ "claudeMdExcludes": «"[\\"**/a/**\\"]"» }',
    '{ "model": «5» }',
    '{ "cleanupPeriodDays": «"030"» }',
    '{ "a": 1 «"b"»: 2 }',
    '«[]»',
  ])('%s is reported without a fix', (text) => {
    expect(checkRule(CODE, { [SETTINGS]: text }).fixes()).toEqual([]);
  });

  test("local, user and packages' settings are linted too", () => {
    const text = '{"a":1«,»}';
    checkRule(CODE, {
      'ws/.claude/settings.local.json': text,
      'home/.claude/settings.json': text,
      'ws/p/.claude/settings.json': text,
    });
  });

  test.each(['', '\uFEFF{}', '{ "theme": 5, "unknown": [] }', '{ "env": { "URL": "https://example.com/*,]" } }'])(
    '%j is not reported',
    (text) => {
      checkRule(CODE, { [SETTINGS]: text });
    },
  );
});

const createExcludeFixture = (pattern, name = SETTINGS) => ({
  ...FILES,
  [name]: `{ "claudeMdExcludes": [${pattern.replace(/^(«?)(.*?)(»?)$/, (_, a, text, b) => a + JSON.stringify(text) + b)}] }`,
});

describe('exclude-has-no-effect', () => {
  const CODE = 'exclude-has-no-effect';

  test.each([
    ['old/app/CLAUDE.md', '**/old/app/CLAUDE.md', true],
    ['./old/**', '**/old/**', true],
    ['old\\app\\CLAUDE.md', '**/old/app/CLAUDE.md', true],
    ['old', '**/old/**', true],
    ['**/old', '**/old/**', true],
    ['**/old/app/', '**/old/app/**', true],
    ['/old/**', '**/old/**', true],
    ['{old,older}/**', '**/{old,older}/**', true],
    ['${ROOT}/ws/old', '${ROOT}/ws/old/**', true],
    ['$CLAUDE_PROJECT_DIR/old/**', '**/old/**', false],
  ])('%s becomes %s and excludes its file', (pattern, expectedPattern, isSafe) => {
    const result = checkRule(CODE, createExcludeFixture(`«${pattern}»`));
    expect(computeFixEffect(result.project(), result.fixes()[0]).unintended).toEqual([]);
    const after = result.fix(result.expand(`Change to ${expectedPattern}`));
    expect([after.fix.isSafe, after.findings, after.loaded(READ)]).toEqual([isSafe, [], ['ws/CLAUDE.md']]);
  });

  test.each(['CLAUDE.md', './CLAUDE.md', '*/*/CLAUDE.md', '*.md'])(
    'widening %s is not isSafe, and lists the files that stop loading',
    (pattern) => {
      const result = checkRule(CODE, createExcludeFixture(`«${pattern}»`));
      const [fix] = result.fixes();
      expect([fix.isSafe, computeFixEffect(result.project(), fix).unintended.length]).toEqual([false, 1]);
    },
  );

  test('~ becomes the home directory in personal settings', () => {
    const files = {
      ...createExcludeFixture('«~/.claude/rules/**»', 'home/.claude/settings.json'),
      'home/.claude/rules/a.md': 'A',
    };
    const after = checkRule(CODE, files).fix('/home/.claude/rules/**');
    expect(after.loaded()).toEqual(['ws/CLAUDE.md']);
  });

  test.each(['${ROOT}/managed/CLAUDE.md', '/etc/claude-code/**', 'C:\\Program Files\\ClaudeCode\\CLAUDE.md'])(
    '%s targets managed files',
    (pattern) => {
      const result = checkRule(CODE, { ...createExcludeFixture(`«${pattern}»`), 'managed/CLAUDE.md': 'Policy.' });
      expect([result.messages[0], result.fixes()]).toEqual([expect.stringContaining('managed'), []]);
    },
  );

  test('a misspelled key is renamed', () => {
    const after = checkRule(CODE, { ...FILES, [SETTINGS]: '{ «"claudeMdExclude"»: ["**/old/**"] }' }).fix('Change');
    expect(after.loaded(READ)).toEqual(['ws/CLAUDE.md']);
  });

  test.each([
    '**/old/**',
    '**/later/CLAUDE.md',
    '**/node_modules/**',
    '/srv/other/**/*.md',
    'C:/code/app/CLAUDE.md',
    '{**/a,**/b}/CLAUDE.md',
    '**/.env',
    '**/Makefile',
  ])('%s is valid', (pattern) => {
    expect(checkRule(CODE, { ...createExcludeFixture(pattern), 'ws/Makefile': '' }).otherWarnings).toEqual([]);
  });
});

describe('exclude-too-wide', () => {
  test('without its ! pattern, the other files load again', () => {
    const result = checkRule('exclude-too-wide', createExcludeFixture('«!**/old/**»'));
    expect(result.otherWarnings).toEqual([]);
    expect(result.fix('Remove').loaded(READ)).toEqual(['ws/CLAUDE.md', 'ws/old/app/CLAUDE.md']);
  });

  test('a ! further in is an ordinary glob', () => {
    checkRule('exclude-too-wide', createExcludeFixture('**/old/!(app)/**'));
  });
});
