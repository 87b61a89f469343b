import { describe, expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { checkRule } from './check.ts';

const RULE = 'ws/.claude/rules/a.md';
const createEmptyFiles = (...names) => Object.fromEntries(names.map((name) => [`ws/${name}`, '']));

describe('pattern-matches-nothing', () => {
  const CODE = 'pattern-matches-nothing';
  const FILES = createEmptyFiles(
    'src/a.ts',
    'src/a.test.ts',
    'src/gen/b.ts',
    'app/[id]/page.tsx',
    'apps/web/lib/api/c.ts',
  );
  const withRule = (text, otherFiles = {}) => ({ ...FILES, ...otherFiles, [RULE]: text });

  test.each([
    [createRule('«./src/**»'), 'src/a.ts'],
    [createRule('«./src/**/*.{ts,tsx}»'), 'src/a.ts'],
    ['---\npaths: «./src/**», *.tsx\n---\nA\n', 'src/a.ts'],
    ['---\npaths:\n  - «./**/*.ts» # all\n---\nA\n', 'src/a.ts'],
    [createRule('«${ROOT}/ws/src/**»'), 'src/a.ts'],
    [createRule('«/Users/someone/code/ws/src/*.ts»'), 'src/a.ts'],
    [createRule('«../../src/**»'), 'src/a.ts'],
    [createRule('«app/[id]/**»'), 'app/[id]/page.tsx'],
    ["---\npaths: '«app/[id]/*.tsx»'\n---\nA\n", 'app/[id]/page.tsx'],
    ['---\npaths:\n  - «app/[id]/page.tsx»\n---\nA\n', 'app/[id]/page.tsx'],
    [createRule('«src\\**\\*.ts»'), 'src/a.ts'],
    [createRule('«**/*.@(ts|js)»'), 'src/a.ts'],
    [createRule('«src/*.ts app/**»'), 'src/a.ts'],
    ['---\npaths:\n  - «“src/**”»\n---\nA\n', 'src/a.ts'],
  ])('%j has a safe fix, and loads for %s', (text, file) => {
    const after = checkRule(CODE, withRule(text)).fix('Change to');
    expect([after.fix.isSafe, after.findings, after.loaded('ws/other.py')]).toEqual([true, [], []]);
    expect(after.loaded(`ws/${file}`)).toEqual([RULE]);
  });

  test.each([[['«lib/api/**»']], [['«server/api/**/*.ts»']], [['src/**', '«lib/**/*.ts»']]])(
    '%j gets the moved directory as a suggestion',
    (patterns) => {
      const result = checkRule(CODE, withRule(createRule(...patterns)));
      const after = result.fix('Change to apps/web/lib/');
      expect([result.findings[0].severity, after.fix.isSafe]).toEqual(['warning', false]);
      expect(after.loaded('ws/apps/web/lib/api/c.ts')).toEqual([RULE]);
    },
  );

  test('a nested rule that was written from the root gets a pattern relative to its own directory', () => {
    const after = checkRule(CODE, { ...FILES, 'ws/apps/web/.claude/rules/a.md': createRule('«apps/web/lib/**»') }).fix(
      'lib/**',
    );
    expect(after.loaded('ws/apps/web/lib/api/c.ts')).toHaveLength(1);
  });

  test('a directory in a template is not suggested', () => {
    const files = { ...withRule(createRule('src/**', '«plans/**/*.md»')), 'ws/_template/plans/a.md': '' };
    expect(checkRule(CODE, files).findings[0].severity).toBe('info');
  });

  test('a directory with only a common name in common is not suggested', () => {
    expect(checkRule(CODE, withRule(createRule('«packages/hooks/lib/**»'))).messages[0]).not.toContain('Did you mean');
  });

  test.each([
    [['«*.rs»', '*.toml'], ['info']],
    [['«src/**/*.rs»'], ['warning']],
    [
      ['«old/**»', '«older/**»'],
      ['warning', 'info'],
    ],
    [['src/**', '«tests/**»'], ['info']],
    [['src/**', 'worker/**', 'server/**'], []],
    [['src/**', '«src/later/**»'], ['info']],
    [['«/opt/elsewhere/**»'], ['warning']],
    [['«!*.test.ts»'], ['warning']],
    [['«!*.test.ts»', '*.ts'], ['warning']],
    [['*.ts', '«!*.test.ts»', 'src/*.ts'], ['warning']],
    [['src/**', '«!src/later/**»'], ['warning']],
  ])('%j gives %j', (patterns, severities) => {
    expect(checkRule(CODE, withRule(createRule(...patterns))).findings.map(({ severity }) => severity)).toEqual(
      severities,
    );
  });

  test.each([
    [['src/**', '«!src/gen/**»'], 'src/gen/b.ts'],
    [['src/**', '«!**/*.test.ts»'], 'src/a.test.ts'],
    [['src/**/*', '«!src/gen/**»'], 'src/gen/b.ts'],
    [['**/*.ts', '«!**/gen/**»'], 'src/gen/b.ts'],
  ])('the negation in %j is fixed to exclude %s', (patterns, file) => {
    const after = checkRule(CODE, withRule(createRule(...patterns))).fix('Change to');
    expect([after.loaded('ws/src/a.ts'), after.loaded(`ws/${file}`), after.findings]).toEqual([[RULE], [], []]);
  });

  test('an unquoted negation gets quotes', () => {
    const after = checkRule(CODE, withRule('---\npaths:\n  - "*.ts"\n  - «!a.test.ts»\n---\nA\n')).fix('quotes');
    expect([after.loaded('ws/src/a.ts'), after.loaded('ws/src/a.test.ts')]).toEqual([[RULE], []]);
  });

  test.each([
    [['src/**', '/src/*.ts', 'SRC/**', 'lib/**']],
    [['**/*.ts', '**/*.vue']],
    [['app/\\[id\\]/**']],
    [['**/*.[jt]s', '[Tt]ests/**']],
    [['**/*.ts', '!**/*.test.ts', '!**/*.spec.ts']],
    [['dist/**', '.env*']],
    [['node_modules/kit/**']],
    [['linked/deep/**']],
  ])('%j is not reported', (patterns) => {
    checkRule(
      CODE,
      withRule(createRule(...patterns), { 'ws/.gitignore': 'dist/\n.env\n', 'ws/linked': { link: 'src' } }),
    );
  });

  test("a user's rule for other projects is not reported, unless it can never match", () => {
    checkRule(CODE, { ...FILES, 'home/.claude/rules/a.md': createRule('**/*.rs', 'crates/core/**', '«./src/**»') });
  });
});

describe('pattern-matches-more', () => {
  const CODE = 'pattern-matches-more';

  test('a directory name that also matches at a deeper level is anchored', () => {
    const result = checkRule(CODE, {
      ...createEmptyFiles('src/a.ts', 'packages/a/src/b.ts'),
      [RULE]: createRule('«src/**»'),
    });
    expect([result.findings[0].severity, result.messages[0]]).toEqual([
      'hint',
      expect.stringContaining('packages/a/src'),
    ]);
    const after = result.fix('/src/**');
    expect([after.loaded('ws/src/a.ts'), after.loaded('ws/packages/a/src/b.ts')]).toEqual([[RULE], []]);
  });

  test('a directory that another pattern of the rule matches is not reported', () => {
    checkRule(CODE, {
      ...createEmptyFiles('src/a.ts', 'packages/a/src/b.ts'),
      [RULE]: createRule('src/**', 'packages/**'),
    });
  });

  test.each([
    ['src/**', ['src/a.ts', 'src/x/src/b.ts', 'node_modules/kit/src/c.js', 'out/src/d.js']],
    ['src/**', ['packages/a/src/b.ts']],
    ['Billing/**', ['Billing/a.cs', 'Tests/Unit/Billing/b.cs']],
    ['/src/**', ['src/a.ts', 'packages/a/src/b.ts']],
    ['**/src/**', ['src/a.ts', 'packages/a/src/b.ts']],
    ['src/**/*.ts', ['src/a.ts', 'packages/a/src/b.ts']],
  ])('%s is not reported among %j', (pattern, names) => {
    checkRule(CODE, { ...createEmptyFiles(...names), 'ws/.gitignore': 'out\n', [RULE]: createRule(pattern) });
  });
});
