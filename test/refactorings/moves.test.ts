import { describe, expect, it } from 'vitest';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { createDependency, MEMORY, createPathRule, createEncodingVariants } from '../lint/advice/support.ts';
import { getMoves } from './support.ts';

const ROOT = 'ws/CLAUDE.md';
const RULE = 'ws/.claude/rules/api.md';
const CODE = { 'ws/src/api/a.ts': '', 'ws/src/a.test.ts': '', 'ws/db/a.sql': '', 'ws/lib/src/b.ts': '' };
const getRootMoves = (section, files = {}) =>
  getMoves({ ...CODE, [ROOT]: `# Shop\n\n## API\n\n${section}\n\n## Style\n\nBe brief.\n`, ...files }, ROOT, 'API');

describe('moving a section to a rule', () => {
  it.each(
    createEncodingVariants({
      ...CODE,
      [ROOT]: '## API\n\n在 `src/api/` 中校验。\n\n### More\n\nText.\n\n## Style\n\nBe brief.\n',
    }),
  )('takes its subsections, and loads them only for its paths, with %s', (spelling, files) => {
    const { fix, read, loaded } = getMoves(files, ROOT, 'API').apply('a rule');
    const convertLineEndings = (text) => (spelling === 'LF' ? text : text.replaceAll('\n', '\r\n'));
    expect(fix).toMatchObject({
      needsPreview: true,
      title: expect.stringMatching(/every session saves 8 lines, ~\d+ tokens/),
    });
    expect(read(RULE)).toBe(
      convertLineEndings(
        '---\npaths:\n  - "src/api/**"\n---\n\n## API\n\n在 `src/api/` 中校验。\n\n### More\n\nText.\n',
      ),
    );
    expect(read(ROOT)).toBe((spelling.includes('BOM') ? '\uFEFF' : '') + convertLineEndings('## Style\n\nBe brief.\n'));
    expect([loaded('ws/db/a.sql'), loaded('ws/src/api/a.ts')]).toEqual([[ROOT], [ROOT, RULE]]);
  });

  it.each([
    ['Keep `src/` flat.', 'src/**/*'],
    ['Name each `*.test.ts` after its module.', '**/*.test.ts'],
    ['In `src/api/`, keep `*.ts` strict.', 'src/api/**'],
    ['In `src/api/`, call only `*.sql` files.', 'src/api/** and **/*.sql'],
    ['接口代码放在src/api/目录下。', 'src/api/**'],
    ['Never call `src/api/` outside a transaction.', 'src/api/**'],
    ['Keep `gone/` and `db/` flat.', 'db/**/*'],
    ['These rules apply to `db/`. Use snake case. Add an index. Never drop a column.', 'db/**/*'],
    ['Validate input. Return JSON. Log errors. Handlers live in `src/api/`.', 'src/api/**'],
  ])('proposes for %j: %s', (text, paths) => {
    expect(getRootMoves(text).titles).toContain(`Move to a rule for ${paths}`);
  });

  it('does not load for a deeper directory of the same name', () => {
    expect(getRootMoves('Keep `src/` flat.').apply('a rule').loaded('ws/lib/src/b.ts')).toEqual([ROOT]);
  });

  it.each([
    'Be kind and/or brief.',
    'Use conventional commits. See `docs/release.md`.',
    'See `docs/` for the release steps.',
    'The release steps are described in `docs/`.',
    '详见 `docs/`。',
    'Follow [docs/](docs/) when you commit.',
    'Run `db/migrate.sh` before you commit.',
    'Run `ls docs/` first.',
    'Before you upgrade a dependency, check `db/`.',
    'All documentation lives under `docs/`.',
    'Name branches `docs/{topic}`.',
    'Rebase. Never force-push. Sign commits. Mention changes to `db/`.',
    'The code is in `src/`, `lib/` and `db/`.',
  ])('proposes no scope for %j', (text) => {
    const fix = getRootMoves(text, { 'ws/docs/release.md': 'Tag it.' }).find('a rule');
    expect(fix).toMatchObject({ changes: [], input: { value: '' } });
  });

  it.each(['Mind `src/api/`.', 'Be brief.'])('uses the patterns that the user enters for %j', (text) => {
    const { read, loaded } = getRootMoves(text).apply('a rule', ' "./db/**", *.{c,h},');
    expect(read(RULE)).toContain('paths:\n  - "db/**"\n  - "*.{c,h}"\n---');
    expect([loaded('ws/db/a.sql'), loaded('ws/src/api/a.ts')]).toEqual([[ROOT, RULE], [ROOT]]);
  });

  it.each([
    ['SQL conventions', '**/*.sql'],
    ['SQL safety', ''],
    ['App shell', ''],
    ['Database (`db/`)', 'db/**/*'],
  ])('proposes for the heading %j: %j', (title, expectedValue) => {
    const files = { ...CODE, [ROOT]: `## ${title}\n\nNever import from \`src/\`. Be brief. Be kind.\n` };
    expect(getMoves(files, ROOT, title).find('a rule').input.value).toBe(expectedValue);
  });

  it.each(['', ' , ', '**', '!db/**', '../db/**'])('rejects the patterns %j', (input) => {
    const fix = getRootMoves('Be brief.').find('a rule', input);
    expect(fix).toMatchObject({ changes: [], disabledReason: expect.stringMatching(/pattern/i) });
  });

  it.each([
    'Never import Prisma outside `src/api/`.',
    'Nunca importe o Prisma fora de `src/api/`.',
    '不要在 `src/api/` 之外导入 Prisma。',
  ])('proposes no scope for %j, which applies everywhere else', (text) =>
    expect(getRootMoves(text).titles).toEqual(['Move to a skill']),
  );

  it('keeps a narrow type that also lies outside the named directory', () => {
    expect(getRootMoves('All `*.test.ts` use Vitest. Keep `db/` flat.', { 'ws/db/a.test.ts': '' }).titles[0]).toContain(
      '**/*.test.ts',
    );
  });

  it('counts no saving for an import, which still loads at launch', () => {
    const { fix, loaded } = getRootMoves('For `src/api/`: @docs/a.md', {
      'ws/docs/a.md': 'A line.\n'.repeat(50),
    }).apply('a rule');
    expect(fix.title).toContain('saves 4 lines');
    expect(fix.note).toContain('still load');
    expect(loaded()).toEqual([ROOT, 'ws/docs/a.md']);
  });

  it("stays in a nested file's directory, which may name paths from the root", () => {
    const files = { ...CODE, 'ws/src/CLAUDE.md': 'Hi.\n\n## API\n\nMind `src/api/`.\n' };
    const { fix, loaded } = getMoves(files, 'ws/src/CLAUDE.md', 'API').apply('a rule for api/**/*');
    expect(fix.title).toContain('every session stays the same size');
    expect(loaded('ws/src/api/a.ts')).toEqual(['ws/src/CLAUDE.md', 'ws/src/.claude/rules/api.md']);
  });

  it("keeps a user's section among the user's rules", () => {
    const name = 'home/.claude/CLAUDE.md';
    const { loaded } = getMoves({ [name]: 'Hi.\n\n## Python\n\nAdd types.\n' }, name, 'Python').apply(
      'a rule for **/*.py',
    );
    expect(loaded('ws/a.py')).toEqual([name, 'home/.claude/rules/python.md']);
  });

  it('overwrites no rule, nor a broken link', () => {
    const existingFiles = { [RULE]: 'Mine.', 'ws/.claude/rules/api-2.md': { link: 'gone.md' } };
    const { read } = getRootMoves('Mind `src/api/`.', existingFiles).apply('a rule');
    expect([read(RULE), read('ws/.claude/rules/api-3.md')]).toEqual(['Mine.', expect.stringContaining('## API')]);
  });

  it('is not offered where the rule would be excluded', () => {
    const settings = { 'ws/.claude/settings.json': '{"claudeMdExcludes":["**/rules/**"]}' };
    expect(getRootMoves('Mind `src/api/`.', settings).titles).toEqual(['Move to a skill']);
  });
});

describe('moving a section to a skill', () => {
  it.each([
    ['Release: v2 --- "fast"', 'release-v2-fast'],
    ['Publicação', 'publicacao'],
    ['发布', 'procedure'],
    ['../..', 'procedure'],
    ['Aux', 'procedure'],
    ['Deploy', 'deploy-2'],
  ])('names %j %s', (title, name) => {
    const files = { [ROOT]: `Hi.\n\n## ${title}\n\nRun it.\n`, 'ws/.claude/commands/deploy.md': 'Mine.' };
    const { launch, read } = getMoves(files, ROOT, title).apply('a skill');
    const skills = resolveContext(launch).listings.filter(({ definition }) => definition.kind === 'skill');
    expect(skills).toMatchObject([{ name, text: expect.stringContaining(`${title}. Run it.`) }]);
    expect(read(`ws/.claude/skills/${name}/SKILL.md`)).toContain(`\n## ${title}\n\nRun it.\n`);
  });

  it('says that the text stops loading, and proposes a description from its content', () => {
    const { title, input } = getRootMoves('- Bump the **version**.').find('a skill');
    for (const text of [title, input.prompt]) expect(text).toMatch(/no longer loads? by itself/);
    expect(input.value).toMatch(/API.*Bump the version\.$/);
  });

  it('writes the description that the user enters', () => {
    const { read } = getRootMoves('Tag it.').apply('a skill', ' Use for: "releases"\n#1 ');
    expect(read('ws/.claude/skills/api/SKILL.md')).toContain('description: "Use for: \\"releases\\" #1"\n');
  });

  it.each([' ', 'x'.repeat(1025)])('rejects an empty or overlong description (%#)', (input) => {
    expect(getRootMoves('Tag it.').find('a skill', input).disabledReason).toContain('description');
  });

  it('turns imports into links, and counts what they held', () => {
    const { fix, read, loaded } = getRootMoves('Follow @docs/a.md.', { 'ws/docs/a.md': 'A line.\n'.repeat(50) }).apply(
      'a skill',
    );
    expect(read('ws/.claude/skills/api/SKILL.md')).toContain('Follow [docs/a.md](../../../docs/a.md).');
    expect([fix.title, loaded()]).toEqual([expect.stringContaining('saves 54 lines'), [ROOT]]);
  });

  it('is not offered for text that a skill would run', () => {
    expect(getRootMoves('Look at !`date` first.').titles).toEqual([]);
  });
});

describe('moving a section to the root', () => {
  const NESTED = 'ws/api/CLAUDE.md';
  const SECTION = 'Hi.\n\n## Money\n\nUse cents.\n';

  it.each(createEncodingVariants({ [ROOT]: '# Shop\n', [NESTED]: SECTION }))(
    'says where it applies and what it costs, with %s',
    (_, files) => {
      const { fix, read } = getMoves(files, NESTED, 'Money').apply('survives compaction');
      const added = '\n## Money\n\nUse cents.\n\nThe section "Money" applies to `api/`.\n';
      expect(fix.title).toMatch(/every session gains 6 lines, ~\d+ tokens/);
      expect(read(ROOT)).toBe(files[ROOT] + (files[ROOT].includes('\r') ? added.replaceAll('\n', '\r\n') : added));
    },
  );

  it("keeps a rule's paths in prose, and the root's line ends", () => {
    const files = { [ROOT]: '# Shop\n', [RULE]: createPathRule('api/**, *.sql', SECTION).replaceAll('\n', '\r\n') };
    expect(getMoves(files, RULE, 'Money').apply('survives').read(ROOT)).toBe(
      '# Shop\n\n## Money\n\nUse cents.\n\nThe section "Money" applies to `api/**`, `*.sql`.\n',
    );
  });

  it('turns off no AGENTS.md', () => {
    expect(
      getMoves({ 'ws/AGENTS.md': 'Hi.', [NESTED]: SECTION }, NESTED, 'Money')
        .apply('to CLAUDE.md')
        .loaded(),
    ).toEqual([ROOT, 'ws/AGENTS.md']);
    const nested = 'ws/api/AGENTS.md';
    const { loaded } = getMoves({ 'ws/AGENTS.md': 'Ho.', [nested]: SECTION }, nested, 'Money').apply('to AGENTS.md');
    expect(loaded('ws/api/a.ts')).toEqual(['ws/AGENTS.md', nested]);
  });

  it('may leave its file empty', () => {
    const { read } = getMoves({ [NESTED]: '## Money\n\nUse cents.\n' }, NESTED, 'Money').apply('survives');
    expect([read(NESTED), read(ROOT)]).toEqual(['', expect.stringContaining('Use cents.')]);
  });

  it('is not offered when the root file would swallow an import', () => {
    const files = { [ROOT]: 'Hi.\n\n```\nnever closed', [NESTED]: `${SECTION}@a.md`, 'ws/api/a.md': 'A.' };
    expect(getMoves(files, NESTED, 'Money').titles).toEqual(['Move to a skill']);
  });
});

describe('links', () => {
  const moveText = (text, rest = '') => {
    const files = {
      ...CODE,
      'ws/my docs/a.md': 'A.',
      [ROOT]: `${rest}## Other\n\n## API\n\nIn \`src/api/\`:\n\n${text}\n`,
    };
    const { read } = getMoves(files, ROOT, 'API').apply('a rule');
    return [read(RULE).split('`:\n\n')[1].trimEnd(), read(ROOT).split('## Other')[0]];
  };

  it.each([
    ['[a](docs/a.md#top "Title")', '[a](../../docs/a.md#top "Title")'],
    ['![a](<my docs/a.png>) [b](./b(1).md)', '![a](<../../my docs/a.png>) [b](../../b(1).md)'],
    ['<img src="a b.png">', '<img src="../../a b.png">'],
    ['[a](#other) [b](#API)', '[a](../../CLAUDE.md#other) [b](#API)'],
    ['@my\\ docs/a.md and @gone.md', '@../../my\\ docs/a.md and @../../gone.md'],
  ])('in %j still resolve to the same target', (before, after) => {
    expect(moveText(before)[0]).toBe(after);
  });

  it.each([
    '[a](https://a.example/b) [c](/d) [e](mailto:f)',
    '`[a](b)`\n\n```\n[a](b)\n```',
    '[Note]: keep it short',
    'Ask @ana or @types/node, see @~/a.md',
  ])('in %j stay as they are', (text) => {
    expect(moveText(text)[0]).toBe(text);
  });

  it('to the section follow it', () => {
    expect(moveText('Text.', 'See [it](#api).\n\n')[1]).toBe('See [it](.claude/rules/api.md#api).\n\n');
  });

  it('keep their definitions on both sides', () => {
    expect(moveText('See [A].', '[a]: docs/a.md\n\n')).toEqual([
      'See [A].\n\n[a]: ../../docs/a.md',
      '[a]: docs/a.md\n\n',
    ]);
    const { read } = getMoves({ [ROOT]: 'See [a].\n\n## API\n\n[a]: a.md\n' }, ROOT, 'API').apply('a skill');
    expect(read(ROOT)).toBe('See [a].\n\n[a]: a.md\n\n');
  });
});

describe('a move', () => {
  it("takes the comment above its heading, and leaves the next heading's", () => {
    const { read } = getMoves({ [ROOT]: 'Hi.\n\n<!-- a -->\n## A\n\nText.\n\n<!-- b -->\n## B\n' }, ROOT, 'A').apply(
      'a skill',
    );
    expect(read(ROOT)).toBe('Hi.\n\n<!-- b -->\n## B\n');
    expect(read('ws/.claude/skills/a/SKILL.md')).toMatch(/<!-- a -->\n## A\n\nText\.\n$/);
  });

  it('edits a linked file through its link', () => {
    const files = {
      ...CODE,
      [ROOT]: { link: 'docs/main.md' },
      'ws/docs/main.md': 'Hi.\n\n## API\n\n`src/api/` @a.md\n',
      'ws/docs/a.md': 'A.',
    };
    const { read, loaded } = getMoves(files, ROOT, 'API').apply('a rule');
    expect([read('ws/docs/main.md'), loaded()]).toEqual(['Hi.\n\n', [ROOT, 'ws/docs/a.md']]);
  });

  const TEXT = '## API\n\nMind `src/api/`.\n';
  it.each(['ws/CLAUDE.local.md', 'managed/CLAUDE.md', MEMORY, 'ws/node_modules/x/CLAUDE.md'])(
    'is not offered for %s, since it would change who gets the text',
    (name) => {
      expect(getMoves({ ...CODE, ...createDependency('x', TEXT), [name]: TEXT }, name, 'API').titles).toEqual([]);
    },
  );
});

describe('a move', () => {
  it.each(['app/[id]', 'app/(shop)', 'my docs'])('scopes a rule to the directory %s', (directory) => {
    const files = { [`ws/${directory}/a.ts`]: '', 'ws/app/i/a.ts': '', 'ws/docs/a.ts': '' };
    const { loaded } = getRootMoves(`Keep \`${directory}/\` flat.`, files).apply('a rule');
    expect(Object.keys(files).map((file) => loaded(file).includes(RULE))).toEqual([true, false, false]);
  });

  it('says so when it takes a section out of git', () => {
    const { fix } = getRootMoves('Keep `src/` flat.', { 'ws/.gitignore': '.claude/\n' }).apply('a rule');
    expect([fix.title, fix.note]).toEqual([
      expect.stringContaining('git ignores'),
      expect.stringContaining('will lose'),
    ]);
  });

  it('does not put a private section into git', () => {
    const files = { [ROOT]: 'Root.\n', 'ws/.gitignore': 'me/\n', 'ws/me/CLAUDE.md': '## API\n\nMine.\n' };
    expect(getMoves(files, 'ws/me/CLAUDE.md', 'API').titles).toEqual(['Move to a skill']);
  });

  it.each(["Run `awk '{print $1}'`.", 'Log `${CLAUDE_SESSION_ID}`.'])('makes no skill of %j', (text) => {
    expect(getRootMoves(text).titles).toEqual([]);
  });

  it('keeps footnotes, anchors and single-quoted pictures working', () => {
    const text = "## API\n\n<img src='i.png'>\n\nSee @x.md#part now.[^1]\n\n## End\n\n[^1]: As [here](y.md).\n";
    const { read } = getMoves({ [ROOT]: text, 'ws/x.md': 'X' }, ROOT, 'API').apply('a skill');
    const skill = read('ws/.claude/skills/api/SKILL.md');
    for (const part of ["src='../../../i.png'", '(../../../x.md#part) now', '[^1]: As [here](../../../y.md).'])
      expect(skill).toContain(part);
  });

  it('restates a pattern that matches at any depth', () => {
    const name = 'ws/pkg/.claude/rules/a.md';
    const files = { [ROOT]: 'Root.\n', [name]: '---\npaths: "*.ts"\n---\n## API\n\nBe strict.\n' };
    expect(getMoves(files, name, 'API').apply('survives').read(ROOT)).toContain('`pkg/**/*.ts`');
  });
});

describe('the text around a section', () => {
  it('is no wrapper if two comments merely say start and end', () => {
    const text = '<!-- Quick start -->\n\n## API\n\nMind `src/api/`.\n\n## UI\n\n<!-- Front-end rules -->\n';
    expect(getMoves({ ...CODE, [ROOT]: text }, ROOT, 'API').titles).toHaveLength(2);
  });

  it('comes along if it is a heading', () => {
    const text = '# Shop\n\n## Never do this\n\n### API\n\n- Throw in `src/api/`\n\n### Git\n\n- Rebase\n';
    const { read } = getMoves({ ...CODE, [ROOT]: text }, ROOT, 'API').apply('a rule');
    expect(read(RULE)).toMatch(/---\n\n## Never do this\n\n### API\n\n- Throw in `src\/api\/`\n$/);
    expect(read(ROOT)).toBe('# Shop\n\n## Never do this\n\n### Git\n\n- Rebase\n');
  });

  it.each([
    ['<important if="you write API code">', '</important>'],
    ['<details><summary>More</summary>', '</details>'],
    ['<!-- BEGIN:api -->', '<!-- END:api -->'],
    ['<!-- tool:start -->', '<!-- tool:end -->'],
  ])('prevents the move if it is %s', (open, close) => {
    const getTitles = (text) => getMoves({ ...CODE, [ROOT]: text }, ROOT, 'API').titles;
    const body = 'Mind `src/api/`.';
    expect(getTitles(`${open}\n\n## API\n\n${body}\n\n${close}\n\n## Git\n\nRebase.\n`)).toEqual([]);
    expect(getTitles(`${open}\n\n## API\n\n${body}\n\n## Git\n\nRebase.\n\n${close}\n`)).toEqual([]);
    expect(getTitles(`## API\n\n${open}\n\n${body}\n\n${close}\n\n## Git\n\nRebase.\n`)).toHaveLength(2);
  });
});
