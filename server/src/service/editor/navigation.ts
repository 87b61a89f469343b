// Links, definitions and references of imports.
import { resolveImportPath } from '../../claude-code/load-pass.ts';
import type { Range } from '../../common/line-index.ts';
import { uniqueBy } from '../../common/memoize.ts';
import { containsOffset, type Span } from '../../common/span.ts';
import type { Snapshot } from '../snapshot.ts';
import { getLineIndex, getLocation, type FileParams, type Location, type PositionParams } from './positions.ts';
import { getPartialProject, getProject } from './projects.ts';

export function getDocumentLinks(snapshot: Snapshot, { path }: FileParams): { range: Range; targetPath: string }[] {
  const lineIndex = getLineIndex(snapshot, path);
  return findLinks(snapshot, path).map(({ span, targetPath }) => ({ range: lineIndex.getRange(span), targetPath }));
}

/** Returns the path that the import at `position` refers to. */
export function getDefinition(snapshot: Snapshot, { path, position }: PositionParams): string | undefined {
  const offset = getLineIndex(snapshot, path).getOffset(position);
  return findLinks(snapshot, path).find(({ span }) => containsOffset(span, offset))?.targetPath;
}

/** Returns the imports of the file that `position` refers to, or else of `params.path` itself. */
export function getReferences(snapshot: Snapshot, params: PositionParams): Location[] {
  const project = getProject(snapshot, params.path);
  const file = project.getFile(getDefinition(snapshot, params) ?? params.path);
  const sites = file?.importedAs.flatMap(({ importSite }) => importSite ?? []) ?? [];
  return uniqueBy(sites, ({ importer, written }) => `${written.span.start} ${importer.path}`).map(
    ({ importer, written }) => getLocation(snapshot, importer.path, written.span, project.host),
  );
}

/** Returns the imports whose targets exist, even if the file at `path` does not load. */
function findLinks(snapshot: Snapshot, path: string): { span: Span; targetPath: string }[] {
  const { launch, host, getFile } = getPartialProject(snapshot, path);
  const realPath = host.fs.getRealPath(path) ?? path;
  const links = (getFile(path)?.document?.imports ?? [])
    .map(({ span, target }) => ({ span, targetPath: resolveImportPath(launch, realPath, target) }))
    .filter(({ targetPath }) => host.fs.getKind(targetPath) === 'file');
  return uniqueBy(links, ({ span }) => span.start);
}
