import * as fc from 'fast-check';
import { Lexer, walkTokens } from 'marked';
import { expect, test } from 'vitest';
import { escapeControlCharacters } from '../../server/src/common/strings.ts';
import { convertToPlainText, escapeMarkdown, formatCodeSpan } from '../../server/src/format/markdown.ts';

const PIECES = [
  ...'\\`*_[]()<>!&~|$@#+=-:/.1a \n\t',
  'https://a.invalid',
  'www.a.invalid',
  'a@b.invalid',
  '```',
  '    ',
  '<img src=x>',
];
const texts = fc.array(fc.constantFrom(...PIECES), { minLength: 1 }).map((pieces) => pieces.join(''));

function getTokenTypes(markdown) {
  const types = new Set();
  walkTokens(Lexer.lex(markdown), ({ type }) => void types.add(type));
  return [...types].filter((type) => !['paragraph', 'text', 'escape', 'space'].includes(type));
}

test('escaped text is only text to Markdown', async () => {
  await fc.assert(fc.property(texts, (text) => void expect(getTokenTypes(escapeMarkdown(text))).toEqual([])));
});

test('quoted text is one code span, with no icon in it', async () => {
  await fc.assert(
    fc.property(texts, (text) => {
      expect(getTokenTypes(formatCodeSpan(text))).toEqual(['codespan']);
      expect(formatCodeSpan(text)).not.toContain('$(');
    }),
  );
});

test('conversion to plain text restores escaped and quoted text', async () => {
  await fc.assert(
    fc.property(texts, (text) => {
      const expected = escapeControlCharacters(text);
      const plainText = convertToPlainText(`**${escapeMarkdown(text)}** ${formatCodeSpan(text)}`);
      expect(plainText.replaceAll('\u200b', '')).toBe(`${expected.trimStart()} ${expected}`);
    }),
  );
});
