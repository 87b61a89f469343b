import * as vscode from 'vscode';
import { describeRequest, type TreeRow } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import { getDecorationUri, TONE_COLORS } from './decorations.ts';
import { getItemId, hasChildren, TreeModel, type TreeElement, type TreeSource } from './tree-model.ts';

/** A tree view of the server's rows. */
export class RowTree implements vscode.TreeDataProvider<TreeElement> {
  readonly view: vscode.TreeView<TreeElement>;
  readonly model: TreeModel;
  private readonly changeEmitter = new vscode.EventEmitter<TreeElement | undefined>();
  readonly onDidChangeTreeData = this.changeEmitter.event;

  constructor(
    context: vscode.ExtensionContext,
    viewId: string,
    server: Connection,
    requestRows: TreeSource['requestRows'],
  ) {
    this.model = new TreeModel({
      requestRows,
      requestDetails: (row) => requestDetails(server, row),
      notifyChanged: (element) => this.changeEmitter.fire(element),
    });
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this });
    context.subscriptions.push(this.view, this.changeEmitter);
  }

  getChildren(element?: TreeElement): Promise<TreeElement[]> {
    return this.model.getChildren(element);
  }

  getTreeItem({ row }: TreeElement): vscode.TreeItem {
    const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(row.label, hasChildren(row) ? (row.expanded ? Expanded : Collapsed) : None);
    const color = row.tone && new vscode.ThemeColor(TONE_COLORS[row.tone]);
    item.id = getItemId(row);
    item.description = row.description;
    item.contextValue = row.actions?.join(' ');
    item.iconPath = row.icon && new vscode.ThemeIcon(row.icon, color);
    item.resourceUri = getDecorationUri(row);
    item.accessibilityInformation = { label: formatRow(row) };
    item.command = getClickCommand(row);
    return item;
  }

  async resolveTreeItem(item: vscode.TreeItem, element: TreeElement): Promise<vscode.TreeItem> {
    const markdown = [element.row.tooltip, await this.model.getDetails(element)].filter(Boolean).join('\n\n');
    item.tooltip = markdown ? new vscode.MarkdownString(markdown) : formatRow(element.row);
    return item;
  }
}

async function requestDetails(server: Connection, { uri, showsWarnings }: TreeRow): Promise<string> {
  if (!showsWarnings || !uri) return '';
  return (await server.request((client) => client.sendRequest(describeRequest, { uri }))) ?? '';
}

function formatRow({ label, description }: TreeRow): string {
  return description ? `${label} · ${description}` : label;
}

function getClickCommand({ command, uri, isDirectory, range }: TreeRow): vscode.Command | undefined {
  if (command) return { title: '', ...command };
  if (!uri || isDirectory) return undefined;
  const selection =
    range && new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character);
  return { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.parse(uri), { selection }] };
}
