import { build } from 'esbuild';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../harness.ts';

const MANIFEST = {
  name: 'driver',
  publisher: 'tests',
  version: '1.0.0',
  engines: { vscode: '^1.110.0' },
  main: 'extension.js',
  activationEvents: ['onStartupFinished'],
  // Stands in for the Claude Code extension, since only a registered setting can be written.
  contributes: { configuration: { properties: { 'claudeCode.environmentVariables': { type: 'array' } } } },
};

/** Writes the extension that runs the suite. The editor registers what it finds in a new extensions directory. */
export async function installDriver(extensions: string, run: Run): Promise<void> {
  const directory = join(extensions, 'tests.driver-1.0.0');
  mkdirSync(directory);
  writeFileSync(join(directory, 'package.json'), JSON.stringify(MANIFEST));
  symlinkSync(join(run.root, 'node_modules'), join(directory, 'node_modules'), 'junction');

  const suite = join(import.meta.dirname, '..', 'suite');
  const files = readdirSync(suite).filter((name) => name.endsWith('.ts'));
  const contents = files
    .sort()
    .map((name) => `import ${JSON.stringify(`./${name}`)};`)
    .join('\n');
  const options = {
    bundle: true,
    platform: 'node',
    packages: 'external',
    define: { RUN: JSON.stringify(run) },
  } as const;
  await build({ ...options, stdin: { contents, resolveDir: suite }, outfile: join(directory, 'suite.js') });
  await build({
    ...options,
    entryPoints: [join(import.meta.dirname, 'extension.ts')],
    outfile: join(directory, 'extension.js'),
  });
}
