import type { Page } from 'playwright-core';
import { getViewSelector } from '../selectors.ts';

export type GeometryActions = ReturnType<typeof createGeometryActions>;

/** The actions that depend on where the page draws things. */
export function createGeometryActions(page: Page) {
  return {
    getSidebarWidth: async () => (await page.locator('.part.sidebar').boundingBox()).width,
    /** For each drawn row of a view: its whole text, and the start of it that is neither clipped nor under an ellipsis. */
    getVisibleRowTexts: (view: string) =>
      page.locator(`${getViewSelector(view)} .monaco-list-row`).evaluateAll((rows) =>
        rows.map((row) => {
          const container = row.querySelector('.monaco-icon-label-container');
          const isTruncated = container.scrollWidth > container.clientWidth;
          const ellipsisWidth = isTruncated ? parseFloat(getComputedStyle(container).fontSize) : 0;
          const rightEdge = container.getBoundingClientRect().right - ellipsisWidth;
          const getVisibleText = (element: Element) => {
            const node = document.createTreeWalker(element, NodeFilter.SHOW_TEXT).nextNode();
            const range = document.createRange();
            for (let length = node?.textContent.length ?? 0; length > 0; length -= 1) {
              range.setStart(node, 0);
              range.setEnd(node, length);
              if (range.getBoundingClientRect().right <= rightEdge + 0.5) return range.toString();
            }
            return '';
          };
          const parts = [...container.querySelectorAll('.label-name, .label-description')].map(getVisibleText);
          return { text: row.ariaLabel, visibleText: parts.filter(Boolean).join(' · ') };
        }),
      ),
    /** Clicks twice at the position of `button`, which shows only while the pointer is over `parent`. */
    async doubleClickButton(parent: string, button: string) {
      await page.hover(parent);
      await page.dblclick(`${parent} .action-label[aria-label^="${button}"]`, { delay: 60 });
    },
  };
}
