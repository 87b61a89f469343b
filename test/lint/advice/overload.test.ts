import { describe, expect, it } from 'vitest';
import { checkRule } from '../check.ts';
import { createDependency, createLines, MEMORY, createPathRule, createEncodingVariants } from './support.ts';

describe('too many instructions', () => {
  const createInstructions = (count) => createLines(count, (n) => `- Always check thing ${n}`);
  const marked = (count) => `«# Rules»\n${createInstructions(count)}`;
  const checkCount = (files, instructions = 10) =>
    checkRule('too-many-instructions', {
      'ws/.effective-context.json': JSON.stringify({ thresholds: { instructions } }),
      ...files,
    });

  it('are over 150 by default', () => {
    checkRule('too-many-instructions', { 'ws/CLAUDE.md': createInstructions(150) });
    checkRule('too-many-instructions', { 'ws/CLAUDE.md': marked(151) });
  });

  it.each(
    createEncodingVariants({
      'ws/CLAUDE.md': createInstructions(3),
      'ws/.claude/rules/a.md': marked(5),
      [MEMORY]: '总是运行测试。不要提交。\n'.repeat(3),
    }),
  )('are counted over the whole launch, and reported once on the largest file of the project, with %s', (_, files) => {
    const { messages, findings } = checkCount(files);
    expect(messages[0]).toMatch(
      /starts with 14 instructions; the threshold is 10.*MEMORY\.md \(6\), \.claude\/rules\/a\.md \(5\) and CLAUDE\.md \(3\)\.$/,
    );
    expect(findings[0].related).toHaveLength(2);
  });

  it('leave out examples, code and comments', () => {
    checkCount({
      'ws/CLAUDE.md': `<!--\n${createInstructions(20)}-->\n\n\`\`\`\n${createInstructions(20)}\`\`\`\n## Examples\n${createInstructions(20)}`,
    });
  });

  it('are reported on the directory that exceeds the threshold, and not on those below or beside it', () => {
    checkCount({
      'ws/CLAUDE.md': createInstructions(6),
      'ws/a/CLAUDE.md': marked(5),
      'ws/a/b/CLAUDE.md': createInstructions(7),
      'ws/c/CLAUDE.md': createInstructions(4),
    });
  });

  it('add up over the rules and directories that one read loads', () => {
    const { messages } = checkCount({
      'ws/api/CLAUDE.md': marked(5),
      'ws/api/orders.ts': '',
      'ws/.claude/rules/ts.md': createPathRule('**/*.ts', createInstructions(3)),
      'ws/.claude/rules/api.md': createPathRule('api/**/*.ts', createInstructions(3)),
      'ws/.claude/rules/py.md': createPathRule('**/*.py', createInstructions(4)),
    });
    expect(messages[0]).toContain('the context has 11 instructions');
  });

  it('do not add up over rules that no existing file matches together', () => {
    checkCount({
      'ws/api/orders.py': '',
      'ws/web/cart.ts': '',
      'ws/.claude/rules/ts.md': createPathRule('**/*.ts', createInstructions(6)),
      'ws/.claude/rules/api.md': createPathRule('api/**', createInstructions(6)),
    });
  });

  it('are reported for the five largest contexts at most', () => {
    const directories = [2, 3, 4, 5, 6, 7, 8].map((n) => [
      `ws/p${n}/CLAUDE.md`,
      n > 3 ? marked(n) : createInstructions(n),
    ]);
    checkCount({ 'ws/CLAUDE.md': createInstructions(10), ...Object.fromEntries(directories) });
  });

  it("do not count a dependency's file that loads on a read", () => {
    checkCount({ 'ws/CLAUDE.md': createInstructions(6), ...createDependency('x', createInstructions(20)) });
  });
});

describe('a duplicate instruction', () => {
  const checkDuplicates = (files) => checkRule('duplicate-instruction', files);
  const TEXT = 'Never use floats for money.';
  const RULE = 'ws/.claude/rules/a.md';

  it.each(
    createEncodingVariants({
      'ws/CLAUDE.md': `${TEXT}\n`,
      'ws/a/CLAUDE.md': '# A\n\n- «**NEVER** use floats for money»\n- Be brief.\n',
    }),
  )('is reported on the narrower copy, which can be removed, with %s', (_, files) => {
    const { findings, relative, fix } = checkDuplicates(files);
    expect(findings[0].related.map(({ path }) => relative(path))).toEqual(['ws/CLAUDE.md']);
    expect(fix('Remove').read('ws/a/CLAUDE.md')).toBe(files['ws/a/CLAUDE.md'].replace(/- «.*\r?\n/, ''));
  });

  it('is not a short sentence that continues different instructions', () => {
    checkDuplicates({ 'ws/CLAUDE.md': 'Use tabs. No exceptions.', [RULE]: 'Sign each commit. No exceptions.' });
  });

  it.each(['Use pnpm.', '金额不要使用浮点数。', 'Nunca use floats para dinheiro.', 'Gebruik nooit floats voor geld.'])(
    'is %j twice',
    (text) => {
      checkDuplicates({ 'ws/CLAUDE.md': text, [RULE]: `«${text}»` });
    },
  );

  it.each([
    ['a rule for a directory and a file in it', createPathRule('a/**', TEXT), 'ws/a/b/CLAUDE.md', `«${TEXT}»`],
    ['a directory and a rule for part of it', createPathRule('a/**/*.ts', `«${TEXT}»`), 'ws/a/CLAUDE.md', TEXT],
    [
      'a rule and a narrower rule',
      createPathRule('src/**', TEXT),
      'ws/.claude/rules/b.md',
      createPathRule('src/api/**', `«${TEXT}»`),
    ],
  ])('is found in %s', (_, rule, name, text) => {
    checkDuplicates({ [RULE]: rule, [name]: text });
  });

  it('is one finding for an item of several sentences', () => {
    checkDuplicates({ 'ws/CLAUDE.md': `- ${TEXT} Always round down.`, [RULE]: `- «${TEXT}» Always round down.` });
  });

  it('is a numbered rule', () => {
    checkDuplicates({ 'ws/CLAUDE.md': TEXT, [RULE]: `1. «${TEXT}»` });
  });

  it.each([
    ['a step', { 'ws/CLAUDE.md': '1. Run the smoke tests', [RULE]: '1. Deploy\n   - Run the smoke tests' }],
    ['a feature', { 'ws/CLAUDE.md': '- **文档**: 所有接口全面覆盖', [RULE]: '- **文档**: 所有接口全面覆盖' }],
    ['a header', { 'ws/CLAUDE.md': 'Update this header each time.', [RULE]: 'Update this header each time.' }],
    ['a version', { 'ws/CLAUDE.md': '- Node.js >= 20', [RULE]: '- Node.js >= 20' }],
    ['a date', { 'ws/CLAUDE.md': '**生成日期**: 2026-01-05', [RULE]: '**生成日期**: 2026-01-05' }],
    ['sibling directories', { 'ws/a/CLAUDE.md': TEXT, 'ws/b/CLAUDE.md': TEXT }],
    [
      'rules that each reach further',
      { [RULE]: createPathRule('src/**', TEXT), 'ws/.claude/rules/b.md': createPathRule('*.ts', TEXT) },
    ],
    ['a dependency', { 'ws/CLAUDE.md': TEXT, ...createDependency('x', TEXT) }],
    ['a link to the same file', { 'ws/AGENTS.md': TEXT, 'ws/CLAUDE.md': { link: 'AGENTS.md' } }],
    [
      'a sentence about its own file',
      { 'ws/CLAUDE.md': 'Keep this file up to date.', [RULE]: 'Keep this file up to date.' },
    ],
  ])('is not found with %s', (_, files) => {
    checkDuplicates(files);
  });

  it('is reported once for a copied file', () => {
    const copy = (n) => `- Always check thing number ${n}`;
    const { messages } = checkDuplicates({
      'ws/CLAUDE.md': createLines(9, copy),
      [RULE]: createLines(9, (n) => (n > 1 ? copy(n) : `${copy(n).replace('- ', '- «')}»`)),
    });
    expect(messages[0]).toContain('share 9 instructions');
  });

  it.each([
    ['the other is personal', 'home/.claude/CLAUDE.md', `«${TEXT}»`],
    ['more text shares its line', 'ws/CLAUDE.md', `«${TEXT}» Be brief.`],
    ['it has nested items', 'ws/CLAUDE.md', `- «${TEXT}»\n  - Cents are exact`],
    ['it is numbered', 'ws/CLAUDE.md', `1. «${TEXT}»\n2. Be brief.`],
  ])('is not removed when %s', (_, name, text) => {
    const { fixes } = checkDuplicates({ [name]: TEXT, [RULE]: text });
    expect(fixes().filter(({ title }) => title.startsWith('Remove'))).toEqual([]);
  });
});

describe('a procedure that belongs in a skill', () => {
  const checkProcedures = (files) => checkRule('belongs-in-skill', files);
  const STEPS = createLines(10, (n) => `${n}. Run task ${n}`);

  it.each(createEncodingVariants({ 'ws/CLAUDE.md': `# Shop\n\n«## Release»\n\n${STEPS}\n## Style\n\nBe brief.\n` }))(
    'moves there, with %s',
    (_, files) => {
      const { fix, findings, read } = checkProcedures(files).fix('Move to a skill');
      const plain = (name) => read(name).replace(/\r|\uFEFF/g, '');
      expect(fix.title).toMatch(/every session saves 13 lines, ~\d+ tokens/);
      expect(findings).toEqual([]);
      expect(plain('ws/CLAUDE.md')).toBe('# Shop\n\n## Style\n\nBe brief.\n');
      expect(plain('ws/.claude/skills/release/SKILL.md')).toContain(`## Release\n\n${STEPS}`);
    },
  );

  it.each(['# Shop\n\nBe brief.\n\n', ''])('moves without the rest of a file that starts %j', (start) => {
    const { read } = checkProcedures({ 'ws/CLAUDE.md': `${start}«To release:»\n\n${STEPS}\nUse pnpm.\n` }).fix(
      'Move to a skill',
    );
    expect(read('ws/CLAUDE.md')).toBe(`${start}Use pnpm.\n`);
    expect(read('ws/.claude/skills/to-release/SKILL.md')).toContain(`To release:\n\n${STEPS}`);
  });

  it.each([
    ['Step', 'Run the task.'],
    ['Passo', 'Execute a tarefa.'],
    ['Stap', 'Draai de taak.'],
    ['步骤', '运行任务。'],
  ])('is one finding for "%s" headings', (word, order) => {
    checkProcedures({
      'ws/CLAUDE.md': `«## Deploy»\n${createLines(5, (n) => `### ${word} ${n}\n${order}\n\n${STEPS}`)}`,
    });
  });

  it('is not one that loads on a read', () => {
    checkProcedures({
      'ws/a/CLAUDE.md': `## Release\n${STEPS}`,
      'ws/.claude/rules/a.md': createPathRule('a/**', `## Release\n${STEPS}`),
    });
  });
});
