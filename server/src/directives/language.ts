// Converts a sentence to normalized text: lower-case English tokens with one space before and after each.
import { memoizeByWord } from '../common/memoize-by-word.ts';
import { memoizeWeak, memoizeOnce } from '../common/memoize.ts';
import type { Outline } from '../syntax/outline.ts';
import { compilePattern, type Pattern } from './patterns.ts';
import { ENGLISH, GRAMMAR, HAN_CHARACTER, invertTable, joinAlternatives, LANGUAGES } from './vocabulary.ts';
import type { Language, PhraseTable } from './vocabulary.ts';

type Rewrite = [pattern: Pick<Pattern, 'getRegExp' | 'hasLiterals'>, replacement: string];

const PUNCTUATION: Readonly<Record<string, string>> = {
  '，': ',',
  '、': 'or',
  '；': ';',
  '：': ':',
  '（': '(',
  '）': ')',
  '—': ';',
  '–': ';',
  '→': ';',
  '|': ':',
  '+': 'and',
  '❌': 'never',
  '⛔': 'never',
};
const TOKEN =
  /(?:@|\*?\.|@\/)?\w+(?:(?:['./]|(?<=[./]\w*)-|-(?=[\w-]{1,40}[./]\w))\w+)*(?:\+\+|[/#])?|@\/|[\u4e00-\u9fff]+|[,;:()?&，、；：（）—–→|+❌⛔]/g;
const FIRST_HAN_CODE = 0x4e00;
const MAX_LANGUAGE_SAMPLE_LENGTH = 2000;
/** A keystroke parses every sentence of its file again, so normalized sentences are cached by their text. */
const MAX_CACHED_SENTENCES = 3000;

const getCodeSpanAliases = memoizeOnce(() => invertTable(GRAMMAR.codeSpans));

/** Removes the punctuation and the function words of a code span, which would otherwise read as grammar. */
function normalizeCodeSpan(code: string): string {
  const words = code.replace(/\b(no|not|never|if)[- ](?!verify)/gi, '$1_').replace(/[,;:()?&|+]/g, ' ');
  return ` ${getCodeSpanAliases().get(code) ?? words} `;
}

function removeMarkup(text: string): string {
  return text
    .replaceAll('🚫', '❌')
    .replace(/ > ?(?=\d)/g, ' more than ')
    .replace(/(?<=\b(?:a|an|or|with) )❌/g, '')
    .replace(/\bno-(\w+)-(?=\w)/g, 'no_$1_')
    .replace(/\b(feat|fix|chore|-by):(?![*_])/gi, '$1')
    .replace(/`([^`]*)`/g, (_, code: string) => normalizeCodeSpan(code))
    .replace(/~~[^~]*~~|\]\([^()]*\)|<[^<>]*>|https?:\S+|\b_(?!_)|(?<!_)_\b|['’]s\b(?<!\b(?:it|that|there)..)/gi, ' ')
    .replace(/["“][^"”]{0,40}\b(?:use|never|always|not|don't)\b[^"”]*["”]/gi, ' quotation ');
}

/** Returns `text` in lower case and without accents. */
function foldText(text: string): string {
  const lowerCase = text.toLowerCase().replaceAll('’', "'");
  return /[à-ÿ]/.test(lowerCase) ? lowerCase.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lowerCase;
}

/** Returns the words of `text` at a fraction of the cost of its tokens. Markup and punctuation are ignored. */
export function extractWords(text: string): string[] {
  return foldText(text).match(/[a-z][a-z\d]*|[\u4e00-\u9fff]+/g) ?? [];
}

function tokenize(text: string): string[] {
  const plain = removeMarkup(text)
    .replace(/(?<=\w |^\W*)Go\b(?! (?:to|with|ahead|straight|through|for|into)\b)/g, 'golang')
    .replace(/ --? /g, ' ; ');
  return (foldText(plain).match(TOKEN) ?? []).map((token) => (token.length === 1 && PUNCTUATION[token]) || token);
}

/** Returns a function that replaces each phrase of `table` by its key, the longest phrase first. */
const getReplacer = memoizeWeak((table: PhraseTable) => {
  const replacements = invertTable(table);
  const alternatives = joinAlternatives(replacements.keys());
  const pattern = new RegExp(HAN_CHARACTER.test(alternatives) ? alternatives : ` (?:${alternatives})(?= )`, 'g');
  return (text: string) =>
    text.replace(pattern, (phrase) => ` ${replacements.get(phrase.trimStart())} `).replace(/ {2,}/g, ' ');
});

const getTranslationRewrites = memoizeWeak(({ rewrites }: Language) =>
  rewrites.map(([source, replacement]): Rewrite => {
    const regExp = new RegExp(source!, 'g');
    return [{ getRegExp: () => regExp, hasLiterals: () => true }, replacement!];
  }),
);

const getGrammarRewrites = memoizeOnce(() =>
  GRAMMAR.rewrites.map(([pattern, replacement]): Rewrite => [compilePattern(pattern!), replacement!]),
);

function applyRewrites(text: string, rewrites: readonly Rewrite[]): string {
  let result = text;
  for (const [pattern, replacement] of rewrites) {
    if (pattern.hasLiterals(result))
      result = result.replace(pattern.getRegExp(), ` ${replacement} `).replace(/ {2,}/g, ' ');
  }
  return result;
}

/** A language's markers are its listed ones and the long words of its glossary. A listed marker has priority. */
const getLanguagesByMarker = memoizeOnce(() => {
  const languagesByMarker = new Map<string, Language>();
  const languages = Object.values<Language>(LANGUAGES);
  for (const language of languages) {
    const words =
      Object.values(language.glossary)
        .join(', ')
        .match(/(?<=, )[a-z]{6,}(?=,)/g) ?? [];
    for (const word of words) languagesByMarker.set(word, language);
  }
  for (const language of languages)
    for (const word of language.markers.split(' ')) languagesByMarker.set(word, language);
  return languagesByMarker;
});

/** Returns the language with the most marker words in `tokens`, or undefined if there are none. */
export function detectLanguage(tokens: readonly string[]): Language | undefined {
  const languagesByMarker = getLanguagesByMarker();
  const counts = new Map<Language, number>();
  let best: Language | undefined;
  for (const token of tokens) {
    const language = token.charCodeAt(0) >= FIRST_HAN_CODE ? LANGUAGES.zh : languagesByMarker.get(token);
    if (!language) continue;
    const count = (counts.get(language) ?? 0) + (language === LANGUAGES.zh ? token.length : 1);
    counts.set(language, count);
    if (!best || count > counts.get(best)!) best = language;
  }
  return best;
}

export const detectFileLanguage = memoizeWeak(
  (outline: Outline): Language =>
    detectLanguage(extractWords(outline.maskedText.trimStart().slice(0, MAX_LANGUAGE_SAMPLE_LENGTH))) ?? ENGLISH,
);

export function detectSentenceLanguage(text: string, outline: Outline): Language {
  return detectLanguage(tokenize(text)) ?? detectFileLanguage(outline);
}

/** Tokenizes `text` and translates it word by word. The language of `outline` applies if `text` has no marker word. */
export function normalizeText(text: string, outline?: Outline): string {
  // The key is a copy with a leading space, because a substring would retain its version of the whole file.
  return getNormalizer(outline ? detectFileLanguage(outline) : ENGLISH)(` ${text}`);
}

const getNormalizer = memoizeWeak((fileLanguage: Language) =>
  memoizeByWord((key) => translateText(key.slice(1), fileLanguage), MAX_CACHED_SENTENCES),
);

function translateText(text: string, fileLanguage: Language): string {
  const tokens = tokenize(text);
  const language = detectLanguage(tokens) ?? fileLanguage;
  const joined = ` ${tokens.join(' ')} `;
  const english =
    language === ENGLISH
      ? joined
      : getReplacer(language.glossary)(applyRewrites(joined, getTranslationRewrites(language)));
  return getReplacer(GRAMMAR.synonyms)(english);
}

/**
 * Rewrites the idioms of normalized text to `always`, `never`, `avoid` and `may`. Adds the token `gated` for "unless
 * the user asks" and `unprompted` for "without asking".
 */
export const normalizeIdioms = memoizeByWord((text) => applyRewrites(text, getGrammarRewrites()), MAX_CACHED_SENTENCES);
