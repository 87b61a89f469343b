import { expect, test } from 'vitest';
import { resolveContext } from '../../server/src/claude-code/context.ts';
import { createDiskTree } from '../support/tree.ts';
import { BROKEN_YAML, createDocument, createProject } from './support.ts';

test('rejected subagents have a reason, and documentation among them is not a fault', async () => {
  const { notListed } = await createProject({
    'ws/.claude/agents/README.md': '# Subagents',
    'ws/.claude/agents/a.md': createDocument('description: Helps.'),
    'ws/.claude/agents/b.md': createDocument('name: b'),
    'ws/.claude/agents/c.md': createDocument(`name: c\ndescription: Helps.\n${BROKEN_YAML}`),
    'ws/.claude/agents/d.md': createDocument('name: d\ndescription: [a]'),
  }).getReport();
  expect(notListed.map(({ name, reason, display }) => [name, reason, display.rank])).toEqual([
    ['a', 'its front matter has no name', 'fault'],
    ['b', 'its front matter has no description', 'fault'],
    ['c', 'its front matter is not valid YAML', 'fault'],
    ['d', 'its description is not a string', 'fault'],
    ['README', 'its front matter has no name', 'elsewhere'],
  ]);
});

test.each(['skills: [Ship_it, hidden]', 'skills:\r\n  - "Ship_it"\r\n  - hidden'])(
  'a skill in %j that is not preloaded has the span of its name',
  (field) => {
    const { getLaunch, getSpanText } = createProject({
      'ws/.claude/agents/a.md': createDocument(`name: a\ndescription: Helps.\n${field}`),
      'ws/.claude/skills/ship-it/SKILL.md': 'Ships.',
      'ws/.claude/skills/hidden/SKILL.md': createDocument('disable-model-invocation: true'),
    });
    const skipped = resolveContext(getLaunch(), undefined, { subagent: 'a' }).prompts.filter((each) => each.skipReason);
    expect(skipped.map(({ declaration: { path, span }, skipReason }) => [getSpanText(path, span), skipReason])).toEqual(
      [
        ['Ship_it', { kind: 'not-found', similarName: 'ship-it' }],
        ['hidden', { kind: 'model-invocation-disabled' }],
      ],
    );
  },
);

test('files that a reader does not get have a reason', async () => {
  const { getReport } = createProject({ 'ws/AGENTS.md': 'Root.', 'ws/pkg/AGENTS.md': 'Package.' });
  const { notLoaded } = await getReport({ filePath: 'ws/pkg/a.ts', subagent: 'Explore', via: 'write' });
  expect(notLoaded.map(({ cause }) => cause)).toEqual([
    { kind: 'subagent', name: 'Explore' },
    { kind: 'access-method', via: 'write' },
  ]);
});

test.each(['home', 'ws'])('a CLAUDE.md in the additionalDirectories of %s is not loaded', async (directory) => {
  const settingsPath = `${directory}/.claude/settings.json`;
  const { getReport, at } = createProject({
    'other/CLAUDE.md': 'Other.',
    [settingsPath]: '{"permissions": {"additionalDirectories": ["${ROOT}/other"]}}',
  });
  expect((await getReport()).notLoaded).toMatchObject([
    {
      path: at('other/CLAUDE.md'),
      cause: { kind: 'additional-directory', settings: at(settingsPath) },
    },
  ]);
});

test('explain takes a reader, and rejects an unknown one', () => {
  const { cli } = createDiskTree({
    'ws/CLAUDE.md': 'Root.',
    'ws/.claude/skills/ship/SKILL.md': 'Ships.',
    'ws/a.ts': '',
  });
  const { stdout } = cli('explain', 'a.ts', '--subagent', 'Plan', '--via', 'write', '--model', 'haiku');
  expect(stdout).toMatch(/Every run of Plan.*\n.*\n.* 1 skill listed.*\n.* ship .* on invocation/);
  expect(stdout).toContain('When Plan writes a.ts');
  expect(cli('explain', '--subagent', 'plan')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no subagent named “plan”.*Plan/),
  });
  expect(cli('explain', '--via', 'edit')).toMatchObject({ status: 2, stderr: expect.stringContaining('read, write') });
});

test('a rejected subagent as the reader gives the reason for its rejection', async () => {
  const { getReport } = createProject({ 'ws/.claude/agents/a.md': createDocument('name: reviewer') });
  await expect(getReport({ subagent: 'reviewer' })).rejects.toThrow(/agents\/a\.md is not available: .*no description/);
});

test.each([
  ['sonet', 1],
  ['sonnet', 0],
  ['claude-sonnet-4-5[1m]', 0],
])('the model %s gets %i notes', async (model, noteCount) => {
  expect((await createProject({}).getReport({ model })).notes).toHaveLength(noteCount);
});
