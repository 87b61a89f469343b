import { describe, expect, it } from 'vitest';
import { getForeignPackages, hasOwnInstructions } from '../../server/src/analysis/foreign-files.ts';
import { createMemoryTree } from '../support/memory.ts';
import * as layouts from './layouts.ts';
import {
  listForeignFiles,
  readRealPackage,
  formatJson,
  createNpmPackage,
  SITE,
  createStoredPackage,
  TEXT,
} from './layouts.ts';

const listPackageLabels = (files, layout?) =>
  listForeignFiles(createMemoryTree(files, layout)).map(([, label]) => label);

describe('a foreign file names its package and version', () => {
  it.each([
    ['npm', createNpmPackage('ws/node_modules/a', 'a', '1.0.0'), 'a@1.0.0'],
    ['a scope', createNpmPackage('ws/apps/web/node_modules/@s/a', '@s/a', '1.0.0'), '@s/a@1.0.0'],
    ['an alias', createNpmPackage('ws/node_modules/old', 'a', '0.1.0'), 'a@0.1.0'],
    ['a nested install', createNpmPackage('ws/node_modules/a/node_modules/b', 'b', '2.0.0'), 'b@2.0.0'],
    ['a package without a manifest', { 'ws/node_modules/a/lib/AGENTS.md': TEXT }, 'a'],
    ['a package with a name that is invalid', createNpmPackage('ws/node_modules/a', '**/..', '1.0.0'), 'a@1.0.0'],
    ['pnpm', createStoredPackage('@s/a', '1.0.0', { names: ['@s/a', 'alias'] }), '@s/a@1.0.0'],
    ['Bun', createStoredPackage('a', '1.0.0', { store: '.bun' }), 'a@1.0.0'],
    ["Yarn's store", layouts.createYarnStore('@acme-ui-npm-1.0.0-0a1b2c3d4e'), '@acme/ui@1.0.0'],
    [
      "Yarn's unplugged",
      createNpmPackage('ws/.yarn/unplugged/a-npm-1.0.0-0a1b/node_modules/a', 'a', '1.0.0'),
      'a@1.0.0',
    ],
    ['Go', layouts.GO, 'github.com/acme/log/v2@v2.1.0'],
    [
      'Go without modules.txt',
      { 'ws/go.mod': layouts.GO['ws/go.mod'], 'ws/vendor/gopkg.in/yaml.v3/x/CLAUDE.md': TEXT },
      'gopkg.in/yaml.v3@v3.0.1',
    ],
    ['Go without modules', { 'ws/vendor/github.com/acme/log/x/CLAUDE.md': TEXT }, 'github.com/acme/log'],
    ['Composer', layouts.COMPOSER, 'acme/http@v7.1.0'],
    [
      "Composer's lock file",
      {
        'ws/composer.lock': formatJson({ 'packages-dev': [{ name: 'a/b', version: '1.0' }] }),
        'ws/vendor/a/b/CLAUDE.md': TEXT,
      },
      'a/b@1.0',
    ],
    ['Cargo', layouts.CARGO, 'itoa@0.4.8'],
    ['Bundler', layouts.BUNDLER, 'http-2@1.16.0'],
    [
      'a gem from git',
      { 'ws/vendor/bundle/ruby/3.3.0/bundler/gems/rack-0123456789ab/lib/gems/CLAUDE.md': TEXT },
      'rack@0123456789ab',
    ],
    ['Python', layouts.PYTHON, 'PyYAML@6.0.3'],
    [
      'Python on Windows',
      { 'ws/env/Lib/site-packages/my_lib-1.0.dist-info/x': '', 'ws/env/Lib/site-packages/my_lib/CLAUDE.md': TEXT },
      'my-lib@1.0',
    ],
    ['the rest of a Python environment', { 'ws/e/conda-meta/history': '', 'ws/e/share/x/CLAUDE.md': TEXT }, 'e'],
    ['CocoaPods', layouts.PODS, 'Firebase@10.2.0'],
    ['a submodule', layouts.SUBMODULE, 'libs/engine@0123456'],
    ['Mix', layouts.ELIXIR, 'phoenix@1.7.14'],
    ["Mix's deps_path", { 'ws/x/plug/hex_metadata.config': '', 'ws/x/plug/lib/CLAUDE.md': TEXT }, 'plug'],
    ['rebar3', { 'ws/rebar.config': '', 'ws/_build/default/lib/cowboy/CLAUDE.md': TEXT }, 'cowboy'],
    ['Swift', layouts.SWIFT, 'swift-log@1.6.1'],
    ['Terraform', layouts.TERRAFORM, 'vpc@5.1.0'],
    ['CMake', layouts.CMAKE, 'fmt'],
    ['Carthage', layouts.CARTHAGE, 'Networking@5.9.1'],
    ["Composer's vendor-dir", layouts.COMPOSER_VENDOR_DIRECTORY, 'acme/http@v7.1.0'],
    [
      'a vendor-dir that only composer.json declares',
      {
        'ws/composer.json': formatJson({ config: { 'vendor-dir': 'libs' } }),
        'ws/libs/autoload.php': '',
        'ws/libs/a/b/composer.json': '{}',
        'ws/libs/a/b/CLAUDE.md': TEXT,
      },
      'a/b',
    ],
    ["Bundler's path", layouts.BUNDLER_PATH, 'rack@3.1.7'],
    [
      'a gem from git in that path',
      { 'ws/.bundle/ruby/3.3.0/bundler/gems/a-0123456789ab/CLAUDE.md': TEXT },
      'a@0123456789ab',
    ],
    ['GEM_HOME', { 'ws/.gem/specifications/a-1.0.gemspec': '', 'ws/.gem/gems/a-1.0/CLAUDE.md': TEXT }, 'a@1.0'],
    ['Deno and JSR', layouts.DENO, '@std/path@1.0.8'],
    ['deno.land', { 'ws/api/vendor/deno.land/x/oak@v12.6.1/CLAUDE.md': TEXT }, 'oak@v12.6.1'],
    ['GOMODCACHE', layouts.GO_CACHE, 'github.com/Acme/toml@v1.4.0'],
    ['GOPATH', { 'ws/.go/pkg/mod/golang.org/x/text@v0.18.0/cases/CLAUDE.md': TEXT }, 'golang.org/x/text@v0.18.0'],
    ["Cargo's registry", layouts.CARGO_CACHE, 'serde_json@1.0.128'],
    [
      "Cargo's git checkouts",
      { 'ws/c/git/CACHEDIR.TAG': '', 'ws/c/git/checkouts/tokio-0123456789abcdef/1a2b3c4/CLAUDE.md': TEXT },
      'tokio@1a2b3c4',
    ],
    [
      'cargo vendor with another directory',
      {
        'ws/third/itoa/.cargo-checksum.json': '{}',
        'ws/third/itoa/Cargo.toml': '[package]\nname = "itoa"\nversion = "1.0.0"',
        'ws/third/itoa/CLAUDE.md': TEXT,
      },
      'itoa@1.0.0',
    ],
    ['Dart', { 'ws/.pub-cache/hosted/pub.dev/http-1.2.2/CLAUDE.md': TEXT }, 'http@1.2.2'],
    [
      'Unity',
      { 'ws/Packages/manifest.json': '{}', 'ws/Library/PackageCache/com.acme.ui@2.0.1/CLAUDE.md': TEXT },
      'com.acme.ui@2.0.1',
    ],
    ['Lake', { 'ws/.lake/packages/mathlib/CLAUDE.md': TEXT }, 'mathlib'],
    ['PlatformIO', { 'ws/.pio/libdeps/esp32/Json/CLAUDE.md': TEXT }, 'Json'],
    ['a library copied into vendor', { 'ws/vendor/chart.js/src/CLAUDE.md': TEXT }, 'chart.js'],
  ])('for %s, once', (_, files, label) => {
    expect(listPackageLabels(files)).toEqual([label]);
  });

  it('for each kind of instruction file, at any depth', () => {
    const names = ['CLAUDE.md', 'CLAUDE.local.md', 'x/y/AGENTS.md', '.claude/CLAUDE.md', 'x/.claude/rules/y/z.md'];
    const files = Object.fromEntries(names.map((name) => [name, name]));
    expect(listPackageLabels(createNpmPackage('ws/node_modules/a', 'a', '1.0.0', {}, files))).toEqual(
      names.map(() => 'a@1.0.0'),
    );
  });

  it('for what a package vendors itself', () => {
    const files = createNpmPackage('ws/node_modules/a', 'a', '1.0.0', {}, { 'vendor/z/CLAUDE.md': TEXT });
    expect(listPackageLabels(files)).toEqual(['a@1.0.0']);
  });

  it('for distributions that share a namespace, or put a file beside their package', () => {
    const files = {
      [`${SITE}/a_first-1.0.dist-info/RECORD`]: 'google/first/__init__.py,,\n',
      [`${SITE}/a_first-1.0.dist-info/top_level.txt`]: 'google\n\n',
      [`${SITE}/google_second-2.0.dist-info/RECORD`]: 'google/second/CLAUDE.md,,\n',
      [`${SITE}/google/second/__init__.py`]: '',
      [`${SITE}/google/second/CLAUDE.md`]: TEXT,
      [`${SITE}/loose-3.0.dist-info/RECORD`]: 'AGENTS.md,,\n',
      [`${SITE}/AGENTS.md`]: 'Loose.',
    };
    expect(listPackageLabels(files)).toEqual(['loose@3.0', 'google-second@2.0']);
  });

  it('once, when an import reaches it through its link', () => {
    const fixture = createMemoryTree({
      ...createStoredPackage('a', '1.0.0'),
      'ws/CLAUDE.md': '@node_modules/a/CLAUDE.md',
    });
    expect(getForeignPackages(fixture.project()).map(({ files }) => files.map(({ status }) => status))).toEqual([
      ['imported'],
    ]);
  });
});

describe("the user's own", () => {
  it.each([
    [
      'a linked workspace package',
      {
        'ws/packages/ui/CLAUDE.md': TEXT,
        'ws/node_modules/ui': { link: '../packages/ui' },
        'ws/CLAUDE.md': '@node_modules/ui/CLAUDE.md',
      },
    ],
    [
      'a Composer path repository',
      { 'ws/lib/CLAUDE.md': TEXT, 'ws/vendor/autoload.php': '', 'ws/vendor/a/b': { link: '../../lib' } },
    ],
    ['a source directory named vendor', { 'ws/package.json': '{}', 'ws/src/vendor/orders/CLAUDE.md': TEXT }],
    ['an app called vendor', { 'ws/vendor/package.json': '{}', 'ws/vendor/src/CLAUDE.md': TEXT }],
    ['a page about Kubernetes pods', { 'ws/src/Pods/list/CLAUDE.md': TEXT }],
    ["the team's note on vendor", { 'ws/vendor/modules.txt': '', 'ws/vendor/CLAUDE.md': TEXT }],
    ...[
      'deps',
      '_deps',
      'gems',
      'lib',
      'pkg/mod',
      'registry/src',
      'git/checkouts',
      'modules',
      'Carthage/Checkouts',
    ].map((name) => [
      `a directory that is only named ${name}`,
      { 'ws/package.json': '{}', [`ws/${name}/a/CLAUDE.md`]: TEXT },
    ]),
    ['deps below the sources of a Mix project', { 'ws/mix.exs': '', 'ws/lib/deps/a/CLAUDE.md': TEXT }],
    ["the team's note on deps", { 'ws/mix.exs': '', 'ws/deps/CLAUDE.md': TEXT }],
    ['a Mix path dependency', { 'ws/mix.exs': '', 'ws/a/CLAUDE.md': TEXT, 'ws/deps/a': { link: '../a' } }],
    ['a download cache', { 'ws/app/cache/download/a.zip': '', 'ws/app/src/CLAUDE.md': TEXT }],
    ['a mail composer', { 'ws/app/composer/index.php': '', 'ws/app/autoload.php': '', 'ws/app/a/b/CLAUDE.md': TEXT }],
    [
      'a Deno workspace member named vendor',
      { 'ws/deno.json': '{}', 'ws/vendor/deno.json': '{}', 'ws/vendor/a/CLAUDE.md': TEXT },
    ],
    ['a directory called venv', { 'ws/venv/CLAUDE.md': TEXT }],
  ])('is %s', (_, files) => {
    const fixture = createMemoryTree(files);
    expect([listForeignFiles(fixture), hasOwnInstructions(fixture.project())]).toEqual([[], true]);
  });

  it('is not a note that only a dependency imports', () => {
    const fixture = createMemoryTree({ 'ws/node_modules/a/CLAUDE.md': '@../../README.md', 'ws/README.md': 'A shop.' });
    expect(hasOwnInstructions(fixture.project())).toBe(false);
  });
});

describe('the configuration', () => {
  const config = (values) => ({ 'ws/.effective-context.json': formatJson({ version: 1, ...values }) });

  it('makes a dependency own', () => {
    const files = {
      ...createStoredPackage('@us/a', '1.0.0'),
      ...createStoredPackage('b', '1.0.0'),
      ...layouts.SUBMODULE,
    };
    expect(listPackageLabels({ ...files, ...config({ own: ['node_modules/@us/*', 'libs/engine/'] }) })).toEqual([
      'b@1.0.0',
    ]);
  });

  it('makes a directory or a file foreign', () => {
    const files = {
      ...createNpmPackage('ws/third_party/z', 'z', '2.0.0'),
      'ws/docs/AGENTS.md': TEXT,
      'ws/src/CLAUDE.md': TEXT,
    };
    expect(listPackageLabels({ ...files, ...config({ foreign: ['third_party/*', 'docs/AGENTS.md'] }) })).toEqual([
      'docs/AGENTS.md',
      'third_party/z@2.0.0',
    ]);
  });
});

describe('the real packages', () => {
  const listStatuses = (files) =>
    getForeignPackages(
      createMemoryTree({
        ...readRealPackage('bun-types', '1.4.5'),
        ...readRealPackage('next', '16.5.3'),
        ...files,
      }).project(),
    ).map(({ package: { name, version }, files: [{ status }] }) => [name, version, status]);

  it('can both load in a project without a CLAUDE.md', () => {
    expect(listStatuses({})).toEqual([
      ['bun-types', '1.4.5', 'unreviewed'],
      ['next', '16.5.3', 'unreviewed'],
    ]);
  });

  it("have their AGENTS.md shadowed by the project's CLAUDE.md", () => {
    expect(listStatuses({ 'ws/CLAUDE.md': 'Use npm.' }).map(([, , status]) => status)).toEqual(['unreviewed', 'quiet']);
  });
});

it('a project whose own directory is its Python environment stays its own', () => {
  const files = { 'ws/api/pyvenv.cfg': '', 'ws/api/pyproject.toml': '', 'ws/api/CLAUDE.md': 'Own.' };
  expect(listPackageLabels({ ...files, 'ws/api/lib/python3.12/site-packages/a/CLAUDE.md': TEXT })).toEqual(['a']);
});
