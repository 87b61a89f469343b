import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createDiskTree } from '../support/tree.ts';

/** A git repository in `ws/` whose first commit, on `main`, has `files`. Names are relative to `ws/`. */
export function createRepository(files) {
  const workspace = createDiskTree({}, { git: [] });
  const root = workspace.at('ws');
  const runGitIn = (directory, ...args) => {
    const options = ['user.name=Test', 'user.email=test@example.invalid', 'protocol.file.allow=always'];
    const allArgs = [...options.flatMap((option) => ['-c', option]), ...args];
    return execFileSync('git', allArgs, { cwd: directory, env: workspace.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  };
  const runGit = (...args) => runGitIn(root, ...args);
  /** A value is a text, `{ link }`, or undefined to delete the file. */
  const writeFiles = (changes) => {
    for (const [name, body] of Object.entries(changes)) {
      const file = path.join(root, name);
      fs.rmSync(file, { force: true, recursive: true });
      if (body === undefined) continue;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      if (typeof body === 'string') fs.writeFileSync(file, body);
      else fs.symlinkSync(body.link, file);
    }
  };
  const commitFiles = (changes = {}) => {
    writeFiles(changes);
    runGit('add', '--all');
    runGit('commit', '--allow-empty', '--message', 'Change');
    return runGit('rev-parse', 'HEAD');
  };
  const getDiff = (params = {}) => workspace.analysis().diffContexts({ directory: root, ...params });
  /** Returns the changes by their paths from the compared root. */
  const getChanges = async (params = {}) => {
    const diff = await getDiff(params);
    return Object.fromEntries(diff.changes.map((change) => [path.relative(diff.root, change.path), change]));
  };
  fs.mkdirSync(root, { recursive: true });
  runGit('init', '--initial-branch=main');
  commitFiles(files);
  return { ...workspace, root, runGit, runGitIn, writeFiles, commitFiles, getDiff, getChanges };
}

export function createSources(...names) {
  return Object.fromEntries(names.map((name) => [name, `// ${name}\n`]));
}

export function createSkill(description, frontMatter = '') {
  return `---\ndescription: ${description}\n${frontMatter}---\nThe body.\n`;
}
