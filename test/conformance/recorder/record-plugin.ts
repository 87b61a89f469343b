// Installs the packed package and its plugin with the manual's commands, and records what reaches the model.
import fs from 'node:fs';
import path from 'node:path';
import { FIXTURE_FILE, hashPluginFiles, PROJECT_ROOT, readPluginCommands } from '../../plugin/fixture.ts';
import { writeCase, type CaseTree } from './layout.ts';
import { extractListingEntries, extractTexts, hasToolError } from './parse-request.ts';
import { runClaude, runShellCommand } from './run-claude.ts';
import type { Message, ModelRequest, ToolCall } from './stub-api.ts';

const FILES = { 'ws/CLAUDE.md': 'Keep handlers short.\n', 'ws/src/api/orders.ts': 'export {};\n' };
const RULE = { path: 'ws/.claude/rules/api.md', text: '---\nglobs: src/api/**\n---\n\nValidate every request.\n' };
const PACKAGE_DIRECTORY = '$(npm root --global)/effective-context';
const VALIDATE_COMMANDS = ['', '/plugin'].map((name) => `claude plugin validate "${PACKAGE_DIRECTORY}${name}"`);
const APPROVAL = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
/** Answers the permission prompt for a write, as the user would. */
const SETTINGS = {
  hooks: {
    PermissionRequest: [
      { matcher: 'Write', hooks: [{ type: 'command', command: `echo '${JSON.stringify(APPROVAL)}'` }] },
    ],
  },
};
const HOOK_MESSAGE = /PostToolUse:\w+ hook [^]*?(?=\n<\/system-reminder>|\n\n|$(?![^]))/g;

export async function recordPlugin(program: string, version: string): Promise<void> {
  const env = { PATH: `\${ROOT}/global/bin:${process.env.PATH}`, npm_config_prefix: '${ROOT}/global' };
  const tree = writeCase({ files: { ...FILES, 'global/bin/claude': { link: program } }, git: ['ws'], env });
  try {
    runShellCommand(tree, `cd "${PROJECT_ROOT}" && npm pack --offline --pack-destination "${tree.root}"`);
    runShellCommand(tree, `npm install --global --offline "${tree.root}"/*.tgz`);
    const recordCommand = (command: string) => ({
      command,
      output: tree.collapse(runShellCommand(tree, command)).trim(),
    });
    const commands = [...VALIDATE_COMMANDS, ...readPluginCommands()];
    const removeCommand = commands.pop()!;
    const results = commands.map(recordCommand);
    const sessions = await recordSessions(program, tree);
    const fixture = {
      recordedWith: version,
      pluginFiles: hashPluginFiles(),
      commands: [...results, recordCommand(removeCommand)],
      files: FILES,
      rule: RULE,
      ...sessions,
    };
    fs.mkdirSync(path.dirname(FIXTURE_FILE), { recursive: true });
    fs.writeFileSync(FIXTURE_FILE, `${JSON.stringify(fixture, null, 1)}\n`);
  } finally {
    fs.rmSync(tree.root, { recursive: true, force: true });
  }
}

async function recordSessions(program: string, tree: CaseTree) {
  const getHookMessages = (messages: Message[]) =>
    extractTexts(messages).flatMap((text) => tree.collapse(text).match(HOOK_MESSAGE) ?? []);
  const writeFile = (name: string, content: string) => {
    fs.rmSync(tree.at(name), { force: true });
    const call = { name: 'Write', input: { file_path: tree.at(name), content } };
    return runToolCall(program, tree, 'go', call);
  };
  const afterRule = await writeFile(RULE.path, RULE.text);
  const afterSource = await writeFile('ws/src/new.ts', 'export {};\n');

  const call = { name: 'Bash', input: { command: "effective-context why --text 'handlers short'" } };
  const afterSkill = await runToolCall(program, tree, '/effective-context:why handlers short', call);

  fs.rmSync(tree.at('global/bin/effective-context'));
  const withoutProgram = await writeFile(RULE.path, RULE.text);
  return {
    listing: extractListingEntries(afterRule)
      .filter(({ name }) => name.startsWith('effective-context:'))
      .map(({ text }) => text),
    hookMessages: {
      afterRule: getHookMessages(afterRule),
      afterSource: getHookMessages(afterSource),
      withoutProgram: getHookMessages(withoutProgram),
    },
    skillLines: extractTexts(afterSkill).flatMap((text) => text.match(/^(?:Request: |CLAUDE\.md:1).*/gm) ?? []),
  };
}

/** Runs a session in which the stub API makes `call`, and returns the messages of the next request. */
async function runToolCall(program: string, tree: CaseTree, prompt: string, call: ToolCall) {
  const requests: Message[][] = [];
  const handleRequest = ({ messages }: ModelRequest) => ({ calls: requests.push(messages) === 1 ? [call] : [] });
  const args = ['--no-session-persistence', '--permission-mode', 'default', '--settings', JSON.stringify(SETTINGS)];
  await runClaude({ program, tree, args, prompts: [prompt], handleRequest });
  const messages = requests[1];
  if (!messages || hasToolError(messages))
    throw new Error(`The ${call.name} call failed: ${extractTexts(messages?.slice(1) ?? []).join('\n')}`);
  return messages;
}
