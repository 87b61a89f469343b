// Fixes that rewrite one import.
import { getSurroundingText } from '../claude-code/author-intent.ts';
import type { TextEdit } from '../common/edits.ts';
import type { Span } from '../common/span.ts';
import { formatCount } from '../common/strings.ts';
import { hasCue } from '../directives/vocabulary.ts';
import { parseInstructions } from '../syntax/instruction-document.ts';
import type { LoadedProjectFile, Project } from '../workspace/project.ts';
import { createLoadCheck, editFile, type Fix } from './fix.ts';
import { formatImport } from './path-syntax.ts';

const MAX_IMPORTED_FILES = 10;

/** Replaces `span` with `importText`, adding only the spaces that Claude Code needs to parse it. */
export function replaceImport(source: string, span: Span, importText: string): TextEdit {
  const { before, after } = getSurroundingText(source, span);
  const prefix = before.trimStart();
  const expectedTarget = importText.slice(1).replaceAll('\\ ', ' ');
  const isParsed = (text: string) =>
    parseInstructions({ text: prefix + text + after, bom: false }).imports.some(
      (parsed) => parsed.span.start === prefix.length + text.indexOf('@') && parsed.target === expectedTarget,
    );
  return { span, text: [importText, ` ${importText}`, `${importText} `].find(isParsed) ?? ` ${importText} ` };
}

/** Lists the `.md` files in `directory`, without recursion. */
export function listMarkdownFiles({ host: { fs, paths } }: Project, directory: string): string[] {
  return (fs.readDirectory(directory) ?? [])
    .filter(({ name, kind }) => name.endsWith('.md') && kind !== 'directory')
    .map(({ name }) => paths.joinName(directory, name))
    .sort();
}

/** Replaces `span` with an import of each Markdown file in `directory`. */
export function importMarkdownFiles(
  project: Project,
  { path }: LoadedProjectFile,
  span: Span,
  directory: string,
): Fix[] {
  const targets = listMarkdownFiles(project, directory).filter((target) => target !== path);
  if (targets.length === 0 || targets.length > MAX_IMPORTED_FILES) return [];
  const text = targets.map((target) => formatImport(project.host, path, target)).join(' ');
  return [
    {
      title: `Import its ${formatCount(targets.length, 'Markdown file')}`,
      changes: editFile(path, { span, text }),
      isSafe: false,
      isResolved: createLoadCheck(targets[0]!),
    },
  ];
}

/** Replaces the import at `span` with a code span that contains `name`. */
export function replaceImportWithName(title: string, { path }: LoadedProjectFile, span: Span, name: string): Fix {
  return { title, changes: editFile(path, { span, text: `\`${name}\`` }), mayUnload: () => true };
}

/** Returns whether the line at `span` contains a negation, as in "Do not open (@a.md)". */
export function isInNegatedSentence({ document }: LoadedProjectFile, span: Span): boolean {
  const { before, after } = getSurroundingText(document.source, span);
  return hasCue(`${before} ${after}`, 'negation');
}
