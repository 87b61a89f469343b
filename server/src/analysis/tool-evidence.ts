// What a project's lockfiles and manifests show about its tools.
import { memoizeWeak } from '../common/memoize.ts';
import type { ToolEvidence } from '../directives/tool-choices.ts';
import { getStringAt, readJson } from '../syntax/json.ts';
import { readText } from '../vfs/file-system.ts';
import { getDependencyNames, MANIFEST_NAMES } from '../workspace/dependents.ts';
import type { Project } from '../workspace/project.ts';

function readEvidence({ host: { fs, paths } }: Project, directories: readonly string[]): ToolEvidence {
  const manifests = directories.map((directory) => readJson(fs, paths.joinName(directory, 'package.json')));
  // The other manifests have too many formats to parse, and a name in one is nearly always a dependency.
  const otherTexts = directories.flatMap((directory) =>
    MANIFEST_NAMES.flatMap((name) =>
      name === 'package.json' ? [] : (readText(fs, paths.joinName(directory, name)) ?? []),
    ),
  );
  const otherNames = otherTexts.flatMap(
    (text) =>
      text
        .toLowerCase()
        .replace(/#.*/g, '')
        .match(/\w[\w./-]*/g) ?? [],
  );
  return {
    hasFile: (name) => directories.some((directory) => fs.getKind(paths.join(directory, name)) !== undefined),
    dependencies: new Set([...manifests.flatMap((manifest) => getDependencyNames(manifest)), ...otherNames]),
    packageManager: manifests.map((manifest) => getStringAt(manifest, 'packageManager')).find(Boolean),
  };
}

export const getRootEvidence = memoizeWeak((project: Project) => readEvidence(project, [project.root]));

/** Returns the evidence in the root and in every own directory with a manifest. */
export const getProjectEvidence = memoizeWeak((project: Project) => {
  const directories = [...project.fileIndex.sourceDirectories]
    .filter(([, names]) => names.some((name) => MANIFEST_NAMES.includes(name)))
    .map(([directory]) => directory);
  return readEvidence(project, [...new Set([project.root, ...directories])]);
});
