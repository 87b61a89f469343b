import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { checkRule } from '../check.ts';
import { applySafeFixes, listSeverities, SETTINGS } from './support.ts';

describe('output-style-not-found', () => {
  const CODE = 'output-style-not-found';
  const STYLE = { 'ws/.claude/output-styles/terse.md': '---\nname: Very Terse\n---\nBe brief.\n' };

  test.each(['terse', 'very terse'])('--fix changes %s to the name of the style', async (name) => {
    const result = checkRule(CODE, { ...STYLE, [SETTINGS]: `{ "outputStyle": «"${name}"» }` });
    expect(await applySafeFixes(result)).toEqual(['Change to Very Terse']);
  });

  test.each(['Very Terse', 'explanatory', 'default'])('%s is found', (name) => {
    expect(checkRule(CODE, { ...STYLE, [SETTINGS]: `{ "outputStyle": "${name}" }` }).findings).toEqual([]);
  });

  test.each([
    [SETTINGS, 'Absent', 'warning'],
    [SETTINGS, 'tools:Absent', 'info'],
    ['ws/.claude/settings.local.json', 'Absent', 'info'],
  ])('in %s, %s is %s', (path, name, severity) => {
    const result = checkRule(CODE, { [path]: `{ "outputStyle": «"${name}"» }` }, { repositoryOnly: true });
    expect(listSeverities(result)).toEqual([severity]);
  });
});

describe('hook-output-truncated', () => {
  const checkHook = (command, length, matcher = '') =>
    checkRule('hook-output-truncated', {
      [SETTINGS]: `{ "hooks": { "SessionStart": [{ "matcher": "${matcher}", "hooks": [{ "type": "command", "command": ${command} }] }] } }`,
      'ws/notes.md': 'a'.repeat(length),
    });

  test.each(['', 'compact'])('a file over the limit is reported for the matcher %j', (matcher) => {
    const { messages } = checkHook('«"cat notes.md"»', 10_001, matcher);
    expect(messages[0]).toContain('prints 10,001 characters from notes.md. Above 10,000');
  });

  test('a file at the limit, and output of unknown size, are not reported', () => {
    expect(checkHook('"cat notes.md"', 10_000).findings).toEqual([]);
    expect(checkHook('"cat notes.md | head"', 20_000).findings).toEqual([]);
  });
});

describe('link-stored-as-text', () => {
  const CODE = 'link-stored-as-text';

  test.each([
    ['ws/CLAUDE.md', 'AGENTS.md', 'Change to @AGENTS.md'],
    ['ws/.claude/CLAUDE.md', '../docs/our rules.md', 'Change to @../docs/our\\ rules.md'],
    ['ws/.claude/rules/a.md', '../../AGENTS.md', 'Change to @../../AGENTS.md'],
  ])('--fix converts %s to an import', async (path, text, title) => {
    const target = text.includes('docs') ? 'ws/docs/our rules.md' : 'ws/AGENTS.md';
    expect(await applySafeFixes(checkRule(CODE, { [path]: `«${text}»`, [target]: 'Use pnpm.' }))).toEqual([title]);
  });

  test.each(['@AGENTS.md', 'See AGENTS.md', 'absent.md', 'CLAUDE.md', 'AGENTS.md\nUse pnpm.'])(
    '%j is not reported',
    (text) => {
      expect(checkRule(CODE, { 'ws/CLAUDE.md': text, 'ws/AGENTS.md': 'Use pnpm.' }).findings).toEqual([]);
    },
  );

  test('the fix is not safe if git has the file as a symlink', () => {
    const result = checkRule(CODE, { 'ws/CLAUDE.md': '«AGENTS.md»', 'ws/AGENTS.md': 'Use pnpm.' }, { onDisk: true });
    const runGit = (...args) => execFileSync('git', args, { cwd: result.at('ws'), encoding: 'utf8' }).trim();
    runGit('update-index', '--add', '--cacheinfo', `120000,${runGit('hash-object', '-w', 'CLAUDE.md')},CLAUDE.md`);
    expect(result.fixes()[0]).toMatchObject({ isSafe: false, note: expect.stringContaining('git rm --cached') });
  });
});

describe('claudeignore-has-no-effect', () => {
  const CODE = 'claudeignore-has-no-effect';

  test('the fix writes deny rules and excludes, and keeps the other settings', async () => {
    const result = checkRule(CODE, {
      'ws/.claudeignore': '# Secrets\r\n«.env»\r\n/old/\r\ndocs/*.pdf  \r\n!docs/a.pdf\r\n',
      'ws/old/CLAUDE.md': 'Old.',
      [SETTINGS]: '{ "permissions": { "deny": ["WebFetch"] } }',
    });
    expect(await applySafeFixes(result)).toEqual([]);
    const after = result.fix('deny rules and excludes');
    expect(after.findings).toEqual([]);
    expect(JSON.parse(after.read(SETTINGS))).toEqual({
      permissions: { deny: ['WebFetch', 'Read(**/.env)', 'Read(/old/**)', 'Read(docs/*.pdf)', 'Read(!docs/a.pdf)'] },
      claudeMdExcludes: ['**/old/CLAUDE.md'],
    });
  });

  test('the patterns of a nested file are relative to its directory', () => {
    const after = checkRule(CODE, { 'ws/api/.claudeignore': '«*.log»\n/dist\n' }).fix('deny rules');
    expect(JSON.parse(after.read(SETTINGS)).permissions.deny).toEqual(['Read(api/**/*.log)', 'Read(api/dist)']);
  });

  test('the fix is disabled if a deny rule cannot express a negation', () => {
    const [fix] = checkRule(CODE, { 'ws/.claudeignore': '«/*»\n!/src\n' }).fixes();
    expect(fix.disabledReason).toContain('would not apply to Read(/*)');
  });

  test.each([
    ['deny rules', '{ "permissions": { "deny": ["Read(./secrets/**)"] } }'],
    [
      'a hook',
      '{ "hooks": { "PreToolUse": [{ "hooks": [{ "type": "command", "command": "\\"$CLAUDE_PROJECT_DIR\\"/.claude/guard.sh" }] }] } }',
    ],
  ])('a file that is enforced by %s is not reported', (_, settings) => {
    const files = {
      'ws/.claudeignore': '/secrets/\n',
      'ws/.claude/guard.sh': 'grep -f .claudeignore',
      [SETTINGS]: settings,
    };
    expect(checkRule(CODE, files).findings).toEqual([]);
  });
});

describe('exclude-too-wide', () => {
  const checkExclude = (entry, code = 'exclude-too-wide') =>
    checkRule(code, { 'ws/CLAUDE.md': 'Root.', [SETTINGS]: `{ "claudeMdExcludes": [${entry}] }` });

  test.each(['**/.claude/worktrees/**', '**/worktrees/*/CLAUDE.md', '**/.worktrees/**'])(
    "%s excludes a worktree's own CLAUDE.md",
    (pattern) => {
      const result = checkExclude(`«"${pattern}"»`);
      expect(result.messages[0]).toContain('runs without its CLAUDE.md');
      expect(result.fix('Remove').findings).toEqual([]);
    },
  );

  test.each(['**/CLAUDE.md', '**/node_modules/**', '**/.claude/worktrees/*/old/**'])(
    '%s is not reported',
    (pattern) => {
      expect(checkExclude(`"${pattern}"`).findings).toEqual([]);
    },
  );

  test('a relative pattern is not corrected to one that is too wide', () => {
    expect(checkExclude('«".worktrees/**"»', 'exclude-has-no-effect').fixes()).toEqual([]);
  });
});
