// Keeps imports valid when their target, its directory or the importing file is renamed or moved.
import { isProse } from '../analysis/file-directives.ts';
import { resolveImportPath } from '../claude-code/load-pass.ts';
import { uniqueBy } from '../common/memoize.ts';
import type { TextEdit } from '../common/edits.ts';
import type { InstructionDocument } from '../syntax/instruction-document.ts';
import { resolveLinks, type Host } from '../vfs/host.ts';
import type { Project } from '../workspace/project.ts';
import { editFile, type FileOperation } from './fix.ts';
import { replaceImport } from './imports.ts';
import { formatImport } from './path-syntax.ts';

/** The rename of a file or a directory. */
export interface Rename {
  oldPath: string;
  newPath: string;
}

/** Returns the edits to apply before `renames` take effect. Dependencies' and managed files are never edited. */
export function getImportRenameEdits(project: Project, renames: readonly Rename[]): FileOperation[] {
  const { host, launch } = project;
  // Imports resolve from the importer's real path, while the editor may report paths through a symbolic link.
  const realRenames = renames.map(({ oldPath, newPath }) => ({
    oldPath: resolveAncestorLinks(host, oldPath),
    newPath: resolveAncestorLinks(host, newPath),
  }));
  return uniqueBy(project.files, ({ path }) => host.fs.getRealPath(path)).flatMap((file) => {
    const { path, document, result } = file;
    if (!document || file.package || result.layer === 'managed' || !isProse(launch, { path, document })) return [];
    const edits = getDocumentEdits(project, path, document, [...realRenames, ...renames]);
    return edits.length > 0 ? editFile(path, ...edits) : [];
  });
}

function getDocumentEdits(
  { host, launch }: Project,
  path: string,
  { imports, source }: InstructionDocument,
  renames: readonly Rename[],
): TextEdit[] {
  const oldImporter = host.fs.getRealPath(path) ?? path;
  const newImporter = applyRenames(host, oldImporter, renames);
  const edits = imports.flatMap(({ target, span }) => {
    const oldTarget = resolveImportPath(launch, oldImporter, target);
    const newTarget = applyRenames(host, oldTarget, renames);
    const isStillValid = resolveImportPath(launch, newImporter, target) === newTarget;
    if (isStillValid || host.fs.getKind(oldTarget) !== 'file') return [];
    return [replaceImport(source, span, formatInOriginalStyle(host, newImporter, newTarget, target))];
  });
  return uniqueBy(edits, ({ span }) => span.start);
}

function applyRenames({ paths }: Host, path: string, renames: readonly Rename[]): string {
  const rename = renames.find(({ oldPath }) => paths.contains(oldPath, path));
  return rename ? paths.join(rename.newPath, paths.getSubpath(rename.oldPath, path) ?? '') : path;
}

/** Resolves the symlinks above `path`. Unlike `resolveParentLinks`, its parent directory need not exist. */
function resolveAncestorLinks(host: Host, path: string): string {
  const { paths } = host;
  return paths.join(resolveLinks(host, paths.dirname(path)), paths.basename(path));
}

/** Formats an import of `target` as `original` was written: absolute, from `~/`, from `./` or plain relative. */
function formatInOriginalStyle(host: Host, importer: string, target: string, original: string): string {
  const { paths, home } = host;
  const pathInHome = original.startsWith('~/') ? paths.getSubpath(home, target) : undefined;
  if (pathInHome !== undefined) return `@~/${pathInHome.replaceAll(' ', '\\ ')}`;
  if (paths.isAbsolute(original)) return `@${paths.toForwardSlashes(target).replaceAll(' ', '\\ ')}`;
  const relativeImport = formatImport(host, importer, target);
  return original.startsWith('./') ? relativeImport.replace(/^@(?!\.\.?\/)/, '@./') : relativeImport;
}
