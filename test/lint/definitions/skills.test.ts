import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/common/edits.ts';
import { repairDefinitionFrontMatter } from '../../../server/src/fixes/repair-definition.ts';
import { parseFrontMatter } from '../../../server/src/syntax/front-matter.ts';
import { checkRule } from '../check.ts';
import { applySafeFixes, createSkill, listSeverities, markFirstLine, SETTINGS, SKILLS } from './support.ts';

const SKILL = createSkill();
const MARKED = markFirstLine(SKILL);
const PATH = `${SKILLS}/deploy/SKILL.md`;

describe('skill-not-listed', () => {
  const CODE = 'skill-not-listed';

  test.each(['skills/deploy.md', 'skills/ops/deploy/SKILL.md', 'skills/deploy/skill.md', 'skill/deploy/SKILL.md'])(
    '--fix moves %s',
    async (file) => {
      const result = checkRule(CODE, { [`ws/.claude/${file}`]: MARKED });
      expect(listSeverities(result)).toEqual(['warning']);
      expect(result.messages[0]).toContain('expects .claude/skills/deploy/SKILL.md');
      expect(await applySafeFixes(result)).toHaveLength(1);
      expect(result.read(PATH)).toBe(SKILL);
    },
  );

  test('the fix moves supporting files too, and --fix does not apply it', async () => {
    const result = checkRule(CODE, {
      [`${SKILLS}/ops/deploy/SKILL.md`]: MARKED,
      [`${SKILLS}/ops/deploy/bin/run.sh`]: 'x',
    });
    expect(await applySafeFixes(result)).toEqual([]);
    const after = result.fix('with its supporting files');
    expect([after.findings, after.read(`${SKILLS}/deploy/bin/run.sh`)]).toEqual([[], 'x']);
  });

  test.each([
    ['a key', createSkill('Deploys.', 'allowed-tools: Bash\n'), {}, 'activates allowed-tools'],
    ['a command', createSkill('Deploys.', '', 'Status: !`git status`'), {}, 'activates shell commands'],
    ['a relative link', createSkill('Deploys.', '', 'See [a](../a.md).'), {}, 'Check its relative links'],
    ['a reference', SKILL, { 'ws/CLAUDE.md': 'See `.claude/skills/deploy.md`.' }, 'Update its path in CLAUDE.md'],
  ])('--fix does not move a skill with %s', async (_, text, files, expected) => {
    const result = checkRule(CODE, { [`${SKILLS}/deploy.md`]: markFirstLine(text), ...files });
    const [{ title, note }] = result.fixes();
    expect(`${title} ${note}`).toContain(expected);
    expect(await applySafeFixes(result)).toEqual([]);
  });

  test('a name that another layer takes is a warning, unless the text is the same', () => {
    const result = checkRule(CODE, {
      [PATH]: MARKED,
      'home/.claude/skills/deploy/SKILL.md': createSkill('Mine.', '', 'Other.'),
    });
    expect(listSeverities(result)).toEqual(['warning']);
    expect(result.messages[0]).toContain('~/.claude/skills/deploy/SKILL.md has the same name');
    checkRule(CODE, { [PATH]: SKILL, 'home/.claude/skills/deploy/SKILL.md': SKILL });
  });

  test.each([
    ['a command that a skill replaces', { [PATH]: SKILL, 'ws/.claude/commands/deploy.md': '«Old.»' }],
    ['an outdated copy', { [PATH]: SKILL, [`${SKILLS}/deploy.md`]: MARKED }],
    ['a document that CLAUDE.md names', { 'ws/CLAUDE.md': 'Read .claude/skills/a.md.', [`${SKILLS}/a.md`]: '«# A»' }],
  ])('%s is info', (_, files) => {
    expect(listSeverities(checkRule(CODE, files))).toEqual(['info']);
  });

  test('hidden skills, supporting files, templates and dependencies are not reported', () => {
    const names = [
      'README.md',
      'skill-template.md',
      'deploy/reference.md',
      'deploy/examples/a/SKILL.md',
      'archive/a/SKILL.md',
      'ops/_old/b/SKILL.md',
      'off/SKILL.md',
      'imported.md',
      'store/linked/SKILL.md',
      'plugin/skills/c/SKILL.md',
    ];
    const { findings } = checkRule(CODE, {
      ...Object.fromEntries(names.map((name) => [`${SKILLS}/${name}`, SKILL])),
      [PATH]: createSkill('Deploys.', '', 'See ../common.md.'),
      [`${SKILLS}/common.md`]: '# Shared',
      [`${SKILLS}/product-context.md`]: '# Product',
      [`${SKILLS}/linked`]: { link: 'store/linked' },
      [`${SKILLS}/plugin/.claude-plugin/plugin.json`]: '{"name":"plugin"}',
      [`${SKILLS}/manual/SKILL.md`]: createSkill('Manual.', 'disable-model-invocation: true\n'),
      [SETTINGS]: '{ "skillOverrides": { "off": "off" } }',
      'ws/CLAUDE.md': '@.claude/skills/imported.md',
      'ws/templates/app/.claude/skills/a.md': SKILL,
      'ws/node_modules/a/.claude/skills/a.md': SKILL,
    });
    expect(findings).toEqual([]);
  });

  test.each([
    [MARKED, `---\n# effective-context-ignore ${CODE}\n${SKILL.slice(4)}`],
    ['«# Deploy»\n', `# Deploy\n\n<!-- effective-context-ignore ${CODE} -->\n`],
  ])('a comment suppresses the finding on %j', (text, expected) => {
    const after = checkRule(CODE, { [`${SKILLS}/deploy.md`]: text }).fix('Ignore this');
    expect([after.findings, after.read(`${SKILLS}/deploy.md`)]).toEqual([[], expected]);
  });
});

describe('skill-description-lost', () => {
  const CODE = 'skill-description-lost';

  test.each([
    ['---\nname: deploy\n«description: "Say "ship" to start"»\n---\nBody.\n', 'not valid YAML'],
    ['\uFEFF\r\n«---»\r\ndescription: Deploys.\r\n---\r\nBody.\r\n', 'does not start on line 1'],
    ['«---»\ndescription: Deploys.\n\nBody.\n', 'is not closed'],
    ['---\n«description»: [TODO]\n---\nBody.\n', 'is not a string'],
    ['---\ndescription: A «---» b\n---\nBody.\n', 'ends at the first ---'],
  ])('--fix repairs %j', async (text, reason) => {
    const result = checkRule(CODE, { [PATH]: text });
    expect(result.messages[0]).toContain(reason);
    expect(await applySafeFixes(result)).toEqual(['Repair the front matter']);
    expect(result.read(PATH)).toMatch(/---\s+Body\.\s+$/);
  });

  test('--fix repairs a description that then exceeds a limit', async () => {
    const result = checkRule(CODE, { [PATH]: `---\n«description: "a" ${'b'.repeat(2000)}»\n---\nBody.\n` });
    expect(await applySafeFixes(result)).toEqual(['Repair the front matter']);
  });

  test.each(['allowed-tools: Bash', 'hooks:\n  Stop: []'])('--fix does not activate %j', async (field) => {
    const result = checkRule(CODE, { [PATH]: `---\n«description: "a" b»\n${field}\n---\nBody.\n` });
    expect(result.fixes()[0].title).toBe(`Repair the front matter (activates ${field.split(':')[0]})`);
    expect(await applySafeFixes(result)).toEqual([]);
  });

  test.each([
    ['---\ndescription: "a" b\n\n# Team Metadata\nversion: 1\n---\nBody.\n', ['description', 'version']],
    ['---\ndescription: A.\n\n# Deploy\n\nRun it.\nnote: twice\n---\nBody.\n', ['description']],
  ])('a repair of %j distinguishes a comment from a heading', (source, expectedKeys) => {
    const { fields } = parseFrontMatter(applyEdits(source, [repairDefinitionFrontMatter(source).edit]));
    expect(fields.map(({ key }) => key)).toEqual(expectedKeys);
  });

  test.each([
    `${SKILLS}/skill-template/SKILL.md`,
    'ws/.claude/commands/templates/a.md',
    `ws/examples/app/.claude/skills/a/SKILL.md`,
  ])('the placeholder in %s is not reported', (path) => {
    expect(checkRule(CODE, { [path]: createSkill('[TODO]') }).findings).toEqual([]);
  });

  test('a missing description, and a value that Claude Code repairs itself, are not reported', () => {
    const files = { [PATH]: createSkill('Use when: shipping'), 'ws/.claude/commands/a.md': 'Do it.\n\n---\n' };
    expect(checkRule(CODE, files).findings).toEqual([]);
  });

  test('the length limit includes when_to_use', () => {
    const text = `---\n«description»: ${'a'.repeat(1000)}\nwhen_to_use: ${'b'.repeat(600)}\n---\n`;
    const result = checkRule(CODE, { [PATH]: text, [SETTINGS]: '{ "disableBundledSkills": true }' });
    expect(result.messages[0]).toContain('from 1,603 to 1,536 characters');
    expect(result.fix('skillListingMaxDescChars').findings).toEqual([]);
  });

  test.each([
    [3, '{}', 'info', '8,000'],
    [3, '{ "model": "claude-sonnet-4-5" }', 'warning', '8,000'],
    [30, '{}', 'warning', '30,000'],
  ])('%d large skills with the settings %s have one %s', (count, settings, severity, limit) => {
    const skills = Array.from({ length: count }, (_, index) => [
      `${SKILLS}/s${index}/SKILL.md`,
      createSkill('a '.repeat(500)),
    ]);
    const largest = createSkill('b'.repeat(1200)).replace('description', '«$&»');
    const result = checkRule(CODE, { ...Object.fromEntries(skills), [PATH]: largest, [SETTINGS]: settings });
    expect(listSeverities(result)).toEqual([severity]);
    expect(result.messages[0]).toContain(`its budget is ${limit}, so Claude Code shortens ${count + 1} descriptions`);
    expect(result.messages[0]).toContain('The largest entries are deploy (1,200), s0 (999), s1 (999)');
    expect(listSeverities(result.fix('skillListingBudgetFraction'))).not.toContain(severity);
  });

  test('a repair keeps the body, the other keys and every word of the description', async () => {
    const word = fc.constantFrom(
      'ship',
      'Use when:',
      '"a"',
      "it's",
      '[x]',
      '{y}',
      '*',
      '`z`',
      '---',
      '\nUser: go',
      '日本',
    );
    const description = fc.array(word, { maxLength: 8 }).map((words) => ['Deploys', ...words, 'end'].join(' '));
    const property = fc.property(description, fc.constantFrom('\n', '\r\n'), (text, lineEnding) => {
      const source = `---\nname: a\ndescription: ${text}\nmodel: opus\n---\nBody.\n`.replaceAll('\n', lineEnding);
      const repaired = applyEdits(source, [repairDefinitionFrontMatter(source).edit]);
      const { fields, span } = parseFrontMatter(repaired);
      const values = fields.map(({ value }) => value.replace(/\s+/g, ' '));
      expect([...values, repaired.slice(span.end)]).toEqual([
        'a',
        text.replace(/\s+/g, ' '),
        'opus',
        `Body.${lineEnding}`,
      ]);
    });
    await fc.assert(property, { seed: 12, numRuns: 200 });
  });
});

describe("a skill's paths", () => {
  const SOURCES = { 'ws/src/a.ts': '', 'ws/src/gen/b.ts': '', 'ws/lib/src/c.ts': '' };
  const checkPaths = (code, fields, path = PATH) =>
    checkRule(code, { ...SOURCES, [path]: createSkill('Deploys.', fields) });

  test('a glob error is corrected by --fix', async () => {
    expect(await applySafeFixes(checkPaths('pattern-matches-nothing', 'paths: «./src/**»\n'))).toEqual([
      'Change to /src/**',
    ]);
  });

  test('unmatched, negated and unanchored patterns are reported', () => {
    expect(checkPaths('pattern-matches-nothing', 'paths: «app/**»\n').messages[0]).toContain(
      'skill matches a file, so it is never listed',
    );
    expect(
      checkPaths('pattern-matches-nothing', 'paths: ["src/**", "«!src/gen/**»"]\n').fix('Change').findings,
    ).toEqual([]);
    expect(checkPaths('pattern-matches-more', 'paths: «src/**»\n').fix('/src/**').findings).toEqual([]);
  });

  test("another tool's key is info, with a fix that --fix does not apply", async () => {
    const result = checkPaths('rule-always-loads', '«globs»: src/*.ts\n');
    expect([listSeverities(result), await applySafeFixes(result)]).toEqual([['info'], []]);
    expect(result.fix('Change globs to paths').findings).toEqual([]);
  });

  test.each(['ws/lib/.claude/skills/a/SKILL.md', 'ws/.claude/commands/a.md'])(
    'are not checked in %s, where they have no effect',
    (path) => {
      expect(checkPaths('pattern-matches-nothing', 'paths: app/**\n', path).findings).toEqual([]);
    },
  );
});
