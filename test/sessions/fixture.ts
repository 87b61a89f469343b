// Recorded sessions. test/conformance/README.md describes them.
import fs from 'node:fs';
import path from 'node:path';
import { type Layout, writeCase, type CaseTree, type SentFile } from '../conformance/recorder/layout.ts';
import type { Action } from '../conformance/recorder/scenarios.ts';

export interface Fixture extends Layout {
  name: string;
  recordedWith: string;
  id: string;
  /** The transcript's directory in `projects`. */
  directory: string;
  turns: FixtureTurn[];
  subagents?: { agentType: string; records: object[] }[];
  records: object[];
}

export interface FixtureTurn {
  action: Action;
  /** The context was compacted, so `sent` starts from empty. */
  compacted?: true;
  /** The instruction files that the model had at the end of the turn, and not before it. */
  sent: SentFile[];
  /** The instruction files in the last request of the turn's subagent. */
  sentToSubagent?: SentFile[];
}

export interface LaidOutFixture extends CaseTree {
  transcript: string;
}

/** Writes the files as they were when the session started, and its transcript. The caller removes `root`. */
export function writeFixtureTree(fixture: Fixture): LaidOutFixture {
  const tree = writeCase(fixture);
  const transcript = tree.at(`home/.claude/projects/${fixture.directory}/${fixture.id}.jsonl`);
  const expand = (_key: string, value: unknown) => (typeof value === 'string' ? tree.expand(value) : value);
  const writeRecords = (file: string, records: object[]) => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, records.map((record) => `${JSON.stringify(record, expand)}\n`).join(''));
  };
  writeRecords(transcript, fixture.records);
  for (const [index, { agentType, records }] of (fixture.subagents ?? []).entries()) {
    const baseName = transcript.replace(/\.jsonl$/, `/subagents/agent-${index}`);
    writeRecords(`${baseName}.jsonl`, records);
    writeRecords(`${baseName}.meta.json`, [{ agentType }]);
  }
  return { ...tree, transcript };
}

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

export function readFixture(name: string, release = 'latest'): Fixture {
  return JSON.parse(fs.readFileSync(getFixturePath(release, name), 'utf8')) as Fixture;
}

export function readFixtures(): Fixture[] {
  return fs
    .readdirSync(FIXTURES)
    .flatMap((release) => fs.readdirSync(path.join(FIXTURES, release)).map((file) => ({ release, file })))
    .map(({ release, file }) => readFixture(path.basename(file, '.json'), release));
}

/** Keeps each record on one line, as in a transcript. */
export function writeFixture(release: string, { records, ...rest }: Fixture): void {
  const file = getFixturePath(release, rest.name);
  const lines = records.map((record) => `  ${JSON.stringify(record)}`).join(',\n');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `${JSON.stringify(rest, null, 1).slice(0, -2)},\n "records": [\n${lines}\n ]\n}\n`);
}

export function getFixturePath(release: string, name: string): string {
  return path.join(FIXTURES, release, `${name}.json`);
}

/** The timestamp that a fixture gives to every record of a turn. */
export function getTurnTime(turn: number): string {
  return new Date(Date.UTC(2026, 0, 1, 9, turn)).toISOString();
}
