// The table of directories into which package managers install. To support another one, add a row.
import { PACKAGE_MANIFEST_NAMES } from '../claude-code/instruction-paths.ts';
import { getStringAt, readJson } from '../syntax/json.ts';
import { readCheckout } from '../vfs/git-checkout.ts';
import type { Host } from '../vfs/host.ts';
import { AT_VERSION, DASHED_VERSION, identifyByPath, nestFormat, PLAIN_NAME } from './ecosystems/by-path.ts';
import {
  getCarthageVersion,
  getHexVersion,
  getPodVersion,
  getSwiftVersion,
  getTerraformVersion,
} from './ecosystems/lock-files.ts';
import { identifyNpmPackage } from './ecosystems/npm.ts';
import { identifyPythonPackage } from './ecosystems/python.ts';
import {
  identifyCachedGoModule,
  identifyComposerPackage,
  identifyCrate,
  identifyGem,
  identifyVendoredPackage,
} from './ecosystems/vendor.ts';
import type { PackageIdentifier } from './packages.ts';

/** In `paths` and `markers`, a segment can hold `*` and character classes. */
export interface DependencyLayout {
  ecosystem: string;
  /** The directory's path ends with one of these. The last segment is literal. */
  paths?: string[];
  /** For a directory of any name: it contains one of these entries. */
  entries?: string[];
  /** One of these paths, relative to the directory, must exist. */
  markers?: string[];
  /** None of these may exist. They show that the directory is a project of the user's. */
  ownMarkers?: string[];
  /** A further condition that marker files cannot express. */
  isMatch?: (host: Host, root: string, directory: string) => boolean;
  /** Users give their own directories this name too, so a pattern for the name is not safe in every project. */
  hasCommonName?: boolean;
  /** A package can hold another install of this kind. Every file in the directory is foreign, even a direct child. */
  isNestable?: boolean;
  /** The directory is one package, rather than their container. */
  isPackage?: boolean;
  /** By default, each subdirectory is a package of that name. */
  identify?: PackageIdentifier;
}

const PROJECT_MARKERS = [...PACKAGE_MANIFEST_NAMES, 'requirements.txt', 'setup.py', '.git'];
const DENO_MANIFESTS = ['deno.json', 'deno.jsonc'];
const GO_MODULE_MARKERS = ['*.*/*@v*', '*.*/*/*@v*', '*.*/*/*/*@v*'];
const VENDOR = { ecosystem: 'vendor', paths: ['vendor'], hasCommonName: true, identify: identifyVendoredPackage };
const PODS = {
  ecosystem: 'pods',
  paths: ['Pods'],
  hasCommonName: true,
  identify: identifyByPath('pods', [PLAIN_NAME], getPodVersion),
};

/** The first matching row applies. */
export const DEPENDENCY_LAYOUTS: readonly DependencyLayout[] = [
  { ecosystem: 'npm', paths: ['node_modules', 'bower_components'], isNestable: true, identify: identifyNpmPackage },
  { ecosystem: 'python', paths: ['site-packages', 'dist-packages'], isNestable: true, identify: identifyPythonPackage },
  {
    ...VENDOR,
    markers: ['modules.txt', 'autoload.php', 'composer/installed.json', 'bundle/ruby', 'jsr.io', 'deno.land'],
  },
  {
    ...VENDOR,
    markers: DENO_MANIFESTS.map((name) => `../${name}`),
    ownMarkers: [...PACKAGE_MANIFEST_NAMES, ...DENO_MANIFESTS],
  },
  { ...VENDOR, ownMarkers: [...PACKAGE_MANIFEST_NAMES, ...DENO_MANIFESTS], isMatch: isInProjectRoot },
  { ...PODS, markers: ['Manifest.lock'] },
  { ...PODS, ownMarkers: PACKAGE_MANIFEST_NAMES, isMatch: isInProjectRoot },
  {
    ecosystem: 'hex',
    paths: ['deps'],
    markers: ['../mix.exs', '../mix.lock', '../erlang.mk'],
    hasCommonName: true,
    identify: identifyByPath('hex', [PLAIN_NAME], getHexVersion),
  },
  { ecosystem: 'hex', paths: ['_build/*/lib'], markers: ['../../../rebar.config'], hasCommonName: true },
  { ecosystem: 'hex', paths: ['build/packages'], markers: ['packages.toml', '../../gleam.toml'], hasCommonName: true },
  {
    ecosystem: 'swift',
    paths: ['.build/checkouts', '.build/index-build/checkouts', 'SourcePackages/checkouts'],
    markers: [
      '../workspace-state.json',
      '../repositories',
      '../../Package.swift',
      '../../Package.resolved',
      '*/Package.swift',
    ],
    identify: identifyByPath('swift', [PLAIN_NAME], getSwiftVersion),
  },
  {
    ecosystem: 'carthage',
    paths: ['Carthage/Checkouts'],
    markers: ['../../Cartfile*'],
    identify: identifyByPath('carthage', [PLAIN_NAME], getCarthageVersion),
  },
  {
    ecosystem: 'terraform',
    paths: ['.terraform/modules'],
    markers: ['modules.json', '../../.terraform.lock.hcl', '../../*.tf'],
    identify: identifyByPath('terraform', [PLAIN_NAME], getTerraformVersion),
  },
  {
    ecosystem: 'cmake',
    paths: ['_deps'],
    markers: ['../CMakeCache.txt', '../CMakeFiles', '*-subbuild', '*-src'],
    hasCommonName: true,
    identify: identifyByPath('cmake', [{ directory: /^(?<name>[^/]+)-src(?![^/])/, glob: 'NAME-src' }]),
  },
  {
    ecosystem: 'bundler',
    paths: ['*ruby/[0-9]*/gems', '*ruby/[0-9]*/bundler/gems'],
    hasCommonName: true,
    identify: identifyGem,
  },
  {
    ecosystem: 'bundler',
    paths: ['gems'],
    markers: ['../specifications/*.gemspec', '../../specifications/*.gemspec'],
    hasCommonName: true,
    identify: identifyGem,
  },
  {
    ecosystem: 'go',
    paths: ['pkg/mod'],
    markers: ['cache/download', ...GO_MODULE_MARKERS],
    hasCommonName: true,
    identify: identifyCachedGoModule,
  },
  {
    ecosystem: 'cargo',
    paths: ['registry/src'],
    markers: ['../CACHEDIR.TAG', '../../.package-cache', 'index.crates.io-*', 'github.com-*'],
    hasCommonName: true,
    identify: identifyByPath('cargo', [nestFormat(DASHED_VERSION)]),
  },
  {
    ecosystem: 'cargo',
    paths: ['git/checkouts'],
    markers: ['../CACHEDIR.TAG', '../../.package-cache', '../db/*-*', '*/*/.cargo-ok'],
    hasCommonName: true,
    identify: identifyByPath('cargo', [
      { directory: /^(?<name>[^/]+)-[0-9a-f]{16}\/(?<version>[^/]+)/, glob: `NAME-${'?'.repeat(16)}` },
    ]),
  },
  { ecosystem: 'pub', paths: ['.pub-cache/hosted'], identify: identifyByPath('pub', [nestFormat(DASHED_VERSION)]) },
  {
    ecosystem: 'unity',
    paths: ['Library/PackageCache'],
    markers: ['../../Packages/manifest.json', '../../ProjectSettings'],
    identify: identifyByPath('unity', [AT_VERSION]),
  },
  { ecosystem: 'nuget', paths: ['.nuget/packages'] },
  {
    ecosystem: 'platformio',
    paths: ['.pio/libdeps'],
    identify: identifyByPath('platformio', [nestFormat(PLAIN_NAME)]),
  },
  { ecosystem: 'esp-idf', paths: ['managed_components'], markers: ['../dependencies.lock', '*/.component_hash'] },
  { ecosystem: 'lake', paths: ['.lake/packages'] },
  { ecosystem: 'dbt', paths: ['dbt_packages'], markers: ['../dbt_project.yml'] },
  { ecosystem: 'shards', paths: ['lib'], markers: ['.shards.info'], hasCommonName: true },
  { ecosystem: 'soldeer', paths: ['dependencies'], markers: ['../soldeer.lock'], hasCommonName: true },

  // `python -m venv .` turns a project's own directory into an environment. Its site-packages is still matched by name.
  { ecosystem: 'python', entries: ['pyvenv.cfg', 'conda-meta'], ownMarkers: PROJECT_MARKERS, isPackage: true },
  {
    ecosystem: 'composer',
    entries: ['composer'],
    markers: ['composer/installed.json', 'composer/autoload_real.php'],
    ownMarkers: PROJECT_MARKERS,
    identify: identifyComposerPackage,
  },
  {
    ecosystem: 'composer',
    entries: ['autoload.php'],
    isMatch: isComposerVendorDirectory,
    identify: identifyComposerPackage,
  },
  {
    ecosystem: 'go',
    entries: ['cache'],
    ownMarkers: PROJECT_MARKERS,
    markers: GO_MODULE_MARKERS,
    identify: identifyCachedGoModule,
  },
  { ecosystem: 'cargo', entries: ['.cargo-checksum.json'], isPackage: true, identify: identifyCrate },
  {
    ecosystem: 'hex',
    entries: ['hex_metadata.config'],
    isPackage: true,
    identify: identifyByPath('hex', [PLAIN_NAME]),
  },
];

/** The files in which each ecosystem declares its dependencies, apart from npm's package.json. */
export const ECOSYSTEM_MANIFESTS: Readonly<Record<string, string[]>> = {
  go: ['go.mod'],
  composer: ['composer.json'],
  cargo: ['Cargo.toml'],
  bundler: ['Gemfile'],
  python: ['pyproject.toml', 'requirements.txt'],
  pods: ['Podfile'],
  submodule: ['.gitmodules'],
  deno: DENO_MANIFESTS,
  hex: ['mix.exs', 'rebar.config', 'gleam.toml'],
  swift: ['Package.swift'],
  carthage: ['Cartfile', 'Cartfile.private'],
  terraform: ['*.tf'],
  cmake: ['CMakeLists.txt'],
  pub: ['pubspec.yaml'],
  nuget: ['*.csproj', 'Directory.Packages.props'],
  platformio: ['platformio.ini'],
  lake: ['lakefile.toml', 'lakefile.lean'],
  dbt: ['packages.yml'],
  shards: ['shard.yml'],
};

/** Whether `directory` is beside a manifest or directly in `root`, unless `root` is only a parent of checkouts. */
function isInProjectRoot(host: Host, root: string, directory: string): boolean {
  const { fs, paths } = host;
  const parent = paths.dirname(directory);
  if (!paths.isSame(parent, root))
    return PACKAGE_MANIFEST_NAMES.some((name) => fs.getKind(paths.joinName(parent, name)));
  return readCheckout(host, root) !== undefined || !containsCheckout(host, directory, 2);
}

function containsCheckout(host: Host, directory: string, maxDepth: number): boolean {
  const { fs, paths } = host;
  if (readCheckout(host, directory)) return true;
  const entries = maxDepth === 0 ? [] : (fs.readDirectory(directory) ?? []);
  return entries.some(
    ({ name, kind }) => kind === 'directory' && containsCheckout(host, paths.joinName(directory, name), maxDepth - 1),
  );
}

/** Whether the `config.vendor-dir` of a composer.json above `directory` names it. */
function isComposerVendorDirectory({ fs, paths }: Host, root: string, directory: string): boolean {
  return paths.getAncestors(paths.dirname(directory)).some((ancestor) => {
    const manifest = paths.contains(root, ancestor) && readJson(fs, paths.joinName(ancestor, 'composer.json'));
    const vendorDirectory = getStringAt(manifest, 'config', 'vendor-dir');
    return vendorDirectory !== undefined && paths.isSame(paths.resolve(ancestor, vendorDirectory), directory);
  });
}
