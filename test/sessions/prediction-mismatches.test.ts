import { expect, it } from 'vitest';
import { createRule, createDiskTree } from '../support/tree.ts';
import { addSession, findMismatches } from './project.ts';
import {
  createAttachment,
  createCompaction,
  createLaunch,
  createNestedLoad,
  createRead,
  createReply,
} from './records.ts';

const ROOT = { 'ws/CLAUDE.md': 'Root.' };
const API = { ...ROOT, 'ws/api/CLAUDE.md': 'API.' };
const START = createLaunch('ws/CLAUDE.md', 'Root.');
const RULE = 'ws/.claude/rules/r.md';
const SETTINGS = 'ws/.claude/settings.json';
const EXCLUDING = { ...API, [SETTINGS]: '{"claudeMdExcludes":["**/api/**"]}' };

const createLaunchWithFiles = (files) =>
  createAttachment({
    type: 'instructions',
    files: Object.entries(files).map(([path, content]) => ({ path, content, type: 'Project' })),
  });
const createRuleRecord = (...globs) =>
  createAttachment({ type: 'nested_memory', content: { path: RULE, type: 'Project', content: 'A rule.', globs } });
const readApi = (...loads) => [...createRead('ws/api/a.ts'), ...loads, createReply()];
const API_LOAD = createNestedLoad('ws/api/CLAUDE.md', 'API.');

/** `changedPaths` lists what has been written since the session, or is `all`, as in a fresh clone. */
async function getMismatches(files, records, changedPaths: string[] | 'all' = []) {
  const workspace = createDiskTree(files);
  const getChangeTime = (path) =>
    changedPaths === 'all' || changedPaths.includes(workspace.relative(path)) ? Infinity : 0;
  const mismatches = await findMismatches(workspace, addSession(workspace, records), getChangeTime);
  return mismatches.map(({ kind, path }) => `${kind} ${workspace.relative(path)}`);
}

it.each([
  [
    'an old file that a read did not load, once',
    API,
    [START, readApi(), createRead('ws/api/b.ts'), createReply()],
    [],
    'absent ws/api/CLAUDE.md',
  ],
  ['an old file that the launch left out', { ...ROOT, [RULE]: 'A rule.' }, [START], [], `absent ${RULE}`],
  ['a file that old settings exclude', EXCLUDING, [START, readApi(API_LOAD)], [], 'unexpected ws/api/CLAUDE.md'],
  [
    'an old path rule at launch',
    { ...ROOT, [RULE]: createRule('x') },
    [createLaunchWithFiles({ ...ROOT, [RULE]: 'A rule.' })],
    [],
    `unexpected ${RULE}`,
  ],
  [
    'an AGENTS.md beside a CLAUDE.md, by their texts',
    { ...ROOT, 'ws/AGENTS.md': 'A.' },
    [createLaunchWithFiles({ ...ROOT, 'ws/AGENTS.md': 'A.' })],
    'all',
    'unexpected ws/AGENTS.md',
  ],
  [
    "another directory's file, by its text",
    API,
    [START, createRead('ws/web/a.ts'), API_LOAD],
    'all',
    'unexpected ws/api/CLAUDE.md',
  ],
  [
    'a rule that does not match, by its recorded paths',
    { ...ROOT, [RULE]: createRule('web/**') },
    [START, readApi(createRuleRecord('web'))],
    'all',
    `unexpected ${RULE}`,
  ],
  [
    'a file that loaded before a compaction and not after',
    API,
    [START, readApi(API_LOAD), createCompaction(), START, createRead('ws/api/b.ts'), createReply()],
    'all',
    'absent ws/api/CLAUDE.md',
  ],
  [
    'the same file read again after a compaction',
    API,
    [START, readApi(API_LOAD), createCompaction(), START, readApi()],
    'all',
    'absent ws/api/CLAUDE.md',
  ],
])('reports %s', async (_, files, records, changedPaths, expected) => {
  expect(await getMismatches(files, records, changedPaths)).toEqual([expected]);
});

it.each([
  ['a file added since', API, [START, readApi()], ['ws/api/CLAUDE.md']],
  ['an exclusion added since', EXCLUDING, [START, readApi(API_LOAD)], [SETTINGS]],
  ['an exclusion that may have been removed', { ...API, [SETTINGS]: '{}' }, [START, readApi()], [SETTINGS]],
  ['settings that may have been deleted', { ...API, 'ws/.claude/x': '' }, [START, readApi()], ['ws/.claude']],
  [
    'paths added to a rule since',
    { ...ROOT, [RULE]: createRule('x') },
    [createLaunchWithFiles({ ...ROOT, [RULE]: 'A rule.' })],
    [RULE],
  ],
  ['paths changed since', { ...ROOT, [RULE]: createRule('web/**') }, [START, readApi(createRuleRecord('api'))], [RULE]],
  [
    'a CLAUDE.md added beside the AGENTS.md',
    { ...ROOT, 'ws/AGENTS.md': 'A.' },
    [createLaunch('ws/AGENTS.md', 'A.')],
    ['ws/CLAUDE.md'],
  ],
  ['a CLAUDE.md deleted from beside the AGENTS.md', { 'ws/AGENTS.md': 'A.' }, [START], []],
  [
    'an import removed since',
    { ...ROOT, 'ws/a.md': 'A.' },
    [createLaunchWithFiles({ 'ws/CLAUDE.md': '@a.md', 'ws/a.md': 'A.' })],
    ['ws/CLAUDE.md'],
  ],
  [
    'an import removed from a path rule',
    { [RULE]: createRule('x'), 'ws/a.md': 'A.' },
    [createLaunch('ws/a.md', 'A.')],
    [RULE],
  ],
  ['a file that is in context already', API, [START, readApi(API_LOAD), createRead('ws/api/b.ts'), createReply()], []],
  [
    'a text that came under another name',
    { ...API, 'ws/link': { link: 'api' } },
    [START, readApi(API_LOAD), createRead('ws/link/a.ts'), createReply()],
    [],
  ],
  ['a file that Claude has read itself', API, [START, createRead('ws/api/CLAUDE.md'), readApi()], []],
  ['a read at the end of a transcript that is still being written', API, [START, createRead('ws/api/a.ts')], []],
  [
    'a directory added by a flag',
    { ...ROOT, 'extra/CLAUDE.md': 'X.' },
    [createLaunchWithFiles({ ...ROOT, 'extra/CLAUDE.md': 'X.' })],
    [],
  ],
])('does not report %s', async (_, files, records, changedPaths) => {
  expect(await getMismatches(files, records, changedPaths)).toEqual([]);
});

it('reports nothing if user settings may have been deleted since', async () => {
  const files = { ...API, 'home/.claude/history.jsonl': '' };
  expect(await getMismatches(files, [START, ...readApi()])).toHaveLength(1);
  expect(await getMismatches(files, [START, ...readApi()], ['home/.claude'])).toEqual([]);
});
