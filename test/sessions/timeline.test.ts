import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { wrapCaseTree } from '../support/tree.ts';
import { writeFixtureTree, readFixture, readFixtures, getTurnTime } from './fixture.ts';
import { findMismatches, getTimeline } from './project.ts';

const openFixture = (fixture) => ({ ...wrapCaseTree(writeFixtureTree(fixture)), id: fixture.id });
const getFilesEvents = async (workspace) =>
  (await getTimeline(workspace, workspace.id)).events.filter(({ files }) => files);
const getRelativePaths = (workspace, files) =>
  files.map(({ path }) => (path.startsWith('<') ? path : workspace.relative(path)));

/** 2.1.200 loaded nothing a second time after a compaction, and 2.1.276 no AGENTS.md. */
const NOT_SENT = {
  '2.1.200 compaction': ['api/CLAUDE.md', 'api/errors.md'],
  '2.1.276 agents-md': ['AGENTS.md', 'api/AGENTS.md', 'api/errors.md', 'api/v2/AGENTS.md', 'web/AGENTS.md'],
  '2.1.276 agents-md-triggers': ['api/errors.md', 'db/AGENTS.md'],
  '2.1.276 long-files': ['web/AGENTS.md'],
};

describe.each(readFixtures())('the timeline of $name in $recordedWith', (fixture) => {
  const changes = Object.entries(fixture.turns.find(({ action }) => action.changes)?.action.changes ?? {});

  it('has in context after each turn what the model had been sent', async () => {
    const workspace = openFixture(fixture);
    const [{ recorded }, events] = [await getTimeline(workspace, workspace.id), await getFilesEvents(workspace)];
    const atLaunch = fixture.turns[0].sent.map(({ path }) => path);
    const isRecorded = (path) => recorded[atLaunch.includes(path) ? 'launch' : 'onRead'];
    let [sent, shown] = [[], []];
    for (const [turn, { action, compacted, sent: files }] of fixture.turns.entries()) {
      sent = [...(compacted ? [] : sent), ...files.map(({ path }) => path).filter(isRecorded)];
      for (const { kind, files } of events.filter(({ time }) => time === getTurnTime(turn)))
        shown = [...(kind === 'compaction' ? [] : shown), ...getRelativePaths(workspace, files)];
      // What a compaction leaves is first seen in the next request.
      if (action.do !== 'compact') expect(new Set(shown), `turn ${turn}`).toEqual(new Set(sent));
    }
  });

  it('marks as changed only the files whose text differs', async () => {
    const workspace = openFixture(fixture);
    const changed = (await getFilesEvents(workspace)).flatMap(({ files }) => files.filter((file) => file.changedSince));
    expect(getRelativePaths(workspace, changed)).toEqual(changes.flatMap(([name, text]) => (text ? [name] : [])));
  });

  it('has a mismatch only where an older release sent less than the latest does', async () => {
    const workspace = openFixture(fixture);
    const getMismatches = (changeTime) => findMismatches(workspace, workspace.transcript, () => changeTime);
    const absent = (NOT_SENT[`${fixture.recordedWith} ${fixture.name}`] ?? []).map((name) => ({
      kind: 'absent',
      path: workspace.at(`ws/${name}`),
    }));
    expect(await getMismatches(0)).toEqual(absent);
    // Files that look new, as in a fresh clone, can prove less, and never more.
    expect(absent).toEqual(expect.arrayContaining(await getMismatches(Infinity)));
  });
});

describe('a compaction', () => {
  it.each(['compaction', 'automatic-compaction', 'agents-md'])(
    'in %s drops what was in context, and marks what was sent again',
    async (name) => {
      const { turns } = readFixture(name);
      const turnIndex = turns.findIndex(({ compacted }) => compacted);
      const [before, after] = [turns.slice(0, turnIndex), turns.slice(turnIndex)].map((part) =>
        part.flatMap(({ sent }) => sent.map(({ path }) => path)),
      );
      const workspace = openFixture(readFixture(name));
      const { dropped } = (await getFilesEvents(workspace)).find(({ kind }) => kind === 'compaction');
      expect(getRelativePaths(workspace, dropped).sort()).toEqual(before.toSorted());
      const notReloaded = dropped.filter(({ reloaded }) => !reloaded);
      expect(getRelativePaths(workspace, notReloaded)).toEqual(before.filter((path) => !after.includes(path)));
    },
  );
});

describe('a file', () => {
  const findFile = async (workspace, name) =>
    (await getFilesEvents(workspace)).flatMap(({ files }) => files).find(({ path }) => path === workspace.at(name));

  it('from a dependency is marked, with a version only while its text is the same', async () => {
    const [workspace, name] = [openFixture(readFixture('compaction')), 'ws/node_modules/dep/CLAUDE.md'];
    workspace.write('ws/node_modules/dep/package.json', '{"version":"2.0.0"}');
    expect((await findFile(workspace, name)).package).toMatchObject({ name: 'dep', version: '2.0.0' });
    workspace.write(name, 'Use Deno.');
    expect((await findFile(workspace, name)).package).toSatisfy(({ name, version }) => name === 'dep' && !version);
  });

  it('has its past and current text, and is marked if it was deleted', async () => {
    const workspace = openFixture(readFixture('agents-md'));
    workspace.write('ws/web/AGENTS.md', 'Use classes.\n');
    fs.rmSync(workspace.at('ws/api/v2/AGENTS.md'));
    const path = workspace.at('ws/web/AGENTS.md');
    const event = (await getFilesEvents(workspace)).find(({ files }) => files.some((file) => file.path === path));
    const params = { launchDirectory: workspace.cwd, id: workspace.id, eventId: event.id, path };
    expect(await workspace.analysis().getPastFileVersions(params)).toEqual({
      label: 'web/AGENTS.md',
      pastText: 'Use function components.',
      currentText: 'Use classes.',
    });
    expect((await findFile(workspace, 'ws/web/AGENTS.md')).marks).toEqual(['changed since']);
    expect((await findFile(workspace, 'ws/api/v2/AGENTS.md')).marks).toEqual(['gone since']);
  });

  it('has not changed by line endings, a byte order mark or a comment that Claude never gets', async () => {
    const workspace = openFixture(readFixture('compaction'));
    workspace.write('ws/docs/style.md', '\uFEFFUse two spaces.\r\n');
    workspace.write('ws/web/CLAUDE.md', 'Use function components.\r\n\r\n<!-- new -->\r\n');
    for (const name of ['ws/docs/style.md', 'ws/web/CLAUDE.md'])
      expect((await findFile(workspace, name)).changedSince).toBe(false);
  });
});

describe('subagents and listings', () => {
  const fixture = readFixture('subagents');

  it('shows each subagent with the files that it was sent', async () => {
    const workspace = openFixture(fixture);
    const subagents = (await getTimeline(workspace, workspace.id)).events.filter(({ kind }) => kind === 'subagent');
    const getPaths = (events) =>
      getRelativePaths(
        workspace,
        events.flatMap(({ files = [] }) => files),
      );
    expect(subagents.map(({ agentType, events }) => [agentType, getPaths(events)])).toEqual(
      fixture.turns
        .filter(({ sentToSubagent }) => sentToSubagent)
        .map(({ action, sentToSubagent }) => [action.subagent, sentToSubagent.map(({ path }) => path)]),
    );
  });

  it('prints them as text and as JSON, without descriptions or prompts', () => {
    const { cli, at } = openFixture(fixture);
    const [text, json] = [cli('sessions', fixture.id), cli('sessions', fixture.id, '--json')];
    expect(text.stdout).toMatch(/Subagent Explore\n {4}\S+ Launch\n {8}no instructions\n/);
    expect(text.stdout).toMatch(/Listed 1 more skill\n {4}styling\n/);
    expect(json.json()).toMatchObject({
      listings: [
        { kind: 'subagent', isInitial: true, names: expect.arrayContaining(['reviewer']) },
        { kind: 'skill', isInitial: true, names: expect.arrayContaining(['deploy']) },
        { kind: 'skill', isInitial: false, names: ['styling'] },
      ],
      subagents: [{ name: 'reviewer' }, { name: 'Explore' }],
    });
    expect(json.json().subagents[1].events[0]).toMatchObject({ kind: 'on-read', path: at('ws/api/CLAUDE.md') });
    expect(text.stdout + json.stdout).not.toContain('PRIVATE');
  });
});
