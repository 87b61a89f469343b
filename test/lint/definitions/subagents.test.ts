import { describe, expect, test } from 'vitest';
import { checkRule } from '../check.ts';
import { AGENTS, applySafeFixes, createSkill, listSeverities, SETTINGS, SKILLS } from './support.ts';

const PATH = `${AGENTS}/reviewer.md`;
const createSubagent = (fields = '') => `---\nname: reviewer\ndescription: Reviews.\n${fields}---\nReview.\n`;

describe('subagent-not-listed', () => {
  const CODE = 'subagent-not-listed';

  test.each([
    ['«---»\ndescription: Reviews.\n---\nReview.\n', 'has no name', ['Add name: reviewer']],
    ['---\n«name»:\ndescription: Reviews.\n---\nReview.\n', 'has no name', ['Add name: reviewer']],
    ['«---»\nname: reviewer\n---\nReview.\n', 'has no description', []],
    ['«# Reviewer»\n', 'has no front matter', []],
    [`\n«---»${createSubagent().slice(3)}`, 'does not start on line 1', ['Repair the front matter']],
    ['---\nname: reviewer\n«description: "a" b»\n---\n', 'not valid YAML', ['Repair the front matter']],
    ['---\nname: reviewer\n«description: "a" b»\npermissionMode: bypassPermissions\n---\n', 'not valid YAML', []],
    ['«---»\ndescription: Reviews.\npermissionMode: bypassPermissions\n---\n', 'has no name', []],
  ])('%j is reported, and its first fix resolves that', async (text, reason, expectedSafeFixes) => {
    const result = checkRule(CODE, { [PATH]: text });
    expect([listSeverities(result), result.messages[0]]).toEqual([['warning'], expect.stringContaining(reason)]);
    const after = result.fix('');
    expect([after.findings, after.fix.title.startsWith('Ignore')]).toEqual([[], false]);
    expect(await applySafeFixes(checkRule(CODE, { [PATH]: text }))).toEqual(expectedSafeFixes);
  });

  test('the description is requested from the user', () => {
    const [{ input }] = checkRule(CODE, { [PATH]: '«# Reviewer»\n\nYou review code.\n' }).fixes();
    expect(input.value).toBe('You review code.');
    expect(input.createFix(' ').disabledReason).toBe('Enter a description.');
    expect(input.createFix('Use: often').changes[0].edits[0].text).toContain('description: "Use: often"');
  });

  test('a repeated name is info within a layer, and is not reported across layers', () => {
    const files = { [`${AGENTS}/a.md`]: createSubagent().replace('name', '«name»'), [PATH]: createSubagent() };
    expect(listSeverities(checkRule(CODE, { ...files, 'home/.claude/agents/a.md': createSubagent() }))).toEqual([
      'info',
    ]);
  });

  test('documentation, templates and supporting files are not reported', () => {
    const names = [
      'README.md',
      'README-zh.md',
      'WORKFLOW.md',
      'usage-guide.md',
      'agent-template.md',
      'notes/style.md',
      'prompt.md',
    ];
    const { findings } = checkRule(CODE, {
      ...Object.fromEntries(names.map((name) => [`${AGENTS}/${name}`, '# Text\n'])),
      [`${AGENTS}/notes/titled.md`]: '---\ntitle: Notes\n---\n',
      'ws/.claude/commands/run.md': 'Follow .claude/agents/prompt.md.',
      'ws/node_modules/a/.claude/agents/a.md': '# Text\n',
    });
    expect(findings).toEqual([]);
  });
});

describe('subagent-skill-not-found', () => {
  const CODE = 'subagent-skill-not-found';

  test('each skill that cannot be preloaded is reported with its reason', () => {
    const result = checkRule(CODE, {
      [PATH]: createSubagent('skills: [style, «absent», «manual», «scoped», «flat», «tools:lint»]\n'),
      [`${SKILLS}/style/SKILL.md`]: createSkill(),
      [`${SKILLS}/manual/SKILL.md`]: createSkill('A.', 'disable-model-invocation: true\n'),
      [`${SKILLS}/scoped/SKILL.md`]: createSkill('A.', 'paths: src/**\n'),
      [`${SKILLS}/flat.md`]: createSkill(),
    });
    expect(listSeverities(result)).toEqual(['warning', 'warning', 'warning', 'warning', 'info']);
    expect(result.messages.join('\n')).toMatch(/no skill has[^]*disable-model-invocation[^]*with paths[^]*SKILL\.md/);
  });

  test.each([
    ['a plugin', { [SETTINGS]: '{ "enabledPlugins": { "tools@acme": true } }' }],
    ['an installer', { 'ws/.gitignore': '.claude/skills/\n' }],
  ])('a skill that %s can provide is info', (_, files) => {
    expect(listSeverities(checkRule(CODE, { [PATH]: createSubagent('skills: «lint»\n'), ...files }))).toEqual(['info']);
  });

  test.each([
    ['', ['Change to code-style']],
    ['allowed-tools: Bash\n', []],
  ])('--fix corrects the name of a skill with the fields %j: %j', async (fields, expected) => {
    const result = checkRule(CODE, {
      [PATH]: createSubagent('skills:\n  - «Code_Style»\n'),
      [`${SKILLS}/code-style/SKILL.md`]: createSkill('A.', fields),
    });
    expect(await applySafeFixes(result)).toEqual(expected);
  });

  test('a comment suppresses one name', () => {
    const after = checkRule(CODE, { [PATH]: createSubagent('skills:\n  - «a»\n  - «b»\n') }).fix('Ignore this');
    expect(after.findings.map(({ message }) => message)).toEqual([expect.stringContaining('the skill b')]);
  });
});
