// Ecosystems in which the path of a package's directory gives its name.
import { createPackage, escapeGlob, type PackageIdentifier } from '../packages.ts';
import type { VersionLookup } from './lock-files.ts';

export interface PathFormat {
  /** Matches the package's directory at the start of a path in the container. Captures `name`, and optionally `version`. */
  directory: RegExp;
  /** A glob for that directory in any version, in which `NAME` stands for the name. */
  glob: string;
}

/** `NAME` */
export const PLAIN_NAME: PathFormat = { directory: /^(?<name>[^/]+)/, glob: 'NAME' };
/** `NAME-1.2.3` */
export const DASHED_VERSION: PathFormat = { directory: /^(?<name>[^/]+?)-(?<version>\d+\.[^/]+)/, glob: 'NAME-[0-9]*' };
/** `NAME@1.2.3`, where the name can have several segments. */
export const AT_VERSION: PathFormat = { directory: /^(?<name>.+?)(?<!\/)@(?<version>[^/]+)/, glob: 'NAME@*' };

/** Returns `format` for packages that are one directory deeper, such as below a registry's name. */
export function nestFormat({ directory, glob }: PathFormat): PathFormat {
  return { directory: new RegExp(`^[^/]+/${directory.source.slice(1)}`), glob: `*/${glob}` };
}

/** Identifies a package by the first of `formats` that matches its path. */
export function identifyByPath(
  ecosystem: string,
  formats: PathFormat[],
  getVersion?: VersionLookup,
): PackageIdentifier {
  return (host, location) => {
    for (const { directory, glob } of formats) {
      const match = directory.exec(location.directories.join('/'));
      if (!match) continue;
      const name = match.groups!.name!;
      const containerName = escapeGlob(host.paths.basename(location.container));
      return {
        ...createPackage(host, location, match[0].split('/').length, ecosystem),
        name,
        version: match.groups!.version ?? getVersion?.(host, location.container, name),
        patterns: [`**/${containerName}/${glob.replace('NAME', () => escapeGlob(name))}/**`],
      };
    }
    return undefined;
  };
}
