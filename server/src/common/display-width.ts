import { eastAsianWidth } from 'get-east-asian-width';
import { memoizeOnce } from './memoize.ts';

/** Matches a character that may not occupy exactly one column. The ranges are Latin letters and punctuation. */
const NOT_SINGLE_COLUMN = /[^ -~\u00a0-\u00ac\u00ae-\u024f\u2010-\u2027\u2190-\u21ff]/;
/** Matches a character that may join its neighbour. The ranges add symbols, Greek, Cyrillic, kana, Han and Hangul syllables. */
const JOINING_CHARACTER =
  /[^\t\n -\u02ff\u0370-\u0482\u2010-\u2027\u2190-\u2bff\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]/;
const ZERO_WIDTH = /[\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u;
const EMOJI = /\p{Emoji_Presentation}|\ufe0f/u;

const getSegmenter = memoizeOnce(() => new Intl.Segmenter());

/** The segmenter is slow to initialize and to run, so it is used only if a grapheme can have several code units. */
function splitGraphemes(text: string): string[] {
  if (!JOINING_CHARACTER.test(text)) return text.split('');
  return Array.from(getSegmenter().segment(text), ({ segment }) => segment);
}

function measureGrapheme(grapheme: string): number {
  if (!NOT_SINGLE_COLUMN.test(grapheme)) return grapheme.length;
  return EMOJI.test(grapheme) ? 2 : [...grapheme].reduce(addCodePointWidth, 0);
}

function addCodePointWidth(sum: number, character: string): number {
  return ZERO_WIDTH.test(character) ? sum : sum + eastAsianWidth(character.codePointAt(0) ?? 0);
}

/** Returns the number of terminal columns that `text` occupies. */
export function measureDisplayWidth(text: string): number {
  if (!NOT_SINGLE_COLUMN.test(text)) return text.length;
  return splitGraphemes(text).reduce((sum, grapheme) => sum + measureGrapheme(grapheme), 0);
}

/** Returns the longest prefix of `text` that occupies at most `maxWidth` columns. */
export function sliceToDisplayWidth(text: string, maxWidth: number): string {
  if (!NOT_SINGLE_COLUMN.test(text)) return text.slice(0, maxWidth);
  let [prefix, width] = ['', 0];
  for (const grapheme of splitGraphemes(text)) {
    width += measureGrapheme(grapheme);
    if (width > maxWidth) break;
    prefix += grapheme;
  }
  return prefix;
}
