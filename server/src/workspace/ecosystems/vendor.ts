// Go, Bundler, Cargo, Composer and Deno. Each installs into `vendor` by default, or into a configurable directory.
import { getStringAt, getValueAt, readJson } from '../../syntax/json.ts';
import { readText } from '../../vfs/file-system.ts';
import type { Host } from '../../vfs/host.ts';
import { createDirectoryPattern, createPackage, escapeGlob, type DependencyPath, type Package } from '../packages.ts';
import { AT_VERSION, identifyByPath } from './by-path.ts';
import { getGoVersion } from './lock-files.ts';
import { applyManifest } from './npm.ts';

const COMMIT_LENGTH = 12;

export function identifyVendoredPackage(host: Host, location: DependencyPath): Package {
  return (
    identifyGoModule(host, location) ??
    identifyGem(host, location) ??
    identifyCrate(host, location) ??
    identifyComposerPackage(host, location) ??
    identifyDenoModule(host, location) ??
    identifyCopiedLibrary(host, location)
  );
}

function identifyGoModule(host: Host, location: DependencyPath): Package | undefined {
  const { container, directories } = location;
  const versions = directories.map((_, index) =>
    getGoVersion(host, container, directories.slice(0, index + 1).join('/')),
  );
  const depth = versions.findLastIndex(Boolean) + 1;
  if (depth === 0) return undefined;
  const module = createPackage(host, location, depth, 'go');
  // The last segment of a module path changes with its major version.
  const patterns = [createDirectoryPattern('vendor', module.name.replace(/\/v\d+$/, ''))];
  return { ...module, version: versions[depth - 1], patterns };
}

const identifyEscapedGoModule = identifyByPath('go', [AT_VERSION]);

/** Go's module cache writes each capital letter as `!` and the lower case letter. */
export function identifyCachedGoModule(host: Host, location: DependencyPath): Package | undefined {
  const module = identifyEscapedGoModule(host, location);
  return module && { ...module, name: module.name.replace(/!(\w)/g, (_, letter: string) => letter.toUpperCase()) };
}

/** `gems/NAME-VERSION[-PLATFORM]`, or `gems/NAME-COMMIT` for a gem from git, which `bundle cache` puts in `cache`. */
export function identifyGem(host: Host, location: DependencyPath): Package | undefined {
  const segments = [host.paths.basename(location.container), ...location.directories];
  const parentIndex = segments[1] === 'cache' ? 1 : segments.slice(0, 6).indexOf('gems');
  const [, name, release, commit] =
    /^(.+?)-(?:(\d+\.[^-]+).*|([0-9a-f]{12}))$/.exec(segments[parentIndex + 1] ?? '') ?? [];
  if (parentIndex < 0 || !name) return undefined;
  const pattern = `**/${segments[parentIndex]}/${escapeGlob(name)}-${commit ? '?'.repeat(COMMIT_LENGTH) : '[0-9]*'}/**`;
  const gem = createPackage(host, location, parentIndex + 1, 'bundler');
  return { ...gem, name, version: release ?? commit, patterns: [pattern] };
}

export function identifyCrate(host: Host, location: DependencyPath): Package | undefined {
  const crate = createPackage(host, location, 1, 'cargo');
  const section = readText(host.fs, host.paths.joinName(crate.directory, 'Cargo.toml'))?.split(/^\[package\]/m)[1];
  const getField = (key: string) =>
    new RegExp(`^${key} *= *["']([\\w.+-]+)`, 'm').exec(section?.split('\n[', 1)[0] ?? '')?.[1];
  const name = getField('name');
  if (!name) return undefined;
  // Cargo appends the version to the directory name when it vendors two versions, or with `--versioned-dirs`.
  const isNamedByCargo = crate.name === name || /^-\d/.test(crate.name.replace(name, ''));
  const prefix = `**/${escapeGlob(`${host.paths.basename(location.container)}/${name}`)}`;
  const patterns = isNamedByCargo ? [`${prefix}/**`, `${prefix}-[0-9]*/**`] : crate.patterns;
  return { ...crate, name, version: getField('version'), patterns };
}

export function identifyComposerPackage(host: Host, location: DependencyPath): Package | undefined {
  const { fs, paths } = host;
  if (location.directories.length < 2) return undefined;
  const candidate = createPackage(host, location, 2, 'composer');
  const readManifest = (relativePath: string) => readJson(fs, paths.join(location.container, relativePath));
  const findEntry = (document: unknown) =>
    [document, getValueAt(document, 'packages'), getValueAt(document, 'packages-dev')]
      .flat()
      .find((entry) => getStringAt(entry, 'name') === candidate.name);
  const entry = findEntry(readManifest('composer/installed.json')) ?? findEntry(readManifest('../composer.lock'));
  if (entry) return { ...candidate, version: getStringAt(entry, 'version') };
  const isRequired = ['require', 'require-dev'].some((key) =>
    getValueAt(readManifest('../composer.json'), key, candidate.name),
  );
  const hasManifest = fs.getKind(paths.joinName(candidate.directory, 'composer.json'));
  return isRequired || hasManifest ? applyManifest(host, candidate, 'composer.json') : undefined;
}

/** Deno stores a module under its URL: `jsr.io/@SCOPE/NAME/VERSION`, or `HOST/…/NAME@VERSION`. */
const identifyDenoModule = identifyByPath('deno', [
  { directory: /^jsr\.io\/(?<name>@[^/]+\/[^/]+)\/(?<version>\d[^/]*)/, glob: 'jsr.io/NAME' },
  { directory: /^deno\.land\/(?:x\/)?(?<name>[^/@]+)@(?<version>[^/]+)/, glob: 'deno.land/**/NAME@*' },
  { directory: /^[^/]+\.[a-z]+\/(?<name>(?:[^/]+\/)?[^/@]+)@(?<version>[^/]+)/, glob: '*/NAME@*' },
]);

/** A library copied by hand, or a Go module without `modules.txt`: a host name, an owner and a repository. */
function identifyCopiedLibrary(host: Host, location: DependencyPath): Package {
  const { directories } = location;
  const startsWithHost = /^[a-z.]+\.(?:com|org|in|io|dev|net)$/.test(directories[0] ?? '');
  const depth = startsWithHost ? Math.min(3, [...directories, '.claude'].indexOf('.claude')) : 1;
  return applyManifest(host, createPackage(host, location, depth, 'vendor'));
}
