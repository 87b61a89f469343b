import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { ROOT } from '../../scripts/package.ts';
import { installRealPackage } from '../support/packages.ts';
import { openBridge } from './driver/bridge.ts';
import { createGeometryActions } from './driver/geometry-actions.ts';
import { installDriver } from './driver/install.ts';
import { createPageActions } from './driver/page-actions.ts';
import { copyExample, removeDirectory, createScratchDirectory } from './scratch.ts';
import { createWindowFixture, WINDOW_TESTS } from './window-tests.ts';
import { openWorkbench, type Workbench } from './workbench.ts';

/** Longer than any one test may take. */
const REPORT_TIMEOUT_MS = 180_000;

const scratch = createScratchDirectory();
process.on('exit', () => removeDirectory(scratch));
let passCount = 0;
let failureCount = 0;

function reportPass(title: string): void {
  passCount++;
  console.log(`  ok    ${title}`);
}

async function reportFailure(page: Page, title: string, details: string): Promise<void> {
  failureCount++;
  const screenshot = await createPageActions(page).takeScreenshot(`failure-${failureCount}`);
  console.log(`  FAIL  ${title}\n${`${details}\n${screenshot}`.replace(/^/gm, '        ')}`);
}

async function runSuite(grep: string | undefined): Promise<void> {
  const workspace = copyExample(join(scratch, 'shop'));
  const bridge = await openBridge();
  let workbench: Workbench | undefined;
  try {
    workbench = await openWorkbench({
      directory: workspace,
      prepare: ({ extensions, home, managed }) =>
        installDriver(extensions, {
          bridge: bridge.url,
          workspace,
          home,
          managed,
          root: ROOT,
          bunTypes: installRealPackage(join(ROOT, '.cache'), 'bun-types', '1.4.5'),
          grep,
        }),
    });
    const { page } = workbench;
    await new Promise<void>((resolve, reject) => {
      const timeout = setTimeout(() => reject(new Error('The suite stopped reporting.')), REPORT_TIMEOUT_MS).unref();
      page.on('crash', () => reject(new Error('The workbench crashed.')));
      bridge.serve({
        ...createPageActions(page),
        ...createGeometryActions(page),
        reportPass(title: string) {
          timeout.refresh();
          reportPass(title);
        },
        reportFailure(title: string, details: string) {
          timeout.refresh();
          return reportFailure(page, title, details);
        },
        reportEnd: () => void setImmediate(resolve),
      });
    });
  } finally {
    bridge.close();
    await workbench?.close();
  }
}

async function runWindowTests(grep = ''): Promise<void> {
  const tests = Object.entries(WINDOW_TESTS).filter(([title]) => new RegExp(grep).test(title));
  if (tests.length === 0) return;
  const root = join(scratch, 'window');
  const { page, close } = await openWorkbench(createWindowFixture(root));
  try {
    for (const [title, runTest] of tests)
      await runTest(page, root).then(
        () => reportPass(title),
        (error) => reportFailure(page, title, String(error.stack)),
      );
  } finally {
    await close();
  }
}

for (const runTests of [runSuite, runWindowTests]) {
  await runTests(process.argv[2]).catch((error) => {
    failureCount++;
    console.error(error instanceof Error ? error.message : error);
  });
}
if (passCount + failureCount === 0) console.error('No test ran.');
console.log(`${passCount} passed, ${failureCount} failed`);
process.exit(passCount > 0 && failureCount === 0 ? 0 : 1);
