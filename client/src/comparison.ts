// "Compare Context with…" and the Context Comparison view.
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  comparedTextRequest,
  comparisonRequest,
  revisionsRequest,
  SHOW_COMPARED_TEXT_COMMAND,
  type ComparedContext,
  type Fallible,
  type RevisionChoice,
} from '../../server/src/protocol/diff.ts';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';
import { showTextDiff } from './diffs.ts';
import { escapeMarkup } from './escape-markup.ts';
import { RowTree } from './row-tree.ts';

const VIEW_ID = 'effectiveContext.comparison';
/** Saving one of these files repeats the comparison. */
const COMPARED_FILE = /\.(?:md|json)$/i;

export function registerComparison(
  context: vscode.ExtensionContext,
  server: Connection,
  selection: ContextSelection,
): void {
  const { view, model } = new RowTree(context, VIEW_ID, server, () => Promise.resolve([]));
  let currentParams: { uri?: string; base: string } | undefined;

  /** Shows the server's error message, if it sends one. */
  const requestResult = async <Result>(send: (client: LanguageClient) => Promise<Fallible<Result>>) => {
    const progress = { location: vscode.ProgressLocation.Window, title: 'Comparing context' };
    const response = await vscode.window.withProgress(progress, () => server.request(send));
    if (response?.error === undefined) return response?.result;
    void vscode.window.showErrorMessage(escapeMarkup(response.error));
    return undefined;
  };
  const updateView = async (params: NonNullable<typeof currentParams>) => {
    const result = await requestResult((client) => client.sendRequest(comparisonRequest, params));
    if (!result) return false;
    currentParams = params;
    view.description = result.title;
    model.setRows(result.rows);
    return true;
  };
  const refreshView = () => view.visible && currentParams && updateView(currentParams);

  context.subscriptions.push(
    // A view's title button passes its focused row as the argument.
    vscode.commands.registerCommand('effectiveContext.compare', async (argument?: unknown) => {
      const { uri } = selection.params;
      const choices = await requestResult((client) => client.sendRequest(revisionsRequest, { uri }));
      const base = choices && (typeof argument === 'string' ? argument : await pickRevision(choices));
      if (!base || !(await updateView({ uri, base }))) return;
      await vscode.commands.executeCommand('setContext', 'effectiveContext.hasComparison', true);
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    }),
    vscode.commands.registerCommand('effectiveContext.closeComparison', () => {
      currentParams = undefined;
      return vscode.commands.executeCommand('setContext', 'effectiveContext.hasComparison', false);
    }),
    vscode.commands.registerCommand(SHOW_COMPARED_TEXT_COMMAND, async (params: ComparedContext) => {
      const text = await requestResult((client) => client.sendRequest(comparedTextRequest, params));
      if (text) await showTextDiff(text.title, text.before, text.after);
    }),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => COMPARED_FILE.test(uri.path) && refreshView()),
  );
}

/** Returns the chosen branch or tag, or the text that the user has typed. */
function pickRevision(choices: RevisionChoice[]): Promise<string | undefined> {
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { name: string }>();
  const createItem = ({ name, description }: RevisionChoice) => ({ name, description, label: escapeMarkup(name) });
  const items = choices.map(createItem);
  picker.title = 'Compare Context with…';
  picker.placeholder = 'A branch, a tag or a commit. "main..." is the merge base with main.';
  picker.items = items;
  picker.onDidChangeValue((value) => {
    const name = value.trim();
    // A matching branch stays the default, so the typed text is offered only if there is none.
    const isListed = choices.some((choice) => choice.name.toLowerCase().includes(name.toLowerCase()));
    picker.items = isListed ? items : [{ ...createItem({ name, description: 'revision' }), alwaysShow: true }];
  });
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]?.name);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}
