// Registers the documents that `DOCUMENT_PATTERNS` does not match, such as imported files, with the client.
import picomatch from 'picomatch/posix.js';
import { RegistrationRequest, TextDocumentSyncKind } from 'vscode-languageserver/node';
import { URI } from 'vscode-uri';
import { memoizeOnce, memoizeWeak } from '../common/memoize.ts';
import { DOCUMENT_PATTERNS } from '../protocol.ts';
import { COMPLETION_TRIGGERS } from './features/completion.ts';
import type { Server } from './server.ts';

const MAX_REGISTERED_PATHS = 2000;

/** Each `textDocument/` method, the client capability that allows its registration, and its options. */
const METHODS = [
  ['didChange', 'synchronization', { syncKind: TextDocumentSyncKind.Incremental }],
  ['didOpen', 'synchronization'],
  ['didSave', 'synchronization'],
  ['didClose', 'synchronization'],
  ['hover', 'hover'],
  ['codeLens', 'codeLens'],
  ['documentLink', 'documentLink'],
  ['definition', 'definition'],
  ['references', 'references'],
  ['codeAction', 'codeAction'],
  ['completion', 'completion', { triggerCharacters: COMPLETION_TRIGGERS }],
] as const;

const getStaticMatcher = memoizeOnce(() => picomatch(DOCUMENT_PATTERNS, { dot: true }));
const getKnownPaths = memoizeWeak<Server, Set<string>>(() => new Set());

export function registerDocuments(server: Server, paths: string[]): void {
  const { connection, capabilities, uris, analysisHost } = server;
  const knownPaths = getKnownPaths(server);
  const newPaths = [...new Set(paths).difference(knownPaths)].slice(0, MAX_REGISTERED_PATHS - knownPaths.size);
  for (const path of newPaths) knownPaths.add(path);
  const documentSelector = newPaths
    .map((path) => analysisHost.workspace.machine.paths.toForwardSlashes(URI.parse(uris.toUri(path)).fsPath))
    .filter((path) => !getStaticMatcher()(path))
    .map((path) => ({ scheme: 'file', pattern: escapeGlob(path) }));
  const registrations = METHODS.filter(([, name]) => capabilities.textDocument?.[name]?.dynamicRegistration).map(
    ([method, , options]) => ({
      id: `${method}-${knownPaths.size}`,
      method: `textDocument/${method}`,
      registerOptions: { documentSelector, ...options },
    }),
  );
  if (documentSelector.length > 0 && registrations.length > 0)
    void connection.sendRequest(RegistrationRequest.type, { registrations });
}

/** LSP globs have no escape character, and a character class cannot contain `]`. */
function escapeGlob(path: string): string {
  return path.replace(/[*?[\]{}]/g, (character) => (character === ']' ? '?' : `[${character}]`));
}
