import { resolveLaunchConfiguration } from '../../server/src/claude-code/launch-configuration.ts';
import { createMemoryTree } from '../support/memory.ts';

export const BROKEN_YAML = 'tools:\n  - a\n - b';

export function createDocument(frontMatter, body = 'Body.') {
  return `---\n${frontMatter}\n---\n${body}\n`;
}

/** Creates a project in memory. `filePath` in a query is relative to the tree's root. */
export function createProject(files, layout) {
  const tree = createMemoryTree(files, layout);
  const createParams = ({ filePath, ...options } = {}) => ({
    launchDirectory: tree.cwd,
    filePath: filePath && tree.at(filePath),
    ...options,
  });
  return {
    ...tree,
    getLaunch: () => resolveLaunchConfiguration(tree.host(), { cwd: tree.cwd }),
    getReport: (query) => tree.analysis().getContext(createParams(query)),
    getText: (query) => tree.analysis().getAssembledContext(createParams(query)),
    getSpanText: (path, { start, end }) => tree.read(tree.relative(path)).slice(start, end),
  };
}

/** Returns the files of a local marketplace whose plugin `kit` is enabled. */
export function createPluginFiles(manifest = '{"name":"kit"}') {
  return {
    'market/.claude-plugin/marketplace.json': '{"plugins":[{"name":"kit","source":"./kit"}]}',
    'market/kit/.claude-plugin/plugin.json': manifest,
    'home/.claude/settings.json': JSON.stringify({
      enabledPlugins: { 'kit@shop': true },
      extraKnownMarketplaces: { shop: { source: { source: 'directory', path: '${ROOT}/market' } } },
    }),
  };
}
