import { createVSIX } from '@vscode/vsce';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createDetailsPage } from './details-page.ts';

export const ROOT = resolve(import.meta.dirname, '..');
const DETAILS_PAGE = '.cache/readme.md';

/** Packages what `npm run build` left in `folder`, and returns the path of the .vsix. */
export async function packageExtension(
  directory = ROOT,
  vsix = join(directory, 'effective-context.vsix'),
): Promise<string> {
  const read = (name: string) => readFileSync(join(directory, name), 'utf8');
  const hasRepository = 'repository' in (JSON.parse(read('package.json')) as object);
  mkdirSync(dirname(join(directory, DETAILS_PAGE)), { recursive: true });
  writeFileSync(join(directory, DETAILS_PAGE), createDetailsPage(read('README.md'), hasRepository));
  await createVSIX({
    cwd: directory,
    packagePath: vsix,
    // esbuild has bundled them.
    dependencies: false,
    readmePath: DETAILS_PAGE,
    allowMissingRepository: true,
  });
  return vsix;
}

export function runBuild(): void {
  execFileSync(process.execPath, ['scripts/build.ts'], { cwd: ROOT, stdio: 'inherit' });
}

if (import.meta.main) {
  packageExtension().catch((error: unknown) => {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  });
}
