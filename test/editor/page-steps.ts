// For the scripts that drive a workbench through its page alone.
import { basename } from 'node:path';
import type { Page } from 'playwright-core';
import { ACTIVITY, CONTEXT, INPUT, PICK, getRowSelector, getViewSelector, STATUS, filterByText } from './selectors.ts';

export async function showSidebar(page: Page): Promise<void> {
  await page.waitForSelector(STATUS, { timeout: 120_000 });
  // The badge lies over the icon.
  if (!(await page.isVisible(getViewSelector(CONTEXT)))) await page.click(ACTIVITY, { force: true });
  await page.waitForSelector(getRowSelector(CONTEXT, 'Total'));
}

/** `path` is absolute. */
export async function openFile(page: Page, path: string): Promise<void> {
  await page.keyboard.press('F1');
  await page.fill(INPUT, path);
  await page.click(filterByText(PICK, basename(path)));
  await page.waitForSelector(filterByText('.tab.active', basename(path)));
}

/** `title` is the command's whole entry in the Command Palette. */
export async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press('F1');
  await page.fill(INPUT, `>${title}`);
  await page.click(filterByText(PICK, title));
}
