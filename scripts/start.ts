import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { runBuild, ROOT } from './package.ts';

const EXAMPLE = join(ROOT, 'examples', 'shop');
const FILE = join(EXAMPLE, 'packages', 'api', 'src', 'orders.ts');
const VSIX = join(ROOT, 'effective-context.vsix');
const WINDOWS = process.platform === 'win32';

function runExample(): void {
  console.log('Building the extension…');
  runBuild();
  // vsce lists every file that it packs, which would bury the example.
  execFileSync(process.execPath, ['scripts/package.ts'], {
    cwd: ROOT,
    stdio: ['ignore', 'ignore', 'inherit'],
  });

  console.log('\n$ node dist/cli.js explain examples/shop/packages/api/src/orders.ts --cwd examples/shop\n');
  execFileSync(process.execPath, ['dist/cli.js', 'explain', FILE, '--cwd', EXAMPLE], { cwd: ROOT, stdio: 'inherit' });

  const editor = findEditor();
  if (editor && openExample(editor))
    console.log('\nOpened the example in VS Code. Choose Effective Context in the activity bar.');
  else console.log(editor ? `\n${editor} did not open the example.` : '\nVS Code was not found.');
  console.log('To install the extension, run "Extensions: Install from VSIX..." in VS Code, or:');
  console.log(`  code --install-extension "${VSIX}"`);
}

function findEditor(): string | undefined {
  const directories = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...getInstallDirectories()];
  return ['code', 'code-insiders', 'codium']
    .flatMap((name) => directories.map((directory) => join(directory, WINDOWS ? `${name}.cmd` : name)))
    .find((path) => existsSync(path));
}

function getInstallDirectories(): string[] {
  if (WINDOWS) {
    const bases = [join(homedir(), 'AppData', 'Local', 'Programs'), process.env.ProgramFiles ?? 'C:\\Program Files'];
    const names = ['Microsoft VS Code', 'Microsoft VS Code Insiders', 'VSCodium'];
    return bases.flatMap((base) => names.map((name) => join(base, name, 'bin')));
  }
  const names = ['Visual Studio Code', 'Visual Studio Code - Insiders', 'VSCodium'];
  return ['/Applications', join(homedir(), 'Applications')].flatMap((base) =>
    names.map((name) => join(base, `${name}.app`, 'Contents', 'Resources', 'app', 'bin')),
  );
}

/** A development window loads the extension without adding it to the user's own. */
function openExample(editor: string): boolean {
  const args = ['--new-window', `--extensionDevelopmentPath=${ROOT}`, EXAMPLE, FILE];
  // Windows runs a .cmd file only through its shell.
  const result = WINDOWS
    ? spawnSync([editor, ...args].map((word) => `"${word}"`).join(' '), { shell: true, stdio: 'inherit' })
    : spawnSync(editor, args, { stdio: 'inherit' });
  return result.status === 0;
}

try {
  runExample();
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
