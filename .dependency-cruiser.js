// The import directions that docs/architecture.md describes. `npm run lint` enforces them.

/** Each directory of server/src imports only from those before it. */
const LAYERS = [
  'common',
  'vfs',
  'syntax',
  'model',
  'claude-code',
  'directives',
  'workspace',
  'analysis',
  'format',
  'fixes',
  'lint',
  'service',
];
const ADAPTER_IMPORTS = ['service', 'format', 'model', 'common'];

const toPattern = (directories) => `^server/src/(${directories.join('|')})(/|\\.ts$)`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycle', {}, { circular: true }),
    ...LAYERS.map((layer, index) =>
      forbid(
        `layer-${layer}`,
        { path: toPattern([layer]) },
        {
          path: '^server/src/',
          pathNot: toPattern([...LAYERS.slice(0, index + 1), ...(layer === 'service' ? ['protocol'] : [])]),
        },
      ),
    ),
    forbid(
      'cli-imports',
      { path: toPattern(['cli']) },
      { path: '^server/src/', pathNot: toPattern([...ADAPTER_IMPORTS, 'cli', 'server']) },
    ),
    forbid(
      'lsp-imports',
      { path: toPattern(['lsp']) },
      { path: '^server/src/', pathNot: toPattern([...ADAPTER_IMPORTS, 'lsp', 'protocol']) },
    ),
    forbid('client-imports', { path: '^client/' }, { path: '^server/', pathNot: toPattern(['protocol']) }),
    forbid(
      'webview-imports',
      { path: '^webview/' },
      { path: '^(client|server)/', pathNot: toPattern(['protocol', 'common']) },
    ),
    forbid('no-network', {}, { dependencyTypes: ['core'], path: '^(https?|http2|net|dgram)$' }),
    forbid(
      'processes-only-in-vfs',
      { pathNot: toPattern(['vfs']) },
      { dependencyTypes: ['core'], path: '^child_process$' },
    ),
    forbid(
      'disk-only-in-vfs',
      { path: toPattern(LAYERS), pathNot: toPattern(['vfs', 'claude-code/transcripts']) },
      { dependencyTypes: ['core'], path: '^(fs|fs/promises|os)$' },
    ),
    forbid('editor-only-in-adapters', { path: toPattern([...LAYERS, 'cli']) }, { path: 'node_modules/vscode-' }),
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true, parser: 'tsc' },
};
