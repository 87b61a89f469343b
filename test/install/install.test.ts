import { execFileSync, execSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import JSZip from 'jszip';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { packageExtension, ROOT } from '../../scripts/package.ts';
import {
  commitDirectory,
  copyExample,
  removeDirectory,
  createScratchEnvironment,
  createScratchDirectory,
} from '../editor/scratch.ts';
import { hashPluginFiles, readProjectFile } from '../plugin/fixture.ts';

// From a git URL, npm installs every development dependency in order to build.
const INSTALL_MS = 600_000;

const scratch = createScratchDirectory();
const source = join(scratch, 'source');
const shop = join(scratch, 'shop');
const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);

// Packing builds, and other tests are reading dist/, so it happens in a copy.
beforeAll(() => {
  const tracked = execFileSync('git', ['ls-files', '-z'], { cwd: ROOT, encoding: 'utf8' }).split('\0');
  for (const path of tracked.filter((path) => path && existsSync(join(ROOT, path)))) {
    cpSync(join(ROOT, path), join(source, path));
  }
  commitDirectory(source);
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'), 'junction');
  execSync('npm pack --pack-destination ..', { cwd: source, stdio: 'pipe' });
  copyExample(shop);
}, INSTALL_MS);

afterAll(() => removeDirectory(scratch));

describe.each([
  ['npm pack', 'packed', tarball],
  ['a git URL', 'cloned', `git+${pathToFileURL(source)}`],
])('The command line, installed from %s,', (_, name, specifier) => {
  const project = join(scratch, name);
  const runCli = (...args: string[]) =>
    execSync([join(project, 'node_modules', '.bin', manifest.name), ...args].map((word) => `"${word}"`).join(' '), {
      cwd: shop,
      env: createScratchEnvironment(join(scratch, 'home')),
      encoding: 'utf8',
    });

  beforeAll(() => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    execSync(`npm install --prefer-offline --no-audit --no-fund "${specifier}"`, { cwd: project, stdio: 'pipe' });
  }, INSTALL_MS);

  test('prints its help', () => {
    expect(runCli('--help')).toContain('explain');
  });

  test('prints its version', () => {
    expect(runCli('--version')).toContain(manifest.version);
  });

  test('explains a file', () => {
    const output = runCli('explain', 'packages/api/src/orders.ts', '--json', '--managed-dir', join(scratch, 'managed'));
    const onRead = JSON.parse(output).loaded.filter(({ when }) => when === 'on-read');
    expect(onRead.map(({ path }) => path)).toEqual([
      join(shop, 'packages/api/CLAUDE.md'),
      join(shop, '.claude/rules/api.md'),
    ]);
  });

  test('contains only the program, its plugin and its manual', () => {
    const names = readdirSync(join(project, 'node_modules', manifest.name));
    expect(names.sort()).toEqual([
      '.claude-plugin',
      'LICENSE',
      'README.md',
      'dist',
      'docs',
      'package.json',
      'plugin',
      'schemas',
    ]);
  });

  test('contains every file of the plugin', () => {
    expect(hashPluginFiles(join(project, 'node_modules', manifest.name))).toEqual(hashPluginFiles());
  });

  test("runs the plugin's hook command", () => {
    const { hooks } = JSON.parse(readProjectFile('plugin/hooks/hooks.json'));
    const [program, argument] = hooks.PostToolUse[0].hooks[0].command.split(/[ ;]/);
    const path = join(project, '.claude/rules/api.md');
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, '---\nglobs: src/**\n---\nValidate input.\n');
    const command = `"${join(project, 'node_modules', '.bin', program)}" ${argument} --managed-dir "${join(scratch, 'managed')}"`;
    const output = execSync(command, {
      input: JSON.stringify({ cwd: project, tool_input: { file_path: path } }),
      env: createScratchEnvironment(join(scratch, 'home')),
      encoding: 'utf8',
    });
    expect(JSON.parse(output).hookSpecificOutput.additionalContext).toContain('rule-always-loads');
  });
});

describe('The .vsix', () => {
  let vsix: string;
  let files: string[];
  const readDetailsPage = async (path: string) =>
    (await JSZip.loadAsync(readFileSync(path))).file('extension/readme.md').async('string');

  beforeAll(async () => {
    writeFileSync(join(source, 'dist', 'server.cjs.map'), '{}');
    vsix = await packageExtension(source);
    const entries = Object.keys((await JSZip.loadAsync(readFileSync(vsix))).files);
    files = entries.filter((path) => path.startsWith('extension/')).map((path) => path.slice('extension/'.length));
  });

  test('is under 1 MB', () => {
    expect(statSync(vsix).size).toBeLessThan(1_000_000);
  });

  test('contains only what runs or is shown', () => {
    const expectedPath =
      /^(dist\/.+(?<!\.map)|(syntaxes|schemas|media)\/.+|package\.json|(readme|changelog)\.md|LICENSE\.txt)$/;
    expect(files.filter((path) => !expectedPath.test(path))).toEqual([]);
  });

  test('contains the server and every file that its manifest names', () => {
    const named = JSON.stringify([manifest.main, manifest.icon, manifest.contributes]).matchAll(
      /"(?:\.\/)?((?:dist|syntaxes|schemas|media)\/[^"]+)"/g,
    );
    expect(files).toEqual(expect.arrayContaining(['dist/server.cjs', ...[...named].map(([, path]) => path)]));
  });

  test("contains two bundles, and none of the command line's chunks", () => {
    expect(files.filter((path) => path.startsWith('dist/')).sort()).toEqual(['dist/extension.cjs', 'dist/server.cjs']);
  });

  test('has a details page with no broken image or link', async () => {
    const page = await readDetailsPage(vsix);
    expect(page).toMatch(/^# Effective Context\n[^]*Open Walkthrough[^]*\n## /);
    expect(page).not.toMatch(/\]\(|npm start|## Manual/);
  });

  test('has the screenshots and the manual on that page once the manifest names a repository', async () => {
    const repository = 'https://github.com/owner/name';
    writeFileSync(join(source, 'package.json'), JSON.stringify({ ...manifest, repository }));
    const page = await readDetailsPage(await packageExtension(source, join(scratch, 'published.vsix')));
    expect(page).toContain(`(${repository}/raw/HEAD/media/sidebar.png)`);
    expect(page).toContain(`(${repository}/blob/HEAD/docs/editor.md)`);
  });
});
