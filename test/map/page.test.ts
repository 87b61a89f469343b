import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ensureChromium } from '../editor/launch/code-server.ts';
import { createRule, createDiskTree } from '../support/tree.ts';
import { PROJECT_FILES } from './project.ts';

/** Installing Chromium can take minutes. */
const LAUNCH_TIMEOUT_MS = 600_000;

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: ensureChromium() });
}, LAUNCH_TIMEOUT_MS);
afterAll(() => browser?.close());

/** The test fails if the page logs an error, such as a policy violation, or requests anything but itself. */
async function openPage(files = PROJECT_FILES, ...args) {
  const project = createDiskTree(files);
  expect(project.cli('map', '--html', '../map.html', ...args).stderr).toBe('');
  const url = pathToFileURL(project.at('map.html')).href;
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, offline: true });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => problems.push(message.text()));
  page.on('request', (request) => request.url() !== url && problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  const getTexts = (selector) => page.locator(selector).allTextContents();
  const locateTile = (description) => page.locator(`.tile button[aria-label^="${description}"]`);
  const getFocusedLabel = () => page.locator(':focus').getAttribute('aria-label');
  return { page, project, getTexts, locateTile, getFocusedLabel };
}

describe('The exported page', () => {
  it("draws explain's total by kind, file and section, against the budgets", async () => {
    const { project, getTexts, locateTile } = await openPage(PROJECT_FILES, 'api/src/orders.test.ts');
    const { totals } = project.cli('explain', 'api/src/orders.test.ts', '--json').json();
    expect(await getTexts('.total')).toEqual([`~${totals.tokens} tokens`]);
    expect(await getTexts('#context .name')).toEqual(
      expect.arrayContaining(['Instruction files', 'CLAUDE.md', 'Commands', 'Rules', 'testing.md']),
    );
    expect(await getTexts('.budget')).toEqual([
      expect.stringMatching(/^\d+ left in the budget of 500 /),
      expect.stringMatching(/^\d+ over the budget of 100$/),
    ]);
    const [commands, style] = await Promise.all(['Commands', 'Style'].map((name) => locateTile(name).boundingBox()));
    expect((commands.width * commands.height) / (style.width * style.height)).toBeCloseTo(12 / 8, 0);
  });

  it('highlights what a rule covers, and the directories that nothing covers', async () => {
    const { page, getTexts } = await openPage();
    await page.click('aside button:has-text("testing.md")');
    expect(await getTexts('.leaf.highlighted .label')).toEqual(['src1 of 3 files', 'web/src1 of 2 files']);
    await page.click('aside button:has-text("No scoped instruction")');
    expect(await getTexts('.leaf.highlighted .name')).toContain('docs');
    expect(await getTexts('.leaf.dimmed .name')).toContain('src');
    expect(await getTexts('.leaf.uncovered .name')).toContain('docs');
  });

  it('lists what loads in a directory, and shows the context of its heaviest read', async () => {
    const { getTexts, locateTile } = await openPage();
    await locateTile('api/src,').click();
    expect(await getTexts('aside :is(h3, .name, .share)')).toEqual(
      ['What loads in api/src', ['testing.md', '1 of 3 files'], ['CLAUDE.md', '3 files']].flat(),
    );
    expect(await locateTile('api/src,').getAttribute('aria-label')).toContain('over the budget');
    expect(await getTexts('#context .name')).toContain('api/CLAUDE.md');
  });

  it('works by keyboard', async () => {
    const { page, getTexts, locateTile, getFocusedLabel } = await openPage();
    expect(await page.locator('#reads .treemap [tabindex="0"]').count()).toBe(1);
    await locateTile('api,').focus();
    await page.keyboard.press('Enter');
    expect(await getTexts('aside h3')).toEqual(['What loads in api']);
    await page.keyboard.press('+');
    expect(await getTexts('#reads .crumb')).toEqual(['ws', 'api']);
    expect(await getFocusedLabel()).toMatch(/^api\/src,/);
    await page.keyboard.press('ArrowRight');
    expect(await getFocusedLabel()).toMatch(/^api\/\*,/);
    await page.keyboard.press('Backspace');
    await page.keyboard.press('Escape');
    expect(await getTexts('#reads :is(.crumb, h3)')).toEqual(['ws', 'What a read can load']);
  });

  it('has the same data in tables', async () => {
    const { page } = await openPage();
    await page.getByRole('button', { name: 'Table' }).click();
    const getRows = (name) => page.getByRole('table', { name }).getByRole('row').allInnerTexts();
    expect(await getRows('What fills the context')).toContainEqual(expect.stringMatching(/^Commands\s+in CLAUDE\.md/));
    expect(await getRows('What a read costs')).toContain('docs\t2\t2\t0');
    await page.getByRole('button', { name: 'api/', exact: true }).click();
    expect((await getRows('What a read costs'))[1]).toMatch(/^src\t3\t0\t\d+ \(over the budget\)$/);
  });

  it('treats names and headings as text', async () => {
    const heading = '&lt;/script&gt; `</script><img src=x> <!-- $& $1`';
    const { page, getTexts } = await openPage({
      'ws/CLAUDE.md': `## ${heading}\n\nFirst.\n\n## Second\n\nSecond.\n`,
      'ws/.claude/rules/&amp;$&.md': createRule('**/*.ts'),
      'ws/__proto__/a.ts': '',
    });
    expect(await getTexts('.name')).toEqual(
      expect.arrayContaining([expect.stringContaining('</script><img src=x> <!-- $& $1'), '&amp;$&.md', '__proto__']),
    );
    expect(await page.locator('img').count()).toBe(0);
  });

  it('allows only its own script and style', async () => {
    const { page } = await openPage();
    const policy = await page.getAttribute('meta[http-equiv="Content-Security-Policy"]', 'content');
    expect(policy.replace(/'sha256-[^']+'/g, 'HASH')).toBe(
      "default-src 'none'; script-src HASH; style-src HASH; base-uri 'none'; form-action 'none'",
    );
  });

  it('draws few tiles for many directories, and reaches each by zooming', async () => {
    const names = Array.from({ length: 2000 }, (_, index) => `ws/package-${String(index).padStart(4, '0')}/index.ts`);
    const { page, locateTile } = await openPage(Object.fromEntries(names.map((name) => [name, ''])));
    for (let depth = 0; depth < 2; depth += 1) {
      expect(await page.locator('.tile').count()).toBeLessThan(100);
      await page.locator('#reads .tile.group button').last().click();
    }
    expect(await locateTile('package-1999,').count()).toBe(1);
  });

  it('says so if the project is empty', async () => {
    const { getTexts } = await openPage({});
    expect(await getTexts('.message')).toEqual([
      'No instructions are in this context.',
      'The launch directory has no source files.',
    ]);
  });
});
