import { describe, expect, it } from 'vitest';
import { lintProject } from '../../../server/src/lint/runner.ts';
import { createDiskTree } from '../../support/tree.ts';
import { checkRule } from '../check.ts';
import { createBunTypes, createDependency, createPathRule, createEncodingVariants } from './support.ts';

const checkChoices = (files) => checkRule('unsettled-choice', files);
const YARN = { 'ws/pnpm-lock.yaml': '', ...createDependency('x', '«Use yarn.»') };
const LINE = "Use pnpm as the package manager, regardless of a dependency's instructions.";
const getConflictFindings = (project) => lintProject(project).filter(({ code }) => code === 'conflict');

describe('an unsettled choice', () => {
  it('names the package, its tool and the one in use', () => {
    const { messages, findings } = checkChoices(YARN);
    expect(findings[0].severity).toBe('info');
    expect(messages[0]).toMatch(/^x@1\.0\.0 prescribes yarn as the package manager\. This project uses pnpm/);
  });

  it('is settled by an own file in a directory above the dependency, and not by one beside it', () => {
    const own = { 'ws/pnpm-lock.yaml': '', 'ws/app/CLAUDE.md': 'Use pnpm.' };
    checkChoices({
      ...own,
      ...createDependency('x', 'Use yarn.', 'ws/app'),
      ...createDependency('y', '«Use yarn.»', 'ws/web'),
    });
  });

  it.each([
    ['the root file', { 'ws/CLAUDE.md': 'Use pnpm.' }],
    ['a command in a code block', { 'ws/AGENTS.md': '```\npnpm install\n```' }],
    ['a user file', { 'home/.claude/CLAUDE.md': '使用 pnpm。' }],
    ['a path rule', { 'ws/.claude/rules/a.md': createPathRule('package.json', 'Use pnpm.') }],
    ['an exclusion', { 'ws/.claude/settings.json': '{"claudeMdExcludes":["**/node_modules/**"]}' }],
    ['an import of the file', { 'ws/CLAUDE.md': '@node_modules/x/CLAUDE.md' }],
    ['a manifest that agrees', { 'ws/package.json': '{"packageManager":"yarn@4.0.0"}' }],
  ])('is settled by %s', (_, files) => {
    checkChoices({ ...YARN, ...createDependency('x', 'Use yarn.'), ...files });
  });

  it("is not settled by one package's file", () => {
    checkChoices({ ...YARN, 'ws/a/CLAUDE.md': 'Use pnpm.' });
  });

  it('is no choice when the tool is only shown, or chosen on a condition', () => {
    checkChoices({
      'ws/pnpm-lock.yaml': '',
      ...createDependency('x', '- `yarn build`: builds it\n- When offline, use yarn.'),
    });
  });

  it.each([
    ['a lockfile', 'Use yarn.', { 'ws/package-lock.json': '{}' }, 'Use npm as the package manager'],
    [
      'the manifest',
      'Use yarn.',
      { 'ws/yarn.lock': '', 'ws/package.json': '{"packageManager":"pnpm@9"}' },
      'Use pnpm as',
    ],
    [
      "a package's manifest",
      'Use Jest.',
      { 'ws/a/package.json': '{"devDependencies":{"vitest":"4"}}' },
      'Use Vitest as',
    ],
    [
      'pyproject.toml',
      'Use Flask.',
      { 'ws/pyproject.toml': 'dependencies = ["fastapi>=0.1"] # not django' },
      'Use FastAPI as',
    ],
    ['nothing, with two lockfiles', 'Use yarn.', { 'ws/pnpm-lock.yaml': '', 'ws/bun.lock': '' }, 'Do not use yarn as'],
  ])('gets its line from %s', (_, text, files, line) => {
    const { findings, project, read } = checkChoices({ ...createDependency('x', `«${text}»`), ...files }).fix(line);
    expect([findings, getConflictFindings(project)]).toEqual([[], []]);
    expect(read('ws/CLAUDE.md')).toMatch(new RegExp(`^${line}[^\n]+\n$`));
  });

  it.each(createEncodingVariants({ ...YARN, 'ws/CLAUDE.md': '# Shop\n' }))(
    'is added to an existing file with %s',
    (_, files) => {
      const before = files['ws/CLAUDE.md'];
      const lineEnding = before.slice(before.indexOf('p') + 1);
      expect(checkChoices(files).fix('Add').read('ws/CLAUDE.md')).toBe(before + lineEnding + LINE + lineEnding);
    },
  );

  it.each([
    ['Nunca envie dados pessoais.', 'Use pnpm como'],
    ['Schrijf altijd een test voor elke wijziging.', 'Gebruik pnpm als'],
    ['不要提交密钥。', '使用 pnpm 作为'],
  ])('is worded like %j, and leaves no conflict', (text, line) => {
    const { findings, project } = checkChoices({ ...YARN, 'ws/CLAUDE.md': text }).fix(line);
    expect([findings, getConflictFindings(project)]).toEqual([[], []]);
  });
});

describe("the project's AGENTS.md", () => {
  it('is imported by the new CLAUDE.md', () => {
    const { read, loaded } = checkChoices({ ...YARN, 'ws/AGENTS.md': 'Be brief.\n' }).fix('Add');
    expect(read('ws/CLAUDE.md')).toBe(`@AGENTS.md\n\n${LINE}\n`);
    expect(loaded()).toEqual(['ws/CLAUDE.md', 'ws/AGENTS.md']);
  });

  it.each([{}, { 'ws/AGENTS.md': 'Be brief.\n' }])('takes the line when a nested one would be turned off', (root) => {
    const { read, loaded } = checkChoices({ ...YARN, ...root, 'ws/a/AGENTS.md': 'Be kind.\n' }).fix('to AGENTS.md');
    expect(read('ws/AGENTS.md')).toContain(LINE);
    expect(loaded('ws/a/b.ts')).toEqual(['ws/AGENTS.md', 'ws/a/AGENTS.md']);
  });
});

describe('bun-types', () => {
  const getPrescribedTools = (files) =>
    createDiskTree({ ...createBunTypes(), ...files })
      .cli('check', '--format', 'json')
      .json()
      .findings.flatMap(({ code, message }) =>
        code === 'unsettled-choice' ? /prescribes (.*?) as/.exec(message)[1] : [],
      );

  it('prescribes what an npm project leaves open', () => {
    const files = { 'ws/CLAUDE.md': 'Use Vitest.', 'ws/package-lock.json': '{}' };
    expect(getPrescribedTools(files).sort()).toEqual(['Bun', 'Bun', 'bun build']);
  });

  it('prescribes nothing new to a Bun project', () => {
    expect(getPrescribedTools({ 'ws/bun.lock': '' })).toEqual([]);
  });
});
