import * as vscode from 'vscode';
import type { ContextParams, ReaderChoice } from '../../server/src/protocol.ts';
import { createClickGuard } from './double-click.ts';

/** The choices that are stored in `workspaceState`, by key. */
interface StoredState {
  launchFolders: ContextParams['launch'];
  reader: ReaderChoice | undefined;
  /** The URI of the pinned file. Empty if the view is pinned to no file. */
  pinnedUri: string | undefined;
  lastDirectory: string | undefined;
}

/** The file that the views describe, its reader, and the chosen launch directories. All survive a window reload. */
export class ContextSelection {
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changeEmitter.event;
  private uri: vscode.Uri | undefined;
  private readonly workspaceState: vscode.Memento;

  constructor(context: vscode.ExtensionContext) {
    this.workspaceState = context.workspaceState;
    const pinnedUri = this.getStored('pinnedUri');
    this.uri = pinnedUri ? vscode.Uri.parse(pinnedUri) : undefined;
    this.setPinned(this.isPinned);
    const runOnce = createClickGuard();
    // The two buttons replace each other. Only a button passes arguments.
    const registerPinCommand = (command: string, isPinned: boolean) =>
      vscode.commands.registerCommand(command, (...args: unknown[]) =>
        args.length > 0 ? runOnce('pin', () => this.setPinned(isPinned)) : this.setPinned(isPinned),
      );
    context.subscriptions.push(
      this.changeEmitter,
      vscode.window.onDidChangeActiveTextEditor(() => this.followActiveTab()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.followActiveTab()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.followActiveTab()),
      vscode.workspace.onDidRenameFiles((event) => this.followRename(event)),
      registerPinCommand('effectiveContext.pin', true),
      registerPinCommand('effectiveContext.unpin', false),
    );
  }

  get isPinned(): boolean {
    return this.getStored('pinnedUri') !== undefined;
  }

  get params(): ContextParams {
    return {
      ...this.getStored('reader'),
      uri: this.uri?.toString(),
      lastDirectory: this.getStored('lastDirectory'),
      launch: this.getStored('launchFolders'),
    };
  }

  /** Sets the launch directory of the workspace folder whose URI is `directory`. */
  setLaunchChoice(directory: string, choice: string | undefined): void {
    const choices = { ...this.getStored('launchFolders') };
    if (choice === undefined) delete choices[directory];
    else choices[directory] = choice;
    this.store('launchFolders', choices);
    this.changeEmitter.fire();
  }

  updateReader(change: ReaderChoice): void {
    this.store('reader', { ...this.getStored('reader'), ...change });
    this.changeEmitter.fire();
  }

  private getStored<Key extends keyof StoredState>(key: Key): StoredState[Key] {
    return this.workspaceState.get<StoredState[Key]>(key);
  }

  /** `Memento.get` returns the new value at once. */
  private store<Key extends keyof StoredState>(key: Key, value: StoredState[Key]): void {
    if (value !== this.getStored(key)) void this.workspaceState.update(key, value);
  }

  private setPinned(isPinned: boolean): void {
    this.store('pinnedUri', isPinned ? (this.uri?.toString() ?? '') : undefined);
    void vscode.commands.executeCommand('setContext', 'effectiveContext.pinned', isPinned);
    this.followActiveTab();
    this.changeEmitter.fire();
  }

  /** The log, a diff or the assembled context does not change the selection. */
  private followActiveTab(): void {
    if (this.isPinned) return;
    const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
    // A tab is active well before its editor is, and an image or a notebook has no text editor.
    const isFile =
      input instanceof vscode.TabInputText ||
      input instanceof vscode.TabInputNotebook ||
      input instanceof vscode.TabInputCustom;
    const uri = isFile ? input.uri : vscode.window.activeTextEditor?.document.uri;
    if (uri?.scheme === 'file' || uri?.scheme === 'untitled') this.selectFile(uri);
    else if (vscode.window.tabGroups.all.every(({ tabs }) => tabs.length === 0)) this.selectFile(undefined);
  }

  /** A renamed directory is reported without its files. */
  private followRename({ files }: vscode.FileRenameEvent): void {
    const path = this.uri?.path ?? '';
    const renamed = files.find(({ oldUri }) => `${path}/`.startsWith(`${oldUri.path}/`));
    if (renamed)
      this.selectFile(renamed.newUri.with({ path: renamed.newUri.path + path.slice(renamed.oldUri.path.length) }));
  }

  private selectFile(uri: vscode.Uri | undefined): void {
    if (uri?.toString() === this.uri?.toString()) return;
    this.uri = uri;
    const workspaceFolder = uri && vscode.workspace.getWorkspaceFolder(uri);
    if (workspaceFolder) this.store('lastDirectory', workspaceFolder.uri.toString());
    if (this.isPinned) this.store('pinnedUri', uri?.toString());
    this.changeEmitter.fire();
  }
}
