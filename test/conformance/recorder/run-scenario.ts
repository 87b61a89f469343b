// Runs a scenario's actions in Claude Code.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { runClaude } from './run-claude.ts';
import type { CaseTree } from './layout.ts';
import type { Action } from './scenarios.ts';
import type { Message, ModelRequest, Reply, ToolCall } from './stub-api.ts';

const SUBAGENT_PROMPT = 'PRIVATE subtask';
const PERMISSION_ARGS = ['--allowedTools', 'Read,Write,Bash,Agent', '--permission-mode', 'default'];

export interface Turn {
  action: Action;
  started: number;
  /** The messages of each request in the turn. */
  requests: Message[][];
  subagentRequests: Message[][];
}

export async function runScenario(
  program: string,
  actions: Action[],
  tree: CaseTree,
): Promise<{ id: string; turns: Turn[] }> {
  const id = randomUUID();
  const turns: Turn[] = [];
  const getCurrentTurn = () => turns.at(-1);

  function* generatePromptsUntilResume(): Generator<string> {
    for (const action of actions.slice(turns.length)) {
      turns.push({ action, started: Date.now(), requests: [], subagentRequests: [] });
      if (action.do === 'resume') return;
      yield getPrompt(action, tree);
    }
  }
  function handleRequest({ messages }: ModelRequest): Reply {
    const turn = getCurrentTurn();
    if (turn?.action.do === 'delegate' && JSON.stringify(messages[0]).includes(SUBAGENT_PROMPT)) {
      const isFirstRequest = turn.subagentRequests.push(messages) === 1;
      return { calls: isFirstRequest ? getToolCalls({ do: 'read', files: turn.action.files }, tree) : [] };
    }
    if (turn?.requests.push(messages) !== 1) return { calls: [] };
    return { calls: getToolCalls(turn.action, tree), isContextFull: 'fillsContext' in turn.action };
  }

  while (turns.length < actions.length) {
    const lastAction = getCurrentTurn()?.action;
    if (lastAction?.do === 'resume') applyChanges(lastAction.changes ?? {}, tree);
    const args = [lastAction ? '--resume' : '--session-id', id, ...PERMISSION_ARGS];
    await runClaude({ program, tree, args, prompts: generatePromptsUntilResume(), handleRequest });
    if (getCurrentTurn()?.action.do !== 'resume' && turns.length < actions.length)
      throw new Error('Claude Code exited before the last action.');
  }
  return { id, turns };
}

function getPrompt(action: Action, tree: CaseTree): string {
  if (action.do === 'compact') return '/compact';
  return action.do === 'mention' ? `PRIVATE prompt @${tree.at(action.file)}` : 'PRIVATE prompt';
}

function getToolCalls(action: Action, tree: CaseTree): ToolCall[] {
  switch (action.do) {
    case 'read':
      return action.files.map((file) => ({ name: 'Read', input: { file_path: tree.at(file) } }));
    case 'delegate': {
      const input = { description: 'PRIVATE title', prompt: SUBAGENT_PROMPT, run_in_background: false };
      return [{ name: 'Agent', input: { ...input, subagent_type: action.subagent } }];
    }
    case 'write':
      return [{ name: 'Write', input: { file_path: tree.at(action.file), content: 'PRIVATE source\n' } }];
    case 'shell':
      return [{ name: 'Bash', input: { command: `${action.command} ${tree.at(action.file)}` } }];
    default:
      return [];
  }
}

function applyChanges(changes: Record<string, string | null>, tree: CaseTree): void {
  for (const [file, text] of Object.entries(changes)) {
    if (text === null) fs.rmSync(tree.at(file));
    else fs.writeFileSync(tree.at(file), text);
  }
}
