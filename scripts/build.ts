// `npm run build [-- --watch --sourcemap]`: bundles the extension, the server and the command line into dist/.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { inlinePagePlugin } from './inline-page.ts';

/** The Node version of the oldest supported editor. */
const EDITOR_NODE = 'node22';

const root = path.resolve(import.meta.dirname, '..');
const outputDirectory = path.join(root, 'dist');
const { values } = parseArgs({ options: { watch: { type: 'boolean' }, sourcemap: { type: 'boolean' } } });

const common: esbuild.BuildOptions = {
  absWorkingDir: root,
  outdir: outputDirectory,
  bundle: true,
  platform: 'node',
  target: EDITOR_NODE,
  mainFields: ['module', 'main'],
  // The ES modules of `yaml`. Its Node build cannot be tree-shaken, and reads `process.env` for each token.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  minify: !values.sourcemap,
  sourcemap: values.sourcemap,
  define: { VERSION: JSON.stringify(manifest.version) },
  plugins: [inlinePagePlugin],
  logLevel: values.watch ? 'info' : 'warning',
};

const builds: esbuild.BuildOptions[] = [
  {
    ...common,
    entryPoints: { extension: 'client/src/extension.ts', server: 'server/src/server.ts' },
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
  },
  {
    ...common,
    entryPoints: { cli: 'server/src/cli.ts' },
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    // Bundled CommonJS libraries call `require` for Node's built-in modules.
    banner: { js: 'const require = (name) => process.getBuiltinModule(name);' },
  },
];

fs.rmSync(outputDirectory, { recursive: true, force: true });
try {
  if (values.watch) for (const options of builds) await (await esbuild.context(options)).watch();
  else await Promise.all(builds.map((options) => esbuild.build(options)));
} catch (error) {
  // esbuild has already printed its build errors.
  if (!(error instanceof Error && 'errors' in error)) throw error;
  process.exitCode = 1;
}
