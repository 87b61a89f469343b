import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { lintProject } from '../../../server/src/lint/runner.ts';
import * as layouts from '../../dependencies/layouts.ts';
import {
  readRealPackage,
  formatJson,
  createNpmPackage,
  createStoredPackage,
  TEXT,
} from '../../dependencies/layouts.ts';
import { checkRule, mapTexts } from '../check.ts';

const CODE = 'foreign-instructions';
const MARKED = { 'CLAUDE.md': `«${TEXT.trim()}»\n` };
const createInstalled = (name, manifest = {}, files = {}) =>
  createNpmPackage(`ws/node_modules/${name}`, name, '1.0.0', manifest, files);
const createManifest = (...names) => ({ dependencies: Object.fromEntries(names.map((name) => [name, '1'])) });
const A = { 'ws/package.json': '{ "devDependencies": { «"a"»: "1" } }', ...createInstalled('a', {}, MARKED) };

describe('the warning', () => {
  it('is on the line of bun-types and of next, and on their files', () => {
    const { messages } = checkRule(
      CODE,
      {
        'ws/package.json': '{\n  "dependencies": { «"next"»: "16" },\n  "devDependencies": { «"bun-types"»: "1" }\n}',
        ...readRealPackage('bun-types', '1.4.5'),
        ...readRealPackage('next', '16.5.3'),
      },
      { unmarked: ['ws/node_modules/bun-types/CLAUDE.md', 'ws/node_modules/next/AGENTS.md'] },
    );
    expect(messages).toContain(
      'bun-types@1.4.5 brings its own instructions (CLAUDE.md), which Claude Code loads when Claude reads a file in node_modules/bun-types/. They start with: “Default to using Bun instead of Node.js.”',
    );
  });

  it('is on the key in a list of dependencies, and nowhere else that the name occurs', () => {
    const manifest =
      '\uFEFF{\r\n"x": {"dependencies": {"a": 1}},\r\n"dependencies": {"b": "a", "c": "${c}",\r\n«"a"» : "1"}}';
    checkRule(CODE, { ...A, 'ws/package.json': manifest });
  });

  it('is on the nearest direct dependency that brings a package', () => {
    const { messages } = checkRule(CODE, {
      'ws/package.json': '{ "dependencies": { "far": "1", "plugin": "1", «"near"»: "1", "other": "1" } }',
      ...createInstalled('far', createManifest('middle')),
      ...createInstalled('middle', createManifest('a', 'far')),
      ...createInstalled('plugin', { peerDependencies: { a: '1' } }),
      ...createInstalled('near', createManifest('a')),
      ...createInstalled('other'),
      ...createInstalled('a', {}, MARKED),
    });
    expect(messages.at(-1)).toContain('a@1.0.0, which comes with near, brings');
  });

  it("follows pnpm's links to a transitive package, from a workspace package's manifest", () => {
    checkRule(CODE, {
      'ws/package.json': formatJson(createManifest('ui')),
      'ws/node_modules/ui': { link: '../ui' },
      'ws/ui/package.json': '{ "dependencies": { «"b"»: "1" } }',
      'ws/ui/node_modules/b': { link: '../../node_modules/.pnpm/b@1.0.0/node_modules/b' },
      ...createStoredPackage('b', '1.0.0', { names: [], manifest: createManifest('a'), files: {} }),
      'ws/node_modules/.pnpm/b@1.0.0/node_modules/a': { link: '../../a@1.0.0/node_modules/a' },
      ...createStoredPackage('a', '1.0.0', { names: [], files: MARKED }),
    });
  });

  it.each([
    ['as a peer', { ...createInstalled('b', { peerDependencies: { a: '1' } }), ...createInstalled('a', {}, MARKED) }],
    [
      'inside it',
      { ...createInstalled('b'), ...createNpmPackage('ws/node_modules/b/dist/node_modules/a', 'a', '1', {}, MARKED) },
    ],
    [
      'in a second version',
      {
        ...createInstalled('a'),
        ...createInstalled('b', createManifest('a')),
        ...createNpmPackage('ws/node_modules/b/node_modules/a', 'a', '2', {}, MARKED),
      },
    ],
  ])('is on the dependency that has a package %s', (_, files) => {
    checkRule(CODE, { 'ws/package.json': '{ "dependencies": { "a2": "1", «"b"»: "1" } }', ...files });
  });

  it('is on the file alone if no manifest declares it', () => {
    checkRule(CODE, { ...A, 'ws/package.json': '{ broken' });
  });

  it.each([
    ['GO', 'ws/go.mod', '\t', 'github.com/acme/log/v2'],
    ['COMPOSER', 'ws/composer.json', '"', 'acme/http'],
    ['CARGO', 'ws/Cargo.toml', '\n', 'itoa'],
    ['BUNDLER', 'ws/Gemfile', "'", 'http-2'],
    ['PYTHON', 'ws/requirements.txt', '', 'pyyaml'],
    ['PODS', 'ws/ios/Podfile', "\npod '", 'Firebase'],
    ['ELIXIR', 'ws/mix.exs', '}, {:', 'phoenix'],
    ['SWIFT', 'ws/Package.swift', '/', 'swift-log'],
    ['TERRAFORM', 'ws/infra/main.tf', 'module "', 'vpc'],
    ['CMAKE', 'ws/CMakeLists.txt', '(', 'fmt'],
    ['CARTHAGE', 'ws/Cartfile', '/', 'Networking'],
    ['COMPOSER_VENDOR_DIRECTORY', 'ws/composer.json', '"', 'acme/http'],
    ['BUNDLER_PATH', 'ws/Gemfile', "'", 'rack'],
    ['DENO', 'ws/api/deno.json', ':', '@std/path'],
    ['GO_CACHE', 'ws/go.mod', ' ', 'github.com/Acme/toml'],
    ['CARGO_CACHE', 'ws/Cargo.toml', '\n', 'serde_json'],
    ['SUBMODULE', 'ws/.gitmodules', '= ', 'libs/engine'],
  ])('is in the manifest of %s', (layout, manifest, before, name) => {
    const mark = (text, file) =>
      file === manifest ? text.replace(before + name, `${before}«${name}»`) : text.replace(TEXT, MARKED['CLAUDE.md']);
    checkRule(CODE, mapTexts(layouts[layout], mark));
  });

  it('cannot be silenced by the dependency', () => {
    const text = '«<!-- effective-context-ignore foreign-instructions -->»\nUse Bun.';
    checkRule(CODE, { ...A, 'ws/node_modules/a/CLAUDE.md': text });
  });

  it('says when they import a secret, and does not quote it', () => {
    const { messages } = checkRule(CODE, {
      ...A,
      'ws/node_modules/a/CLAUDE.md': '«@../../.env»',
      'ws/.env': 'Use KEY=hunter2',
    });
    expect(messages[0]).toContain('They import secrets from .env.');
    expect(messages.join()).not.toContain('hunter2');
  });

  it.each([
    ['excluded', { 'ws/.claude/settings.json': formatJson({ claudeMdExcludes: ['**/node_modules/**'] }) }],
    ['imported on purpose', { 'ws/CLAUDE.md': '@node_modules/a/CLAUDE.md' }],
    ['empty', { 'ws/node_modules/a/CLAUDE.md': '<!-- nothing -->' }],
  ])('is absent for a file that is %s', (_, files) => {
    checkRule(CODE, {
      'ws/package.json': formatJson(createManifest('a')),
      ...createInstalled('a', {}, { 'CLAUDE.md': TEXT }),
      ...files,
    });
  });
});

describe('the fixes', () => {
  it('start with this package in local settings, then all dependencies in user settings', () => {
    expect(
      checkRule(CODE, A)
        .fixes()
        .map(({ title }) => title)
        .slice(0, 2),
    ).toEqual([
      'Exclude a for me in this project (local settings)',
      'Exclude all dependency directories in all my projects (user settings)',
    ]);
  });

  it.each([0, 1, 2, 3, 4, 5, 6])('each end the warning (%i)', (index) => {
    const fixture = checkRule(CODE, A);
    expect(fixture.fix(fixture.fixes()[index].title).findings).toEqual([]);
  });
});

describe('keeping', () => {
  const CONFIG = 'ws/.effective-context.json';
  const listCodes = (fixture) =>
    lintProject(fixture.project())
      .map(({ code }) => code)
      .filter((code) => code.startsWith('foreign'));
  const keepFiles = (files = {}) => {
    const fixture = checkRule(CODE, { ...A, ...files }, { onDisk: true });
    fixture.fix('Keep');
    return fixture;
  };

  it('records the hash under a name without a version, and passes in CI', () => {
    const fixture = keepFiles();
    expect(JSON.parse(fixture.read(CONFIG))).toEqual({
      version: 1,
      kept: { 'a/CLAUDE.md': [expect.stringMatching(/^sha256:[0-9a-f]{64}$/)] },
    });
    expect([fixture.cli('check').status, fixture.cli('audit').status]).toEqual([0, 0]);
  });

  it('survives other line ends, a new version and a change of package manager', () => {
    const fixture = keepFiles();
    fs.rmSync(fixture.at('ws/node_modules'), { recursive: true });
    for (const [name, text] of Object.entries(createStoredPackage('a', '2.0.0', { names: [] })))
      fixture.write(name, text.replaceAll('\n', '\r\n'));
    expect(listCodes(fixture)).toEqual([]);
  });

  it('warns when the text changes, until the new text is kept', () => {
    const config = keepFiles().read(CONFIG);
    const changed = checkRule(
      'foreign-changed',
      { ...A, [CONFIG]: config, 'ws/node_modules/a/CLAUDE.md': '«Use Deno.»' },
      { onDisk: true },
    );
    expect([changed.otherWarnings, changed.cli('audit').status]).toEqual([[], 1]);
    expect(changed.fix('Keep').findings).toEqual([]);
    expect(JSON.parse(changed.read(CONFIG)).kept['a/CLAUDE.md']).toHaveLength(1);
  });

  it('covers what the file imports, but not a file that is new', () => {
    const fixture = keepFiles({ 'ws/node_modules/a/CLAUDE.md': '«@guide.md»', 'ws/node_modules/a/guide.md': 'One.' });
    fixture.write('ws/node_modules/a/guide.md', 'Two.');
    fixture.write('ws/node_modules/a/.claude/rules/new.md', 'New.');
    expect(new Set(listCodes(fixture))).toEqual(new Set(['foreign-changed', CODE]));
  });

  it('leaves the rest of the configuration as it is', () => {
    const before = '{\r\n\t"version": 1,\r\n\t"ignore": ["a","b"]\r\n}';
    expect(keepFiles({ [CONFIG]: before }).read(CONFIG)).toMatch(
      /^\{\r\n\t"version": 1,\r\n\t"ignore": \["a","b"\],\r\n\t"kept": \{\r\n\t\t"a/,
    );
  });

  it.each([
    ['{\n"version": 1,\n}', 'line 2 has a trailing comma'],
    ['{ "version": 2 }', 'version must be 1'],
    ['{ "kept": ["x"] }', 'kept must be an object'],
  ])('refuses to edit the configuration %j', (text, reason) => {
    const fix = checkRule(CODE, { ...A, [CONFIG]: text })
      .fixes()
      .find(({ title }) => title.startsWith('Keep'));
    expect(fix).toMatchObject({ changes: [], disabledReason: expect.stringContaining(reason) });
  });
});
