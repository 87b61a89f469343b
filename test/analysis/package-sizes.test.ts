import { describe, expect, it } from 'vitest';
import { measurePackages } from '../../server/src/analysis/package-sizes.ts';
import { createDependency, createPathRule } from '../lint/advice/support.ts';
import { createMemoryTree } from '../support/memory.ts';

function measureByDirectory(files) {
  const workspace = createMemoryTree(files);
  const rows = [...measurePackages(workspace.project())].map(({ directory, launch, read, heaviestPath }) => [
    workspace.relative(directory),
    [launch.lines, read.lines, heaviestPath && workspace.relative(heaviestPath)],
  ]);
  return Object.fromEntries(rows);
}

describe('a package’s size', () => {
  it('is the launch context there, and the most that reading one of its files adds', () => {
    expect(
      measureByDirectory({
        'ws/CLAUDE.md': 'A\nB',
        'ws/build.sh': '',
        'ws/.claude/rules/py.md': createPathRule('*.py', 'A\nB\nC\nD'),
        'ws/api/CLAUDE.md': 'A\nB\nC',
        'ws/api/notes.txt': '',
        'ws/api/src/a.py': '',
        'ws/api/src/b.py': '',
        'ws/web/package.json': '{}',
        'ws/web/a.ts': '',
        'ws/docs/a.md': '',
        ...createDependency('x', 'A'),
      }),
    ).toEqual({ ws: [2, 0, undefined], 'ws/api': [5, 7, 'ws/api/src/a.py'], 'ws/web': [2, 0, undefined] });
  });

  it("follows the package's own settings at launch, and the root's on a read", () => {
    const files = {
      'ws/CLAUDE.md': 'A\nB',
      'ws/a/CLAUDE.md': 'A',
      'ws/a/main.go': '',
      'ws/a/.claude/settings.json': '{"claudeMdExcludes":["**/ws/CLAUDE.md"]}',
    };
    expect(measureByDirectory(files)['ws/a']).toEqual([1, 1, 'ws/a/main.go']);
  });
});
