import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { lintProject, getFindingFixes } from '../../server/src/lint/runner.ts';
import { previewFix } from '../../server/src/fixes/fix.ts';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { createMemoryTree } from '../support/memory.ts';
import { checkRule } from './check.ts';

const CODE = 'import-not-found';
const COMMENT = `<!-- effective-context-ignore ${CODE} -->`;
const RULE = 'ws/.claude/rules/a.md';

test.each([
  `${COMMENT}\n@a.md\n«@b.md»\n`,
  `${COMMENT}\n\n@a.md @b.md\n\n«@c.md»\n`,
  `${COMMENT}\n- One\n  - @a.md\n- «@b.md»\n`,
  `«@a.md»\n\n<!-- effective-context-ignore conflict, ${CODE}: made by the build -->\n@b.md\n`,
  `${COMMENT}\nNothing here.\n\n«@a.md»\n`,
  '<!-- effective-context-ignore import-ignored -->\n«@a.md»\n',
  `«@a.md» ${COMMENT}\n`,
  `<!-- effective-context-ignore ${CODE} "@b.md": generated -->\n- «@a.md»\n\n- @b.md\n\n«@b.md»\n`,
  `<!-- effective-context-ignore ${CODE}: the "build" writes it -->\n@a.md\n`,
  `\`\`\`\n${COMMENT}\n\`\`\`\n«@a.md»\n`,
])('a comment suppresses one line, and only if it is not sent: %j', (text) => {
  checkRule(CODE, { 'ws/CLAUDE.md': text });
});

test.each([
  '  # effective-context-ignore pattern-matches-nothing\n  - ./a/**\n  - «./b/**»',
  '  - «./a/**»\n  - ./b/** # effective-context-ignore pattern-matches-nothing\n  - «./c/**»',
])('in front matter a # comment does it: %j', (items) => {
  checkRule('pattern-matches-nothing', { [RULE]: `---\npaths:\n${items}\n---\nText.\n` });
});

test('a finding about a whole file is suppressed from anywhere in it', () => {
  checkRule('rule-always-loads', {
    [RULE]: '---\nglobs: "*.ts"\n---\nText.\n\n<!-- effective-context-ignore rule-always-loads -->\n',
  });
});

test('the first line of a file with a byte order bom can be suppressed', () => {
  expect(checkRule(CODE, { 'ws/CLAUDE.md': '\uFEFF«@a.md»\n' }).fix('Ignore').findings).toEqual([]);
});

const FRONT_MATTER = fc.constantFrom(
  '',
  '---\npaths:\n  - "*.ts"\n  - ./src/**\n---\n',
  '---\npaths: ["*.ts", "./a/**"]\n---\n\n',
  '---\npaths: >\n  *.ts,\n  ./a/**\n---\n',
  '---\nglobs: *.ts\n---\n',
  '\n---\npaths: "*.ts"\n---\n',
);
const LINE = fc.constantFrom(
  ...['', '', 'Text 中文 🙂', '# Title @gone.md', '===', '---', '@gone.md', 'See (@../../b.md).', '@../../c.md'],
  ...['- item', '- @gone.md', '  - @lost.md', '1. @gone.md', '\t@gone.md', '> @gone.md', '| @gone.md |'],
  ...['```', '<div>', '</div>', '<!-- note -->', '<!--', '-->', '**bold', 'end** @../../c.md', '`span'],
);

test('the fix that suppresses a finding changes nothing that loads', async () => {
  const fixture = createMemoryTree({ 'ws/a.ts': '', 'ws/b.md': 'B', 'ws/c.md': 'C', [RULE]: '' });
  // Claude Code turns CRLF into LF in a file that it takes a comment out of.
  const getLoadedTexts = ({ launch }) =>
    ['a.ts', 'a.py'].map((name) =>
      resolveContext(launch, fixture.at(`ws/${name}`)).loaded.map(({ path, when, text }) => [
        path,
        when,
        text.replaceAll('\r\n', '\n'),
      ]),
    );
  const countFindings = (code, project) => lintProject(project).filter((finding) => finding.code === code).length;
  let suppressedCount = 0;
  const encoding = fc.tuple(fc.constantFrom('', '\uFEFF'), fc.constantFrom('\n', '\r\n'));
  await fc.assert(
    fc.property(
      FRONT_MATTER,
      fc.array(LINE, { minLength: 1, maxLength: 8 }),
      encoding,
      (frontMatter, lines, [bom, lineEnding]) => {
        fixture.write(RULE, bom + (frontMatter + lines.join('\n')).replaceAll('\n', lineEnding));
        const project = fixture.project();
        for (const finding of lintProject(project)) {
          const fix = getFindingFixes(finding).find(({ title }) => title.startsWith('Ignore this'));
          if (!fix) continue;
          const after = previewFix(project, fix);
          expect(getLoadedTexts(after)).toEqual(getLoadedTexts(project));
          expect(countFindings(finding.code, after)).toBeLessThan(countFindings(finding.code, project));
          suppressedCount += 1;
        }
      },
    ),
  );
  expect(suppressedCount).toBeGreaterThan(100);
});

/** Each `%` becomes an import of a different missing file. */
const BLOCK = fc.constantFrom(
  '| A | B |\n| - | - |\n| % | b |\n| c | % |\n| % | d |',
  `A | B\n- | -\n${'a | b\n'.repeat(30)}% | c`,
  '- a\n  - %\n    - %\n  - b\n- %',
  '1. %\n\n   More %\n\n2. b\n   * %\n\n3. %',
  '- a\n\n  | A |\n  | - |\n  | % |',
  '> a\n> %\n> - %',
  'First line\nsecond % line\n%',
  'Title %\n===',
  'Text:\n* %\n* %',
  '## %',
);

test('the fix suppresses exactly its finding, and keeps the rendered structure', async () => {
  const render = (text) => marked.parse(text).replace(/<!--.*?-->|\s/g, '');
  const getTargets = (project) =>
    lintProject(project)
      .filter(({ code }) => code === CODE)
      .map(({ path, span }) => project.getFile(path).document.source.slice(span.start, span.end));
  const blockLists = fc.array(BLOCK, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(blockLists, fc.constantFrom('\n', '\r\n'), fc.nat(), (blocks, lineEnding, findingSeed) => {
      let importCount = 0;
      const text = blocks
        .join('\n\n')
        .replaceAll('%', () => `@missing${importCount++}.md`)
        .replaceAll('\n', lineEnding);
      const fixture = createMemoryTree({ 'ws/CLAUDE.md': text });
      const project = fixture.project();
      const findings = lintProject(project).filter(({ code }) => code === CODE);
      const index = findingSeed % findings.length;
      const expectedTargets = getTargets(project).toSpliced(index, 1);

      fixture.apply(getFindingFixes(findings[index]).find(({ title }) => title.startsWith('Ignore this')).changes);
      expect(render(fixture.read('ws/CLAUDE.md'))).toBe(render(text));
      expect(getTargets(fixture.project())).toEqual(expectedTargets);
    }),
  );
});
