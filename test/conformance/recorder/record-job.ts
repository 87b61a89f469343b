// The part of the recorder that main.ts runs inside the sandbox.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { getFixturePath, readFixtures, writeFixture } from '../../sessions/fixture.ts';
import type { Case } from './layout.ts';
import { measureRelease } from './measure-release.ts';
import { recordCase } from './record-case.ts';
import { recordPlugin } from './record-plugin.ts';
import { recordSession } from './record-session.ts';
import { getClaudeVersion } from './run-claude.ts';
import { SCENARIOS } from './scenarios.ts';
import { keepStoredOrder } from './stored-order.ts';

const RELEASE_DATA_FILE = path.resolve(import.meta.dirname, '../../../server/src/claude-code/release-data.json');

export interface RecordJob {
  program: string;
  caseFiles: string[];
  /** Whether to record the transcript fixtures, the release data and the plugin too. */
  includesFixtures: boolean;
  onlyMissing: boolean;
  /** Only items whose name contains this text are recorded. */
  nameFilter: string;
}

async function runJob(job: RecordJob): Promise<void> {
  const version = getClaudeVersion(job.program);
  console.log(`Recording with Claude Code ${version}`);
  for (const file of job.caseFiles) await recordCaseFile(file, job, version);
  if (!job.includesFixtures) return;
  await recordSessions(job, version);
  if (!job.onlyMissing && 'release-data'.includes(job.nameFilter)) {
    fs.writeFileSync(RELEASE_DATA_FILE, `${JSON.stringify(await measureRelease(job.program, version), null, 2)}\n`);
    console.log('release-data: recorded');
  }
  if (!job.onlyMissing && 'plugin-install'.includes(job.nameFilter)) {
    await recordPlugin(job.program, version);
    console.log('plugin-install: recorded');
  }
}

/** The newest release replaces the fixtures in `latest`; an older release gets its own directory. */
async function recordSessions({ program, nameFilter, onlyMissing }: RecordJob, version: string): Promise<void> {
  const isNewer = (other: string) => other.localeCompare(version, 'en', { numeric: true }) > 0;
  const release = readFixtures().some(({ recordedWith }) => isNewer(recordedWith)) ? version : 'latest';
  const scenarios = SCENARIOS.filter(
    ({ name }) =>
      `sessions/${name}`.includes(nameFilter) && !(onlyMissing && fs.existsSync(getFixturePath(release, name))),
  );
  if (scenarios.length === 0) return;
  const recordedCount = await recordItems(scenarios, async (scenario) =>
    writeFixture(release, await recordSession(program, version, scenario)),
  );
  console.log(`sessions: ${recordedCount} recorded`);
}

async function recordCaseFile(file: string, job: RecordJob, version: string): Promise<void> {
  const cases = JSON.parse(fs.readFileSync(file, 'utf8')) as Case[];
  const selected = cases.filter(
    ({ name, expected }) => name.includes(job.nameFilter) && !(job.onlyMissing && expected),
  );
  if (selected.length === 0) return;
  const recordedCount = await recordItems(selected, async (spec) => {
    const expected = keepStoredOrder(spec, await recordCase(job.program, spec));
    if (spec.expected && !isDeepStrictEqual(spec.expected, expected)) console.log(`${spec.name}: changed`);
    Object.assign(spec, { recordedWith: version, expected });
  });
  fs.writeFileSync(file, `${JSON.stringify(cases, null, 1)}\n`);
  console.log(`${path.basename(file)}: ${recordedCount} recorded`);
}

/** Records two items at a time, and returns how many succeeded. A failed item is reported and keeps its result. */
async function recordItems<Item extends { name: string }>(items: Item[], recordItem: (item: Item) => Promise<void>) {
  const queue = items.values();
  let recordedCount = 0;
  const runWorker = async () => {
    for (const item of queue) {
      try {
        await recordItem(item);
        recordedCount += 1;
      } catch (error) {
        console.error(`${item.name}: not recorded: ${(error as Error).message}`);
        process.exitCode = 1;
      }
    }
  };
  await Promise.all([runWorker(), runWorker()]);
  return recordedCount;
}

runJob(JSON.parse(process.argv[2] ?? '') as RecordJob).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
