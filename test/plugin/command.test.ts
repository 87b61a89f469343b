// The built `hook` command as a process.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { DIST, createDiskTree } from '../support/tree.ts';

const RULE_PATH = 'ws/.claude/rules/api.md';
const SILENT = { status: 0, stdout: '', stderr: '' };

function createSession() {
  const project = createDiskTree({ 'ws/src/a.ts': '', [RULE_PATH]: '---\nglobs: src/**\n---\nValidate input.\n' });
  const command = [path.join(DIST, 'cli.js'), 'hook', '--managed-dir', project.at('managed')];
  const options = { cwd: project.root, env: project.env };
  const createInput = (fields = {}) =>
    JSON.stringify({
      hook_event_name: 'PostToolUse',
      tool_name: 'Edit',
      cwd: project.cwd,
      tool_input: { file_path: project.at(RULE_PATH) },
      ...fields,
    });
  const runHook = (input, args = []) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [...command, ...args], { ...options, input });
    return { status, stdout: String(stdout), stderr: String(stderr) };
  };
  return { createInput, runHook, startHook: () => spawn(process.execPath, command, options) };
}

test('resolves a relative path against the working directory of the session', () => {
  const { createInput, runHook } = createSession();
  const { stdout } = runHook(createInput({ tool_input: { file_path: '.claude/rules/api.md' } }));
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: { hookEventName: 'PostToolUse', additionalContext: expect.stringContaining('globs to paths') },
  });
});

test.each([
  { tool_name: 'Read' },
  { hook_event_name: 'PreToolUse' },
  { tool_input: { file_path: 'src/a.ts' } },
  { tool_input: { file_path: 'a\0/CLAUDE.md' } },
  { tool_input: { file_path: 1 } },
  { tool_input: null },
])('is silent for an input with %j', (fields) => {
  const { createInput, runHook } = createSession();
  expect(runHook(createInput(fields))).toEqual(SILENT);
});

test.each(['', 'null', '[]', '{"tool_input":', '\0\xff'])('is silent for the input %j', (input) => {
  expect(createSession().runHook(input)).toEqual(SILENT);
});

test('is silent for an input past the size limit', () => {
  const { createInput, runHook } = createSession();
  expect(runHook(createInput({ tool_response: 'x'.repeat(2 ** 26) }))).toEqual(SILENT);
});

test('is silent for an unknown option', () => {
  const { createInput, runHook } = createSession();
  expect(runHook(createInput(), ['--unknown'])).toEqual(SILENT);
});

test('answers if stdin stays open', async () => {
  const { createInput, startHook } = createSession();
  const child = startHook();
  child.stdin.write(createInput());
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  expect([output, status]).toEqual([expect.stringContaining('rule-always-loads'), 0]);
});

test('exits with 0 if stdout is closed', async () => {
  const { createInput, startHook } = createSession();
  const child = startHook();
  child.stdout.destroy();
  child.stdin.end(createInput());
  expect(await once(child, 'exit')).toEqual([0, null]);
});
