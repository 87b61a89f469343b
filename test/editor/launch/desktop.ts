import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { ROOT } from '../../../scripts/package.ts';
import { startProgram, type Launch } from './launcher.ts';

/** The release that code-server holds, so that both editors have the same DOM. */
const VERSION = '1.114.0';
const FLAGS = '--no-sandbox --disable-gpu-sandbox --disable-updates --skip-welcome --skip-release-notes --new-window';

/** Not test-electron's `runTests`: in the mode that it starts, VS Code refuses to show dialogs. */
export async function launchDesktop(launch: Launch): Promise<Page> {
  const executable =
    process.env.TEST_VSCODE ||
    (await downloadAndUnzipVSCode({ version: VERSION, cachePath: join(ROOT, '.vscode-test') }));
  installExtension(resolveCliPathFromVSCodeExecutablePath(executable), launch);

  const args = [
    ...launch.profile,
    ...FLAGS.split(' '),
    // With a scratch home there is no keychain to ask.
    '--use-inmemory-secretstorage',
    '--remote-debugging-port=0',
    ...(launch.trusted ? ['--disable-workspace-trust'] : []),
    ...[launch.directory, launch.file].filter((path) => path !== undefined),
  ];
  const endpoint = await startProgram(launch, executable, args, /DevTools listening on (ws:\S+)\s/);
  const browser = await chromium.connectOverCDP(endpoint);
  launch.onClose(() => browser.close());
  const [context] = browser.contexts();
  return context.pages()[0] ?? context.waitForEvent('page');
}

function installExtension(cli: string, { profile, vsix, env }: Launch): void {
  // Windows runs a .cmd file only through its shell.
  const shell = process.platform === 'win32';
  const [command, ...args] = [cli, ...profile, '--install-extension', vsix].map((word) => (shell ? `"${word}"` : word));
  execFileSync(command, args, { env: { ...env, DONT_PROMPT_WSL_INSTALL: '1' }, shell, stdio: 'pipe' });
}
