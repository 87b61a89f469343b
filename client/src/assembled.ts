// "Show Assembled Context": a read-only document with the text that the model gets. Its lines lead to their sources.
import * as vscode from 'vscode';
import { assembledDocumentRequest, type AssembledDocument, type ContextParams } from '../../server/src/protocol.ts';
import type { Connection } from './connection.ts';
import type { ContextSelection } from './context-selection.ts';
import { escapeMarkup } from './escape-markup.ts';

/** The file name selects our own language instead of Markdown, so nothing in the document is rendered. */
const DOCUMENT_URI = vscode.Uri.from({ scheme: 'effective-context', path: '/Assembled Context' });
const UNAVAILABLE: AssembledDocument = {
  text: 'The language server is not running.',
  sections: [],
  sources: [],
  origins: [],
};
const HEADING_STYLE: vscode.DecorationRenderOptions = {
  isWholeLine: true,
  fontWeight: 'bold',
  color: new vscode.ThemeColor('textLink.foreground'),
  backgroundColor: new vscode.ThemeColor('textCodeBlock.background'),
};

export function registerAssembledContext(
  context: vscode.ExtensionContext,
  server: Connection,
  selection: ContextSelection,
): void {
  const provider = new AssembledProvider(server, selection);
  const selector = { scheme: DOCUMENT_URI.scheme };
  const headingDecoration = vscode.window.createTextEditorDecorationType(HEADING_STYLE);
  // A grammar cannot tell our headings from a source line that looks like one.
  const decorateHeadings = () => {
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => isAssembled(document)))
      editor.setDecorations(headingDecoration, provider.getHeadingRanges());
  };
  context.subscriptions.push(
    provider.changeEmitter,
    headingDecoration,
    server.onDidChange(() => provider.refresh()),
    selection.onDidChange(() => provider.followSelection()),
    vscode.window.onDidChangeVisibleTextEditors(decorateHeadings),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isAssembled(document) && decorateHeadings()),
    vscode.workspace.registerTextDocumentContentProvider(DOCUMENT_URI.scheme, provider),
    vscode.languages.registerDocumentSymbolProvider(selector, provider),
    vscode.languages.registerDefinitionProvider(selector, provider),
    vscode.languages.registerHoverProvider(selector, provider),
    vscode.commands.registerCommand('effectiveContext.showAssembled', () => {
      provider.resetSubject();
      return vscode.window.showTextDocument(DOCUMENT_URI, { viewColumn: vscode.ViewColumn.Beside, preview: false });
    }),
  );
}

function isAssembled({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === DOCUMENT_URI.scheme;
}

class AssembledProvider
  implements
    vscode.TextDocumentContentProvider,
    vscode.DocumentSymbolProvider,
    vscode.DefinitionProvider,
    vscode.HoverProvider
{
  readonly changeEmitter = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changeEmitter.event;
  private readonly server: Connection;
  private readonly selection: ContextSelection;
  private assembled = UNAVAILABLE;
  /** The selected file that the document is for. It differs from `selectedUri` while the user visits a source. */
  private subject: Pick<ContextParams, 'uri' | 'lastDirectory'>;
  private selectedUri: string | undefined;

  constructor(server: Connection, selection: ContextSelection) {
    this.server = server;
    this.selection = selection;
    this.subject = selection.params;
    this.selectedUri = this.subject.uri;
  }

  refresh(): void {
    this.changeEmitter.fire(DOCUMENT_URI);
  }

  resetSubject(): void {
    this.subject = this.selection.params;
    this.refresh();
  }

  /** Follows the reader and the launch directory, and the selected file unless it is one of the document's sources. */
  followSelection(): void {
    const { params } = this.selection;
    const isSource = this.assembled.sources.some(({ uri }) => vscode.Uri.parse(uri).toString() === params.uri);
    if (params.uri !== this.selectedUri && !isSource) this.subject = params;
    this.selectedUri = params.uri;
    this.refresh();
  }

  async provideTextDocumentContent(): Promise<string> {
    const { uri, lastDirectory } = this.subject;
    const params = { ...this.selection.params, uri, lastDirectory };
    const response = await this.server.request((client) => client.sendRequest(assembledDocumentRequest, params));
    this.assembled = response ?? UNAVAILABLE;
    return this.assembled.text;
  }

  getHeadingRanges(): vscode.Range[] {
    return this.assembled.sections.map(({ headingLine }) => createLineRange(headingLine));
  }

  /** One symbol for each section, so that breadcrumbs and sticky scroll name the file at the cursor. */
  provideDocumentSymbols(): vscode.DocumentSymbol[] {
    return this.assembled.sections.map(({ title, headingLine, lastLine }) => {
      const range = new vscode.Range(headingLine, 0, lastLine, 0);
      return new vscode.DocumentSymbol(
        escapeMarkup(title),
        '',
        vscode.SymbolKind.File,
        range,
        createLineRange(headingLine),
      );
    });
  }

  provideDefinition(document: vscode.TextDocument, { line }: vscode.Position): vscode.LocationLink[] {
    const origin = this.findOrigin(line);
    if (!origin) return [];
    const targetRange = new vscode.Range(origin.line, 0, origin.line, 0);
    return [{ originSelectionRange: document.lineAt(line).range, targetUri: origin.uri, targetRange }];
  }

  provideHover(_document: vscode.TextDocument, { line }: vscode.Position): vscode.Hover | undefined {
    const origin = this.findOrigin(line);
    if (!origin) return undefined;
    const lineNumber = origin.line + 1;
    const target = origin.uri.with({ fragment: `L${lineNumber}` }).toString();
    const link = new vscode.MarkdownString('From [')
      .appendText(`${origin.label}:${lineNumber}`)
      .appendMarkdown(`](${target})`);
    return new vscode.Hover(link);
  }

  private findOrigin(assembledLine: number): { uri: vscode.Uri; label: string; line: number } | undefined {
    const origin = this.assembled.origins[assembledLine];
    const source = origin && this.assembled.sources[origin[0]];
    return source ? { uri: vscode.Uri.parse(source.uri), label: source.label, line: origin[1] } : undefined;
  }
}

/** VS Code clamps the end to the length of the line. */
function createLineRange(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 2 ** 30);
}
