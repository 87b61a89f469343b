import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { run } from '../harness.ts';

describe('The extension', () => {
  it('is installed from the .vsix and activates', async () => {
    const extension = vscode.extensions.getExtension('effective-context.effective-context');
    assert.ok(extension);
    assert.equal(basename(dirname(extension.extensionPath)), 'extensions');
    await extension.activate();
    assert.ok(extension.isActive);
  });

  it('runs with a scratch home and managed directory', () => {
    assert.equal(homedir(), run.home);
    assert.equal(vscode.workspace.getConfiguration('effectiveContext').get('managedFolder'), run.managed);
  });
});
