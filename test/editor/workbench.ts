import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Page } from 'playwright-core';
import { runBuild, packageExtension, ROOT } from '../../scripts/package.ts';
import { chooseLauncher } from './launch/choose-launcher.ts';
import { removeDirectory, createScratchEnvironment, createScratchDirectory } from './scratch.ts';

export interface WorkbenchOptions {
  /** A directory or a `.code-workspace` file. Without one the window is empty. */
  directory?: string;
  /** Absolute, or relative to `directory`. */
  file?: string;
  theme?: 'light' | 'dark';
  /** Device pixels for each CSS pixel, in code-server. */
  scale?: number;
  /** By default an empty one, removed on close. */
  home?: string;
  settings?: Record<string, unknown>;
  /** False opens the workspace in Restricted Mode. */
  trusted?: boolean;
  /** By default the project is built and packaged. */
  vsix?: string;
  /** Runs before the editor starts. */
  prepare?(directories: { extensions: string; home: string; managed: string }): Promise<void>;
}

export interface Workbench {
  page: Page;
  home: string;
  managed: string;
  close(): Promise<void>;
}

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'git.openRepositoryInParentFolders': 'never',
  // The web workbench saves by itself, which would hide unsaved edits.
  'files.autoSave': 'off',
  // Dialogs and menus are drawn in the page, where tests can reach them.
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'files.simpleDialog.enable': true,
  // No network.
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  // The example's dependencies are not installed.
  'typescript.validate.enable': false,
};

/** Starts a real workbench with the .vsix installed, isolated from the user's home and managed directory. */
export async function openWorkbench(options: WorkbenchOptions): Promise<Workbench> {
  const launcher = await chooseLauncher();
  const scratch = createScratchDirectory();
  const { onClose, close } = createCleanup();
  onClose(() => removeDirectory(scratch));
  const createDirectory = (...names: string[]) => {
    mkdirSync(join(scratch, ...names), { recursive: true });
    return join(scratch, ...names);
  };

  try {
    const home = options.home ?? createDirectory('home');
    const managed = createDirectory('managed');
    const extensions = createDirectory('extensions');
    const settings = JSON.stringify({
      ...SETTINGS,
      'workbench.colorTheme': options.theme === 'light' ? 'Light Modern' : 'Dark Modern',
      'effectiveContext.managedFolder': managed,
      ...options.settings,
    });
    // A remote window reads machine-scoped settings from Machine only.
    for (const layer of ['User', 'Machine'])
      writeFileSync(join(createDirectory('data', layer), 'settings.json'), settings);

    if (!options.vsix) runBuild();
    const vsix = options.vsix ?? (await packageExtension(ROOT, join(scratch, 'effective-context.vsix')));
    await options.prepare?.({ extensions, home, managed });
    const page = await launcher({
      vsix,
      directory: options.directory && resolve(options.directory),
      file: options.file && resolve(options.directory ?? '', options.file),
      profile: ['--user-data-dir', createDirectory('data'), '--extensions-dir', extensions],
      scale: options.scale,
      trusted: options.trusted ?? true,
      env: { ...createScratchEnvironment(home), TMPDIR: createDirectory('tmp') },
      onClose,
    });
    await page.waitForSelector(options.file ? '.editor-instance .view-line' : '.part.statusbar', { timeout: 120_000 });
    return { page, home, managed, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** The editor is in a process group of its own, so it would outlive a crash or a Ctrl+C. */
function createCleanup() {
  const steps: (() => unknown)[] = [];
  const handleExit = () => steps.splice(0).forEach((step) => step());
  const handleSignal = () => process.exit(130);
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  process.on('exit', handleExit);
  for (const signal of signals) process.on(signal, handleSignal);
  return {
    onClose: (step: () => unknown) => void steps.unshift(step),
    async close() {
      while (steps.length > 0) await steps.shift()?.();
      process.off('exit', handleExit);
      for (const signal of signals) process.off(signal, handleSignal);
    },
  };
}
