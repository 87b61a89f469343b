import { randomUUID } from 'node:crypto';
import { getProjectDirectoryName } from '../../server/src/claude-code/project-directory.ts';
import { createFileComparer } from '../../server/src/analysis/sessions/past-files.ts';
import { createMismatchFinder } from '../../server/src/analysis/sessions/prediction-mismatches.ts';
import { buildTimeline } from '../../server/src/analysis/sessions/timeline.ts';
import { resolveLaunchConfiguration } from '../../server/src/claude-code/launch-configuration.ts';
import { readTranscript } from '../../server/src/claude-code/transcripts/transcript.ts';
import { formatRecords, createPrompt } from './records.ts';

/** Writes a transcript that starts with a prompt, and returns its path. Paths in `records` are relative to `workspace`. */
export function addSession(workspace, records, { id = 'one', cwd = 'ws', directory = undefined, ...fields } = {}) {
  const name = `home/.claude/projects/${directory ?? getProjectDirectoryName(workspace.at(cwd))}/${id}.jsonl`;
  const allRecords = [createPrompt(), ...records.flat()].map((record) => ({
    ...record,
    uuid: randomUUID(),
    cwd: workspace.at(cwd),
    ...fields,
  }));
  workspace.write(
    name,
    formatRecords(allRecords).replace(/"((?:ws|extra|fix)\/[^"]*)"/g, (_, path) => JSON.stringify(workspace.at(path))),
  );
  return workspace.at(name);
}

/** Bypasses the service API, because a test cannot set a file's change time on disk. */
export async function findMismatches(workspace, file, getChangeTime) {
  const transcript = await readTranscript(file);
  const launch = resolveLaunchConfiguration(workspace.host(), { cwd: transcript.cwd });
  const compareFile = createFileComparer(launch, launch.checkout);
  const events = buildTimeline(transcript.steps, compareFile, createMismatchFinder(launch, transcript, getChangeTime));
  return events.flatMap(({ mismatches }) => mismatches);
}

export function getTimeline(workspace, id = 'one') {
  return workspace.analysis().getSessionTimeline({ launchDirectory: workspace.at('ws'), id });
}
