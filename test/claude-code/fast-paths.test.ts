// Each function that skips work must return the result of the full computation.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import * as fc from 'fast-check';
import { eastAsianWidth } from 'get-east-asian-width';
import ignore from 'ignore';
import { expect, test, vi } from 'vitest';
import { compareNames } from '../../server/src/claude-code/skills/skill-files.ts';
import { measureDisplayWidth } from '../../server/src/common/display-width.ts';
import { MAX_NESTING } from '../../server/src/common/limits.ts';
import { createGitignoreMatcher, createGitignoreTester } from '../../server/src/syntax/glob-matcher.ts';
import { parseBody } from '../../server/src/syntax/markdown.ts';
import { findKeys, SECRETLINT_PREFIX } from '../../server/src/syntax/secret-keys.ts';
import { parseYamlFields } from '../../server/src/syntax/yaml-fields.ts';

const createTextArbitrary = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));
const MANY_RUNS = { numRuns: 10 * fc.readConfigureGlobal().numRuns };

test('compareNames orders names as the collator does', async () => {
  const name = createTextArbitrary([...'aAbBzZ019 _-:./é+'], 4);
  await fc.assert(
    fc.property(name, name, (a, b) => {
      expect(Math.sign(compareNames({ name: a }, { name: b }))).toBe(a.localeCompare(b, 'en'));
    }),
    MANY_RUNS,
  );
});

test('measureDisplayWidth equals the sum over the graphemes of the segmenter', async () => {
  const segmenter = new Intl.Segmenter();
  const measureCodePoint = (text) =>
    /[\p{Cc}\p{Cf}\p{Mn}\p{Me}]/u.test(text) ? 0 : eastAsianWidth(text.codePointAt(0));
  const measureSegment = ({ segment }) =>
    /\p{Emoji_Presentation}|\ufe0f/u.test(segment)
      ? 2
      : [...segment].reduce((sum, text) => sum + measureCodePoint(text), 0);
  const character = fc.oneof(
    fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code)),
    fc.constantFrom(...'a \n\r✅⭐❤\ufe0f\u200d\u0301👍🏽한字'),
  );
  await fc.assert(
    fc.property(fc.string({ unit: character, maxLength: 4 }), (text) => {
      expect(measureDisplayWidth(text)).toBe(
        [...segmenter.segment(text)].reduce((sum, item) => sum + measureSegment(item), 0),
      );
    }),
    MANY_RUNS,
  );
});

test('the gitignore matchers agree with `ignore` on all patterns', async () => {
  const patterns = fc.array(createTextArbitrary([...'aAb/*?.!# ', '**', '[ab]', '\\!'], 4), { maxLength: 6 });
  const path = fc.array(fc.constantFrom('a', 'A', 'b', 'ab', '.a', 'a.b', '!a'), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(patterns, path, fc.constantFrom('', '/'), fc.boolean(), (lines, segments, suffix, ignoreCase) => {
      const file = segments.join('/') + suffix;
      const { ignored, unignored } = ignore({ ignoreCase }).add(lines).test(file);
      expect(createGitignoreTester(lines, ignoreCase)(file)).toBe(ignored || unignored ? ignored : undefined);
      expect(createGitignoreMatcher(lines)(file)).toBe(ignore().add(lines).ignores(file));
    }),
    MANY_RUNS,
  );
});

test('parseBody finds the same imports and comments when it lexes the whole text', async () => {
  const markdown = createTextArbitrary(
    // prettier-ignore
    ['\n', '\n\n', '\n\n## ', '\n\n## ', ' ', '    ', '- ', '1. ', '> ', '```', '`', '*', '[', ']', '](x)', '<pre>', '</pre>',
      '<div>', '<!--', '-->', '<?', '?>', '---\n', ' @a.md', '@', 'word', '"'],
    20,
  );
  await fc.assert(
    fc.property(markdown, (start) => {
      const text = `${start}\n\n## End\n\n`;
      // `]:` could be a link definition, so nothing is skipped.
      const { text: fullText, ...expected } = parseBody(`${text}x]:`, 0, false);
      expect(parseBody(`${text}x];`, 0, false)).toEqual({ ...expected, text: fullText.replace(/:$/, ';') });
    }),
    MANY_RUNS,
  );
});

test.each(['[', '{', '- ', '? ', '-\t', '[a: ', '- ? '])(
  'parseYamlFields refuses %j nested too deeply',
  (indicator) => {
    expect(parseYamlFields(`${indicator.repeat(MAX_NESTING)}a`, 0)).toBeUndefined();
  },
);

test('SECRETLINT_PREFIX accepts every token of the secretlint rules that run', async () => {
  const matchAll = vi.spyOn(String.prototype, 'matchAll');
  const collectPatterns = (text) => {
    matchAll.mockClear();
    findKeys(text);
    return matchAll.mock.calls.map(([pattern]) => pattern);
  };
  const ownPatterns = collectPatterns('');
  const patterns = collectPatterns(`gsk_${'A'.repeat(52)}`).filter((pattern) => !ownPatterns.includes(pattern));
  matchAll.mockRestore();
  expect(patterns.length).toBeGreaterThan(rules.length / 2);
  for (const { source } of patterns) {
    const tokenSource = source.replace(/\(\?<?!.*?\)|\\b/g, '').replace(/\(\?<\w+>/g, '(');
    await fc.assert(
      fc.property(fc.stringMatching(new RegExp(`^(?:${tokenSource})$`)), (token) => SECRETLINT_PREFIX.test(token)),
    );
  }
});
