import fs from 'node:fs';
import { expect, it } from 'vitest';
import { wrapCaseTree, createDiskTree } from '../support/tree.ts';
import { writeFixtureTree, readFixture } from './fixture.ts';
import { addSession, getTimeline } from './project.ts';
import {
  createAttachment,
  createCompaction,
  createLaunch,
  createNestedLoad,
  createRead,
  createReply,
  createToolUse,
} from './records.ts';

const FILES = { 'ws/CLAUDE.md': 'Root.', 'ws/api/CLAUDE.md': 'API, changed.', 'ws/node_modules/a/CLAUDE.md': 'Bun.' };
const START = createLaunch('ws/CLAUDE.md', 'Root.');
const SESSION = [
  START,
  [...createRead('ws/api/a.ts'), createNestedLoad('ws/api/CLAUDE.md', 'API.')],
  createToolUse('Bash', { command: 'PRIVATE command' }),
  [...createRead('ws/node_modules/a/x.js'), createNestedLoad('ws/node_modules/a/CLAUDE.md', 'Bun.'), createReply()],
  createCompaction(),
  START,
  [...createRead('ws/api/b.ts'), createNestedLoad('ws/api/CLAUDE.md', 'API.')],
];
const createProject = (files = FILES, layout = {}) => createDiskTree(files, { env: { TZ: 'UTC' }, ...layout });

it('lists the sessions of the root, subdirectories and worktrees, newest first, from any of them', () => {
  const workspace = createProject(FILES, { worktrees: { fix: 'ws' }, git: ['ws', 'ws-other'] });
  for (const [day, cwd] of ['fix', 'ws', 'ws/api', 'ws-other'].entries())
    addSession(workspace, [], { id: `s${day}`, cwd, timestamp: `2026-01-0${day + 1}T09:00:00.000Z` });
  for (const cwd of ['ws', 'ws/api', 'fix']) {
    expect(workspace.cli('sessions', '--json', '--cwd', workspace.at(cwd)).json()).toMatchObject({
      schemaVersion: 1,
      sessions: [{ id: 's2', started: '2026-01-03T09:00:00.000Z' }, { id: 's1' }, { id: 's0' }],
    });
  }
  expect(workspace.cli('sessions').stdout).toMatch(/^s2 {2}2026-01-03 09:00 {2}api\/ · Claude Code 2.1.358\n/);
});

it('prints the events in order as JSON', () => {
  const workspace = createProject();
  addSession(workspace, SESSION);
  const [root, api, foreign] = Object.keys(FILES).map(workspace.at);
  expect(workspace.cli('sessions', 'one', '--json').json().events).toMatchObject([
    { kind: 'launch', path: root, changedSince: false },
    { kind: 'on-read', path: api, changedSince: true, triggers: [workspace.at('ws/api/a.ts')], origin: 'own' },
    { kind: 'on-read', path: foreign, changedSince: false, origin: 'foreign', package: { name: 'a' } },
    { kind: 'compaction', dropped: [root, api, foreign], reloaded: [root, api], notReloaded: [foreign] },
    { kind: 'launch', path: root, cause: 'compaction' },
    { kind: 'on-read', path: api },
  ]);
});

it('prints the timeline', () => {
  const workspace = createProject();
  addSession(workspace, SESSION);
  expect(workspace.collapse(workspace.cli('sessions', 'o').stdout)).toBe(`Session one
Started 2026-01-01 09:00 in \${ROOT}/ws, with Claude Code 2.1.358

09:00:00 Launch
    CLAUDE.md
09:00:00 Read api/a.ts
    api/CLAUDE.md  changed since
09:00:00 Read node_modules/a/x.js
    node_modules/a/CLAUDE.md  foreign: a
09:00:00 Compaction
    CLAUDE.md  came back
    api/CLAUDE.md  came back · changed since
    node_modules/a/CLAUDE.md  did not come back · foreign: a
09:00:00 Read again after compaction
    CLAUDE.md
09:00:00 Read api/b.ts
    api/CLAUDE.md  changed since
`);
});

it('counts a launch file as lost only once the launch files were read again without it', () => {
  const workspace = createProject();
  const getNotReloaded = (...after) => {
    addSession(workspace, [createLaunch('ws/CLAUDE.local.md', 'Mine.'), createCompaction(), after]);
    return workspace.cli('sessions', 'one', '--json').json().events[1].notReloaded;
  };
  expect([getNotReloaded(), getNotReloaded(START)]).toEqual([[], [workspace.at('ws/CLAUDE.local.md')]]);
});

it('names the version that differs from the prediction', () => {
  const workspace = createProject({ 'ws/CLAUDE.md': 'Root.', 'ws/api/CLAUDE.md': 'API.' });
  addSession(workspace, [START, createRead('ws/web/a.ts'), createNestedLoad('ws/api/CLAUDE.md', 'API.')], {
    version: '3.0.0',
  });
  expect(workspace.cli('sessions', 'one').stdout).toContain(
    'api/CLAUDE.md  Claude Code 3.0.0 loaded it, though we predict that it does not',
  );
});

it.each([
  ['2.1.78', 'at launch or on a read'],
  ['2.1.200', 'at launch'],
])('says that %s did not record what loaded %s', (release, when) => {
  const fixture = readFixture('compaction', release);
  const { stdout } = wrapCaseTree(writeFixtureTree(fixture)).cli('sessions', fixture.id);
  expect(stdout).toContain(
    `What loaded ${when} is not known: this version did not record it (Claude Code ${release}).`,
  );
  expect(stdout).not.toMatch(/no instructions|nothing loaded/i);
});

it('shows no prompt, reply, tool output or secret, and no terminal code', () => {
  const workspace = createProject({ ...FILES, 'ws/.env': 'KEY=PRIVATE' });
  const hook = createAttachment({
    type: 'hook_additional_context',
    hookName: 'PostToolUse:Read',
    content: ['PRIVATE hook'],
  });
  const file = addSession(
    workspace,
    [...SESSION, hook, createRead('ws/a.ts'), createNestedLoad('ws/.env', 'KEY=PRIVATE')],
    {
      version: '2.1.358\x1b[2J',
    },
  );
  fs.appendFileSync(file, '{"PRIVATE": damaged\n{"type":"user","message":"PRIVATE half');
  for (const args of [[], ['--json'], ['one'], ['one', '--json']]) {
    const { status, stdout, stderr } = workspace.cli('sessions', ...args);
    expect([status, stderr, stdout.includes('PRIVATE'), stdout.includes('\x1b')]).toEqual([0, '', false, false]);
  }
});

it.each([
  ['ws/.env', 'KEY=PRIVATE'],
  ['ws/app.json', `{ "PRIVATE": "ghp_${'a1B2c3'.repeat(6)}" }`],
  ['ws/notes.md', `Use ghp_PRIVATE${'a1B2c3'.repeat(5)}.`],
])('masks a secret that %s contained in the session and no longer contains', async (name, text) => {
  const workspace = createProject({ ...FILES, [name]: '' });
  addSession(workspace, [START, createRead('ws/a.ts'), createNestedLoad(name, text)]);
  const timeline = await getTimeline(workspace);
  const params = {
    launchDirectory: workspace.cwd,
    id: 'one',
    eventId: timeline.events[1].id,
    path: workspace.at(name),
  };
  const { pastText } = await workspace.analysis().getPastFileVersions(params);
  expect(pastText).toMatch(/hidden|…/);
  expect(pastText + JSON.stringify(timeline)).not.toContain('PRIVATE');
});

it.each(['ws/.claude/worktrees/fix', 'fix'])('compares the removed worktree %s with the main checkout', async (cwd) => {
  const workspace = createProject(FILES, { worktrees: { fix: 'ws' } });
  const records = [
    createLaunch(`${cwd}/CLAUDE.md`, 'Root.'),
    createRead(`${cwd}/api/a.ts`),
    createNestedLoad(`${cwd}/api/CLAUDE.md`, 'API.'),
  ];
  addSession(workspace, records, { cwd });
  fs.rmSync(workspace.at(cwd), { recursive: true, force: true });
  expect((await getTimeline(workspace)).events.flatMap(({ files }) => files)).toMatchObject([
    { currentPath: workspace.at('ws/CLAUDE.md'), marks: [] },
    { currentPath: workspace.at('ws/api/CLAUDE.md'), marks: ['changed since'] },
  ]);
});

it('finds the sessions in the directory that CLAUDE_CODE_PROJECT_DIR_NAME names', () => {
  const env = { CLAUDE_CONFIG_DIR: '${ROOT}/home/.claude', CLAUDE_CODE_PROJECT_DIR_NAME: 'shop' };
  const workspace = createProject(FILES, { env });
  addSession(workspace, [START], { directory: 'shop' });
  expect(workspace.cli('sessions', '--json').json().sessions).toMatchObject([{ id: 'one' }]);
});

it.each([
  ['x', 'No session of'],
  ['on', 'Several sessions of'],
])('exits 2 for the id %s', (id, expectedMessage) => {
  const workspace = createProject();
  for (const sessionId of ['one', 'only']) addSession(workspace, [], { id: sessionId });
  expect(workspace.cli('sessions', id)).toMatchObject({ status: 2, stderr: expect.stringContaining(expectedMessage) });
});

it('names the config directory when there are no sessions', () => {
  const workspace = createProject();
  expect(workspace.cli('sessions')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(workspace.at('home/.claude')),
  });
});

it("returns when sessionId file last loaded, and counts a worktree's copy as the main checkout's file", async () => {
  const workspace = createProject();
  const file = addSession(workspace, [createLaunch('ws/.claude/worktrees/a/CLAUDE.md', 'Root.')]);
  expect(await workspace.analysis().getSessionLoads({ launchDirectory: workspace.cwd, file })).toEqual({
    cwd: workspace.cwd,
    isComplete: true,
    loadTimes: { [workspace.at('ws/CLAUDE.md')]: '2026-01-01T09:00:00.000Z' },
  });
});
