import { describe, expect, it } from 'vitest';
import { createInstructionFile } from '../../server/src/fixes/create-instructions.ts';
import { createMemoryTree } from '../support/memory.ts';
import { getLoadedFiles } from './support.ts';

function createFix(files, scope, { cwd = 'ws', workspace = 'ws' } = {}) {
  const fixture = createMemoryTree(files, { cwd });
  const { launch } = fixture.project({ cwd: fixture.cwd });
  const fix = createInstructionFile(launch, scope, workspace ? fixture.at(workspace) : undefined);
  return { fixture, fix, paths: fix.changes.map(({ path }) => fixture.relative(path)) };
}

describe('a new instruction file', () => {
  it.each([
    ['project', 'ws/CLAUDE.md'],
    ['local', 'ws/CLAUDE.local.md'],
    ['user', 'home/.claude/CLAUDE.md'],
  ])('of %s scope loads, and does not shadow AGENTS.md', (scope, name) => {
    const { fixture, fix } = createFix({ 'ws/AGENTS.md': 'Be brief.' }, scope);
    fixture.apply(fix.changes);
    expect(getLoadedFiles(fixture)).toEqual([name, 'ws/AGENTS.md']);
  });

  it.each([
    ['elsewhere', 'ws', 'ws/CLAUDE.md'],
    ['home', 'ws', 'ws/CLAUDE.md'],
    ['ws/pkg', 'ws', 'ws/CLAUDE.md'],
    ['ws/pkg', 'ws/pkg', 'ws/pkg/CLAUDE.md'],
    ['ws', 'ws/pkg', 'ws/pkg/CLAUDE.md'],
  ])('for a launch in %s and the workspace %s is %s', (cwd, workspace, expectedPath) => {
    expect(createFix({ 'ws/pkg/a.ts': '' }, 'project', { cwd, workspace }).paths).toEqual([expectedPath]);
  });

  it.each(['project', 'local'])('of %s scope needs a workspace', (scope) => {
    const { fix } = createFix({}, scope, { workspace: '' });
    expect(fix).toMatchObject({ changes: [], disabledReason: expect.stringContaining('workspace') });
  });

  it.each([
    ['project', 'ws/.claude/CLAUDE.md', '.claude/CLAUDE.md'],
    ['project', 'ws/CLAUDE.md', 'CLAUDE.md'],
    ['local', 'ws/CLAUDE.local.md', 'CLAUDE.local.md'],
    ['user', 'home/.claude/CLAUDE.md', '~/.claude/CLAUDE.md'],
  ])('of %s scope is refused if %s exists', (scope, name, displayName) => {
    const { fix } = createFix({ [name]: 'Mine.' }, scope);
    expect(fix).toMatchObject({ changes: [], disabledReason: `${displayName} already exists.` });
  });
});
