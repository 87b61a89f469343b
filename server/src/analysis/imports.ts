import { isMention } from '../claude-code/author-intent.ts';
import type { LoadedResult, LoadResult } from '../model/load-result.ts';
import { memoizeWeak } from '../common/memoize.ts';
import type { Span } from '../common/span.ts';
import { canLoad, type ProjectFile, type Project } from '../workspace/project.ts';

/** Returns one result for each `@`. In a list item an `@` is parsed twice, and the most successful result counts. */
export function getImportResults({ imports }: ProjectFile): LoadResult[] {
  const resultGroups = Map.groupBy(imports, ({ importSite }) => importSite?.written.span.start).values();
  const targetsFile = ({ skipReason }: LoadResult) => skipReason?.kind !== 'missing' && skipReason?.kind !== 'folder';
  return [...resultGroups].map(
    (results) => results.find(({ skipReason }) => !skipReason) ?? results.find(targetsFile) ?? results[0]!,
  );
}

/** Returns the imports with their spans, without mentions such as `@username`. */
export function getIntendedImports(
  { launch }: Project,
  projectFile: ProjectFile,
): { result: LoadResult; span: Span }[] {
  return getImportResults(projectFile).flatMap((result) =>
    result.importSite && !isMention(launch, result) ? [{ result, span: result.importSite.written.span }] : [],
  );
}

/** Returns whether the file at `path` loads no later than `projectFile`, without an import. */
export function isInContextWith(project: Project, projectFile: ProjectFile, path: string): boolean {
  const other = project.getFile(path);
  if (!other || !canLoad(other)) return false;
  return (
    other.result.when === 'launch' || project.host.paths.contains(other.result.directory, projectFile.result.directory)
  );
}

/** Returns whether a link or copy with the same text loads no later than `projectFile` would. */
export function isTextInContext(project: Project, projectFile: ProjectFile): boolean {
  const text = projectFile.document?.text.trim();
  const duplicates = text ? (groupFilesByText(project).get(text) ?? []) : [];
  return duplicates.some(({ path }) => isInContextWith(project, projectFile, path));
}

const groupFilesByText = memoizeWeak(({ files }: Project) =>
  Map.groupBy(files.filter(canLoad), ({ document }) => document.text.trim()),
);

/** Returns `result` and every file that it imports, directly or indirectly. */
export function collectImportTree(project: Project, result: LoadedResult): LoadedResult[] {
  const resultsByPath = new Map([[result.path, result]]);
  for (const { path } of resultsByPath.values()) {
    for (const imported of project.getFile(path)?.imports ?? []) {
      const projectFile = project.getFile(imported.path);
      if (projectFile && canLoad(projectFile) && projectFile.result.importSite?.importer.path === path)
        resultsByPath.set(projectFile.path, projectFile.result);
    }
  }
  return [...resultsByPath.values()];
}
