// Runs one session in which the main agent or a subagent accesses one file.
import fs from 'node:fs';
import { type Case, writeCase, type CaseTree } from './layout.ts';
import { runClaude } from './run-claude.ts';
import type { ModelRequest, Reply, ToolCall } from './stub-api.ts';

export type SessionSpec = Omit<Case, 'name'>;

const SUBAGENT_PROMPT = 'SUBTASK';

/** Creates the file tree of `spec`, runs the session, and passes its last request to `extract`. */
export async function captureRequest<Result>(
  program: string,
  spec: SessionSpec,
  file: string | undefined,
  extract: (request: ModelRequest, tree: CaseTree) => Result | Promise<Result>,
): Promise<Result> {
  const tree = writeCase(spec);
  try {
    return await extract(await runSession(program, spec, tree, file && tree.at(file)), tree);
  } finally {
    fs.rmSync(tree.root, { recursive: true, force: true });
  }
}

async function runSession(program: string, spec: SessionSpec, tree: CaseTree, file?: string): Promise<ModelRequest> {
  const requests: ModelRequest[] = [];
  const handleRequest = (request: ModelRequest): Reply => {
    const isFirstTurn = !request.messages.some(({ role }) => role === 'assistant');
    if (spec.subagent && !JSON.stringify(request.messages[0]).includes(SUBAGENT_PROMPT)) {
      return { calls: isFirstTurn ? [createSubagentCall(spec.subagent)] : [] };
    }
    requests.push(request);
    return { calls: isFirstTurn && file ? [createAccessCall(spec.via, file)] : [] };
  };
  // Claude Code refuses to overwrite a file that it has not read.
  if (file && spec.via === 'write') fs.rmSync(file);
  await runClaude({ program, tree, args: getArguments(spec, tree), prompts: ['go'], handleRequest });

  const expectedCount = file ? 2 : 1;
  const lastRequest = requests.at(-1);
  if (!lastRequest || requests.length !== expectedCount) {
    throw new Error(`Claude Code sent ${requests.length} requests; expected ${expectedCount}.`);
  }
  return lastRequest;
}

function getArguments({ addDirs = [], model, subagent, via }: SessionSpec, tree: CaseTree): string[] {
  return [
    '--no-session-persistence',
    ...(model ? ['--model', model] : []),
    '--allowedTools',
    ...(subagent || via ? ['Read,Write,Bash,Agent', '--permission-mode', 'default'] : ['Read']),
    ...addDirs.flatMap((directory) => ['--add-dir', tree.at(directory)]),
  ];
}

function createSubagentCall(name: string): ToolCall {
  const input = { description: 'd', prompt: SUBAGENT_PROMPT, subagent_type: name, run_in_background: false };
  return { name: 'Agent', input };
}

function createAccessCall(via: Case['via'], file: string): ToolCall {
  if (via === 'write') return { name: 'Write', input: { file_path: file, content: 'y\n' } };
  if (via === 'shell') return { name: 'Bash', input: { command: `cat '${file}'` } };
  return { name: 'Read', input: { file_path: file } };
}
