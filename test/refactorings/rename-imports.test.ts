import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { getImportRenameEdits } from '../../server/src/fixes/rename-imports.ts';
import { checkRule } from '../lint/check.ts';
import { createMemoryTree } from '../support/memory.ts';
import { getLoadedFiles } from './support.ts';

const ROOT = 'ws/CLAUDE.md';
const TARGETS = { 'ws/README': 'Read me.', 'ws/docs/a.md': 'A.', 'ws/docs/b.md': 'B.', 'ws/docs-old/a.md': 'Old.' };

/** Applies the edits for one rename, without the rename itself. */
function editForRename(files, oldName, newName) {
  const fixture = createMemoryTree({ ...TARGETS, ...files });
  const renames = [{ oldPath: fixture.at(oldName), newPath: fixture.at(newName) }];
  fixture.apply(getImportRenameEdits(fixture.project(), renames));
  return fixture;
}

describe('a rename', () => {
  it.each([
    ['See @README for more.', 'README', 'README.md', 'See @README.md for more.'],
    ['@./docs/a.md#part', 'docs/a.md', 'guide/my a.md', '@./guide/my\\ a.md#part'],
    ['- @docs/a.md\r\n- @docs/b.md @docs-old/a.md', 'docs', 'x', '- @x/a.md\r\n- @x/b.md @docs-old/a.md'],
    ['See @docs/a.md.', 'docs/a.md', 'docs/a.txt', 'See @docs/a.txt .'],
    ['@docs/a.md', 'docs/a.md', 'docs/A.md', '@docs/A.md'],
    ['@docs/a.md @gone.md @docs', 'CLAUDE.md', '.claude/CLAUDE.md', '@../docs/a.md @gone.md @docs'],
    ['`@docs/a.md`\n\n<!-- @docs/a.md -->', 'docs', 'x', '`@docs/a.md`\n\n<!-- @docs/a.md -->'],
  ])('in %j of %s to %s gives %j', (text, oldName, newName, expectedText) => {
    expect(editForRename({ [ROOT]: text }, `ws/${oldName}`, `ws/${newName}`).read(ROOT)).toBe(expectedText);
  });

  it('of a directory updates only the imports that leave it', () => {
    const files = { [ROOT]: '@docs/a.md', 'ws/docs/a.md': '@b.md @../README' };
    expect(editForRename(files, 'ws/docs', 'ws/x/y').read('ws/docs/a.md')).toBe('@b.md @../../README');
  });

  it('keeps home and absolute paths in their style', () => {
    const name = 'home/.claude/CLAUDE.md';
    const files = { [name]: '@~/notes/a.md @${ROOT}/home/notes/a.md', 'home/notes/a.md': 'A.' };
    const { read, collapse } = editForRename(files, 'home/notes', 'home/x');
    expect(collapse(read(name))).toBe('@~/x/a.md @${ROOT}/home/x/a.md');
  });

  it('edits a symlinked file once, and understands paths through a symlink', () => {
    const files = { [ROOT]: { link: 'AGENTS.md' }, 'ws/AGENTS.md': '@docs/a.md', alias: { link: 'ws' } };
    expect(editForRename(files, 'alias/docs', 'alias/x/y').read('ws/AGENTS.md')).toBe('@x/y/a.md');
  });

  it('outside the editor is reported for a conventional name without an extension', () => {
    const text = 'See «@README», «@docs/CONTRIBUTING» and «@Makefile». Ask @TODO or @readme.';
    expect(checkRule('import-not-found', { [ROOT]: text }).findings).toHaveLength(3);
  });

  it("does not edit a dependency's file", () => {
    const name = 'ws/node_modules/x/CLAUDE.md';
    expect(editForRename({ [name]: '@../../README' }, 'ws/README', 'ws/README.md').read(name)).toBe('@../../README');
  });

  it('of any imported file or directory keeps the same files loaded', async () => {
    const files = {
      [ROOT]: 'See @a/x.md.\n',
      'ws/a/x.md': '- @b/y.md\n- @../z.md\n',
      'ws/a/b/y.md': '@../../z.md',
      'ws/z.md': 'Z',
    };
    const oldNames = fc.constantFrom('ws/a', 'ws/a/b', 'ws/a/x.md', 'ws/a/b/y.md', 'ws/z.md');
    const segments = fc.array(fc.constantFrom('new', 'my dir', '.hidden', '中文', '(x)'), {
      minLength: 1,
      maxLength: 3,
    });
    await fc.assert(
      fc.property(oldNames, segments, (oldName, newSegments) => {
        const newName = `ws/${newSegments.join('/')}${oldName.endsWith('.md') ? '.md' : ''}`;
        const rename = (name) => (`${name}/`.startsWith(`${oldName}/`) ? newName + name.slice(oldName.length) : name);
        const { read } = editForRename(files, oldName, newName);
        const names = Object.keys(files);
        const renamed = createMemoryTree(Object.fromEntries(names.map((name) => [rename(name), read(name)])));
        expect(getLoadedFiles(renamed)).toEqual(names.map(rename));
      }),
    );
  });
});
