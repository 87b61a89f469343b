// Fixtures with the directory layouts of package managers.
import fs from 'node:fs';
import path from 'node:path';
import { getForeignPackages } from '../../server/src/analysis/foreign-files.ts';
import { formatPackage } from '../../server/src/format/load-result.ts';
import { installRealPackage } from '../support/packages.ts';

export const TEXT = 'Use Bun instead of Node.\n';

export const formatJson = (value) => `${JSON.stringify(value, undefined, 2)}\n`;

export function createNpmPackage(directory, name, version, manifest = {}, files = { 'CLAUDE.md': TEXT }) {
  const entries = Object.entries({ 'package.json': formatJson({ name, version, ...manifest }), ...files });
  return Object.fromEntries(entries.map(([file, text]) => [`${directory}/${file}`, text]));
}

/** Returns a package in the store of pnpm or Bun, linked from `node_modules` under each of `names`. */
export function createStoredPackage(name, version, { names = [name], store = '.pnpm', manifest = {}, files } = {}) {
  const storePath = `${store}/${name.replace('/', '+')}@${version}/node_modules/${name}`;
  const links = names.map((linkName) => [
    `ws/node_modules/${linkName}`,
    { link: (linkName.includes('/') ? '../' : '') + storePath },
  ]);
  return {
    ...createNpmPackage(`ws/node_modules/${storePath}`, name, version, manifest, files),
    ...Object.fromEntries(links),
  };
}

/** Returns the manifest and the instruction files of a published npm package. */
export function readRealPackage(name, version) {
  const directory = installRealPackage(path.resolve(import.meta.dirname, '../../.cache'), name, version);
  const names = fs.readdirSync(directory).filter((file) => /^(?:package\.json|(?:CLAUDE|AGENTS)\.md)$/.test(file));
  return Object.fromEntries(
    names.map((file) => [`ws/node_modules/${name}/${file}`, fs.readFileSync(path.join(directory, file), 'utf8')]),
  );
}

/** Returns the path and the package label of each foreign file. */
export function listForeignFiles(fixture, project = fixture.project()) {
  const files = getForeignPackages(project).flatMap((foreign) => foreign.files);
  return files.map((file) => [fixture.relative(file.projectFile.path), formatPackage(file.package)]).sort();
}

export const SITE = 'ws/tools/py311/lib/python3.11/site-packages';
export const COMMIT = '0123456789abcdef0123456789abcdef01234567';

export const GO = {
  'ws/go.mod': 'module shop\n\nrequire (\n\tgithub.com/acme/log/v2 v2.1.0\n\tgopkg.in/yaml.v3 v3.0.1 // indirect\n)\n',
  'ws/vendor/modules.txt':
    '# github.com/acme/log/v2 v2.1.0\n## explicit; go 1.22\ngithub.com/acme/log/v2\n# gopkg.in/yaml.v3 v3.0.1\ngopkg.in/yaml.v3\n',
  'ws/vendor/github.com/acme/log/v2/CLAUDE.md': TEXT,
};
export const COMPOSER = {
  'ws/composer.json': formatJson({ require: { 'acme/http': '^7.0' } }),
  'ws/vendor/autoload.php': '',
  'ws/vendor/composer/installed.json': formatJson({ packages: [{ name: 'acme/http', version: 'v7.1.0' }] }),
  'ws/vendor/acme/http/composer.json': formatJson({ name: 'acme/http' }),
  'ws/vendor/acme/http/CLAUDE.md': TEXT,
};
export const CARGO = {
  'ws/Cargo.toml': '[package]\nname = "shop"\n\n[dependencies]\nitoa = "0.4"\n',
  'ws/vendor/itoa-0.4.8/Cargo.toml':
    '[package]\nedition = "2018"\nname = "itoa"\nversion = "0.4.8"\n\n[lib]\nname = "x"\n',
  'ws/vendor/itoa-0.4.8/.cargo-checksum.json': '{}',
  'ws/vendor/itoa-0.4.8/CLAUDE.md': TEXT,
};
export const BUNDLER = {
  'ws/Gemfile': "# http-2 is pinned\ngem 'http-2'\n",
  'ws/vendor/bundle/ruby/3.3.0/gems/http-2-1.16.0-x86_64-linux/CLAUDE.md': TEXT,
};
export const PYTHON = {
  'ws/requirements.txt': 'pyyaml==6.0.3\n',
  'ws/tools/py311/pyvenv.cfg': 'home = /usr/bin\n',
  [`${SITE}/pyyaml-6.0.3.dist-info/METADATA`]: 'Metadata-Version: 2.4\nName: PyYAML\nVersion: 6.0.3\n',
  [`${SITE}/pyyaml-6.0.3.dist-info/RECORD`]: 'yaml/CLAUDE.md,sha256=x,1\r\nyaml/__init__.py,sha256=x,1\r\n',
  [`${SITE}/yaml/__init__.py`]: '',
  [`${SITE}/yaml/CLAUDE.md`]: TEXT,
};
export const PODS = {
  'ws/ios/Podfile': "pod 'Firebase/Core'\npod 'Firebase'\n",
  'ws/ios/Pods/Manifest.lock':
    'PODS:\n  - Firebase/Core (10.2.0):\n    - Other (= 1.0)\n\nDEPENDENCIES:\n  - Firebase (~> 10)\n',
  'ws/ios/Pods/Firebase/CLAUDE.md': TEXT,
};
export const SUBMODULE = {
  'ws/.gitmodules': '[submodule "engine"]\r\n\tpath = libs/engine\r\n\turl = ../engine.git\r\n',
  'ws/.git/modules/engine/HEAD': `${COMMIT}\n`,
  'ws/libs/engine/.git': 'gitdir: ../../.git/modules/engine\n',
  'ws/libs/engine/CLAUDE.md': TEXT,
};
export const createYarnStore = (directory) => ({
  ...createNpmPackage(`ws/node_modules/.store/${directory}/package`, '@acme/ui', '1.0.0'),
  'ws/node_modules/@acme/ui': { link: `../.store/${directory}/package` },
});
export const ELIXIR = {
  'ws/mix.exs': 'defp deps do\n  [{:phoenix_html, "~> 4.0"}, {:phoenix, "~> 1.7"}]\nend\n',
  'ws/mix.lock': '%{\n  "phoenix": {:hex, :phoenix, "1.7.14", "a7d0", [:mix], [], "hexpm", "c785"},\n}\n',
  'ws/deps/phoenix/mix.exs': '',
  'ws/deps/phoenix/CLAUDE.md': TEXT,
};
export const SWIFT = {
  'ws/Package.swift': '.package(url: "https://github.com/apple/swift-log.git", from: "1.0.0")\n',
  'ws/Package.resolved': formatJson({
    pins: [
      { identity: 'from-branch', state: { branch: 'main' } },
      { identity: 'swift-log', state: { revision: COMMIT, version: '1.6.1' } },
    ],
  }),
  'ws/.build/checkouts/swift-log/CLAUDE.md': TEXT,
};
export const TERRAFORM = {
  'ws/infra/main.tf': 'resource "aws_vpc" "vpc" {}\nmodule "vpc" {\n  source = "acme/vpc/aws"\n}\n',
  'ws/infra/.terraform/modules/modules.json': formatJson({ Modules: [{ Key: '' }, { Key: 'vpc', Version: '5.1.0' }] }),
  'ws/infra/.terraform/modules/vpc/CLAUDE.md': TEXT,
};
export const CMAKE = {
  'ws/CMakeLists.txt': 'FetchContent_Declare(fmt GIT_TAG 11.0.2)\n',
  'ws/build/CMakeCache.txt': '',
  'ws/build/_deps/fmt-src/CLAUDE.md': TEXT,
};
export const CARTHAGE = {
  'ws/Cartfile': 'github "acme/Networking" ~> 5.0\n',
  'ws/Cartfile.resolved': 'github "acme/Networking" "5.9.1"\n',
  'ws/Carthage/Checkouts/Networking/CLAUDE.md': TEXT,
};
export const COMPOSER_VENDOR_DIRECTORY = {
  'ws/composer.json': formatJson({ require: { 'acme/http': '^7.0' }, config: { 'vendor-dir': 'lib/external' } }),
  'ws/lib/external/composer/installed.json': formatJson({ packages: [{ name: 'acme/http', version: 'v7.1.0' }] }),
  'ws/lib/external/acme/http/CLAUDE.md': TEXT,
};
export const BUNDLER_PATH = {
  'ws/Gemfile': "gem 'rack'\n",
  'ws/.bundle/gems/ruby/3.3.0/gems/rack-3.1.7/CLAUDE.md': TEXT,
};
export const DENO = {
  'ws/api/deno.json': formatJson({ vendor: true, imports: { path: 'jsr:@std/path@^1.0.0' } }),
  'ws/api/vendor/jsr.io/@std/path/1.0.8/CLAUDE.md': TEXT,
};
export const GO_CACHE = {
  'ws/go.mod': 'module shop\n\nrequire github.com/Acme/toml v1.4.0\n',
  'ws/.gomodcache/cache/download/github.com/!acme/toml/@v/list': '',
  'ws/.gomodcache/github.com/!acme/toml@v1.4.0/CLAUDE.md': TEXT,
};
export const CARGO_CACHE = {
  'ws/Cargo.toml': '[dependencies]\nserde_json = "1"\n',
  'ws/.cargo/registry/CACHEDIR.TAG': '',
  'ws/.cargo/registry/src/index.crates.io-1949cf8c6b5b557f/serde_json-1.0.128/CLAUDE.md': TEXT,
};
export const PNPM_WORKSPACE = {
  ...createNpmPackage('ws/packages/ui', '@acme/ui', '1.0.0'),
  'ws/apps/web/node_modules/@acme/ui': { link: '../../../../packages/ui' },
};
