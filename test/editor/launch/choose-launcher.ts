import { existsSync } from 'node:fs';
import { getCodeServerPrefix, launchCodeServer } from './code-server.ts';
import { launchDesktop } from './desktop.ts';
import type { Launcher } from './launcher.ts';

const LAUNCHERS: Record<string, Launcher> = { vscode: launchDesktop, 'code-server': launchCodeServer };
const RELEASES = 'https://update.code.visualstudio.com/api/releases/stable';

/** Chooses desktop VS Code if it is available, else code-server. TEST_EDITOR overrides the choice. */
export async function chooseLauncher(): Promise<Launcher> {
  const name = process.env.TEST_EDITOR || ((await prefersDesktop()) ? 'vscode' : 'code-server');
  const launcher = LAUNCHERS[name];
  if (!launcher) throw new Error(`TEST_EDITOR is "${name}". Use vscode or code-server.`);
  return launcher;
}

async function prefersDesktop(): Promise<boolean> {
  const { TEST_VSCODE, DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (TEST_VSCODE || process.platform === 'win32') return true;
  if (existsSync(getCodeServerPrefix())) return false;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) return false;
  return isReachable(RELEASES);
}

/** Sends one request with a short timeout, because test-electron retries a download that cannot succeed. */
export function isReachable(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(3000) }).then(
    (response) => response.ok,
    () => false,
  );
}
