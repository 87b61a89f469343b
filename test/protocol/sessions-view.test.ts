import { expect, test } from 'vitest';
import { writeFixtureTree, readFixture } from '../sessions/fixture.ts';
import { addSession } from '../sessions/project.ts';
import { createCompaction, createLaunch, createNestedLoad, createRead, createReply } from '../sessions/records.ts';
import { wrapCaseTree, createRule } from '../support/tree.ts';
import { flattenRows, startServer, startServerOn } from './serve.ts';

async function startWithSession() {
  const server = await startServer({ 'ws/CLAUDE.md': 'New text.', 'ws/.claude/rules/r.md': createRule('api/**') });
  addSession(server, [createLaunch('ws/CLAUDE.md', 'Old text.')]);
  return server;
}

test('a changed file is compared with the disk, not with unsaved text', async () => {
  const { client, at } = await startWithSession();
  await client.openDocument(at('ws/CLAUDE.md'), 'Unsaved text.');
  const [session] = await client.request('effectiveContext/sessions', {});
  const rows = flattenRows(await client.request('effectiveContext/sessions', { parent: session.id }));
  const { command } = rows.find(({ label }) => label === 'CLAUDE.md');
  const versions = await client.request('effectiveContext/pastFile', command.arguments[0]);
  expect(versions).toEqual({ label: 'CLAUDE.md', then: 'Old text.\n', now: 'New text.\n' });
});

test('a hover shows when a file last loaded, once the view has been opened', async () => {
  const { client, at } = await startWithSession();
  const getHoverText = async (name) =>
    (await client.requestAt('textDocument/hover', at(name), { line: 0, character: 1 })).contents.value;
  expect(await getHoverText('ws/CLAUDE.md')).not.toContain('recent session');
  await client.request('effectiveContext/sessions', {});
  await client.waitUntilIdle();
  expect(await getHoverText('ws/CLAUDE.md')).toMatch(/Last loaded .*\. It loaded in 1 of 1 recent session\.$/);
  expect(await getHoverText('ws/.claude/rules/r.md')).toMatch(/It did not load in 1 recent session\.$/);
});

async function getTimelineRows(client) {
  const [session] = await client.request('effectiveContext/sessions', {});
  return flattenRows(await client.request('effectiveContext/sessions', { parent: session.id }));
}

/** Requests the rows like an open view, until the server watches all of their paths. */
async function openView(client, requestRows) {
  const changed = client.waitForNotification('effectiveContext/sessionsChanged');
  await requestRows();
  await changed;
  return requestRows();
}

async function applyAndWait(client, change) {
  const changed = client.waitForNotification('effectiveContext/sessionsChanged');
  change();
  await changed;
}

test('the server reports a new session, and a change to a file that a session loaded', async () => {
  const server = await startWithSession();
  const { client, write } = server;
  const getDescription = (rows) => rows.find(({ label }) => label === 'CLAUDE.md').description;
  expect(getDescription(await openView(client, () => getTimelineRows(client)))).toContain('changed since');
  await applyAndWait(client, () => write('ws/CLAUDE.md', 'Old text.'));
  expect(getDescription(await getTimelineRows(client))).not.toContain('changed since');
  await applyAndWait(client, () => addSession(server, [], { id: 'two' }));
  expect(await client.request('effectiveContext/sessions', {})).toHaveLength(2);
});

test('the server reports the first session of a machine', async () => {
  const server = await startServer({ 'ws/CLAUDE.md': 'Text.' });
  const requestSessions = () => server.client.request('effectiveContext/sessions', {});
  expect(await openView(server.client, requestSessions)).toEqual([]);
  await applyAndWait(server.client, () => addSession(server, []));
  expect(await requestSessions()).toHaveLength(1);
});

test('a resumed session shows its last activity, dates every step, and lists all that a compaction dropped', async () => {
  const server = await startServer({ 'ws/api/CLAUDE.md': 'Api.', 'ws/web/CLAUDE.md': 'Web.' });
  const readApi = () => [...createRead('ws/api/src/handlers/orders.ts'), createNestedLoad('ws/api/CLAUDE.md', 'Api.')];
  const laterRecords = [createCompaction(), createReply(), ...readApi(), createReply()];
  addSession(server, [
    [...readApi(), ...createRead('ws/web/a.ts'), createNestedLoad('ws/web/CLAUDE.md', 'Web.'), createReply()],
    laterRecords.map((record) => ({ ...record, timestamp: '2026-03-15T12:00:00.000Z' })),
  ]);
  const [session] = await server.client.request('effectiveContext/sessions', {});
  expect(session).toMatchObject({
    label: expect.stringMatching(/^2026-03-1/),
    description: expect.stringMatching(/^since 202/),
  });
  const rows = await getTimelineRows(server.client);
  const steps = rows.filter(({ icon }) => icon === 'eye');
  expect(steps.map(({ label }) => label)).toEqual(['Read orders.ts', 'Read web/a.ts', 'Read orders.ts']);
  for (const { description } of steps) expect(description).toMatch(/^202\d-\d\d-\d\d /);
  const { description, children } = rows.find(({ label }) => label === 'Compaction');
  expect(description).toContain('2 dropped, 1 came back');
  expect(children.map((row) => `${row.label}: ${row.description}`)).toEqual([
    'web/CLAUDE.md: not reloaded · 1 line',
    'api/CLAUDE.md: came back · 1 line',
  ]);
});

test('a timeline has the subagents and the listings', async () => {
  const { client } = await startServerOn(wrapCaseTree(writeFixtureTree(readFixture('subagents'))));
  const labels = (await getTimelineRows(client)).map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining(['Subagent Explore', 'reviewer', 'deploy', 'styling']));
});
