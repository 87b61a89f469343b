// An `AnalysisHost` reuses results across edits. They must equal those of a host that has cached nothing.
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getProject } from '../../server/src/service/editor/projects.ts';
import { createDiskTree as createTree } from '../support/tree.ts';

const FRONT_MATTERS = [
  '',
  '---\npaths: "src/**"\n---\n',
  '---\npaths: "**/*.ts"\n---\n',
  '---\nname: deploy\ndescription: Deploys.\n---\n',
  '---\nname: review\ndescription: Reviews.\nskills: [deploy]\n---\n',
];
const LINES = [
  '- Use pnpm to install packages.',
  '- Use npm to install packages.',
  '- Never log a customer token.',
  '- Always write a test for each handler.',
  'Run `npm run lint` first.',
  '@docs/shared.md',
  '@../docs/shared.md',
  '@../a/CLAUDE.md',
  '@AGENTS.md',
  '<!-- A comment. -->',
];
const MARKDOWN_NAMES = [
  'CLAUDE.md',
  'AGENTS.md',
  'docs/shared.md',
  '.claude/rules/one.md',
  '.claude/rules/two.md',
  '.claude/skills/deploy/SKILL.md',
  '.claude/skills/NOTES.md',
  '.claude/agents/review.md',
  'a/CLAUDE.md',
  'a/.claude/rules/one.md',
  'a/.claude/skills/deploy/SKILL.md',
  'a/.claude/commands/ship.md',
  'b/AGENTS.md',
];
const JSON_TEXTS = {
  '.claude/settings.json': ['{}', '{"claudeMdExcludes":["**/a/**"]}', '{"claudeMdExcludes":["**/ws/CLAUDE.md"]}'],
  '.effective-context.json': ['{}', '{"thresholds":{"instructions":3}}', '{"foreign":["a"]}'],
  'package.json': ['{}', '{"scripts":{"lint":""}}'],
};
const FIXED_FILES = {
  'ws/src/a.ts': '',
  'ws/a/src/a.ts': '',
  'ws/b/b.ts': '',
  'ws/c/CLAUDE.md': { link: '../docs/shared.md' },
  ...Object.fromEntries(Object.keys(JSON_TEXTS).map((name) => [`ws/${name}`, '{}'])),
};

const markdownTexts = fc
  .tuple(fc.oneof(fc.constant(''), fc.constantFrom(...FRONT_MATTERS)), fc.shuffledSubarray(LINES, { maxLength: 3 }))
  .map(([frontMatter, lines]) => frontMatter + lines.join('\n\n'));
const markdownEdits = fc.record({ name: fc.constantFrom(...MARKDOWN_NAMES, 'b/CLAUDE.md'), text: markdownTexts });
const jsonEdits = fc.constantFrom(
  ...Object.entries(JSON_TEXTS).flatMap(([name, texts]) => texts.map((text) => ({ name, text }))),
);
const steps = fc.oneof(
  { weight: 8, arbitrary: markdownEdits },
  { weight: 2, arbitrary: markdownEdits.map((edit) => ({ ...edit, isSaved: true })) },
  { weight: 1, arbitrary: jsonEdits },
  { weight: 1, arbitrary: fc.record({ name: fc.constantFrom(...MARKDOWN_NAMES) }) },
);

/** The host caches only what it reads from the disk, and only once a file's timestamp can show a change. */
async function createSettledTree(files) {
  const tree = createTree(files);
  await sleep(60);
  return tree;
}

async function createHost(tree, changes = []) {
  const host = tree.createAnalysisHost();
  host.applyChange({ kind: 'directories', editorPaths: [tree.cwd] });
  await host.updateIndex();
  for (const change of changes) host.applyChange(change);
  return host;
}

/** Quick fixes run the engine on previews, which share caches with the snapshot. */
async function queryEditor(host, tree, editedPath) {
  const { editor } = host.getSnapshot();
  const range = { start: { line: 0, character: 0 }, end: { line: 20, character: 0 } };
  const results = { fixes: await editor.getQuickFixes({ path: editedPath, range }) };
  for (const path of await editor.getDiagnosticPaths())
    results[path] = [await editor.getDiagnostics({ path }), await editor.getCodeLenses({ path })];
  for (const name of ['ws/a/src/a.ts', 'ws/b/b.ts'])
    results[name] = await host
      .getSnapshot()
      .getAssembledContext({ launchDirectory: tree.cwd, filePath: tree.at(name) });
  return results;
}

test('after any sequence of edits, the results equal those of a fresh host', async () => {
  const initialTexts = fc.tuple(...MARKDOWN_NAMES.map(() => markdownTexts));
  const property = fc.asyncProperty(
    initialTexts,
    fc.array(steps, { minLength: 4, maxLength: 8 }),
    async (texts, edits) => {
      const files = Object.fromEntries(MARKDOWN_NAMES.map((name, index) => [`ws/${name}`, texts[index]]));
      const tree = await createSettledTree({ ...FIXED_FILES, ...files });
      const host = await createHost(tree);
      await queryEditor(host, tree, tree.at('ws/CLAUDE.md'));
      const changes = [];
      for (const [version, { name, text, isSaved }] of edits.entries()) {
        const path = tree.at(`ws/${name}`);
        if (isSaved) tree.write(`ws/${name}`, text);
        changes.push(text === undefined ? { kind: 'close', path } : { kind: 'edit', path, text, version });
        host.applyChange(changes.at(-1));
        expect(await queryEditor(host, tree, path)).toEqual(
          await queryEditor(await createHost(tree, changes), tree, path),
        );
      }
    },
  );
  await fc.assert(property, { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 20) });
});

test('an edit to prose, saved or not, keeps the load results of other directories', async () => {
  const tree = await createSettledTree({ 'ws/CLAUDE.md': 'Root.', 'ws/a/CLAUDE.md': 'A.', 'ws/b/CLAUDE.md': 'B.' });
  const host = await createHost(tree);
  const getResult = (name) => getProject(host.createSnapshot(), tree.at(name)).getFile(tree.at(name)).result;
  const result = getResult('ws/b/CLAUDE.md');
  for (const name of ['ws/CLAUDE.md', 'ws/a/CLAUDE.md']) {
    host.applyChange({ kind: 'edit', path: tree.at(name), text: 'Edited.', version: 1 });
    expect(getResult(name).text).toBe('Edited.');
    tree.write(name, 'Saved.');
    host.applyChange({ kind: 'save', path: tree.at(name), text: 'Saved.', version: 2 });
    expect(getResult(name).text).toBe('Saved.');
    expect(getResult('ws/b/CLAUDE.md')).toBe(result);
  }
});

test('in a large workspace, a provisional snapshot sees a change that affects an open file, and validation finds the others', async () => {
  const packages = Array.from({ length: 60 }, (_, index) => [`ws/p${index}/CLAUDE.md`, `Package ${index}.`]);
  const tree = await createSettledTree({ 'ws/CLAUDE.md': '@docs/new.md', ...Object.fromEntries(packages) });
  const path = tree.at('ws/CLAUDE.md');
  const host = await createHost(tree, [{ kind: 'open', path, text: '@docs/new.md', version: 0 }]);
  const getCodes = async (filePath) =>
    (await host.getProvisionalSnapshot().editor.getDiagnostics({ path: filePath })).map(({ code }) => code);
  expect(await getCodes(path)).toEqual(['import-not-found']);
  tree.write('ws/docs/new.md', 'New.');
  expect(await getCodes(path)).toEqual([]);

  tree.write('ws/p7/CLAUDE.md', '@./missing.md');
  expect(await host.validateCaches()).toBe(true);
  expect(await getCodes(tree.at('ws/p7/CLAUDE.md'))).toEqual(['import-not-found']);
});
