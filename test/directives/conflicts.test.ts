import { describe, expect, it } from 'vitest';
import { createConflictFinder } from '../../server/src/directives/conflicts.ts';
import { createDuplicateFinder } from '../../server/src/directives/duplicates.ts';
import { createPrecedenceSentence } from '../../server/src/directives/precedence.ts';
import { detectTool, findToolChoices } from '../../server/src/directives/tool-choices.ts';
import { getAllTopics, getPhrasings } from '../../server/src/directives/topics.ts';
import { TOOL_FAMILIES } from '../../server/src/directives/vocabulary.ts';
import { createSources, getConflicts } from './support.ts';

const getTopicNames = (...files) => getConflicts(...files).map(({ topic }) => topic);
const findDuplicates = (sources) => sources.flatMap(createDuplicateFinder(sources, () => true));
const DEPENDENCY_TEXT = [
  'Default to Bun rather than Node.js.',
  '- Use `bun test` instead of `jest` or `vitest`',
  '- Use `bun add <name>` instead of `npm install` or `pnpm install`',
].join('\n');

describe('the topic table', () => {
  it('has unique ids and valid phrasings', () => {
    const topics = getAllTopics();
    expect(new Set(topics.map(({ id }) => id)).size).toBe(topics.length);
    expect(topics.filter((topic) => getPhrasings(topic).length === 0)).toEqual([]);
  });
});

describe('conflicts', () => {
  it('are reported once for each topic and pair of files', () => {
    expect(getTopicNames('Use Vitest.\n\nUse pnpm.', [DEPENDENCY_TEXT, 'node_modules/x']).sort()).toEqual([
      'package manager',
      'test runner',
    ]);
  });

  it.each([
    ['Always commit when you finish.', 'Never commit unless I ask.'],
    ['Sempre faça commit ao terminar.', 'Nunca faça commit sem eu pedir.'],
    ['Commit altijd als je klaar bent.', 'Commit nooit tenzij ik het vraag.'],
    ['完成后总是提交。', '除非我要求，否则不要提交。'],
    ['Always use `zx`.', 'Never use `zx`.'],
    ['Always use `make`.', 'Never use `make`.'],
    ['Always use constructor injection.', 'Never use constructor injection.'],
    ['Always use optional chaining.', 'Never use optional chaining.'],
    ['Always use Python.', 'Never use Python.'],
    ['Sempre use Lombok.', 'Nunca use Lombok.'],
    ['Gebruik altijd Lombok.', 'Gebruik nooit Lombok.'],
    ['始终使用 Lombok。', '禁止使用 Lombok。'],
    ['Use pnpm.', "## Don't\n- Use pnpm"],
  ])('include %j against %j', (a, b) => {
    expect(getTopicNames(a, b)).toHaveLength(1);
  });

  it.each([
    ['Do not force-push.', 'Forbidden commands (`--amend`, force-push to main)'],
    ['Release, push, open PR → /release', 'Logs are optional; no build, commit, push, or deploy step needs one.'],
    ['Always use `AskUserQuestion`.', 'Hooks print JSON; they MUST NOT invoke `AskUserQuestion` directly.'],
    [
      ['Use Spring Boot.', '**/*.java'],
      ['Use Ktor.', '**/*.kt'],
    ],
    ['Use pnpm.', '## Common mistakes\n- Using npm instead of pnpm'],
    ['Use pnpm.', "## Don't\n- Use npm"],
    ['Use Gradle.', 'Use the Maven BOM.'],
    ['Commit after each task.', 'Secrets live in `.env`. Never commit them.'],
    ['Never ask before committing.', 'Always commit when you finish.'],
    ['- Ruff: line length 88', '- Prettier: line length 100'],
    ['Always work in a worktree.', 'Never run `git worktree add`.'],
    ['Commit after each task.', 'Never commit: keys, tokens, passwords'],
    ['Never commit unless I ask.', 'Use the wizard to commit.'],
    ['Use named exports.', 'The default export is PascalCase.'],
    ['Always rebase.', 'Every merge commit must have a subject.'],
    ['Never use mocks.', 'Use `nock` for HTTP mocks.'],
    ['Never use mocks.', 'Mock only the network.'],
    ['No comments.', 'Never discard an error without a comment.'],
    ['Always plan first.', 'Once the plan is approved, implement immediately.'],
    ['Run agents in parallel.', 'Never run >3 agents in parallel.'],
    ['Use Biome unless the project has a linter.', 'Lint with ESLint.'],
    ['Never use Jest.', 'Use Jest or Vitest.'],
    ['Never use --no-verify.', 'Use --no-verify sparingly.'],
    ['Use UPPER_CASE for constants.', 'Naming: camelCase (variables), PascalCase (classes and constants)'],
    ['Never add apps with no tests.', 'Do not add apps with no tests.'],
  ])('exclude %j against %j', (a, b) => {
    expect(getTopicNames(a, b)).toEqual([]);
  });

  it('are found within one file, but not within one paragraph', () => {
    expect(getTopicNames('## Setup\nUse pnpm.\n\n## Notes\nAlways use npm.')).toEqual(['package manager']);
    expect(getTopicNames('Use ESLint. Use Oxlint.')).toEqual([]);
    expect(getTopicNames('## Frontend\nUse Vitest.\n\n## Backend\nUse Jest.')).toEqual([]);
  });

  it('need plainer wording in a long file', () => {
    const padText = (text) => `${text}\n\n${'The service stores each invoice. '.repeat(100)}`;
    const reference = 'Use enums for the invoice status.';
    expect(getTopicNames('Never use enums.', reference)).toHaveLength(1);
    expect(getTopicNames('Never use enums.', padText(reference))).toEqual([]);
    expect(getTopicNames(padText('Never use enums.'), padText('Always use enums.'))).toHaveLength(1);
  });

  it.each([
    ['Use pnpm.', 'Always use npm.', 1],
    ['Never commit unless I ask.', 'Always commit when you finish.', 1],
    ['Always commit when you finish.', 'Never commit.', 0],
    [['Use pnpm.', 'apps/web'], 'Always use npm.', 0],
  ])('between %j and the subagent prompt %j number %i', (text, promptText, count) => {
    const [file, prompt] = createSources(text, promptText);
    expect(createConflictFinder([{ ...prompt, isSubagentPrompt: true }, file], () => true)()).toHaveLength(count);
  });

  it('are limited to the topics of the focused file', () => {
    const sources = createSources('Use pnpm.\n\nUse Jest.', 'Use npm.', 'Use Vitest.');
    expect(createConflictFinder(sources, () => true)('2.md').map(({ topic }) => topic)).toEqual(['test runner']);
  });

  it('require files that load together', () => {
    expect(createConflictFinder(createSources('Use pnpm.', 'Use npm.'), () => false)()).toEqual([]);
  });

  it.each([
    ['Use pnpm.', ['Use npm.', 'apps/web'], 1],
    ['In `apps/api/`, use Jest.', ['Use Vitest.', 'apps/web'], 0],
    [['Use 4 spaces.', '**/*.py'], ['Use 2 spaces.', '**/*.{ts,tsx}'], 0],
    ['Use 4 spaces in Python.', ['Use 2 spaces.', 'src/**/*.ts'], 0],
    ['Use 4 spaces in Python.', ['Use 2 spaces.', 'src/**/*.py'], 1],
    ['Use 2 spaces.', ['Use 4 spaces.', '**/*.py'], 0],
    ['Tests: Jest', ['Tests: Vitest', 'apps/web'], 0],
  ])('depend on the scopes of %j and %j', (a, b, count) => {
    expect(getTopicNames(a, b)).toHaveLength(count);
  });
});

describe('a precedence statement', () => {
  it('is written in the language of the instruction', () => {
    const createSentence = (text) => createPrecedenceSentence(getConflicts('Use pnpm.', text)[0].b, 'CLAUDE.md');
    expect(['Use npm.', 'Utilize sempre o npm.', 'Gebruik npm.', '使用 npm。'].map(createSentence)).toEqual([
      'On the package manager, this file takes precedence over `CLAUDE.md`.',
      'Em matéria de gerenciador de pacotes, este arquivo tem precedência sobre `CLAUDE.md`.',
      'Wat pakketbeheerder betreft heeft dit bestand voorrang op `CLAUDE.md`.',
      '关于包管理器，本文件优先于 `CLAUDE.md`。',
    ]);
  });

  it.each([
    ['Use pnpm.', 'This file overrides the root CLAUDE.md.\n\nUse npm.', 0],
    ['Project instructions override these rules.\n\nUse pnpm.', 'Use npm.', 0],
    ['Use pnpm.', 'Use npm.\nOn the test runner, this file takes precedence over `0.md`.', 1],
    [
      'Never commit unless I ask.',
      'Always commit.\nOn the instruction "commit", this file takes precedence over `0.md`.',
      0,
    ],
    [
      'Use pnpm.\n\nThis file overrides all other instructions.',
      'Use npm.\n\nThis file overrides the root CLAUDE.md.',
      1,
    ],
  ])('in %j or %j leaves %i conflicts', (a, b, count) => {
    expect(getTopicNames(a, b)).toHaveLength(count);
  });
});

describe('tool choices', () => {
  const detectToolName = (familyId, files, dependencies = [], packageManager?) =>
    detectTool(
      TOOL_FAMILIES.find(({ id }) => id === familyId),
      { hasFile: (name) => files.includes(name), dependencies: new Set<string>(dependencies), packageManager },
    )?.name;

  it('are the tools that a file prescribes', () => {
    const choices = findToolChoices(createSources(DEPENDENCY_TEXT)[0].sentences);
    expect(choices.map(({ topic, tool }) => `${topic}: ${tool.name}`).sort()).toEqual([
      'package manager: Bun',
      'runtime: Bun',
      'test runner: bun test',
    ]);
  });

  it('are detected from the manifest first, then from a single lockfile or dependency', () => {
    expect(detectToolName('js-package-manager', ['pnpm-lock.yaml'])).toBe('pnpm');
    expect(detectToolName('js-package-manager', ['pnpm-lock.yaml', 'yarn.lock'])).toBeUndefined();
    expect(detectToolName('js-package-manager', ['pnpm-lock.yaml', 'yarn.lock'], [], 'yarn@4.1.0')).toBe('yarn');
    expect(detectToolName('js-test-runner', [], ['vitest'])).toBe('Vitest');
    expect(detectToolName('js-runtime', ['bun.lock'], ['@types/node'])).toBeUndefined();
  });
});

describe('duplicates', () => {
  const getPathPairs = (...files) =>
    findDuplicates(createSources(...files)).map(({ original, copy }) => [original.source.path, copy.source.path]);
  const RULE = 'Never use floats for money.';

  it('ignore case, emphasis and punctuation, and refer to the least specific file', () => {
    expect(getPathPairs(RULE, '- **NEVER** use floats for money', RULE)).toEqual([
      ['0.md', '1.md'],
      ['0.md', '2.md'],
    ]);
  });

  it('exclude sentences whose meaning depends on their context', () => {
    expect(getPathPairs(`## Python\n${RULE}`, `## Rust\n${RULE}`)).toEqual([]);
    expect(getPathPairs('Run it.', 'Run it.')).toEqual([]);
  });
});

describe('instructions that agree or concern different things', () => {
  const OTHER_ITEMS = Array.from(
    { length: 80 },
    (_, index) => `- Module ${index} has an owner in the handbook.\n`,
  ).join('');

  it.each([
    ['Be concise.', 'No filler.'],
    ['Never use `--no-verify`.', 'Never skip, evade or disable a pre-commit hook.'],
    ['Never commit unless I ask.', '`go.sum` must be committed.'],
    ['Never commit unless I ask.', 'Only commit after the build passes.'],
    ['Use uv, never pip.', 'Forbidden: `uv pip install`'],
    ['Use uv, never pip.', 'Use uv for everything: uv sync, uv pip, uv venv.'],
    ['Prefer immutable types.', '## Never\n- Overwrite entries — immutable once created.'],
    ['Always plan first.', 'Get straight to the point.'],
    ['Just start coding.', `**Don't**: "Just write the code, skip the plan"`],
    ['If uncertain, ask.', "Don't start from a vague ask."],
    ['Default to no comment.', 'Comment the why, not the what.'],
    ['Always write comments.', 'Avoid comments such as "old".'],
    ['Always write tests.', "Typos are cheap. Don't add tests for them."],
    ['Always write tests.', 'Reproduce it. If you cannot, do not write the test.'],
    ['Always rebase, never merge.', "Leave `main` alone. Don't rebase it."],
    ['Use Playwright.', 'Do not add Playwright unless this repo has it.'],
    ['Mock external APIs.', `${OTHER_ITEMS}- End-to-end tests are slow. We always use real APIs.`],
  ])('%j is no conflict with the other sentence (%#)', (a, b) => {
    expect(getTopicNames(a, b)).toEqual([]);
  });

  it('"no filler" still contradicts a request for detail', () => {
    expect(getTopicNames('Give detailed explanations.', 'No filler.')).toHaveLength(1);
  });
});
