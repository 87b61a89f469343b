// The tests of a multi-root window and of a reload. Both restart the extension host, so they drive the page alone.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import { openFile, runCommand, showSidebar } from './page-steps.ts';
import { CONTEXT, filterByText, getRowSelector, INPUT, STATUS } from './selectors.ts';

const WORKSPACE_FILE = 'two.code-workspace';
const FILES = {
  [WORKSPACE_FILE]: JSON.stringify({ folders: [{ path: 'first' }, { path: 'second' }] }),
  'first/notes.txt': 'No instructions.\n',
  'second/CLAUDE.md': 'Run cargo test.\n',
  'second/crates/core/src/lib.rs': '',
  'second/crates/gui/src/lib.rs': '',
  'home/.claude/CLAUDE.md': 'Answer briefly.\n',
};

/** Returns the options for `openWorkbench`. */
export function createWindowFixture(root: string) {
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return { directory: join(root, WORKSPACE_FILE), home: join(root, 'home') };
}

const waitForRow = (page: Page, label: string) => page.waitForSelector(getRowSelector(CONTEXT, label));

export const WINDOW_TESTS: Record<string, (page: Page, root: string) => Promise<void>> = {
  async 'A window with two folders keeps the last project for a user file and for no file'(page, root) {
    await showSidebar(page);
    await openFile(page, join(root, 'first/notes.txt'));
    await waitForRow(page, 'Create project instructions');
    await openFile(page, join(root, 'second/crates/gui/src/lib.rs'));
    await waitForRow(page, 'Started in second/');

    await openFile(page, join(root, 'home/.claude/CLAUDE.md'));
    await waitForRow(page, 'CLAUDE.md · ~/.claude');
    assert.ok(await page.isVisible(getRowSelector(CONTEXT, 'Started in second/')));

    await runCommand(page, 'View: Close All Editors');
    await page.waitForSelector(getRowSelector(CONTEXT, 'When Claude reads'), { state: 'detached' });
    await page.click(getRowSelector(CONTEXT, 'Started in second/'));
    await page.waitForSelector(filterByText('.quick-input-title', 'for second?'));
    assert.equal(await page.getAttribute(INPUT, 'placeholder'), `Now: ${join(root, 'second')}`);
    await page.keyboard.press('Escape');
  },

  async 'A window keeps its pin after a reload'(page, root) {
    await showSidebar(page);
    await openFile(page, join(root, 'second/crates/core/src/lib.rs'));
    await runCommand(page, 'Effective Context: Pin to This File');
    await page.waitForSelector(filterByText(STATUS, 'core/src/lib.rs'));
    await openFile(page, join(root, 'first/notes.txt'));

    await Promise.all([page.waitForEvent('load'), runCommand(page, 'Developer: Reload Window')]);
    await showSidebar(page);
    await page.waitForSelector(filterByText('.tab.active', 'notes.txt'));
    await page.waitForSelector(`${getRowSelector(CONTEXT, 'lib.rs · crates/core/src')} .codicon-pinned`);
    await page.waitForSelector(`${STATUS} .codicon-pinned`);
  },
};
