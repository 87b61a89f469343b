// Ties the recording to the current plugin. Renew it with `npm run conformance:record -- --only plugin-install`.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { estimateTokenCount } from 'tokenx';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { DIST, createDiskTree } from '../support/tree.ts';
import { FIXTURE_FILE, hashPluginFiles, readPluginCommands, readProjectFile } from './fixture.ts';

const SKILL_NAMES = ['review', 'trim', 'why'];
const recording = JSON.parse(fs.readFileSync(FIXTURE_FILE, 'utf8'));

test("The recording is of the current plugin files and the manual's commands", () => {
  expect(recording.pluginFiles).toEqual(hashPluginFiles());
  expect(recording.commands.slice(2).map(({ command }) => command)).toEqual(readPluginCommands());
});

test('The plugin has the version of the package', () => {
  expect(JSON.parse(readProjectFile('plugin/.claude-plugin/plugin.json')).version).toBe(manifest.version);
});

test('Claude Code validates the marketplace and the plugin', () => {
  const results = recording.commands.slice(0, 2).map(({ output }) => output.split('\n').at(-1));
  expect(results).toEqual(['✔ Validation passed', '✔ Validation passed']);
});

test('Claude Code lists the three skills in under 100 tokens', () => {
  expect(recording.listing.map((line) => /^- effective-context:(\w+): \w/.exec(line)[1]).sort()).toEqual(SKILL_NAMES);
  expect(estimateTokenCount(recording.listing.join('\n'))).toBeLessThan(100);
});

test("The model receives the hook's current output", () => {
  const { files, rule, hookMessages } = recording;
  const project = createDiskTree({ ...files, [rule.path]: rule.text });
  const args = [path.join(DIST, 'cli.js'), 'hook', '--managed-dir', project.at('managed')];
  const input = JSON.stringify({ cwd: project.cwd, tool_input: { file_path: project.at(rule.path) } });
  const { stdout } = spawnSync(process.execPath, args, { env: project.env, input, encoding: 'utf8' });
  const { additionalContext } = JSON.parse(stdout).hookSpecificOutput;
  expect(additionalContext).toContain('Change globs to paths');
  expect(hookMessages.afterRule).toEqual([`PostToolUse:Write hook additional context: ${additionalContext}`]);
});

test('The model receives nothing for a source file, or if the program is missing', () => {
  expect(recording.hookMessages).toMatchObject({ afterSource: [], withoutProgram: [] });
});

test('A skill gets its arguments, and runs the command line without a permission prompt', () => {
  expect(recording.skillLines).toEqual(['Request: handlers short', 'CLAUDE.md:1: Keep handlers short.']);
});

test.each(SKILL_NAMES)('The commands in the skill %s run', (name) => {
  const project = createDiskTree(
    { 'ws/CLAUDE.md': 'Keep handlers short.\n', 'ws/.claude/rules/NAME.md': 'Validate input.\n', 'ws/FILE': '' },
    { gitCommands: [['ws', 'commit', '--allow-empty', '-m', 'Start']] },
  );
  const matches = readProjectFile(`plugin/skills/${name}/SKILL.md`).matchAll(/`effective-context ([^`]+)`/g);
  const commands = new Set(Array.from(matches, ([, command]) => command.replace(/'.*'/, 'handlers')));
  expect(commands.size).toBeGreaterThan(0);
  for (const command of commands) expect(project.cli(...command.split(' '))).toMatchObject({ status: 0, stderr: '' });
});
