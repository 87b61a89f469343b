// Real packages from npm, for the tests that need what dependencies really ship.
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

/** The package's folder below `cache`, where it is installed on first use, without its scripts or optional parts. */
export function installRealPackage(cache, name, version) {
  const prefix = path.join(cache, 'packages', `${name}@${version}`);
  if (!fs.existsSync(prefix)) {
    fs.mkdirSync(path.dirname(prefix), { recursive: true });
    // Test files run side by side, so it appears under its name only when it is whole.
    const draft = fs.mkdtempSync(`${prefix}-`);
    fs.writeFileSync(path.join(draft, 'package.json'), '{}');
    const flags = '--ignore-scripts --omit=optional --omit=peer --no-audit --no-fund';
    execSync(`npm install ${name}@${version} ${flags}`, { cwd: draft, stdio: 'pipe' });
    if (fs.existsSync(prefix)) fs.rmSync(draft, { recursive: true });
    else fs.renameSync(draft, prefix);
  }
  return path.join(prefix, 'node_modules', name);
}
