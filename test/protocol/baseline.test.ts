import { expect, test } from 'vitest';
import { startServer } from './serve.ts';

const [CREATED, CHANGED] = [1, 2];
const BASELINE = 'ws/.effective-context-baseline.json';
const CONFIG = 'ws/.effective-context.json';

test('diagnostics follow the baseline that the command line writes', async () => {
  const { client, cli, at, write, getWarningCodes } = await startServer({
    'ws/CLAUDE.md': '@./gone.md\n',
    'ws/api/CLAUDE.md': 'word '.repeat(20),
    'ws/api/a.ts': '',
    [CONFIG]: '{"budgets": {"readTokens": 10}}',
  });
  const getCodes = async () => (await Promise.all(['ws/CLAUDE.md', CONFIG, BASELINE].map(getWarningCodes))).flat();
  expect(await getCodes()).toEqual(['import-not-found', 'budget-exceeded']);

  cli('check', '--update-baseline');
  await client.sendFileEvents({ path: at(BASELINE), type: CREATED });
  expect(await getCodes()).toEqual([]);

  await client.openDocument(at('ws/api/CLAUDE.md'));
  await client.changeDocument(at('ws/api/CLAUDE.md'), 'word '.repeat(21));
  expect(await getCodes()).toEqual(['budget-exceeded']);

  write(BASELINE, '{');
  await client.sendFileEvents({ path: at(BASELINE), type: CHANGED });
  expect(await getCodes()).toEqual(['import-not-found', 'budget-exceeded', 'config-invalid']);
});
