import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { pickFields } from '../../server/src/claude-code/transcripts/json-fields.ts';

const PATHS = ['a', 'b.a', 'b.ab.b', 'ab', 'ab.a'];

/** The reference implementation, on a parsed value. */
function pickValue(value, keyPath = '') {
  if (typeof value === 'string') return PATHS.includes(keyPath) ? value : null;
  if (typeof value !== 'object' || value === null) return value;
  if (keyPath && !PATHS.some((path) => `${path}.`.startsWith(`${keyPath}.`))) return null;
  if (Array.isArray(value)) return value.map((item) => pickValue(item, keyPath));
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, pickValue(item, keyPath ? `${keyPath}.${key}` : key)]),
  );
}

const text = fc.string({ unit: fc.constantFrom(...'\\"{}[],: a\n你😀') });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    text,
    fc.integer(),
    fc.boolean(),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('object'),
  ),
  object: fc.dictionary(fc.constantFrom('a', 'b', 'ab', 'c', '"'), tie('value'), { noNullPrototype: true }),
}));

it('picks the same fields wherever the bytes are split', async () => {
  const picker = pickFields(PATHS, 1_000_000);
  await fc.assert(
    fc.property(object, fc.integer({ min: 1, max: 9 }), (value, size) => {
      const bytes = Buffer.from(JSON.stringify(value));
      for (let offset = 0; offset < bytes.length; offset += size) picker.write(bytes.subarray(offset, offset + size));
      expect(picker.end()).toEqual(pickValue(value));
    }),
  );
});

it('counts only picked bytes against the limit', () => {
  const picker = pickFields(['a'], 30);
  picker.write(Buffer.from(JSON.stringify({ a: 'x'.repeat(100) })));
  expect(picker.end).toThrow('too long');
  picker.write(Buffer.from(JSON.stringify({ b: 'x'.repeat(100), c: Array(100).fill(1), a: 'x' })));
  expect(picker.end()).toEqual({ b: null, c: null, a: 'x' });
});
