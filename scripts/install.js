// Runs before any dependency exists, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));

const needed = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).engines.node.replace('>=', '');
if (process.versions.node.localeCompare(needed, 'en', { numeric: true }) < 0) {
  console.error(`Node ${needed} or newer is needed, and this is ${process.versions.node}. See https://nodejs.org.`);
  process.exit(1);
}

// For `npm install --global GIT_URL`, which pre-commit runs, npm calls `prepare` without installing the dependencies.
if (process.argv.includes('--if-missing') && existsSync(join(root, 'node_modules'))) process.exit(0);

// npm writes node_modules/.package-lock.json last, so an interrupted install counts as missing.
if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.log('Installing dependencies with npm ci.');
  // Without --ignore-scripts `prepare` would build, and a broken build would undo the install.
  const { status } = spawnSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: root,
    stdio: 'inherit',
    shell: true,
  });
  process.exit(status ?? 1);
}

function modified(path) {
  return statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? -1;
}
