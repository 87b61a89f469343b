import { expect, test } from 'vitest';
import { checkRule } from './check.ts';

const CODE = 'agents-md-shadowed';
const OTHER_INSTRUCTIONS = '- Keep each function short.\n'.repeat(20);

test.each([
  ['CLAUDE.md', 'See AGENTS.md.', 'warning'],
  ['CLAUDE.md', 'AGENTS.md', 'warning'],
  ['CLAUDE.md', '所有规则详见 `AGENTS.md`。', 'warning'],
  ['CLAUDE.md', `Read \`AGENTS.md\` first.\n\n${OTHER_INSTRUCTIONS}`, 'warning'],
  ['CLAUDE.md', `The [guidelines](./AGENTS.md) apply.\n\n${OTHER_INSTRUCTIONS}`, 'warning'],
  ['.claude/CLAUDE.md', '[AGENTS.md](../AGENTS.md)', 'warning'],
  ['CLAUDE.md', 'Open the rules with the Read tool: [AGENTS.md](AGENTS.md)', 'info'],
  ['CLAUDE.md', 'Do not read AGENTS.md.', 'info'],
  ['CLAUDE.md', 'AGENTS.md is for Codex.', 'info'],
  ['CLAUDE.md', 'See pkg/AGENTS.md.', 'info'],
  ['CLAUDE.md', 'Be brief.\n\n<!-- See AGENTS.md. -->\n\n```\ncat AGENTS.md\n```\n', 'info'],
  ['CLAUDE.md', `The tool generates an AGENTS.md.\n\n${OTHER_INSTRUCTIONS}`, 'info'],
])('%s with %j gives the severity %s', (name, text, severity) => {
  const { findings } = checkRule(CODE, { [`ws/${name}`]: text, 'ws/AGENTS.md': '«Use tabs.»' });
  expect(findings[0].severity).toBe(severity);
});

test('one fix restores every reported AGENTS.md, each in its own scope', () => {
  const { findings, loaded } = checkRule(CODE, {
    'ws/CLAUDE.md': 'Root.',
    'ws/AGENTS.md': '«One.»',
    'ws/.claude/AGENTS.md': '«Two.»',
    'ws/a/AGENTS.md': '«Three.»',
    'ws/b/AGENTS.md': '<!-- effective-context-ignore agents-md-shadowed -->\nFour.',
    'ws/templates/c/AGENTS.md': 'Five.',
    'ws/node_modules/x/AGENTS.md': 'Six.',
  }).fix('all 3');
  const launchFiles = ['ws/CLAUDE.md', 'ws/AGENTS.md', 'ws/.claude/AGENTS.md'];
  expect(findings).toEqual([]);
  expect(loaded('ws/b/x.ts')).toEqual(launchFiles);
  expect(loaded('ws/a/x.ts')).toEqual([...launchFiles, 'ws/a/CLAUDE.md', 'ws/a/AGENTS.md']);
});

const NUMBERED_INSTRUCTIONS = Array.from({ length: 10 }, (_, index) => `- Run task ${index}.\n`).join('');

test.each([
  ['nearly a copy', { 'ws/AGENTS.md': `# For Codex\n${NUMBERED_INSTRUCTIONS}` }],
  ['a summary', { 'ws/AGENTS.md': `The canonical rules are in CLAUDE.md.\n\n${OTHER_INSTRUCTIONS}` }],
  ['addressed to Codex', { 'ws/AGENTS.md': 'Codex reviews here, and never edits.' }],
  ['a link in another language', { 'ws/AGENTS.md': '规则都在 [这里](./CLAUDE.md)。' }],
  ["a skill's resource", { 'ws/kit/SKILL.md': 'Deploy.', 'ws/kit/resources/AGENTS.md': 'Use tabs.' }],
])('an AGENTS.md that is %s is not reported', (_, files) => {
  checkRule(CODE, { 'ws/CLAUDE.md': `# For Claude\n${NUMBERED_INSTRUCTIONS}`, ...files });
});

test.each([
  ['Be brief.', `CLAUDE.md tells Claude to read this file.\n\n${OTHER_INSTRUCTIONS}`],
  ['See AGENTS.md.', `Hooks are in [CLAUDE.md](CLAUDE.md).\n\n${OTHER_INSTRUCTIONS}`],
])('with %j in CLAUDE.md, an AGENTS.md that mentions it and is meant to load is reported', (claudeText, agentsText) => {
  checkRule(CODE, { 'ws/CLAUDE.md': claudeText, 'ws/AGENTS.md': agentsText.replace(/.+/, '«$&»') });
});
