import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const PACKAGE = '@anthropic-ai/claude-code';

/** Installs a release (a version or an npm tag) below `cache`, running none of its scripts. Returns its program. */
export function installClaude(release: string, cache: string): string {
  const prefix = path.join(cache, 'claude-code', release);
  fs.mkdirSync(prefix, { recursive: true });
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--prefer-online', '--save-exact'];
  execFileSync('npm', ['install', '--prefix', prefix, ...flags, `${PACKAGE}@${release}`], { stdio: 'inherit' });

  const base = path.join(prefix, 'node_modules', PACKAGE);
  const native = `${base}-linux-${process.arch}`;
  // Older releases are one script, with no package for each platform.
  const program = [`${native}/claude`, `${native}-musl/claude`, `${base}/cli.js`].find((file) => fs.existsSync(file));
  if (!program) throw new Error(`${PACKAGE}@${release} has no program for linux-${process.arch} in ${prefix}.`);
  return program;
}
