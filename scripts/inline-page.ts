import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as esbuild from 'esbuild';

/**
 * Lets a module import an HTML file as a self-contained page. The bundles of the `main.ts` and `main.css` beside it are
 * inlined, and the content security policy allows nothing but those two.
 */
export const inlinePagePlugin: esbuild.Plugin = {
  name: 'inline-page',
  setup(build) {
    build.onLoad({ filter: /\.html$/ }, async ({ path: pagePath }) => {
      const directory = path.dirname(pagePath);
      const [script, style] = await Promise.all([bundleFile(directory, 'main.ts'), bundleFile(directory, 'main.css')]);
      const policy = `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(style)}; base-uri 'none'; form-action 'none'`;
      const contents = fs
        .readFileSync(pagePath, 'utf8')
        .replace('<!-- policy -->', `<meta http-equiv="Content-Security-Policy" content="${policy}" />`)
        .replace('<!-- style -->', () => `<style>${style}</style>`)
        .replace('<!-- script -->', () => `<script>${script}</script>`);
      const watchFiles = fs.readdirSync(directory).map((name) => path.join(directory, name));
      return { contents, loader: 'text', watchFiles };
    });
  },
};

async function bundleFile(directory: string, name: string): Promise<string> {
  const entryPoints = [path.join(directory, name)];
  const { outputFiles } = await esbuild.build({ entryPoints, bundle: true, minify: true, write: false });
  return outputFiles[0]!.text;
}

function hashSource(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
