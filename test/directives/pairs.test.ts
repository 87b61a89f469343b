import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createPrecedenceSentence } from '../../server/src/directives/precedence.ts';
import { normalizeIdioms, normalizeText } from '../../server/src/directives/language.ts';
import { compilePhrasing, expandMacros } from '../../server/src/directives/patterns.ts';
import { createLiteralTest } from '../../server/src/directives/required-literals.ts';
import { getAllTopics } from '../../server/src/directives/topics.ts';
import { GRAMMAR, hasCue } from '../../server/src/directives/vocabulary.ts';
import { getConflicts } from './support.ts';

const formatPairs = (pairs) => pairs.map(({ a, b }) => JSON.stringify([a, b])).join('\n');

it('finds the required literals of a phrasing in every text that it matches', () => {
  const pairs = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', 'everyday.json'), 'utf8'));
  const texts = pairs.flatMap(({ a, b }) => [a, b]).map((text) => normalizeIdioms(normalizeText(text)));
  const phrasings = getAllTopics().flatMap(({ positions }) => Object.values(positions).flat());
  const sources = [
    ...phrasings.flatMap((phrasing) => phrasing.replace('NOT ', '').split(/ & !?/)),
    ...GRAMMAR.rewrites.map(([source]) => source),
  ];
  const rejected = sources.flatMap((source) => {
    const [hasLiterals, regExp] = [createLiteralTest(expandMacros(source)), compilePhrasing(source).getRegExp()];
    return texts.filter((text) => text.search(regExp) >= 0 && !hasLiterals(text)).map((text) => [source, text]);
  });
  expect(rejected).toEqual([]);
});

describe.each(['everyday.json', 'tuning.json'])('the model-labelled pairs of %s', (name) => {
  const pairs = JSON.parse(readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8'));
  const reported = pairs.filter(({ a, b }) => getConflicts(a, b).length > 0);
  const expected = pairs.filter((pair) => pair.conflict);
  const truePositives = reported.filter((pair) => pair.conflict);

  it(`reach 95% precision (${truePositives.length} of ${reported.length})`, () => {
    const falsePositives = reported.filter((pair) => !pair.conflict);
    expect(truePositives.length / reported.length, formatPairs(falsePositives)).toBeGreaterThanOrEqual(0.95);
  });

  it(`reach 75% recall (${truePositives.length} of ${expected.length})`, () => {
    const misses = expected.filter((pair) => !truePositives.includes(pair));
    expect(truePositives.length / expected.length, formatPairs(misses)).toBeGreaterThanOrEqual(0.75);
  });

  it('give the same results with CRLF line endings', () => {
    const toCrlf = (text) => text.replace(/\r?\n/g, '\r\n');
    expect(pairs.filter(({ a, b }) => getConflicts(toCrlf(a), toCrlf(b)).length > 0)).toEqual(reported);
  });

  it.each(['a', 'b'])('lose the conflict on a topic when side %s states its precedence', (side) => {
    // Two statements of precedence cancel each other.
    for (const pair of truePositives.filter(({ a, b }) => !hasCue(`${a} ${b}`, 'precedence'))) {
      const [conflict] = getConflicts(pair.a, pair.b);
      const { end } = conflict[side].directive.block.span;
      const sentence = createPrecedenceSentence(conflict[side], side === 'a' ? '1.md' : '0.md');
      const edited = { ...pair, [side]: `${pair[side].slice(0, end)}\n${sentence}${pair[side].slice(end)}` };
      expect(
        getConflicts(edited.a, edited.b).map(({ topic }) => topic),
        edited[side],
      ).not.toContain(conflict.topic);
    }
  });
});
