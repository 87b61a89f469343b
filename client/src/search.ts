// "Why Was This Ignored?" and "Find Related Instructions".
import * as vscode from 'vscode';
import type { LanguageClient, Location } from 'vscode-languageclient/node';
import type { ContextParams } from '../../server/src/protocol.ts';
import { diagnosisRequest, relatedRequest, searchRequest, type SearchRow } from '../../server/src/protocol/search.ts';
import { applyFix, getMainFile } from './apply-fix.ts';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';
import { escapeMarkup } from './escape-markup.ts';

type RowItem = vscode.QuickPickItem & { row: SearchRow };

const TITLE = 'Why Was This Ignored?';
const MAX_SELECTION_LENGTH = 1000;

export function registerSearch(
  context: vscode.ExtensionContext,
  server: Connection,
  selection: ContextSelection,
): void {
  context.subscriptions.push(
    vscode.commands.registerCommand('effectiveContext.whyIgnored', () =>
      new SearchPicker(server, selection.params).start(getSelectedText()),
    ),
    vscode.commands.registerCommand('effectiveContext.findRelated', async () => {
      const editor = vscode.window.activeTextEditor;
      if (!editor) return void vscode.window.showInformationMessage('Put the cursor on an instruction first.');
      const { line, character } = editor.selection.active;
      const position = { line, character };
      const target = editor.document.uri.toString();
      const params = { ...selection.params, target, position };
      const locations = await server.request((client) => client.sendRequest(relatedRequest, params));
      if (locations?.length) await peekLocations({ uri: target, range: { start: position, end: position } }, locations);
      else if (locations) void vscode.window.showInformationMessage('No loaded instruction is related to this line.');
    }),
  );
}

/** A quick pick with two pages: the live matches, and the diagnosis of one match. */
class SearchPicker {
  private readonly picker = vscode.window.createQuickPick<RowItem>();
  private readonly server: Connection;
  private readonly contextParams: ContextParams;
  private cancellation = new vscode.CancellationTokenSource();
  private text = '';
  private showsDiagnosis = false;

  constructor(server: Connection, contextParams: ContextParams) {
    this.server = server;
    this.contextParams = contextParams;
    const { picker } = this;
    // The server ranks the rows. `sortByLabel` is not in the typings, but without it VS Code reorders them.
    Object.assign(picker, { title: TITLE, sortByLabel: false });
    picker.onDidChangeValue((value) => {
      if (value !== '' || !this.showsDiagnosis) void this.showMatches(value);
    });
    picker.onDidTriggerButton(() => (picker.value = this.text));
    picker.onDidAccept(() => picker.selectedItems[0] && this.acceptRow(picker.selectedItems[0].row));
    picker.onDidHide(() => {
      this.cancellation.cancel();
      picker.dispose();
    });
  }

  /** With a selection, the best match is diagnosed at once. */
  async start(selectedText: string): Promise<void> {
    this.picker.show();
    const [firstRow] = await this.showMatches(selectedText);
    if (firstRow?.matchId !== undefined) await this.showDiagnosis(firstRow.matchId);
    else if (firstRow) this.picker.value = selectedText;
  }

  private showMatches(text: string): Promise<SearchRow[]> {
    this.text = text;
    this.showsDiagnosis = false;
    Object.assign(this.picker, { buttons: [], placeholder: 'Type a few words of the instruction' });
    return this.loadRows((client, token) => client.sendRequest(searchRequest, { ...this.contextParams, text }, token));
  }

  private async showDiagnosis(matchId: string): Promise<void> {
    const params = { ...this.contextParams, text: this.text, matchId };
    this.showsDiagnosis = true;
    Object.assign(this.picker, {
      buttons: [vscode.QuickInputButtons.Back],
      value: '',
      placeholder: 'Type to search again',
    });
    await this.loadRows((client, token) => client.sendRequest(diagnosisRequest, params, token));
  }

  /** Cancels the previous request. Returns no rows if a later request cancels this one. */
  private async loadRows(send: (client: LanguageClient, token: vscode.CancellationToken) => Promise<SearchRow[]>) {
    this.cancellation.cancel();
    const { token } = (this.cancellation = new vscode.CancellationTokenSource());
    this.picker.busy = true;
    const rows = await this.server.request((client) =>
      send(client, token).catch((error: unknown) => {
        if (!token.isCancellationRequested) throw error;
      }),
    );
    if (token.isCancellationRequested) return [];
    this.picker.busy = false;
    this.picker.items = (rows ?? [{ label: 'The language server did not respond.', icon: 'error' }]).map(createItem);
    return rows ?? [];
  }

  private async acceptRow({ matchId, fix, location, locations }: SearchRow): Promise<void> {
    if (matchId !== undefined) return this.showDiagnosis(matchId);
    if (!fix && !location) return;
    this.picker.hide();
    if (location) return locations ? peekLocations(location, locations) : openLocation(location);
    const changedFile = fix && (await applyFix(this.server, fix)) && getMainFile(fix);
    if (changedFile) await vscode.window.showTextDocument(changedFile);
  }
}

function createItem(row: SearchRow): RowItem {
  const { label, detail, icon, isSeparator } = row;
  return {
    row,
    label: escapeMarkup(label),
    detail: detail && escapeMarkup(detail),
    iconPath: icon === undefined ? undefined : new vscode.ThemeIcon(icon),
    kind: isSeparator ? vscode.QuickPickItemKind.Separator : undefined,
    alwaysShow: true,
  };
}

function getSelectedText(): string {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.getText(editor.selection).slice(0, MAX_SELECTION_LENGTH).replace(/\s+/g, ' ').trim() ?? '';
}

function toEditorLocation({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(
    vscode.Uri.parse(uri),
    new vscode.Range(start.line, start.character, end.line, end.character),
  );
}

async function openLocation(location: Location): Promise<void> {
  const { uri, range } = toEditorLocation(location);
  await vscode.window.showTextDocument(uri, { selection: range });
}

async function peekLocations(origin: Location, locations: Location[]): Promise<void> {
  const { uri, range } = toEditorLocation(origin);
  await vscode.commands.executeCommand(
    'editor.action.peekLocations',
    uri,
    range.end,
    locations.map(toEditorLocation),
    'peek',
  );
}
