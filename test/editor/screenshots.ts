// `npm run screenshots [-- map|dark|light]`: makes the pictures of the README and the walkthrough from the example project.
// `npm run screenshots -- map` makes only the picture of the Context Map.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { ROOT } from '../../scripts/package.ts';
import { writeSampleProject } from '../map/sample-project.ts';
import { openFile, showSidebar } from './page-steps.ts';
import { findProgram } from './launch/launcher.ts';
import { copyExample, removeDirectory, createScratchDirectory } from './scratch.ts';
import {
  ACTION,
  CONTEXT,
  FILES,
  HOVER,
  INPUT,
  LENS,
  PICK,
  STATUS,
  getRowSelector,
  getViewSelector,
  filterByText,
} from './selectors.ts';
import { openWorkbench } from './workbench.ts';

const WINDOW = { width: 1200, height: 800 };
const FONT_FAMILY = 'Inter, "Liberation Sans", sans-serif';
const SETTINGS = {
  'window.commandCenter': false,
  'window.title': '${rootName}',
  'git.enabled': false,
  'editor.wordWrap': 'on',
  'debug.javascript.codelens.npmScripts': 'never',
};

type Area = Record<'x' | 'y' | 'width' | 'height', number>;

/** The walkthrough shows a picture about 450 pixels wide, at which a whole window cannot be read. */
const CROP_AREAS: Record<string, Area> = {
  sidebar: { x: 0, y: 30, width: 620, height: 455 },
  findings: { x: 349, y: 30, width: 851, height: 400 },
  foreign: { x: 349, y: 30, width: 620, height: 450 },
};

const SCENES: Record<string, (page: Page, shop: string) => Promise<unknown>> = {
  async sidebar(page, shop) {
    await openFile(page, join(shop, 'packages/api/src/orders.ts'));
    await page.waitForSelector(getRowSelector(CONTEXT, 'Conflict'));
    await waitForRendering(page);
    await page.click(getRowSelector(CONTEXT, 'Not loaded'));
    await page.waitForSelector(getRowSelector(CONTEXT, 'payments.md'));
    await leaveSidebar(page);
  },
  async findings(page, shop) {
    await clickHeaderButton(page, 'Pin to');
    await openFile(page, join(shop, '.claude/rules/payments.md'));
    await page.waitForSelector(filterByText(LENS, 'match'));
    await page.hover(filterByText('.view-line span span', 'packages'));
    await page.waitForSelector(filterByText(HOVER, 'Quick Fix'));
  },
  async foreign(page, shop) {
    await clickHeaderButton(page, 'Follow');
    await openFile(page, join(shop, 'node_modules/tiny-ledger/index.js'));
    await page.waitForSelector(getRowSelector(CONTEXT, 'tiny-ledger/CLAUDE.md'));
    await waitForRendering(page);
    await page.click(getRowSelector(CONTEXT, 'Not loaded'));
    await leaveSidebar(page);
    await clickHeaderButton(page, 'Pin to');
    await openFile(page, join(shop, 'package.json'));
    // The JSON extension cancels a pending code action request when it activates.
    await page.waitForSelector('.editor-instance .squiggly-warning');
    await waitForRendering(page);
    await page.click(filterByText('.view-line span span', 'tiny-ledger'), { position: { x: 10, y: 8 } });
    await page.waitForSelector('.editor-instance [class*=codicon-light], .editor-instance [class*=gutter-lightbulb]');
    await page.keyboard.press('ControlOrMeta+.');
    await page.waitForSelector(filterByText(ACTION, 'Exclude'));
  },
};

/** This script cannot reach the server's status, and counts, colours and badges render after the text. */
async function waitForRendering(page: Page): Promise<void> {
  await page.waitForTimeout(2000);
  await page.waitForSelector('.statusbar .codicon-modifier-spin:visible', { state: 'detached' });
}

async function clickHeaderButton(page: Page, button: string): Promise<void> {
  const header = `${getViewSelector(CONTEXT)} .pane-header`;
  await page.hover(header);
  await page.click(`${header} .action-label[aria-label^="${button}"]`);
}

/** So that no row is selected, and no tooltip is up. */
async function leaveSidebar(page: Page): Promise<void> {
  await page.keyboard.press('Escape');
  await page.click('.editor-instance .monaco-editor');
}

/** pngquant keeps the pictures small. */
async function captureImage(page: Page, pngquant: string, name: string, clip?: Area): Promise<void> {
  const path = join(ROOT, 'media', `${name}.png`);
  await page.screenshot({ path, clip });
  execFileSync(pngquant, ['--force', '--strip', '--nofs', '--output', path, '96', path]);
  console.log(path);
}

async function preparePage(page: Page, size: typeof WINDOW): Promise<void> {
  await page.setViewportSize(size);
  // The default on a bare Linux is far wider than the system font of any desktop.
  await page.addStyleTag({ content: `.monaco-workbench { font-family: ${FONT_FAMILY} !important }` });
}

async function captureMap(pngquant: string): Promise<void> {
  const scratch = createScratchDirectory();
  const directory = writeSampleProject(join(scratch, 'shop'));
  const { page, close } = await openWorkbench({ directory, theme: 'light', settings: SETTINGS, scale: 1.5 });
  try {
    await preparePage(page, { ...WINDOW, height: 860 });
    await page.waitForSelector(STATUS, { timeout: 120_000 });
    await page.keyboard.press('ControlOrMeta+B');
    await page.keyboard.press('F1');
    await page.fill(INPUT, '>Show Context Map');
    await page.click(filterByText(PICK, 'Show Context Map'));
    const webview = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await webview.locator('button[aria-label^="services/payments,"]').click();
    await webview.locator('body').evaluate(({ style }, font) => (style.fontFamily = font), FONT_FAMILY);
    await page.mouse.move(0, 0);
    await waitForRendering(page);
    await captureImage(page, pngquant, 'map');
  } finally {
    await close();
    removeDirectory(scratch);
  }
}

async function captureTheme(theme: 'dark' | 'light', pngquant: string): Promise<void> {
  const scratch = createScratchDirectory();
  const shop = copyExample(join(scratch, 'shop'));
  const { page, close } = await openWorkbench({ directory: shop, theme, settings: SETTINGS, scale: 1.5 });
  try {
    await preparePage(page, WINDOW);
    await showSidebar(page);
    await page.waitForSelector(getRowSelector(FILES, 'From dependencies'));
    for (const [name, arrange] of Object.entries(SCENES)) {
      await arrange(page, shop);
      await waitForRendering(page);
      if (theme === 'dark') await captureImage(page, pngquant, name);
      await captureImage(page, pngquant, `walkthrough/${name}-${theme}`, CROP_AREAS[name]);
    }
  } finally {
    await close();
    removeDirectory(scratch);
  }
}

async function main(): Promise<void> {
  const pngquant = findProgram('pngquant');
  if (!pngquant) throw new Error('Install pngquant, which keeps the pictures small.');
  const [, , onlySet] = process.argv;
  for (const set of ['map', 'dark', 'light'] as const) {
    if (onlySet && set !== onlySet) continue;
    await (set === 'map' ? captureMap(pngquant) : captureTheme(set, pngquant));
  }
}

void main();
