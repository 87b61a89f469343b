import { describe, expect, it } from 'vitest';
import { checkRule } from '../check.ts';

const createManifest = (fields) => ({ 'ws/package.json': JSON.stringify(fields) });

describe('contradicts-repository', () => {
  const PNPM = { ...createManifest({}), 'ws/pnpm-lock.yaml': '' };
  const NODE_22 = createManifest({ engines: { node: '>=22' } });
  const PYTHON_312 = { 'ws/pyproject.toml': '[project]\nrequires-python = ">=3.12,<4"\n' };

  it.each([
    ['«Use npm.»', PNPM, 'names npm as the package manager, but the repository has pnpm-lock.yaml'],
    ['«Use Jest.»', createManifest({ devDependencies: { vitest: '4' } }), 'Name Vitest instead'],
    ['«Use Node 18.»', NODE_22, 'Node.js 18, but package.json requires >=22'],
    ['- «Python 3.9»', PYTHON_312, 'Python 3.9, but pyproject.toml requires >=3.12,<4'],
  ])('is reported for %j', (text, files, message) => {
    const { findings } = checkRule('contradicts-repository', { ...files, 'ws/CLAUDE.md': text });
    expect(findings).toMatchObject([{ severity: 'info', message: expect.stringContaining(message) }]);
  });

  it.each([
    ['Use pnpm.', PNPM],
    ['Never use npm.', PNPM],
    ['Use npm.', { ...PNPM, 'ws/docs/package.json': '{}', 'ws/docs/package-lock.json': '{}' }],
    ['Use npm.', createManifest({})],
    ['Use Jest.', createManifest({ devDependencies: { vitest: '4', jest: '30' } })],
    ['Use Node 24.', NODE_22],
    ['Node 18 is not supported.', NODE_22],
    ['Use Python 3.13.', PYTHON_312],
    ['Use `match` statements (Python 3.10+).', PYTHON_312],
  ])('is not reported for %j with %j', (text, files) => {
    checkRule('contradicts-repository', { ...files, 'ws/CLAUDE.md': text });
  });

  it("is not reported in the user's file", () => {
    checkRule('contradicts-repository', { ...PNPM, 'home/.claude/CLAUDE.md': 'Use npm.' });
  });
});

describe('stale-reference', () => {
  const TASK_FILES = {
    'ws/Makefile': '.PHONY: build\nbuild test: deps\n\tgo build\n',
    'ws/justfile': 'alias b := bundle\n\nbundle mode="dev":\n  echo\n',
  };

  it('reports missing make and just targets', () => {
    const text =
      'Run `make test`, `make «deploy»` and `just b`.\n\n```sh\njust bundle prod\njust «lint»\n```\n\nAlways make sure.';
    expect(checkRule('stale-reference', { ...TASK_FILES, 'ws/CLAUDE.md': text }).messages).toEqual([
      expect.stringContaining('No Makefile in this project has a target “deploy”'),
      expect.stringContaining('No justfile in this project has a recipe “lint”'),
    ]);
  });

  it('suggests the target or script in another letter case', () => {
    const { messages, fix } = checkRule('stale-reference', {
      ...TASK_FILES,
      'ws/package.json': '{"scripts": {"typeCheck": "tsc"}}',
      'ws/CLAUDE.md': 'Run `make «Build»`, `just «Bundle»`, `npm run «typecheck»` and `make CC=clang`.',
    });
    expect(messages.map((message) => /Did you mean (\w+)/.exec(message)?.[1])).toEqual([
      'build',
      'bundle',
      'typeCheck',
    ]);
    expect(fix('Change to build').read('ws/CLAUDE.md')).toContain('`make build`');
  });

  it.each([{}, { 'ws/Makefile': '%:\n\techo\n' }, { 'ws/Makefile': 'include $(TOOLS)/common.mk\n' }])(
    'reports no target with %j',
    (files) => {
      checkRule('stale-reference', { ...files, 'ws/CLAUDE.md': 'Run `make deploy`.' });
    },
  );

  it('suggests the path in another letter case', () => {
    const { messages, fix } = checkRule('stale-reference', {
      'ws/Docs/Guide.md': '',
      'ws/CLAUDE.md': 'See `«docs/guide.md»`.',
    });
    expect(messages[0]).toContain('Did you mean Docs/Guide.md?');
    expect(fix('Change to').read('ws/CLAUDE.md')).toBe('See `Docs/Guide.md`.');
  });

  it.each([
    'Read `docs/notes.md` if present.',
    'In the server repository, see `src/app.ts`.',
    'Use a name like `src/order.ts`.',
    'Snapshots live in `tests/snapshots/`.',
  ])('is not reported for %j', (text) => {
    checkRule('stale-reference', { 'ws/src/a.ts': '', 'ws/docs/a.md': '', 'ws/tests/a.ts': '', 'ws/CLAUDE.md': text });
  });
});

describe('a mirrored directory', () => {
  const createRules = (directory, overrides = {}) =>
    Object.fromEntries(
      ['a', 'b', 'c', 'd'].map((name) => [
        `${directory}/.claude/rules/${name}.md`,
        overrides[name] ?? `Never edit table ${name} by hand.\n`,
      ]),
    );

  it('gets one finding that names the files that differ', () => {
    const copies = createRules('ws/template', {
      a: '«Never edit table a by hand.»\n',
      c: 'Never edit table c by hand.\nAlways back it up.\n',
    });
    expect(checkRule('duplicate-instruction', { ...createRules('ws'), ...copies }).messages).toEqual([
      'template has copies of 4 instruction files in the project root, and both sets load for work in it. These copies differ: .claude/rules/c.md.',
    ]);
  });
});

describe('needs-enforcement', () => {
  it("is quiet when a hook's `if` covers the command", () => {
    const hooks = {
      PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', if: 'Bash(git push *)', command: 'exit 2' }] }],
    };
    checkRule('needs-enforcement', {
      'ws/CLAUDE.md': 'Never run `git push --force`.',
      'ws/.claude/settings.json': JSON.stringify({ hooks }),
    });
  });

  it.each([
    'Read the headers off `.headers`, no parsing needed.',
    'Never make changes without a test.',
    'Do not make assumptions.',
  ])('is quiet for %j', (text) => {
    checkRule('needs-enforcement', { 'ws/CLAUDE.md': text });
  });

  it('names a command without the values of its arguments', () => {
    const { messages, fixes } = checkRule('needs-enforcement', {
      'ws/CLAUDE.md': '«Never run `curl -H "X-Team: hunter2" --user=bob`.»',
    });
    expect(messages[0]).toContain('`curl -H --user`');
    expect(fixes().filter(({ title }) => title.startsWith('Add'))).toEqual([]);
  });
});
