import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { abbreviatePath, layOutRows } from '../../server/src/service/editor/views/row-layout.ts';

const layOutPaths = (paths) =>
  layOutRows(
    paths.map((label) => ({ label, abbreviations: abbreviatePath(label), tokens: 2200, details: ['nested'] })),
    1,
  );

test.each([
  ['api/CLAUDE.md', 'api/CLAUDE.md', '2.2k · nested'],
  ['packages/frontend/editor/CLAUDE.md', '…/editor/CLAUDE.md', '2.2k · nested'],
  ['moai/languages/backend/types.md', 'types.md', '2.2k · nested'],
  ['core/agent-common-protocol-reference.md', '2.2k · agent-common-protocol-reference.md', 'nested'],
])('%s is shown as %s', (path, label, description) => {
  expect(layOutPaths([path])).toEqual([{ label, description }]);
});

test('labels keep their file names and their cost, and different paths get different labels', async () => {
  const directory = fc.constantFrom('src', 'packages', 'openlogi-desktop', 'openlogi-overlay', '@scope', '文档');
  const name = fc.constantFrom('CLAUDE.md', 'types.md', 'agent-common-protocol-reference.md');
  const path = fc.tuple(fc.array(directory, { maxLength: 5 }), name).map((parts) => parts.flat().join('/'));
  const property = fc.property(fc.uniqueArray(path), (paths) => {
    const rows = layOutPaths(paths);
    expect(new Set(rows.map(({ label }) => label)).size).toBe(paths.length);
    for (const [index, { label, description }] of rows.entries()) {
      expect(label.endsWith(paths[index].split('/').at(-1))).toBe(true);
      expect([label, description].filter((text) => text.startsWith('2.2k'))).toHaveLength(1);
    }
  });
  await fc.assert(property, { seed: 15 });
});
