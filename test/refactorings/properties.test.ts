import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readEditableText, applyToOverlay, previewFix } from '../../server/src/fixes/fix.ts';
import { getSectionMoves } from '../../server/src/fixes/move-section.ts';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { getOutline } from '../../server/src/analysis/file-directives.ts';
import { createOverlayHost } from '../../server/src/vfs/overlay.ts';
import { reopenProject } from '../../server/src/workspace/project.ts';
import { createMemoryTree } from '../support/memory.ts';

/** Each `%` becomes a word of its own, so that it can be counted afterwards. */
const BLOCKS = [
  '## %',
  '## API',
  '### % 中文',
  '%\n---',
  'Mind `src/` %.',
  'Mind `*.ts` %.',
  '- %\n  - % [%](docs/b.md)',
  '% @docs/a.md',
  '![%](../pic.png)',
  '```\n# % @docs/b.md\n```',
  '<!-- % -->',
  '| % | % |\n| - | - |',
  '> %',
];
const documents = fc
  .tuple(
    fc.array(fc.constantFrom(...BLOCKS), { maxLength: 12 }),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\n'),
  )
  .map(([blocks, lineEnding, last]) => {
    let words = 0;
    return (['## First', ...blocks].join('\n\n') + last)
      .replaceAll('%', () => `w${words++}w`)
      .replaceAll('\n', lineEnding);
  });

const findWords = (text) => text.match(/w\d+w/g) ?? [];
const getBody = (text) => text.replace(/^---\r?\n[^]*?---/, '').replace(/The section ".*|“.*”一节.*/g, '');
const findLinks = (text, file) =>
  [...text.matchAll(/w\]\((.*?)\)/g)].map(([, target]) => path.resolve(path.dirname(file), target));

describe.each(['ws/CLAUDE.md', 'ws/api/CLAUDE.md'])('any move out of %s', (name) => {
  it('loses no word, overwrites no file, keeps links and imports, and states the true saving', async () => {
    const files = [
      'src/a.ts',
      'docs/a.md',
      'docs/b.md',
      '.claude/rules/api.md',
      '.claude/skills/api/SKILL.md',
      'CLAUDE.md',
    ];
    const fixture = createMemoryTree(
      Object.fromEntries(files.flatMap((file) => [`ws/${file}`, `ws/api/${file}`]).map((file) => [file, 'Old.\n'])),
    );
    const [base, from] = [fixture.project(), fixture.at(name)];
    const countLaunchLines = ({ launch }) =>
      resolveContext(launch).loaded.reduce((sum, { text }) => sum + text.split('\n').length, 0);

    await fc.assert(
      fc.property(documents, fc.nat(), fc.boolean(), (text, sectionSeed, bom) => {
        const project = reopenProject(base, createOverlayHost(base.host, new Map([[from, { text, bom }]])));
        const projectFile = project.getFile(from);
        const { sections } = getOutline(projectFile.document);
        const section = sections[sectionSeed % sections.length];
        const parent =
          section.level === 3
            ? sections.findLast((other) => other.level === 2 && other.span.start < section.span.start)
            : undefined;
        const expected = findWords(`${text} ${parent?.title}`).sort();
        const fixes = getSectionMoves(project, projectFile, section).filter(({ changes }) => changes.length > 0);
        expect(fixes.length).toBeGreaterThan(0);

        for (const fix of fixes) {
          const host = applyToOverlay(project.host, fix.changes);
          const texts = fix.changes.map((change) => [readEditableText(host, change.path), change.path]);
          expect(texts.flatMap(([content]) => findWords(getBody(content))).sort()).toEqual(expected);
          expect(texts.flatMap(([content, file]) => findLinks(content, file)).sort()).toEqual(
            findLinks(text, from).sort(),
          );
          for (const { kind, path: file } of fix.changes)
            expect(project.host.fs.getKind(file)).toBe(kind === 'create' ? undefined : 'file');

          const after = previewFix(project, fix);
          const imported = path.join(path.dirname(from), 'docs/a.md');
          if (!fix.title.includes('skill'))
            expect(Boolean(after.getFile(imported))).toBe(Boolean(project.getFile(imported)));
          const [, verb, lines = 0] = /(saves|gains) (\d+) line/.exec(fix.title) ?? [];
          expect(countLaunchLines(after)).toBe(countLaunchLines(project) + (verb === 'saves' ? -lines : +lines));
        }
      }),
    );
  });
});
