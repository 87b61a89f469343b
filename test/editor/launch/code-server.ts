import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { ROOT } from '../../../scripts/package.ts';
import { findProgram, startProgram, type Launch } from './launcher.ts';

const VERSION = '4.114.0';
const ENTRY = 'share/code-server/out/node/entry.js';
const SERVER_FLAGS = '--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-proxy';

export async function launchCodeServer(launch: Launch): Promise<Page> {
  const executablePath = ensureChromium();
  const prefix = ensureCodeServer();
  // Not bin/code-server, which splits arguments on spaces and leaves a child behind.
  const node = join(prefix, 'bin', 'node');
  const args = [join(prefix, ENTRY), ...launch.profile];
  const env = { ...launch.env, EXTENSIONS_GALLERY: '{}' };
  execFileSync(node, [...args, '--install-extension', launch.vsix], { env, stdio: 'pipe' });

  args.push(...SERVER_FLAGS.split(' '), ...(launch.trusted ? ['--disable-workspace-trust'] : []));
  const host = await startProgram({ ...launch, env }, node, args, /listening on http:\/\/([\d.]+:\d+)\//);

  const browser = await chromium.launch({
    executablePath,
    env,
    // Tests give the same result offline.
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  launch.onClose(() => browser.close());
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    deviceScaleFactor: launch.scale,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  await page.goto(`http://${host}/?${formatQuery(launch, host)}`, { timeout: 120_000 });
  return page;
}

function formatQuery({ directory, file }: Launch, host: string): string {
  const kind = directory?.endsWith('.code-workspace') ? 'workspace' : 'folder';
  const parameters = [directory ? [kind, directory] : ['ew', 'true']];
  if (file) {
    const uri = `vscode-remote://${host}${pathToFileURL(file).pathname}`;
    parameters.push(['payload', JSON.stringify([['openFile', uri]])]);
  }
  return parameters.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join('&');
}

export function getCodeServerPrefix(): string {
  return resolve(process.env.TEST_CODE_SERVER || join(ROOT, '.cache', `code-server-${VERSION}`));
}

function ensureCodeServer(): string {
  const prefix = getCodeServerPrefix();
  if (existsSync(join(prefix, ENTRY))) return prefix;
  if (process.env.TEST_CODE_SERVER) throw new Error(`TEST_CODE_SERVER is ${prefix}, which has no ${ENTRY}.`);
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda) throw new Error('Install micromamba: the editor tests use it to get code-server from conda-forge.');
  console.log(`Installing code-server ${VERSION} into ${prefix}`);
  const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge'];
  execFileSync(conda, [...args, `code-server=${VERSION}`], { stdio: 'inherit' });
  return prefix;
}

export function ensureChromium(): string {
  const findChromium = () => process.env.TEST_CHROMIUM || findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (!findChromium() && process.getuid?.() === 0 && findProgram('apt-get')) {
    console.log('Installing Chromium with apt-get');
    const options = { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } } as const;
    execFileSync('apt-get', ['update', '-qq'], options);
    execFileSync(
      'apt-get',
      ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'],
      options,
    );
  }
  const path = findChromium();
  if (!path) throw new Error('Install Chromium (sudo apt-get install chromium), or set TEST_CHROMIUM to its path.');
  return path;
}
