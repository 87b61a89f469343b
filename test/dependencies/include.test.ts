// The scope of exclusions, and their removal.
import { describe, expect, it } from 'vitest';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { getExcludeFixes } from '../../server/src/fixes/exclude.ts';
import { getIncludeFixes } from '../../server/src/fixes/include.ts';
import { planExclusion } from '../../server/src/service/exclude.ts';
import { createGlobMatcher } from '../../server/src/syntax/glob-matcher.ts';
import { MemoryFileSystem } from '../../server/src/vfs/memory.ts';
import { createPaths } from '../../server/src/vfs/paths.ts';
import { createMemoryTree } from '../support/memory.ts';
import * as layouts from './layouts.ts';
import { formatJson, createNpmPackage, createStoredPackage } from './layouts.ts';

const SETTINGS = {
  local: 'ws/.claude/settings.local.json',
  project: 'ws/.claude/settings.json',
  user: 'home/.claude/settings.json',
};
const SCOPES = Object.keys(SETTINGS);
const A = createNpmPackage('ws/node_modules/a', 'a', '1.0.0');
const A_FILE = 'ws/node_modules/a/CLAUDE.md';
const RELEASED_PATTERNS = ['**/node_modules/**', '**/vendor/**', '**/site-packages/**', '**/Pods/**'];
const NEW_LAYOUTS = [
  'ELIXIR',
  'SWIFT',
  'TERRAFORM',
  'CMAKE',
  'CARTHAGE',
  'COMPOSER_VENDOR_DIRECTORY',
  'BUNDLER_PATH',
  'DENO',
  'GO_CACHE',
  'CARGO_CACHE',
];

const createSettings = (...claudeMdExcludes) => formatJson({ claudeMdExcludes });
const readPatterns = (fixture, scope) => JSON.parse(fixture.collapse(fixture.read(SETTINGS[scope]))).claudeMdExcludes;
const listLoaded = (fixture, file) =>
  resolveContext(fixture.project().launch, fixture.at(file)).loaded.map(({ path }) => fixture.relative(path));

function runExclude(fixture, params) {
  const plan = planExclusion({ host: fixture.host() }, { launchDirectory: fixture.cwd, ...params });
  fixture.apply(plan.changes);
  return plan;
}

function applyIncludeFix(fixture, file) {
  const [fix] = getIncludeFixes(fixture.project(), fixture.at(file));
  fixture.apply(fix.changes);
  return fix;
}

describe.each(SCOPES)('in %s settings', (scope) => {
  it.each(NEW_LAYOUTS)('the %s package is excluded alone or with all dependencies, and included again', (name) => {
    const file = Object.keys(layouts[name]).at(-1);
    const fixture = createMemoryTree({ ...layouts[name], 'ws/src/deps/a/CLAUDE.md': 'Own.' });
    const fixes = () =>
      getExcludeFixes(fixture.project(), fixture.at(file)).filter(({ title }) => title.includes(`(${scope}`));
    expect(fixes()).toHaveLength(2);
    for (const index of [0, 1]) {
      fixture.apply(fixes()[index].changes);
      expect([listLoaded(fixture, file), listLoaded(fixture, 'ws/src/deps/a/x')]).toEqual([
        [],
        ['ws/src/deps/a/CLAUDE.md'],
      ]);
      applyIncludeFix(fixture, file);
      expect(readPatterns(fixture, scope)).toEqual([]);
    }
  });

  it('including a package removes the patterns of its aliases', () => {
    const fixture = createMemoryTree(createStoredPackage('a', '1.0.0', { names: ['a', 'alias'] }));
    expect(runExclude(fixture, { scope, packageNames: ['a'] }).changedPatterns).toHaveLength(2);
    applyIncludeFix(fixture, 'ws/node_modules/.pnpm/a@1.0.0/node_modules/a/CLAUDE.md');
    expect(readPatterns(fixture, scope)).toEqual([]);
  });

  it.each(['packages/ui', 'packages', 'packages/ui/CLAUDE.md', '**/packages/ui/**', 'packages/*/CLAUDE.md'])(
    'excluding %s also covers the link to that workspace package',
    (target) => {
      const fixture = createMemoryTree(layouts.PNPM_WORKSPACE);
      const linkedFile = 'ws/apps/web/node_modules/@acme/ui/package.json';
      expect(listLoaded(fixture, linkedFile)).toHaveLength(1);
      runExclude(fixture, { scope, targets: [target] });
      expect([listLoaded(fixture, linkedFile), listLoaded(fixture, 'ws/packages/ui/x')]).toEqual([[], []]);
      runExclude(fixture, { scope, targets: [target], remove: true });
      expect(readPatterns(fixture, scope)).toEqual([]);
      runExclude(fixture, { scope, targets: [target] });
      applyIncludeFix(fixture, 'ws/packages/ui/CLAUDE.md');
      expect(readPatterns(fixture, scope)).toEqual([]);
    },
  );

  it.each([
    ['the editor', (fixture) => applyIncludeFix(fixture, A_FILE)],
    ['the command', (fixture) => runExclude(fixture, { scope, allDependencies: true, remove: true })],
  ])('%s removes what the first release wrote for all dependencies', (_, remove) => {
    const patterns = ['**/old/**', ...RELEASED_PATTERNS.with(3, '**/ws/**/Pods/**')];
    const fixture = createMemoryTree({ ...A, [SETTINGS[scope]]: createSettings(...patterns) });
    remove(fixture);
    expect(readPatterns(fixture, scope)).toEqual(['**/old/**']);
  });
});

it('user settings get only unambiguous names, and absolute paths for the other dependency directories', () => {
  const fixture = createMemoryTree({ ...layouts.GO, ...layouts.ELIXIR, ...layouts.TERRAFORM });
  runExclude(fixture, { scope: 'user', allDependencies: true });
  expect(readPatterns(fixture, 'user')).toEqual([
    '**/node_modules/**',
    '**/site-packages/**',
    '${ROOT}/ws/deps/**',
    '**/.terraform/modules/**',
    '${ROOT}/ws/vendor/**',
  ]);
});

it('a pattern that was written by hand is removed alone', () => {
  const fixture = createMemoryTree({ ...A, [SETTINGS.local]: createSettings('**/node_modules/**', '**/vendor/**') });
  applyIncludeFix(fixture, A_FILE);
  expect(readPatterns(fixture, 'local')).toEqual(['**/vendor/**']);
});

it('a removal names the other settings file that still excludes the file', () => {
  const files = {
    ...A,
    [SETTINGS.user]: createSettings('**/a/**'),
    [SETTINGS.local]: createSettings(...RELEASED_PATTERNS),
  };
  const fixture = createMemoryTree(files);
  expect(getIncludeFixes(fixture.project(), fixture.at(A_FILE)).map(({ note }) => note)).toEqual([
    'Still excluded by **/node_modules/** in .claude/settings.local.json, which has the scope local.',
    'Still excluded by **/a/** in ~/.claude/settings.json, which has the scope user.',
  ]);
  expect(runExclude(fixture, { scope: 'local', allDependencies: true, remove: true })).toMatchObject({
    starts: [],
    notes: [expect.stringContaining('**/a/** in ~/.claude/settings.json')],
  });
});

describe('on Windows', () => {
  function planOnWindows(settings, params) {
    const paths = createPaths('win32');
    const fs = new MemoryFileSystem(paths);
    fs.writeFile('c:\\ws\\old\\CLAUDE.md', 'Old.');
    fs.writeFile('c:\\ws\\.claude\\settings.local.json', settings);
    const host = { fs, paths, home: 'c:\\home', managedDirectory: 'c:\\managed', env: {} };
    return planExclusion({ host }, { launchDirectory: 'c:\\ws', scope: 'local', ...params });
  }

  it.each(['old', 'C:\\ws\\old', 'C:/ws/old/**'])('the pattern for %s matches both drive letter cases', (target) => {
    const { changedPatterns, stops } = planOnWindows('{}', { targets: [target] });
    expect([changedPatterns, stops.length]).toEqual([['[Cc]:/ws/old/**'], 1]);
    expect(['c:/ws/old/CLAUDE.md', 'C:/ws/old/CLAUDE.md'].map(createGlobMatcher(changedPatterns[0]))).toEqual([
      true,
      true,
    ]);
  });

  it('a removal covers a pattern with one drive letter case', () => {
    const plan = planOnWindows(createSettings('C:/ws/old/**'), { targets: ['old'], remove: true });
    expect(plan.changedPatterns).toEqual(['C:/ws/old/**']);
  });
});
