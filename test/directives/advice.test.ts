import { describe, expect, it } from 'vitest';
import { hasCompactionInstructions } from '../../server/src/directives/compaction.ts';
import { findDerivableContent } from '../../server/src/directives/derivable.ts';
import { findEnforcement } from '../../server/src/directives/enforcement.ts';
import { findLongProcedures } from '../../server/src/directives/procedures.ts';
import { findReferences } from '../../server/src/directives/references.ts';
import { findNamedScope } from '../../server/src/directives/section-scope.ts';
import { findVagueDirectives } from '../../server/src/directives/vague.ts';
import { getDirectives, createOutline } from './support.ts';

const analyzeText = (analyze, text) => analyze(createOutline(text));
const createLines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');

describe('a vague instruction', () => {
  it.each([
    'Write clean code.',
    '- Follow best practices',
    'Always write clean, readable and maintainable code.',
    'Be careful.',
    'Format code properly.',
    'Write code that is easy to read.',
    '写出优雅的代码',
    'Escreva código limpo.',
    'Schrijf schone code.',
    '编写高质量的代码。',
  ])('is %j', (text) => {
    expect(findVagueDirectives(getDirectives(text))).toHaveLength(1);
  });

  it.each([
    'Follow React best practices.',
    'Write clean code: no function over 40 lines.',
    'Keep the working tree clean.',
    'Be careful. Migrations are final.',
    'Use pnpm.',
    'There is little code. Keep it clean as you add files.',
    '- Write clean code\n  - No function over 40 lines',
  ])('is not %j', (text) => {
    expect(findVagueDirectives(getDirectives(text))).toEqual([]);
  });
});

describe('enforcement', () => {
  const getResult = (text) => getDirectives(text).map(findEnforcement).find(Boolean);

  it.each([
    ['**Never run `git push`** — the user pushes manually.', 'run', ['Bash(git push *)']],
    ['Never run `terraform apply`.', 'run', ['Bash(terraform apply *)']],
    [
      '**IMPORTANT**: Do not run `git reset --hard` or `git clean -fd`.',
      'run',
      ['Bash(git reset --hard *)', 'Bash(git clean -fd *)'],
    ],
    ['## Never\n- Run `make deploy`', 'run', ['Bash(make deploy *)']],
    ['Never read .env files.', 'read', ['Read(.env)']],
    ['Do not read or edit `config/Secrets/`.', 'read', ['Read(./config/Secrets/**)']],
    ['Nunca execute `prisma migrate reset`.', 'run', ['Bash(prisma migrate reset *)']],
    ['Lees nooit `.env`.', 'read', ['Read(.env)']],
    ['禁止运行 `git push --force`。', 'run', ['Bash(git push --force *)']],
    ['**NEVER** `docker rm`, `docker volume prune`.', 'run', ['Bash(docker rm *)', 'Bash(docker volume prune *)']],
    ['Never run git push --force.', 'run', ['Bash(git push --force *)']],
    ['Draai nooit git clean -fd.', 'run', ['Bash(git clean -fd *)']],
    ['不要执行 terraform destroy。', 'run', ['Bash(terraform destroy *)']],
    ['**Database**: never run `prisma db push`.', 'run', ['Bash(prisma db push *)']],
    ['Never read files in `secrets/`.', 'read', ['Read(secrets/**)']],
    ['Never run `drizzle-kit push`.', 'run', ['Bash(drizzle-kit push *)']],
    ['Never run just deploy.', 'run', ['Bash(just deploy *)']],
    ['Never use `git add .`.', 'run', ['Bash(git add . *)']],
    ['Never run `flyway clean`.', 'run', ['Bash(flyway clean *)']],
    ['Never run `acme wipe --all`.', 'run', []],
    ['Never run `scripts/wipe.py`.', 'run', []],
    ['Never run `git push --force`, it rewrites the whole history.', 'run', ['Bash(git push --force *)']],
    ['Never read `.env`; it holds all of our secrets.', 'read', ['Read(.env)']],
    ['Never read `secrets/` (e.g. `secrets/prod.json`).', 'read', ['Read(secrets/**)']],
    ['Never read `id_rsa`.', 'read', ['Read(id_rsa)']],
    ['Never read `prod.env`.', 'read', ['Read(prod.env)']],
    ['Nunca execute `git reset --hard`.', 'run', ['Bash(git reset --hard *)']],
    ['Nunca execute git reset --hard.', 'run', ['Bash(git reset --hard *)']],
    ['Never run migrations against production.', 'run', []],
    ['Never run `git push` unless I ask.', 'run', []],
    ['Never run `git push` on main.', 'run', []],
    ['Never run `rm -rf <directory>`.', 'run', []],
  ])('is offered for %j', (text, action, denyRules) => {
    expect(getResult(text).action).toBe(action);
    expect(getResult(text).targets.flatMap(({ denyRule }) => denyRule ?? [])).toEqual(denyRules);
  });

  it.each([
    'In CI, never run `npm install`.',
    '## When releasing\nNever run `git rebase`.',
    'Never run `pytest` directly.',
    "Don't run `pnpm test`; run `pnpm test --run` instead.",
    'Do not run `pytest`. Run `pytest tests/unit` instead.',
    'Never read `.env*` files (`.env.example` is fine).',
    'Always run `npm test`.',
    'No `as any`.',
    'Never run `npm test | tail`.',
    "Don't just agree.",
    'The script downloads an archive — never `git clone`, which is slow.',
    "Don't just run `pnpm build`; run the tests too.",
    'Do not read `src/big.ts` entirely, use offset and limit.',
    "Don't read all of `src/`.",
    'Never read `process.env` directly.',
    'Do not access `import.meta.env`.',
    'Never read `user_id`.',
    'Never run `drop table users`.',
    'Never run `eval()`.',
    'Never run slow tests.',
    "Don't read the variable outside `flag.ts`.",
    'Never forget to run `make lint`.',
    "Don't run `next build` while the server is up.",
    "Don't run concurrent `bun test` processes.",
    "Don't run docker containers as root.",
    'Deploy with rsync, never `git push`.',
    'Never read `/api/orders`.',
    '## Never\n1. **Never claim success**\n   - Run `make test`',
    'Do not run `make ship` (or `git tag`) without building first.',
    'Never modify a migration that has run in production.',
    '## Never\n- `tsc --noEmit` unchecked',
    'After a change → run `npm run docs` to verify no warnings',
    'There is no `make migrate` target.',
    'Sign with `git tag -s` (never `git tag -a`).',
    'Never add `npx tool start` to the file.',
    '`Task → Task` is forbidden.',
    '## Never do this\n- Say that a feature is complete when you have not seen all of its tests pass\n  - Run `make test`',
  ])('is not offered for %j', (text) => {
    expect(getResult(text)).toBeUndefined();
  });
});

describe('derivable content', () => {
  const createTree = (note) =>
    `\`\`\`\nsrc/\n├── lib/\n${createLines(12, (n) => `│   ├── file${n}.ts${note}`)}\n\`\`\``;

  it('is a directory tree, unless its notes tell more than the names do', () => {
    expect(analyzeText(findDerivableContent, createTree(''))).toMatchObject([{ kind: 'tree' }]);
    expect(analyzeText(findDerivableContent, createTree('  # owns retries; callers must never add their own'))).toEqual(
      [],
    );
  });

  it.each([
    ['a placeholder', createTree('').replace('lib/', '<feature>/')],
    ['long notes in Chinese', createTree('  # 负责重试，调用方不得自行添加重试逻辑')],
  ])('is not a tree with %s', (_, text) => {
    expect(analyzeText(findDerivableContent, text)).toEqual([]);
  });

  it('is one tree across blank lines', () => {
    const part = `    src/\n      lib/\n${createLines(12, (n) => `        file${n}.ts`)}`;
    expect(analyzeText(findDerivableContent, `## Layout\n\n${part}\n\n${part}`)).toMatchObject([{ kind: 'tree' }]);
  });

  it('is a list of plain names under a heading that says so', () => {
    const names = createLines(9, (n) => `- lib${n}`);
    expect(analyzeText(findDerivableContent, `## Dependencies\n${names}`)).toMatchObject([{ kind: 'dependencies' }]);
    expect(analyzeText(findDerivableContent, `## Teams\n${names}`)).toEqual([]);
    expect(
      analyzeText(findDerivableContent, `## Dependencies\n${createLines(9, (n) => `- pin${n} every version`)}`),
    ).toEqual([]);
  });

  it('is a list of dependencies, but no other list', () => {
    expect(
      analyzeText(findDerivableContent, `## Hosts\n${createLines(9, (n) => `- Gateway (v1.${n}) is on port ${n}`)}`),
    ).toEqual([]);
    expect(
      analyzeText(
        findDerivableContent,
        createLines(9, (n) => `- lib${n}@^1.0.1 ${'is pinned for a reason, '.repeat(4)}`),
      ),
    ).toEqual([]);
    expect(
      analyzeText(findDerivableContent, `## Stack\n${createLines(9, (n) => `- lib${n} ^${n}.0.1`)}`),
    ).toMatchObject([{ kind: 'dependencies' }]);
    expect(
      analyzeText(findDerivableContent, `## Dependencies\n${createLines(9, (n) => `- \`lib${n}\` - dates`)}`),
    ).toHaveLength(1);
    expect(analyzeText(findDerivableContent, `## Weights\n${createLines(9, (n) => `- score${n}: 0.1${n}`)}`)).toEqual(
      [],
    );
    expect(
      analyzeText(findDerivableContent, `## Scripts\n${createLines(9, (n) => `- \`task${n}\` - builds`)}`),
    ).toEqual([]);
  });
});

describe('a long procedure', () => {
  const getProcedures = (text) => analyzeText(findLongProcedures, text).map(({ title, steps }) => [title, steps]);

  it('is many numbered orders or step headings', () => {
    expect(getProcedures(`# App\n## Release\n${createLines(10, (n) => `${n}. Run task ${n}`)}`)).toEqual([
      ['Release', 10],
    ]);
    expect(getProcedures(`## Deploy\n${createLines(6, (n) => `### Step ${n}\nDo it.`)}`)).toEqual([['Deploy', 6]]);
  });

  it.each([
    '**Step N:** Run task N.\n',
    '**Step N:** Run task N.',
    '- Passo N: rode a tarefa N',
    '**步骤 N：** 运行任务 N\n',
  ])('is many lines of the form %j', (form) => {
    const steps = (count) => `## Release\n${createLines(count, (n) => form.replaceAll('N', n))}`;
    expect(getProcedures(steps(12))).toEqual([['Release', 12]]);
    expect(getProcedures(steps(4))).toEqual([]);
  });

  it.each([
    ['what a program does', `## Request lifecycle\n${createLines(10, (n) => `${n}. Run hook ${n}`)}`],
    [
      'for every session',
      `## Workflow\n1. At session start, read the board\n${createLines(10, (n) => `${n + 1}. Run task ${n}`)}`,
    ],
    ['an example', `## A worked example\n${createLines(6, (n) => `### Step ${n}\nDo it.`)}`],
    ['for every task', `## Before you start\n${createLines(6, (n) => `### Step ${n}\nDo it.`)}`],
    ['the general workflow', `## Development workflow\n${createLines(10, (n) => `${n}. Run task ${n}`)}`],
    ['part of the general workflow', `# Dev workflow\n## Loop\n${createLines(10, (n) => `${n}. Run task ${n}`)}`],
    [
      'introduced as a routine',
      `## Branches\nDo this for every fix.\n\n${createLines(10, (n) => `${n}. Run task ${n}`)}`,
    ],
    ['the phases of a plan', `## Shop\n${createLines(6, (n) => `### Phase ${n - 1}\nAdd feature ${n}.`)}`],
    ['a later part of a list', `## Second half\n${createLines(10, (n) => `${n + 3}. Run task ${n}`)}`],
  ])('is not %s', (_, text) => {
    expect(getProcedures(text)).toEqual([]);
  });

  it('is not a short one, a list of rules or a description', () => {
    expect(getProcedures(`## Release\n${createLines(4, (n) => `${n}. Run task ${n}`)}`)).toEqual([]);
    expect(getProcedures(`## Money\n${createLines(12, (n) => `${n}. Never round ${n}`)}`)).toEqual([]);
    expect(getProcedures(`## Plan\n${createLines(6, (n) => `### Phase ${n}: Version ${n}\nDone in May.`)}`)).toEqual(
      [],
    );
    expect(getProcedures(`## Two\n${createLines(6, (n) => `### Phase 2 part ${n}\nRun it.`)}`)).toEqual([]);
    expect(getProcedures(`## 现状\n${createLines(12, (n) => `${n}. 页面${n}支持自动生成`)}`)).toEqual([]);
    expect(getProcedures(`## Middleware\n${createLines(12, (n) => `${n}. Layer ${n}`)}`)).toEqual([]);
  });
});

describe('references', () => {
  const getReferenceNames = (text) => analyzeText(findReferences, text).map(({ kind, name }) => `${kind} ${name}`);

  it('are no branch for a mere mention of one', () => {
    expect(getReferenceNames('Run `scripts/check.sh` before you push a branch.')).toHaveLength(1);
  });

  it('are paths, links and scripts', () => {
    expect(
      getReferenceNames(
        'See `src/db.ts:12` and [the guide](docs/a.md#top). Run `npm run build`.\n```\npnpm db:seed\n```',
      ),
    ).toEqual(['path src/db.ts', 'path docs/a.md', 'script build', 'script db:seed']);
  });

  it.each([
    ['Run `npm run codegen` to generate types.', 'script codegen'],
    ['Run `npm run lint` and do not skip it.', 'script lint'],
    ['Use the client in `src/db.ts`, not raw SQL.', 'path src/db.ts'],
    ['Use `src/db.ts` instead of `src/sql.ts`.', 'path src/db.ts'],
    ['Add new routes to `src/routes.ts`.', 'path src/routes.ts'],
    ['Always update `src/routes.ts` when you add a page.', 'path src/routes.ts'],
    ['Adicione a nova rota em `src/routes.ts`.', 'path src/routes.ts'],
    ['Voeg nieuwe routes toe aan `src/routes.ts`.', 'path src/routes.ts'],
    ['运行 `npm run codegen` 生成类型。', 'script codegen'],
  ])('are what %j takes for granted', (text, name) => {
    expect(getReferenceNames(text)).toEqual([name]);
  });

  it.each([
    'Run the tool to generate `src/b.ts`.',
    'Read `docs/b.md`, and create it if missing.',
    'Add new routes to `src/routes/`.',
    'Do not add routes to `src/b.ts`.',
    'See `src/**/*.ts`.',
    'See `src/<name>/index.ts`.',
    'See `path/to/file.ts`.',
    'See [it](https://a.com/b.md).',
    'Create `src/b.ts`.',
    'Never touch `src/b.ts`.',
    'A helper such as `src/b.ts`.',
    'See `dist/cli.js`.',
    'Create `lib/try.js`.\n\nRun `node lib/try.js`.',
    'Check the map in `docs/02` first.',
    'The `docs/update-readme` branch holds drafts.',
    'Veja `src/modules/nome-do-modulo/index.ts`.',
    'Zie `src/components/ComponentNaam.tsx`.',
    'Use `src/hooks/use-thing.ts` style names.',
    'Import `@scope/pkg/a.js`.',
    'Run `cd web && npm run dev`.',
    'Run `npm run <script>`.',
    'If `src/b.ts` is there, read it.',
    'We use React/Next.js.',
    'See `docs/tickets/SHOP-NNN.md`.',
    '| Branch | Example |\n|-|-|\n| Docs | `docs/guide` |',
    'Keep `internal/a/domain` apart from `internal/b/domain`.',
    '```\ngit mv ui/a.tsx ui/B.tsx\n```',
    'Tools are allowed in `.claude/settings.json`, and data is in `test/data.db`.',
    'Mind index.md/README.md.',
    'Failed runs leave pictures in `e2e/screenshots/`.',
    '## Naming\n- Pages: kebab-case (`pages/order-list.tsx`)',
    'The hook formats `.js/.jsx` files.',
    'The types go into `src/types.ts`.',
    'Drafts sit in `docs/drafts/` only while they are open.',
    'The helper outlives the `src/b.ts` deletion.',
    '## Project history\n### May\nThe design is in `docs/may.md`.',
    '## Próximos passos\n- Cache em `src/cache.ts`',
    '| Task | Reads | Writes to |\n|-|-|-|\n| One | | `work/one/` |\n| Two | `work/one/` | |',
    'Shared `tests/api/conftest.py`:\n```\nimport pytest\n```',
    'Queries go through `pkg/store.Client`.',
    'Origin: the retry bug in `src/b.ts`.',
    'On 2026-03-01 the build broke. The cause was in `src/b.ts`.',
    '```sh\n# GOOD\nbash scripts/deploy.sh\n```',
    'Yarn is slow, and pnpm build times are not.',
  ])('are not in %j', (text) => {
    expect(getReferenceNames(text)).toEqual([]);
  });
});

describe('the scope that a section names', () => {
  const getResult = (text) => findNamedScope(text, { start: 0, end: text.length });

  it('is its outermost directorys and its file types', () => {
    expect(getResult('## API\nIn `src/api/` and/or `src/api/v2/a.ts`, keep `*.sql` in db/migrations/.')).toEqual({
      directories: ['src/api', 'db/migrations'],
      extensions: ['sql'],
    });
    expect(getResult('## TypeScript\nUnlike Python, be strict.')).toEqual({
      directories: [],
      extensions: ['ts', 'tsx'],
    });
  });
});

describe('compaction instructions', () => {
  it.each([
    ['# Compact instructions', true],
    ['When compacting, keep the list of changed files.', true],
    ['压缩时保留测试命令。', true],
    ['Prefer compact code.', false],
  ])('in %j: %s', (text, expected) => {
    expect(analyzeText(hasCompactionInstructions, text)).toBe(expected);
  });
});
