import { URI } from 'vscode-uri';
import type { ContextParams, TreeRow } from '../protocol.ts';
import type { AnalysisHost } from '../service/analysis-host.ts';
import type { EditorContextParams } from '../service/editor/context.ts';
import type { Row } from '../service/editor/views/rows.ts';
import { findInnermost } from '../service/snapshot.ts';

type Spelling = 'path' | 'editorPath';

/** Converts between the client's URIs and real paths. A workspace directory can be opened through a symlink. */
export class UriConverter {
  /** The client's exact URI for each open document, by path key. */
  private readonly openUris = new Map<string, string>();
  private readonly analysisHost: AnalysisHost;

  constructor(analysisHost: AnalysisHost) {
    this.analysisHost = analysisHost;
  }

  /** Returns undefined for an untitled or virtual document. */
  toPath(uri: string | undefined): string | undefined {
    const editorPath = uri === undefined ? undefined : this.toEditorPath(uri);
    return editorPath && this.convertSpelling(editorPath, 'editorPath', 'path');
  }

  /** Like `toPath`, without resolving the workspace directory. */
  toEditorPath(uri: string): string | undefined {
    const { scheme, fsPath } = URI.parse(uri);
    return scheme === 'file' ? this.analysisHost.workspace.machine.paths.resolve(fsPath) : undefined;
  }

  toUri(path: string): string {
    const openUri = this.openUris.get(this.getKey(path));
    return openUri ?? URI.file(this.convertSpelling(path, 'path', 'editorPath')).toString();
  }

  toContextParams({ uri, lastDirectory, launch, subagent, via, model }: ContextParams): EditorContextParams {
    const choices = Object.entries(launch ?? {}).flatMap(([directoryUri, choice]): [string, string][] => {
      const value = choice === 'package' ? choice : this.toPath(choice || undefined);
      return value ? [[directoryUri && (this.toPath(directoryUri) ?? directoryUri), value]] : [];
    });
    return {
      filePath: this.toPath(uri),
      lastDirectory: this.toPath(lastDirectory),
      launchChoices: Object.fromEntries(choices),
      subagent,
      via,
      model,
    };
  }

  toTreeRows(rows: Row[]): TreeRow[] {
    return rows.map(({ path, groupedFiles, children, ...row }) => ({
      ...row,
      uri: path && this.toUri(path),
      groupedFiles: groupedFiles?.map((heldPath) => this.toUri(heldPath)),
      children: children && this.toTreeRows(children),
    }));
  }

  /** `uri` is undefined when the document closes. */
  setOpenUri(path: string, uri: string | undefined): void {
    if (uri) this.openUris.set(this.getKey(path), uri);
    else this.openUris.delete(this.getKey(path));
  }

  /** Returns a key that is equal for two spellings of one path. */
  getKey(path: string): string {
    return this.analysisHost.workspace.machine.paths.getKey(path);
  }

  private convertSpelling(path: string, from: Spelling, to: Spelling): string {
    const { machine, directories } = this.analysisHost.workspace;
    const directory = findInnermost(machine, directories, (candidate) => candidate[from], path);
    return directory ? directory[to] + path.slice(directory[from].length) : path;
  }
}
