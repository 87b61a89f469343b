import { FILES } from '../selectors.ts';
import { collapseRow, expandRow, rescanWorkspace, waitForRows, writeFile } from '../actions.ts';

describe('The Instruction Files view', () => {
  it('ranks packages by the size of a session started there', async () => {
    writeFile('packages/web/CLAUDE.md', '- Label every control.\n'.repeat(50));
    await rescanWorkspace();
    await waitForRows(FILES, /^Nested · .* 2 files/m);
    await collapseRow(FILES, 'From dependencies');
    try {
      await expandRow(FILES, 'Heaviest packages', /^Heaviest packages.*\n {2}.*\/web\/ · \d+ · \+\d+ on read/m);
      await collapseRow(FILES, 'Heaviest packages');
    } finally {
      await expandRow(FILES, 'From dependencies');
    }
  });
});
