// The pattern syntax of the data files: a regular expression over normalized text, with three additions.
// `word+` matches the word's inflections, `~` matches up to four words, and `{name}` inserts a macro.
import { memoizeByWord } from '../common/memoize-by-word.ts';
import { memoizeOnce } from '../common/memoize.ts';
import macros from './data/topics/macros.json' with { type: 'json' };
import { createLiteralTest } from './required-literals.ts';

const MACROS: Readonly<Record<string, string>> = macros;
const WORD_GAP = '(?:(?!insteadof )[^ ,;:]+ ){0,4}?';

export function expandMacros(pattern: string): string {
  return pattern.replace(/\{([a-z]+)\}/g, (_, name: string) => `(?:${removeCaptures(MACROS[name]!)})`);
}

function removeCaptures(pattern: string): string {
  return pattern.replace(/\((?!\?)/g, '(?:');
}

function expandInflections(word: string): string {
  return word.endsWith('e') ? `${word.slice(0, -1)}(?:e|es|ed|ing)` : `${word}(?:s|es|${word.at(-1)}?(?:ed|ing))?`;
}

export interface Pattern {
  /** Matches whole words, with the space before them. It has the `g` flag. */
  getRegExp: () => RegExp;
  test: (text: string) => boolean;
  /** True for every text that matches and for few others. It compiles no regular expression. */
  hasLiterals: (text: string) => boolean;
}

function createRegExp(pattern: string): RegExp {
  const source = pattern
    .replace(/([a-z]{2,})\+/g, (_, word: string) => expandInflections(word))
    .replaceAll('~ ', WORD_GAP)
    .replaceAll('(?<value>', '(');
  return new RegExp(` (?<! non )(?:${source})(?= )`, 'g');
}

/** Compiles a pattern on its first use. Its groups keep their numbers. */
export function compilePattern(pattern: string): Pattern {
  const getRegExp = memoizeOnce(() => createRegExp(expandMacros(pattern)));
  const getLiteralTest = memoizeOnce(() => createLiteralTest(expandMacros(pattern)));
  const hasLiterals = (text: string) => getLiteralTest()(text);
  return { getRegExp, hasLiterals, test: (text) => hasLiterals(text) && text.search(getRegExp()) >= 0 };
}

/** Compiles a pattern in which only the `value` groups capture. */
export function compilePhrasing(pattern: string): Pattern {
  return compilePattern(removeCaptures(pattern));
}

/** Returns a key that the inflections of an English word share. */
export const getStem = memoizeByWord((word) =>
  word.replace(/(?<=..)(?:ies|ied|ings?|ed|es|s|e|y)$/, '').replace(/(?<=..)s+$|(?<=.)([^aeiou])\1$/, '$1'),
);
