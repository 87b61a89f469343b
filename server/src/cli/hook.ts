// Claude Code runs this command after every edit, so it imports nothing until the path shows that the file may matter.
export const HELP = `hook
  For Claude Code's PostToolUse hook, whose JSON it reads on stdin. Prints the warnings about the instruction file,
  skill, subagent or settings file that Claude has written. Otherwise prints nothing. Always exits with 0.`;

const STDIN_TIMEOUT_MS = 1000;
/** The input contains the written text up to three times. */
const MAX_INPUT_BYTES = 32 * 1024 * 1024;
const WRITE_TOOLS = new Set(['Write', 'Edit', 'MultiEdit']);
/** Markdown, settings, and any file in a rules directory, where a wrong extension is a finding. */
const CANDIDATE_PATH = /(?:\.(?:mdc?|markdown)(?:\.txt)?|settings(?:\.local)?\.json)$|\.claude[\\/]rules[\\/]/i;

interface HookInput {
  hook_event_name?: unknown;
  tool_name?: unknown;
  tool_input?: { file_path?: unknown };
  cwd?: unknown;
}

export async function runCommand(args: string[]): Promise<number> {
  try {
    const input = JSON.parse(await readStandardInput()) as HookInput;
    const filePath = getWrittenPath(input);
    if (filePath === undefined || !CANDIDATE_PATH.test(filePath)) return 0;
    process.getBuiltinModule('node:module').enableCompileCache();
    const { printFeedback } = await import('./hook-output.ts');
    await printFeedback(args, filePath, typeof input.cwd === 'string' ? input.cwd : '.');
  } catch {
    // Claude Code would show an error after every edit. `check` reports the same failure with its cause.
  }
  return 0;
}

function getWrittenPath({ hook_event_name = 'PostToolUse', tool_name = 'Write', tool_input }: HookInput) {
  const isWrite = hook_event_name === 'PostToolUse' && WRITE_TOOLS.has(tool_name as string);
  return isWrite && typeof tool_input?.file_path === 'string' ? tool_input.file_path : undefined;
}

/** Returns the text that arrives before the end of stdin, `STDIN_TIMEOUT_MS` or `MAX_INPUT_BYTES`. */
function readStandardInput(): Promise<string> {
  const { stdin } = process;
  const chunks: Buffer[] = [];
  let byteCount = 0;
  return new Promise((resolve) => {
    const stopReading = () => {
      clearTimeout(timer);
      stdin.destroy();
      resolve(new TextDecoder().decode(Buffer.concat(chunks)));
    };
    // `setImmediate` lets pending input arrive first, if the process was suspended for the whole timeout.
    const timer = setTimeout(() => setImmediate(stopReading), STDIN_TIMEOUT_MS);
    stdin.on('end', stopReading).on('error', stopReading);
    stdin.on('data', (chunk: Buffer) => {
      byteCount += chunk.length;
      if (byteCount > MAX_INPUT_BYTES) stopReading();
      else chunks.push(chunk);
    });
  });
}
