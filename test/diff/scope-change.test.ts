import { expect, test } from 'vitest';
import { AnalysisHost } from '../../server/src/service/analysis-host.ts';
import { createGitRunner } from '../../server/src/vfs/git-command.ts';
import { createRule } from '../support/tree.ts';
import { createRepository, createSources } from './support.ts';

const RULE = '.claude/rules/api.md';

async function openRule({ isTrusted }) {
  const repository = createRepository({
    ...createSources('api/a.ts', 'api/b.ts', 'web/c.ts'),
    [RULE]: createRule('api/**'),
  });
  const [runGit, subcommands] = [createGitRunner(repository.env), []];
  const results = new Set();
  const recordGit = (request) => {
    const result = runGit(request);
    if (!results.has(result)) subcommands.push(request.args[0]);
    results.add(result);
    return result;
  };
  const machine = { ...repository.host(), runGit: isTrusted ? recordGit : undefined };
  const analysisHost = new AnalysisHost({ machine });
  analysisHost.applyChange({ kind: 'directories', editorPaths: [repository.root] });
  await analysisHost.updateIndex();
  const path = repository.at(`ws/${RULE}`);
  const getLensText = async (text) => {
    analysisHost.applyChange({ kind: 'edit', path, text, version: 1 });
    const lenses = await analysisHost.getSnapshot().editor.getCodeLenses({ path });
    return lenses.map(({ title }) => title).join('\n');
  };
  return { repository, analysisHost, getLensText, subcommands };
}

test("a rule's CodeLens follows its edits, and git runs again only after a commit", async () => {
  const { repository, getLensText, subcommands } = await openRule({ isTrusted: true });
  expect(await getLensText(`${createRule('api/**')}More text.\n`)).not.toContain('HEAD');
  expect(await getLensText(createRule('web/**'))).toContain('1 file matches · gains 1 file and loses 2 since HEAD');
  expect(await getLensText('No paths.\n')).toContain('gains 2 files and loses 0 since HEAD');
  expect(subcommands.filter((name) => name === 'cat-file')).toHaveLength(1);
  repository.commitFiles({ [RULE]: createRule('web/**') });
  expect(await getLensText(createRule('web/**'))).not.toContain('HEAD');
});

test('an untrusted workspace is not compared', async () => {
  const { analysisHost, getLensText } = await openRule({ isTrusted: false });
  expect(await getLensText(createRule('web/**'))).not.toContain('HEAD');
  await expect(analysisHost.getSnapshot().editor.listRevisions({})).rejects.toThrow('trusted workspace');
});
