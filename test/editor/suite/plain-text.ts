import assert from 'node:assert/strict';
import { getTexts } from '../harness.ts';
import { CONTEXT, DIALOG, HOVER, LENS, PICK } from '../selectors.ts';
import {
  executeCommand,
  openFile,
  pickItem,
  rescanWorkspace,
  waitForRows,
  waitForText,
  waitForTooltip,
  writeFile,
} from '../actions.ts';

const NAME = '$(zap)![a](b)[c](d)www.example.invalid';
const AS_TEXT = /\$\u200b?\(zap\)!\[a\]\u200b?\(b\)\[c\]\u200b?\(d\)www\.example\.invalid/;

async function assertPlainText(selector: string, pattern = AS_TEXT): Promise<void> {
  await waitForText(selector, pattern);
  assert.deepEqual(await getTexts(`${selector} :is(.codicon-zap, img, a[data-href], a[href])`), []);
}

describe('Markdown and icons in a name or a pattern', () => {
  it('stay text in rows, tooltips, lenses, hovers, lists and dialogs', async () => {
    writeFile(`.claude/rules/${NAME}.md`, 'Be brief. @../../docs/$(zap).md\n');
    writeFile('docs/$(zap).md', 'Be kind.\n');
    writeFile('.claude/rules/scoped.md', `---\npaths: "${NAME}"\n---\n# Scoped\n`);
    await rescanWorkspace();
    await openFile('.claude/rules/scoped.md', '# Scoped');
    await executeCommand('editor.action.showHover');
    await assertPlainText(HOVER);

    await openFile(`.claude/rules/${NAME}.md`);
    await assertPlainText(LENS, /\$\(zap\)\.md adds 1 line/);
    await waitForRows(CONTEXT, /\$\(zap\)\.md · \d+ · imported[^]*^When Claude reads[^]*^Not loaded · .*5 files/m);
    await waitForTooltip(CONTEXT, NAME, AS_TEXT);
    await assertPlainText(HOVER);

    void executeCommand('effectiveContext.why');
    await assertPlainText(PICK);
    await pickItem('example.invalid');
    await assertPlainText(DIALOG);
  });
});
