// `npm run conformance:record`: installs a release of Claude Code and records with it in a sandbox. See ../README.md.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { installClaude } from './install.ts';
import type { RecordJob } from './record-job.ts';
import { assertSandboxSupported, runInSandbox } from './sandbox.ts';

const USAGE =
  'Usage: npm run conformance:record -- [--version X | --claude PATH] [--missing] [--only PART_OF_NAME] [CASES.json…]';

function runRecorder(): number {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      version: { type: 'string' },
      claude: { type: 'string' },
      missing: { type: 'boolean', default: false },
      only: { type: 'string', default: '' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (values.version && values.claude) throw new Error(`--version and --claude cannot be combined.\n${USAGE}`);
  assertSandboxSupported();

  const projectRoot = path.resolve(import.meta.dirname, '../../..');
  const casesDirectory = path.join(projectRoot, 'test/conformance/cases');
  const fileNames = fs.readdirSync(casesDirectory).filter((name) => name.endsWith('.json'));
  const job: RecordJob = {
    caseFiles:
      positionals.length > 0
        ? positionals.map(resolveExistingFile)
        : fileNames.map((name) => path.join(casesDirectory, name)),
    includesFixtures: positionals.length === 0,
    onlyMissing: values.missing,
    nameFilter: values.only,
    program: values.claude
      ? resolveExistingFile(values.claude)
      : installClaude(values.version ?? 'latest', path.join(projectRoot, '.cache')),
  };
  return runInSandbox(path.join(import.meta.dirname, 'record-job.ts'), [JSON.stringify(job)]);
}

function resolveExistingFile(file: string): string {
  if (!fs.existsSync(file)) throw new Error(`${file} does not exist.`);
  return path.resolve(file);
}

try {
  process.exitCode = runRecorder();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
