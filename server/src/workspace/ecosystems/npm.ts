// npm, pnpm, Yarn and Bun.
import { getStringAt, readJson } from '../../syntax/json.ts';
import type { Host } from '../../vfs/host.ts';
import { createDirectoryPattern, createPackage, escapeGlob, type DependencyPath, type Package } from '../packages.ts';

/** A package's name is written to patterns and to the configuration file, so a manifest cannot supply arbitrary text. */
const VALID_NAME = /^[@\w][\w.~-]{0,213}(?:\/[\w~-][\w.~-]{0,213})?$/;

export function identifyNpmPackage(host: Host, location: DependencyPath): Package {
  const [first, second = '', third] = location.directories;
  if (first !== '.store' || third !== 'package')
    return applyManifest(host, createPackage(host, location, first?.startsWith('@') ? 2 : 1, 'npm'));

  // Yarn's pnpm linker unpacks into .store/NAME-npm-VERSION-HASH/package, and links node_modules/NAME to it.
  const dependency = applyManifest(host, createPackage(host, location, 3, 'npm'));
  const storePrefix = /^.+?-(?:npm|virtual|patch|file|https)-/.exec(second)?.[0] ?? second;
  const storePattern = `**/node_modules/.store/${escapeGlob(storePrefix)}*/**`;
  return { ...dependency, patterns: [createDirectoryPattern('node_modules', dependency.name), storePattern] };
}

/** Returns `dependency` with the name and version from its JSON manifest. */
export function applyManifest({ fs, paths }: Host, dependency: Package, manifestName = 'package.json'): Package {
  const manifest = readJson(fs, paths.joinName(dependency.directory, manifestName));
  const name = getStringAt(manifest, 'name') ?? '';
  return {
    ...dependency,
    name: VALID_NAME.test(name) ? name : dependency.name,
    version: getStringAt(manifest, 'version'),
  };
}
