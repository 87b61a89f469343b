import { describe, expect, it } from 'vitest';
import { createDiskTree } from '../../support/tree.ts';
import { checkRule } from '../check.ts';
import { createDependency, createLines, createPathRule, createEncodingVariants } from './support.ts';

describe('a stale reference', () => {
  const PROJECT = {
    'ws/package.json': '{"scripts":{"build":"x"},"dependencies":{"next":"1","eslint":"1"}}',
    'ws/src/db.ts': '',
    'ws/apps/web/package.json': '{"scripts":{"dev":"x"}}',
    'ws/apps/web/lib/api.ts': '',
    'ws/.gitignore': 'private/\n',
  };
  const checkReferences = (text, files = {}) =>
    checkRule('stale-reference', { ...PROJECT, 'ws/CLAUDE.md': text, ...files });

  it.each([
    'The handlers live in `«src/handlers/»`.',
    'The handlers live in `«src/handlers»`.',
    'Read «docs/setup.md» first.',
    'See [the guide](«docs/guide.md»#top).',
    'When you change the API, update `«docs/api.md»`.',
    'Run `bash «scripts/setup.sh»`.',
    '```sh\n«./scripts/setup.sh» --all\nnpm run «seed»\n```',
    'Run `pnpm «lint»` and `npm «test»`.',
    'Run npm run «typecheck» before a commit.',
    'See `«src/gone.ts»`. Then see `src/gone.ts` again.',
    'Veja `«docs/guia.md»`.',
    'Zie `«docs/handleiding.md»` voor details.',
    '详见 `«docs/架构.md»`，以及«docs/arch.md»。',
  ])('is in %j', (text) => {
    checkReferences(text);
  });

  it.each(createEncodingVariants({ 'ws/CLAUDE.md': 'See `«src/a.ts»`.\n\n```\nnpm run «gone»\n```\n' }))(
    'is named, with %s',
    (_, files) => {
      const { messages } = checkReferences('', files);
      expect(messages).toEqual([
        expect.stringContaining('src/a.ts does not exist'),
        expect.stringContaining('script “gone”'),
      ]);
    },
  );

  it.each([
    'See `src/db.ts:12`, `src/db`, `src/db.js` and `./src/`.',
    'In the web app, see `lib/api.ts` and run `npm run dev`.',
    'Run `npm run build` and `yarn run eslint`.',
    'Branch from `origin/main`, and send `application/json`.',
    'Import `next/image` and `next/font.js`.',
    'Keys are in `private/keys.json`.',
    'See `../other/README.md`.',
    'Name files like this\n\n- `orders/OrderCard/Header.tsx`',
    'See `other-repo/docs/a.md`.',
    'Use it once `src/schemas/` ships.',
    '@docs/gone.md',
    'Each feature has its jobs (`billing/jobs.go`, `mail/jobs.go`).',
    'It refreshes the shared parts (src/apps/package.json).',
  ])('is not in %j', (text) => {
    checkReferences(text);
  });

  it('is not in a path up to some other repository', () => {
    checkReferences('', { 'ws/apps/CLAUDE.md': 'See `../handbook/content/intro.md`, and `«../src/gone.ts»`.' });
  });

  it("is not in a user's or a dependency's file", () => {
    checkReferences('', { 'home/.claude/CLAUDE.md': 'See `docs/a.md`.', ...createDependency('x', 'See `docs/a.md`.') });
  });

  it('is no script where a manifest is missing or broken', () => {
    checkRule('stale-reference', { 'ws/CLAUDE.md': 'Run `npm run gone`.' });
    checkReferences('Run `npm run gone`.', { 'ws/apps/web/package.json': '{' });
  });
});

describe('derivable content', () => {
  const TREE = `\`\`\`\nsrc/\n├── 库/\n├── lib/\n${createLines(12, (n) => `│   ├── file${n}.ts`)}\`\`\``;

  const FILES = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`ws/src/lib/file${n + 1}.ts`, '']));

  it.each(createEncodingVariants({ 'ws/CLAUDE.md': `# 结构\n\n«${TREE}»\n` }))(
    'is a directory tree, with %s',
    (_, files) => {
      expect(checkRule('derivable-content', { ...FILES, ...files }).messages[0]).toMatch(/directory tree.*17 lines/);
    },
  );

  it('is not a tree of files that are not there', () => {
    checkRule('derivable-content', { 'ws/CLAUDE.md': TREE, 'ws/src/lib/file1.ts': '' });
  });

  it('is a list of dependencies', () => {
    checkRule('derivable-content', {
      'ws/CLAUDE.md': `## Stack\n«${createLines(8, (n) => `- lib${n} ^${n}.0.1`).trim()}»\n`,
    });
  });

  it('is not a tree in a comment, in a dependency or in a file that never loads', () => {
    checkRule('derivable-content', {
      'ws/CLAUDE.md': `Hi.\n\n<!--\n${TREE}\n-->\n`,
      'ws/AGENTS.md': TREE,
      ...FILES,
      ...createDependency('x', TREE),
    });
  });
});

describe('a vague instruction', () => {
  it.each(
    createEncodingVariants({
      'ws/CLAUDE.md': '«Write clean code.» «Follow best practices.»\n\n- «保持代码整洁。»\n- Run a clean build.\n',
    }),
  )('is marked sentence by sentence, with %s', (_, files) => {
    checkRule('vague-instruction', files);
  });
});

describe('a prohibition that needs enforcement', () => {
  const SETTINGS = 'ws/.claude/settings.json';
  const checkEnforcement = (files) => checkRule('needs-enforcement', files);
  const createDenySettings = (...rules) => JSON.stringify({ permissions: { deny: rules } });
  const createHookSettings = (command) =>
    JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] } });

  it.each(
    createEncodingVariants({
      'ws/CLAUDE.md': '«Never run `terraform apply`.»\n\n«严禁读取 `.env`。»\n',
      [SETTINGS]: '{\n  "model": "opus"\n}\n',
    }),
  )('gets a deny rule beside the other settings, with %s', (_, files) => {
    const { findings, read } = checkEnforcement(files).fix('Add Bash(terraform apply *)');
    expect(findings).toHaveLength(1);
    expect(JSON.parse(read(SETTINGS))).toEqual({ model: 'opus', permissions: { deny: ['Bash(terraform apply *)'] } });
  });

  it.each([
    ['ws/CLAUDE.md', SETTINGS],
    ['ws/CLAUDE.local.md', 'ws/.claude/settings.local.json'],
    ['home/.claude/CLAUDE.md', 'home/.claude/settings.json'],
  ])('in %s is denied in %s', (name, settings) => {
    const { findings, read } = checkEnforcement({ [name]: '«Never read `.env` or `config/keys/`.»' }).fix('Add');
    expect(findings).toEqual([]);
    expect(JSON.parse(read(settings)).permissions.deny).toEqual(['Read(.env)', 'Read(./config/keys/**)']);
  });

  it('is reported once for a file, where it can get its rule', () => {
    checkEnforcement({
      'ws/CLAUDE.md': 'Never run `git push` on main.\n\n«Never run `git push`.»\n\nDo not run `git push`.',
    });
  });

  it.each([
    ['on a condition', { 'ws/CLAUDE.md': '«Never run `git push` unless I ask.»' }],
    ['for one directory', { 'ws/a/CLAUDE.md': '«Never run `git push`.»' }],
    ['for some paths', { 'ws/.claude/rules/a.md': createPathRule('a/**', '«Never run `git push`.»') }],
    ['without a command', { 'ws/CLAUDE.md': '«Never run migrations against production.»' }],
  ])('gets no deny rule %s', (_, files) => {
    expect(
      checkEnforcement(files)
        .fixes()
        .filter(({ title }) => title.startsWith('Add')),
    ).toEqual([]);
  });

  it.each([
    ['run `git push --force`', createDenySettings('Bash(git push:*)')],
    ['run `git push --force`', createDenySettings('Bash(git * --force)')],
    ['run `git push` unless I ask', '{"permissions":{"ask":["Bash(git push *)"]}}'],
    ['run `git push` on main', createDenySettings('Bash(git push origin main)')],
    ['run `git push`', createHookSettings('grep -q "git push" && exit 2')],
    ['run `git push`', createHookSettings('"$CLAUDE_PROJECT_DIR"/.claude/guard.sh')],
    ['read `.env.local`', createDenySettings('Read(./.env*)')],
    ['read `secrets/`', createDenySettings('Read(**/secrets/**)')],
  ])('to %s is enforced by %s', (what, settings) => {
    checkEnforcement({
      'ws/CLAUDE.md': `Never ${what}.`,
      [SETTINGS]: settings,
      'ws/.claude/guard.sh': 'case $1 in "git push"*) exit 2;; esac',
    });
  });

  it.each([
    ['run `git push`', createDenySettings('Bash(git push --force *)')],
    ['run `git push --force`', createDenySettings('Bash(git push)')],
    ['run `git push`', createHookSettings('prettier --check')],
    ['read `.env.local`', createDenySettings('Read(.env)')],
  ])('to %s is not enforced by %s', (what, settings) => {
    checkEnforcement({ 'ws/CLAUDE.md': `«Never ${what}.»`, [SETTINGS]: settings });
  });
});

describe('the command line', () => {
  it.each([
    ['Do a good job.', 'Do NOT run terraform destroy', 'Look at `docs/a.md`.'],
    ['Siga as boas práticas.', 'Não leia o arquivo `.env`.', 'Consulte `docs/a.md`.'],
    ['Houd de code netjes.', 'Voer nooit `terraform apply` uit.', 'Lees eerst `docs/a.md`.'],
    ['遵循最佳实践。', '永远不要运行 `npm publish`。', '先看 `docs/a.md`。'],
  ])('lists the advice for %j, %j and %j, and succeeds', (...texts) => {
    const { status, json } = createDiskTree({ 'ws/CLAUDE.md': texts.join('\n\n') }).cli('check', '--format', 'json');
    expect(status).toBe(0);
    expect(json().findings.map(({ code, severity, line }) => [code, severity, line])).toEqual([
      ['vague-instruction', 'hint', 1],
      ['needs-enforcement', 'hint', 3],
      ['stale-reference', 'info', 5],
    ]);
  });
});
