// Finds directory trees and dependency lists, which Claude can read from the repository.
import { measureDisplayWidth } from '../common/display-width.ts';
import type { Span } from '../common/span.ts';
import { getBlocksInSpan, getBlockText, type Outline } from '../syntax/outline.ts';
import { hasCue } from './vocabulary.ts';

export interface DerivableContent {
  kind: 'tree' | 'dependencies';
  span: Span;
  /** The base names of a tree's entries, or the names of the dependencies. */
  names: string[];
}

const MIN_TREE_ENTRIES = 12;
const MIN_DEPENDENCIES = 8;
/** Longer notes tell what the repository cannot. Both limits are averages, in columns. */
const MAX_TREE_NOTE_LENGTH = 25;
const MAX_DEPENDENCY_LINE_LENGTH = 80;
const MAX_LINE_LENGTH = 300;
const MIN_MATCHING_SHARE = 0.7;

const TREE_ENTRY = /^[\s│├└─┬|`+\\-]{0,120}([\w.@[\]()<>{}*$/-]{1,120})(?:\s+(\S.*))?$/;
/** A name with a version. A bare 0.15 is more often a weight than a version. */
const VERSIONED_PACKAGE =
  /^[\s"`*]{0,12}[@\w][\w./-]{0,80}["`*]{0,3}(?:@|\s{0,3}[:=(]\s{0,3}"?|\s|[=>~]=)[\^~>=v]{0,2}(?!(?<![\^~=v@])0\.\d+(?![\d.]))\d+\.[\dx]/;
/** A name in code or bold, or a plain name that stands alone or before a separator. */
const PACKAGE_NAME =
  /^(?:(?:`|\*\*)[@a-z][\w./-]{0,80}(?:`|\*\*).{0,60}|[@a-z][\w./-]{0,80}(?:(?::| [-–—(]).{0,60})?|[A-Z][\w.-]{0,40})$/;

function matchesMost<Item>(items: readonly Item[], minCount: number, test: (item: Item) => boolean): boolean {
  return items.filter(test).length >= Math.max(minCount, items.length * MIN_MATCHING_SHARE);
}

/** Returns the base names of the entries, or undefined if `lines` are not a tree. */
function parseTree(lines: readonly string[]): string[] | undefined {
  const entries = lines.filter((line) => /\w/.test(line)).map((line) => TREE_ENTRY.exec(line));
  const paths = entries.map((entry) => entry?.[1] ?? '');
  const noteLength = entries.reduce((sum, entry) => sum + measureDisplayWidth(entry?.[2] ?? ''), 0);
  // A placeholder such as `<feature>/` states a convention, which the repository does not show.
  const isTree =
    !paths.some((path) => /<\w/.test(path)) &&
    matchesMost(paths, MIN_TREE_ENTRIES, (path) => /\/$|\.\w+$/.test(path)) &&
    paths.filter((path) => path.endsWith('/')).length >= 2 &&
    noteLength < entries.length * MAX_TREE_NOTE_LENGTH;
  return isTree ? paths.flatMap((path) => path.split('/').findLast((segment) => /\w/.test(segment)) ?? []) : undefined;
}

/** Returns the package names, or undefined if `lines` are not a dependency list. */
function parseDependencies(lines: readonly string[], isTitled: boolean): string[] | undefined {
  const isPackage = (line: string) => VERSIONED_PACKAGE.test(line) || (isTitled && PACKAGE_NAME.test(line));
  if (!matchesMost(lines, MIN_DEPENDENCIES, isPackage)) return undefined;
  const names = [...new Set(lines.flatMap((line) => /@?\w[\w./-]*/.exec(line)?.[0] ?? []))];
  const isBrief = lines.join('').length <= lines.length * MAX_DEPENDENCY_LINE_LENGTH;
  return isBrief && names.length >= lines.length * MIN_MATCHING_SHARE ? names : undefined;
}

function findDerivableBlocks(outline: Outline): DerivableContent[] {
  const contents: DerivableContent[] = [];
  for (const [index, block] of outline.blocks.entries()) {
    const allLines =
      block.kind === 'code' || block.kind === 'paragraph' ? getBlockText(outline, block).split('\n') : [];
    if (allLines.length < MIN_DEPENDENCIES) continue;
    const lines = allLines.map((line) => line.slice(0, MAX_LINE_LENGTH).trimEnd());
    const treeNames = parseTree(lines);
    const names = treeNames ?? parseDependencies(lines, false);
    const previous = contents.at(-1);
    // Blank lines split an indented tree into several blocks.
    if (
      treeNames &&
      block.indent > 0 &&
      previous?.kind === 'tree' &&
      previous.span.end === outline.blocks[index - 1]!.span.end
    ) {
      previous.span = { start: previous.span.start, end: block.span.end };
      for (const name of treeNames) previous.names.push(name);
    } else if (names) contents.push({ kind: treeNames ? 'tree' : 'dependencies', span: block.span, names });
  }
  return contents;
}

function findDependencyLists(outline: Outline): DerivableContent[] {
  return outline.sections.flatMap(({ title, span }, index) => {
    const ownSpan = { start: span.start, end: outline.sections[index + 1]?.span.start ?? span.end };
    const entries = getBlocksInSpan(outline, ownSpan).filter(
      ({ kind, header }) => kind === 'item' || (kind === 'row' && !header),
    );
    if (entries.length < MIN_DEPENDENCIES) return [];
    const lines = entries.map((block) =>
      getBlockText(outline, block)
        .slice(0, MAX_LINE_LENGTH)
        .replace(/\s?\|\s?/g, ' ')
        .trim(),
    );
    const names = parseDependencies(lines, hasCue(title, 'dependencies'));
    return names
      ? { kind: 'dependencies', span: { start: entries[0]!.span.start, end: entries.at(-1)!.span.end }, names }
      : [];
  });
}

export function findDerivableContent(outline: Outline): DerivableContent[] {
  return [...findDerivableBlocks(outline), ...findDependencyLists(outline)].sort((a, b) => a.span.start - b.span.start);
}
