import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatFrontMatter } from '../../server/src/fixes/front-matter.ts';
import { parseFrontMatter } from '../../server/src/syntax/front-matter.ts';

test('Claude Code reads back every value that is written', async () => {
  const fragment = fc.constantFrom(
    '---',
    '-',
    ': ',
    ' #',
    '"',
    "'",
    '\\',
    '\n',
    '*',
    '[',
    '!',
    ' ',
    'true',
    '1',
    '中',
    'a',
  );
  const value = fc.array(fragment, { minLength: 1 }).map((fragments) => fragments.join(''));
  await fc.assert(
    fc.property(
      value,
      fc.array(value, { minLength: 1 }),
      fc.constantFrom('\n', '\r\n'),
      (description, paths, lineEnding) => {
        const { fields } = parseFrontMatter(formatFrontMatter({ description, paths }, lineEnding));
        expect(fields.map(({ strings }) => strings.map((string) => string.value))).toEqual([[description], paths]);
      },
    ),
  );
});
