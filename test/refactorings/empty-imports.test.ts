import { describe, expect, it } from 'vitest';
import { lintProject } from '../../server/src/lint/runner.ts';
import { checkRule } from '../lint/check.ts';
import { getMoves } from './support.ts';

const ROOT = 'ws/CLAUDE.md';
const IMPORTED = 'ws/docs/api.md';

describe('import-empty', () => {
  it.each(['', ' \r\n', '<!-- To do -->\n', '---\ntitle: API\n---\n'])('reports an import of %j', (text) => {
    const result = checkRule('import-empty', { [ROOT]: 'Hi.\r\n- «@docs/api.md»\r\n- Bye.\r\n', [IMPORTED]: text });
    expect(result.otherWarnings).toEqual([]);
    const { read, findings } = result.fix('Remove');
    expect([read(ROOT), findings]).toEqual(['Hi.\r\n- Bye.\r\n', []]);
  });

  it('keeps the sentence around a removed import', () => {
    const { read } = checkRule('import-empty', { [ROOT]: 'See «@docs/api.md».', [IMPORTED]: '' }).fix('Remove');
    expect(read(ROOT)).toBe('See `docs/api.md`.');
  });

  it('accepts content, and a git-ignored placeholder', () => {
    const files = { [ROOT]: '@docs/api.md @me.md', [IMPORTED]: 'A.', 'ws/me.md': '', 'ws/.gitignore': 'me.md\n' };
    expect(checkRule('import-empty', files).findings).toEqual([]);
  });
});

describe("a move of an imported file's only section", () => {
  const SECTION = '## API\n\nMind `src/api/`.\n';
  const move = (files, titlePart = 'a rule') =>
    getMoves({ 'ws/src/api/a.ts': '', [IMPORTED]: SECTION, ...files }, IMPORTED, 'API').apply(titlePart);

  it.each([
    ['Hi.\n\n@docs/api.md\n', 'a rule', 'Hi.\n\n'],
    ['Hi.\n\n- @docs/api.md\n- Bye.\n', 'a skill', 'Hi.\n\n- Bye.\n'],
    ['See @docs/api.md for more.', 'a rule', 'See `.claude/rules/api.md` for more.'],
    ['@docs/api.md', 'a rule', ''],
  ])('removes the import from %j', (text, titlePart, expectedText) => {
    const { fix, read, project } = move({ [ROOT]: text }, titlePart);
    expect([read(ROOT), lintProject(project())]).toEqual([expectedText, []]);
    expect(fix.note).toContain('import is removed');
  });

  it('removes it from each importer, and the import of an importer that becomes empty', () => {
    const nested = 'ws/src/CLAUDE.md';
    const files = { [ROOT]: 'Hi.\n@index.md\n', 'ws/index.md': '@docs/api.md\n', [nested]: 'Ho.\n@../docs/api.md\n' };
    const { read } = move(files);
    expect([ROOT, 'ws/index.md', nested].map(read)).toEqual(['Hi.\n', '', 'Ho.\n']);
  });

  it.each([
    ['# Title\n\n', 'Hi.\n'],
    ['Be brief.\n\n', 'Hi.\n@docs/api.md\n'],
  ])('with %j above it leaves %j', (preamble, expectedText) => {
    expect(move({ [ROOT]: 'Hi.\n@docs/api.md\n', [IMPORTED]: preamble + SECTION }).read(ROOT)).toBe(expectedText);
  });
});
