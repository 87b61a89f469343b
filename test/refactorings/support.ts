import { expect } from 'vitest';
import { getOutline } from '../../server/src/analysis/file-directives.ts';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { getSectionMoves } from '../../server/src/fixes/move-section.ts';
import { createMemoryTree } from '../support/memory.ts';

/** Returns the moves for the section with `title` in the file `name`. */
export function getMoves(files, name, title) {
  const fixture = createMemoryTree(files);
  const project = fixture.project();
  const file = project.getFile(fixture.at(name));
  const section = getOutline(file.document).sections.find((candidate) => candidate.title === title);
  const fixes = getSectionMoves(project, file, section);

  /** Returns the move whose title contains `titlePart`, for `input` if the user enters one. */
  function find(titlePart, input?) {
    const fix = fixes.find((candidate) => candidate.title.includes(titlePart));
    expect(fix, `“${titlePart}” among: ${fixes.map((candidate) => candidate.title).join('; ')}`).toBeDefined();
    return input === undefined ? fix : fix.input.createFix(input);
  }

  return {
    /** The short titles of the moves that need no input. */
    titles: fixes.filter(({ changes }) => changes.length > 0).map((fix) => fix.title.replace(/(?:, where| \().*/, '')),
    find,
    apply(titlePart, input?) {
      const fix = find(titlePart, input);
      fixture.apply(fix.changes);
      const { launch } = fixture.project();
      return { ...fixture, fix, launch, loaded: (readFile?) => getLoadedFiles(fixture, readFile) };
    },
  };
}

/** Returns the files in context at launch, or after reading `readFile`. */
export function getLoadedFiles(fixture, readFile?) {
  const { loaded } = resolveContext(fixture.project().launch, readFile && fixture.at(readFile));
  return loaded.map(({ path }) => fixture.relative(path));
}
