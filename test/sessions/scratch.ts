import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** A directory that is removed after the test. */
export function createScratchDirectory() {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sessions-')));
  onTestFinished(() => fs.rmSync(directory, { recursive: true }));
  return directory;
}
