// `npm run bench:editor`: the time from a click on a tab until the sidebar has drawn that file's rows.
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { getPercentile, printResult } from '../bench/measure.ts';
import { generateWorkspace, SIZES, listSourceFiles } from '../bench/workspace.ts';
import { openFile, showSidebar } from './page-steps.ts';
import { removeDirectory, createScratchDirectory } from './scratch.ts';
import { CONTEXT, FILES, getRowSelector, getViewSelector } from './selectors.ts';
import { openWorkbench } from './workbench.ts';

const TAB_COUNT = 6;
/** These switches overlap the window's startup: its file watcher, its TypeScript server and our first findings. */
const STARTUP_SWITCH_COUNT = 24;
const SWITCH_COUNT = STARTUP_SWITCH_COUNT + 60;
/** VS Code debounces tree refreshes by 200 ms. A user switches tabs more slowly than that. */
const PAUSE_MS = 400;

async function measureWorkspace(name: string, size: (typeof SIZES)['small']): Promise<void> {
  const scratch = createScratchDirectory();
  const directory = join(scratch, name);
  generateWorkspace(directory, size);
  const { page, close } = await openWorkbench({ directory });
  try {
    await showSidebar(page);
    await page.waitForSelector(getRowSelector(FILES, 'From dependencies'), { timeout: 120_000 });
    const files = listSourceFiles(directory, size, TAB_COUNT);
    for (const file of files) await openFile(page, file);
    const samples = [];
    for (let i = 0; i < SWITCH_COUNT; i += 1) {
      await page.waitForTimeout(PAUSE_MS);
      const [owner] = /(?<=packages\/)p\d+/.exec(files[i % TAB_COUNT].replaceAll('\\', '/'));
      samples.push(
        await timeSwitch(
          page,
          i % TAB_COUNT,
          `${getViewSelector(CONTEXT)} .monaco-list-row[aria-label*="/${owner}/CLAUDE.md"]`,
        ),
      );
    }
    const [slowest] = samples.splice(0, STARTUP_SWITCH_COUNT).sort((a, b) => b.rows - a.rows);
    printResult(`${name}: the slowest of the first ${STARTUP_SWITCH_COUNT} clicks`, slowest.rows, {
      baseline: slowest.tab,
      against: 'the tab alone',
    });
    for (const [label, share] of Object.entries({ median: 0.5, '95th percentile': 0.95 })) {
      const getMetric = (metric) =>
        getPercentile(
          samples.map((sample) => sample[metric]),
          share,
        );
      printResult(`${name}: a click to the rows, ${label}`, getMetric('rows'), {
        baseline: getMetric('tab'),
        against: 'the tab alone',
      });
    }
  } finally {
    await close();
    removeDirectory(scratch);
  }
}

/** Timed in the page, to the first frame that has the tab active, and the first that has the row. */
async function timeSwitch(page: Page, index: number, row: string) {
  const tab = `.tab:nth-child(${index + 1})`;
  const measurement = await page.evaluateHandle(
    (selectors) => ({
      times: new Promise<number>((resolve) =>
        addEventListener('pointerdown', ({ timeStamp }) => resolve(timeStamp), { capture: true, once: true }),
      ).then((start) =>
        Promise.all(
          selectors.map(async (selector) => {
            while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
            return performance.now() - start;
          }),
        ),
      ),
    }),
    [`${tab}.active`, row],
  );
  await page.click(tab);
  const [tabTime, rowsTime] = await measurement.evaluate(({ times }) => times);
  return { tab: tabTime, rows: rowsTime };
}

async function main(): Promise<void> {
  for (const [name, size] of Object.entries(SIZES)) await measureWorkspace(name, size);
}

void main();
