import { isImportableExtension } from '../../claude-code/importable-extensions.ts';
import { resolveImportPath } from '../../claude-code/load-pass.ts';
import { hasSecretName } from '../../claude-code/secrets.ts';
import { countOccurrences, splitLines, type Range } from '../../common/line-index.ts';
import { getLineSpan } from '../../common/span.ts';
import { escapeControlCharacters, formatCount } from '../../common/strings.ts';
import type { SkillDefinition } from '../../model/context-definition.ts';
import type { Project } from '../../workspace/project.ts';
import { getSourceFiles } from '../../workspace/source-files.ts';
import type { Snapshot } from '../snapshot.ts';
import { findDefinitionFile } from './definition-files.ts';
import { getLineIndex, type PositionParams } from './positions.ts';
import { getPartialProject } from './projects.ts';

const MAX_ITEMS = 500;
const MAX_EXTENSIONS = 12;
const MAX_LINE_PREFIX_LENGTH = 1000;

interface Candidate {
  text: string;
  /** Defaults to `text`. */
  label?: string;
  isDirectory: boolean;
  detail?: string;
}

export interface Completion extends Candidate {
  label: string;
  range: Range;
}

interface Cursor {
  textBefore: string;
  linePrefix: string;
  lineSuffix: string;
}

/** `replacedText` ends at the cursor. */
type Candidates = { replacedText: string; items: Candidate[] } | undefined;

export function getCompletions(snapshot: Snapshot, { path, position }: PositionParams): Completion[] {
  const project = getPartialProject(snapshot, path);
  const file = project.getFile(path);
  const skill = findScopableSkill(project, path);
  const document = skill?.document ?? file?.document;
  if (!document) return [];
  const source = document.content.text;
  const lineIndex = getLineIndex(snapshot, path);
  const offset = lineIndex.getOffset(position);
  const line = getLineSpan(source, offset);
  const cursor = {
    textBefore: source.slice(0, offset),
    linePrefix: source.slice(line.start, offset).slice(-MAX_LINE_PREFIX_LENGTH),
    lineSuffix: source.slice(offset, line.end),
  };
  const isInFrontMatter = document.frontMatter
    ? offset <= document.frontMatter.yaml.end
    : isInUnclosedFrontMatter(source.slice(0, line.start));
  const baseDirectory = file && !skill ? file.result.directory : project.launch.cwd;
  const candidates = isInFrontMatter
    ? completePattern(project, baseDirectory, cursor)
    : file && completeImport(project, path, cursor.linePrefix);
  if (!candidates) return [];
  const range = lineIndex.getRange({ start: offset - candidates.replacedText.length, end: offset });
  return candidates.items
    .slice(0, MAX_ITEMS)
    .map(({ label, ...item }) => ({ ...item, range, label: escapeControlCharacters(label ?? item.text) }));
}

/** `paths` has no effect in a nested skill or in a plugin's. */
function findScopableSkill(project: Project, path: string): SkillDefinition | undefined {
  const result = findDefinitionFile(project, path)?.result;
  if (!result || !('definition' in result)) return undefined;
  const { definition } = result;
  const isScopable = definition.origin.layer !== 'nested' && !definition.origin.plugin;
  return definition.kind === 'skill' && isScopable ? definition : undefined;
}

/** Returns whether `previousLines` is an opening `---` and then only lines that look like YAML. */
function isInUnclosedFrontMatter(previousLines: string): boolean {
  const [opening, ...lines] = splitLines(previousLines);
  return opening?.trimEnd() === '---' && lines.every((line) => /^(?:$|[\s#-]|[\w-]+ *:)/.test(line));
}

/** Offers the entries that Claude Code can import, except secret files. */
function completeImport({ host: { fs, paths }, launch }: Project, path: string, linePrefix: string): Candidates {
  const target = /(?:^|\s)@((?:[^\s\\]|\\ )*)$/.exec(linePrefix)?.[1];
  if (target === undefined) return undefined;
  const prefix = getDirectoryPrefix(target);
  const directory = resolveImportPath(launch, fs.getRealPath(path) ?? path, prefix.replaceAll('\\ ', ' '));
  const items = (fs.readDirectory(directory) ?? []).slice(0, 5 * MAX_ITEMS).flatMap(({ name, kind }): Candidate[] => {
    const entryPath = paths.join(directory, name);
    const isDirectory = (kind === 'link' ? fs.getKind(entryPath) : kind) === 'directory';
    const isImportable = isDirectory
      ? name !== '.git'
      : isImportableExtension(paths.extname(name)) && entryPath !== path && !hasSecretName(`/${name}`);
    // Claude Code would parse these names as an anchor or as emphasis.
    if (!isImportable || /#|\*|^_.*_(?:\.|$)/.test(name)) return [];
    const dotSlash = prefix === '' && !/^[\w.-]/.test(name) ? './' : '';
    return [{ text: dotSlash + name.replaceAll(' ', '\\ ') + (isDirectory ? '/' : ''), isDirectory }];
  });
  if (/^(?:\.\.\/)*$/.test(prefix)) items.push({ text: '../', isDirectory: true });
  return { replacedText: target.slice(prefix.length), items };
}

/** Offers whole patterns for the subdirectories and file extensions below the typed directory. */
function completePattern(project: Project, baseDirectory: string, cursor: Cursor): Candidates {
  const { textBefore, linePrefix, lineSuffix } = cursor;
  const key = textBefore.match(/^[\w-]+(?= *:)/gm)?.at(-1);
  const value = /^(?:\s*-\s+|paths:\s+|\s+)(.*)$/.exec(linePrefix)?.[1];
  if (key !== 'paths' || value === undefined || /\{[^}]*$/.test(value)) return undefined;
  const currentItem = value.replace(/^\[\s*/, '').replace(/^(?:(?:"[^"]*"|'[^']*')\s*,?\s*)*/, '');
  const quote = /^["']/.exec(currentItem)?.[0] ?? '';
  const replacedText = currentItem.slice(quote.length).split(',').at(-1)!.trimStart();
  const startsScalar = quote === '' && (currentItem === replacedText || value.startsWith('['));
  const backslash = quote === '"' || startsScalar ? '\\\\' : '\\';
  const items = listPatterns(project, baseDirectory, getDirectoryPrefix(replacedText), backslash);
  // In an unquoted YAML scalar, a leading `*` is an alias, and other indicator characters are syntax too.
  const needsQuotes = (text: string) => startsScalar && /^[^\w/.]|[\\#:]/.test(text);
  // The quotes of later items come in pairs, so an odd count means that the open quote is closed.
  const closingQuote = quote !== '' && countOccurrences(lineSuffix, quote) % 2 === 0 ? quote : '';
  const addQuotes = (text: string) => (needsQuotes(text) ? `"${text}"` : text + closingQuote);
  return { replacedText, items: items.map((item) => ({ ...item, label: item.text, text: addQuotes(item.text) })) };
}

/** `backslash` is how the YAML scalar spells the glob escape character. */
function listPatterns(project: Project, baseDirectory: string, prefix: string, backslash: string): Candidate[] {
  const { fs, paths } = project.host;
  const literalPrefix = prefix.replace(/^!?\/?|\*\*\/$/g, '').replaceAll('\\', '');
  const entries = prefix.endsWith('**/') ? [] : (fs.readDirectory(paths.join(baseDirectory, literalPrefix)) ?? []);
  const directoryPatterns = entries
    .filter(({ name, kind }) => kind === 'directory' && !/^(?:\.git$|node_modules$|[#!])|[,"'{]/.test(name))
    .map(({ name }) => ({ text: `${prefix}${name.replace(/[[\]*?]/g, `${backslash}$&`)}/**`, isDirectory: true }));
  const files = getSourceFiles(project).listFiles(baseDirectory) ?? [];
  const filesByExtension = Map.groupBy(
    files.filter((path) => path.startsWith(literalPrefix)),
    (path) => /[^/](\.\w+)$/.exec(path)?.[1],
  );
  const extensionPatterns = [...filesByExtension]
    .filter(([extension]) => extension)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_EXTENSIONS)
    .map(([extension, { length }]) => ({
      text: `${prefix.replace(/\*\*\/$/, '')}**/*${extension}`,
      isDirectory: false,
      detail: formatCount(length, 'file'),
    }));
  return [...directoryPatterns, ...extensionPatterns];
}

function getDirectoryPrefix(text: string): string {
  return text.slice(0, text.lastIndexOf('/') + 1);
}
