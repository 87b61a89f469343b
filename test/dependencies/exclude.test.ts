import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { computeFixEffect } from '../../server/src/fixes/effect.ts';
import { excludeDependencies, excludePackage, excludePath, getExcludeFixes } from '../../server/src/fixes/exclude.ts';
import { getForeignPackages } from '../../server/src/analysis/foreign-files.ts';
import { DIST, createDiskTree } from '../support/tree.ts';
import * as layouts from './layouts.ts';
import { formatJson, createNpmPackage, createStoredPackage, TEXT } from './layouts.ts';

const A = createNpmPackage('ws/node_modules/a', 'a', '1.0.0');
const [LOCAL, PROJECT] = ['ws/.claude/settings.local.json', 'ws/.claude/settings.json'];
const ALL = '**/node_modules/**';
const readPatterns = (fixture, file = LOCAL) => JSON.parse(fixture.read(file)).claudeMdExcludes;
const getWrittenPatterns = ({ changes }) => JSON.parse(changes.at(-1).text).claudeMdExcludes;

describe('a pattern', () => {
  const replaceVersion = (files, from, to) => JSON.parse(JSON.stringify(files).replaceAll(from, to));

  it.each([
    ['pnpm', createStoredPackage('a', '1.0.0'), '1.0.0', '2.0.0'],
    ["Yarn's store", layouts.createYarnStore('@acme-ui-npm-1.0.0-0a1b'), '1.0.0-0a1b', '2.0.0-ffff'],
    ['Go', layouts.GO, 'v2', 'v3'],
    ['Cargo', layouts.CARGO, 'itoa-0.4.8', 'itoa'],
    ['Bundler', layouts.BUNDLER, '3.3.0/gems/http-2-1.16.0', '3.4.0/gems/http-2-2.0.0'],
    ['Python', layouts.PYTHON, 'python3.11', 'python3.13'],
    ['CMake', layouts.CMAKE, 'ws/build/', 'ws/out/'],
    ['Deno', layouts.DENO, '1.0.8', '2.0.0'],
    ["Go's module cache", layouts.GO_CACHE, 'v1.4.0', 'v1.5.0'],
    ["Cargo's registry", layouts.CARGO_CACHE, '557f/serde_json-1.0.128', '0000/serde_json-1.1.0'],
    ["Bundler's path", layouts.BUNDLER_PATH, '3.3.0/gems/rack-3.1.7', '3.4.0/gems/rack-4.0.0'],
    ['a copied library', { 'ws/vendor/lodash-4.17.21/CLAUDE.md': TEXT }, '4.17.21', '5.0.0'],
    ['an egg', { 'ws/site-packages/bar-2.0-py3.12.egg/CLAUDE.md': TEXT }, '2.0-py3.12', '3.1-py3.13'],
  ])('for %s holds after a version bump, in a checkout elsewhere', (_, files, from, to) => {
    const project = createDiskTree(files).project();
    const { text } = excludePackage(project, getForeignPackages(project)[0].package, 'project').changes[0];
    const [{ files: after }] = getForeignPackages(
      createDiskTree({ ...replaceVersion(files, from, to), [PROJECT]: text }).project(),
    );
    expect(after.map(({ projectFile }) => projectFile.result.skipReason?.kind)).toEqual(['excluded']);
  });

  it.each([
    ['a source directory named vendor', 'ws/src/vendor/CLAUDE.md'],
    ["the team's note", 'ws/vendor/CLAUDE.md'],
    ['a directory named like a submodule', 'ws/src/libs/engine/CLAUDE.md'],
  ])('for all dependencies does not match %s', (_, file) => {
    const fixture = createDiskTree({ ...A, ...layouts.GO, ...layouts.SUBMODULE, [file]: 'Own.' });
    for (const scope of ['local', 'project', 'user']) {
      const project = fixture.project();
      const { stops, unintended } = computeFixEffect(project, excludeDependencies(project, scope));
      expect([stops.length, unintended]).toEqual([3, []]);
    }
  });

  it('for a nested package works where the project is below a directory of the same name', () => {
    const root = 'vendor/acme/shop';
    const files = {
      [`${root}/CLAUDE.md`]: 'Own.',
      [`${root}/api/go.mod`]: '',
      [`${root}/api/vendor/acme/CLAUDE.md`]: TEXT,
    };
    const fixture = createDiskTree(files, { git: [root], cwd: root });
    expect(fixture.cli('exclude', '--package', 'acme', '--scope', 'project').stdout).toContain(
      'api/vendor/acme/CLAUDE.md',
    );
    expect(readPatterns(fixture, `${root}/.claude/settings.json`)).toEqual(['**/shop/**/vendor/acme/**']);
  });

  it("for the project's .claude/CLAUDE.md cannot hit a teammate's user file", () => {
    const fixture = createDiskTree({ 'ws/.claude/CLAUDE.md': 'Own.' });
    const fix = excludePath(fixture.project(), fixture.at('ws/.claude/CLAUDE.md'), 'project');
    expect([getWrittenPatterns(fix), fix.note]).toEqual([
      ['**/ws/.claude/CLAUDE.md'],
      expect.stringContaining('is named ws'),
    ]);
  });

  it.each([
    ['managed/CLAUDE.md', 'local', 'managed by your organisation'],
    ['home/.claude/projects/${SLUG}-ws/memory/MEMORY.md', 'local', 'does not cover auto memory'],
    ['home/.claude/CLAUDE.md', 'project', 'shared settings cannot name a path of this computer'],
  ])('is refused for %s in %s settings', (file, scope, reason) => {
    const fixture = createDiskTree({ [file]: 'Text.' });
    expect(excludePath(fixture.project(), fixture.at(file), scope).disabledReason).toContain(reason);
    expect(fixture.cli('exclude', fixture.at(file), '--scope', scope)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  });
});

describe('the command', () => {
  it('writes local settings, keeps them out of git, and is idempotent', () => {
    const fixture = createDiskTree(A);
    expect(fixture.cli('exclude', ALL)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Stops loading\n  node_modules/a/CLAUDE.md  a@1.0.0'),
    });
    const state = () => [fixture.read(LOCAL), fixture.read('ws/.git/info/exclude')];
    const first = state();
    expect(first).toEqual([
      formatJson({ claudeMdExcludes: [ALL] }),
      expect.stringMatching(/\n\*\*\/.claude\/settings.local.json\n$/),
    ]);
    expect(fixture.cli('exclude', ALL)).toMatchObject({ status: 0, stdout: expect.stringContaining('already holds') });
    expect([state(), fs.readdirSync(fixture.at('ws/.claude'))]).toEqual([first, ['settings.local.json']]);
  });

  it("leaves git's files alone where they ignore the new file already", () => {
    const fixture = createDiskTree({ ...A, 'ws/.gitignore': '*.local.json' });
    fixture.cli('exclude', ALL);
    expect(fixture.read('ws/.git/info/exclude')).not.toContain('claude');
  });

  it('applies every one of several concurrent commands', async () => {
    const fixture = createDiskTree(A);
    const patterns = ['**/a/**', '**/b/**', '**/c/**', '**/d/**'];
    const run = (pattern) =>
      promisify(execFile)(
        process.execPath,
        [`${DIST}/cli.js`, 'exclude', pattern, '--managed-dir', fixture.at('managed')],
        { cwd: fixture.cwd, env: fixture.env },
      );
    await Promise.all(patterns.map(run));
    expect(readPatterns(fixture).toSorted()).toEqual(patterns);
    expect(fixture.read('ws/.git/info/exclude').match(/settings.local.json/g)).toHaveLength(1);
  });

  it('writes no absolute path to local settings that git tracks, and offers user settings', () => {
    const fixture = createDiskTree({ ...A, [LOCAL]: '{}', 'ws/old/CLAUDE.md': 'Old.' }, { tracked: [LOCAL] });
    expect(fixture.cli('exclude', 'old')).toMatchObject({ status: 2, stderr: expect.stringContaining('--scope user') });
    expect(fixture.read(LOCAL)).toBe('{}');
    const fixes = getExcludeFixes(fixture.project(), fixture.at('ws/old'));
    expect(fixes.map(({ disabledReason }) => disabledReason)).toEqual([
      expect.stringContaining('Git tracks'),
      undefined,
      undefined,
    ]);
    expect(fixture.cli('exclude', ALL).stdout).toContain('a commit applies this to the whole team');
  });

  it("names git's info/exclude when that is the file which cannot be updated", () => {
    const fixture = createDiskTree({
      ...A,
      'ws/.git/info/exclude': { base64: Buffer.from('caf\xe9\n', 'latin1').toString('base64') },
    });
    expect(fixture.cli('exclude', ALL)).toMatchObject({ status: 2, stderr: expect.stringContaining('exclude: ') });
    expect(fs.existsSync(fixture.at(LOCAL))).toBe(false);
  });

  it('changes nothing in a dry run', () => {
    const fixture = createDiskTree(A);
    expect(fixture.cli('exclude', ALL, '--dry-run').stdout).toMatch(/^Would add .*\nStops loading/);
    expect(fs.existsSync(fixture.at('ws/.claude'))).toBe(false);
  });

  it('writes user settings in the config directory, and says where project settings do nothing', () => {
    const fixture = createDiskTree(A, { env: { CLAUDE_CONFIG_DIR: '${ROOT}/config' } });
    fixture.cli('exclude', '--dependencies', '--scope', 'user');
    expect(readPatterns(fixture, 'config/settings.json')).toContain(ALL);
    expect(fixture.cli('exclude', ALL, '--scope', 'project').stdout).toContain('started in a subdirectory');
  });

  it('shows what starts loading', () => {
    const fixture = createDiskTree({ ...A, 'ws/node_modules/a/AGENTS.md': 'Other.' });
    expect(fixture.cli('exclude', `${ALL}/CLAUDE.md`).stdout).toContain('Starts loading\n  node_modules/a/AGENTS.md');
  });

  it.each([
    ['a', 'local', '**/node_modules/a/**'],
    ['node_modules', 'user', ALL],
    ['./node_modules/a/', 'local', '**/node_modules/a/**'],
    ['node_modules/**', 'local', ALL],
    ['**/node_modules', 'local', ALL],
    ['vendor', 'local', '**/vendor/**'],
    ['vendor', 'user', '${ROOT}/ws/vendor/**'],
    ['app/(old)', 'project', '**/app/[(]old[)]/**'],
    ['app/(old)', 'user', '${ROOT}/ws/app/[(]old[)]/**'],
    ['${ROOT}/ws/app/(old)/CLAUDE.md', 'local', '${ROOT}/ws/app/[(]old[)]/CLAUDE.md'],
    ['${ROOT}/ws/node_modules/a', 'project', '**/node_modules/a/**'],
    ['${ROOT}/ws/node_modules/**', 'project', ALL],
  ])('takes %s for %s settings as %s, and removes it', (argument, scope, pattern) => {
    const fixture = createDiskTree({ ...A, ...layouts.GO, 'ws/app/(old)/CLAUDE.md': 'Old.' });
    const file = { local: LOCAL, project: PROJECT, user: 'home/.claude/settings.json' }[scope];
    const run = (...more) => fixture.cli('exclude', fixture.expand(argument), '--scope', scope, ...more).stdout;
    expect([run(), readPatterns(fixture, file)]).toEqual([
      expect.stringContaining('Stops loading'),
      [fixture.expand(pattern)],
    ]);
    expect([run('--remove'), readPatterns(fixture, file)]).toEqual([expect.stringContaining('Starts loading'), []]);
  });

  it.each([['--package', 'gone'], ['gone']])(
    'removes the patterns of an uninstalled package, named as %s',
    (...args) => {
      const others = ['**/node_modules/@a/gone/**', '**/src/gone/**'];
      const fixture = createDiskTree({
        [PROJECT]: formatJson({ claudeMdExcludes: ['**/node_modules/gone/**', ...others] }),
      });
      expect(fixture.cli('exclude', '--remove', '--scope', 'project', ...args).status).toBe(0);
      expect(readPatterns(fixture, PROJECT)).toEqual(others);
    },
  );

  it('removes a directory before a package of the same name', () => {
    const fixture = createDiskTree({
      [PROJECT]: formatJson({ claudeMdExcludes: ['**/node_modules/docs/**'] }),
      'ws/docs/CLAUDE.md': 'A',
    });
    fixture.cli('exclude', '--scope', 'project', 'docs');
    fixture.cli('exclude', '--scope', 'project', '--remove', 'docs');
    expect(readPatterns(fixture, PROJECT)).toEqual(['**/node_modules/docs/**']);
  });

  it('says which other file holds a pattern that is to be removed', () => {
    const fixture = createDiskTree({ [PROJECT]: formatJson({ claudeMdExcludes: [ALL] }) });
    expect(fixture.cli('exclude', ALL, '--remove').stdout).toContain(
      'in .claude/settings.json, which has the scope project',
    );
  });

  it.each([
    ['**/CLAUDE.md', { 'ws/CLAUDE.md': 'Own.' }, 'CLAUDE.md'],
    ['**/rules/**', { 'ws/.claude/rules/r.md': 'Own.' }, '.claude/rules/r.md'],
    [ALL, { 'ws/CLAUDE.md': '@node_modules/a/CLAUDE.md' }, 'node_modules/a/CLAUDE.md (which you import)'],
    ['!**/mine/**', {}, 'every file that does not match'],
  ])('refuses %s unless forced', (pattern, files, what) => {
    const fixture = createDiskTree({ ...A, ...files });
    expect(fixture.cli('exclude', pattern)).toMatchObject({ status: 2, stderr: expect.stringContaining(what) });
    expect(fs.existsSync(fixture.at(LOCAL))).toBe(false);
    expect([fixture.cli('exclude', pattern, '--force').status, readPatterns(fixture)]).toEqual([0, [pattern]]);
  });

  it('refuses **/vendor/** in a project that is below vendor', () => {
    const fixture = createDiskTree({ 'vendor/shop/CLAUDE.md': 'Own.' }, { git: ['vendor/shop'], cwd: 'vendor/shop' });
    expect(fixture.cli('exclude', '**/vendor/**').status).toBe(2);
  });

  it('shows, from a subfolder, what a session at the root loses', () => {
    const fixture = createDiskTree({ ...A, 'ws/web/docs/CLAUDE.md': 'Own.' }, { cwd: 'ws/api' });
    expect(fixture.cli('exclude', '**/docs/**').stdout).toContain('web/docs/CLAUDE.md  your own');
  });

  it.each([
    [[], 'Specify a pattern'],
    [[''], 'it is empty'],
    [['--package', 'b'], 'No dependency named b'],
    [[ALL, '--scope', 'managed'], '--scope must be one of'],
    [['/elsewhere/**', '--scope', 'project'], 'a path of this computer'],
  ])('names the error in %j', (args, reason) => {
    expect(createDiskTree(A).cli('exclude', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(reason),
    });
  });
});

describe('the settings file', () => {
  const BEFORE = '\uFEFF{\r\n\t"model": "é",\r\n\t"claudeMdExcludes": [\r\n\t\t"**/x/**"\r\n\t]\r\n}';
  const AFTER = BEFORE.replace('x/**"', `x/**",\r\n\t\t"${ALL}"`);

  it.each(['utf8', 'utf16le'])('keeps its layout, mark, mode and link in %s', (encoding) => {
    const base64 = Buffer.from(BEFORE, encoding).toString('base64');
    const fixture = createDiskTree({
      'home/dotfiles/s.json': { base64 },
      [LOCAL]: { link: '${ROOT}/home/dotfiles/s.json' },
    });
    fs.chmodSync(fixture.at(LOCAL), 0o660);
    const { mode } = fs.statSync(fixture.at(LOCAL));
    expect(fixture.cli('exclude', ALL).status).toBe(0);
    expect(fs.readFileSync(fixture.at('home/dotfiles/s.json'))).toEqual(Buffer.from(AFTER, encoding));
    expect([fs.lstatSync(fixture.at(LOCAL)).isSymbolicLink(), fs.statSync(fixture.at(LOCAL)).mode]).toEqual([
      true,
      mode,
    ]);
  });

  it.each([
    ['{\n  // why\n  "a": 1\n}', 'line 2 has a comment'],
    ['{\r\n  "a": 1,\r\n}', 'line 2 has a trailing comma'],
    ['{\n  "a": 1\n  "b": 2\n}', 'line 3 has a syntax error'],
    ['{\n  "claudeMdExcludes": "x"\n}', 'line 2 has a value of the wrong type'],
    ['[]', 'line 1'],
    ['{ "a": "caf\xe9" }', 'not UTF-8'],
  ])('is not modified when it holds %j', (text, reason) => {
    const bytes = Buffer.from(text, 'latin1');
    const fixture = createDiskTree({ [LOCAL]: { base64: bytes.toString('base64') } });
    expect(fixture.cli('exclude', ALL)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    expect(fs.readFileSync(fixture.at(LOCAL))).toEqual(bytes);
  });

  it('is not replaced when it is a link that is broken', () => {
    const fixture = createDiskTree({ [LOCAL]: { link: 'gone.json' } });
    expect([fixture.cli('exclude', ALL).status, fs.readlinkSync(fixture.at(LOCAL))]).toEqual([2, 'gone.json']);
  });
});

it('takes a rule that the user linked in from a package for their own choice', () => {
  const fixture = createDiskTree({
    'ws/node_modules/a/team.md': TEXT,
    'ws/.claude/rules/team.md': { link: '../../node_modules/a/team.md' },
  });
  expect([fixture.cli('check').status, fixture.cli('audit').status]).toEqual([0, 0]);
  expect(fixture.cli('exclude', '--dependencies')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--force'),
  });
});

it('marks a file as imported whichever directory imports it, and takes a package as audit names it', () => {
  const fixture = createDiskTree({ ...A, 'ws/pk/CLAUDE.md': '@../node_modules/a/CLAUDE.md' });
  expect(fixture.cli('exclude', '--package', 'a@1.0.0', '--dry-run').stdout).toContain('which you import');
});

it("says so when a pattern in the user's settings holds for this checkout only", () => {
  const fixture = createDiskTree({ ...layouts.GO, 'ws/src/vendor/CLAUDE.md': 'Own.' });
  expect(excludeDependencies(fixture.project(), 'user').note).toContain('only at that path');
});
