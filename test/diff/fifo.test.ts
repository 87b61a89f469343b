import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from './support.ts';

test.each(['.gitignore', '.git/index', '.git/config', '.git/HEAD'])('diff refuses a FIFO as %s', async (name) => {
  const repository = createRepository({ 'CLAUDE.md': 'Run the tests.\n' });
  const fifoPath = path.join(repository.root, name);
  fs.rmSync(fifoPath, { force: true });
  execFileSync('mkfifo', [fifoPath]);
  await expect(repository.getDiff()).rejects.toThrow(`${name} is not a regular file`);
});
