import { memoizeWeak } from '../../common/memoize.ts';
import type { FileContent } from '../../vfs/file-system.ts';
import type { Host } from '../../vfs/host.ts';

/** Returns the version of the package `name` that is installed in the dependency directory `container`. */
export type VersionLookup = (host: Host, container: string, name: string) => string | undefined;

/** Reads the first of `lockFiles` (relative to the container) that exists. `entry` captures a name and a version. */
function createVersionLookup(lockFiles: string[], entry: RegExp): VersionLookup {
  const parseVersions = memoizeWeak(
    ({ text }: FileContent) =>
      new Map(text.matchAll(entry).map(([, name, version]) => [name!.toLowerCase(), version!] as const)),
  );
  return ({ fs, paths }, container, name) => {
    for (const lockFile of lockFiles) {
      const content = fs.readFile(paths.join(container, lockFile));
      if (!content.problem) return parseVersions(content).get(name.toLowerCase());
    }
    return undefined;
  };
}

export const getGoVersion = createVersionLookup(
  ['modules.txt', '../go.mod'],
  /^(?:# |require |[ \t]+)([^\s#]\S*) (v\d\S*)/gm,
);
export const getPodVersion = createVersionLookup(
  ['Manifest.lock', '../Podfile.lock'],
  /^ {2}- "?([^\s/]+)(?:\/\S+)? \((\d[^)\s]*)\)/gm,
);
export const getHexVersion = createVersionLookup(['../mix.lock'], /"(\w+)": \{:hex, :\w+, "([^"\s]+)"/g);
export const getSwiftVersion = createVersionLookup(
  ['../../Package.resolved', '../workspace-state.json'],
  /"identity"\s*:\s*"([^"\n]+)"(?:(?!"identity").){0,999}?"version"\s*:\s*"([^"\n]+)"/gs,
);
export const getCarthageVersion = createVersionLookup(
  ['../../Cartfile.resolved'],
  /^\w+ "(?:[^"\n]*\/)?([^"/\n]+?)(?:\.git)?" "([^"\n]+)"/gm,
);
export const getTerraformVersion = createVersionLookup(
  ['modules.json'],
  /"Key"\s*:\s*"([^"\n]+)"[^}]{0,999}?"Version"\s*:\s*"([^"\n]+)"/g,
);
