import * as vscode from 'vscode';
import { executeCommand, resetWorkbench } from '../actions.ts';

/** Each registers code action providers when it activates, which cancels a pending code action request. */
const BUILT_IN_EXTENSIONS = ['vscode.markdown-language-features', 'vscode.json-language-features'];

before(async () => {
  for (const id of BUILT_IN_EXTENSIONS) await vscode.extensions.getExtension(id).activate();
  await executeCommand('effectiveContext.context.focus');
});
// Before and not after each test, so that a failure's screenshot shows the failure.
beforeEach(resetWorkbench);
