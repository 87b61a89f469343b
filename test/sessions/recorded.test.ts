import { describe, expect, it } from 'vitest';
import { readTranscript } from '../../server/src/claude-code/transcripts/transcript.ts';
import { describeText } from '../conformance/recorder/layout.ts';
import { SCENARIOS } from '../conformance/recorder/scenarios.ts';
import { wrapCaseTree } from '../support/tree.ts';
import { writeFixtureTree, readFixture, readFixtures, getTurnTime } from './fixture.ts';

async function openFixture(fixture) {
  const workspace = wrapCaseTree(writeFixtureTree(fixture));
  const toSentFile = ({ path, text, truncated }) => ({
    path: path.startsWith('<') ? path : workspace.relative(path),
    ...describeText(workspace.collapse(text)),
    ...(truncated && { truncated }),
  });
  return { workspace, toSentFile, transcript: await readTranscript(workspace.transcript) };
}

/** The files that each turn's last request gained, going by the steps alone. */
function getNewFilesByTurn(turns, steps) {
  let [unsent, kept] = [[], []];
  return turns.map(({ action }, turn) => {
    for (const step of steps.filter(({ time }) => time === getTurnTime(turn))) {
      if (step.kind === 'compaction') [unsent, kept] = [[], [...step.kept]];
      else unsent.push(...step.files.filter(({ path }) => step.changes?.sent.includes(path) ?? true));
    }
    return action.do === 'compact' ? [] : [...unsent.splice(0), ...kept.splice(0)];
  });
}

const WITHOUT_LAUNCH = { '2.1.78': { launch: false, onRead: false }, '2.1.200': { launch: false, onRead: true } };

describe.each(readFixtures())('the $name session of $recordedWith', (fixture) => {
  const recorded = WITHOUT_LAUNCH[fixture.recordedWith] ?? { launch: true, onRead: true };

  it('has the files that the model was sent in each turn, as far as the version recorded them', async () => {
    const { transcript, toSentFile } = await openFixture(fixture);
    const atLaunch = new Set(fixture.turns[0].sent.map(({ path }) => path));
    const isRecorded = ({ path }) => (atLaunch.has(path) ? recorded.launch : recorded.onRead);
    expect(transcript).toMatchObject({ recorded, skippedLines: 0 });
    expect(getNewFilesByTurn(fixture.turns, transcript.steps).map((files) => files.map(toSentFile))).toEqual(
      fixture.turns.map(({ sent }) => sent.filter(isRecorded)),
    );
  });

  it('has each compaction and each successful read', async () => {
    const { transcript, workspace } = await openFixture(fixture);
    for (const [turn, { action, compacted }] of fixture.turns.entries()) {
      const steps = transcript.steps.filter(({ time }) => time === getTurnTime(turn));
      const reads = steps.filter(({ cause }) => cause === 'read');
      expect(steps.filter(({ kind }) => kind === 'compaction')).toHaveLength(compacted ? 1 : 0);
      expect(reads.flatMap(({ triggers }) => triggers.map(workspace.relative))).toEqual(
        action.do === 'read' ? action.files.filter((file) => file in fixture.files) : [],
      );
    }
  });

  it('is listed for its project', async () => {
    const { transcript, workspace } = await openFixture(fixture);
    const head = { id: fixture.id, cwd: workspace.cwd, started: getTurnTime(0) };
    expect(transcript).toMatchObject({ ...head, versions: [fixture.recordedWith] });
    const { sessions } = await workspace.analysis().listSessions({ launchDirectory: workspace.at('ws') });
    expect(sessions).toMatchObject([{ ...head, file: workspace.transcript, version: fixture.recordedWith }]);
  });
});

it('has a fixture of the latest release for each scenario', () => {
  for (const { name, actions, files } of SCENARIOS) {
    const fixture = readFixture(name);
    expect([fixture.files, fixture.turns.map(({ action }) => action)]).toEqual([files, actions]);
  }
});

it('says that nothing loaded when a current version had no instruction files', async () => {
  const { transcript } = await openFixture(readFixture('no-instructions'));
  expect(transcript.steps.filter(({ kind }) => kind === 'launch')).toMatchObject([
    { cause: 'start', files: [] },
    { cause: 'compaction', files: [] },
  ]);
});

it('distinguishes writes, mentions and shell commands from reads', async () => {
  const { transcript, workspace } = await openFixture(readFixture('other-triggers'));
  expect(transcript.steps.slice(1)).toMatchObject([
    { cause: 'other', triggers: [workspace.at('ws/web/new.ts')] },
    { cause: 'other', triggers: [workspace.at('ws/api/a.ts')] },
    { cause: 'other', triggers: [] },
  ]);
});

it('names a failed read that loaded a file', async () => {
  const { transcript, workspace } = await openFixture(readFixture('parallel-reads'));
  expect(transcript.steps.at(-1)).toMatchObject({ cause: 'other', triggers: [workspace.at('ws/web/missing.ts')] });
});

it('gives all launch files after a resume, with what changed', async () => {
  const { transcript, workspace } = await openFixture(readFixture('resume-after-changes'));
  const [start, resume] = transcript.steps.filter(({ kind }) => kind === 'launch');
  const [removed, added] = [workspace.at('ws/.claude/rules/always.md'), workspace.at('ws/CLAUDE.local.md')];
  const getPaths = ({ files }) => files.map(({ path }) => path);
  expect(resume).toMatchObject({ cause: 'resume', changes: { removed: [removed] } });
  expect(getPaths(resume)).toEqual([...getPaths(start).filter((path) => path !== removed), added]);
});

it('keeps nothing from the hooks in a recorded session', async () => {
  const fixture = readFixture('agents-md');
  expect(JSON.stringify(fixture.records)).toContain('PRIVATE hook output');
  expect(JSON.stringify((await openFixture(fixture)).transcript)).not.toContain('PRIVATE');
});
