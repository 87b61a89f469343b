import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/package.ts';

/** Outside the project, whose own files would load as an ancestor's. The name is short, for the sockets below it. */
export function createScratchDirectory(): string {
  return realpathSync.native(mkdtempSync(join(tmpdir(), 'ec-')));
}

export function removeDirectory(directory: string): void {
  rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
}

/** This process's environment, with nothing that leads to the user's own home, editor, checkout or Claude Code. */
export function createScratchEnvironment(home: string): NodeJS.ProcessEnv {
  const userVariable = /^(CLAUDE|ANTHROPIC_|VSCODE_|CODE_SERVER_|ELECTRON_|GIT_|XDG_\w+_HOME$|PORT$)/;
  const variables = Object.entries(process.env).filter(([name]) => !userVariable.test(name));
  return { ...Object.fromEntries(variables), HOME: home, USERPROFILE: home };
}

/** Makes `directory` a git checkout that holds a copy of examples/shop. */
export function copyExample(directory: string): string {
  cpSync(join(ROOT, 'examples', 'shop'), directory, { recursive: true });
  // As in a real project, the dependency is not part of the checkout.
  writeFileSync(join(directory, '.gitignore'), 'node_modules/\n');
  commitDirectory(directory);
  return directory;
}

export function commitDirectory(directory: string): void {
  const runGit = (...args: string[]) =>
    execFileSync('git', args, { cwd: directory, env: createScratchEnvironment(directory), stdio: 'pipe' });
  runGit('init', '--initial-branch=main');
  runGit('add', '.');
  runGit('-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', 'commit', '-m', 'Start');
}
