// A project on disk for one test, with a scratch home and managed directory. Paths are as in a conformance case.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { createGitRunner } from '../../server/src/vfs/git-command.ts';
import { planWrites } from '../../server/src/vfs/operations.ts';
import { AnalysisHost } from '../../server/src/service/analysis-host.ts';
import { createFileIndex } from '../../server/src/workspace/file-index.ts';
import { openProject } from '../../server/src/workspace/project.ts';
import { scanToCompletion } from '../../server/src/workspace/scanner.ts';
import { writeCase } from '../conformance/recorder/layout.ts';

export const DIST = path.resolve(import.meta.dirname, '../../dist');

/** The project is `ws/`, a git checkout unless `layout.git` says otherwise; `home/` and `managed/` lie beside it. */
export function createDiskTree(files, layout = {}) {
  return wrapCaseTree(writeCase({ git: ['ws'], ...layout, files }));
}

export function wrapCaseTree(fixture) {
  onTestFinished(() => fs.rmSync(fixture.root, { recursive: true, force: true }));
  const machine = {
    home: fixture.at('home'),
    managedDirectory: fixture.at('managed'),
    env: fixture.env,
    runGit: createGitRunner(fixture.env),
  };
  const createAnalysisHost = () => new AnalysisHost({ machine });
  const host = () => createAnalysisHost().createSnapshot().host;
  return {
    ...fixture,
    createAnalysisHost,
    analysis: () => createAnalysisHost().getSnapshot(),
    host,
    /** As the disk is now. */
    project: (options = {}, now = host()) =>
      openProject(now, scanToCompletion(now, createFileIndex(now, fixture.at('ws'))), options),
    read: (name) => fs.readFileSync(fixture.at(name), 'utf8'),
    write: (name, text) => {
      fs.mkdirSync(path.dirname(fixture.at(name)), { recursive: true });
      fs.writeFileSync(fixture.at(name), text);
    },
    /** Applies file operations without the writer's lock. */
    apply(operations) {
      for (const { path: file, newBytes, newPath } of planWrites(host(), operations)) {
        fs.mkdirSync(path.dirname(newPath ?? file), { recursive: true });
        if (newPath) fs.renameSync(file, newPath);
        fs.writeFileSync(newPath ?? file, newBytes);
      }
    },
    /** Runs the built command line in the launch folder. */
    cli: (command, ...args) => {
      const all = [path.join(DIST, 'cli.js'), command, '--managed-dir', fixture.at('managed'), ...args];
      const options = { cwd: fixture.cwd, env: fixture.env, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 50_000 };
      const { status, stdout, stderr } = spawnSync(process.execPath, all, options);
      return { status, stdout, stderr, json: () => JSON.parse(stdout) };
    },
  };
}

/** A rule's text. */
export function createRule(...patterns) {
  return `---\npaths:\n${patterns.map((pattern) => `  - ${JSON.stringify(pattern)}\n`).join('')}---\nA rule.\n`;
}
