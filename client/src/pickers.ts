// The pickers for the launch directory, the reader and the model.
import * as vscode from 'vscode';
import { ClientCommand, contextRequest, type ContextView, type ReaderChoice } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';
import { escapeMarkup } from './escape-markup.ts';

const ACCESS_METHODS = [
  { via: 'read', label: 'Reads the file', description: 'Read tool' },
  { via: 'write', label: 'Writes the file', description: 'Write tool, no nested AGENTS.md' },
  { via: 'shell', label: 'Reads the file in a shell', description: 'such as cat, no nested AGENTS.md' },
] as const;

interface ReaderItem extends vscode.QuickPickItem {
  change?: ReaderChoice;
}

export function registerPickers(
  context: vscode.ExtensionContext,
  server: Connection,
  selection: ContextSelection,
): void {
  const registerPicker = (command: string, pick: (selection: ContextSelection, view: ContextView) => Promise<void>) =>
    vscode.commands.registerCommand(command, async () => {
      const view = await server.request((client) => client.sendRequest(contextRequest, selection.params));
      if (view) await pick(selection, view);
      else void vscode.window.showErrorMessage('The Effective Context language server is not running.');
    });
  context.subscriptions.push(
    registerPicker(ClientCommand.chooseLaunchFolder, pickLaunchDirectory),
    registerPicker(ClientCommand.chooseReader, pickReader),
    registerPicker(ClientCommand.chooseModel, pickModel),
  );
}

function createItem(label: string, description: string, isCurrent: boolean): vscode.QuickPickItem {
  return {
    label: escapeMarkup(label),
    description: escapeMarkup([isCurrent && 'current', description].filter(Boolean).join(' · ')),
    iconPath: new vscode.ThemeIcon(isCurrent ? 'check' : 'blank'),
  };
}

function createSeparator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

async function pickLaunchDirectory(
  selection: ContextSelection,
  { directory = '', choices }: ContextView,
): Promise<void> {
  const currentChoice = selection.params.launch?.[directory];
  const isCustom = currentChoice !== undefined && currentChoice !== 'package';
  const defaultUri = directory ? vscode.Uri.parse(directory) : undefined;
  const name = defaultUri && vscode.workspace.getWorkspaceFolder(defaultUri)?.name;
  const browse = async () => {
    const options = { canSelectFiles: false, canSelectFolders: true, defaultUri, openLabel: 'Start Here' };
    return (await vscode.window.showOpenDialog(options))?.[0]?.toString() ?? currentChoice;
  };
  const items = [
    { ...createItem('The workspace folder', defaultUri?.fsPath ?? '', !currentChoice), choose: () => undefined },
    {
      ...createItem("The open file's package", 'follows the editor', currentChoice === 'package'),
      choose: () => 'package',
    },
    {
      ...createItem('Another folder…', isCustom ? vscode.Uri.parse(currentChoice).fsPath : '', isCustom),
      choose: browse,
    },
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: name ? `Where do you start Claude Code for ${name}?` : 'Where do you start Claude Code?',
    placeHolder: `Now: ${choices.launchDirectory}`,
  });
  if (picked) selection.setLaunchChoice(directory, await picked.choose());
}

async function pickReader(selection: ContextSelection, { choices }: ContextView): Promise<void> {
  const { subagent, via: currentVia = 'read' } = selection.params;
  const items: ReaderItem[] = [
    { ...createItem('Main session', '', subagent === undefined), change: { subagent: undefined } },
    // The access methods precede the subagents, of which a project can have hundreds.
    createSeparator('access method'),
    ...ACCESS_METHODS.map(({ via, label, description }) => ({
      ...createItem(label, description, via === currentVia),
      change: { via },
    })),
    createSeparator('subagents'),
    ...choices.subagents.map(({ name, description }) => ({
      ...createItem(name, description, name === subagent),
      change: { subagent: name },
    })),
  ];
  await pickChange(selection, items, 'Who reads the file, and how?');
}

async function pickModel(selection: ContextSelection, { choices }: ContextView): Promise<void> {
  const { model } = selection.params;
  const items: ReaderItem[] = [
    { ...createItem('The configured model', choices.defaultModel, model === undefined), change: { model: undefined } },
    ...choices.models.map(({ id, description }) => ({
      ...createItem(id, description, id === model),
      change: { model: id },
    })),
  ];
  await pickChange(selection, items, 'Which model does the main session use?');
}

async function pickChange(selection: ContextSelection, items: ReaderItem[], title: string): Promise<void> {
  const change = (await vscode.window.showQuickPick(items, { title, placeHolder: 'Type to filter' }))?.change;
  if (change) selection.updateReader(change);
}
