import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { ROOT } from '../../../scripts/package.ts';
import { getViewSelector, INPUT } from '../selectors.ts';

/** A selector with this prefix searches the open webview. */
const WEBVIEW_PREFIX = 'webview ';

export type PageActions = ReturnType<typeof createPageActions>;

/** The actions that the suite can perform on the page. Selectors are Playwright's: CSS, with `:has-text("…")` and the like. */
export function createPageActions(page: Page) {
  page.setDefaultTimeout(20_000);
  const webview = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  const locateElements = (selector: string) =>
    selector.startsWith(WEBVIEW_PREFIX)
      ? webview.locator(selector.slice(WEBVIEW_PREFIX.length))
      : page.locator(selector);
  const locateVisible = (selector: string) => locateElements(selector).filter({ visible: true });
  // A tooltip shows only when the pointer arrives, and covers what is below it until the pointer goes.
  const movePointerAway = () => page.mouse.move(0, 0);
  return {
    async takeScreenshot(name: string) {
      const path = join(ROOT, '.cache', 'screenshots', `${name}.png`);
      await page.screenshot({ path });
      return path;
    },
    // The editor draws spaces as no-break spaces.
    getTexts: async (selector: string) =>
      (await locateVisible(selector).allInnerTexts()).map((text) => text.replaceAll('\u00a0', ' ')),
    /** The drawn rows of a sidebar view, indented by depth. */
    getRows: (view: string) =>
      page.locator(`${getViewSelector(view)} .monaco-list-row`).evaluateAll((rows) =>
        rows
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((row) => '  '.repeat(Number(row.ariaLevel) - 1) + row.ariaLabel)
          .join('\n'),
      ),
    /** The computed style of the first visible match. */
    getStyle: (selector: string, property: string) =>
      locateVisible(selector)
        .first()
        .evaluate((element, name) => getComputedStyle(element).getPropertyValue(name), property),
    async click(selector: string) {
      await movePointerAway();
      await locateVisible(selector).first().click();
    },
    /** A row's buttons show only under the pointer. */
    async clickInRow(row: string, button: string) {
      await movePointerAway();
      await locateVisible(row).first().hover();
      await locateVisible(`${row} .action-label[aria-label^="${button}"]`).first().click({ timeout: 5000 });
    },
    async hover(selector: string) {
      await movePointerAway();
      await locateVisible(selector).first().hover();
    },
    /** Replaces the text of the open input box. */
    fillInput: (text: string) => locateVisible(INPUT).fill(text),
    getInputValue: () => locateVisible(INPUT).inputValue(),
    pressKey: (key: string) => page.keyboard.press(key),
  };
}
