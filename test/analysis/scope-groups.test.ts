import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findScopeGroup, getScopeGroups } from '../../server/src/analysis/scope-groups.ts';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { parseInstructions } from '../../server/src/syntax/instruction-document.ts';
import { createScopeAutomaton, isSimpleScope } from '../../server/src/syntax/scope-automaton.ts';
import { createMemoryTree } from '../support/memory.ts';

const createRule = (patterns, text = 'Text.') => `---\npaths: ${JSON.stringify(patterns)}\n---\n${text}\n`;
const createSkill = (patterns) => `---\ndescription: A skill.\npaths: ${JSON.stringify(patterns)}\n---\nText.\n`;
const createSources = (...paths) => Object.fromEntries(paths.map((path) => [`ws/${path}`, 'Text.']));
const listSentPaths = ({ loaded, listings }) => [
  ...loaded.map(({ path }) => path),
  ...listings.filter(({ skipReason }) => !skipReason).map(({ definition }) => definition.path),
];

test('groups files by their rules, skills and nested instructions', () => {
  const workspace = createMemoryTree({
    'ws/.claude/rules/ts.md': createRule(['**/*.ts']),
    'ws/.claude/skills/css/SKILL.md': createSkill(['*.css']),
    ...createSources(
      'api/CLAUDE.md',
      'a.ts',
      'web/b.ts',
      'web/c.css',
      'api/d.ts',
      'api/v1/e.ts',
      'node_modules/x/f.ts',
    ),
  });
  const project = workspace.project();
  expect(getScopeGroups(project).map(({ files }) => files.map(workspace.relative))).toEqual([
    ['ws/a.ts', 'ws/web/b.ts'],
    ['ws/.claude/rules/ts.md'],
    ['ws/.claude/skills/css/SKILL.md'],
    ['ws/api/CLAUDE.md'],
    ['ws/api/d.ts', 'ws/api/v1/e.ts'],
    ['ws/web/c.css'],
  ]);
  expect(findScopeGroup(project, workspace.at('ws/node_modules/x/f.ts'))).toBeUndefined();
});

const directoryName = fc.constantFrom('a', 'B', 'src', 'a.ts', '[id]', '(x)', '..y', 'é', '.claude/worktrees/w');
const fileName = fc.constantFrom(
  'x.ts',
  'X.TS',
  'x.test.ts',
  'b',
  '.ts',
  'y.md',
  '..z',
  'CLAUDE.md',
  'AGENTS.md',
  'É.js',
);
const sourcePath = fc.tuple(fc.array(directoryName, { maxLength: 3 }), fileName).map((parts) => parts.flat().join('/'));
const segment = fc.constantFrom(
  ...'** ** ** * * a b src a.ts *.ts *.test.* x* **.ts a** ? ?.ts *.{ts,md} [id] \\[id\\] (x) é* *** *.*'.split(' '),
);
const pattern = fc
  .tuple(
    fc.constantFrom('', '', '', '!', '/', '!/', './'),
    fc.array(segment, { minLength: 1, maxLength: 4 }),
    fc.constantFrom('', '', '', '/'),
  )
  .map(([prefix, segments, suffix]) => prefix + segments.join('/') + suffix);
const patterns = fc.array(pattern, { minLength: 1, maxLength: 3 });

test('the automaton agrees with the matcher of each simple scope', async () => {
  await fc.assert(
    fc.property(patterns, fc.array(sourcePath, { minLength: 10 }), (written, paths) => {
      const { scope } = parseInstructions({ text: createRule(written), bom: false });
      fc.pre(scope !== undefined && isSimpleScope(scope));
      const rootState = createScopeAutomaton().addScopes([{ id: 7, scope }]);
      for (const path of paths) {
        const names = path.split('/');
        const state = names.slice(0, -1).reduce((parent, name) => parent.enterDirectory(name), rootState);
        expect(state.matchFile(names.at(-1)), path).toEqual(scope.matches(path) ? [7] : []);
      }
    }),
  );
});

test("a group's context is that of each of its files", async () => {
  const rules = fc.array(fc.tuple(fc.constantFrom('ws', 'ws', 'ws/a', 'home'), patterns), { maxLength: 4 });
  await fc.assert(
    fc.property(
      fc.array(sourcePath, { minLength: 20, maxLength: 40 }),
      rules,
      patterns,
      (sources, scopes, skillScope) => {
        const project = createMemoryTree({
          ...createSources(...sources),
          ...Object.fromEntries(
            scopes.map(([base, scope], index) => [`${base}/.claude/rules/${index}.md`, createRule(scope)]),
          ),
          'ws/.claude/skills/s/SKILL.md': createSkill(skillScope),
        }).project();
        const groups = getScopeGroups(project);
        const fileCount = [...project.fileIndex.sourceDirectories.values()].flat().length;
        expect(groups.flatMap(({ files }) => files)).toHaveLength(fileCount);
        for (const group of groups) {
          const reader = [{}, { subagent: 'Explore' }, { via: 'write' }][sources.length % 3];
          const expected = listSentPaths(group.getContext(reader));
          for (const file of group.files)
            expect(listSentPaths(resolveContext(project.launch, file, reader)), file).toEqual(expected);
        }
      },
    ),
    { numRuns: fc.readConfigureGlobal().numRuns / 10 },
  );
});
