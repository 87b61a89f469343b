import * as fc from 'fast-check';
import ignore from 'ignore';
import picomatch from 'picomatch/posix';
import { describe, expect, test } from 'vitest';
import { parseInstructions } from '../../server/src/syntax/instruction-document.ts';
import { createPathPrefilter } from '../../server/src/syntax/glob-matcher.ts';
import { LineIndex } from '../../server/src/common/line-index.ts';
import { escapeControlCharacters, escapeControlCharactersInLines } from '../../server/src/common/strings.ts';

const createTextArbitrary = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
const parse = (text, bom = false) => parseInstructions({ text, bom });

const markdown = createTextArbitrary(
  // prettier-ignore
  ['\n', '\n', '\n\n', ' ', ' ', '    ', '\t', '- ', '1. ', '> ', '# ', '```', '`', '*', '_', '[', '](x)', ']: ', '<b>', '<!--', '-->',
    '---\n', 'paths: a\n', '@a.md', '@./b\\ c.md', '@', 'word', '规则', '😀', '\\', '&amp;'],
  30,
);

describe('parseInstructions', () => {
  test('accepts any text, and returns only spans inside it', async () => {
    await fc.assert(
      fc.property(fc.oneof(markdown, fc.string({ unit: 'binary' })), fc.boolean(), (text, bom) => {
        const { imports, comments, scope } = parse(text, bom);
        const spans = [...comments, ...[...imports, ...(scope?.patterns ?? [])].map(({ span }) => span)];
        return spans.every(({ start, end }) => 0 <= start && start <= end && end <= text.length);
      }),
    );
  });

  test('marks each import from its @, and each comment whole, with either line end', async () => {
    await fc.assert(
      fc.property(markdown, fc.constantFrom('\n', '\r\n'), (written, lineEnd) => {
        const text = written.replaceAll('\n', lineEnd);
        const { imports, comments } = parse(text);
        for (const { span, target } of imports) expect(text.slice(span.start, span.start + 2)).toBe(`@${target[0]}`);
        for (const { start, end } of comments) expect(text.slice(start, end)).toMatch(/^<!--[^]*-->$/);
      }),
    );
  });

  test('finds the same imports at the same positions with CRLF', async () => {
    const getPositions = (text) =>
      parse(text).imports.map(({ target, span }) => [target, new LineIndex(text).getPosition(span.start)]);
    await fc.assert(
      fc.property(
        markdown,
        (text) => void expect(getPositions(text.replaceAll('\n', '\r\n'))).toEqual(getPositions(text)),
      ),
    );
  });
});

test('the prefilter never rejects a path that a library would match', async () => {
  const pattern = createTextArbitrary(
    [...'aAb/*?.!|"\\ #', '**', './', '[ab]', '{a,b}', '(a|b)', '+(a)', '?(b)', '@(a)', '{', ')'],
    5,
  );
  const path = fc.array(fc.constantFrom('a', 'A', 'b', 'ab', '.a', 'a.b'), { minLength: 1, maxLength: 3 });
  const tryMatch = (match) => {
    try {
      return match();
    } catch {
      return false;
    }
  };
  let matchCount = 0;
  await fc.assert(
    fc.property(pattern, path, (glob, segments) => {
      const file = segments.join('/');
      const byGlob = tryMatch(() => picomatch(glob, { dot: true })(file));
      if (!byGlob && !tryMatch(() => ignore().add(glob).ignores(file))) return true;
      matchCount += 1;
      return createPathPrefilter([glob])(file.toLowerCase());
    }),
    { numRuns: 25 * fc.readConfigureGlobal().numRuns },
  );
  expect(matchCount).toBeGreaterThan(100);
});

test('offsets and positions convert back and forth', async () => {
  await fc.assert(
    fc.property(createTextArbitrary(['a', '😀', '\n', '\r\n', '\r', '\t'], 12), fc.nat(), (text, seed) => {
      const [lines, offset] = [new LineIndex(text), seed % (text.length + 1)];
      return lines.getOffset(lines.getPosition(offset)) === offset;
    }),
  );
});

test('no text reaches a terminal with a control character in it', async () => {
  await fc.assert(
    fc.property(createTextArbitrary([...'a\n\r\t\x1b\x07\x9b\u202e\u2066'], 12), (text) => {
      expect(escapeControlCharacters(text)).not.toMatch(/[\p{Cc}\u202e\u2066]/u);
      expect(escapeControlCharactersInLines(text).replace(/[\t\n]/g, '')).not.toMatch(/[\p{Cc}\u202e\u2066]/u);
    }),
  );
});
