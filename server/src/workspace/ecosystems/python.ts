import { memoizeWeak } from '../../common/memoize.ts';
import { readText, type DirectoryEntry } from '../../vfs/file-system.ts';
import type { Host } from '../../vfs/host.ts';
import { createPackage, escapeGlob, type DependencyPath, type Package } from '../packages.ts';

/** A `.dist-info` or `.egg-info` directory. */
interface Distribution {
  directory: string;
  name: string;
  version?: string;
}

/** A file in `site-packages` belongs to the distribution that installed it, whose name can differ from its directory's. */
export function identifyPythonPackage(host: Host, location: DependencyPath): Package {
  const { container, directories, file } = location;
  const dependency = {
    ...createPackage(host, location, getImportPackageDepth(host, location), 'python'),
    ...findDistribution(host, location),
  };
  if (directories.length > 0 || file === '.claude') return dependency;
  // Some build tools install a CLAUDE.md directly in site-packages, where a read in any package loads it.
  const patterns = [`**/${host.paths.basename(container)}/${file.endsWith('.md') ? '*.md' : escapeGlob(file)}`];
  return { ...dependency, directory: host.paths.joinName(container, file), patterns };
}

/** A namespace directory such as `google` has no `__init__.py`, and several distributions share it. */
function getImportPackageDepth({ fs, paths }: Host, { container, directories }: DependencyPath): number {
  const isImportPackage = (_: string, index: number) =>
    fs.getKind(paths.join(container, ...directories.slice(0, index + 1), '__init__.py'));
  return Math.max(0, directories.findIndex(isImportPackage)) + 1;
}

function findDistribution(
  { fs, paths }: Host,
  { container, directories, file }: DependencyPath,
): Pick<Package, 'name' | 'version'> | undefined {
  const distributions = listDistributions(fs.readDirectory(container) ?? []);
  const [topLevelName = file] = directories;
  const readMetadata = ({ directory }: Distribution, fileName: string) =>
    readText(fs, paths.join(container, directory, fileName)) ?? '';
  const hasRecord = (distribution: Distribution, prefix: string) =>
    `\n${readMetadata(distribution, 'RECORD')}`.includes(`\n${prefix}`);
  const installsFile = (distribution: Distribution) => hasRecord(distribution, [...directories, file].join('/'));
  const installsTopLevel = (distribution: Distribution) =>
    readMetadata(distribution, 'top_level.txt').split(/\r?\n/).includes(topLevelName) ||
    hasRecord(distribution, `${topLevelName}/`);
  const sameNamed = distributions.filter(
    ({ name, directory }) => name.toLowerCase() === topLevelName.toLowerCase() || directory === topLevelName,
  );
  const match =
    sameNamed.find(installsFile) ??
    distributions.find(installsFile) ??
    sameNamed[0] ??
    distributions.find(installsTopLevel);
  if (!match) return undefined;
  const name = /^Name: *([\w.-]+)/m.exec(readMetadata(match, 'METADATA') || readMetadata(match, 'PKG-INFO'))?.[1];
  return { name: name ?? match.name.replaceAll('_', '-'), version: match.version };
}

const listDistributions = memoizeWeak((entries: readonly DirectoryEntry[]) =>
  entries.flatMap(({ name: directory }): Distribution[] => {
    const [name, version] = /^(.+)\.(?:dist|egg)-info$/.exec(directory)?.[1]?.split('-') ?? [];
    return name ? [{ directory, name, version }] : [];
  }),
);
