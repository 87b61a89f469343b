// What the plugin's recording depends on. The recorder and plugin.test.ts both read it from here.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

export const PROJECT_ROOT = path.resolve(import.meta.dirname, '../..');
export const FIXTURE_FILE = path.join(import.meta.dirname, 'fixtures/recording.json');

export function readProjectFile(name: string, root = PROJECT_ROOT): string {
  return fs.readFileSync(path.join(root, name), 'utf8').replaceAll('\r\n', '\n');
}

/** Returns the SHA-256 digest of each plugin file. It ignores the version, so that a release needs no recording. */
export function hashPluginFiles(root = PROJECT_ROOT): Record<string, string> {
  const names = fs
    .globSync(['.claude-plugin/*.json', 'plugin/.claude-plugin/*.json', 'plugin/**/*.*'], { cwd: root })
    .map((name) => name.replaceAll(path.sep, '/'));
  const hashFile = (name: string) =>
    createHash('sha256')
      .update(readProjectFile(name, root).replace(/"version": ".*"/, ''))
      .digest('hex');
  return Object.fromEntries(names.sort().map((name) => [name, hashFile(name)]));
}

/** Returns the manual's commands that install and remove the plugin, in that order. */
export function readPluginCommands(): string[] {
  return readProjectFile('docs/plugin.md').match(/^claude plugin .*/gm) ?? [];
}
