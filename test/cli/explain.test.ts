import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { DIST, createRule, createDiskTree } from '../support/tree.ts';

const FILES = {
  'home/.claude/CLAUDE.md': 'Mine.',
  'ws/CLAUDE.md': '<!-- unsent -->\nTwo\nlines. @docs/a.md @./gone.md',
  'ws/docs/a.md': 'Imported.',
  'ws/AGENTS.md': 'Fallback.',
  'ws/.claude/rules/api.md': createRule('api/**'),
  'ws/.claude/rules/web.md': createRule('web/**'),
  'ws/.claude/settings.json': '{"claudeMdExcludes":["**/api/CLAUDE.md"]}',
  'ws/api/CLAUDE.md': 'Excluded.',
  'ws/api/a.ts': '',
};

describe('explain', () => {
  test('gives order, reason, text and size as JSON', () => {
    const { cli, at } = createDiskTree(FILES);
    const { status, json } = cli('explain', 'api/a.ts', '--json');
    expect(status).toBe(0);
    expect(json()).toMatchObject({
      schemaVersion: 1,
      loaded: [
        { path: at('home/.claude/CLAUDE.md'), when: 'launch', layer: 'user', text: 'Mine.', truncated: false },
        { path: at('ws/CLAUDE.md'), layer: 'project', text: 'Two\nlines. @docs/a.md @./gone.md', lines: 2 },
        { path: at('ws/docs/a.md'), reason: 'imported by CLAUDE.md', importedBy: at('ws/CLAUDE.md') },
        { path: at('ws/.claude/rules/api.md'), when: 'on-read', reason: 'matches api/**' },
      ],
    });
  });

  test('names the pattern, the exclude and the shadow that keep files out, faults first', () => {
    const { cli, relative } = createDiskTree(FILES);
    const { notLoaded } = cli('explain', 'api/a.ts', '--json').json();
    expect(notLoaded.map(({ path, reason }) => [relative(path), reason])).toEqual([
      ['ws/gone.md', expect.stringContaining('no such file')],
      ['ws/AGENTS.md', expect.stringContaining('shadowed by CLAUDE.md')],
      ['ws/api/CLAUDE.md', expect.stringMatching(/\*\*\/api\/CLAUDE\.md in \.claude\/settings\.json/)],
      ['ws/.claude/rules/web.md', expect.stringContaining('web/**')],
    ]);
  });

  test('prints a tree, and the assembled text', () => {
    const { cli } = createDiskTree(FILES);
    expect(cli('explain', 'api/a.ts').stdout).toMatch(
      /Every session.*survives compaction[^]*└ docs\/a\.md[^]*When Claude reads api\/a\.ts[^]*Not loaded[^]*estimates/,
    );
    const { stdout } = cli('explain', 'api/a.ts', '--text');
    expect(stdout).toMatch(/===== docs\/a\.md .*\n\nImported\.\n[^]*A rule\./);
    expect(stdout).not.toContain('unsent');
  });

  test('aligns sizes and shares, whatever the width of a name', () => {
    const { stdout } = createDiskTree({
      'ws/CLAUDE.md': 'word '.repeat(1500),
      'ws/.claude/rules/规则.md': 'word '.repeat(499),
      [`ws/.claude/rules/${'long'.repeat(20)}.md`]: 'word',
    }).cli('explain');
    expect(stdout.split('\n').slice(3, 7).toSorted()).toEqual([
      `       1    <1%      1  .claude/rules/${'long'.repeat(20)}.md  project rule without paths`,
      '     499    25%      1  .claude/rules/规则.md  project rule without paths',
      '   1,500    75%      1  CLAUDE.md              project instructions',
      '  tokens  share  lines',
    ]);
  });

  test('ranks sections by the size of the text that is sent', () => {
    const words = (count) => 'word '.repeat(count);
    const { cli } = createDiskTree({
      'ws/CLAUDE.md': `@a.json\n\n## Small\n\n<!-- ${words(900)} -->\n\n## Large\n\n### Part\n\n${words(200)}\n\n\`\`\`\n## Code\n\`\`\`\n`,
      'ws/a.json': `## Data\n${words(50)}`,
    });
    const { sections } = cli('explain', '--sections', '--json').json();
    expect(sections.map(({ path: file, title, line }) => [path.basename(file), title, line])).toEqual([
      ['CLAUDE.md', 'Large', 7],
      ['a.json', undefined, 1],
      ['CLAUDE.md', undefined, 1],
      ['CLAUDE.md', 'Small', 3],
    ]);
    expect(cli('explain', '--sections').stdout).toMatch(/\d+% +\d+ {2}Large +CLAUDE\.md:7\n[^]*Small/);
  });

  test('lists what a rule covers', () => {
    const { cli, at } = createDiskTree({
      ...Object.fromEntries(Array.from({ length: 21 }, (_, index) => [`ws/web/ui/${index}.ts`, ''])),
      ...FILES,
      'ws/.claude/rules/always.md': 'Always.',
      'ws/.claude/rules/off.md': createRule('api/**'),
      'ws/.claude/settings.local.json': '{"claudeMdExcludes":["**/off.md"]}',
    });
    const explainRule = (name, ...args) => cli('explain', `.claude/rules/${name}.md`, ...args);
    expect(explainRule('api', '--json').json().coverage).toMatchObject({
      when: 'on-read',
      files: [at('ws/api/CLAUDE.md'), at('ws/api/a.ts')],
      patterns: [{ pattern: 'api/**', fileCount: 2 }],
    });
    expect(explainRule('web').stdout).toMatch(
      /covers 21 of \d+ source files\n {2}21 match web\/\*\*\n\n {2}21 in web\/ui\//,
    );
    expect(explainRule('always').stdout).toContain('covers every file');
    expect(explainRule('off').stdout).toMatch(/covers no file: .*off\.md/);
  });

  test('says so when the file does not exist', () => {
    const { cli } = createDiskTree(FILES);
    expect(cli('explain', 'api/b.ts').stdout).toMatch(/! api\/b\.ts does not exist[^]*matches api/);
    expect(cli('explain', 'api/a.ts').stdout).not.toContain('does not exist');
  });

  test('does not call an AGENTS.md missing that CLAUDE.md links to', () => {
    const { cli } = createDiskTree({ 'ws/AGENTS.md': 'Shared.', 'ws/CLAUDE.md': { link: 'AGENTS.md' } });
    expect(cli('explain').stdout).not.toContain('Not loaded');
    expect(cli('audit').stdout).not.toContain('not loading');
  });

  test('does not say that a rule waits for a read if its pattern can match nothing', () => {
    const { cli } = createDiskTree({
      'ws/.claude/rules/a.md': createRule('./src/**'),
      'ws/.claude/rules/b.md': createRule('./a/**', 'b/**'),
    });
    expect(
      cli('explain', '--json')
        .json()
        .notLoaded.map(({ reason }) => reason),
    ).toEqual(['./src/** starts with ./, which never matches', expect.stringContaining('waits for a read')]);
  });

  test('counts a secret, and shows it only on request', () => {
    const { cli } = createDiskTree({ 'ws/CLAUDE.md': '@.env', 'ws/.env': 'KEY=hunter2\nB=1' });
    for (const format of [[], ['--json'], ['--text']])
      expect(cli('explain', ...format).stdout).not.toContain('hunter2');
    expect(cli('explain', '--json').json().loaded[1]).toMatchObject({ lines: 2, secret: true });
    expect(cli('explain', '--text', '--show-secrets').stdout).toContain('hunter2');
  });

  test('estimates about a token for a Chinese character, and for an English word', () => {
    const texts = {
      'ws/CLAUDE.md': '总是先写测试再写代码'.repeat(50),
      'ws/CLAUDE.local.md': 'write the test first '.repeat(125),
    };
    for (const { tokens } of createDiskTree(texts).cli('explain', '--json').json().loaded)
      expect(tokens).toBeCloseTo(550, -2.6);
  });

  test('writes all of a long answer to a slow pipe, and stops quietly at a closed one', () => {
    const { cwd, env, at } = createDiskTree({ 'ws/CLAUDE.md': { repeat: 'A line.\n', times: 200_000 } });
    const explain = `"${process.execPath}" "${path.join(DIST, 'cli.js')}" explain --text --managed-dir "${at('managed')}"`;
    const piped = (reader) =>
      execFileSync('bash', ['-o', 'pipefail', '-c', `${explain} | ${reader}`], { cwd, env, encoding: 'utf8' });
    expect(piped('(sleep 0.3; grep -c "A line.")')).toBe('200000\n');
    expect(piped('head -c 5')).toBe('=====');
  });
});

test.each([
  [['explain', '--cwd', 'nowhere'], /nowhere does not exist/],
  [['explain', '.'], /is a directory/],
  [['explain', 'a', 'b'], /Unexpected argument “b”/],
  [['explain', '--jsno'], /Unknown option --jsno\. Did you mean --json\?/],
  [['explain', '--cwd'], /--cwd requires a value/],
  [['explain', '--cwd', '--json'], /--cwd requires a value/],
  [['explain', '--json=1'], /--json takes no value/],
  [['explain', '--json', '--text'], /cannot be combined/],
  [['explian'], /Unknown command “explian”\. Did you mean explain\?/],
  [['lsp'], /--stdio/],
])('%j is refused with its cause', (args, cause) => {
  expect(createDiskTree({}).cli(...args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

test("a rule's coverage says why a malformed pattern matches nothing", () => {
  const { cli } = createDiskTree({ 'ws/.claude/rules/api.md': createRule('./api/**'), 'ws/api/a.ts': '' });
  expect(cli('explain', '.claude/rules/api.md').stdout).toContain('0 match ./api/**: it starts with ./');
});
