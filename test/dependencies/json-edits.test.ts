import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { addJsonItems, removeJsonItems, setJsonValue } from '../../server/src/syntax/json-edits.ts';
import { createGlobMatcher } from '../../server/src/syntax/glob-matcher.ts';
import { applyEdits } from '../../server/src/common/edits.ts';
import { createDirectoryPattern } from '../../server/src/workspace/packages.ts';

const KEY = 'claudeMdExcludes';
const addItems = (text, items) => applyEdits(text, addJsonItems(text, [KEY], items));
const removeItems = (text, items) => applyEdits(text, removeJsonItems(text, [KEY], items));

const items = fc.uniqueArray(fc.oneof(fc.constantFrom('a', 'b', 'c'), fc.string({ unit: 'binary' })), { maxLength: 4 });
const others = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 3 });
const settings = fc
  .record({
    before: others,
    list: fc.option(items, { nil: undefined }),
    after: others,
    indent: fc.constantFrom('', '  ', '    ', '\t'),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    ending: fc.constantFrom('', '\n', '\n\n'),
  })
  .map(({ before, list, after, indent, lineEnd, ending }) => {
    const text = JSON.stringify({ ...before, [KEY]: list, ...after }, undefined, indent) + ending;
    return { text: text.replaceAll('\n', lineEnd), list: list ?? [], indent, lineEnd, ending };
  });

it('adds the missing items with one insertion, and is idempotent', async () => {
  await fc.assert(
    fc.property(settings, items, ({ text, list }, added) => {
      const edits = addJsonItems(text, [KEY], added);
      const after = applyEdits(text, edits);
      expect(edits.every(({ span }) => span.start === span.end) && edits.length <= 1).toBe(true);
      const expected = added.length > 0 && { [KEY]: [...new Set([...list, ...added])] };
      expect(JSON.parse(after)).toEqual({ ...JSON.parse(text), ...expected });
      expect(addItems(after, added)).toBe(after);
    }),
  );
});

it("writes in the file's own indentation and line ends", async () => {
  await fc.assert(
    fc.property(settings, items, ({ text, indent, lineEnd, ending }, added) => {
      fc.pre(text.trim().includes('\n'));
      const after = addItems(text, added);
      expect(after).toBe((JSON.stringify(JSON.parse(after), undefined, indent) + ending).replaceAll('\n', lineEnd));
    }),
  );
});

it('removes any items and keeps the rest', async () => {
  await fc.assert(
    fc.property(settings, items, ({ text, list }, removed) => {
      const expected = list.length > 0 && { [KEY]: list.filter((item) => !removed.includes(item)) };
      expect(JSON.parse(removeItems(text, removed))).toEqual({ ...JSON.parse(text), ...expected });
    }),
  );
});

it('restores the same bytes when added items are removed', async () => {
  await fc.assert(
    fc.property(settings, items, ({ text, list }, added) => {
      fc.pre(text.includes(KEY));
      const newItems = added.filter((item) => !list.includes(item));
      expect(removeItems(addItems(text, newItems), newItems)).toBe(text);
    }),
  );
});

it('sets a nested value and nothing else', async () => {
  await fc.assert(
    fc.property(settings, fc.string(), items, ({ text }, name, value) => {
      const after = applyEdits(text, [setJsonValue(text, ['kept', name], value)]);
      expect(JSON.parse(after)).toEqual({ ...JSON.parse(text), kept: { [name]: value } });
    }),
  );
});

it.each([
  ['a blank file', ' \r\n', '{\r\n  "claudeMdExcludes": [\r\n    "x"\r\n  ]\r\n}\r\n'],
  ['a list on one line', '{\n  "claudeMdExcludes": ["a"]\n}', '{\n  "claudeMdExcludes": ["a", "x"]\n}'],
  [
    'the last of a repeated key',
    '{"claudeMdExcludes":["x"],"claudeMdExcludes":[]}',
    '{"claudeMdExcludes":["x"],"claudeMdExcludes":["x"]}',
  ],
  [
    'numbers as written',
    '{"a":1.0,"b":12345678901234567890}',
    '{"a":1.0,"b":12345678901234567890, "claudeMdExcludes": ["x"]}',
  ],
])('handles %s', (_, before, after) => {
  expect(addItems(before, ['x'])).toBe(after);
});

it('writes any directory name as a glob that matches it, and not its sibling', async () => {
  const name = fc.string({
    unit: fc.constantFrom(...'a1 .,-_!@#$%^&*()[]{}+=|;:\'"`~?<>é中😀'),
    minLength: 1,
    maxLength: 8,
  });
  await fc.assert(
    fc.property(name, (directory) => {
      fc.pre(!/^\.\.?$/.test(directory));
      const matches = createGlobMatcher(createDirectoryPattern('app', directory));
      expect([matches(`/ws/app/${directory}/CLAUDE.md`), matches(`/ws/app/${directory}z/CLAUDE.md`)]).toEqual([
        true,
        false,
      ]);
    }),
  );
});
