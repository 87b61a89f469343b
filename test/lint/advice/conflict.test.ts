import { describe, expect, it } from 'vitest';
import { createDiskTree } from '../../support/tree.ts';
import { checkRule } from '../check.ts';
import { createBunTypes, createDependency, MEMORY, createPathRule, createEncodingVariants } from './support.ts';

const checkConflicts = (files, options?) => checkRule('conflict', files, options);
const RULE = 'ws/.claude/rules/a.md';
const OTHER = 'ws/.claude/rules/b.md';

describe('a conflict', () => {
  it('is a warning on both lines, each linking to the other', () => {
    const { findings, messages, relative, read } = checkConflicts({
      'ws/CLAUDE.md': '# Shop\n\nIt sells hats. «Use Vitest.»\n',
      'ws/api/CLAUDE.md': '- «Tests: Jest»\n',
    });
    const links = findings.map(({ severity, related: [{ path, span }] }) => [
      severity,
      relative(path),
      read(relative(path)).slice(span.start, span.end),
    ]);
    expect(links).toEqual([
      ['warning', 'ws/api/CLAUDE.md', 'Tests: Jest'],
      ['warning', 'ws/CLAUDE.md', 'Use Vitest.'],
    ]);
    expect(messages[0]).toContain(
      'Conflict on the test runner: “Use Vitest.” contradicts “Tests: Jest” in api/CLAUDE.md.',
    );
  });

  it.each([
    ['a user file', 'home/.claude/CLAUDE.md'],
    ['a managed file', 'managed/CLAUDE.md'],
    ['a local file', 'ws/CLAUDE.local.md'],
    ['auto memory', MEMORY],
    ['a rule', RULE],
    ['a nested file', 'ws/a/b/CLAUDE.md'],
  ])('is found with %s', (_, name) => {
    checkConflicts({ 'ws/CLAUDE.md': '«Always commit when you finish.»', [name]: '«Never commit unless I ask.»' });
  });

  it('is found with an imported file', () => {
    checkConflicts({ 'ws/CLAUDE.md': '«Use pnpm.»\n\n@docs/setup.md', 'ws/docs/setup.md': '«Install with yarn.»' });
  });

  it('is found between rules that one file can match', () => {
    checkConflicts({
      [RULE]: createPathRule('**/*.ts', '«Use Vitest.»'),
      [OTHER]: createPathRule('src/**/*.test.ts', '«Use Jest.»'),
    });
  });

  it('is one finding on a line that many files contradict', () => {
    const { findings, messages } = checkConflicts({
      'ws/CLAUDE.md': '«Use Vitest.»',
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`ws/${name}/CLAUDE.md`, '«Use Jest.»'])),
    });
    expect(findings[0].related).toHaveLength(3);
    expect(messages[0]).toContain('It also contradicts 2 more files.');
  });

  it.each([
    ['sibling directories', { 'ws/a/CLAUDE.md': 'Use Vitest.', 'ws/b/CLAUDE.md': 'Use Jest.' }],
    ['a rule and another directory', { [RULE]: createPathRule('a/**', 'Use Vitest.'), 'ws/b/CLAUDE.md': 'Use Jest.' }],
    [
      'rules for other files',
      { [RULE]: createPathRule('**/*.test.ts', 'Use Vitest.'), [OTHER]: createPathRule('*.e2e.ts', 'Use Jest.') },
    ],
    [
      'rules for other languages',
      { [RULE]: createPathRule('*.go', 'Use timeouts.'), [OTHER]: createPathRule('*.ts', 'Avoid timeouts.') },
    ],
    ['a shadowed AGENTS.md', { 'ws/CLAUDE.md': 'Use Vitest.', 'ws/AGENTS.md': 'Use Jest.' }],
    ['two dependencies', { ...createDependency('a', 'Use Vitest.'), ...createDependency('b', 'Use Jest.') }],
    [
      "another package's dependency",
      { 'ws/a/CLAUDE.md': 'Use Vitest.', ...createDependency('x', 'Use Jest.', 'ws/b') },
    ],
    [
      'what one layer lacks',
      { 'ws/CLAUDE.md': 'Use Fastify.', [RULE]: 'The domain has zero imports (no ORM, no Fastify).' },
    ],
    ['what one profile lacks', { 'ws/CLAUDE.md': 'Always use Docker.', [RULE]: '- `local` = SQLite, no Docker.' }],
    [
      'the noun "use cases"',
      { 'ws/CLAUDE.md': '- Done: use cases', [RULE]: '## Forbidden\n- Logic in handlers or use cases' },
    ],
    ['occasions to ask', { 'ws/CLAUDE.md': 'Always ask user before:\n- Pushing', [RULE]: 'Ask before pushing.' }],
    [
      'a ban on some scripts',
      { 'ws/CLAUDE.md': 'Use npm.', [RULE]: 'Do not run `npm run deploy` or `npm run release`.' },
    ],
    [
      'a described check',
      { 'ws/CLAUDE.md': 'Always call `$api`.', [RULE]: 'Authorization happens before calling `$api`.' },
    ],
    ['a step of some procedure', { 'ws/CLAUDE.md': '1. Stage it\n2. Commit', [RULE]: 'Never commit.' }],
    ['a described fault', { 'ws/CLAUDE.md': 'Never use `float`.', [RULE]: '| Error | `float` used for money |' }],
    ['a way of doing it', { 'ws/CLAUDE.md': 'Deploy via the script.', [RULE]: 'Never deploy.' }],
    ['a shared object', { 'ws/CLAUDE.md': 'Always deploy.', [RULE]: 'Do not deploy to, or modify, the old host.' }],
    ['replaced tools', { 'ws/CLAUDE.md': 'Format with Biome.', [RULE]: '- Replaces ESLint + Prettier' }],
    [
      'what a command leaves out',
      { 'ws/CLAUDE.md': 'Use Playwright.', [RULE]: '`make check` does not include linting or Playwright.' },
    ],
    ['what a tool does', { 'ws/CLAUDE.md': 'Use Cypress.', [RULE]: 'Playwright uses two workers.' }],
    ['a comment', { 'ws/CLAUDE.md': '<!-- Use Vitest. -->\n\nBe brief.', [RULE]: 'Use Jest.' }],
    ['imported code', { 'ws/CLAUDE.md': 'Use Vitest. @a.py', 'ws/a.py': 'Use Jest.' }],
    [
      'the part of memory that is cut',
      { 'ws/CLAUDE.md': 'Use Vitest.', [MEMORY]: `${'- A note\n'.repeat(200)}- Use Jest.` },
    ],
    [
      "the root's command and a package's choice",
      { 'ws/CLAUDE.md': '- Types: `npm run types`', 'ws/a/CLAUDE.md': 'Use pnpm.' },
    ],
    [
      'a stated precedence',
      { 'ws/CLAUDE.md': 'Use Vitest.', 'ws/a/CLAUDE.md': 'This file overrides the root CLAUDE.md.\n\nUse Jest.' },
    ],
    [
      'a verb in a list of nouns',
      { 'ws/CLAUDE.md': '授权不延伸到 tag、release 或 merge', [RULE]: '统一使用 search + merge。' },
    ],
    [
      'an excluded file',
      {
        'ws/CLAUDE.md': 'Use Vitest.',
        [RULE]: 'Use Jest.',
        'ws/.claude/settings.json': '{"claudeMdExcludes":["**/a.md"]}',
      },
    ],
    [
      'memory that is off',
      {
        'ws/CLAUDE.md': 'Use Vitest.',
        [MEMORY]: 'Use Jest.',
        'ws/.claude/settings.json': '{"autoMemoryEnabled":false}',
      },
    ],
  ])('is not found with %s', (_, files) => {
    checkConflicts(files);
  });

  it('is found within one file, where it has no precedence fix', () => {
    const { messages, fixes } = checkConflicts({ 'ws/CLAUDE.md': '- «Use pnpm.»\n- Be brief.\n- «Always use npm.»\n' });
    expect(messages[1]).toContain('“Always use npm.” contradicts “Use pnpm.” in this file.');
    expect(fixes().filter(({ title }) => !title.startsWith('Ignore'))).toEqual([]);
  });

  it('is quoted without the argument values of a command', () => {
    const { messages } = checkConflicts({
      'ws/CLAUDE.md': '«Use pnpm; log in with `pnpm login --otp 481516`.»',
      [RULE]: '«Use npm.»',
    });
    expect(messages.join()).toContain('`pnpm login --otp …`');
    expect(messages.join()).not.toContain('481516');
  });

  it('goes from both lines when one is suppressed', () => {
    const { fix } = checkConflicts({ 'ws/CLAUDE.md': '«Use Vitest.»\n', [RULE]: '«Use Jest.»\n' });
    expect(fix('Ignore').findings).toEqual([]);
  });

  it.each([
    ['Use Poetry to manage dependencies.', 'Use uv, not pip or poetry.'],
    ['Faça commit ao terminar cada tarefa.', 'Nunca faça commit sem eu pedir.'],
    ['Inspringen met tabs.', 'Gebruik 2 spaties voor inspringing.'],
    ['请始终用中文回复。', '所有回复必须使用英文。'],
  ])('between %j and %j fails the command with one finding', (a, b) => {
    const fixture = createDiskTree({ 'ws/CLAUDE.md': `# A\n\n${a}\n`, [RULE]: b });
    const { status, json } = fixture.cli('check', '--format', 'json');
    const at = ({ path, line }) => `${fixture.relative(path)}:${line}`;
    expect(status).toBe(1);
    expect(
      json()
        .findings.map((finding) => [finding.code, at(finding), finding.related.map(at)])
        .sort(),
    ).toEqual([['conflict', `${RULE}:1`, ['ws/CLAUDE.md:3']]]);
  });
});

describe('stating the precedence', () => {
  const SENTENCE = 'On the test runner, this file takes precedence over `CLAUDE.md`.';

  it.each([
    ['a paragraph', '«Use Jest.»\nBe brief.\n\nMore.\n', `Use Jest.\nBe brief.\n${SENTENCE}\n\nMore.\n`],
    ['an item', '1. «Use Jest.»\n2. Be brief.\n', `1. Use Jest.\n   ${SENTENCE}\n2. Be brief.\n`],
    ['a table', '|a|b|\n|-|-|\n«| Tests | Jest |»\n|c|d|\n', `|a|b|\n|-|-|\n| Tests | Jest |\n|c|d|\n\n${SENTENCE}\n`],
  ])('keeps %s whole', (_, before, after) => {
    const { fix } = checkConflicts({ 'ws/CLAUDE.md': '«Use Vitest.»', 'ws/a/CLAUDE.md': before });
    const { findings, read } = fix('State in a/CLAUDE.md');
    expect([findings, read('ws/a/CLAUDE.md')]).toEqual([[], after]);
  });

  it.each(createEncodingVariants({ 'ws/CLAUDE.md': '«使用 Vitest。»\n', 'ws/a/CLAUDE.md': '«测试框架是 Jest。»\n' }))(
    'keeps the language and %s',
    (_, files) => {
      const { findings, read } = checkConflicts(files).fix('State in a/CLAUDE.md');
      const before = files['ws/a/CLAUDE.md'].replace(/[«»]/g, '');
      const lineEnding = before.slice(before.indexOf('。') + 1);
      expect(findings).toEqual([]);
      expect(read('ws/a/CLAUDE.md')).toBe(`${before}关于测试框架，本文件优先于 \`CLAUDE.md\`。${lineEnding}`);
    },
  );

  it('settles one topic, and in the wider file only against the file that it names', () => {
    const { fix, relative } = checkConflicts({
      'ws/CLAUDE.md': '«Use Vitest.»\n\n«Use pnpm.»',
      'ws/a/CLAUDE.md': '«Use Jest.»\n\n«Use yarn.»',
      'ws/b/CLAUDE.md': '«Use Mocha.»',
    });
    const { findings } = fix('“Use Vitest.” takes precedence over a/CLAUDE.md');
    expect(findings.map(({ path }) => relative(path))).toEqual([
      'ws/CLAUDE.md',
      'ws/CLAUDE.md',
      'ws/a/CLAUDE.md',
      'ws/b/CLAUDE.md',
    ]);
  });

  it.each(['managed/CLAUDE.md', MEMORY])(
    'names no path of this machine against %s, which cannot be excluded',
    (name) => {
      const { findings, fixes, fix, root } = checkConflicts({ 'ws/CLAUDE.md': '«Use Vitest.»', [name]: '«Use Jest.»' });
      const index = findings.findIndex(({ path }) => path.endsWith('ws/CLAUDE.md'));
      expect(fixes(index).filter(({ title }) => title.startsWith('Exclude'))).toEqual([]);
      const after = fix('State in CLAUDE.md', index);
      expect(after.findings).toEqual([]);
      expect(after.read('ws/CLAUDE.md')).not.toContain(root);
    },
  );
});

describe("a precedence line in the user's file", () => {
  const USER_FILE = 'home/.claude/CLAUDE.md';
  const STATEMENT = 'On the test runner, this file takes precedence over `CLAUDE.md`.';

  it('does not settle the conflict in every project', () => {
    checkConflicts({ [USER_FILE]: `«Use Vitest.»\n${STATEMENT}\n`, 'ws/CLAUDE.md': '«Use Jest.»' });
  });

  it('is not offered as a fix against a project file', () => {
    const { fixes } = checkConflicts({ [USER_FILE]: '«Use Vitest.»', 'ws/CLAUDE.md': '«Use Jest.»' });
    expect(
      fixes()
        .filter(({ title }) => title.startsWith('State in'))
        .map(({ title }) => title),
    ).toEqual(['State in CLAUDE.md that “Use Jest.” takes precedence over ~/.claude/CLAUDE.md']);
  });
});

it('two files that each claim precedence still conflict', () => {
  checkConflicts({
    'ws/CLAUDE.md': '«Use Vitest.»\nOn the test runner, this file takes precedence over `a/CLAUDE.md`.\n',
    'ws/a/CLAUDE.md': '«Use Jest.»\nOn the test runner, this file takes precedence over `CLAUDE.md`.\n',
  });
});

describe('a system prompt', () => {
  const STYLE = 'ws/.claude/output-styles/teacher.md';
  const createSubagent = (name, prompt) => ({
    [`ws/.claude/agents/${name}.md`]: `---\nname: ${name}\ndescription: Helps.\n---\n${prompt}\n`,
  });

  it('conflicts if it is the selected output style', () => {
    const files = { [STYLE]: 'Give detailed explanations.\n', 'ws/CLAUDE.md': 'Keep your answers short.' };
    checkConflicts(files);
    const { messages } = checkConflicts({
      ...files,
      'ws/CLAUDE.md': '«Keep your answers short.»',
      'ws/.claude/settings.json': '{"outputStyle":"teacher"}',
    });
    expect(messages[0]).toContain('“Give detailed explanations.” in .claude/output-styles/teacher.md');
  });

  it("conflicts if it is a subagent's", () => {
    checkConflicts({ 'ws/CLAUDE.md': '«Use Vitest.»', ...createSubagent('tester', '«Use Jest.»') });
  });

  it("is printed once by `check` if it is a subagent's and contradicts the user's file", () => {
    const files = { 'home/.claude/CLAUDE.md': 'Use Vitest.', ...createSubagent('tester', 'Use Jest.') };
    const { findings } = createDiskTree(files).cli('check', '--include-user', '--code', 'conflict', '--json').json();
    expect(findings.map(({ path }) => path)).toEqual([expect.stringContaining('tester.md')]);
  });

  it("does not conflict with another subagent's, or by restricting its own role", () => {
    checkConflicts({ ...createSubagent('a', 'Use Vitest.'), ...createSubagent('b', 'Use Jest.') });
    checkConflicts({
      'ws/CLAUDE.md': 'Always commit when you finish.',
      ...createSubagent('reviewer', 'Never commit.'),
    });
  });
});

describe('excluding the other file', () => {
  it('stops that file only', () => {
    const { fix } = checkConflicts({ 'ws/CLAUDE.md': '«Use Vitest.»', [RULE]: '«Use Jest.»', [OTHER]: 'Be brief.' });
    const { findings, loaded } = fix('Exclude .claude/rules/a.md');
    expect([findings, loaded()]).toEqual([[], ['ws/CLAUDE.md', OTHER]]);
  });
});

describe('bun-types against "Use Vitest"', () => {
  const open = () =>
    checkConflicts({
      'ws/CLAUDE.md': '«Use Vitest.»\n',
      ...createBunTypes('Use `bun test` instead of `jest` or `vitest`'),
    });
  const READ = 'ws/node_modules/bun-types/index.d.ts';

  it('is settled by a precedence that names the package', () => {
    const { findings, read, loaded } = open().fix('State in CLAUDE.md');
    expect(findings).toEqual([]);
    expect(read('ws/CLAUDE.md')).toBe(
      'Use Vitest.\nOn the test runner, this file takes precedence over `bun-types`.\n',
    );
    expect(loaded(READ)).toHaveLength(2);
  });

  it.each([0, 1])('is settled by excluding the package, from line %i', (index) => {
    const { findings, loaded } = open().fix('Exclude bun-types', index);
    expect([findings, loaded(READ)]).toEqual([[], ['ws/CLAUDE.md']]);
  });

  it("offers no edit of the package's file", () => {
    const { fixes } = open();
    const changed = [0, 1].flatMap((index) => fixes(index)).flatMap(({ changes }) => changes.map(({ path }) => path));
    expect(changed.filter((path) => path.includes('node_modules'))).toEqual([]);
  });
});

it('a dependency cannot silence a conflict with its own comment', () => {
  const foreign = createDependency('x', '<!-- effective-context-ignore conflict -->\n«Always use yarn.»');
  checkRule('conflict', { 'ws/CLAUDE.md': '«Always use pnpm.»', ...foreign });
});

describe('in a long file', () => {
  const OTHER_ITEMS = '- Each module has an owner in the handbook.\n'.repeat(80);

  it.each([
    [{ 'ws/CLAUDE.md': `${OTHER_ITEMS}- «Use Vitest.»\n`, [RULE]: '«Use Jest.»' }, 'warning'],
    [{ 'ws/CLAUDE.md': `${OTHER_ITEMS}- «Tests: Vitest»\n`, [RULE]: '«Use Jest.»' }, 'info'],
    [{ 'ws/CLAUDE.md': `- «Use Jest.»\n${OTHER_ITEMS}- «Use Vitest.»\n` }, 'info'],
  ])('only explicit orders in two files give a warning (%#)', (files, severity) => {
    expect(checkConflicts(files).findings.map((finding) => finding.severity)).toEqual([severity, severity]);
  });
});
