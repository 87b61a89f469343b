import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createDiskTree } from '../support/tree.ts';
import { BODY_TEXT, PROJECT_FILES } from './project.ts';

describe('map --json', () => {
  it('has the totals of explain for the same options', () => {
    const project = createDiskTree(PROJECT_FILES);
    const args = ['api/src/orders.test.ts', '--subagent', 'reviewer', '--via', 'write', '--model', 'haiku', '--json'];
    const map = project.cli('map', ...args).json();
    const report = project.cli('explain', ...args).json();
    expect(map).toMatchObject({ schemaVersion: 1, file: report.file, reader: report.reader, totals: report.totals });
    expect(map.launch.tokens + map.read.tokens).toBe(report.totals.tokens);
  });
});

describe('map --html', () => {
  it('writes no instruction text, patterns, absolute paths or user name', () => {
    const project = createDiskTree(PROJECT_FILES);
    const home = project.at('users/exampleuser');
    project.env.HOME = project.env.USERPROFILE = home;
    const slug = project.cwd.replace(/[^a-zA-Z\d]/g, '-');
    project.write(`users/exampleuser/.claude/projects/${slug}/memory/MEMORY.md`, '# Memory\n\nA note.\n');
    project.write('users/exampleuser/.claude/CLAUDE.md', `# ExampleUser's notes in ${home}/notes\n`);
    project.write('CLAUDE.md', `# Build in ${project.cwd}/api or /opt/tools/bin for GET /api/orders\n`);
    project.write('ws/CLAUDE.local.md', '@settings.env\n');
    project.write('ws/settings.env', '# comment in a file that is not Markdown\nKEY=1\n');

    expect(project.cli('map', '--html', 'map.html')).toMatchObject({ status: 0, stdout: 'Wrote map.html.\n' });
    const page = project.read('ws/map.html');
    for (const text of [BODY_TEXT, '**/*.test.ts', project.root, slug, 'exampleuser', 'comment in a file'])
      expect(page.toLowerCase()).not.toContain(text.toLowerCase());
    for (const text of [
      'MEMORY.md (memory)',
      "[user]'s notes in ~/notes",
      'Build in ./api or [path] for GET /api/orders',
    ])
      expect(page).toContain(text);
  });

  it('replaces an earlier export, and no other file', () => {
    const project = createDiskTree(PROJECT_FILES);
    project.cli('map', '--html', 'out/map.html');
    project.write('ws/CLAUDE.md', '# Renamed\n');
    expect(project.cli('map', '--html', 'out/map.html').status).toBe(0);
    expect(project.read('ws/out/map.html')).toContain('"Renamed"');
    expect(fs.readdirSync(project.at('ws/out'))).toEqual(['map.html']);

    const { status, stderr } = project.cli('map', '--html', 'CLAUDE.md');
    expect([status, project.read('ws/CLAUDE.md')]).toEqual([2, '# Renamed\n']);
    expect(stderr).toMatch(/CLAUDE\.md: it exists and is not an exported Context Map/);
  });

  it.each([
    [[], /Specify --html OUTPUT/],
    [['--html', 'docs'], /docs: it is a directory/],
    [['--html', 'CLAUDE.md/map.html'], /CLAUDE\.md is not a directory/],
    [['--json', '--subagent', 'missing'], /no subagent named “missing”/],
  ])('refuses %j', (args, message) => {
    expect(createDiskTree(PROJECT_FILES).cli('map', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  });
});
