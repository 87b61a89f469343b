// Decides which directories and file types a section is about. A path that is only cited or mentioned is not a scope.
import type { Span } from '../common/span.ts';
import { getFileLanguage, getNamedLanguage, HAN_CHARACTER, hasCue, splitPhrases, TOOLS } from './vocabulary.ts';

export interface NamedScope {
  /** Without a leading `./` or a trailing slash. None is inside another. */
  directories: string[];
  /** Without the first dot, as in `ts` and `test.ts`. */
  extensions: string[];
}

type DirectoryTest = (relativePath: string) => boolean;

const NO_SCOPE: NamedScope = { directories: [], extensions: [] };
const MAX_LINE_LENGTH = 2000;
const MAX_PATH_LENGTH = 200;
/** A section that names more directories is an overview. */
const MAX_DIRECTORIES = 2;

/**
 * Returns the scope of the section at `span`, from the first of these that applies: the paths or the language in its
 * heading; a scope that its first sentence states; the paths in its body, if the first sentence and at least half of
 * all sentences name one; a directory that its heading is named after.
 * `isDirectory` tells a directory with a space, such as `my docs/`, from a command, such as `ls docs/`.
 */
export function findNamedScope(text: string, span: Span, isDirectory: DirectoryTest = () => false): NamedScope {
  const { heading, sentences } = splitSection(text.slice(span.start, span.end));
  // An instruction about everything outside a directory must not load only inside it.
  if ([heading, ...sentences].some(refersToOutside)) return NO_SCOPE;

  const headingScope = findPaths(heading, isDirectory);
  if (hasPaths(headingScope)) return mergeScopes([headingScope]);
  const languageExtensions = findLanguageExtensions(heading);
  if (languageExtensions.length > 0) return { directories: [], extensions: languageExtensions };

  const statements = sentences.filter((sentence) => !CITATION.test(sentence));
  const scopes = statements.map((sentence) => findPaths(CONDITION.exec(sentence)?.[0] ?? sentence, isDirectory));
  const openingScope = scopes[0] ?? NO_SCOPE;
  if (hasPaths(openingScope) && SCOPE_STATEMENT.test(statements[0]!)) return mergeScopes([openingScope]);
  const bodyScope = mergeScopes(scopes);
  if (bodyScope.directories.length > MAX_DIRECTORIES) return NO_SCOPE;
  if (hasPaths(openingScope) && scopes.filter(hasPaths).length * 2 >= scopes.length) return bodyScope;
  return { directories: bodyScope.directories.filter((path) => isNamedAfter(heading, path)), extensions: [] };
}

const hasPaths = ({ directories, extensions }: NamedScope) => directories.length + extensions.length > 0;

/** Splits a section into its heading and the sentences of its body. Each code block counts as one empty sentence. */
function splitSection(section: string): { heading: string; sentences: string[] } {
  const lines = section.split('\n').map((line) => line.slice(0, MAX_LINE_LENGTH).trim());
  const hasHeading = lines[0]!.startsWith('#') || /^(?:=+|-+)$/.test(lines[1] ?? '');
  const heading = hasHeading ? lines.shift()!.replace(/^#+/, '') : '';
  const sentences: string[] = [];
  let isInFence = false;
  for (const line of lines) {
    if (/^(?:```|~~~)/.test(line)) {
      isInFence = !isInFence;
      if (isInFence) sentences.push('');
    } else if (!isInFence && !line.startsWith('#')) {
      sentences.push(...line.split(/(?<=[.!?;])\s+|(?<=[。；])/).filter((sentence) => /\p{L}/u.test(sentence)));
    }
  }
  return { heading, sentences };
}

function mergeScopes(scopes: readonly NamedScope[]): NamedScope {
  const directories = new Set(scopes.flatMap((scope) => scope.directories));
  const hasAncestor = (path: string) =>
    [...path.matchAll(/\//g)].some(({ index }) => directories.has(path.slice(0, index)));
  return {
    directories: [...directories].filter((path) => !hasAncestor(path)),
    extensions: [...new Set(scopes.flatMap((scope) => scope.extensions))],
  };
}

/** A sentence that points to further reading. */
const CITATION =
  /(?:^\W*|[,(—:] ?|\b(?:also|please|first) )(?:see|read|refer to|consult|veja|leia|consulte|zie|lees)\b|\b(?:documented|documentation|described|explained|details|examples?)(?: are| is| lives)? (?:in|under|at)\b|参[见阅考]|[详请]见/i;
/** An opening condition, which decides when the sentence applies whatever paths follow it. */
const CONDITION = /^\W*(?:before|after|when|whenever|if) .*?, /i;
/** A sentence that states the scope of what follows. */
const SCOPE_STATEMENT =
  /\b(?:(?:these|this section|the following)\b.{0,30}\bappl(?:y|ies)|when (?:editing|working|changing|modifying))\b.{0,30}[`*/]/i;
const PATH_IN_CHINESE_TEXT = /(?<=[\u4e00-\u9fff])(?:[\w.-]{1,60}\/){1,8}(?=[\u4e00-\u9fff])/g;
const MARKDOWN_LINK = /\[[^[\]]{0,300}\]\([^()]{0,300}\)/g;

/** Returns the directories and file types in `sentence`. Links, commands and single files do not count. */
function findPaths(sentence: string, isDirectory: DirectoryTest): NamedScope {
  const directories: string[] = [];
  const extensions: string[] = [];
  const tokens = sentence
    .replace(MARKDOWN_LINK, ' ')
    .replace(PATH_IN_CHINESE_TEXT, ' $& ')
    .matchAll(/`([^`]+)`|[^\s`"'()[\]|，。、：；]+/g);
  for (const [token, code] of tokens) {
    if (token.length > MAX_PATH_LENGTH) continue;
    const path = (code ?? token.replace(/^\*\*(?=\w)|(?<=[\w/])[.,;:]+$|(?<=\w)\*\*$/g, '')).replace(/^\.\//, '');
    const directory = parseDirectory(path, code !== undefined);
    if (directory && (!path.includes(' ') || isDirectory(directory))) directories.push(directory);
    if (!path.includes(' ')) extensions.push(...parseExtensions(path));
  }
  return { directories, extensions };
}

/** Returns the fixed directory of a directory path or a glob. Outside code, `and/or` is not a path. */
function parseDirectory(path: string, isCode: boolean): string | undefined {
  if (!/^\.?[\p{L}\w][\p{L}\w. -]*\//u.test(path) || !(isCode || /\/$|\*/.test(path))) return undefined;
  const isFile = /^[^*]*\.(?:\w+|\*)$/.test(path);
  const segments = path.replace(/\/$/, '').split('/');
  const variableIndex = segments.findIndex((segment) => /[*{<$]/.test(segment));
  const fixedSegments = variableIndex < 0 ? segments : segments.slice(0, variableIndex);
  const isForeign = fixedSegments.some((segment) => /^(?:\.\.|node_modules)$|\.(?:com|org|io|dev)$/.test(segment));
  // `docs/{name}` is as likely a branch name as a path.
  const isTemplate = variableIndex === 1 && !segments[1]!.includes('*');
  return isFile || isForeign || isTemplate ? undefined : fixedSegments.join('/');
}

/** Parses `.ts`, `*.ts`, `*.test.ts` and `*.{ts,tsx}`. */
function parseExtensions(path: string): string[] {
  const [, infix = '', single, list] = /(?:^|\*((?:\.\w+)*)|\*\w*)\.(?:(\w+)|\{([\w,]+)\})$/.exec(path) ?? [];
  return ((single ?? list)?.split(',') ?? [])
    .filter((extension) => path.includes('*') || getFileLanguage(`.${extension}`))
    .map((extension) => `${infix}.${extension}`.slice(1));
}

function findLanguageExtensions(heading: string): string[] {
  const extensionsByName = new Map(Object.entries(TOOLS.typesByName));
  const languages = new Map(Object.entries(TOOLS.languages));
  const words =
    heading
      .replace(/\bGo\b/, 'golang')
      .toLowerCase()
      .match(/\w[\w#+]*/g) ?? [];
  const extensions = words.flatMap((word) =>
    splitPhrases(extensionsByName.get(word) ?? languages.get(getNamedLanguage(word) ?? '')?.extensions),
  );
  // "SQL safety" is about queries in other languages, and "App shell" is not about a language.
  const isAmbiguous = extensions.some((extension) => extension === 'sql' || extension === 'sh');
  return isAmbiguous && getSubjectWords(heading).length > 1 ? [] : [...new Set(extensions)];
}

const GENERIC_HEADING_WORD =
  /^(?:the|rule|convention|guideline|style|code|note|layer|package|module|script|directory)$/;

function getSingularWords(text: string): string[] {
  return (text.toLowerCase().match(/\p{L}+/gu) ?? []).map((word) => word.replace(/s$/, ''));
}

function getSubjectWords(heading: string): string[] {
  return getSingularWords(heading).filter((word) => !GENERIC_HEADING_WORD.test(word));
}

/** Whether `heading` has no subject other than the last segment of `directory`, as "API rules" for `src/api`. */
function isNamedAfter(heading: string, directory: string): boolean {
  const subjectWords = getSubjectWords(heading);
  const nameWords = getSingularWords(directory.split('/').at(-1)!);
  // "Workflow" is rarely about `.github/workflows`.
  return (
    !directory.startsWith('.') && subjectWords.length > 0 && subjectWords.every((word) => nameWords.includes(word))
  );
}

/** Whether a word such as "outside" precedes a path, or in Chinese follows it. */
function refersToOutside(sentence: string): boolean {
  const fragments = sentence.split(/[!-~]{1,100}\/[!-~]{0,100}/).map((fragment) => fragment.trim());
  return fragments.some(
    (fragment, index) =>
      (index < fragments.length - 1 && hasCue(fragment.split(' ').slice(-3).join(' '), 'outside')) ||
      (index > 0 && HAN_CHARACTER.test(fragment.charAt(0)) && hasCue(fragment.slice(0, 5), 'outside')),
  );
}
