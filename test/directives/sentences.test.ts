import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findDerivableContent } from '../../server/src/directives/derivable.ts';
import { findEnforcement } from '../../server/src/directives/enforcement.ts';
import { findLongProcedures } from '../../server/src/directives/procedures.ts';
import { parseDirectives } from '../../server/src/directives/sentences.ts';
import { findReferences } from '../../server/src/directives/references.ts';
import { findNamedScope } from '../../server/src/directives/section-scope.ts';
import { findVagueDirectives } from '../../server/src/directives/vague.ts';
import { parseOutline } from '../../server/src/syntax/outline.ts';
import { getConflicts, getDirectives, createOutline, sliceSpan } from './support.ts';

const getTexts = (text) => getDirectives(text).map((directive) => directive.text);
const FRAGMENTS = [
  '\n',
  '\n',
  '\n\n',
  '# ',
  '- ',
  '  ',
  '1. ',
  '```',
  '> ',
  '|',
  '---',
  '`',
  '"',
  '**',
  ':',
  ', ',
  '. ',
  '(',
  'Use ',
  'never ',
  'npm ',
  'tabs ',
  'for ',
  'unless ',
  'or ',
  '80 ',
  'src/a.ts',
  '不要',
  '时',
  'constructor ',
  'overrides ',
];
const markdown = fc
  .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...FRAGMENTS) }, fc.string()), { maxLength: 60, size: 'max' })
  .map((fragments) => fragments.join(''));

describe('the outline', () => {
  it('has each kind of block', () => {
    const text =
      '# A #\ntext\nmore\n\n- one\n  wrapped\n  1. two\n\n~~~\n# no\n~~~\n> quote\n\n| a |\n|---|\n| b |\n\nB\n--\n\n    code';
    expect(createOutline(text).blocks.map((block) => [block.kind, sliceSpan(text, block.content)])).toEqual([
      ['heading', 'A'],
      ['paragraph', 'text\nmore'],
      ['item', 'one\n  wrapped'],
      ['item', 'two'],
      ['code', '# no'],
      ['quote', ' quote'],
      ['row', '| a |'],
      ['row', '| b |'],
      ['heading', 'B'],
      ['code', 'code'],
    ]);
  });

  it('ends a section at the next heading of the same or a higher level', () => {
    const text = '# A\n## B\nb\n### C\n## D\n# E';
    expect(createOutline(text).sections.map(({ span }) => sliceSpan(text, span))).toEqual([
      '# A\n## B\nb\n### C\n## D\n',
      '## B\nb\n### C\n',
      '### C\n',
      '## D\n',
      '# E',
    ]);
  });

  it('leaves out skipped text', () => {
    const text = '---\n# no\n---\nUse pnpm. <!-- Use npm. -->';
    const outline = parseOutline(text, [
      { start: text.indexOf('<'), end: text.length },
      { start: 0, end: 12 },
    ]);
    expect(outline.sections).toEqual([]);
    expect(parseDirectives(outline).map(({ span }) => sliceSpan(text, span))).toEqual(['Use pnpm.']);
  });

  it('ends after 500,000 characters', () => {
    expect(createOutline('# abcdefg\n'.repeat(60_000)).sections).toHaveLength(50_000);
  });

  it('keeps blocks in order and inside the text', async () => {
    await fc.assert(
      fc.property(markdown, (text) => {
        const offsets = createOutline(text).blocks.flatMap(({ span, content }) => [
          span.start,
          content.start,
          content.end,
          span.end,
        ]);
        expect([...offsets, text.length]).toEqual([...offsets, text.length].sort((a, b) => a - b));
      }),
    );
  });
});

describe('directives', () => {
  it('are single sentences, joined across wrapped lines', () => {
    expect(
      getTexts(
        'This is a shop. Always run the\ntests, e.g. before a push. Never edit `a. b`.\n\n使用 pnpm。不要提交。',
      ),
    ).toEqual(['Always run the tests, e.g. before a push.', 'Never edit `a. b`.', '使用 pnpm。', '不要提交。']);
  });

  it('include table rows with a verb and the items of a list of rules', () => {
    expect(getTexts('| Job | Tool |\n|-|-|\n| Tests | Use Vitest |\n\n## Conventions\n- Small functions')).toEqual([
      '| Tests | Use Vitest |',
      'Small functions',
    ]);
  });

  it.each([
    '```\nUse npm.\n```',
    '> Use npm.',
    '"Use npm."',
    'Example: use npm.',
    '## Examples\n- Use npm.',
    'For example:\n- Use npm.',
    'Should we use npm?',
  ])('leave out %j', (text) => {
    expect(getTexts(text)).toEqual([]);
  });

  it('include an imperative with a listed verb', () => {
    expect(getTexts('Send a key with every charge. Charges are final.')).toEqual(['Send a key with every charge.']);
  });

  it('end at 10,000 in one file', () => {
    expect(getDirectives('Use npm. '.repeat(10_050))).toHaveLength(10_000);
  });

  it('start after the description', () => {
    const text = '# Shop\nIt sells hats.\n\nUse pnpm. Never push.';
    expect(parseDirectives(createOutline(text))[0].text).toBe('Use pnpm.');
  });

  it('are the same with CRLF line ends', async () => {
    await fc.assert(
      fc.property(markdown, (text) => {
        expect(getTexts(text.replaceAll('\n', '\r\n'))).toEqual(getTexts(text));
      }),
    );
  });

  it('can be analyzed for any text', async () => {
    await fc.assert(
      fc.property(markdown, markdown, (a, b) => {
        expect(getDirectives(a)).toEqual(expect.arrayContaining(findVagueDirectives(getDirectives(a))));
        for (const { targets } of getDirectives(a).flatMap((directive) => findEnforcement(directive) ?? []))
          for (const { written } of targets) expect(a.replace(/\s+/g, ' ')).toContain(written.replace(/\s+/g, ' '));
        for (const { name, span } of findReferences(createOutline(a))) expect(sliceSpan(a, span)).toBe(name);
        findDerivableContent(createOutline(a));
        findLongProcedures(createOutline(a));
        findNamedScope(a, { start: 0, end: a.length });
        for (const conflict of getConflicts(a, b)) expect(conflict.a.directive).not.toBe(conflict.b.directive);
      }),
    );
  });
});
