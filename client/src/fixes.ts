// The commands that change files. Each applies a fix from the server as an undoable edit.
import * as vscode from 'vscode';
import {
  ClientCommand,
  needsTarget,
  rowActionFixesRequest,
  type ResolvedFix,
  type RowAction,
} from '../../server/src/protocol.ts';
import { applyFix, getMainFile, showRefusal } from './apply-fix.ts';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';
import { createClickGuard } from './double-click.ts';
import { escapeMarkup } from './escape-markup.ts';
import type { TreeElement } from './tree-model.ts';

/** For each command, its action and the message for when the server has no fix. */
const ACTION_COMMANDS: Record<string, [RowAction, string]> = {
  'effectiveContext.exclude': ['exclude', 'There is nothing to exclude here.'],
  'effectiveContext.excludeEverywhere': ['exclude-everywhere', 'Your user settings cannot be edited.'],
  'effectiveContext.include': ['include', 'No pattern excludes this.'],
  'effectiveContext.keep': ['keep', 'There is nothing to keep here.'],
  'effectiveContext.unkeep': ['unkeep', 'Nothing is kept here.'],
  'effectiveContext.toggleAutoMemory': ['memory', 'Your local settings cannot be edited.'],
  [ClientCommand.createProjectFile]: ['create-project', 'CLAUDE.md cannot be created.'],
  'effectiveContext.createLocalFile': ['create-local', 'CLAUDE.local.md cannot be created.'],
  'effectiveContext.createUserFile': ['create-user', 'The user CLAUDE.md cannot be created.'],
};

export function registerFixes(context: vscode.ExtensionContext, server: Connection, selection: ContextSelection): void {
  /** The Explorer passes a URI as `argument`, and our views pass an element. */
  const runAction = async (action: RowAction, noFixMessage: string, argument?: vscode.Uri | TreeElement) => {
    const { uri: target, usesWorkspaceRoot } =
      argument instanceof vscode.Uri ? { uri: argument.toString(), usesWorkspaceRoot: true } : (argument?.row ?? {});
    // VS Code passes no element if the row was refreshed during the click.
    if (!target && needsTarget(action)) return void showRefusal('The row changed during the click. Try again.');
    const { uri, launch, lastDirectory } = selection.params;
    const params = { uri, lastDirectory, launch: usesWorkspaceRoot ? undefined : launch, action, target };
    const fixes = (await server.request((client) => client.sendRequest(rowActionFixesRequest, params))) ?? [];
    if (fixes.length === 0) return void vscode.window.showInformationMessage(noFixMessage);
    // One pattern can exclude more than the clicked row, so its removal is always shown first.
    const needsChoice = (fixes.length > 1 || action === 'include') && fixes.some((fix) => !fix.disabledReason);
    const fix = needsChoice ? await chooseFix(fixes) : fixes[0];
    if (!fix || !(await applyFix(server, fix))) return;
    if (action.startsWith('create')) await vscode.window.showTextDocument(getMainFile(fix)!);
  };
  const runOnce = createClickGuard();
  context.subscriptions.push(
    vscode.commands.registerCommand(ClientCommand.applyFix, (fix: ResolvedFix) =>
      runOnce(JSON.stringify(fix), () => applyFix(server, fix)),
    ),
    ...Object.entries(ACTION_COMMANDS).map(([command, [action, noFixMessage]]) =>
      vscode.commands.registerCommand(command, (argument?: vscode.Uri | TreeElement) =>
        runOnce(getClickKey(action, argument), () => runAction(action, noFixMessage, argument)),
      ),
    ),
  );
}

/** All buttons of a row share a key, because the first click can put the opposite action under the pointer. */
function getClickKey(action: RowAction, argument?: vscode.Uri | TreeElement): string {
  return argument instanceof vscode.Uri ? `${action} ${argument.toString()}` : (argument?.row?.id ?? action);
}

async function chooseFix(fixes: ResolvedFix[]): Promise<ResolvedFix | undefined> {
  const items = fixes.map((fix) => ({
    fix,
    label: escapeMarkup(fix.title),
    detail: escapeMarkup(fix.disabledReason ?? fix.effect),
  }));
  // The second click of a double click would otherwise close the list.
  const options = { placeHolder: 'Choose the change to make', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.fix;
}
