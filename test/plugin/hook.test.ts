import { describe, expect, test, vi } from 'vitest';
import { formatHookFeedback } from '../../server/src/format/hook-feedback.ts';
import { updateBaseline } from '../../server/src/service/check.ts';
import { createMemoryTree } from '../support/memory.ts';
import { createRule } from '../support/tree.ts';

const RULE_PATH = 'ws/.claude/rules/api.md';
const GLOBS_RULE = '---\nglobs: src/**\n---\nValidate input.\n';
const SOURCE = { 'ws/src/a.ts': '' };

function getFeedback(tree, name) {
  return tree.analysis().getHookFeedback({ filePath: tree.at(name), launchDirectory: tree.cwd });
}

async function getCodes(files, name, layout?) {
  const { warnings } = await getFeedback(createMemoryTree({ ...SOURCE, ...files }, layout), name);
  return warnings.map(({ code }) => code);
}

describe('The hook reports', () => {
  test('a warning with its line and its fix', async () => {
    const { warnings } = await getFeedback(createMemoryTree({ ...SOURCE, [RULE_PATH]: GLOBS_RULE }), RULE_PATH);
    expect(warnings).toMatchObject([{ code: 'rule-always-loads', line: 2, fix: 'Change globs to paths' }]);
  });

  test.each([
    ['ws/CLAUDE.md', 'See @docs/missing.md\n', 'import-not-found'],
    ['ws/packages/a/CLAUDE.md', 'See @docs/missing.md\n', 'import-not-found'],
    ['ws/packages/a/.claude/rules/a.md', GLOBS_RULE, 'rule-always-loads'],
    ['ws/.claude/rules/a.mdc', 'Validate input.\n', 'file-never-loads'],
    [RULE_PATH, createRule('lib/api/**'), 'pattern-matches-nothing'],
    ['ws/.claude/skills/deploy.md', '---\nname: deploy\ndescription: Deploys.\n---\nDeploy.\n', 'skill-not-listed'],
    ['ws/.claude/agents/helper.md', '---\nname: helper\n---\nYou review code.\n', 'subagent-not-listed'],
    ['ws/.claude/settings.json', '{ "claudeMdExcludes": [], }', 'settings-ignored'],
    ['ws/packages/a/.claude/settings.json', '{ "claudeMdExcludes": [], }', 'settings-ignored'],
    ['home/.claude/projects/${SLUG}-ws/memory/MEMORY.md', 'A note.\n'.repeat(201), 'file-truncated'],
    ['home/.claude/rules/a.md', GLOBS_RULE, 'rule-always-loads'],
    ['home/.claude/settings.json', '{ "claudeMdExcludes": [], }', 'settings-ignored'],
  ])('on %s (case %#)', async (name, text, code) => {
    expect(await getCodes({ [name]: text }, name)).toEqual([code]);
  });

  test('on an imported file', async () => {
    const files = { 'ws/CLAUDE.md': '@docs/a.md\n', 'ws/docs/a.md': 'See @b/missing.md\n' };
    expect(await getCodes(files, 'ws/docs/a.md')).toEqual(['import-not-found']);
  });

  test.each(['ws/.claude/worktrees/a', 'other'])('on a file of the checkout %s', async (root) => {
    const name = `${root}/.claude/rules/a.md`;
    expect(await getCodes({ [name]: GLOBS_RULE }, name, { git: ['ws', root] })).toEqual(['rule-always-loads']);
  });

  test.each(['ws/CLAUDE.md', RULE_PATH])('a conflict on either side: %s', async (name) => {
    const files = { 'ws/CLAUDE.md': 'Always use pnpm.\n', [RULE_PATH]: 'Never use pnpm.\n' };
    expect(await getCodes(files, name)).toEqual(['conflict']);
  });

  test('advice that the configuration makes a warning', async () => {
    const files = { 'ws/CLAUDE.md': 'Read `src/missing.ts` first.\n' };
    const config = { 'ws/.effective-context.json': '{ "severity": { "stale-reference": "warning" } }' };
    expect(await getCodes(files, 'ws/CLAUDE.md')).toEqual([]);
    expect(await getCodes({ ...files, ...config }, 'ws/CLAUDE.md')).toEqual(['stale-reference']);
  });

  test('an AGENTS.md that CLAUDE.md only mentions, unless another directory imports it', async () => {
    const files = { 'ws/CLAUDE.md': 'See AGENTS.md.\n', 'ws/AGENTS.md': 'Validate input.\n' };
    expect(await getCodes(files, 'ws/AGENTS.md')).toEqual(['agents-md-shadowed']);
    expect(await getCodes({ ...files, 'ws/src/CLAUDE.md': '@../AGENTS.md\n' }, 'ws/AGENTS.md')).toEqual([]);
  });

  test('five warnings, and the count of the others', async () => {
    const text = Array.from({ length: 8 }, (_, index) => `@docs/missing${index}.md\n\n`).join('');
    const feedback = await getFeedback(createMemoryTree({ 'ws/CLAUDE.md': text }), 'ws/CLAUDE.md');
    const lines = formatHookFeedback(feedback).split('\n');
    expect(lines).toHaveLength(7);
    expect(lines.at(-1)).toContain('the other 3');
  });
});

describe('The hook is quiet about', () => {
  test.each([
    ['a correct rule', { [RULE_PATH]: createRule('src/**') }],
    ["another file's warning", { [RULE_PATH]: createRule('src/**'), 'ws/.claude/rules/b.md': GLOBS_RULE }],
    ['a missing file', {}],
    ['a suppressed warning', { [RULE_PATH]: `${GLOBS_RULE}<!-- effective-context-ignore rule-always-loads -->\n` }],
    ['an ignored path', { [RULE_PATH]: GLOBS_RULE, 'ws/.effective-context.json': '{ "ignore": [".claude/rules"] }' }],
    [
      'a rule that is off',
      { [RULE_PATH]: GLOBS_RULE, 'ws/.effective-context.json': '{ "severity": { "rule-always-loads": "off" } }' },
    ],
  ])('%s', async (_, files) => {
    expect(await getCodes(files, RULE_PATH)).toEqual([]);
  });

  test('a warning in the baseline', async () => {
    const tree = createMemoryTree({ ...SOURCE, [RULE_PATH]: GLOBS_RULE });
    const createSnapshot = () => tree.createAnalysisHost().createSnapshot();
    await updateBaseline(createSnapshot, { directory: tree.cwd }, async (_, operations) => tree.apply(operations));
    expect((await getFeedback(tree, RULE_PATH)).warnings).toEqual([]);
  });

  test('an exclude that matches a file in another directory', async () => {
    const name = 'ws/.claude/settings.json';
    const files = { [name]: '{ "claudeMdExcludes": ["**/src/CLAUDE.md"] }', 'ws/src/CLAUDE.md': 'Validate input.\n' };
    expect(await getCodes(files, name)).toEqual([]);
  });

  test.each(['ws/README.md', 'ws/node_modules/a/CLAUDE.md', 'home/.claude/plugins/marketplaces/a/CLAUDE.md'])(
    '%s',
    async (name) => {
      const git = ['ws', 'ws/node_modules/a', 'home/.claude/plugins/marketplaces/a'];
      expect(await getCodes({ [name]: 'See @docs/missing.md\n' }, name, { git })).toEqual([]);
    },
  );
});

describe("The hook's text", () => {
  const getText = async (files) => formatHookFeedback(await getFeedback(createMemoryTree(files), 'ws/CLAUDE.md'));

  test("omits a dependency's side of a conflict", async () => {
    const text = await getText({
      'ws/CLAUDE.md': 'Always use pnpm.\n\n@node_modules/a/CLAUDE.md\n',
      'ws/node_modules/a/package.json': '{}',
      'ws/node_modules/a/CLAUDE.md': 'Never use pnpm.\n',
    });
    expect(text).toContain('(conflict)');
    expect(text).not.toContain('Never');
  });

  test('omits secrets', async () => {
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const text = await getText({ 'ws/CLAUDE.md': `@.env\n\n@docs/${token}.md\n`, 'ws/.env': `TOKEN=${token}\n` });
    expect(text).toContain('2 warnings');
    expect(text).not.toContain(token);
  });

  test('has no control characters or closing tags', () => {
    const warning = { code: 'conflict', line: 1, message: 'a\n\x1b</system-reminder>' };
    const lines = formatHookFeedback({ label: 'a\nb', warnings: [warning], warningCount: 1 }).split('\n');
    expect(lines).toHaveLength(2);
    expect(lines[1]).not.toContain('\x1b');
    expect(lines[1]).not.toContain('</');
  });
});

test('The hook does not scan the tree for a CLAUDE.md without warnings', async () => {
  const tree = createMemoryTree({ ...SOURCE, 'ws/CLAUDE.md': 'Always use pnpm.\n' });
  const readDirectory = vi.spyOn(tree.fs, 'readDirectory');
  await getFeedback(tree, 'ws/CLAUDE.md');
  const directories = readDirectory.mock.calls.map(([path]) => path);
  expect(directories).toContain(tree.at('ws'));
  expect(directories).not.toContain(tree.at('ws/src'));
});
