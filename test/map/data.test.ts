import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createMemoryTree } from '../support/memory.ts';
import { createRule } from '../support/tree.ts';
import { PROJECT_FILES } from './project.ts';

async function getMap(files = PROJECT_FILES, params = {}) {
  const tree = createMemoryTree(files);
  const map = await tree.analysis().getContextMap({ launchDirectory: tree.cwd, ...params });
  const listNames = (load) => load.items.map((index) => map.items[index].name ?? tree.relative(map.items[index].path));
  const listReads = (directory) =>
    map.directories
      .find(({ path }) => path === tree.at(directory))
      .files.map(({ read, count }) => ({
        count,
        isCovered: map.reads[read].isCovered,
        names: listNames(map.reads[read]),
      }));
  return { tree, map, listNames, listReads };
}

describe('getContextMap', () => {
  it('lists what loads at launch, with the sections of each file', async () => {
    const { map, tree, listNames } = await getMap();
    expect(listNames(map.launch)).toEqual(['home/.claude/CLAUDE.md', 'ws/CLAUDE.md', 'deploy', 'reviewer']);
    const { sections } = map.items.find(({ path }) => path === tree.at('ws/CLAUDE.md'));
    expect(sections.map(({ title, line }) => `${line} ${title}`)).toEqual(['1 Shop', '3 Commands', '7 Style']);
    expect(map.read).toBeNull();
  });

  it('groups the files of each directory by what a read loads', async () => {
    const { listReads } = await getMap();
    expect(listReads('ws/api/src')).toEqual([
      { count: 1, isCovered: true, names: ['ws/api/CLAUDE.md', 'ws/.claude/rules/testing.md'] },
      { count: 2, isCovered: true, names: ['ws/api/CLAUDE.md'] },
    ]);
    expect(listReads('ws/docs')).toEqual([{ count: 2, isCovered: false, names: [] }]);
    expect(listReads('ws/api')).toEqual([{ count: 1, isCovered: true, names: [] }]);
  });

  it('measures the budgets without the files outside the checkout', async () => {
    const { map } = await getMap();
    const userTokens = map.items.find(({ layer }) => layer === 'user').tokens;
    expect(map.launch.budget).toEqual({ limit: 500, tokens: map.launch.tokens - userTokens });
    expect(map.reads.map(({ budget }) => budget)).toEqual(map.reads.map(({ tokens }) => ({ limit: 100, tokens })));
  });

  it('does not count the subagent listing that follows every read as coverage', async () => {
    const { listReads } = await getMap(PROJECT_FILES, { subagent: 'general-purpose' });
    expect(listReads('ws/docs')).toEqual([{ count: 2, isCovered: false, names: ['reviewer'] }]);
  });

  it('maps only the directories below the launch directory', async () => {
    const { map, tree } = await getMap(PROJECT_FILES, { launchDirectory: '/scratch/case/ws/api' });
    expect(map.directories.map(({ path }) => tree.relative(path))).toEqual(['ws/api', 'ws/api/src']);
  });

  it('has the totals of getContext for every file and reader', async () => {
    const sourceFile = fc.constantFrom(...Object.keys(PROJECT_FILES).filter((name) => name.startsWith('ws/')));
    const reader = fc.record({
      subagent: fc.constantFrom(undefined, 'reviewer', 'Explore', 'general-purpose'),
      via: fc.constantFrom('read', 'write', 'shell'),
      model: fc.constantFrom(undefined, 'haiku'),
    });
    const pattern = fc.constantFrom('**/*.md', 'api/**', '*.tsx', 'docs/guide.md', '{api,web}/src/*');
    const property = fc.asyncProperty(sourceFile, reader, pattern, async (name, options, glob) => {
      const files = { ...PROJECT_FILES, 'ws/.claude/rules/extra.md': createRule(glob) };
      const { map, tree } = await getMap(files, { ...options, filePath: `/scratch/case/${name}` });
      const getTotals = async (filePath) =>
        (await tree.analysis().getContext({ launchDirectory: tree.cwd, ...options, filePath })).totals;
      expect(map.totals).toEqual(await getTotals(tree.at(name)));
      expect(map.launch.tokens + map.read.tokens).toBe(map.totals.tokens);
      for (const { read, example } of map.directories.flatMap((directory) => directory.files))
        expect(map.launch.tokens + map.reads[read].tokens).toBe((await getTotals(example)).tokens);
    });
    await fc.assert(property, { numRuns: 15 });
  });
});

describe('getMapView', () => {
  async function openWorkspace(layout = {}) {
    const tree = createMemoryTree(PROJECT_FILES, layout);
    const analysisHost = tree.createAnalysisHost();
    analysisHost.applyChange({ kind: 'directories', editorPaths: [tree.cwd] });
    await analysisHost.updateIndex();
    return { tree, getView: (params = {}) => analysisHost.getSnapshot().editor.getMapView(params) };
  }
  const listDirectories = ({ data }) => data.directories.map(({ segments }) => segments.join('/'));

  it('follows the reader and the launch directory', async () => {
    const { tree, getView } = await openWorkspace();
    expect((await getView({ subagent: 'Explore' })).data.reader).toMatch(/^Subagent Explore · /);
    const view = await getView({ launchChoices: { [tree.cwd]: tree.at('ws/api') } });
    expect([view.data.title, listDirectories(view)]).toEqual(['ws/api', ['', 'src']]);
  });

  it('includes the directories of a nested checkout', async () => {
    const { getView } = await openWorkspace({ git: ['ws', 'ws/api'] });
    expect(listDirectories(await getView())).toEqual(expect.arrayContaining(['api/src', 'docs']));
  });
});
