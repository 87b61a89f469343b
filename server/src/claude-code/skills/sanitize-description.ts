import { stripVTControlCharacters } from 'node:util';
import { memoizeOnce } from '../../common/memoize.ts';

const INVISIBLE_CHARACTERS = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]+/gu;
const JOINER_OR_SELECTOR = /\u200c|\u200d|\ufe0f|\u{e007f}/u;
/** Emoji sequences, and joiners within a word in Arabic or an Indic script. As a literal, it would delay every start. */
const getMeaningfulSequence = memoizeOnce(
  () => new RegExp(String.raw`(\p{RGI_Emoji}|(?<=[\p{Script=Arabic}\u0900-\u0dff])(?:\u200c|\u200d)(?=\p{L}))`, 'v'),
);

/** Returns `text` as the skill listing shows it: with a space for each run of invisible characters, and no tags. */
export function sanitizeDescription(text: string): string {
  const plainText = stripVTControlCharacters(text);
  // The parts at odd indexes are the captured sequences. The test avoids compiling the large emoji pattern.
  const parts = JOINER_OR_SELECTOR.test(plainText) ? plainText.split(getMeaningfulSequence()) : [plainText];
  return parts
    .map((part, index) => (index % 2 === 1 ? part : part.replace(INVISIBLE_CHARACTERS, ' ')))
    .join('')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
