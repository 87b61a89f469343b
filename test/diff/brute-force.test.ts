// Holds `diff` to the comparison of `explain` for every file in two real checkouts.
import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRule } from '../support/tree.ts';
import { createRepository, createSkill, createSources } from './support.ts';

const SOURCES = createSources('a.ts', 'api/b.ts', 'api/c.test.ts', 'api/v1/d.py', 'web/e.tsx', 'web/[id]/f.ts', 'g.md');
const PATTERNS = ['api/**', '**/*.ts', '*.{py,tsx}', '!*.test.ts', 'web/\\[id\\]/**', '**/*.md', 'v1', '/*', 'lib/**'];

const patterns = fc.uniqueArray(fc.constantFrom(...PATTERNS), { minLength: 1, maxLength: 3 });
const prose = fc.constantFrom('One.\n', 'One, two, three.\n', '');
const ruleText = fc.oneof(
  patterns.map((list) => createRule(...list)),
  prose,
);
const skillText = fc.oneof(
  patterns.map((list) => createSkill('Deploys.', `paths: ${JSON.stringify(list)}\n`)),
  fc.constantFrom(createSkill('Deploys the shop.'), createSkill('Deploys.', 'disable-model-invocation: true\n')),
);
const ARBITRARY_BY_PATH = {
  'CLAUDE.md': fc.oneof(prose, fc.constantFrom('@AGENTS.md\n', '@docs/guide.md\n', { link: 'AGENTS.md' })),
  'AGENTS.md': prose,
  'docs/guide.md': ruleText,
  'api/CLAUDE.md': fc.oneof(prose, fc.constant('@../docs/guide.md\n')),
  'api/v1/AGENTS.md': prose,
  'web/AGENTS.md': prose,
  '.claude/rules/a.md': ruleText,
  '.claude/rules/b.md': fc.oneof(ruleText, fc.constant({ link: '../../docs/guide.md' })),
  'api/.claude/rules/c.md': ruleText,
  '.claude/skills/deploy/SKILL.md': skillText,
  'web/.claude/skills/deploy/SKILL.md': skillText,
  '.claude/agents/reviewer.md': fc.constant('---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n'),
  '.claude/settings.json': fc.constantFrom('{"claudeMdExcludes":["**/api/**"]}', '{"claudeMdExcludes":["**/api/**"],}'),
  'lib/h.ts': fc.constant(''),
};
const revision = fc.record(
  Object.fromEntries(
    Object.entries(ARBITRARY_BY_PATH).map(([name, body]) => [name, fc.option(body, { nil: undefined, freq: 3 })]),
  ),
);
const changedPaths = fc.subarray(Object.keys(ARBITRARY_BY_PATH), { minLength: 1 });

/** Clones `commit`, and returns its files and what `explain` reports as sent for each of `names`. */
async function explainCheckout(repository, commit, names) {
  const root = repository.at(`checkouts/${commit}`);
  repository.runGit('clone', '--no-checkout', '.', root);
  repository.runGitIn(root, 'checkout', commit);
  const analysis = repository.analysis();
  const filesByItem = new Map();
  for (const name of names) {
    const report = await analysis.getContext({ launchDirectory: root, filePath: path.join(root, name) });
    for (const { path: itemPath } of [...report.loaded, ...report.listed]) {
      const item = path.relative(root, itemPath);
      filesByItem.set(item, (filesByItem.get(item) ?? new Set()).add(name));
    }
  }
  const files = new Set(repository.runGitIn(root, 'ls-files').split('\n'));
  const launchTokens = (await analysis.getContext({ launchDirectory: root })).totals.tokens;
  fs.rmSync(root, { recursive: true });
  return { files, launchTokens, getFiles: (item) => filesByItem.get(item) ?? new Set(), items: filesByItem.keys() };
}

/** The existing files that have `item` in `side`, at paths that lack it in `otherSide`. All of them, if no file had it. */
function countExclusiveFiles(item, side, otherSide) {
  const covered = side.getFiles(item).intersection(side.files);
  const isUnusedOnOtherSide = otherSide.getFiles(item).isDisjointFrom(otherSide.files);
  return isUnusedOnOtherSide ? covered.size : covered.difference(otherSide.getFiles(item)).size;
}

test('diff equals the comparison of explain for every file', { timeout: 600_000 }, async () => {
  const repository = createRepository(SOURCES);
  const names = [...Object.keys(SOURCES), ...Object.keys(ARBITRARY_BY_PATH)];
  await fc.assert(
    fc.asyncProperty(revision, revision, changedPaths, async (oldFiles, otherFiles, changed) => {
      const newFiles = { ...oldFiles, ...Object.fromEntries(changed.map((name) => [name, otherFiles[name]])) };
      const [base, head] = [repository.commitFiles(oldFiles), repository.commitFiles(newFiles)];
      const before = await explainCheckout(repository, base, names);
      const after = await explainCheckout(repository, head, names);
      const expected = [...new Set([...before.items, ...after.items])]
        .map((item) => [item, countExclusiveFiles(item, after, before), countExclusiveFiles(item, before, after)])
        .filter(([, gained, lost]) => gained + lost > 0);

      for (const diff of [await repository.getDiff({ base, head }), await repository.getDiff({ base })]) {
        const actual = diff.changes
          .filter(({ filesGained, filesLost }) => filesGained + filesLost > 0)
          .map((change) => [path.relative(diff.root, change.path), change.filesGained, change.filesLost]);
        expect(actual.sort()).toEqual(expected.sort());
        expect(diff.launch).toMatchObject({ tokensBefore: before.launchTokens, tokensAfter: after.launchTokens });
      }
    }),
    { numRuns: fc.readConfigureGlobal().numRuns / 10 },
  );
});
