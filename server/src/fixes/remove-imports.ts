// Removes imports of a file that has no content.
import { getOutline } from '../analysis/file-directives.ts';
import { applyEdits, type TextEdit } from '../common/edits.ts';
import { uniqueBy } from '../common/memoize.ts';
import { getLineSpan, type Span } from '../common/span.ts';
import { parseInstructions, type InstructionDocument } from '../syntax/instruction-document.ts';
import { canLoad, type LoadedProjectFile, type Project } from '../workspace/project.ts';
import { editFile, type FileOperation } from './fix.ts';
import { getRelativePath } from './path-syntax.ts';

/** Deletes the line of an import that stands alone. In a sentence, replaces the import with `name` as a code span. */
export function removeImport(source: string, span: Span, name: string): TextEdit {
  const line = getLineSpan(source, span.start);
  const otherText = source.slice(line.start, span.start) + source.slice(span.end, line.end);
  if (!/^\s*(?:[-*+]\s+)?$/.test(otherText)) return { span, text: `\`${name}\`` };
  const lineFeed = source.indexOf('\n', line.end);
  return { span: { start: line.start, end: lineFeed < 0 ? source.length : lineFeed + 1 }, text: '' };
}

/**
 * Applies `edits` to `file`. If that empties it, also removes its imports, and so on for each importer that becomes
 * empty. An import in a sentence is replaced with the path of `destination`, which now holds the text.
 */
export function editAndRemoveEmptyImports(
  project: Project,
  file: LoadedProjectFile,
  edits: TextEdit[],
  destination: string,
): { changes: FileOperation[]; emptiedPaths: Set<string> } {
  const editsByFile = new Map([[file, edits]]);
  const emptiedFiles = new Set(isEmptyAfter(file.document, edits) ? [file] : []);
  for (const { importedAs } of emptiedFiles) {
    for (const { importer, written } of importedAs.flatMap(({ importSite }) => importSite ?? [])) {
      const importerFile = project.getFile(importer.path);
      if (!importerFile || !canLoad(importerFile) || importerFile.package || importer.layer === 'managed') continue;
      if (emptiedFiles.has(importerFile)) continue;
      const name = getRelativePath(project.host, importer.path, destination);
      const removal = removeImport(importerFile.document.source, written.span, name);
      const importerEdits = uniqueBy([...(editsByFile.get(importerFile) ?? []), removal], ({ span }) => span.start);
      editsByFile.set(importerFile, importerEdits);
      if (isEmptyAfter(importerFile.document, importerEdits)) emptiedFiles.add(importerFile);
    }
  }
  return {
    changes: [...editsByFile].flatMap(([{ path }, fileEdits]) => editFile(path, ...fileEdits)),
    emptiedPaths: new Set([...emptiedFiles].map(({ path }) => path)),
  };
}

/** Whether `edits` leave at most the document's title. */
function isEmptyAfter({ source }: InstructionDocument, edits: readonly TextEdit[]): boolean {
  const edited = parseInstructions({ text: applyEdits(source, edits), bom: false });
  const { blocks } = getOutline(edited);
  return edited.imports.length === 0 && blocks.length <= 1 && blocks.every(({ level }) => level === 1);
}
