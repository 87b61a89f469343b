// Creates a fixture from a real transcript and the requests of the same session.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readTranscript } from '../../../server/src/claude-code/transcripts/transcript.ts';
import { type Fixture, type FixtureTurn, writeFixtureTree } from '../../sessions/fixture.ts';
import { MANAGED_DIRECTORY } from './run-claude.ts';
import { cutTranscript } from './cut-transcript.ts';
import { writeCase, type CaseTree, type SentFile } from './layout.ts';
import { runScenario, type Turn } from './run-scenario.ts';
import type { Scenario } from './scenarios.ts';
import { extractInstructionFiles } from './parse-request.ts';

export async function recordSession(program: string, version: string, scenario: Scenario): Promise<Fixture> {
  const { actions, ...layout } = scenario;
  const tree = writeCase(layout);
  try {
    const { id, turns } = await runScenario(program, actions, tree);
    const projects = tree.at('home/.claude/projects');
    const [directory] = fs.readdirSync(projects).filter((name) => fs.existsSync(`${projects}/${name}/${id}.jsonl`));
    if (!directory) throw new Error('Claude Code wrote no transcript.');
    const file = path.join(projects, directory, `${id}.jsonl`);
    const reduceTranscript = (transcript: string) =>
      cutTranscript(transcript, turns, (text) => replaceAbsolutePaths(text, tree));
    const subagents = await Array.fromAsync(listSubagents(file), async ({ agentType, transcript }) => ({
      agentType,
      records: await reduceTranscript(transcript),
    }));
    const fixture: Fixture = {
      ...layout,
      recordedWith: version,
      id: createStableId(scenario.name),
      directory: tree.collapse(directory),
      turns: createFixtureTurns(turns, tree),
      ...(subagents.length > 0 && { subagents }),
      records: await reduceTranscript(file),
    };
    await assertSameParseResult(file, tree, fixture);
    return fixture;
  } finally {
    fs.rmSync(tree.root, { recursive: true, force: true });
  }
}

/** Sorted by `agentType`, because the file names are random. */
function listSubagents(sessionFile: string): { agentType: string; transcript: string }[] {
  const subagents = fs.globSync(sessionFile.replace(/\.jsonl$/, '/subagents/*.meta.json')).map((metadataFile) => ({
    agentType: (JSON.parse(fs.readFileSync(metadataFile, 'utf8')) as { agentType: string }).agentType,
    transcript: metadataFile.replace(/\.meta\.json$/, '.jsonl'),
  }));
  return subagents.sort((a, b) => a.agentType.localeCompare(b.agentType));
}

function createFixtureTurns(turns: Turn[], tree: CaseTree): FixtureTurn[] {
  let previousFiles: SentFile[] = [];
  return turns.map(({ action, requests, subagentRequests }) => {
    // A turn takes one request, or two with tool calls. A further request asks for a summary.
    const compacted = action.do === 'compact' || requests.length > 2;
    if (compacted) previousFiles = [];
    const lastRequest = action.do === 'compact' ? undefined : requests.at(-1);
    const currentFiles = lastRequest ? extractInstructionFiles(lastRequest, tree) : previousFiles;
    if (!isDeepStrictEqual(currentFiles.slice(0, previousFiles.length), previousFiles)) {
      throw new Error(`Instructions left the context without a compaction, in a turn of kind "${action.do}".`);
    }
    const sent = currentFiles.slice(previousFiles.length);
    previousFiles = currentFiles;
    const subagentRequest = subagentRequests.at(-1);
    const sentToSubagent = subagentRequest && extractInstructionFiles(subagentRequest, tree);
    return { action, ...(compacted && { compacted }), sent, sentToSubagent };
  });
}

/** Tests read only the reduced transcript, so this compares it with the complete one. */
async function assertSameParseResult(file: string, tree: CaseTree, fixture: Fixture): Promise<void> {
  const copy = writeFixtureTree(fixture);
  const parseTranscript = async (transcript: string, transcriptTree: CaseTree) => {
    const omitVolatileFields = (key: string, value: unknown) => (['id', 'time', 'started'].includes(key) ? '' : value);
    return replaceAbsolutePaths(JSON.stringify(await readTranscript(transcript), omitVolatileFields), transcriptTree);
  };
  try {
    if ((await parseTranscript(file, tree)) !== (await parseTranscript(copy.transcript, copy))) {
      throw new Error('The reduced transcript parses differently from the complete one.');
    }
  } finally {
    fs.rmSync(copy.root, { recursive: true, force: true });
  }
}

function replaceAbsolutePaths(text: string, tree: CaseTree): string {
  return tree.collapse(text.replaceAll(MANAGED_DIRECTORY, tree.at('managed')));
}

function createStableId(seed: string): string {
  return createHash('sha256')
    .update(seed)
    .digest('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
